/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
#ifndef _UAPI_TT_ACCEL_H_
#define _UAPI_TT_ACCEL_H_

#include "drm.h"

#if defined(__cplusplus)
extern "C" {
#endif

/**
 * DOC: Conventions
 *
 * Structs grow only at their end, and zero in a new field means the old
 * behaviour. Unknown flags and non-zero padding are refused with EINVAL. As
 * everywhere in DRM, an ioctl ignores an end that the driver does not know, so a
 * new field comes with a flag that an older driver refuses, or a query. Arrays
 * carry their stride. Pointers are __u64. Fields are inputs unless marked
 * "out", and inputs are never changed, so an interrupted call can be repeated.
 *
 * Every call begins with @error: 0, or a pointer to DRM_TT_ERROR_SIZE bytes
 * that receive a sentence naming the cause if the call fails.
 *
 * "Kernel" means a program on a tile. No call returns EAGAIN. These errors mean
 * the same everywhere:
 *
 * - EBUSY: the card serves another user id or is claimed, or a queue is full.
 * - ENOSPC: card memory, or a limit in &struct drm_tt_limits, is used up.
 * - ESTALE: a chip reset took this file's memory. Open the card again.
 * - ENODEV: the card is gone.
 */

/**
 * DOC: io_uring
 *
 * SUBMIT, WAIT, GET_REPORT and READ_RECORDS can also be sent as
 * IORING_OP_URING_CMD. Put the ioctl number in sqe->cmd_op and a
 * &struct drm_tt_uring_cmd in sqe->cmd. The CQE's result is 0 or a negative
 * errno, and the argument struct must stay valid until the CQE arrives. Commands
 * take effect in submission order; do not link them.
 */

#define DRM_TT_ERROR_SIZE	512

enum drm_tt_ioctl_id {
	DRM_TT_QUERY,
	DRM_TT_CLAIM,
	DRM_TT_RESET,
	DRM_TT_BO_CREATE,
	DRM_TT_BO_INFO,
	DRM_TT_PROGRAM_CREATE,
	DRM_TT_PROGRAM_DESTROY,
	DRM_TT_RECORDING_CREATE,
	DRM_TT_RECORDING_DESTROY,
	DRM_TT_QUEUE_CREATE,
	DRM_TT_QUEUE_DESTROY,
	DRM_TT_QUEUE_CANCEL,
	DRM_TT_SUBMIT,
	DRM_TT_WAIT,
	DRM_TT_GET_REPORT,
	DRM_TT_READ_RECORDS,
	DRM_TT_WATCH,
};

#define DRM_IOCTL_TT(id, type) DRM_IOWR(DRM_COMMAND_BASE + DRM_TT_##id, struct drm_tt_##type)

#define DRM_IOCTL_TT_QUERY		DRM_IOCTL_TT(QUERY, query)
#define DRM_IOCTL_TT_CLAIM		DRM_IOCTL_TT(CLAIM, claim)
#define DRM_IOCTL_TT_RESET		DRM_IOCTL_TT(RESET, reset)
#define DRM_IOCTL_TT_BO_CREATE		DRM_IOCTL_TT(BO_CREATE, bo_create)
#define DRM_IOCTL_TT_BO_INFO		DRM_IOCTL_TT(BO_INFO, bo_info)
#define DRM_IOCTL_TT_PROGRAM_CREATE	DRM_IOCTL_TT(PROGRAM_CREATE, program_create)
#define DRM_IOCTL_TT_PROGRAM_DESTROY	DRM_IOCTL_TT(PROGRAM_DESTROY, object)
#define DRM_IOCTL_TT_RECORDING_CREATE	DRM_IOCTL_TT(RECORDING_CREATE, recording_create)
#define DRM_IOCTL_TT_RECORDING_DESTROY	DRM_IOCTL_TT(RECORDING_DESTROY, object)
#define DRM_IOCTL_TT_QUEUE_CREATE	DRM_IOCTL_TT(QUEUE_CREATE, queue_create)
#define DRM_IOCTL_TT_QUEUE_DESTROY	DRM_IOCTL_TT(QUEUE_DESTROY, object)
#define DRM_IOCTL_TT_QUEUE_CANCEL	DRM_IOCTL_TT(QUEUE_CANCEL, object)
#define DRM_IOCTL_TT_SUBMIT		DRM_IOCTL_TT(SUBMIT, submit)
#define DRM_IOCTL_TT_WAIT		DRM_IOCTL_TT(WAIT, wait)
#define DRM_IOCTL_TT_GET_REPORT		DRM_IOCTL_TT(GET_REPORT, get_report)
#define DRM_IOCTL_TT_READ_RECORDS	DRM_IOCTL_TT(READ_RECORDS, read_records)
#define DRM_IOCTL_TT_WATCH		DRM_IOCTL_TT(WATCH, watch)

/**
 * struct drm_tt_uring_cmd - The payload of an io_uring command
 * @arg: pointer to the ioctl's argument struct
 * @pad: zero
 */
struct drm_tt_uring_cmd {
	__u64 arg;
	__u64 pad;
};

/**
 * struct drm_tt_array - An array in user memory
 * @ptr: its first element
 * @count: number of elements
 * @stride: bytes from one element to the next; bytes the driver does not know must be zero
 */
struct drm_tt_array {
	__u64 ptr;
	__u32 count;
	__u32 stride;
};

/**
 * struct drm_tt_object - Names a program, recording or queue
 * @error: see Conventions
 * @handle: the object
 * @pad: zero
 *
 * A destroyed program or recording, like a closed buffer, lasts until all work
 * that its file submitted earlier has ended. Cancelling or destroying a queue
 * stops its jobs, which fail with ECANCELED; the call does not wait for that.
 */
struct drm_tt_object {
	__u64 error;
	__u32 handle;
	__u32 pad;
};

enum drm_tt_arch {
	DRM_TT_ARCH_BLACKHOLE = 1,
	DRM_TT_ARCH_WORMHOLE,
};

enum drm_tt_tile_type {
	DRM_TT_TILE_TENSIX,
	DRM_TT_TILE_ETHERNET,
};

/**
 * struct drm_tt_tiles - A rectangle of worker tiles, numbered row by row
 * @chip: 0, the chip on the PCIe link; others are refused with EOPNOTSUPP
 * @type: DRM_TT_TILE_TENSIX; Ethernet is refused with EOPNOTSUPP
 * @x: first column, counted from 0 with no gaps
 * @y: first row
 * @width: columns
 * @height: rows
 */
struct drm_tt_tiles {
	__u16 chip;
	__u16 type;
	__u8 x;
	__u8 y;
	__u8 width;
	__u8 height;
};

enum drm_tt_query_type {
	DRM_TT_QUERY_DEVICE,
	DRM_TT_QUERY_LIMITS,
	DRM_TT_QUERY_STATUS,
	DRM_TT_QUERY_CLOCK,
};

/**
 * struct drm_tt_query - Ask about the card; anyone who can open it may
 * @error: see Conventions
 * @type: &enum drm_tt_query_type
 * @size: bytes at @data; the answer is cut or padded with zeros to fit
 * @data: receives &struct drm_tt_device, drm_tt_limits, drm_tt_status or drm_tt_clock
 */
struct drm_tt_query {
	__u64 error;
	__u32 type;
	__u32 size;
	__u64 data;
};

#define DRM_TT_MAX_GRID		16

/* Why the IOMMU does not confine the card. */
#define DRM_TT_UNCONFINED_NO_TRANSLATION	(1 << 0)
#define DRM_TT_UNCONFINED_MSI			(1 << 1)
#define DRM_TT_UNCONFINED_SHARED_GROUP		(1 << 2)

#define DRM_TT_DEVICE_MSI	(1 << 0)	/* completion raises an interrupt */
#define DRM_TT_DEVICE_MAY_RUN	(1 << 1)	/* this file may create programs */
#define DRM_TT_DEVICE_TILE_RESET (1 << 2) /* if not, DRM_TT_RESET_TENSIX resets the chip */

/**
 * struct drm_tt_device - What does not change
 * @arch: &enum drm_tt_arch
 * @flags: DRM_TT_DEVICE_*
 * @board_id: serial number; bits 55:36 are the board type
 * @pci_address: as in sysfs
 * @board_firmware: version of the board's own firmware, a byte per part
 * @firmware_abi: version of the interface between driver and dispatch firmware
 * @kernel_abi: newest version of compiled kernels that the firmware runs
 * @unconfined: DRM_TT_UNCONFINED_*, or 0
 * @grid_width: columns of worker tiles
 * @grid_height: rows of worker tiles
 * @dram_banks: working DRAM channels
 * @dram_align: alignment of pages in DRAM
 * @noc_x: NoC coordinate of each worker column
 * @noc_y: NoC coordinate of each worker row
 * @fused_columns: bit x is set if the die's column x is fused off
 * @fused_rows: the same for rows
 * @fused_dram: the same for DRAM channels
 * @dispatch_tiles: working tiles that run dispatch firmware instead of kernels
 * @max_clock_mhz: the tiles' highest clock rate
 * @dram_size: bytes that buffers can use, over all banks
 * @l1_size: bytes on each tile for buffers and circular buffers together
 */
struct drm_tt_device {
	__u32 arch;
	__u32 flags;
	__u64 board_id;
	char pci_address[16];
	__u32 board_firmware;
	__u32 firmware_abi;
	__u32 kernel_abi;
	__u32 unconfined;
	__u8 grid_width;
	__u8 grid_height;
	__u8 dram_banks;
	__u8 dram_align;
	__u8 noc_x[DRM_TT_MAX_GRID];
	__u8 noc_y[DRM_TT_MAX_GRID];
	__u32 fused_columns;
	__u32 fused_rows;
	__u32 fused_dram;
	__u32 dispatch_tiles;
	__u32 max_clock_mhz;
	__u64 dram_size;
	__u64 l1_size;
};

/**
 * struct drm_tt_limits - The most that a file can ask for
 * @queues: per file
 * @card_queues: over all files
 * @programs: per file
 * @recordings: per file
 * @ops: operations in a submit or a recording
 * @syncs: syncobjs in a submit
 * @args: per-tile argument words of a kernel
 * @common_args: common argument words of a kernel
 * @program_size: bytes of a program's five kernels in L1
 * @names_size: bytes of a program's name table
 * @group: launches in a group
 * @page_size: bytes in a buffer's page
 * @queued_size: bytes of commands and arguments that a queue holds unfinished
 * @min_ring_size: of a queue
 * @max_ring_size: of a queue
 * @default_timeout_ms: time limit of a job that names none
 * @fence_timeout_ms: a job that signals a syncobj fails if it has not ended this long after submit
 * @spin_ns: longest spin of a wait
 * @buffers: per file, imports included
 * @waits: io_uring commands of a file that are pending
 * @host_memory: bytes in the host buffers of all files and cards, but for imports
 * @host_buffer_size: bytes in one host buffer
 */
struct drm_tt_limits {
	__u32 queues;
	__u32 card_queues;
	__u32 programs;
	__u32 recordings;
	__u32 ops;
	__u32 syncs;
	__u32 args;
	__u32 common_args;
	__u32 program_size;
	__u32 names_size;
	__u32 group;
	__u32 page_size;
	__u32 queued_size;
	__u32 min_ring_size;
	__u32 max_ring_size;
	__u32 default_timeout_ms;
	__u32 fence_timeout_ms;
	__u32 spin_ns;
	__u32 buffers;
	__u32 waits;
	__u64 host_memory;
	__u64 host_buffer_size;
};

#define DRM_TT_STATUS_OWNED	(1 << 0)	/* @owner_uid is valid */
#define DRM_TT_STATUS_CLAIMED	(1 << 1)
#define DRM_TT_STATUS_WEDGED	(1 << 2)	/* even a chip reset failed */
#define DRM_TT_STATUS_STALE	(1 << 3)	/* this file's memory was lost */

/**
 * struct drm_tt_status - What changes
 * @flags: DRM_TT_STATUS_*
 * @owner_uid: the user id that the card serves
 * @clock_mhz: the tiles' clock rate, or 0 if the board does not say
 * @last_error: errno of the last job that hung or faulted, or 0
 * @last_error_pid: the process that it belonged to, or 0 if not visible from here
 * @pad: zero
 * @last_error_ns: when, in CLOCK_MONOTONIC
 * @dram_free: bytes, over all banks
 * @l1_free: bytes on each tile that no buffer or circular buffer holds
 * @jobs: jobs completed since the driver was bound
 * @hangs: jobs that timed out, deadlocked or faulted
 * @resets: restarts of dispatch, of all tiles or of the chip
 * @interrupts: interrupts taken
 */
struct drm_tt_status {
	__u32 flags;
	__u32 owner_uid;
	__u32 clock_mhz;
	__u32 last_error;
	__u32 last_error_pid;
	__u32 pad;
	__u64 last_error_ns;
	__u64 dram_free;
	__u64 l1_free;
	__u64 jobs;
	__u64 hangs;
	__u64 resets;
	__u64 interrupts;
};

/**
 * struct drm_tt_clock - A paired sample of card time and host time
 * @cycles: the card's cycle counter
 * @before_ns: CLOCK_MONOTONIC just before it was read
 * @after_ns: and just after
 */
struct drm_tt_clock {
	__u64 cycles;
	__u64 before_ns;
	__u64 after_ns;
};

#define DRM_TT_CLAIM_RELEASE	(1 << 0)

/**
 * struct drm_tt_claim - Keep the card for this file alone, until it is closed
 * @error: see Conventions
 * @flags: 0, or DRM_TT_CLAIM_RELEASE to share it again
 * @pad: zero
 */
struct drm_tt_claim {
	__u64 error;
	__u32 flags;
	__u32 pad;
};

enum drm_tt_reset_level {
	DRM_TT_RESET_DISPATCH,	/* stop every core and start the firmware again */
	DRM_TT_RESET_TENSIX,	/* reset every tile; L1 is lost */
	DRM_TT_RESET_CHIP,	/* all card memory is lost */
};

/**
 * struct drm_tt_reset - Reset the card; needs CAP_SYS_ADMIN
 * @error: see Conventions
 * @level: &enum drm_tt_reset_level; the next is tried if it does not help
 * @pad: zero
 *
 * Every unfinished job fails with EIO.
 */
struct drm_tt_reset {
	__u64 error;
	__u32 level;
	__u32 pad;
};

enum drm_tt_memory {
	DRM_TT_MEMORY_DRAM,
	DRM_TT_MEMORY_L1,
	DRM_TT_MEMORY_HOST,
};

/**
 * struct drm_tt_bo_create - Create a buffer, which reads as zero
 * @error: see Conventions
 * @size: bytes
 * @memory: &enum drm_tt_memory
 * @page_size: bytes per page; pages are padded to 16 bytes in L1 and to dram_align in DRAM
 * @tiles: L1: the tiles that are its banks. Otherwise zero
 * @first_bank: DRAM: the first bank. Otherwise zero
 * @num_banks: DRAM: how many, or 0 for all from @first_bank. Otherwise zero
 * @row_pages: 0 to interleave: page p is in bank p mod banks. Otherwise the
 *	buffer is sharded, and is a matrix of pages with this many in a row
 * @shard_rows: rows of pages in a shard. Shards are numbered row by row, and
 *	shard s is in bank s mod banks
 * @shard_columns: columns of pages in a shard
 * @handle: out: a GEM handle
 *
 * A host buffer has no banks or shards, and its @page_size may be 0. Only host
 * buffers can be mapped, exported or imported.
 */
struct drm_tt_bo_create {
	__u64 error;
	__u64 size;
	__u32 memory;
	__u32 page_size;
	struct drm_tt_tiles tiles;
	__u16 first_bank;
	__u16 num_banks;
	__u32 row_pages;
	__u16 shard_rows;
	__u16 shard_columns;
	__u32 handle;
};

#define DRM_TT_ACCESSOR_WORDS	8

#define DRM_TT_BO_READ_ONLY	(1 << 0)	/* imported from a read-only dma-buf */

/**
 * struct drm_tt_bo_info - Describe a buffer
 * @error: see Conventions
 * @handle: the buffer
 * @memory: out: &enum drm_tt_memory
 * @size: out: bytes
 * @mmap_offset: out: for mmap(), or 0 if it cannot be mapped here
 * @address: out: where it begins in each bank, which never changes; 0 for a host buffer
 * @flags: out: DRM_TT_BO_*
 * @accessor: out: arguments from which a kernel's TensorAccessor finds any page
 */
struct drm_tt_bo_info {
	__u64 error;
	__u32 handle;
	__u32 memory;
	__u64 size;
	__u64 mmap_offset;
	__u32 address;
	__u32 flags;
	__u32 accessor[DRM_TT_ACCESSOR_WORDS];
};

enum drm_tt_core {
	DRM_TT_CORE_BRISC,
	DRM_TT_CORE_NCRISC,
	DRM_TT_CORE_TRISC0,
	DRM_TT_CORE_TRISC1,
	DRM_TT_CORE_TRISC2,
	DRM_TT_NUM_CORES,
};

/**
 * struct drm_tt_segment - One core's kernel: position-independent, entered at its first byte
 * @data: pointer to its bytes
 * @size: how many; 0 if this core is not used
 * @mem_size: bytes that it needs in L1, at least @size
 */
struct drm_tt_segment {
	__u64 data;
	__u32 size;
	__u32 mem_size;
};

#define DRM_TT_MAX_CBS		32
#define DRM_TT_MAX_SEMAPHORES	16

/**
 * struct drm_tt_cb - A circular buffer
 * @index: below DRM_TT_MAX_CBS
 * @format: the chip's code for the data format, below 256; passed on to kernels
 * @page_size: bytes
 * @num_pages: at most 65535
 * @handle: 0 to have it placed, or an L1 buffer that it lies on
 * @offset: within each tile's part of that buffer; a multiple of 16
 *
 * Programs with the same circular buffers get the same addresses.
 */
struct drm_tt_cb {
	__u32 index;
	__u32 format;
	__u32 page_size;
	__u32 num_pages;
	__u32 handle;
	__u32 offset;
};

#define DRM_TT_PROGRAM_DYNAMIC_NOC	(1 << 0)	/* its kernels share both NoCs */
#define DRM_TT_PROGRAM_SWAPPED_NOCS	(1 << 1)	/* else BRISC has NoC 1 and NCRISC NoC 0 */

#define DRM_TT_PROGRAM_NAME_SIZE	64
#define DRM_TT_MAX_ORIGINS_SIZE		(48 << 10)

/**
 * struct drm_tt_program_create - Check a program and upload it
 * @error: see Conventions
 * @segments: one for each &enum drm_tt_core
 * @cbs: &struct drm_tt_cb
 * @semaphores: pointer to the __u32 value that each has when a launch starts
 * @num_semaphores: at most DRM_TT_MAX_SEMAPHORES
 * @kernel_abi: the version that its kernels were compiled for
 * @arch: &enum drm_tt_arch that they were compiled for
 * @flags: DRM_TT_PROGRAM_*
 * @name: for profiles and reports; NUL-terminated
 * @names: pointer to a &struct drm_tt_names and what follows it
 * @names_size: bytes at @names
 * @handle: out
 * @origins: pointer to text that dumps will carry: see &struct drm_tt_dump_program
 * @origins_size: bytes at @origins, at most DRM_TT_MAX_ORIGINS_SIZE
 * @pad: zero
 *
 * Fails with EPERM if the IOMMU does not confine the card, unless the file was
 * opened with CAP_SYS_RAWIO or the module option allow_untranslated is set.
 */
struct drm_tt_program_create {
	__u64 error;
	struct drm_tt_segment segments[DRM_TT_NUM_CORES];
	struct drm_tt_array cbs;
	__u64 semaphores;
	__u32 num_semaphores;
	__u32 kernel_abi;
	__u32 arch;
	__u32 flags;
	char name[DRM_TT_PROGRAM_NAME_SIZE];
	__u64 names;
	__u32 names_size;
	__u32 handle;
	__u64 origins;
	__u32 origins_size;
	__u32 pad;
};

/* The three compute cores share one set of arguments. */
enum drm_tt_kernel {
	DRM_TT_KERNEL_BRISC,
	DRM_TT_KERNEL_NCRISC,
	DRM_TT_KERNEL_COMPUTE,
	DRM_TT_NUM_KERNELS,
};

/**
 * struct drm_tt_args - The arguments of a launch, in 32-bit words
 * @common: pointer to each kernel's common words, one kernel after another
 * @per_tile: pointer to a row for each tile; a row has each kernel's words, likewise
 * @num_common: for each &enum drm_tt_kernel
 * @num_per_tile: for each &enum drm_tt_kernel
 * @pad: zero
 */
struct drm_tt_args {
	__u64 common;
	__u64 per_tile;
	__u16 num_common[DRM_TT_NUM_KERNELS];
	__u16 num_per_tile[DRM_TT_NUM_KERNELS];
	__u32 pad;
};

/**
 * struct drm_tt_op_launch - Run a program
 * @program: its handle
 * @pad: zero
 * @tiles: where
 * @args: with what
 */
struct drm_tt_op_launch {
	__u32 program;
	__u32 pad;
	struct drm_tt_tiles tiles;
	struct drm_tt_args args;
};

/**
 * struct drm_tt_op_copy - Copy bytes; at least one side is in DRAM or L1
 * @dst: a buffer, or 0 for user memory
 * @src: a buffer, or 0 for user memory
 * @dst_offset: byte offset in the buffer, or the user address
 * @src_offset: likewise
 * @size: bytes
 *
 * Offsets count the buffer's bytes, not the padding of its pages. Ranges in one
 * buffer must not overlap. User memory belongs to the card until the job ends.
 * Unless it is a small source, it is pinned and counts against RLIMIT_MEMLOCK
 * (ENOMEM); memory that cannot be pinned gives EFAULT.
 */
struct drm_tt_op_copy {
	__u32 dst;
	__u32 src;
	__u64 dst_offset;
	__u64 src_offset;
	__u64 size;
};

/**
 * struct drm_tt_op_fill - Fill part of a buffer with a word
 * @dst: the buffer
 * @pattern: unless its four bytes are equal, offset, size and page size are multiples of 4
 * @offset: bytes
 * @size: bytes
 */
struct drm_tt_op_fill {
	__u32 dst;
	__u32 pattern;
	__u64 offset;
	__u64 size;
};

/**
 * struct drm_tt_op_timestamp - Store the card's 64-bit cycle counter
 * @dst: the buffer
 * @pad: zero
 * @offset: bytes
 */
struct drm_tt_op_timestamp {
	__u32 dst;
	__u32 pad;
	__u64 offset;
};

/**
 * struct drm_tt_op_event - Order two queues of one file on the card, without the host
 * @queue: WAIT: the queue whose counter to watch. SIGNAL: zero
 * @value: SIGNAL sets its own queue's counter, which starts at 0, to this. WAIT
 *	holds its queue until (__s32)(counter - value) >= 0, on the job's time
 */
struct drm_tt_op_event {
	__u32 queue;
	__u32 value;
};

/**
 * struct drm_tt_op_replay - Run a recording
 * @recording: its handle
 * @pad: zero
 */
struct drm_tt_op_replay {
	__u32 recording;
	__u32 pad;
};

/**
 * struct drm_tt_op_set_args - Change a recorded launch's arguments for later replays
 * @recording: its handle
 * @index: which of its operations
 * @args: with the counts that were recorded; a zero pointer leaves that part as it is
 */
struct drm_tt_op_set_args {
	__u32 recording;
	__u32 index;
	struct drm_tt_args args;
};

enum drm_tt_op_type {
	DRM_TT_OP_LAUNCH = 1,
	DRM_TT_OP_COPY,
	DRM_TT_OP_FILL,
	DRM_TT_OP_TIMESTAMP,
	DRM_TT_OP_WAIT,
	DRM_TT_OP_SIGNAL,
	DRM_TT_OP_REPLAY,
	DRM_TT_OP_SET_ARGS,
};

/* Launch, copy, fill: need not wait for the job's earlier operations. */
#define DRM_TT_OP_INDEPENDENT	(1 << 0)
/* Launch: starts together with the next operation, a launch on other tiles. */
#define DRM_TT_OP_GROUP		(1 << 1)
/* Launch: keep its profiler records. */
#define DRM_TT_OP_PROFILE	(1 << 2)

/**
 * struct drm_tt_op - One step of a job; it starts when the queue's earlier ones have ended
 * @type: &enum drm_tt_op_type
 * @flags: DRM_TT_OP_INDEPENDENT, DRM_TT_OP_GROUP, DRM_TT_OP_PROFILE
 * @launch: for DRM_TT_OP_LAUNCH
 * @copy: for DRM_TT_OP_COPY
 * @fill: for DRM_TT_OP_FILL
 * @timestamp: for DRM_TT_OP_TIMESTAMP
 * @event: for DRM_TT_OP_WAIT and DRM_TT_OP_SIGNAL
 * @replay: for DRM_TT_OP_REPLAY
 * @set_args: for DRM_TT_OP_SET_ARGS
 * @words: the whole union; what the type does not use is zero
 */
struct drm_tt_op {
	__u32 type;
	__u32 flags;
	union {
		struct drm_tt_op_launch launch;
		struct drm_tt_op_copy copy;
		struct drm_tt_op_fill fill;
		struct drm_tt_op_timestamp timestamp;
		struct drm_tt_op_event event;
		struct drm_tt_op_replay replay;
		struct drm_tt_op_set_args set_args;
		__u64 words[6];
	};
};

/**
 * struct drm_tt_recording_create - Check operations once and keep them on the card
 * @error: see Conventions
 * @ops: &struct drm_tt_op: launches, fills, timestamps and copies between buffers
 * @pad: zero
 * @handle: out
 *
 * A recording holds the programs and buffers that its operations name. It
 * cannot know of a buffer whose address is only an argument.
 */
struct drm_tt_recording_create {
	__u64 error;
	struct drm_tt_array ops;
	__u32 pad;
	__u32 handle;
};

/**
 * struct drm_tt_queue_create - Create a queue, whose jobs run in order
 * @error: see Conventions
 * @ring_size: bytes, a power of two, or 0 for the default; it limits no job's size
 * @handle: out
 */
struct drm_tt_queue_create {
	__u64 error;
	__u32 ring_size;
	__u32 handle;
};

#define DRM_TT_SYNC_SIGNAL	(1 << 0)

/**
 * struct drm_tt_sync - A syncobj that a job waits for or signals
 * @handle: the syncobj; one that is waited for must already have a fence at @point
 * @flags: 0 to wait, or DRM_TT_SYNC_SIGNAL
 * @point: on its timeline, or 0 for a binary syncobj
 *
 * A job whose fence carries an error fails with ECANCELED.
 */
struct drm_tt_sync {
	__u32 handle;
	__u32 flags;
	__u64 point;
};

/* Someone will wait for this job, so ask for its interrupt now. */
#define DRM_TT_SUBMIT_NOTIFY	(1 << 0)

/**
 * struct drm_tt_submit - Queue a job, whole or not at all
 * @error: see Conventions
 * @queue: its handle
 * @flags: DRM_TT_SUBMIT_*
 * @ops: &struct drm_tt_op; may be empty
 * @syncs: &struct drm_tt_sync
 * @timeout_ms: time limit, or 0 for the default. It runs from the job's start,
 *	except while other queues hold the tiles that the job needs
 * @pad: zero
 * @seq: out: the job's number in its queue, counted from 1
 *
 * When a job fails, so do those queued behind it. If no WAIT has returned that
 * failure yet, the next SUBMIT returns it instead of queueing. After that the
 * queue works again. So no success hides an earlier failure. A cancel is no news
 * to the owner, and SUBMIT does not return it.
 */
struct drm_tt_submit {
	__u64 error;
	__u32 queue;
	__u32 flags;
	struct drm_tt_array ops;
	struct drm_tt_array syncs;
	__u32 timeout_ms;
	__u32 pad;
	__u64 seq;
};

/**
 * struct drm_tt_wait - Sleep until a job has ended
 * @error: see Conventions
 * @queue: its handle
 * @spin_ns: poll for this long before sleeping
 * @seq: the job, or 0 for the last one submitted
 * @deadline_ns: absolute CLOCK_MONOTONIC; 0 only looks, and INT64_MAX never gives up
 *
 * Returns 0 if the job succeeded, or:
 *
 * - ETIME: the deadline came first. The job runs on.
 * - ETIMEDOUT: it, or a job that it was queued behind, passed its time limit.
 * - EREMOTEIO: likewise, a kernel failed an assertion or a check.
 * - EDEADLK: likewise, a tile deadlocked.
 * - ECANCELED: it was cancelled, or a fence that it waited for had failed.
 * - EIO: it was lost when the card was reset.
 * - ENODATA: it is so many failures ago that its outcome is forgotten.
 */
struct drm_tt_wait {
	__u64 error;
	__u32 queue;
	__u32 spin_ns;
	__u64 seq;
	__s64 deadline_ns;
};

/**
 * struct drm_tt_get_report - Fetch the dump of a queue's last failed job
 * @error: see Conventions
 * @queue: its handle
 * @size: bytes at @data
 * @data: receives the dump, as devcoredump would give it, cut to fit
 * @full_size: out: bytes in the whole dump
 * @pad: zero
 *
 * A job that timed out, deadlocked or faulted has one; a cancelled one has not.
 * Waits if the dump is still being saved. Fails with ENODATA if there is none.
 */
struct drm_tt_get_report {
	__u64 error;
	__u32 queue;
	__u32 size;
	__u64 data;
	__u32 full_size;
	__u32 pad;
};

/* Include idle tiles whose last program still exists. */
#define DRM_TT_WATCH_IDLE	(1 << 0)
/* Let every core that the dump shows in PAUSE() go on. */
#define DRM_TT_WATCH_RESUME	(1 << 1)

/**
 * struct drm_tt_watch - Dump what the tiles are doing now, without stopping them
 * @error: see Conventions
 * @flags: DRM_TT_WATCH_*
 * @size: bytes at @data
 * @data: receives the dump, cut to fit
 * @full_size: out: bytes in the whole dump
 * @pad: zero
 *
 * Fails with EPERM while the card serves another user id, unless the caller has
 * CAP_SYS_ADMIN.
 */
struct drm_tt_watch {
	__u64 error;
	__u32 flags;
	__u32 size;
	__u64 data;
	__u32 full_size;
	__u32 pad;
};

/**
 * DOC: Dumps
 *
 * A dump is little-endian: a &struct drm_tt_dump, then sections. Skip types and
 * trailing bytes that you do not know, and take missing bytes for zero; the
 * version changes only if that would mislead. A program comes before the tiles
 * that run it, and a tile before its own sections. States, waits and faults have
 * the numbers of firmware/abi/watch.h, which never change. Most of a dump is
 * what kernels wrote, so trust none of it.
 */

#define DRM_TT_DUMP_MAGIC	"tt_dump"
#define DRM_TT_DUMP_VERSION	1

/* The firmware did not answer, so there are no tiles. */
#define DRM_TT_DUMP_NO_EVIDENCE	(1 << 0)

/**
 * struct drm_tt_dump - Begins a dump
 * @magic: DRM_TT_DUMP_MAGIC
 * @version: DRM_TT_DUMP_VERSION
 * @size: bytes in the whole dump
 * @sections: offset of the first section
 * @flags: DRM_TT_DUMP_*
 * @arch: &enum drm_tt_arch
 * @cause: &enum drm_tt_dump_cause
 * @time_ns: CLOCK_REALTIME
 * @pci_address: as in sysfs
 * @seq: the job that failed; this and what follows are zero in a live dump
 * @timeout_ms: its time limit
 * @pid: the process that opened its file, as the initial namespace knows it
 * @command: that process's name
 * @deadlock_x: column of the tile on which a deadlock was proven
 * @deadlock_y: its row
 * @pad: zero
 */
struct drm_tt_dump {
	char magic[8];
	__u32 version;
	__u32 size;
	__u32 sections;
	__u32 flags;
	__u32 arch;
	__u32 cause;
	__u64 time_ns;
	char pci_address[16];
	__u64 seq;
	__u32 timeout_ms;
	__u32 pid;
	char command[16];
	__u8 deadlock_x;
	__u8 deadlock_y;
	__u8 pad[6];
};

enum drm_tt_dump_cause {
	DRM_TT_CAUSE_LIVE,
	DRM_TT_CAUSE_TIMEOUT,
	DRM_TT_CAUSE_DEADLOCK,
	DRM_TT_CAUSE_FAULT,
	DRM_TT_CAUSE_FIRMWARE,
};

enum drm_tt_section_type {
	DRM_TT_SECTION_PROGRAM = 1,
	DRM_TT_SECTION_TILE,
	DRM_TT_SECTION_CORE,
	DRM_TT_SECTION_TEXT,
	DRM_TT_SECTION_VALUES,
	DRM_TT_SECTION_CB,
	DRM_TT_SECTION_NOC,
};

/**
 * struct drm_tt_section - Begins each section of a dump
 * @type: &enum drm_tt_section_type, which names the struct drm_tt_dump_* that follows
 * @size: bytes that follow; a multiple of 4
 */
struct drm_tt_section {
	__u32 type;
	__u32 size;
};

/**
 * struct drm_tt_dump_program - A program that some tile runs
 * @id: tells programs apart, card-wide
 * @entry: L1 address of each core's kernel, or 0
 * @name: as it was created
 * @origins: as it was created. For each core libtt gives four NUL-terminated
 *	strings: the kernel's name, its build id in hex, the path of a file that
 *	contains its ELF, and "c" if it was built with checks
 */
struct drm_tt_dump_program {
	__u32 id;
	__u32 entry[DRM_TT_NUM_CORES];
	char name[DRM_TT_PROGRAM_NAME_SIZE];
	char origins[];
};

/**
 * struct drm_tt_dump_tile - A tile of a launch
 * @x: column
 * @y: row
 * @noc_x: NoC coordinate
 * @noc_y: NoC coordinate
 * @program: its id; if the dump has no such program, a kernel overwrote this
 * @queue: the card's number for the queue, as in debugfs
 */
struct drm_tt_dump_tile {
	__u8 x;
	__u8 y;
	__u8 noc_x;
	__u8 noc_y;
	__u32 program;
	__u32 queue;
};

#define DRM_TT_DUMP_CORE_HAS_VALUE	(1 << 0)	/* @value and @limit are valid */
#define DRM_TT_DUMP_CORE_IN_OPERATION	(1 << 1)	/* of the compute library */

/**
 * struct drm_tt_dump_core - A core of the last tile, if it has a kernel
 * @core: &enum drm_tt_core
 * @flags: DRM_TT_DUMP_CORE_*
 * @state: enum tt_core_state
 * @pc: L1 address of its wait or fault, or of where it was last seen, or 0
 * @waypoint: up to four characters, the first in the low byte
 * @wait: enum tt_wait_kind, which gives the next four their meaning
 * @wait_on: a circular buffer, or an address
 * @wait_for: the pages or the value that it wants
 * @value: the pages that the buffer holds, or the word at the address
 * @limit: the buffer's capacity, or 1 + the index of the semaphore at the address
 * @stack_used: bytes, if its kernel was built with checks
 * @stack_size: likewise
 * @fault: enum tt_core_fault
 * @detail: what that kind of fault says
 * @deferred: its pops or pushes of the buffer that @value includes, but that the
 *	coprocessor has yet to carry out
 */
struct drm_tt_dump_core {
	__u32 core;
	__u32 flags;
	__u32 state;
	__u32 pc;
	__u32 waypoint;
	__u32 wait;
	__u32 wait_on;
	__u32 wait_for;
	__u32 value;
	__u32 limit;
	__u32 stack_used;
	__u32 stack_size;
	__u32 fault;
	__u32 detail[6];
	__u32 deferred;
};

/**
 * struct drm_tt_dump_text - A failed assertion of the last tile's program; it comes once
 * @address: in L1, as the fault gives it
 * @text: the file and the expression, each NUL-terminated unless cut short
 */
struct drm_tt_dump_text {
	__u32 address;
	char text[];
};

/**
 * struct drm_tt_dump_values - The last core's ring of recent values
 * @total: how many it has ever noted
 * @values: the latest, newest first
 */
struct drm_tt_dump_values {
	__u32 total;
	__u32 values[];
};

/**
 * struct drm_tt_dump_cb - A circular buffer of the last tile
 * @index: which
 * @capacity: pages
 * @pushed: pages, modulo 65536
 * @popped: likewise
 *
 * Of tiles in the same state, only the first has these and &struct drm_tt_dump_noc.
 */
struct drm_tt_dump_cb {
	__u16 index;
	__u16 capacity;
	__u16 pushed;
	__u16 popped;
};

/**
 * struct drm_tt_dump_noc - The last tile's unicasts under way, with transaction id 0
 * @unanswered: requests on each NoC
 * @unsent: writes on each NoC that are still reading their source
 */
struct drm_tt_dump_noc {
	__u16 unanswered[2];
	__u16 unsent[2];
};

#define DRM_TT_NAMES_VERSION	1

#define DRM_TT_NAMES_PRINT	(1 << 0)	/* the program prints, so collect its records */

/**
 * struct drm_tt_names - Begins a program's name table
 * @version: DRM_TT_NAMES_VERSION
 * @flags: DRM_TT_NAMES_*
 * @kernels: for each &enum drm_tt_core
 * @kernels.offset: of its &struct drm_tt_name entries, a multiple of 4. The
 *	kernel's records name an entry by its distance from there
 * @kernels.size: their bytes, at most 1 MiB
 * @kernels.source: offset of the name of its source file, NUL-terminated, or 0
 */
struct drm_tt_names {
	__u32 version;
	__u32 flags;
	struct {
		__u32 offset;
		__u32 size;
		__u32 source;
	} kernels[DRM_TT_NUM_CORES];
};

enum drm_tt_name_type {
	DRM_TT_NAME_PROFILE = 1,
	DRM_TT_NAME_PRINT,
};

/**
 * struct drm_tt_name - A zone's name or a print's format
 * @size: bytes in the entry, a multiple of 4
 * @type: &enum drm_tt_name_type
 * @line: where it stands in its source file
 * @text: the name or format, then the file's name, each NUL-terminated
 */
struct drm_tt_name {
	__u16 size;
	__u16 type;
	__u32 line;
	char text[];
};

/**
 * DOC: Records
 *
 * A file's records are one stream, which explains itself: it begins with a
 * VERSION, and a NAME comes before any record that uses it. One core's records
 * are in the order written, and a span is written when it ends. Skip types and
 * trailing bytes that you do not know.
 *
 * The driver holds DRM_TT_RECORDS_BUFFER_SIZE bytes for a file. When those are
 * full it leaves records on the card while the file is being read, where prints
 * wait and the profiler drops. If no read has come for 2 s, it drops. Every
 * loss is counted, and the starts and ends of kernels are the last to go.
 */

#define DRM_TT_RECORDS_VERSION		1
#define DRM_TT_RECORDS_BUFFER_SIZE	(16 << 20)
#define DRM_TT_RECORD_MAX_SIZE		(128 << 10)
#define DRM_TT_RECORD_NO_NAME		0xffffffff

/**
 * enum drm_tt_record_type - What a record's value and its further bytes mean
 * @DRM_TT_RECORD_VERSION: the value is DRM_TT_RECORDS_VERSION
 * @DRM_TT_RECORD_NAME: defines its name, anew if it was in use; &struct drm_tt_record_name
 * @DRM_TT_RECORD_CLOCK: the value is CLOCK_MONOTONIC at that cycle. Interpolate
 *	between samples: the clock's rate varies
 * @DRM_TT_RECORD_FLUSHED: the value is the last ticket whose records have all
 *	come. The launch is 1 if a job that records was still unfinished, or else 0
 * @DRM_TT_RECORD_DROPPED: the value counts profiler records that were lost
 * @DRM_TT_RECORD_PRINTS_DROPPED: the value counts prints that were lost
 * @DRM_TT_RECORD_START: a kernel has started
 * @DRM_TT_RECORD_KERNEL: a span: a kernel has ended; &struct drm_tt_record_kernel
 * @DRM_TT_RECORD_DISPATCH: a span, from the dispatcher's taking up a launch to
 *	its start on its first tile
 * @DRM_TT_RECORD_ZONE: a span
 * @DRM_TT_RECORD_WAIT: a span in which a core waited
 * @DRM_TT_RECORD_SUM: the value is the cycles of many zones; &struct drm_tt_record_sum
 * @DRM_TT_RECORD_EVENT: the value is the event's number
 * @DRM_TT_RECORD_DATA: the value is the kernel's own
 * @DRM_TT_RECORD_NOC: the value is a transfer's bytes; &struct drm_tt_record_noc
 * @DRM_TT_RECORD_PRINT: its name is the format, and the value counts the bytes of
 *	&struct drm_tt_print_arg that follow
 * @DRM_TT_RECORD_USER: the driver never uses this type or a later one
 *
 * The value of a span is its length in cycles.
 */
enum drm_tt_record_type {
	DRM_TT_RECORD_VERSION,
	DRM_TT_RECORD_NAME,
	DRM_TT_RECORD_CLOCK,
	DRM_TT_RECORD_FLUSHED,
	DRM_TT_RECORD_DROPPED,
	DRM_TT_RECORD_PRINTS_DROPPED,
	DRM_TT_RECORD_START,
	DRM_TT_RECORD_KERNEL,
	DRM_TT_RECORD_DISPATCH,
	DRM_TT_RECORD_ZONE,
	DRM_TT_RECORD_WAIT,
	DRM_TT_RECORD_SUM,
	DRM_TT_RECORD_EVENT,
	DRM_TT_RECORD_DATA,
	DRM_TT_RECORD_NOC,
	DRM_TT_RECORD_PRINT,
	DRM_TT_RECORD_USER = 128,
};

/**
 * struct drm_tt_record - Begins every record
 * @size: bytes, with what follows; a multiple of 8
 * @type: &enum drm_tt_record_type
 * @core: &enum drm_tt_core
 * @x: the tile's column
 * @y: its row
 * @name: a small number that a NAME has defined, or DRM_TT_RECORD_NO_NAME
 * @launch: counts the card's launches; 0 in a print
 * @cycles: the card's counter, at the start of a span
 * @value: see &enum drm_tt_record_type
 */
struct drm_tt_record {
	__u32 size;
	__u8 type;
	__u8 core;
	__u8 x;
	__u8 y;
	__u32 name;
	__u32 launch;
	__u64 cycles;
	__u64 value;
};

enum drm_tt_wait_reason {
	DRM_TT_WAITS_NOT,
	DRM_TT_WAITS_CB_DATA,
	DRM_TT_WAITS_CB_SPACE,
	DRM_TT_WAITS_PEER,	/* for a semaphore or a remote circular buffer */
	DRM_TT_WAITS_NOC,
	DRM_TT_WAITS_OTHER,
};

/**
 * struct drm_tt_record_name - What a name stands for
 * @program: tells programs apart, card-wide
 * @line: in the source file, or 0
 * @waits: &enum drm_tt_wait_reason
 * @cb: the circular buffer that is waited for
 * @text: the program's name, the name or format, and the source file, each NUL-terminated
 */
struct drm_tt_record_name {
	__u32 program;
	__u32 line;
	__u32 waits;
	__u32 cb;
	char text[];
};

/**
 * struct drm_tt_record_kernel - The firmware's time around a kernel
 * @before: cycles
 * @after: cycles, in which a compute core's queued instructions finish
 */
struct drm_tt_record_kernel {
	__u32 before;
	__u32 after;
};

/**
 * struct drm_tt_record_sum - What a sum is made of
 * @repeats: zones
 * @longest: cycles in the longest, or 2^32 - 1 if it had more
 */
struct drm_tt_record_sum {
	__u32 repeats;
	__u32 longest;
};

/**
 * struct drm_tt_record_noc - A NoC request
 * @noc: 0 or 1
 * @x: NoC position of the other end, or of a multicast's last receiver
 * @y: likewise
 * @first_x: of a multicast's first receiver, or equal to @x
 * @first_y: likewise
 * @pad: zero
 * @remote: low 32 bits of the address there
 * @local: address in this tile's L1
 */
struct drm_tt_record_noc {
	__u8 noc;
	__u8 x;
	__u8 y;
	__u8 first_x;
	__u8 first_y;
	__u8 pad[3];
	__u32 remote;
	__u32 local;
};

enum drm_tt_print_kind {
	DRM_TT_PRINT_INT32,
	DRM_TT_PRINT_INT64,
	DRM_TT_PRINT_FLOAT,
	DRM_TT_PRINT_DOUBLE,
	/* For these, low counts bytes that follow, padded to 12. High is 1 if there were more. */
	DRM_TT_PRINT_STRING,
	DRM_TT_PRINT_INT32S,
	DRM_TT_PRINT_FLOATS,
};

/**
 * struct drm_tt_print_arg - An argument of a print, as the card wrote it: trust none of it
 * @kind: &enum drm_tt_print_kind
 * @low: its low 32 bits
 * @high: its high 32 bits
 */
struct drm_tt_print_arg {
	__u32 kind;
	__u32 low;
	__u32 high;
};

/* Fetch all that the card has recorded by now, and mark its end with a FLUSHED record. */
#define DRM_TT_READ_FLUSH	(1 << 0)
/* Add a CLOCK record, so that no earlier cycle maps to a time after this call. */
#define DRM_TT_READ_CLOCK	(1 << 1)

/**
 * struct drm_tt_read_records - Collect this file's profiler and print records
 * @error: see Conventions
 * @data: receives whole records
 * @size: bytes at @data: at least DRM_TT_RECORD_MAX_SIZE, or 0 to read nothing
 * @flags: DRM_TT_READ_*
 * @deadline_ns: as in &struct drm_tt_wait; at the deadline the call succeeds with none
 * @filled: out: bytes stored
 * @ticket: out: with DRM_TT_READ_FLUSH, the value that FLUSHED will reach
 *
 * The call returns as soon as there is a record.
 */
struct drm_tt_read_records {
	__u64 error;
	__u64 data;
	__u32 size;
	__u32 flags;
	__s64 deadline_ns;
	__u32 filled;
	__u32 ticket;
};

#if defined(__cplusplus)
}
#endif

#endif
