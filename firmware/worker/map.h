/* SPDX-License-Identifier: MIT */
/* A worker tile's L1. The assembler and the linker read this too. */
#ifndef TT_WORKER_MAP_H
#define TT_WORKER_MAP_H

#define WORKER_CONFIG		0x00040	/* struct worker_config, in a gap of the code */
#define WORKER_CONFIG_END	0x00140
#define WORKER_CODE_END		0x04000
#define WORKER_MAILBOX		0x04000	/* struct tt_mailbox */
#define WORKER_SHARED		0x04800	/* struct worker_shared */
#define WORKER_ROW		0x05000	/* arguments that the tile has pulled from DRAM */
#define WORKER_ROW_SIZE		0x03000
#define WORKER_RECORDS		0x08000	/* the rings of abi/record.h */
#define WORKER_STAGING		0x12000	/* launch commands, placed by the dispatcher */
#define WORKER_STAGING_SIZE	0x10000
#define WORKER_CODE_BASE	0x22000
#define WORKER_HEAP_BASE	0x54000
#define WORKER_CODE_SIZE	(WORKER_HEAP_BASE - WORKER_CODE_BASE)

#endif
