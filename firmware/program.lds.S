/* SPDX-License-Identifier: MIT */
/*
 * Every program of the firmware has code and constants in L1, from CODE_START, and zeroed
 * variables in its core's private RAM, from BSS_START. Those that are __bulky may be in L1.
 */
#include <hw/tile.h>

#include "dispatch/map.h"
#include "worker/map.h"

ENTRY(_start)

SECTIONS
{
	.text CODE_START : {
		KEEP(*(.start))
		*(.text.hot .text.hot.*)
		*(.text .text.*)
		*(.rodata .rodata.* .srodata .srodata.*)
		*(.bulky)
		. = ALIGN(16);
	}

	.bss BSS_START (NOLOAD) : {
		__bss_start = .;
		*(.sbss .sbss.* .bss .bss.* COMMON)
		. = ALIGN(4);
		__bss_end = .;
	}
	__stack_top = PRIVATE_RAM_BASE + RAM_SIZE;
	ASSERT(__bss_end + STACK_SIZE <= __stack_top, "the variables leave too little stack")
#if BSS_START == PRIVATE_RAM_BASE
	/* Not on workers, where kernels may change gp. */
	__global_pointer$ = BSS_START + 0x7f0;
#endif

	.data : { *(.data .data.* .sdata .sdata.*) }
	ASSERT(SIZEOF(.data) == 0, "nothing loads initialised variables")

	/DISCARD/ : { *(.eh_frame .comment) }
}
