/* SPDX-License-Identifier: MIT */
/* Where each program of a service tile begins. */
	.section .start, "ax"
	.option norelax
	.globl _start
_start:
	la	gp, __global_pointer$
	la	sp, __stack_top
	la	t0, __bss_start
	la	t1, __bss_end
	j	2f
1:	sw	zero, 0(t0)
	addi	t0, t0, 4
2:	bltu	t0, t1, 1b
	j	service_main
