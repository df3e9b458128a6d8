/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_CMD_H
#define TT_CMD_H

#include <linux/align.h>
#include <linux/err.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "firmware/abi/ring.h"

struct tt_device;
struct tt_dma_map;

/* The most that one command can carry after a struct tt_cmd_copy. */
#define TT_MAX_COPY_PAYLOAD	(TT_CMD_MAX_SIZE - sizeof(struct tt_cmd_copy))

/* Commands on their way to a ring or a recording. It must not move once initialized. */
struct tt_cmdbuf {
	void *data;
	u32 size;
	u32 capacity;
	u8 first[256] __aligned(8);	/* enough for a job of one launch */
};

/* A byte within pages of card memory. */
struct tt_place {
	struct tt_layout layout;
	u64 offset;
};

static inline void tt_cmdbuf_init(struct tt_cmdbuf *cmds)
{
	cmds->data = cmds->first;
	cmds->size = 0;
	cmds->capacity = sizeof(cmds->first);
}

static inline void tt_cmdbuf_fini(struct tt_cmdbuf *cmds)
{
	if (cmds->data != cmds->first)
		kvfree(cmds->data);
}

int tt_cmdbuf_grow(struct tt_cmdbuf *cmds, size_t more);
int tt_cmdbuf_append(struct tt_cmdbuf *cmds, const struct tt_cmdbuf *from);

/* Returns -E2BIG past TT_MAX_QUEUED_SIZE. */
static inline int tt_cmdbuf_reserve(struct tt_cmdbuf *cmds, size_t more)
{
	return more <= cmds->capacity - cmds->size ? 0 : tt_cmdbuf_grow(cmds, more);
}

/*
 * Append a command of @size bytes, which is valid until the next is added. Its
 * last TT_CMD_ALIGN bytes are zeroed. Kernels can read commands, so the caller
 * must write every byte before those.
 */
static __always_inline void *tt_cmd_add(struct tt_cmdbuf *cmds, enum tt_cmd_type type, u8 flags,
					size_t size)
{
	struct tt_cmd *cmd;
	void *last;
	int err;

	size = ALIGN(size, TT_CMD_ALIGN);
	err = tt_cmdbuf_reserve(cmds, size);
	if (err)
		return ERR_PTR(err);

	cmd = cmds->data + cmds->size;
	cmds->size += size;
	last = cmds->data + cmds->size - TT_CMD_ALIGN;

	/* Halves are stored directly, where the whole would start a slow string instruction. */
	memset(last, 0, TT_CMD_ALIGN / 2);
	memset(last + TT_CMD_ALIGN / 2, 0, TT_CMD_ALIGN / 2);
	*cmd = (struct tt_cmd){ .type = type, .flags = flags, .size = size };
	return cmd;
}

struct tt_place tt_place_in_bank(unsigned int bank, u32 addr);

/* These take the flags of the first command. Any further ones are independent of it. */
void *tt_cmd_inline(struct tt_cmdbuf *cmds, u8 flags, struct tt_place dst, u32 size);
int tt_cmd_write(struct tt_cmdbuf *cmds, u8 flags, struct tt_place dst, const void *src,
		 size_t size);
int tt_cmd_copy(struct tt_cmdbuf *cmds, u8 flags, struct tt_place dst, struct tt_place src,
		u64 size);
int tt_cmd_copy_host(struct tt_cmdbuf *cmds, u8 flags, struct tt_place card,
		     const struct tt_dma_map *map, u64 map_offset, u64 size, bool to_host);

#endif
