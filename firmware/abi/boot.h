/* SPDX-License-Identifier: MIT */
/*
 * The firmware file, how it starts, and the words that driver and dispatch
 * firmware share outside the rings.
 *
 * The driver holds every core in reset, writes the loader to address 0 of the
 * first service tile, writes the bus address of a struct tt_boot_params to
 * params_ptr there, and releases that tile's BRISC. The firmware fetches the
 * rest from the host, starts all other tiles and reports TT_FW_READY.
 */
#ifndef TT_ABI_BOOT_H
#define TT_ABI_BOOT_H

#include "types.h"

#define TT_FW_MAGIC		0x57465454	/* "TTFW" */

/* The driver and the firmware must agree exactly. */
#define TT_FW_ABI_VERSION	1

/* Begins the file. Addresses are in L1. */
struct tt_fw_header {
	u32 magic;
	u32 abi_version;
	u32 pci_device;		/* the chip that it is for */
	u32 file_size;
	u32 kernel_abi;		/* the newest that it runs */
	u32 loader_offset;	/* in the file */
	u32 loader_size;	/* a multiple of 4; it goes by MMIO, so keep it small */
	u32 params_ptr;		/* 8 bytes on the first service tile */
	u32 control;		/* struct tt_fw_control on the first service tile */
	u32 mailbox;		/* struct tt_mailbox on every worker */
	u32 code_base;		/* on workers, program images go from here... */
	u32 heap_base;		/* ...to here, and the rest of L1 is for buffers */
};

#define TT_MAX_GRID		16
#define TT_MAX_DRAM_BANKS	12

/* The control queue runs from boot. The driver turns the others on. */
#define TT_CONTROL_QUEUE	0
#define TT_MAX_QUEUES		67

/* Zero all L1 of every tile, but for the firmware itself, before reporting ready. */
#define TT_BOOT_WIPE		(1 << 0)
/* Run the prefetcher and the dispatcher on different tiles. */
#define TT_BOOT_SPLIT		(1 << 1)

/* In host memory, read-only. A NoC position is x | y << 6, translated. */
struct tt_boot_params {
	u64 file_addr;		/* the whole firmware file, page-aligned */
	u64 status_addr;	/* struct tt_fw_status */
	u64 control_ring_addr;
	u32 control_ring_size;
	u32 control_position;
	u64 control_seq;
	u32 flags;		/* TT_BOOT_* */
	u8 grid_width;		/* of workers */
	u8 grid_height;
	u8 noc_x[TT_MAX_GRID];	/* by logical column */
	u8 noc_y[TT_MAX_GRID];
	u16 service[TT_MAX_GRID];	/* the line of tiles beside the workers */
	u16 dram[2][TT_MAX_DRAM_BANKS];	/* the one endpoint that each NoC may use */
	u8 num_service;
	u8 num_dram_banks;
	u8 pad[8];
	u32 records_addr;	/* in each bank: the rings of record.h, dealt out over the banks */
	u32 records_generation;	/* random; the same at a restart that is to keep the records */
};

enum tt_queue_state {
	TT_QUEUE_ACTIVE,	/* idle, running, copying, or held by TT_CMD_WAIT */
	TT_QUEUE_BLOCKED,	/* nothing of it runs, because other queues hold its tiles */
};

/*
 * In L1, set up by the firmware before it reports ready. The driver writes the
 * first part, in order, and reads the second while the card is busy.
 */
struct tt_fw_control {
	u32 tail[TT_MAX_QUEUES];	/* the doorbells */
	u32 attention;			/* changes after any word below has */
	/*
	 * When this changes, interrupt once, as soon as the low half of the
	 * queue's sequence number has reached it, which it already may have.
	 */
	u32 wake_seq[TT_MAX_QUEUES];
	u32 msi_addr_lo;		/* both halves 0: never interrupt */
	u32 msi_addr_hi;
	u32 msi_data;

	u32 state[TT_MAX_QUEUES];	/* enum tt_queue_state */
};

enum tt_queue_fault {
	TT_FAULT_NONE,
	TT_FAULT_KERNEL,	/* a core reported an error, and its mailbox says which */
	TT_FAULT_COMMAND,	/* a command made no sense */
};

/* One 16-byte unit, so it lands whole. A fault interrupts, and halts the queue until reset. */
struct tt_queue_record {
	u64 seq;		/* of the last END */
	u32 head;		/* the ring before this position is free */
	u32 fault;		/* enum tt_queue_fault */
};

enum tt_fw_state {
	TT_FW_BOOTING,
	TT_FW_READY,
	/* After TT_CMD_TERMINATE: dispatch has ended in order, and no transfer of its is left. */
	TT_FW_STOPPED,
};

/* In host memory. Only the card writes it, so the driver trusts none of it. */
struct tt_fw_status {
	struct tt_queue_record queues[TT_MAX_QUEUES];
	u32 state;		/* enum tt_fw_state */
	u32 pad[3];
};

#endif
