// SPDX-License-Identifier: GPL-2.0
/* The sync unit: semaphores, the mutex, and the waits that a gate latches. */
#include "regs.h"

#define OP_SEMPOST 0xa4

enum { WHILE_ZERO = 1, WHILE_MAX = 2 };

#define DEFAULT_BLOCKS BIT(6)

static uint64_t stall_ends(struct tensix *tx, const struct tx_thread *th)
{
	const struct tx_chip *chip = tx->chip;
	uint32_t conditions = th->latch.conditions;
	uint64_t at = conditions & chip->wait_stores ? th->stores_land : 0;

	/* A wait that leaves out one of the packers at work protects nothing. */
	if (th->busy_packers & ~(conditions >> __builtin_ctz(chip->wait_unit[TX_PACK])))
		conditions &= ~chip->wait_unit[TX_PACK];
	for (int unit = 0; unit <= TX_SCALAR; unit++)
		if (conditions & chip->wait_unit[unit])
			at = max64(at, th->busy_until[unit]);
	for (int source = TX_A; source <= TX_B; source++) {
		if (conditions & chip->wait_valid[source])
			at = max64(at, tx_src_valid_at(tx, source));
		if (conditions & chip->wait_free[source] && tx_unpacker_bank(tx, source)->valid)
			at = TENSIX_IDLE;
	}
	return at;
}

/* When the thread's latched wait stops blocking, as things stand: a cycle after it is met. */
uint64_t tx_latch_opens(struct tensix *tx, struct tx_thread *th)
{
	const struct tx_latch *latch = &th->latch;
	uint64_t met = 0;

	if (latch->semaphore < 0) {
		met = stall_ends(tx, th);
	} else {
		unsigned int value = tx->semaphore[latch->semaphore];
		unsigned int max = tx->semaphore_max[latch->semaphore];

		if (latch->conditions == WHILE_ZERO ? !value : value >= max)
			met = TENSIX_IDLE;
	}
	return met == TENSIX_IDLE ? met : max64(met + 1, latch->earliest);
}

/* A gate forgets its wait as soon as it is met, even if it is unmet again before it matters. */
static void forget_if_met(struct tensix *tx, struct tx_thread *th)
{
	struct tx_latch *latch = &th->latch;

	if (!latch->blocks || !latch->conditions || tx_latch_opens(tx, th) > tx->now + 2)
		return;
	*latch = (struct tx_latch){ latch->blocks, 0, -1, tx->now + 2 };
}

/* Called after a semaphore changes, and before a bank changes hands. */
void tx_conditions_changed(struct tensix *tx)
{
	for (int i = 0; i < TX_THREADS; i++)
		forget_if_met(tx, &tx->threads[i]);
	tx_retry_blocked(tx);
}

void tx_semaphore_step(struct tensix *tx, unsigned int index, bool post, unsigned int limit)
{
	uint8_t *value = &tx->semaphore[index];

	if (post)
		tx_require(tx, *value < limit, "semaphore %u is posted past its maximum of %u",
			   index, limit);
	else
		tx_require(tx, *value, "semaphore %u is taken at 0", index);
	*value += post ? 1 : -1;
	tx_conditions_changed(tx);
	tx_notify_pollers(tx);
}

static unsigned int selected_semaphore(struct tensix *tx, uint32_t insn)
{
	uint32_t mask = tx_bits(insn, 9, 2);

	tx_require(tx, mask && !(mask & (mask - 1)),
		   "mask 0x%02x does not select exactly one semaphore", mask);
	return __builtin_ctz(mask);
}

static uint64_t seminit(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	unsigned int value = tx_bits(insn, 19, 16), max = tx_bits(insn, 23, 20);
	unsigned int index = selected_semaphore(tx, insn);

	tx_require(tx, value <= max, "value %u is above the maximum of %u", value, max);
	tx->semaphore[index] = value;
	tx->semaphore_max[index] = max;
	tx_conditions_changed(tx);
	return 0;
}

static uint64_t post_or_get(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	unsigned int index = selected_semaphore(tx, insn);

	tx_require(tx, th->dst_busy_until <= tx->now,
		   "it overtakes this thread's access to Dst: a STALLWAIT is missing");
	tx_semaphore_step(tx, index, insn >> 24 == OP_SEMPOST, tx->semaphore_max[index]);
	return 0;
}

static uint64_t semwait(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	uint32_t blocks = tx_bits(insn, 23, 15), condition = tx_bits(insn, 1, 0);
	int index = (int)selected_semaphore(tx, insn);

	tx_require(tx, condition == WHILE_ZERO || condition == WHILE_MAX,
		   "condition %u is not supported", condition);
	th->latch = (struct tx_latch){ blocks ? blocks : DEFAULT_BLOCKS, condition, index,
				       tx->now + 2 };
	forget_if_met(tx, th);
	return 0;
}

static uint64_t stallwait(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	uint32_t blocks = tx_bits(insn, 23, 15), conditions = tx_bits(insn, 14, 0);
	const struct tx_chip *chip = tx->chip;
	uint32_t unknown = conditions;

	unknown &= ~chip->wait_stores;
	for (int source = TX_A; source <= TX_B; source++)
		unknown &= ~(chip->wait_valid[source] | chip->wait_free[source]);
	for (int unit = 0; unit < TX_UNITS; unit++)
		unknown &= ~chip->wait_unit[unit];
	tx_require(tx, blocks && conditions, "an empty mask is not supported");
	tx_require(tx, !unknown, "condition %d is not supported", __builtin_ctz(unknown));
	th->latch = (struct tx_latch){ blocks, conditions, -1, tx->now + 2 };
	return 0;
}

static uint64_t atgetm(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	tx_require(tx, !tx_bits(insn, 15, 0), "only mutex 0 is supported");
	tx_require(tx, tx->mutex_owner != th, "this thread already holds the mutex");
	if (tx->mutex_owner)
		return TENSIX_IDLE;
	tx->mutex_owner = th;
	return 0;
}

static uint64_t atrelm(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	tx_require(tx, !tx_bits(insn, 15, 0), "only mutex 0 is supported");
	tx_require(tx, tx->mutex_owner == th, "this thread does not hold the mutex");
	tx->mutex_owner = NULL;
	tx_retry_blocked(tx);
	return 0;
}

const struct tx_insn tx_sync_insns[] = {
	{ 0xa0, "ATGETM", atgetm, 0x00ffff, TX_SYNC, 1 },
	{ 0xa1, "ATRELM", atrelm, 0x00ffff, TX_SYNC, 1 },
	{ 0xa2, "STALLWAIT", stallwait, 0xffffff, TX_SYNC, 1, TX_IS_WAIT },
	{ 0xa3, "SEMINIT", seminit, 0xff03fc, TX_SYNC, 1, TX_POLLED },
	{ OP_SEMPOST, "SEMPOST", post_or_get, 0x0003fc, TX_SYNC, 1, TX_POLLED },
	{ 0xa5, "SEMGET", post_or_get, 0x0003fc, TX_SYNC, 1, TX_POLLED },
	{ 0xa6, "SEMWAIT", semwait, 0xff83ff, TX_SYNC, 1, TX_IS_WAIT },
	{}
};
