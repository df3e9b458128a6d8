/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Plays the driver to a virtual card in this process, so that a test decides to the cycle when
 * things happen. TT_CARD_LIBRARY names another card than the model, which is whatever chip it is.
 */
#ifndef RIG_H
#define RIG_H

#include <stddef.h>

#include <abi/boot.h>
#include <abi/mailbox.h>
#include <abi/program.h>
#include <abi/ring.h>

#include "probe.h"

#define RIG_WIDTH	((u32)rig.params->grid_width)
#define RIG_HEIGHT	10
#define RIG_GRID	((struct tt_rect){ 0, 0, RIG_WIDTH, RIG_HEIGHT })
#define RIG_BANKS	((u32)rig.params->num_dram_banks)
#define RIG_ALL_CORES	((1 << TT_NUM_CORES) - 1)
#define RIG_RING_SIZE	(1 << 20)

struct rig_queue {
	u32 id;
	u8 *ring;
	u32 tail;
	u64 seq;
};

struct rig {
	struct tt_fw_header header;
	struct tt_boot_params *params;
	volatile struct tt_fw_status *status;
	struct rig_queue control;
	u64 cycles;
	u64 accesses;		/* to the host's memory */
	u32 interrupts;
};

extern struct rig rig;

/* A program and its arguments. */
struct rig_launch {
	u32 flags;
	struct tt_rect tiles;
	const struct tt_cmd_launch *program;
	enum probe_action action;
	u32 actors;
	u32 value;
	bool bare;		/* no common arguments */
	u32 num_args;		/* for each set; word i of tile t is rig_arg(value, t, i) */
	u32 table_addr;		/* where rig_table() has put them */
	u32 num_semaphores;	/* each starts at the value */
};

void *rig_alloc(size_t size);
u64 rig_bus(const volatile void *cpu);
bool rig_boot_after(void (*prepare)(void), const char *chip, u32 flags);
bool rig_boot(const char *chip, u32 flags);
void rig_run(u32 cycles);

/* Evaluates to whether @condition came true before the card had run for far too long. */
#define RIG_AWAIT(condition) ({						\
	for (u32 _turn = 0; !(condition) && _turn < 1000000; _turn++)	\
		rig_run(100);						\
	!!(condition);							\
})

u32 rig_node(u32 x, u32 y);
u32 rig_read(u32 node, u32 addr);
void rig_write(u32 node, u32 addr, u32 value);
struct probe_log rig_log(u32 x, u32 y, u32 core);

void rig_put(struct rig_queue *queue, const void *cmd, size_t size);
u64 rig_end(struct rig_queue *queue);
void rig_ring(struct rig_queue *queue);
bool rig_has_ended(const struct rig_queue *queue);
bool rig_finish(struct rig_queue *queue);
bool rig_reset(struct rig_queue *queue, u32 id);

struct tt_copy_side rig_host(const void *cpu);
struct tt_copy_side rig_dram(u32 addr, u32 page_size, u32 first_bank, u32 banks);
void rig_copy(struct rig_queue *queue, struct tt_copy_side dst, struct tt_copy_side src, u32 size);

struct tt_cmd_launch rig_program(u32 code_offset, u32 kernel_size, u32 cb_mask);
u32 rig_arg(u32 value, u32 tile, u32 word);
u32 rig_table(u32 value, u32 tiles, u32 num_args);
size_t rig_encode(void *buf, const struct rig_launch *launch);
void rig_launch(struct rig_queue *queue, const struct rig_launch *launch);
u32 rig_upload(const void *data, u32 size);

#endif
