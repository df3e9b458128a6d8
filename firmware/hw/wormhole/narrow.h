/* SPDX-License-Identifier: MIT */
/*
 * Erratum: a Wormhole's load waits only for queued stores that begin at its own address. So a load
 * of a word can miss a byte just stored to it, and a load of a byte the word just stored around it.
 * The compiler turns shifts of a word into such loads, so no source is safe.
 *
 * These macros take the place of the assembler's instructions for bytes and halfwords. A store is
 * followed by a load that waits for it. A load first waits for a store of its own, below the stack,
 * which leaves the queue after all earlier ones. tt-cc's check.c knows both sequences.
 */
#ifndef TT_HW_WORMHOLE_NARROW_H
#define TT_HW_WORMHOLE_NARROW_H

/* With -flto, the assembler sees this once for each source. */
__asm__(".ifndef .Lnarrow_macros\n"
	".set .Lnarrow_macros, 1\n"

	".macro narrow_store width, value, place, temporary\n"
	".ifb \\temporary\n"
	".insn s 0x23, \\width, \\value, \\place\n"
	".insn i 0x03, \\width, zero, \\place\n"
	".else\n"
	"lla \\temporary, \\place\n"
	"narrow_store \\width, \\value, 0(\\temporary)\n"
	".endif\n"
	".endm\n"

	".macro sb operands:vararg\n"
	"narrow_store 0, \\operands\n"
	".endm\n"

	".macro sh operands:vararg\n"
	"narrow_store 1, \\operands\n"
	".endm\n"

	".macro replace_load name\n"
	".macro \\name operands:vararg\n"
	"sw zero, -4(sp)\n"
	"lw zero, -4(sp)\n"
	".purgem \\name\n"
	"\\name \\operands\n"
	"replace_load \\name\n"
	".endm\n"
	".endm\n"

	".irp name, lb, lbu, lh, lhu\n"
	"replace_load \\name\n"
	".endr\n"
	".endif");

#endif
