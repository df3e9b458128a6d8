// SPDX-License-Identifier: MIT
/*
 * Cleaning up after kernels that were stopped. Resetting the cores leaves their NoC transfers under
 * way, and the coprocessor with queued instructions that wait for others which will never come.
 *
 * Nothing says what a coprocessor thread waits for, and nothing empties it. So BRISC has each TRISC
 * wait for its thread, and has those that come free supply what the others may lack: semaphores
 * that let every wait pass, and source banks filled or emptied.
 */
#include <hw/tensix_isa.h>

#include "worker.h"

/* A job that takes longer than this is held up. */
#define JOB_CYCLES		600
#define MAX_ROUNDS		1000

#define ALL_TRISCS		(BIT(NUM_TRISCS) - 1)
#define SEMAPHORE_LIMIT		15

/* What only the scrub asks of the coprocessor. */
#define TENSIX_SEMAPHORE_REG(i)	(0xffe80020u + 4 * (i))
#define TENSIX_CONFIG_REG(word)	(0xffef0000u + 4 * (word))
#define TENSIX_CLEARDVALID(release) TENSIX_OP(0x36, release)
#define GPR			0

enum {
	UNPACK,
	MATH,
	PACK,
};

/* Each ends with a wait for the thread, but for the nudges. JOB_FEED ^ 2 is JOB_EAT. */
enum job {
	JOB_NONE,
	JOB_START,
	JOB_DRAIN,
	JOB_OPEN_SEMAPHORES,
	JOB_FEED,
	JOB_FEED_B,
	JOB_EAT,
	JOB_EAT_B,
	JOB_NUDGE_UP,
	JOB_NUDGE_DOWN,
	JOB_FINISH,
};

static void store_config(u32 word, u32 value)
{
	reg_write(TENSIX_CONFIG_REG(word), value);
}

/*
 * A packer that was stopped within a tile would write the next job's first tile where it left off.
 * End its output. Any rows that this takes go there, or else to the buffer for arguments.
 */
static void flush_packers(void)
{
	static const u8 zeros[] = {
		TENSIX_CFG_ZEROS_AND_RELU, TENSIX_CFG_PACK_IN_ZW, TENSIX_CFG_PACK_READ,
		TENSIX_CFG_PACK_ZEROS,
	};

	for (u32 i = 0; i < sizeof(zeros); i++)
		store_config(zeros[i], 0);
	store_config(TENSIX_CFG_ALU, TENSIX_ALU_PACK(TENSIX_BF16));
	store_config(TENSIX_CFG_PACK_IN_XY, TENSIX_STRIDES(0, 32));
	store_config(TENSIX_CFG_PACK_EDGE, TENSIX_PACK_EDGE_KEEP_ALL);
	for (u32 n = 0; n < TENSIX_PACKERS; n++) {
		store_config(TENSIX_CFG_PACK_COUNTERS(n), TENSIX_PACK_FACE_ROWS(16));
		store_config(TENSIX_CFG_PACK_SECTIONS(n), TENSIX_PACK_DATA_AFTER(64));
		store_config(TENSIX_CFG_PACK_ADDRESS(n), TENSIX_L1_ADDRESS(WORKER_ROW));
		store_config(TENSIX_CFG_PACK_FORMATS(n),
			     TENSIX_PACK_FORMATS(TENSIX_BF16, TENSIX_BF16));
		store_config(TENSIX_CFG_PACK_FILTERS(n), 0);
		store_config(TENSIX_CFG_PACK_DST_OFFSET(n), 0);
	}
	tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_ALL, TENSIX_WAIT_CORE_STORES));
	tensix_push(TENSIX_SETC16(TENSIX_THREAD_MOD_PACK(0), TENSIX_PACK_MOD_REWIND));
	tensix_push(TENSIX_ZEROACC_ALL);
	tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_ALL, TENSIX_WAIT_FPU));
	tensix_push(TENSIX_ADC_COUNT(TENSIX_ADC_PACK, 16));
	tensix_push(TENSIX_ADC_CLEAR_Y(TENSIX_ADC_PACK));
	tensix_push(TENSIX_ADC_CLEAR_ZW(TENSIX_ADC_PACK));
	tensix_push(TENSIX_PACR(0, TENSIX_PACR_ALL_ROWS | TENSIX_PACR_CLOSE));
}

static noinline void push_config(u32 word, u32 value)
{
	tensix_set_config(word, GPR, value);
}

/*
 * Hand the FPU a bank with a row of anything in it. The second set of configuration words leaves
 * the first to whatever another thread has yet to unpack.
 */
static void feed(u32 src)
{
	u32 counters = TENSIX_ADC_UNPACK_A << src;

	tensix_push(TENSIX_SETC16(TENSIX_THREAD_CONFIG_BANK, 1));
	push_config(TENSIX_CFG_UNPACK_TILE(src), TENSIX_UNPACK_TILE(TENSIX_BF16, 16));
	push_config(TENSIX_CFG_UNPACK_MODE(src), TENSIX_BF16);
	push_config(TENSIX_CFG_UNPACK_PATH(src), TENSIX_UNPACK_UNCOMPRESSED);
	push_config(TENSIX_CFG_UNPACK_ADDRESS(src), TENSIX_L1_ADDRESS(WORKER_ROW));
	push_config(TENSIX_CFG_UNPACK_A_TARGET, TENSIX_UNPACK_TARGET_ROW(0));
	tensix_push(TENSIX_SETC16(TENSIX_THREAD_UNPACK_CONTEXT, 0));
	tensix_push(TENSIX_SETC16(TENSIX_THREAD_SRCA_SET, TENSIX_SRCA_SET_FROM_ADDRESS));
	tensix_push(TENSIX_ADC_CLEAR_Y(counters));
	tensix_push(TENSIX_ADC_CLEAR_ZW(counters));
	tensix_push(TENSIX_ADC_COUNT(counters, 16));
	tensix_push(TENSIX_UNPACR(src, TENSIX_UNPACR_GIVE));
	tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_ALL, TENSIX_WAIT_UNPACK_A << src));
	tensix_push(TENSIX_SETC16(TENSIX_THREAD_CONFIG_BANK, 0));
}

static void run_job(enum job job)
{
	u32 src = job % 2;

	switch (job) {
	case JOB_DRAIN:
		/* End a half-loaded replay buffer, and queue something behind any latched wait. */
		for (u32 i = 0; i < TENSIX_REPLAY_SLOTS; i++)
			tensix_push(TENSIX_NOP);
		tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_ALL, TENSIX_WAIT_SCALAR));
		/* The first set of configuration words, the one that cores can store to. */
		tensix_push(TENSIX_SETC16(TENSIX_THREAD_CONFIG_BANK, 0));
		break;
	case JOB_OPEN_SEMAPHORES:
		for (u32 i = 0; i < TENSIX_SEMAPHORES; i++)
			tensix_push(TENSIX_SEMINIT(i, SEMAPHORE_LIMIT / 2, SEMAPHORE_LIMIT));
		break;
	case JOB_FEED:
	case JOB_FEED_B:
		feed(src);
		break;
	case JOB_EAT:
	case JOB_EAT_B:
		tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_FPU, TENSIX_WAIT_SRCA_VALID << src));
		tensix_push(TENSIX_CLEARDVALID(TENSIX_RELEASE_A << src));
		break;
	case JOB_NUDGE_UP:
	case JOB_NUDGE_DOWN:
		/* For when no thread is free: a core can post and get by itself. */
		for (u32 i = 0; i < TENSIX_SEMAPHORES; i++)
			if (reg_read(TENSIX_SEMAPHORE_REG(i)) ? job == JOB_NUDGE_DOWN :
								job == JOB_NUDGE_UP)
				reg_write(TENSIX_SEMAPHORE_REG(i), job == JOB_NUDGE_DOWN);
		return;
	case JOB_FINISH:
		for (u32 i = 0; i < TENSIX_SEMAPHORES; i++)
			tensix_push(TENSIX_SEMINIT(i, 0, SEMAPHORE_LIMIT));
		flush_packers();
		break;
	default:
		return;
	}
	tensix_wait_for(TENSIX_THREAD_DONE);
}

void __noreturn scrub_serve(u32 trisc)
{
	volatile u32 *job = &tile_shared->scrub_job[trisc];

	for (;;) {
		dcache_invalidate();
		if (*job == JOB_NONE)
			continue;
		run_job(*job);
		*job = JOB_NONE;
	}
}

static u32 busy_triscs(void)
{
	u32 busy = 0;

	dcache_invalidate();
	for (u32 trisc = 0; trisc < NUM_TRISCS; trisc++)
		busy |= (tile_shared->scrub_job[trisc] != JOB_NONE) << trisc;
	return busy;
}

/* Give @job to the first of @triscs that is free. Returns those that are held up after it. */
static u32 give(u32 triscs, enum job job)
{
	u32 free = triscs & ~busy_triscs(), start = reg_read(TILE_CLOCK_LO);

	/* Two threads must not wait to take the same bank. */
	for (u32 trisc = 0; trisc < NUM_TRISCS; trisc++)
		if (job >= JOB_FEED && tile_shared->scrub_job[trisc] == job)
			free = 0;
	if (free)
		tile_shared->scrub_job[lowest_bit(free)] = job;
	while (busy_triscs() && reg_read(TILE_CLOCK_LO) - start < JOB_CYCLES)
		;
	return busy_triscs();
}

static void restart(u32 triscs)
{
	cores_hold(triscs << TT_TRISC0);
	for_each_bit(trisc, triscs) {
		tile_shared->scrub_job[trisc] = JOB_START;
		l1_publish(&tile_shared->scrub_job[trisc]);
	}
	cores_start(triscs << TT_TRISC0);
	while (busy_triscs() & triscs)
		;
}

static void help(u32 trisc)
{
	enum job job = tile_shared->scrub_job[trisc];

	if (job >= JOB_FEED && job <= JOB_EAT_B) {
		give(ALL_TRISCS, job ^ 2);
	} else if (job == JOB_DRAIN && trisc == MATH) {
		/* One thread for each source, since a wrong guess blocks the thread. */
		if (give(BIT(UNPACK), JOB_FEED) & BIT(MATH))
			give(BIT(PACK), JOB_FEED_B);
	} else if (job == JOB_DRAIN && trisc == UNPACK) {
		if (tile_shared->scrub_job[MATH] != JOB_DRAIN &&
		    give(BIT(MATH), JOB_EAT) & BIT(UNPACK))
			give(BIT(PACK), JOB_EAT_B);
	}
}

static bool free_threads(void)
{
	for (u32 trisc = 0; trisc < NUM_TRISCS; trisc++)
		give(BIT(trisc), JOB_DRAIN);

	for (u32 round = 0; round < MAX_ROUNDS; round++) {
		u32 stuck = busy_triscs();

		if (!stuck)
			return true;
		if (stuck == ALL_TRISCS) {
			restart(BIT(PACK));
			give(BIT(PACK), round % 2 ? JOB_NUDGE_DOWN : JOB_NUDGE_UP);
			give(BIT(PACK), JOB_DRAIN);
			continue;
		}
		stuck = give(ALL_TRISCS, JOB_OPEN_SEMAPHORES);
		/* The matrix unit first: an unpacker that is held up waits for it. */
		help(stuck & BIT(MATH) && tile_shared->scrub_job[MATH] == JOB_DRAIN ?
		     MATH : lowest_bit(stuck | BIT(PACK)));
	}
	return false;
}

/* Take banks until none comes, and then give the one that ends that wait. */
static void empty_source(u32 src)
{
	while (!give(BIT(MATH), JOB_EAT + src))
		;
	give(BIT(UNPACK), JOB_FEED + src);
}

/* If this never returns, the driver resets the whole tile. */
void scrub_tile(void)
{
	for (u32 noc = 0; noc < NUM_NOCS; noc++) {
		niu_settle(noc);
		for (u32 n = 0; n < NIU_NUM_BUFFERS; n++) {
			reg_write(NIU_BUFFER(noc, n) + NIU_CTRL, 0);
			/* A tag's other bits would make a report write L1 or feed a stream too. */
			reg_write(NIU_BUFFER(noc, n) + NIU_PACKET_TAG, 0);
			niu_clear_extras(NIU_BUFFER(noc, n));
		}
	}

	tile_ungate_dst();
	restart(ALL_TRISCS);
	if (!free_threads())
		halt();
	empty_source(TENSIX_SRCA);
	empty_source(TENSIX_SRCB);
	give(BIT(PACK), JOB_FINISH);
	while (busy_triscs())
		;
	cores_hold(ALL_TRISCS << TT_TRISC0);
}
