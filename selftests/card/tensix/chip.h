/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between chips: where each configuration field lies, and what each unit can do. */
#ifndef CARD_TENSIX_CHIP_H
#define CARD_TENSIX_CHIP_H

#include <stdbool.h>
#include <stdint.h>

#include "tensix.h"

#define TX_PACKERS 4
#define TX_CONFIG_WORDS 224
#define TX_THREAD_WORDS 68

enum tx_unit {
	TX_UNPACK0,
	TX_UNPACK1,
	TX_PACK,
	TX_FPU,
	TX_SFPU,
	TX_CONFIGURED_UNITS,
	TX_SCALAR = TX_CONFIGURED_UNITS,
	TX_CONFIG,
	TX_SYNC,
	TX_MISC,
	TX_UNITS
};

/**
 * struct tx_field - a run of bits in an array of words
 * @word: index of the word
 * @shift: its lowest bit
 * @width: 0 if the chip or unit has no such field, which then reads as zero
 */
struct tx_field {
	uint8_t word;
	uint8_t shift;
	uint8_t width;
};

/* A name that ends in 0 is followed by the same field of context or set 1. */
enum tx_unpack_field {
	UNP_BASE0,
	UNP_BASE1,
	UNP_OFFSET0,
	UNP_OFFSET1,
	UNP_X_DIM0,
	UNP_X_DIM1,
	UNP_Y_DIM,
	UNP_Z_DIM,
	UNP_DEST0,
	UNP_DEST1,
	UNP_DEST_ADDS_COUNTERS,
	UNP_Y_STRIDE,
	UNP_Z_STRIDE,
	UNP_W_STRIDE,
	UNP_UNCOMPRESSED0,
	UNP_UNCOMPRESSED1,
	UNP_TO_DST0,
	UNP_TO_DST1,
	UNP_SHIFT0,
	UNP_SHIFT1,
	UNP_ROW_STRIDE,
	UNP_TILIZE,
	UNP_NO_EXPONENTS,
	UNP_FORMAT_OVERRIDE,
	UNP_UPSAMPLE,
	UNP_INTERLEAVE,
	UNP_ADVANCE_ROW,
	UNP_THROTTLE,
	UNP_OWN_THROTTLE,
	/* The fields from here on are read while the data moves, not only at the start. */
	UNP_IN_FORMAT,
	UNP_OUT_FORMAT,
	UNP_TRANSPOSE,
	UNP_FORCE_EXPONENT,
	UNP_FORCED_EXPONENT,
	UNP_FP8_E4M3,
	UNP_UNSIGNED,
	UNP_FIELDS,
	UNP_FIRST_LIVE = UNP_IN_FORMAT
};

enum tx_pack_field {
	PCK_L1_ADDRESS,
	PCK_L1_BASE,
	PCK_L1_Y_STRIDE,
	PCK_EXPONENT_SECTION,
	PCK_DST_OFFSET,
	PCK_DST_Z_OFFSET,
	PCK_X_STRIDE,
	PCK_Y_STRIDE,
	PCK_Z_STRIDE,
	PCK_W_STRIDE,
	PCK_DST_REMAP,
	/* The fields from here on are read while the data moves, not only at the start. */
	PCK_EARLY_FORMAT,
	PCK_IN_FORMAT,
	PCK_OUT_FORMAT,
	PCK_READ_32,
	PCK_READ_UNSIGNED,
	PCK_READ_RAW,
	PCK_ROUND_10,
	PCK_FP8_E4M3,
	PCK_ACCUMULATE,
	PCK_RELU,
	PCK_RELU_THRESHOLD,
	PCK_EDGE_MASK0,
	PCK_EDGE_MASK1,
	PCK_EDGE_ROWS0,
	PCK_EDGE_ROWS1,
	PCK_EDGE_SET,
	PCK_FACE_ROWS,
	PCK_FIELDS,
	PCK_FIRST_LIVE = PCK_EARLY_FORMAT
};

enum tx_fpu_field {
	FPU_FORMAT_A,
	FPU_FORMAT_B,
	FPU_OVERRIDE_A,
	FPU_OVERRIDE_A_FORMAT,
	FPU_DST_32,
	FPU_INTEGER,
	FPU_KEEP_DENORMALS,
	FPU_ZEROACC_ABSOLUTE,
	FPU_FIELDS
};

enum tx_sfpu_field {
	SFPU_DST_32,
	SFPU_FORMAT,
	SFPU_FIELDS
};

/* In the 16-bit words that each thread has to itself. */
enum tx_thread_field {
	THR_CONFIG_BANK,
	THR_DST_OFFSET,
	THR_EXPLICIT_FORMAT_A,
	THR_EXPLICIT_FORMAT_B,
	THR_KEEP_VALID_A,
	THR_KEEP_VALID_B,
	THR_SRCA_BASE,
	THR_SRCA_ROW_FROM_ADDRESS,
	THR_CONTEXT0,
	THR_CONTEXT1,
	THR_UPPER_MODIFIERS,
	THR_PHASE_BASE,
	THR_FIELDS
};

/**
 * struct tx_word - a configuration word
 * @bits: the bits that it has; 0 if the word is refused
 * @readable: it can be read back
 * @shared: both banks show the same word
 */
struct tx_word {
	uint32_t bits;
	bool readable;
	bool shared;
};

/**
 * struct tx_feature - bits that select something the model refuses; a list ends with no name
 * @word: the configuration word, where the bits are in one
 * @bits: the bits
 * @name: what they select
 */
struct tx_feature {
	uint8_t word;
	uint32_t bits;
	const char *name;
};

/**
 * struct tx_variant - how an instruction departs from the common table; a list ends with opcode 0
 * @opcode: the instruction
 * @operands: the bits that may be set, if not 0
 * @modes: the vector unit's modes, if not 0
 * @refused: the chip, or the vendor's simulator for it, lacks the instruction
 */
struct tx_variant {
	uint8_t opcode;
	uint32_t operands;
	uint16_t modes;
	bool refused;
};

/**
 * struct tx_chip - a chip's coprocessor
 * @words: the configuration words
 * @refused_writes: bits that may never be set
 * @refused_packing: bits that may not be set when the packer runs
 * @variants: its own forms of instructions
 * @unpack: fields of each unpacker
 * @packers: how many there are. A lone one has four interfaces, which read a row each.
 * @pack: fields of each packer
 * @fpu: fields of the matrix unit
 * @sfpu: fields of the vector unit
 * @thread: fields of a thread
 * @thread_words: bit n says that SETC16 may write word n
 * @src_modifiers: first thread word of the address modifiers for SrcA and SrcB
 * @src_modifier_stride: the words from one of those to the next
 * @dst_modifiers: first thread word of the modifiers for Dst and the fidelity phase
 * @bias_modifiers: the same for the modifier bias
 * @pack_modifiers: the same for the packer
 * @icache_word: configuration word that invalidates instruction caches
 * @seed_word: configuration word that seeds the vector unit's random numbers
 * @scratch_word: first of the three operands of CFGSHIFTMASK
 * @reset_pc: where a core starts, and whether that counts
 * @fpu_modifier: the address modifier's number in a matrix instruction
 * @sfpu_modifier: the same in SFPLOAD and SFPSTORE
 * @movb2d_mode: the rows and broadcasts in MOVB2D
 * @zeroacc_wide: the flag for 32-bit rows in ZEROACC
 * @wait_unit: for each unit, the STALLWAIT conditions that wait for it; one for each packer
 * @wait_free: the conditions that wait for the unpacker's bank of SrcA and of SrcB
 * @wait_valid: the conditions that wait for SrcA and for SrcB to be valid
 * @wait_stores: the condition that waits for the core's configuration stores
 * @pack_bytes: what each packer writes in a cycle
 * @accumulate_cycles: how many times longer it takes to add them to L1
 * @misnormalises: erratum: the matrix unit makes a large number of a sum of minus one last place
 * @wide_unpackers: the unpackers choose their own speed, tilize 32 values at a time, wrap round
 *	SrcA, widen the greatest fp8, and can clear and hand over a bank in one instruction
 * @sfpu_interlock: the vector unit waits by itself for most two-cycle results
 * @sfpu_ieee: its multiplier keeps the sign of a zero, and gives only one NaN
 * @sfpu_raw_integers: it loads and stores sign and magnitude without conversion
 */
struct tx_chip {
	struct tx_word words[TX_CONFIG_WORDS];
	const struct tx_feature *refused_writes;
	const struct tx_feature *refused_packing;
	const struct tx_variant *variants;
	struct tx_field unpack[2][UNP_FIELDS];
	uint8_t packers;
	struct tx_field pack[TX_PACKERS][PCK_FIELDS];
	struct tx_field fpu[FPU_FIELDS];
	struct tx_field sfpu[SFPU_FIELDS];
	struct tx_field thread[THR_FIELDS];
	uint64_t thread_words;
	uint8_t src_modifiers;
	uint8_t src_modifier_stride;
	uint8_t dst_modifiers;
	uint8_t bias_modifiers;
	uint8_t pack_modifiers;
	uint8_t icache_word;
	uint8_t seed_word;
	uint8_t scratch_word;
	struct {
		struct tx_field address;
		struct tx_field enabled;
	} reset_pc[TENSIX_CORES];
	struct tx_field fpu_modifier;
	struct tx_field sfpu_modifier;
	struct tx_field movb2d_mode;
	struct tx_field zeroacc_wide;
	uint16_t wait_unit[TX_UNITS];
	uint16_t wait_free[2];
	uint16_t wait_valid[2];
	uint16_t wait_stores;
	uint8_t pack_bytes;
	uint8_t accumulate_cycles;
	bool misnormalises;
	bool wide_unpackers;
	bool sfpu_interlock;
	bool sfpu_ieee;
	bool sfpu_raw_integers;
};

extern const struct tx_chip tx_blackhole, tx_wormhole;

static inline uint32_t tx_field_mask(struct tx_field field)
{
	return (uint32_t)((1ULL << field.width) - 1) << field.shift;
}

static inline uint32_t tx_get(const uint32_t *words, struct tx_field field)
{
	return (words[field.word] & tx_field_mask(field)) >> field.shift;
}

#endif
