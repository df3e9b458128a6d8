/* SPDX-License-Identifier: MIT */
/*
 * The firmware file, and a service tile's L1. Every service tile has the file, but for the workers'
 * part, at FILE_BASE, and runs its programs in place. The assembler and the linker read this.
 */
#ifndef TT_DISPATCH_MAP_H
#define TT_DISPATCH_MAP_H

/* Offsets in the file. The loader runs at address 0, and so does the worker firmware. */
#define PART_LOADER		0x0100
#define PART_BOOT		0x0400
#define PART_RELAY		0x1000
#define PART_SEQUENCER		0x1a00
#define PART_PREFETCH		0x3000
#define PART_COMPLETE		0x4c00
#define PART_COPIER		0x5800
#define PART_MOVER		0x6c00
#define PART_FEEDER		0x8c00
#define PART_DISPATCHER		0x9800
#define PART_WORKER		0x12000

#define SERVICE_PARAMS_PTR	0x00400
#define SERVICE_PARAMS		0x00440	/* struct tt_boot_params */
#define FILE_BASE		0x01000
#define SERVICE_ORDERS		0x14000	/* the relay's ring; zero at boot */
#define SERVICE_SHARED		0x18000	/* struct service_shared */
#define SERVICE_BUFFERS		0x36000	/* what each tile's own work needs */

#endif
