/* SPDX-License-Identifier: GPL-2.0 */
/* The tests' programs for a tile. Each follows its name, by which the host finds it. */
#include "layout.h"

	.option norelax

#ifdef FOR_BLACKHOLE
#define NIU_CMD_CTRL 0x40
#define NIU_BUFFER 0x800
#define NIU_FIELDS 0, 4, 8, 12, 16, 20, 24, 28, 32, 40
#define INVALIDATE_ICACHE 0xffef02e4
#else
#define NIU_CMD_CTRL 0x28
#define NIU_BUFFER 0x400
#define NIU_FIELDS 0, 4, 12, 16, 24, 28, 32, 36
#define INVALIDATE_ICACHE 0xffef0274
#define fence
#endif

.macro program name
	.balign 32
	.asciz "@\name"
	.balign 32
	li	gp, ARGS
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	lw	a\n, 4 * \n(gp)
	.endr
	li	tp, CLOCK
	li	sp, RAM + 2048
.endm

.macro use reg
	addi	zero, \reg, 0
.endm

/* Runs its operands 64 times in a row, once warm, and leaves the cycles in s0. */
.macro timed name, first, second, third
	program \name
	li	t3, 2
8:	mv	t2, a0
	fence
	lw	s1, 0(tp)
	.rept 64
	\first
	\second
	\third
	.endr
	lw	s0, 0(tp)
	sub	s0, s0, s1
	addi	t3, t3, -1
	bnez	t3, 8b
	j	finish
.endm

/* Copies the request at \from into the NIU at \niu. */
.macro describe niu, from
	.irp field, NIU_FIELDS
	lw	t0, \field(\from)
	sw	t0, \field(\niu)
	.endr
.endm

.macro wait_idle niu
9:	lw	t0, NIU_CMD_CTRL(\niu)
	bnez	t0, 9b
.endm

.macro fire niu
	li	t0, 1
	sw	t0, NIU_CMD_CTRL(\niu)
.endm

	.globl _start
_start:
finish:
	li	gp, RESULTS
	.irp n, 0, 1, 2, 3
	sw	s\n, 4 * \n(gp)
	.endr
	li	t0, 1
	sw	t0, DONE - RESULTS(gp)
1:	j	1b

/* The host puts an instruction at a2. s0 = its result for a0 and a1. */
	program one_instruction
	jalr	a2
	j	finish

/* s0 = the cycles that the code at a1 takes. */
	program timed_call
	lw	s1, 0(tp)
	jalr	a1
	lw	s0, 0(tp)
	sub	s0, s0, s1
	j	finish

	program load_word
	lw	s0, 0(a0)
	j	finish

	program store_word
	sw	a1, 0(a0)
	j	finish

/* Stores the byte a1 at a0 + 1, loads it back if a2 is not 0, and loads the word at a0 into s0. */
	program byte_then_word
	sw	zero, 0(a0)
	beqz	a2, 1f
	sb	a1, 1(a0)
	lb	zero, 1(a0)
	lw	s0, 0(a0)
	j	finish
1:	sb	a1, 1(a0)
	lw	s0, 0(a0)
	j	finish

	timed	alu, "add t0, t0, a0"
	timed	multiply, "mul t0, t0, a0"
	timed	multiply_apart, "mul t0, a0, a0"
	timed	loads_in_a_row, "lw t0, 0(a0)"
	timed	divide, "divu t0, a0, a1"
	timed	load, "lw t0, 0(a0)", "use t0"
	timed	load_each_line, "lw t0, 0(t2)", "addi t2, t2, 16", "use t0"
	timed	loads_overlap, "lw t0, 0(t2)", "addi t2, t2, 16"
	timed	atomic, "amoadd.w t0, a1, (a0)", "use t0"
	timed	store_each_line, "sw a1, 0(t2)", "addi t2, t2, 16"
	timed	store_adjacent, "sw a1, 0(t2)", "addi t2, t2, 4"

/* 64 jumps whose target alternates, if a0 is 4, or stays, if it is 0. */
	program jumps
	la	t1, 2f
	li	t2, 64
	lw	s1, 0(tp)
1:	xor	t1, t1, a0
	jr	t1
	.balign	8
2:	j	3f
	j	3f
3:	addi	t2, t2, -1
	bnez	t2, 1b
	lw	s0, 0(tp)
	sub	s0, s0, s1
	j	finish

/* 16 jumps, each to a new cache line: s1 = cycles when cold, s0 when warm. */
	program cold_jumps
	li	t2, 2
1:	mv	s1, s0
	lw	t1, 0(tp)
	.rept 16
	j	2f
	.balign	64
2:
	.endr
	lw	s0, 0(tp)
	sub	s0, s0, t1
	addi	t2, t2, -1
	bnez	t2, 1b
	j	finish

/*
 * Fires each of a1 requests a2 times at the NIU at a0, then waits until its counter at a3 has grown
 * by a4. Starts when the clock reaches a5, if that is not 0. s0 = cycles, s1 = the clock before.
 */
	program requests
	add	a3, a3, a0
	lw	s2, 0(a3)
	add	s2, s2, a4
	li	s3, REQUESTS
	describe a0, s3
	beqz	a5, 2f
1:	lw	t0, 0(tp)
	bltu	t0, a5, 1b
2:	mv	t1, a2
	lw	s1, 0(tp)
3:	fire	a0
	addi	t1, t1, -1
	beqz	t1, 4f
	wait_idle a0
	j	3b
4:	addi	a1, a1, -1
	beqz	a1, 5f
	addi	s3, s3, REQUEST_SIZE
	mv	t1, a2
	wait_idle a0
	describe a0, s3
	j	3b
5:	lw	t0, 0(a3)
	bne	t0, s2, 5b
	lw	s0, 0(tp)
	sub	s0, s0, s1
	j	finish

/*
 * Fires a request at the NIU at a0. s0 = cycles from then until the load which finds that the
 * counter at a1 has grown by a2.
 */
	program round_trip
	add	a1, a1, a0
	lw	s2, 0(a1)
	add	s2, s2, a2
	li	s3, REQUESTS
	describe a0, s3
	li	t0, 1
	sw	t0, NIU_CMD_CTRL(a0)
	lw	s1, 0(tp)
1:	lw	t0, 0(a1)
	lw	s0, 0(tp)
	bne	t0, s2, 1b
	sub	s0, s0, s1
	j	finish

/* Fires two requests back to back, from two command buffers. */
	program two_requests
	li	s3, REQUESTS
	li	a0, NIU0
	li	a1, NIU0 + NIU_BUFFER
	describe a0, s3
	addi	s3, s3, REQUEST_SIZE
	describe a1, s3
	fire	a0
	fire	a1
	j	finish

/* Reads into TARGET, with a barrier if a0 is not 0. s0 = the first word. */
	program read_then_use
	li	s3, REQUESTS
	li	a1, NIU0
	describe a1, s3
	lw	s2, NIU_READ_RESPONSES(a1)
	fire	a1
	beqz	a0, 2f
1:	lw	t0, NIU_READ_RESPONSES(a1)
	beq	t0, s2, 1b
2:	fence
	li	t0, TARGET
	lw	s0, 0(t0)
	j	finish

/* Stores a1 at SOURCE and sends it, reading it back first if a0 is not 0. */
	program store_then_send
	li	s3, REQUESTS
	li	a2, NIU0
	describe a2, s3
	li	t1, SOURCE
	sw	a1, 0(t1)
	fence
	beqz	a0, 1f
	lw	t0, 0(t1)
	use	t0
1:	fire	a2
	j	finish

/* Sends SOURCE, waits until the counter at a0 has grown by a1, and overwrites the source. */
	program send_then_reuse
	li	s3, REQUESTS
	li	a2, NIU0
	describe a2, s3
	add	a0, a0, a2
	lw	s2, 0(a0)
	add	s2, s2, a1
	fire	a2
	wait_idle a2
1:	lw	t0, 0(a0)
	bne	t0, s2, 1b
	li	t1, SOURCE + 8188
	sw	zero, 0(t1)
	j	finish

	program fire_then_count
	li	s3, REQUESTS
	li	a2, NIU0
	describe a2, s3
	fire	a2
	lw	s0, NIU_OUTSTANDING(a2)
	j	finish

	program refill_while_busy
	li	s3, REQUESTS
	li	a2, NIU0
	describe a2, s3
	fire	a2
	fire	a2
	sw	zero, 0(a2)
	j	finish

/* Waits until the word at a0 is not 0. s0 = the clock, s1 = the word at a1. */
	program poll
1:	fence
	lw	t0, 0(a0)
	beqz	t0, 1b
	lw	s1, 0(a1)
	lw	s0, 0(tp)
	j	finish

/* The same, but its count keeps it awake. */
	program poll_counting
1:	fence
	lw	t0, 0(a0)
	addi	s2, s2, 1
	beqz	t0, 1b
	lw	s1, 0(a1)
	lw	s0, 0(tp)
	j	finish

	program poll_without_fence
	csrs	0x7c0, a1
1:	lw	t0, 0(a0)
	beqz	t0, 1b
	j	finish

/* Polls a1 words from a0, through calls that put different values in one slot of the stack. */
	program poll_many
1:	mv	s0, a0
	mv	s1, a1
2:	jal	3f
	jal	3f
	bnez	s2, finish
	addi	s0, s0, 16
	addi	s1, s1, -1
	bnez	s1, 2b
	j	1b
3:	addi	sp, sp, -16
	sw	ra, 12(sp)
	fence
	lw	s2, 0(s0)
	lw	ra, 12(sp)
	addi	sp, sp, 16
	ret

/* Counts to a0 in private RAM, with the same registers at the head of every turn. */
	program count_in_ram
	sw	zero, -4(sp)
1:	lw	s0, -4(sp)
	addi	s0, s0, 1
	sw	s0, -4(sp)
	beq	s0, a0, finish
	li	s0, 0
	j	1b

/* Calls a0, replaces its first instruction by a1, invalidates if a2 is not 0, and calls again. */
	program patch_and_call
	jalr	a0
	mv	s1, s0
	sw	a1, 0(a0)
	lw	t0, 0(a0)
	use	t0
	beqz	a2, 1f
	li	t0, INVALIDATE_ICACHE
	sw	a2, 0(t0)
1:	.rept 20
	nop
	.endr
	jalr	a0
	j	finish

/* Waits for the coprocessor twice, and uses the first result in between if a0 is not 0. */
	program coprocessor_wait
	li	t1, 0xffe80000
	sw	zero, 4(t1)
	beqz	a0, 1f
	lw	t0, 4(t1)
	use	t0
	lw	t2, 0x20(t1)
	j	finish
1:	lw	t0, 4(t1)
	lw	t2, 0x20(t1)
	j	finish

/* Sets a0 in CSR 0x7C0, and records two NOPs for replay. */
	program record_replay
	csrs	0x7c0, a0
	.word	0x04000021 << 2
	.word	0x02000000 << 2
	.word	0x02000000 << 2
	j	finish

/* Moves a1 units from a0 into the code RAM. Waits for the mover if a2 is not 0, and calls a3. */
	program fill_code_ram
	li	t1, 0xffb11000
	sw	a0, 0(t1)
	li	t0, 0x4000
	sw	t0, 4(t1)
	sw	a1, 8(t1)
	li	t0, 1
	sw	t0, 12(t1)
	li	t0, 0x40
	lw	s1, 0(tp)
	sw	t0, 16(t1)
	beqz	a2, 2f
1:	lw	t0, 20(t1)
	andi	t0, t0, 1
	bnez	t0, 1b
2:	lw	t0, 0(tp)
	sub	s1, t0, s1
	jalr	a3
	j	finish
