// SPDX-License-Identifier: MIT
/* What each of a worker's cores does for itself, and the loop of the four that follow BRISC. */
#include "run.h"

/* In start.S. */
#define CORE_ENTRY(core)	(8 * (core))

#define FAULT_GRACE_CYCLES	1000

/* A core polls the image of a command that the dispatcher has yet to check. This keeps it in L1. */
#define IMAGE_ADDRESS_MASK	(0x100000 - 64)

_Static_assert(sizeof(struct worker_config) <= WORKER_CONFIG_END - WORKER_CONFIG, "");
_Static_assert(sizeof(struct tt_mailbox) <= WORKER_SHARED - WORKER_MAILBOX, "");
_Static_assert(offsetof(struct tt_mailbox, launches) % 16 == 0, "an order must land whole");
_Static_assert(TT_LAUNCH_LANES == 2, "SIGNAL_LANE is one bit");
_Static_assert(offsetof(struct tt_mailbox, records) % 64 == 0, "");
_Static_assert(WORKER_CODE_SIZE == TT_KERNEL_CODE_SIZE, "");
_Static_assert(TT_NUM_ARG_SETS * TT_MAX_ARGS * 4 <= WORKER_ROW_SIZE, "");

extern char __bss_end[];

struct tt_kernel_env env;

static u32 reset_bits(u32 core_mask)
{
	return (core_mask & BIT(TT_BRISC) ? TILE_RESET_BRISC : 0) |
	       (core_mask & BIT(TT_NCRISC) ? TILE_RESET_NCRISC : 0) |
	       (core_mask >> TT_TRISC0) * TILE_RESET_TRISC(0);
}

void cores_start(u32 core_mask)
{
	reg_write(TILE_SOFT_RESET, reg_read(TILE_SOFT_RESET) & ~reset_bits(core_mask));
}

void cores_hold(u32 core_mask)
{
	reg_write(TILE_SOFT_RESET, reg_read(TILE_SOFT_RESET) | reset_bits(core_mask));
}

/* No kernel may be running on the tile. */
void tell_dispatcher(u32 stream, u32 addend)
{
	u32 buffer = NIU_BUFFER(0, 0);

	niu_inline_write(buffer, NIU_INLINE_POSTED, env.node, tile_config->dispatcher,
			 STREAM_REG(stream, STREAM_ADD), STREAM_ADDEND(addend));
	niu_wait(buffer);
}

static u32 running_slot(void)
{
	return ORDER_SLOT(signalled_order(reg_read(SIGNAL_REG))->what);
}

static u32 first_faulted_core(void)
{
	u32 core = 0;

	dcache_invalidate();
	while (core < env.core && tile_mailbox->watch[core].state != TT_CORE_FAULTED)
		core++;
	return core;
}

static void __noreturn __cold report_fault(u32 kind, u32 pc, const u32 detail[TT_FAULT_DETAILS])
{
	volatile struct tt_watch *watch = env.watch;

	for (u32 i = 0; i < TT_FAULT_DETAILS; i++)
		watch->detail[i] = detail ? detail[i] : 0;
	watch->pc = pc;
	watch->fault = kind;
	watch->state = TT_CORE_FAULTED;
	l1_publish(&watch->state);

	/*
	 * One core stops the others, which frees the NIUs and keeps the evidence as it is. Those
	 * that fail in the same way get the time to say so, and then the first in order does it.
	 * One that fails too late to be seen is stopped long before its own wait is over.
	 */
	clock_wait(FAULT_GRACE_CYCLES);
	if (first_faulted_core() == env.core) {
		cores_hold((BIT(TT_NUM_CORES) - 1) & ~BIT(env.core));
		for (u32 noc = 0; noc < NUM_NOCS; noc++)
			niu_close_chain(noc);
		tell_dispatcher(LAUNCH_STREAM(running_slot()), COUNT_FAULT);
	}
	halt();
}

static u32 find(const u8 *coordinates, u32 coordinate)
{
	u32 i = 0;

	while (coordinates[i] != coordinate)
		i++;
	return i;
}

static void describe_tile(u32 core)
{
	const struct tt_boot_params *boot = &tile_config->boot;

	env.abi = TT_KERNEL_ABI;
	env.watch = &tile_mailbox->watch[core];
	env.recent = tile_mailbox->recent[core];
	env.noc_counts = tile_shared->noc_counts;
	env.fault = report_fault;
	env.stack_limit = (u32)__bss_end;
	env.heap_base = WORKER_HEAP_BASE;
	env.sink = (u32)tile_shared->sink;
	env.node = niu_own_node();
	env.core = core;
	env.x = find(boot->noc_x, NOC_NODE_X(env.node));
	env.y = find(boot->noc_y, NOC_NODE_Y(env.node));
	env.num_dram_banks = boot->num_dram_banks;
	env.grid_width = boot->grid_width;
	env.grid_height = boot->grid_height;
	memcpy(env.noc_x, boot->noc_x, sizeof(env.noc_x));
	memcpy(env.noc_y, boot->noc_y, sizeof(env.noc_y));
	memcpy(env.dram_node, boot->dram, sizeof(env.dram_node));
}

/* Fill in the part of env that changes with each launch. */
void __lead core_prepare(const struct tt_cmd_launch *cmd)
{
	u32 common0 = fast_read(cmd, num_common[0]), common1 = fast_read(cmd, num_common[1]);
	u32 common2 = fast_read(cmd, num_common[2]), args0 = fast_read(cmd, num_args[0]);
	u32 args1 = fast_read(cmd, num_args[1]), args2 = fast_read(cmd, num_args[2]);
	u32 num_semaphores = fast_read(cmd, num_semaphores), semaphores = (u32)(cmd + 1);
	const u32 *common = (const u32 *)(semaphores + num_semaphores * TT_SEMAPHORE_STRIDE);
	const u32 *args = (const u32 *)WORKER_ROW;
	u32 set = min(env.core, TT_NUM_ARG_SETS - 1), row = args0 + args1 + args2;

	env.tiles = cmd->tiles;
	env.flags = fast_read(cmd, cmd.flags) & TT_CMD_PROFILE;
	env.program = (const struct tt_program_image *)(cmd->image_l1 & IMAGE_ADDRESS_MASK);
	env.semaphores = semaphores;
	env.num_semaphores = num_semaphores;
	if (row && !cmd->table_addr)
		args = common + common0 + common1 + common2 + tile_index(env.tiles) * row;

	env.common_args = common + (set > 0 ? common0 : 0) + (set > 1 ? common1 : 0);
	env.num_common_args = set == 0 ? common0 : set == 1 ? common1 : common2;
	env.args = args + (set > 0 ? args0 : 0) + (set > 1 ? args1 : 0);
	env.num_args = set == 0 ? args0 : set == 1 ? args1 : args2;
	if (unlikely(env.flags))
		records_prepare();
}

/*
 * A core prepares the launch that BRISC signals. Once the tile is ready for that, the core looks
 * out for its order itself. If another comes instead, BRISC signals again.
 */
HW_INLINE void __noreturn follow(u32 core, bool is_trisc)
{
	volatile struct tt_watch *watch = env.watch;
	u32 signal = 0;

	for (;;) {
		const volatile struct tt_launch_order *order;
		u32 seen = signal, name, what, entry, profiled, returned;
		const volatile u32 *entries;

		do
			signal = reg_read(SIGNAL_REG);
		while (signal == seen);
		if (unlikely(!(signal & BIT(SIGNAL_CORES_SHIFT + core))))
			continue;

		dcache_invalidate();
		core_prepare(staged_command(signal));
		order = signalled_order(signal);
		entries = &env.program->entry[core];
		profiled = env.flags;
		name = signal & ORDER_NAME;
		signal |= SIGNAL_READY;
		do
			seen = reg_read(SIGNAL_REG);
		while (seen == signal - SIGNAL_READY);

		/* The image has landed before its order. */
		do {
			dcache_invalidate();
			what = order->what;
			entry = *entries;
			seen = reg_read(SIGNAL_REG);
		} while (!(what | (seen ^ signal)));
		if (unlikely((what & ORDER_NAME) != name || seen != signal))
			continue;

		returned = core_run(entry, order, watch, profiled, is_trisc);
		/* The kernel's stores to L1 land long before anyone can act on the report. */
		reg_write(STREAM_REG(RUNNING_STREAM, STREAM_ADD), STREAM_ADDEND(1));
		if (unlikely(profiled))
			records_kernel_end(returned);
		core_tidy(watch);
	}
}

/* Each is straight code that fits in the smallest instruction cache. */
static noinline void __noreturn __hot follow_as_trisc(u32 core)
{
	follow(core, true);
}

static noinline void __noreturn __hot follow_as_ncrisc(void)
{
	follow(TT_NCRISC, false);
}

void __noreturn __attribute__((__used__)) worker_main(u32 core)
{
	core_configure(core >= TT_TRISC0 ? CSR_CONFIG_NO_FUSING : 0);
	if (core >= TT_TRISC0 && tile_config->scrub)
		scrub_serve(core - TT_TRISC0);

	describe_tile(core);
	if (core != TT_BRISC) {
		records_start_core();
		if (core == TT_NCRISC)
			follow_as_ncrisc();
		follow_as_trisc(core);
	}

	tile_set_reset_pcs(CORE_ENTRY(TT_TRISC0), CORE_ENTRY(TT_TRISC1), CORE_ENTRY(TT_TRISC2),
			   CORE_ENTRY(TT_NCRISC));
	if (!tile_config->scrub)
		lead_tile();
	scrub_tile();
	tell_dispatcher(ANSWER_STREAM, 1);
	halt();
}
