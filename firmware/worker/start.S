/* SPDX-License-Identifier: MIT */
/* Where a worker's five cores begin. BRISC always starts at address 0. */
#include <hw/tile.h>

#include "map.h"

/* Two instructions each, in the order of enum tt_core_id. */
	.section .start, "ax"
	.option norelax
	.globl _start
_start:
	.irp core, 0, 1, 2, 3, 4
	li	a0, \core
	j	enter
	.endr

	.org WORKER_CONFIG_END
enter:
	li	sp, PRIVATE_RAM_BASE + PRIVATE_RAM_LARGE
	li	t0, 2
	bltu	a0, t0, 1f
	li	sp, PRIVATE_RAM_BASE + PRIVATE_RAM_SMALL
1:	la	t0, __bss_start
	la	t1, __bss_end
2:	sw	zero, 0(t0)
	addi	t0, t0, 4
	bltu	t0, t1, 2b
	j	worker_main
