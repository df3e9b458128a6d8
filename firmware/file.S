/* SPDX-License-Identifier: MIT */
/* The firmware file, after its header. A part that has outgrown its place fails to assemble. */
#include "dispatch/map.h"

	.macro part offset, name
	.org \offset - PART_LOADER
	.incbin "\name\().bin"
	.endm

	.section .parts, "a"
	.globl parts_offset, loader_size, file_size
	.set parts_offset, PART_LOADER
parts:
	part PART_LOADER, loader
	.set loader_size, . - parts
	part PART_BOOT, boot
	part PART_RELAY, relay
	part PART_SEQUENCER, sequencer
	part PART_PREFETCH, prefetch
	part PART_COMPLETE, complete
	part PART_COPIER, copier
	part PART_MOVER, mover
	part PART_FEEDER, feeder
	part PART_DISPATCHER, dispatcher
	part PART_WORKER, worker
	.balign 64
	.set file_size, . - parts + PART_LOADER
