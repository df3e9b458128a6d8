/* SPDX-License-Identifier: GPL-2.0 */
/**
 * DOC: How the coprocessor is modelled
 *
 * A push is expanded at once (frontend.c) into its thread's queue. The three queues are issued in
 * order of time (issue.c). An instruction has its whole effect in the cycle in which it issues, and
 * notes how long silicon would still be working on it. Where silicon has an interlock, a later
 * instruction waits for that time. Where it has none, the later instruction is refused, since its
 * result on a card would depend on a race.
 */
#ifndef CARD_TENSIX_STATE_H
#define CARD_TENSIX_STATE_H

#include <setjmp.h>
#include <stddef.h>
#include <sys/cdefs.h>

#include "../util.h"
#include "chip.h"
#include "tensix.h"

#define TX_THREADS 3
#define TX_FIFO_DEPTH 28
#define TX_MAX_EXPANSION 511
#define TX_QUEUE_SLOTS 1024
#define TX_MOP_WORDS 9
#define TX_REPLAY_SLOTS 32
#define TX_GPRS 64
#define TX_SEMAPHORES 8
#define TX_COLUMNS 16
#define TX_SRC_ROWS 64
#define TX_DST_ROWS 1024
#define TX_BLOCK_ROWS 8
#define TX_LANES 32
#define TX_FLAG_STACK 8

/* Loops over lanes are written without branches, and compiled for each width of host vector. */
#ifdef __clang__
#define TX_VECTORISED
#else
#define TX_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#endif

enum tx_source { TX_A, TX_B };
enum tx_axis { TX_X, TX_Y, TX_Z, TX_W, TX_AXES };

/* A counter, and the value that a "carriage return" steps from. */
struct tx_counter {
	uint32_t value;
	uint32_t start;
};

/**
 * struct tx_op - an instruction on its way to the wait gate
 * @insn: its bits
 * @pc: where it was pushed
 * @arrival: the first cycle in which it can be at the gate
 * @gap: idle cycles (NOPs, replay loads) between its predecessor and it
 * @core: who pushed it
 */
struct tx_op {
	uint32_t insn;
	uint32_t pc;
	uint64_t arrival;
	uint16_t gap;
	uint8_t core;
};

/* The STALLWAIT or SEMWAIT that a wait gate holds. None if it blocks nothing. */
struct tx_latch {
	uint32_t blocks;
	uint32_t conditions;
	int semaphore; /* -1 for STALLWAIT */
	uint64_t earliest;
};

/* A configuration write that instructions from queue position @from on may overtake. */
struct tx_unsettled {
	uint64_t from;
	uint64_t until;
	unsigned int word;
	bool by_core;
};

struct tx_frontend {
	uint32_t mop[TX_MOP_WORDS];
	uint32_t mask_high;
	uint32_t replay[TX_REPLAY_SLOTS];
	unsigned int record_slot;
	unsigned int record_left;
	bool record_runs;
	unsigned int gap;
	uint64_t clock;
	uint64_t mop_end; /* queue position of the last word of the last MOP */
	unsigned int fifo_slot; /* the oldest of @push_start */
	uint64_t push_start[TX_FIFO_DEPTH]; /* queue position of each recent push */
};

struct tx_thread {
	/* Queue positions only grow. @origin is the one in slot 0. */
	uint64_t head;
	uint64_t tail;
	uint64_t origin;
	uint64_t scanned; /* nothing before this position is visible from outside */
	uint64_t next; /* when to try the head; TENSIX_IDLE if it waits for another thread */
	uint64_t resume; /* when the last instruction lets the next one pass */
	uint64_t busy_until[TX_UNITS];
	uint64_t dst_busy_until;
	uint64_t stores_land;
	uint64_t after_late; /* the position after its last two-cycle vector instruction, or 0 */
	struct tx_latch latch;
	struct tx_unsettled unsettled[TX_CONFIGURED_UNITS];
	struct tx_counter src_row[2];
	struct tx_counter dst_row;
	uint32_t phase;
	bool upper_modifiers; /* a modifier's bias has switched to the second set of four */
	uint8_t busy_packers; /* a bit for each that works for it until @busy_until */
	struct tx_counter adc[3][2][TX_AXES]; /* by unpacker or packer, then channel */
	uint32_t words[TX_THREAD_WORDS];
	uint32_t gpr[TX_GPRS];
	struct tx_frontend front;
	struct tx_op queue[TX_QUEUE_SLOTS];
};

/* A datum's 19 bits lie where fp32 has its sign, exponent and top ten mantissa bits. */
struct tx_bank {
	uint32_t rows[TX_SRC_ROWS][TX_COLUMNS];
	uint64_t written_at;
	uint32_t format;
	bool valid;
};

struct tx_src {
	struct tx_bank banks[2];
	unsigned int unpacker_bank;
	unsigned int fpu_bank;
	bool bypassed; /* the unpacker last wrote to Dst instead */
};

/* When the accesses in flight to eight rows of Dst end. */
struct tx_dst_block {
	uint64_t readable;
	uint64_t loadable;
	uint64_t unpacked;
	uint64_t packed;
};

struct tx_dst {
	uint16_t rows[TX_DST_ROWS][TX_COLUMNS];
	bool cleared[TX_DST_ROWS];
	struct tx_dst_block blocks[TX_DST_ROWS / TX_BLOCK_ROWS];
};

struct tx_flags {
	uint32_t lane[TX_LANES]; /* all ones or zero */
	bool used;
};

struct tx_sfpu {
	uint32_t lreg[16][TX_LANES];
	uint32_t enabled[TX_LANES];
	uint32_t random[TX_LANES];
	struct tx_flags flags;
	struct tx_flags stack[TX_FLAG_STACK];
	unsigned int depth;
	uint32_t lane_config;
	unsigned int late_reg; /* the multiplier writes it in the cycle before @late_until */
	uint64_t late_until;
	bool rotating; /* the late result is a rotation's, which holds a part of the unit */
};

struct tx_packer {
	uint32_t field[PCK_FIELDS];
	bool open; /* the output continues where the last PACR stopped */
	uint32_t data_addr;
	uint32_t exponent_addr;
	uint32_t column;
	uint32_t row;
};

struct tx_unit_state {
	uint64_t accepts_at;
	uint64_t idle_at;
	/* Before @reserved_until it accepts two opcodes only. */
	uint64_t reserved_until;
	uint8_t reserved_for[2];
};

enum tx_wait { TX_WAIT_ROOM, TX_WAIT_EXPANDER, TX_WAIT_IDLE };

/* A core that waits for a thread's head to reach @position. */
struct tx_waiter {
	struct tx_thread *thread;
	uint64_t position;
	uint64_t wake_at;
	enum tx_wait reason;
};

/* The configuration bits that a unit reads, and those it goes on reading while it works. */
struct tx_config_use {
	uint32_t read[TX_CONFIGURED_UNITS];
	uint32_t live[TX_CONFIGURED_UNITS];
};

struct tensix {
	struct tensix_params params;
	const struct tx_chip *chip;
	const struct tx_insn *insns; /* by opcode */
	bool powered; /* until a core's first access sets this, all from here on is unused */
	uint64_t now;
	uint64_t next_event;
	bool watched; /* since the last change, a core has read a word that can change */
	unsigned int waiting; /* bit per core */
	struct tx_waiter waiters[TENSIX_CORES];
	struct tx_unit_state units[TX_UNITS];
	uint64_t l1_read_free;
	uint8_t semaphore[TX_SEMAPHORES];
	uint8_t semaphore_max[TX_SEMAPHORES];
	struct tx_thread *mutex_owner;
	struct tx_thread *issuing;
	struct tx_packer packers[TX_PACKERS];
	const uint32_t *packers_decoded_from; /* the bank that their fields came from, or NULL */
	uint32_t config[2][TX_CONFIG_WORDS];
	struct tx_config_use config_use[TX_CONFIG_WORDS];
	jmp_buf *refusal;
	char why[200];
	struct tx_thread threads[TX_THREADS];
	struct tx_sfpu sfpu __attribute__((aligned(64)));
	struct tx_src src[2] __attribute__((aligned(64)));
	struct tx_dst dst __attribute__((aligned(64)));
};

enum tx_insn_flags {
	TX_NEEDS_A = BIT(0),
	TX_NEEDS_B = BIT(1),
	TX_IS_WAIT = BIT(2), /* any latched wait blocks it */
	TX_SIGNALS = BIT(3), /* the rest of the tile sees it at once */
	TX_POLLED = BIT(4), /* a core that polls the coprocessor sees it */
	TX_READS_VA = BIT(5),
	TX_READS_VB = BIT(6),
	TX_READS_VC = BIT(7),
	TX_READS_VD = BIT(8),
};

/**
 * struct tx_insn - a kind of instruction; a list ends with no name
 * @opcode: bits 31:24
 * @name: its mnemonic
 * @run: executes it and returns 0, or changes nothing and returns the cycle at which to try again
 *	(TENSIX_IDLE: after another thread has acted). NULL if the instruction is refused.
 * @operands: the bits of 23:0 that may be set
 * @unit: who executes it; TX_UNPACK0 stands for the unpacker that bit 23 selects
 * @latency: cycles until it has left the unit, unless @run finds that it takes longer
 * @flags: enum tx_insn_flags
 * @modes: for the vector unit, bit n says that mode n is accepted
 */
struct tx_insn {
	uint8_t opcode;
	const char *name;
	uint64_t (*run)(struct tensix *tx, struct tx_thread *th, uint32_t insn);
	uint32_t operands;
	enum tx_unit unit;
	uint8_t latency;
	uint16_t flags;
	uint16_t modes;
};

extern const struct tx_insn tx_sync_insns[], tx_config_insns[], tx_scalar_insns[],
	tx_counter_insns[], tx_unpack_insns[], tx_pack_insns[], tx_matrix_insns[], tx_move_insns[],
	tx_sfpu_insns[], tx_sfpu_float_insns[], tx_sfpu_integer_insns[];

static __always_inline uint32_t tx_bits(uint32_t word, unsigned int high, unsigned int low)
{
	return word >> low & ((2U << (high - low)) - 1);
}

static __always_inline uint32_t tx_bit(uint32_t word, unsigned int n)
{
	return word >> n & 1;
}

static __always_inline struct tx_op *tx_op_at(struct tx_thread *th, uint64_t position)
{
	return &th->queue[(position - th->origin) % TX_QUEUE_SLOTS];
}

static __always_inline uint32_t tx_thread_get(const struct tensix *tx, const struct tx_thread *th,
					      enum tx_thread_field field)
{
	return tx_get(th->words, tx->chip->thread[field]);
}

extern const struct tx_chip *const tx_chips[TENSIX_CHIPS];

/* tensix.c: abandon the instruction or access under way, and report it as a fault. */
__printf(2, 3) __attribute__((noreturn, cold))
void tx_refuse(struct tensix *tx, const char *format, ...);
#define tx_require(tx, condition, ...) ((condition) ? (void)0 : tx_refuse(tx, __VA_ARGS__))
void tx_refuse_features(struct tensix *tx, uint32_t insn, const struct tx_feature *features);
void tx_notify_pollers(struct tensix *tx);

/* frontend.c */
void tx_expand(struct tensix *tx, struct tx_thread *th, enum tensix_core core, uint32_t pc,
	       uint32_t insn);
bool tx_pass_through(struct tensix *tx, struct tx_thread *th, enum tensix_core core, uint32_t pc,
		     uint32_t insn, uint64_t cycle);
uint64_t tx_room_position(const struct tx_thread *th);

/* issue.c */
const struct tx_insn *tx_instruction_set(enum tensix_chip chip);
bool tx_is_visible(const struct tensix *tx, uint32_t insn);
void tx_advance(struct tensix *tx, uint64_t cycle);
void tx_plan_next_event(struct tensix *tx);
void tx_schedule_head(struct tensix *tx, struct tx_thread *th);
void tx_retry_blocked(struct tensix *tx);
void tx_check_waiters(struct tensix *tx);
void tx_drop_queue(struct tensix *tx, struct tx_thread *th);
void tx_occupy(struct tensix *tx, struct tx_thread *th, enum tx_unit unit, uint64_t until);
void tx_reserve(struct tensix *tx, enum tx_unit unit, unsigned int cycles, uint8_t opcode_a,
		uint8_t opcode_b);

/* sync.c */
uint64_t tx_latch_opens(struct tensix *tx, struct tx_thread *th);
void tx_conditions_changed(struct tensix *tx);
void tx_semaphore_step(struct tensix *tx, unsigned int index, bool post, unsigned int limit);

/* config.c */
void tx_config_init(struct tensix *tx);
uint32_t tx_config_load(struct tensix *tx, unsigned int word);
void tx_config_store(struct tensix *tx, enum tensix_core core, unsigned int word, uint32_t value);
const uint32_t *tx_config_for(struct tensix *tx, struct tx_thread *th, enum tx_unit unit);

/* counters.c */
void tx_step_rows(struct tensix *tx, struct tx_thread *th, unsigned int modifier, bool phase);
void tx_step_adc(struct tx_counter *channel, enum tx_axis axis, uint32_t step, bool from_start,
		 bool clear);

/* sfpu.c */
void tx_sfpu_init(struct tx_sfpu *sfpu);
void tx_sfpu_seed(struct tx_sfpu *sfpu, uint32_t seed);

/* sfpu_issue.c */
uint64_t tx_sfpu_issue(struct tensix *tx, struct tx_thread *th, const struct tx_insn *kind,
		       uint32_t insn);

#endif
