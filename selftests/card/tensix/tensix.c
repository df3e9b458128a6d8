// SPDX-License-Identifier: GPL-2.0
/* The coprocessor's life cycle, and the addresses through which the cores reach it. */
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>

#include "sfpu.h"

#define MOP_BASE 0xffb80000
#define GPR_BASE 0xffe00000
#define PUSH_BASE 0xffe40000
#define PUSH_STRIDE 0x10000
#define THREAD_DRAIN 0xffe80004
#define MOP_DRAIN 0xffe80008
#define SEMAPHORE_BASE 0xffe80020
#define SEMAPHORE_LIMIT 15
#define CONFIG_BASE 0xffef0000
#define CONFIG_WINDOW_WORDS 0x4000

struct access {
	enum tensix_core core;
	uint32_t pc;
	uint32_t addr;
	uint32_t value;
};

const struct tx_chip *const tx_chips[TENSIX_CHIPS] = {
	[TENSIX_BLACKHOLE] = &tx_blackhole,
	[TENSIX_WORMHOLE] = &tx_wormhole,
};

void tx_refuse(struct tensix *tx, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(tx->why, sizeof(tx->why), format, args);
	va_end(args);
	_longjmp(*tx->refusal, 1);
}

void tx_refuse_features(struct tensix *tx, uint32_t insn, const struct tx_feature *features)
{
	for (; features->name; features++)
		tx_require(tx, !(insn & features->bits), "%s is not supported", features->name);
}

void tx_notify_pollers(struct tensix *tx)
{
	if (!tx->watched)
		return;
	tx->watched = false;
	tx->params.ops->changed(tx->params.tile, tx->now);
}

static void note_poller(struct tensix *tx)
{
	if (tx->watched)
		return;
	tx->watched = true;
	for (int i = 0; i < TX_THREADS; i++)
		tx->threads[i].scanned = 0;
}

/* @size is a multiple of four. */
static void fill_with_garbage(void *memory, size_t size, uint32_t mask, uint64_t *state)
{
	for (size_t at = 0; at < size; at += sizeof(uint32_t))
		put32((char *)memory + at, scramble(++*state) & mask);
}

static void power_on(struct tensix *tx)
{
	uint64_t state = scramble(tx->params.seed);

	for (int i = 0; i < TX_THREADS; i++) {
		struct tx_thread *th = &tx->threads[i];

		th->next = TENSIX_IDLE;
		fill_with_garbage(th->gpr, sizeof(th->gpr), ~0U, &state);
		fill_with_garbage(th->front.mop, sizeof(th->front.mop), ~0U, &state);
		fill_with_garbage(th->front.replay, sizeof(th->front.replay), ~0U, &state);
	}
	for (int i = 0; i < 4; i++) {
		struct tx_bank *bank = &tx->src[i / 2].banks[i % 2];

		fill_with_garbage(bank->rows, sizeof(bank->rows), TX_TF32_BITS, &state);
	}
	fill_with_garbage(tx->dst.rows, sizeof(tx->dst.rows), ~0U, &state);
	fill_with_garbage(tx->sfpu.lreg, SFPU_WRITABLE_REGS * sizeof(tx->sfpu.lreg[0]), ~0U,
			  &state);
	tx_sfpu_init(&tx->sfpu);
	tx_config_init(tx);
	tx->powered = true;
}

struct tensix *tensix_create(const struct tensix_params *params)
{
	/* Fresh pages are aligned and zero, and cost nothing until a core uses this tile. */
	struct tensix *tx = mmap(NULL, sizeof(*tx), PROT_READ | PROT_WRITE,
				 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (tx == MAP_FAILED)
		return NULL;
	tx->params = *params;
	tx->chip = tx_chips[params->chip];
	tx->insns = tx_instruction_set(params->chip);
	tx->next_event = TENSIX_IDLE;
	return tx;
}

void tensix_destroy(struct tensix *tx)
{
	munmap(tx, sizeof(*tx));
}

void tensix_reset(struct tensix *tx)
{
	size_t kept = offsetof(struct tensix, powered);

	if (tx->powered)
		memset((char *)tx + kept, 0, sizeof(*tx) - kept);
	tx->next_event = TENSIX_IDLE;
}

void tensix_core_reset(struct tensix *tx, enum tensix_core core, uint64_t cycle)
{
	tx->waiting &= ~BIT(core);
	tensix_run(tx, cycle);
}

bool tensix_reset_pc(const struct tensix *tx, enum tensix_core core, uint32_t *pc)
{
	if (!tx->powered || !tx_get(tx->config[0], tx->chip->reset_pc[core].enabled))
		return false;
	*pc = tx_get(tx->config[0], tx->chip->reset_pc[core].address);
	return true;
}

uint64_t tensix_run(struct tensix *tx, uint64_t cycle)
{
	if (tx->powered) {
		tx_advance(tx, cycle);
		tx_plan_next_event(tx);
	}
	return tx->next_event;
}

uint64_t tensix_next_event(const struct tensix *tx)
{
	return tx->next_event;
}

static bool among(uint32_t addr, uint32_t base, unsigned int words, unsigned int *index)
{
	*index = (addr - base) / 4;
	return *index < words;
}

static struct tx_thread *own_thread(struct tensix *tx, const struct access *access)
{
	tx_require(tx, access->core != TENSIX_CORE_B, "only the compute cores can use 0x%08x",
		   access->addr);
	return &tx->threads[access->core - TENSIX_CORE_T0];
}

/* Holds the core until the thread has come to @position. */
static enum tensix_access await(struct tensix *tx, enum tensix_core core, struct tx_thread *th,
				uint64_t position, enum tx_wait reason)
{
	if (th->head >= position && reason != TX_WAIT_IDLE)
		return TENSIX_DONE;
	tx->waiters[core] = (struct tx_waiter){ th, position, TENSIX_IDLE, reason };
	tx->waiting |= BIT(core);
	tx_check_waiters(tx);
	if (tx->waiters[core].wake_at > tx->now)
		return TENSIX_BLOCKED;
	tx->waiting &= ~BIT(core);
	return TENSIX_DONE;
}

static enum tensix_access push(struct tensix *tx, const struct access *access)
{
	unsigned int port = (access->addr - PUSH_BASE) / PUSH_STRIDE;
	struct tx_thread *th = &tx->threads[port];

	if (access->core != TENSIX_CORE_B) {
		tx_require(tx, !port, "a compute core hangs on a store to 0x%08x", access->addr);
		th = own_thread(tx, access);
	}
	if (await(tx, access->core, th, tx_room_position(th), TX_WAIT_ROOM) == TENSIX_BLOCKED)
		return TENSIX_BLOCKED;
	tx_expand(tx, th, access->core, access->pc, access->value);
	return TENSIX_DONE;
}

static enum tensix_access store(struct tensix *tx, struct access *access)
{
	uint32_t addr = access->addr, value = access->value;
	unsigned int index;

	if (addr - PUSH_BASE < TX_THREADS * PUSH_STRIDE && addr % PUSH_STRIDE == 0)
		return push(tx, access);

	if (among(addr, CONFIG_BASE, CONFIG_WINDOW_WORDS, &index)) {
		tx_config_store(tx, access->core, index, value);
	} else if (among(addr, MOP_BASE, TX_MOP_WORDS, &index)) {
		struct tx_thread *th = own_thread(tx, access);

		tx_require(tx, th->head >= th->front.mop_end || th->front.mop[index] == value,
			   "MOP word %u changes under a MOP: wait for the expander first", index);
		th->front.mop[index] = value;
	} else if (among(addr, GPR_BASE, TX_GPRS, &index)) {
		own_thread(tx, access)->gpr[index] = value;
	} else if (among(addr, SEMAPHORE_BASE, TX_SEMAPHORES, &index)) {
		own_thread(tx, access);
		tx_require(tx, value <= 1, "a semaphore takes 0 (post) or 1 (get), not %u", value);
		tx_semaphore_step(tx, index, !value, SEMAPHORE_LIMIT);
	} else {
		tx_require(tx, addr == THREAD_DRAIN || addr == MOP_DRAIN,
			   "the coprocessor has nothing to write at 0x%08x", addr);
		own_thread(tx, access);
	}
	return TENSIX_DONE;
}

static enum tensix_access load(struct tensix *tx, struct access *access)
{
	uint32_t addr = access->addr;
	struct tx_thread *th;
	unsigned int index;

	if (among(addr, CONFIG_BASE, CONFIG_WINDOW_WORDS, &index)) {
		access->value = tx_config_load(tx, index);
		note_poller(tx);
		return TENSIX_DONE;
	}

	th = own_thread(tx, access);
	if (addr == THREAD_DRAIN) {
		if (th->head == th->tail)
			th->after_late = 0;
		return await(tx, access->core, th, th->tail, TX_WAIT_IDLE);
	}
	if (addr == MOP_DRAIN)
		return await(tx, access->core, th, th->front.mop_end, TX_WAIT_EXPANDER);

	if (among(addr, GPR_BASE, TX_GPRS, &index))
		access->value = th->gpr[index];
	else if (among(addr, SEMAPHORE_BASE, TX_SEMAPHORES, &index))
		access->value = tx->semaphore[index];
	else
		tx_refuse(tx, "the coprocessor has nothing to read at 0x%08x", addr);
	note_poller(tx);
	return TENSIX_DONE;
}

static enum tensix_access attempt(struct tensix *tx, struct access *access, bool write)
{
	jmp_buf refusal;

	tx->refusal = &refusal;
	if (_setjmp(refusal))
		return TENSIX_REFUSED;
	tx_require(tx, access->core != TENSIX_CORE_NC, "NCRISC cannot reach the coprocessor");
	return write ? store(tx, access) : load(tx, access);
}

static enum tensix_access serve(struct tensix *tx, struct access *access, bool write,
				uint64_t cycle)
{
	enum tensix_core core = access->core;
	enum tensix_access outcome;

	if (!tx->powered)
		power_on(tx);
	tx->waiting &= ~BIT(core);
	tx_advance(tx, cycle);
	outcome = attempt(tx, access, write);
	if (outcome == TENSIX_REFUSED) {
		int thread = core == TENSIX_CORE_NC ? -1 : (int)core - TENSIX_CORE_T0;

		if (thread >= 0)
			tx_drop_queue(tx, &tx->threads[thread]);
		tx->params.ops->fault(tx->params.tile, core, thread, access->pc, tx->why);
	}
	tx_plan_next_event(tx);
	return outcome;
}

enum tensix_access tensix_load(struct tensix *tx, enum tensix_core core, uint32_t pc, uint32_t addr,
			       uint32_t *value, uint64_t cycle)
{
	struct access access = { core, pc, addr, 0 };
	enum tensix_access outcome = serve(tx, &access, false, cycle);

	*value = access.value;
	return outcome;
}

enum tensix_access tensix_store(struct tensix *tx, enum tensix_core core, uint32_t pc,
				uint32_t addr, uint32_t value, uint64_t cycle)
{
	struct access access = { core, pc, addr, value };
	unsigned int thread = core - TENSIX_CORE_T0;

	if (addr == PUSH_BASE && thread < TX_THREADS && tx->powered && cycle < tx->next_event &&
	    tx_pass_through(tx, &tx->threads[thread], core, pc, value, cycle)) {
		tx->waiting &= ~BIT(core);
		if (tx->next_event <= cycle)
			tensix_run(tx, cycle);
		return TENSIX_DONE;
	}
	return serve(tx, &access, true, cycle);
}
