// SPDX-License-Identifier: MIT
/*
 * BRISC's loop. It takes orders, starts the cores that a launch uses, and reports to its row's
 * relay. What does not have to lie between an order and its report is done after the report,
 * while that travels: tidying up, and preparing the launch that the order said comes next.
 */
#include "run.h"

#define FOLLOWERS	(BIT(TT_NUM_CORES) - 1 - BIT(TT_BRISC))

/* Free to use, since no kernel runs then. */
#define REPORT_BUFFER	0
#define PULL_BUFFER	1

static struct {
	u32 foretold;		/* the order that would find it prepared, or 0 */
	u32 what;		/* the same if it can start at once, without enter(); else 0 */
	u32 signal;
	u32 program_id;
	u32 image_l1;
	u32 followers;		/* how many */
} next;

/* The program that ran last, and which the instruction caches may hold. */
static u32 cached_program;
/* The cores that it ran on, unless each launch of it needs more than its arguments. */
static u32 repeatable_cores;
static u32 started_cores;

/* Every transfer sets a length, so a zero there shows that a kernel left the buffer alone. */
HW_INLINE u32 niu_was_used(u32 noc)
{
	return reg_read(NIU_BUFFER(noc, 0) + NIU_LENGTH) |
	       reg_read(NIU_BUFFER(noc, 1) + NIU_LENGTH) |
	       reg_read(NIU_BUFFER(noc, 2) + NIU_LENGTH) |
	       reg_read(NIU_BUFFER(noc, 3) + NIU_LENGTH);
}

static void niu_mark_unused(u32 noc)
{
	for (u32 n = 0; n < NIU_NUM_BUFFERS; n++) {
		niu_wait(NIU_BUFFER(noc, n));
		reg_write(NIU_BUFFER(noc, n) + NIU_LENGTH, 0);
	}
}

static noinline void pull_row(const struct tt_cmd_launch *cmd)
{
	u32 size = 4 * (cmd->num_args[0] + cmd->num_args[1] + cmd->num_args[2]);
	u32 index = tile_index(cmd->tiles), banks = env.num_dram_banks;
	u32 noc = index / banks % NUM_NOCS, buffer = NIU_BUFFER(noc, PULL_BUFFER);
	u32 responses = niu_counter(noc, NIU_READ_RESPONSES);
	u32 row = noc_dram_addr(index % banks, cmd->table_addr + index / banks * cmd->table_stride);

	size = min(size, WORKER_ROW_SIZE);
	niu_wait(buffer);
	reg_write(buffer + NIU_PACKET_TAG, 0);
	for (u32 done = 0; done < size; done += NOC_MAX_PACKET, responses++)
		niu_transfer(buffer, NIU_READ, env.dram_node[noc][index % banks], row + done,
			     env.node, WORKER_ROW + done, min(size - done, NOC_MAX_PACKET));
	niu_wait(buffer);
	reg_write(buffer + NIU_LENGTH, 0);
	while (niu_counter(noc, NIU_READ_RESPONSES) != responses)
		;
}

/* Nothing here reads the image, which may not have been sent yet. */
static void __hot prepare(u32 command)
{
	const struct tt_cmd_launch *cmd = staged_command(command);
	u32 cores = cmd->core_mask;

	next.signal = ((next.signal + SIGNAL_SERIAL_STEP) & SIGNAL_SERIAL_MASK) | command | cores;
	reg_write(SIGNAL_REG, next.signal);
	next.program_id = cmd->program_id;
	next.foretold = command | ORDER_FORETOLD | ORDER_VALID;
	next.what = next.program_id == cached_program && cores == repeatable_cores && cores ?
		    next.foretold : 0;
	next.image_l1 = cmd->image_l1;
	next.followers = count_bits(cores & FOLLOWERS);

	/* A core stays in reset until a launch first needs it. */
	if (unlikely(cores & ~started_cores)) {
		started_cores |= cores;
		cores_start(cores);
	}
	core_prepare(cmd);
	if (cmd->table_addr)
		pull_row(cmd);
}

static noinline void share_nocs(void)
{
	for (u32 noc = 0; noc < NUM_NOCS; noc++) {
		volatile struct tt_noc_counts *counts = tile_shared->noc_counts[noc];

		counts[TT_BRISC].reads = niu_counter(noc, NIU_READ_RESPONSES);
		counts[TT_BRISC].write_acks = niu_counter(noc, NIU_WRITE_ACKS);
		counts[TT_BRISC].writes = niu_counter(noc, NIU_WRITES_SENT);
		counts[TT_BRISC].posted_writes = niu_counter(noc, NIU_POSTED_WRITES_SENT);
		counts[TT_BRISC].atomics = niu_counter(noc, NIU_ATOMIC_RESPONSES);
		counts[TT_NCRISC].reads = 0;
		counts[TT_NCRISC].write_acks = 0;
		counts[TT_NCRISC].writes = 0;
		counts[TT_NCRISC].posted_writes = 0;
		counts[TT_NCRISC].atomics = 0;
	}
	/* NCRISC is started through a register. */
	l1_publish(&tile_shared->noc_counts[NUM_NOCS - 1][TT_NCRISC].atomics);
}

/* Do what could not be done before the order came. Returns the signal to run. */
static noinline u32 enter(u32 what)
{
	bool dynamic;

	if ((what & (ORDER_COMMAND_MASK | ORDER_FORETOLD | ORDER_VALID)) != next.foretold)
		prepare(what & ORDER_COMMAND_MASK);
	dynamic = env.program->flags & TT_PROGRAM_DYNAMIC_NOC;
	if (next.program_id != cached_program) {
		cached_program = next.program_id;
		reg_write(TILE_ICACHE_INVALIDATE, TILE_ICACHE_ALL);
	}
	if (dynamic)
		share_nocs();
	repeatable_cores = dynamic ? 0 : next.signal & SIGNAL_CORES;
	return next.signal | SIGNAL_RUN | SIGNAL_NEW_PROGRAM;
}

static noinline void settle_nocs(void)
{
	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		if (niu_was_used(noc))
			niu_settle(noc);
}

/* The other buffers' counters are 0 already, so go by fours. */
static noinline void clear_circular_buffers(u32 cb_mask)
{
	for (u32 first = 0; cb_mask; first += 4, cb_mask >>= 4) {
		if (!(cb_mask & 15))
			continue;
#pragma GCC unroll 4
		for (u32 i = 0; i < 4; i++) {
			reg_write(STREAM_REG(first + i, STREAM_RECEIVED), 0);
			reg_write(STREAM_REG(first + i, STREAM_ACKED), 0);
		}
	}
}

static void __cold clear_tile(void)
{
	memset((void *)tile_mailbox, 0, offsetof(struct tt_mailbox, records));
	tile_mailbox->running.queue = 0;
	l1_publish(&tile_mailbox->running.queue);

	clear_circular_buffers(~0u);
	reg_write(SIGNAL_REG, 0);
	reg_write(STREAM_REG(RETURNED_STREAM, STREAM_RECEIVED), 0);
	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		niu_mark_unused(noc);
	started_cores = BIT(TT_BRISC);
	records_start_tile();
}

/* An order in the head lane was sent before any that waits in @lane. */
HW_INLINE u32 await_order(u32 lane)
{
	volatile struct tt_launch_order *lanes = tile_mailbox->launches;
	u32 pipelined, head;

	do {
		dcache_invalidate();
		pipelined = lanes[lane].what;
		head = lanes[HEAD_LANE].what;
	} while (!((pipelined | head) & ORDER_VALID));
	return head & ORDER_VALID ? head : pipelined;
}

HW_INLINE void await_followers(u32 count)
{
	u32 returned = STREAM_REG(RETURNED_STREAM, STREAM_COUNT);

	while (reg_read(returned) != count) {
		if (unlikely(env.flags))
			records_relay_until(returned, count);
	}
}

/* Wait for the transfers that the kernels left, and for the command buffer at @report. */
HW_INLINE u32 await_nocs(u32 report)
{
	u32 busy = reg_read(report + NIU_CMD_CTRL), used = niu_was_used(0) | niu_was_used(1);

	if (unlikely(used | busy)) {
		settle_nocs();
		niu_wait(report);
	}
	return used;
}

noinline void __noreturn __hot lead_tile(void)
{
	u32 relay = tile_config->boot.service[env.y], lane = 0, entry = (u32)halt, cb_mask = 0;
	u32 report = NIU_BUFFER(noc_between(env.node, relay), REPORT_BUFFER);

	clear_tile();
	tell_dispatcher(ANSWER_STREAM, 1);

	for (;;) {
		u32 wanted = next.what, signal = next.signal | SIGNAL_RUN, where, used;
		u32 what = await_order(lane);
		volatile struct tt_launch_order *order;

		if (unlikely((what & (ORDER_COMMAND_MASK | ORDER_FORETOLD | ORDER_VALID)) !=
			     wanted)) {
			signal = enter(what);
			entry = env.program->entry[TT_BRISC];
			cb_mask = env.program->cb_mask;
		}
		lane = ORDER_LANE(what);
		reg_write(SIGNAL_REG, signal | lane << SIGNAL_LANE_SHIFT);

		order = &tile_mailbox->launches[lane];
		where = order->where;
		tile_mailbox->running.queue = ORDER_QUEUE(what);
		tile_mailbox->running.program_id = next.program_id;
		tile_mailbox->running.image_l1 = next.image_l1;
		tile_mailbox->running.command = (u32)staged_command(what);
		if (likely(signal & BIT(TT_BRISC))) {
			u32 returned = core_run(entry, order, false);

			if (unlikely(env.flags))
				records_kernel_end(returned);
		}

		await_followers(next.followers);
		used = await_nocs(report);
		niu_fill_inline(report, NIU_INLINE_POSTED, env.node, relay,
				STREAM_REG(ROW_STREAM(ORDER_SLOT(what)), STREAM_ADD),
				STREAM_ADDEND(1));
		/* The next order for this lane comes only after the report. */
		order->what = what & ~ORDER_VALID;
		niu_fire(report);

		reg_write(STREAM_REG(RETURNED_STREAM, STREAM_RECEIVED), 0);
		core_tidy();
		if (used) {
			niu_mark_unused(0);
			niu_mark_unused(1);
		}
		if (cb_mask)
			clear_circular_buffers(cb_mask);
		lane = lane == HEAD_LANE ? 0 : (lane + 1) % PIPELINE_LANES;
		next.what = 0;
		next.foretold = 0;
		if (where & ORDER_COMMAND_MASK)
			prepare(where & ORDER_COMMAND_MASK);
		records_after_launch();
	}
}
