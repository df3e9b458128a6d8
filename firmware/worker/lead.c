// SPDX-License-Identifier: MIT
/*
 * BRISC's loop. It takes orders, gets the tile ready for them, and reports to the dispatcher's
 * tile. What does not have to lie between an order and its report is done after the report, while
 * that travels: tidying up, and preparing the launch that the order said comes next.
 */
#include "run.h"

#define FOLLOWERS	(BIT(TT_NUM_CORES) - 1 - BIT(TT_BRISC))

/* Free to use, since no kernel runs then. */
#define REPORT_BUFFER	0
#define PULL_BUFFER	1

/* No kernel fills a chunk of records within this many looks at a register. */
#define BRIEF_TURNS	32

#define own_watch	(&tile_mailbox->watch[TT_BRISC])

/* The launch that the tile is ready for. */
static struct {
	u32 signal;
	u32 program_id;		/* the only program that the instruction caches may hold */
	u32 flags;		/* of that program */
	u32 cores;
	u32 followers;		/* how many */
} next;

static u32 started_cores;

/* The read that is under way, if there is a counter. */
static struct {
	u32 counter;
	u32 responses;
} pull;

/* Every transfer sets a length, so a zero there shows that a kernel left the buffer alone. */
HW_INLINE u32 niu_was_used(u32 noc)
{
	return reg_read(NIU_BUFFER(noc, 0) + NIU_LENGTH) |
	       reg_read(NIU_BUFFER(noc, 1) + NIU_LENGTH) |
	       reg_read(NIU_BUFFER(noc, 2) + NIU_LENGTH) |
	       reg_read(NIU_BUFFER(noc, 3) + NIU_LENGTH);
}

/* The NIU must be idle. */
HW_INLINE void niu_mark_unused(u32 noc)
{
#pragma GCC unroll 4
	for (u32 n = 0; n < NIU_NUM_BUFFERS; n++)
		reg_write(NIU_BUFFER(noc, n) + NIU_LENGTH, 0);
}

static void start_pull(u32 noc, u32 node, u32 src, u32 dst, u32 size)
{
	u32 buffer = NIU_BUFFER(noc, PULL_BUFFER), responses = niu_counter(noc, NIU_READ_RESPONSES);

	niu_wait(buffer);
	reg_write(buffer + NIU_PACKET_TAG, 0);
	for (u32 done = 0; done < size; done += NOC_MAX_PACKET, responses++)
		niu_transfer(buffer, NIU_READ, node, src + done, env.node, dst + done,
			     min(size - done, NOC_MAX_PACKET));
	niu_wait(buffer);
	reg_write(buffer + NIU_LENGTH, 0);
	pull.counter = NIU_BASE(noc) + NIU_READ_RESPONSES;
	pull.responses = responses;
}

static void await_pull(void)
{
	while (reg_read(pull.counter) != pull.responses)
		;
	pull.counter = 0;
}

/* The way there and back is as long on either NoC, so the tiles share them evenly. */
static noinline void pull_command(u32 what, u32 where)
{
	u32 buffers = tile_config->buffers + ORDER_QUEUE(what) * QUEUE_BUFFERS_SIZE;

	start_pull((env.x + env.y) % NUM_NOCS, tile_config->dispatcher,
		   buffers + (where & ORDER_COMMAND_MASK), (u32)staged_command(what),
		   ORDER_SIZE_TO_PULL(where));
	await_pull();
	dcache_invalidate();
}

static noinline void pull_row(const struct tt_cmd_launch *cmd)
{
	u32 size = 4 * (cmd->num_args[0] + cmd->num_args[1] + cmd->num_args[2]);
	u32 index = tile_index(cmd->tiles), banks = env.num_dram_banks;
	u32 noc = index / banks % NUM_NOCS;
	u32 row = noc_dram_addr(index % banks, cmd->table_addr + index / banks * cmd->table_stride);

	start_pull(noc, env.dram_node[noc][index % banks], row, WORKER_ROW,
		   min(size, WORKER_ROW_SIZE));
}

static noinline void share_nocs(void)
{
	for (u32 noc = 0; noc < NUM_NOCS; noc++) {
		volatile struct tt_noc_counts *counts = tile_shared->noc_counts[noc];

		counts[TT_BRISC].reads = niu_counter(noc, NIU_READ_RESPONSES);
		counts[TT_BRISC].write_acks = niu_counter(noc, NIU_WRITE_ACKS);
		counts[TT_BRISC].atomics = niu_counter(noc, NIU_ATOMIC_RESPONSES);
		counts[TT_NCRISC].reads = 0;
		counts[TT_NCRISC].write_acks = 0;
		counts[TT_NCRISC].atomics = 0;
	}
	/* NCRISC is started through a register. */
	l1_publish(&tile_shared->noc_counts[NUM_NOCS - 1][TT_NCRISC].atomics);
}

/*
 * Begin to get ready for an order with @name. Nothing here reads the image, which may not have
 * been sent yet. The other cores prepare meanwhile.
 */
static void __lead prepare(u32 name, u32 lane)
{
	const struct tt_cmd_launch *cmd = staged_command(name);
	u32 cores = cmd->core_mask, program_id = cmd->program_id, table = cmd->table_addr;

	next.flags = cmd->image_flags;
	/* Every core runs far more instructions before its kernel than this takes to act. */
	if (program_id != next.program_id)
		reg_write(TILE_ICACHE_INVALIDATE, TILE_ICACHE_ALL);
	next.program_id = program_id;
	next.signal = ((next.signal + SIGNAL_SERIAL_STEP) & SIGNAL_SERIAL_MASK) | name | lane |
		      cores << SIGNAL_CORES_SHIFT;
	reg_write(SIGNAL_REG, next.signal);

	if (unlikely(cores != next.cores)) {
		next.cores = cores;
		next.followers = count_bits(cores & FOLLOWERS);
		/* A core stays in reset until a launch first needs it. */
		if (cores & ~started_cores)
			cores_start(cores);
		started_cores |= cores;
	}
	reg_write(STREAM_REG(RUNNING_STREAM, STREAM_RECEIVED), -next.followers & STREAM_COUNT_MASK);
	if (table)
		pull_row(cmd);
	core_prepare(cmd);
}

/* From here on the other cores start when the order comes, so BRISC leaves the NIUs alone. */
HW_INLINE void signal_ready(void)
{
	if (pull.counter)
		await_pull();
	if (unlikely(next.flags & TT_PROGRAM_DYNAMIC_NOC))
		share_nocs();
	reg_write(SIGNAL_REG, next.signal | SIGNAL_READY);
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
	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		niu_mark_unused(noc);
	started_cores = BIT(TT_BRISC);
	records_start_tile();
}

static noinline void settle(u32 noc)
{
	niu_settle(noc);
	niu_mark_unused(noc);
}

/* Wait for the other kernels, and then for what they all left in flight. */
HW_INLINE void await_tile(void)
{
	u32 running, used0, used1;

	/* The count comes first: until it is 0, a kernel may yet use an NIU. */
	do {
		running = reg_read(RUNNING_REG);
		used0 = niu_was_used(0);
		used1 = niu_was_used(1);
	} while (running);
	if (likely(!(used0 | used1)))
		return;
	if (used0)
		settle(0);
	if (used1)
		settle(1);
}

static void end_own_profile(u32 returned)
{
	if (next.cores & BIT(TT_BRISC))
		records_kernel_end(returned);
}

/*
 * BRISC's kernel of a profiled launch has returned. If the others do soon, its record can wait
 * until after the report, and this returns false. Otherwise it sends their records meanwhile.
 */
HW_INLINE bool end_profile_early(u32 returned)
{
	for (u32 turn = 0; turn < BRIEF_TURNS; turn++)
		if (!reg_read(RUNNING_REG))
			return false;
	end_own_profile(returned);
	records_relay();
	return true;
}

/* Tidy up after a launch, and get ready for the order with @name unless that is 0. */
HW_INLINE void turn_around(u32 cb_mask, u32 name, u32 lane)
{
	tile_shared->reported = reg_read(TILE_CLOCK_LO);
	core_tidy(own_watch);
	if (likely(name))
		prepare(name, lane);
	if (cb_mask)
		clear_circular_buffers(cb_mask);
	records_after_launch();
}

noinline void __noreturn __lead lead_tile(void)
{
	u32 dispatcher = tile_config->dispatcher, node = env.node, lane = 0, name = 0;
	u32 report = NIU_BUFFER(noc_between(node, dispatcher), REPORT_BUFFER);

	clear_tile();
	tell_dispatcher(ANSWER_STREAM, 1);

	for (;;) {
		volatile struct tt_launch_order *order = signalled_order(lane);
		const volatile struct tt_program_image *image = env.program;
		u32 profiled = env.flags, what, where, entry, cb_mask, counter, returned = 0;

		/* The image has landed before its order. */
		do {
			dcache_invalidate();
			what = order->what;
			entry = image->entry[TT_BRISC];
		} while (!what);
		if (unlikely((what & ORDER_NAME) != name)) {
			if (what & ORDER_PULL)
				pull_command(what, order->where);
			/* The foretold image may have landed after the caches were invalidated. */
			if (name && next.program_id != tile_mailbox->running.program_id)
				next.program_id = 0;
			name = what & ORDER_NAME;
			prepare(name, lane);
			signal_ready();
			continue;
		}

		tile_mailbox->running.queue = ORDER_QUEUE(what);
		tile_mailbox->running.program_id = next.program_id;
		tile_mailbox->running.image_l1 = (u32)image;
		tile_mailbox->running.command = env.semaphores - sizeof(struct tt_cmd_launch);
		if (likely(next.cores & BIT(TT_BRISC)))
			returned = core_run(entry, order, own_watch, profiled, false);
		if (unlikely(profiled) && end_profile_early(returned))
			profiled = false;

		counter = in_register(STREAM_REG(LAUNCH_STREAM(ORDER_SLOT(what)), STREAM_ADD));
		await_tile();
		niu_fill_inline(report, NIU_INLINE_POSTED, node, dispatcher, counter,
				STREAM_ADDEND(1));
		niu_fire(report);

		/* Another order or image can only take their place in answer to the report. */
		cb_mask = image->cb_mask;
		where = order->where;
		order->what = 0;
		lane ^= SIGNAL_LANE;
		if (unlikely(profiled))
			end_own_profile(returned);
		name = 0;
		if (likely(where & ORDER_COMMAND_MASK && !(what & ORDER_PULL)))
			name = (where & ORDER_COMMAND_MASK) | ORDER_FORETOLD | ORDER_VALID;
		turn_around(cb_mask, name, lane);
		niu_wait(report);
		if (likely(name))
			signal_ready();
	}
}
