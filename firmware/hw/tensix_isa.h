/* SPDX-License-Identifier: MIT */
/*
 * The Tensix coprocessor's instructions, as constant expressions, and how a core pushes them.
 * The vector unit's are in tensix_sfpu.h. No field is checked against its width.
 */
#ifndef TT_HW_TENSIX_ISA_H
#define TT_HW_TENSIX_ISA_H

#include <stdint.h>

#include "tensix_config.h"

#define TENSIX_MOP_CONFIG_BASE		0xffb80000u
#define TENSIX_PUSH_BASE		0xffe40000u
#define TENSIX_THREAD_DONE		0xffe80004u
#define TENSIX_MOP_DONE			0xffe80008u

#define TENSIX_OP(opcode, fields)	((uint32_t)(opcode) << 24 | (uint32_t)(fields))

/* Format codes. */
#define TENSIX_FP32			0
#define TENSIX_TF32			4
#define TENSIX_BF16			5
#define TENSIX_BFP8			6
#define TENSIX_INT32			8

/* The front end. */
#define TENSIX_NOP			TENSIX_OP(0x02, 0)
#define TENSIX_MOP_MASKED(steps, mask)	TENSIX_OP(0x01, ((steps) - 1) << 16 | ((mask) & 0xffff))
#define TENSIX_MOP_LOOPS		TENSIX_OP(0x01, 1u << 23)
#define TENSIX_MOP_MASK_HIGH(mask)	TENSIX_OP(0x03, (mask) >> 16)
#define TENSIX_REPLAY_SLOTS		32
#define TENSIX_REPLAY(slot, count)	TENSIX_OP(0x04, (slot) << 14 | (count) << 4)
#define TENSIX_RECORD(slot, count)	(TENSIX_REPLAY(slot, count) | 1)
#define TENSIX_RECORD_AND_RUN(slot, count) (TENSIX_REPLAY(slot, count) | 3)

/* A wait holds back the first instruction of a blocked kind, and with it all that follow. */
#define TENSIX_BLOCK_SYNC		(1u << 1)
#define TENSIX_BLOCK_PACK		(1u << 2)
#define TENSIX_BLOCK_UNPACK		(1u << 3)
#define TENSIX_BLOCK_SCALAR		(1u << 5)
#define TENSIX_BLOCK_FPU		(1u << 6)
#define TENSIX_BLOCK_CONFIG		(1u << 7)
#define TENSIX_BLOCK_SFPU		(1u << 8)
#define TENSIX_BLOCK_ALL		0x1ffu
#define TENSIX_STALLWAIT(block, wait)	TENSIX_OP(0xa2, (block) << 15 | (wait))

#define TENSIX_SEMAPHORES		8
#define TENSIX_SEMINIT(sem, value, max)	TENSIX_OP(0xa3, (max) << 20 | (value) << 16 | 4u << (sem))
#define TENSIX_SEMPOST(sem)		TENSIX_OP(0xa4, 4u << (sem))
#define TENSIX_SEMGET(sem)		TENSIX_OP(0xa5, 4u << (sem))
#define TENSIX_SEMWAIT_NONZERO(block, sem) TENSIX_OP(0xa6, (block) << 15 | 4u << (sem) | 1)
#define TENSIX_SEMWAIT_ROOM(block, sem)	TENSIX_OP(0xa6, (block) << 15 | 4u << (sem) | 2)

/* The scalar and configuration units. */
#define TENSIX_SETDMAREG_LOW(gpr, v)	TENSIX_OP(0x45, ((v) & 0xffffu) << 8 | 2 * (gpr))
#define TENSIX_SETDMAREG_HIGH(gpr, v)	TENSIX_OP(0x45, (uint32_t)(v) >> 16 << 8 | (2 * (gpr) + 1))
#define TENSIX_STOREREG(gpr, addr)	TENSIX_OP(0x67, (gpr) << 18 | ((addr) & 0xfffffu) >> 2)
#define TENSIX_WRCFG(word, gpr)		TENSIX_OP(0xb0, (gpr) << 16 | (word))
#define TENSIX_SETC16(word, value)	TENSIX_OP(0xb2, (word) << 16 | (value))
#define TENSIX_RMWCIB(word, byte, mask, value)						\
	TENSIX_OP(0xb3 + (byte), ((mask) >> 8 * (byte) & 0xff) << 16 |			\
				 ((value) >> 8 * (byte) & 0xff) << 8 | (word))

/* Address counters. Channel 0 walks a unit's input and channel 1 its output. */
#define TENSIX_ADC_UNPACK_A		1u
#define TENSIX_ADC_UNPACK_B		2u
#define TENSIX_ADC_PACK			4u
#define TENSIX_ADC_IN_Y			1u
#define TENSIX_ADC_IN_Z			2u
#define TENSIX_ADC_IN_W			3u
#define TENSIX_ADC_OUT_Y		5u
#define TENSIX_ADC_OUT_Z		6u
#define TENSIX_SETADC(units, counter, v) TENSIX_OP(0x50, (units) << 21 | (counter) << 18 | (v))
#define TENSIX_ADC_CLEAR_Y(units)	TENSIX_OP(0x51, (units) << 21 | 0xa)
#define TENSIX_ADC_CLEAR_ZW(units)	TENSIX_OP(0x54, (units) << 21 | 0xf)
#define TENSIX_ADC_COUNT(units, values)	TENSIX_OP(0x5e, (units) << 21 | ((values) - 1) << 10)

/* The unpackers and the packer. */
#define TENSIX_SRCA			0u
#define TENSIX_SRCB			1u
#define TENSIX_UNPACR(src, flags)	TENSIX_OP(0x42, (src) << 23 | (flags) | 0x81)
#define TENSIX_UNPACR_GIVE		(1u << 6)	/* then hand the bank to the FPU */
#define TENSIX_UNPACR_STEP_IN_Z		(1u << 15)
#define TENSIX_UNPACR_STEP_IN_Y		(1u << 17)
#define TENSIX_UNPACR_STEP_OUT_Z	(1u << 19)
#define TENSIX_UNPACR_STEP_OUT_Y	(1u << 21)
#define TENSIX_PACR(mod, flags)		TENSIX_OP(0x41, (mod) << 15 | (flags))
#define TENSIX_PACR_LAST		1u		/* flush; the next one starts afresh */

/* The matrix unit. An instruction that ends with a release hands those banks back. */
#define TENSIX_ADDR_MODS		8
#define TENSIX_RELEASE_A		(1u << 22)
#define TENSIX_RELEASE_B		(1u << 23)
#define TENSIX_BCAST_COLUMN		(1u << 19)
#define TENSIX_BCAST_ROW		(1u << 20)
#define TENSIX_ELW_ACCUMULATE		(1u << 21)	/* ELWMUL always does, without it */
#define TENSIX_FPU_OP(opcode, row, mod)	TENSIX_OP(opcode, TENSIX_FPU_MOD(mod) | (row))
#define TENSIX_MVMUL(row, mod)		TENSIX_FPU_OP(0x26, row, mod)
#define TENSIX_ELWMUL(row, mod)		TENSIX_FPU_OP(0x27, row, mod)
#define TENSIX_ELWADD(row, mod)		TENSIX_FPU_OP(0x28, row, mod)
#define TENSIX_ELWSUB(row, mod)		TENSIX_FPU_OP(0x30, row, mod)
#define TENSIX_GMPOOL(row, mod)		TENSIX_OP(0x33, 1u << 19 | TENSIX_POOL_MOD(mod) | (row))
#define TENSIX_GAPOOL(row, mod)		TENSIX_OP(0x34, 1u << 19 | TENSIX_POOL_MOD(mod) | (row))

/* Moves between a row of Dst and a row of SrcA or SrcB, of as many rows as the name says. */
#define TENSIX_MOVD2A_4(row, src, mod)	(TENSIX_FPU_OP(0x08, row, mod) | (src) << 17 | 2u << 12)
#define TENSIX_MOVD2B_4(row, src, mod)	(TENSIX_FPU_OP(0x0a, row, mod) | (src) << 17 | 2u << 12)
#define TENSIX_MOVA2D_8(row, src, mod)	(TENSIX_FPU_OP(0x12, row, mod) | (src) << 17 | 2u << 12)
#define TENSIX_MOVB2D_4(row, src, mod)							\
	(TENSIX_FPU_OP(0x13, row, mod) | (src) << 17 | TENSIX_MOVB2D_4_ROWS)
#define TENSIX_TRNSPSRCB		TENSIX_OP(0x16, 0)	/* of rows 16 to 31 */

/* Cleared rows read as zero to the FPU and the packer, but as garbage to the SFPU. */
#define TENSIX_ZEROACC_FACE(face, mod)	(TENSIX_FPU_OP(0x10, face, mod) | 1u << 19)
#define TENSIX_ZEROACC_HALF(half)	TENSIX_OP(0x10, 2u << 19 | (half))
#define TENSIX_ZEROACC_ALL		TENSIX_OP(0x10, 3u << 19)

/* Zero the row counters and the fidelity phase. */
#define TENSIX_REWIND(release)		TENSIX_OP(0x37, (release) | 0xf)

/*
 * Push an instruction to this core's thread. A constant goes into the code stream, rotated into
 * the space that compressed instructions would take, and costs one cycle.
 */
static inline __attribute__((always_inline)) void tensix_push(uint32_t insn)
{
	if (__builtin_constant_p(insn))
		__asm__ volatile(".word %0" : : "i"(insn << 2 | insn >> 30));
	else
		__asm__ volatile("sw %0, 0(%1)" : : "r"(insn), "r"(TENSIX_PUSH_BASE));
}

/* Push each of a list of constant instructions. */
#define tensix_push_all(...)								\
	do {										\
		const uint32_t insns_[] = { __VA_ARGS__ };				\
											\
		_Pragma("GCC unroll 16")						\
		for (uint32_t i_ = 0; i_ < sizeof(insns_) / sizeof(*insns_); i_++)	\
			tensix_push(insns_[i_]);					\
	} while (0)

/* Write a shared word by way of @gpr. The next instruction must not depend on it. */
static inline __attribute__((always_inline)) void tensix_set_config(uint32_t word, uint32_t gpr,
								    uint32_t value)
{
	tensix_push(TENSIX_SETDMAREG_LOW(gpr, value));
	tensix_push(TENSIX_SETDMAREG_HIGH(gpr, value));
	tensix_push(TENSIX_STALLWAIT(TENSIX_BLOCK_CONFIG, TENSIX_WAIT_SCALAR));
	tensix_push(TENSIX_WRCFG(word, gpr));
}

/*
 * Block on TENSIX_THREAD_DONE or TENSIX_MOP_DONE. The store keeps the load behind earlier pushes,
 * and the core may hang unless the result is used before its next load.
 */
static inline void tensix_wait_for(uint32_t done)
{
	uint32_t scratch;

	__asm__ volatile("sw zero, 0(%1)\n\tlw %0, 0(%1)\n\tandi %0, %0, 0"
			 : "=&r"(scratch) : "r"(done) : "memory");
}

#endif
