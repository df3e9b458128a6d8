// SPDX-License-Identifier: GPL-2.0
/* Building commands. Nothing here checks what a user asked for. */

#include <linux/math64.h>

#include "tt_cmd.h"
#include "tt_dma.h"
#include "tt_limits.h"

#define TT_MAX_SEGMENTS		(TT_MAX_COPY_PAYLOAD / sizeof(struct tt_segment))

int tt_cmdbuf_grow(struct tt_cmdbuf *cmds, size_t more)
{
	size_t capacity;
	void *data;

	if (more > TT_MAX_QUEUED_SIZE - cmds->size)
		return -E2BIG;

	capacity = clamp_t(size_t, 2 * cmds->capacity, cmds->size + more, TT_MAX_QUEUED_SIZE);
	data = kvmalloc(capacity, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (!data)
		return -ENOMEM;

	memcpy(data, cmds->data, cmds->size);
	tt_cmdbuf_fini(cmds);
	cmds->data = data;
	cmds->capacity = capacity;
	return 0;
}

int tt_cmdbuf_append(struct tt_cmdbuf *cmds, const struct tt_cmdbuf *from)
{
	int err = tt_cmdbuf_reserve(cmds, from->size);

	if (err)
		return err;

	memcpy(cmds->data + cmds->size, from->data, from->size);
	cmds->size += from->size;
	return 0;
}

/* Consecutive bytes of one DRAM bank. */
struct tt_place tt_place_in_bank(unsigned int bank, u32 addr)
{
	return (struct tt_place){
		.layout = {
			.memory = TT_LAYOUT_DRAM,
			.addr = addr,
			.page_size = TT_MAX_PAGE_SIZE,
			.stride = TT_MAX_PAGE_SIZE,
			.first.x = bank,
			.num_banks = 1,
		},
	};
}

static struct tt_copy_side tt_copy_side(const struct tt_place *place)
{
	struct tt_copy_side side = { .layout = place->layout };

	if (place->layout.page_size)
		side.page = div_u64_rem(place->offset, place->layout.page_size, &side.offset);
	return side;
}

/* Returns where the payload goes. */
static void *tt_cmd_add_copy(struct tt_cmdbuf *cmds, u8 flags, const struct tt_place *dst,
			     const struct tt_place *src, u32 size, size_t payload)
{
	struct tt_cmd_copy *copy = tt_cmd_add(cmds, TT_CMD_COPY, flags, sizeof(*copy) + payload);

	if (IS_ERR(copy))
		return copy;

	copy->size = size;
	copy->src = tt_copy_side(src);
	copy->dst = tt_copy_side(dst);
	memset(copy->pad, 0, sizeof(copy->pad));
	return copy + 1;
}

/* Write at most TT_MAX_COPY_PAYLOAD bytes, which the caller stores at the result. */
void *tt_cmd_inline(struct tt_cmdbuf *cmds, u8 flags, struct tt_place dst, u32 size)
{
	static const struct tt_place src = { .layout.memory = TT_LAYOUT_INLINE };

	return tt_cmd_add_copy(cmds, flags, &dst, &src, size, size);
}

int tt_cmd_write(struct tt_cmdbuf *cmds, u8 flags, struct tt_place dst, const void *src,
		 size_t size)
{
	for (; size; flags = TT_CMD_INDEPENDENT) {
		u32 piece = min(size, TT_MAX_COPY_PAYLOAD);
		void *payload = tt_cmd_inline(cmds, flags, dst, piece);

		if (IS_ERR(payload))
			return PTR_ERR(payload);

		memcpy(payload, src, piece);
		src += piece;
		dst.offset += piece;
		size -= piece;
	}
	return 0;
}

/* Within the card. @src may also be a pattern or the clock. */
int tt_cmd_copy(struct tt_cmdbuf *cmds, u8 flags, struct tt_place dst, struct tt_place src,
		u64 size)
{
	for (; size; flags = TT_CMD_INDEPENDENT) {
		u32 piece = min_t(u64, size, TT_MAX_COPY_SIZE);
		void *end = tt_cmd_add_copy(cmds, flags, &dst, &src, piece, 0);

		if (IS_ERR(end))
			return PTR_ERR(end);

		src.offset += piece;
		dst.offset += piece;
		size -= piece;
	}
	return 0;
}

/* Return how many segments one command takes of @size bytes, and cut @size to match. */
static u32 tt_list_segments(const struct tt_dma_map *map, u64 offset, u32 *size,
			    struct tt_segment *segments)
{
	u32 count = 0, done = 0;

	for (; done < *size && count < TT_MAX_SEGMENTS; count++) {
		struct tt_segment segment = {};

		segment.size = tt_dma_run(map, offset + done, *size - done, &segment.addr);
		done += segment.size;
		if (segments)
			segments[count] = segment;
	}
	*size = done;
	return count;
}

/* When @to_host, @card may also be a pattern or the clock. */
int tt_cmd_copy_host(struct tt_cmdbuf *cmds, u8 flags, struct tt_place card,
		     const struct tt_dma_map *map, u64 map_offset, u64 size, bool to_host)
{
	static const struct tt_place host = { .layout.memory = TT_LAYOUT_SEGMENTS };

	for (; size; flags = TT_CMD_INDEPENDENT) {
		u32 piece = min_t(u64, size, TT_MAX_COPY_SIZE);
		u32 count = tt_list_segments(map, map_offset, &piece, NULL);
		struct tt_segment *segments;

		segments = tt_cmd_add_copy(cmds, flags, to_host ? &host : &card,
					   to_host ? &card : &host, piece,
					   count * sizeof(*segments));
		if (IS_ERR(segments))
			return PTR_ERR(segments);

		tt_list_segments(map, map_offset, &piece, segments);
		map_offset += piece;
		card.offset += piece;
		size -= piece;
	}
	return 0;
}
