// SPDX-License-Identifier: GPL-2.0
/* The configuration unit, and the races between a configuration write and its readers. */
#include "state.h"

/* A core's store takes as long to get here as to any other register of the tile. */
#define CORE_STORE_CYCLES 7
#define WRCFG_CYCLES 2
#define OP_SETC16 0xb2
#define OP_RMWCIB0 0xb3

static void note_use(struct tensix *tx, enum tx_unit unit, const struct tx_field *fields, int count,
		     int first_live)
{
	for (int i = 0; i < count; i++) {
		struct tx_config_use *use = &tx->config_use[fields[i].word];

		use->read[unit] |= tx_field_mask(fields[i]);
		if (i >= first_live)
			use->live[unit] |= tx_field_mask(fields[i]);
	}
}

void tx_config_init(struct tensix *tx)
{
	const struct tx_chip *chip = tx->chip;

	note_use(tx, TX_UNPACK0, chip->unpack[0], UNP_FIELDS, UNP_FIRST_LIVE);
	note_use(tx, TX_UNPACK1, chip->unpack[1], UNP_FIELDS, UNP_FIRST_LIVE);
	for (int i = 0; i < chip->packers; i++)
		note_use(tx, TX_PACK, chip->pack[i], PCK_FIELDS, PCK_FIRST_LIVE);
	note_use(tx, TX_FPU, chip->fpu, FPU_FIELDS, FPU_FIELDS);
	note_use(tx, TX_SFPU, chip->sfpu, SFPU_FIELDS, SFPU_FIELDS);
	for (const struct tx_feature *feature = chip->refused_packing; feature->name; feature++)
		tx->config_use[feature->word].read[TX_PACK] |= feature->bits;
}

static unsigned int bank_of(const struct tensix *tx, const struct tx_thread *th)
{
	return tx_thread_get(tx, th, THR_CONFIG_BANK);
}

/* The configuration that an instruction of @unit, now at the head of @th, works by. */
const uint32_t *tx_config_for(struct tensix *tx, struct tx_thread *th, enum tx_unit unit)
{
	const struct tx_unsettled *write = &th->unsettled[unit];

	tx_require(tx, write->until <= tx->now || th->head < write->from,
		   "it overtakes the write of configuration word %u: %s is missing", write->word,
		   write->by_core ? "a STALLWAIT for the core's stores" : "a NOP");
	return tx->config[bank_of(tx, th)];
}

static uint32_t read_word(struct tensix *tx, unsigned int bank, unsigned int word)
{
	tx_require(tx, word < TX_CONFIG_WORDS && tx->chip->words[word].readable,
		   "reading configuration word %u is not supported", word);
	return tx->config[bank][word];
}

static void check_not_in_use(struct tensix *tx, unsigned int bank, unsigned int word,
			     uint32_t changed)
{
	static const char *const names[] = { "unpacker 0", "unpacker 1", "the packer" };

	for (int unit = TX_UNPACK0; unit <= TX_PACK; unit++) {
		if (!(changed & tx->config_use[word].live[unit]))
			continue;
		for (const struct tx_thread *th = tx->threads; th < tx->threads + TX_THREADS; th++)
			tx_require(tx, th->busy_until[unit] <= tx->now || bank_of(tx, th) != bank,
				   "configuration word %u changes under %s: a STALLWAIT is missing",
				   word, names[unit]);
	}
}

/* Returns the bits that changed. */
static uint32_t write_word(struct tensix *tx, unsigned int bank, unsigned int word, uint32_t value)
{
	const struct tx_chip *chip = tx->chip;
	uint32_t changed;

	tx_require(tx, word < TX_CONFIG_WORDS && chip->words[word].bits,
		   "writing configuration word %u is not supported", word);
	value &= chip->words[word].bits;
	for (const struct tx_feature *feature = chip->refused_writes; feature->name; feature++)
		tx_require(tx, feature->word != word || !(value & feature->bits),
			   "%s (configuration word %u) is not supported", feature->name, word);

	if (word == chip->icache_word) {
		tx_require(tx, value && value < BIT(TENSIX_CORES),
			   "0x%x is no mask of instruction caches", value);
		tx->params.ops->invalidate_icache(tx->params.tile, value);
	} else if (word == chip->seed_word) {
		tx_sfpu_seed(&tx->sfpu, value);
	}

	changed = tx->config[bank][word] ^ value;
	check_not_in_use(tx, bank, word, changed);
	if (changed & tx->config_use[word].read[TX_PACK])
		tx->packers_decoded_from = NULL;
	tx->config[bank][word] = value;
	if (chip->words[word].shared)
		tx->config[!bank][word] = value;
	return changed;
}

static void unsettle(struct tensix *tx, struct tx_thread *th, uint32_t changed,
		     struct tx_unsettled write)
{
	for (int unit = 0; unit < TX_CONFIGURED_UNITS; unit++)
		if (changed & tx->config_use[write.word].read[unit])
			th->unsettled[unit] = write;
}

void tx_config_store(struct tensix *tx, enum tensix_core core, unsigned int word, uint32_t value)
{
	uint32_t changed = write_word(tx, 0, word, value);
	uint64_t lands = tx->now + CORE_STORE_CYCLES;

	for (int i = 0; i < TX_THREADS; i++) {
		struct tx_thread *th = &tx->threads[i];

		if (core != TENSIX_CORE_B && (int)core != TENSIX_CORE_T0 + i)
			continue;
		th->stores_land = lands;
		unsettle(tx, th, changed, (struct tx_unsettled){ th->tail, lands, word, true });
	}
	tx_notify_pollers(tx);
}

uint32_t tx_config_load(struct tensix *tx, unsigned int word)
{
	return read_word(tx, 0, word);
}

static void write_late(struct tensix *tx, struct tx_thread *th, unsigned int word, uint32_t value)
{
	uint32_t changed = write_word(tx, bank_of(tx, th), word, value);

	unsettle(tx, th, changed, (struct tx_unsettled){ 0, tx->now + WRCFG_CYCLES, word, false });
}

/* All but SETC16 go through one pipeline. */
static void hold_pipeline(struct tensix *tx, unsigned int cycles)
{
	tx_reserve(tx, TX_CONFIG, cycles - 1, OP_SETC16, OP_SETC16);
}

static uint64_t wrcfg(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	unsigned int word = tx_bits(insn, 10, 0), gpr = tx_bits(insn, 21, 16);
	unsigned int count = tx_bit(insn, 15) ? 4 : 1;

	tx_require(tx, word % count == 0 && gpr % count == 0, "a 128-bit write is not aligned");
	for (unsigned int i = 0; i < count; i++)
		write_late(tx, th, word + i, th->gpr[gpr + i]);
	hold_pipeline(tx, 1);
	return 0;
}

/* The scalar unit's way to the unpackers' and packers' own words. */
static uint64_t reg2flop(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	unsigned int first = tx->chip->unpack[0][UNP_IN_FORMAT].word, size = tx_bits(insn, 23, 22);
	unsigned int word = first + tx_bits(insn, 12, 6);

	tx_require(tx, size == 1 || size == 2, "only 32-bit writes are supported");
	tx_require(tx, !tx->chip->words[word].shared, "word %u is out of its reach", word);
	write_word(tx, bank_of(tx, th), word, th->gpr[tx_bits(insn, 5, 0)]);
	return 0;
}

static uint64_t rdcfg(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	th->gpr[tx_bits(insn, 21, 16)] = read_word(tx, bank_of(tx, th), tx_bits(insn, 10, 0));
	hold_pipeline(tx, 1);
	return 0;
}

static uint64_t setc16(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	unsigned int word = tx_bits(insn, 23, 16);

	tx_require(tx, word < 64 && tx->chip->thread_words >> word & 1,
		   "thread configuration word %u is not supported", word);
	th->words[word] = tx_bits(insn, 15, 0);
	return 0;
}

static uint64_t rmwcib(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	unsigned int shift = 8 * ((insn >> 24) - OP_RMWCIB0), word = tx_bits(insn, 7, 0);
	uint32_t mask = tx_bits(insn, 23, 16) << shift, bits = tx_bits(insn, 15, 8) << shift;
	unsigned int bank = bank_of(tx, th);

	write_word(tx, bank, word, (read_word(tx, bank, word) & ~mask) | (bits & mask));
	hold_pipeline(tx, 1);
	return 0;
}

static uint64_t cfgshiftmask(struct tensix *tx, struct tx_thread *th, uint32_t insn)
{
	unsigned int word = tx_bits(insn, 7, 0), scratch = tx_bits(insn, 9, 8);

	tx_require(tx, (insn & 0xfffc00) == 0xbf8000, "only adding a whole word is supported");
	if (scratch == 3)
		scratch = th - tx->threads;
	write_late(tx, th, word,
		   read_word(tx, bank_of(tx, th), word) +
			   tx->config[0][tx->chip->scratch_word + scratch]);
	hold_pipeline(tx, 2);
	return 0;
}

const struct tx_insn tx_config_insns[] = {
	{ 0x48, "REG2FLOP", reg2flop, 0xc01fff, TX_SCALAR, 2, TX_POLLED },
	{ 0xb0, "WRCFG", wrcfg, 0x3f87ff, TX_CONFIG, WRCFG_CYCLES, TX_POLLED },
	{ 0xb1, "RDCFG", rdcfg, 0x3f07ff, TX_CONFIG, 2, TX_POLLED },
	{ OP_SETC16, "SETC16", setc16, 0xffffff, TX_CONFIG, 1 },
	{ OP_RMWCIB0, "RMWCIB0", rmwcib, 0xffffff, TX_CONFIG, 1, TX_POLLED },
	{ 0xb4, "RMWCIB1", rmwcib, 0xffffff, TX_CONFIG, 1, TX_POLLED },
	{ 0xb5, "RMWCIB2", rmwcib, 0xffffff, TX_CONFIG, 1, TX_POLLED },
	{ 0xb6, "RMWCIB3", rmwcib, 0xffffff, TX_CONFIG, 1, TX_POLLED },
	{ 0xb8, "CFGSHIFTMASK", cfgshiftmask, 0xffffff, TX_CONFIG, WRCFG_CYCLES, TX_POLLED },
	{}
};
