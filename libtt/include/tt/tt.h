/* SPDX-License-Identifier: MIT */
#ifndef TT_TT_H
#define TT_TT_H

#include <stddef.h>
#include <stdint.h>

#include "profile.h"
#include "report.h"
#include "tt_accel.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Conventions
 *
 * A function that returns int gives 0 or a negative errno, unless it says
 * otherwise, and after a failure tt_error() says what was wrong. The errors are
 * those of the uapi. In every configuration struct, zero means the default.
 *
 * Any thread may use a device and its buffers, programs and recordings. A queue
 * or a batch is used by one thread at a time, except for tt_cancel().
 * A child of fork() should open the card again, since a device's queues and
 * threads stay the parent's. Destroying NULL does nothing.
 */

struct tt_device;
struct tt_queue;
struct tt_buffer;
struct tt_program;
struct tt_batch;
struct tt_recording;

/**
 * tt_error() - Say why this thread's last failed call failed
 *
 * Return: a sentence without a newline, valid until the thread's next call.
 */
const char *tt_error(void);

/* Devices */

#define TT_OPEN_IOCTL		(1 << 0)
#define TT_OPEN_IO_URING	(1 << 1)

/**
 * tt_device_count() - Count the cards that have a device node here
 *
 * A node that the process's cgroup bars, as under Slurm, does not count.
 *
 * Return: how many.
 */
unsigned int tt_device_count(void);

/**
 * tt_open() - Open a card
 * @name: an index below tt_device_count(), such as "1"; a PCI address, such as
 *	"0000:03:00.0"; a device node; or NULL for $TT_DEVICE, or else the first card
 * @flags: 0 for io_uring where it is allowed, unless $TT_IOCTL is 1; TT_OPEN_IOCTL for
 *	ioctls; or TT_OPEN_IO_URING for io_uring, without which tt_queue_create() then fails
 * @dev: receives the device
 *
 * Return: 0, or -ENODEV if there is no such card.
 */
int tt_open(const char *name, uint32_t flags, struct tt_device **dev);

/**
 * tt_close() - Stop a device's unfinished jobs, and destroy it with all its objects
 * @dev: the device
 */
void tt_close(struct tt_device *dev);

/**
 * tt_device_fd() - Get the DRM file, for libdrm's syncobj calls
 * @dev: the device
 *
 * Return: a descriptor that the device owns.
 */
int tt_device_fd(const struct tt_device *dev);

/**
 * tt_device_info() - Get the facts that never change
 * @dev: the device
 *
 * Return: a struct that lasts as long as the device.
 */
const struct drm_tt_device *tt_device_info(const struct tt_device *dev);

/**
 * tt_device_limits() - Get the most that can be asked for
 * @dev: the device
 *
 * Return: a struct that lasts as long as the device.
 */
const struct drm_tt_limits *tt_device_limits(const struct tt_device *dev);

/**
 * tt_device_status() - Read free memory, owner, counters and the last fault
 * @dev: the device
 * @status: receives them
 *
 * Return: 0 or a negative errno.
 */
int tt_device_status(struct tt_device *dev, struct drm_tt_status *status);

/**
 * tt_device_clock() - Sample the card's cycle counter beside the host's clock
 * @dev: the device
 * @clock: receives the sample
 *
 * Return: 0 or a negative errno.
 */
int tt_device_clock(struct tt_device *dev, struct drm_tt_clock *clock);

/**
 * tt_arch_name() - Name a chip
 * @arch: &enum drm_tt_arch
 *
 * Return: "blackhole", "wormhole" or "unknown".
 */
const char *tt_arch_name(uint32_t arch);

/**
 * tt_claim() - Keep the card for this device alone, or share it again
 * @dev: the device
 * @flags: 0, or DRM_TT_CLAIM_RELEASE
 *
 * Return: 0, or -EBUSY if others are using it.
 */
int tt_claim(struct tt_device *dev, uint32_t flags);

/**
 * tt_reset() - Reset the card, failing every unfinished job; needs CAP_SYS_ADMIN
 * @dev: the device
 * @level: how much to reset
 *
 * Return: 0 or a negative errno.
 */
int tt_reset(struct tt_device *dev, enum drm_tt_reset_level level);

/* Tiles and work splitting */

/**
 * tt_tiles() - Name a rectangle of worker tiles, which are numbered row by row
 * @x: first column
 * @y: first row
 * @width: columns
 * @height: rows
 *
 * Return: the rectangle. A value too large for it stays too large for any grid.
 */
struct drm_tt_tiles tt_tiles(uint32_t x, uint32_t y, uint32_t width, uint32_t height);

/**
 * tt_all_tiles() - Name the whole grid
 * @dev: the device
 *
 * Return: the rectangle.
 */
struct drm_tt_tiles tt_all_tiles(const struct tt_device *dev);

/**
 * tt_tiles_for() - Choose a rectangle for a number of workers
 * @dev: the device
 * @count: workers wanted
 *
 * Return: the smallest rectangle at (0, 0) with at least @count tiles, or the whole grid.
 */
struct drm_tt_tiles tt_tiles_for(const struct tt_device *dev, uint64_t count);

/**
 * tt_tiles_count() - Count a rectangle's tiles
 * @tiles: the rectangle
 *
 * Return: how many.
 */
static inline uint32_t tt_tiles_count(struct drm_tt_tiles tiles)
{
	return (uint32_t)tiles.width * tiles.height;
}

/**
 * struct tt_range - Consecutive units of work
 * @first: the first
 * @count: how many
 */
struct tt_range {
	uint32_t first;
	uint32_t count;
};

/**
 * tt_split_work() - Deal units to workers in runs that differ by at most one
 * @units: how many in all
 * @workers: how many share them
 * @worker: whose run to give; one at or past @workers gets none
 *
 * Return: the run.
 */
struct tt_range tt_split_work(uint32_t units, uint32_t workers, uint32_t worker);

/* Data formats and the tile layout */

/**
 * enum tt_format - A data format, by the chip's code
 * @TT_FORMAT_FP32: IEEE single precision; as zero, it is the default
 * @TT_FORMAT_BF16: the upper half of that
 * @TT_FORMAT_BFP8: a sign and seven bits, with an exponent that 16 values share
 * @TT_FORMAT_INT32: a 32-bit integer
 *
 * A data tile is TT_TILE_VALUES values: a square of TT_TILE_SIDE, stored as four
 * 16x16 faces.
 */
enum tt_format {
	TT_FORMAT_FP32 = 0,
	TT_FORMAT_BF16 = 5,
	TT_FORMAT_BFP8 = 6,
	TT_FORMAT_INT32 = 8,
};

#define TT_TILE_SIDE	32
#define TT_TILE_VALUES	1024

/**
 * tt_tile_size() - Get the size of a data tile
 * @format: its format
 *
 * Return: bytes, or 0 for an unknown format.
 */
uint32_t tt_tile_size(enum tt_format format);

/**
 * tt_tilized_count() - Count the data tiles of a padded matrix
 * @rows: of values
 * @columns: of values
 *
 * Return: how many.
 */
size_t tt_tilized_count(size_t rows, size_t columns);

/**
 * tt_float_to_bf16() - Round to the nearest bf16, ties to even; NaN stays NaN
 * @value: the float
 *
 * Return: its bits.
 */
uint16_t tt_float_to_bf16(float value);

/**
 * tt_bf16_to_float() - Widen a bf16
 * @bits: the bf16
 *
 * Return: its exact value.
 */
float tt_bf16_to_float(uint16_t bits);

/**
 * tt_encode_tiles() - Convert values to a format, keeping their order
 * @tiles: receives @count * tt_tile_size() bytes
 * @format: of @tiles
 * @values: @count * TT_TILE_VALUES floats, or int32_t for TT_FORMAT_INT32
 * @count: tiles
 *
 * Return: 0, or -EINVAL for an unknown format.
 */
int tt_encode_tiles(void *tiles, enum tt_format format, const void *values, size_t count);

/**
 * tt_decode_tiles() - Undo tt_encode_tiles()
 * @values: receives @count * TT_TILE_VALUES values
 * @format: of @tiles
 * @tiles: the tiles
 * @count: how many
 *
 * Return: 0, or -EINVAL for an unknown format.
 */
int tt_decode_tiles(void *values, enum tt_format format, const void *tiles, size_t count);

/**
 * tt_tilize() - Convert row-major matrices to tiles, padding each with zeros
 * @tiles: receives @planes * tt_tilized_count() tiles, by plane, tile row and tile column
 * @format: of @tiles
 * @values: floats, or int32_t for TT_FORMAT_INT32
 * @planes: matrices
 * @rows: in each
 * @columns: in each
 *
 * Return: 0, or -EINVAL for an unknown format.
 */
int tt_tilize(void *tiles, enum tt_format format, const void *values, size_t planes, size_t rows,
	      size_t columns);

/**
 * tt_untilize() - Undo tt_tilize(), dropping the padding
 * @values: receives @planes * @rows * @columns values
 * @format: of @tiles
 * @tiles: the tiles
 * @planes: matrices
 * @rows: in each
 * @columns: in each
 *
 * Return: 0, or -EINVAL for an unknown format.
 */
int tt_untilize(void *values, enum tt_format format, const void *tiles, size_t planes, size_t rows,
		size_t columns);

/* Buffers */

/**
 * struct tt_buffer_config - What a buffer is, as in &struct drm_tt_bo_create
 * @size: bytes
 * @memory: DRAM (the default), L1 or host
 * @page_size: bytes per page; a host buffer may have 0
 * @tiles: L1: the tiles that are its banks
 * @first_bank: DRAM: the first bank
 * @num_banks: DRAM: how many, or 0 for all from @first_bank
 * @row_pages: 0 to interleave. Otherwise it is a sharded matrix with this many pages in a row
 * @shard_rows: rows of pages in a shard
 * @shard_columns: columns of pages in a shard
 */
struct tt_buffer_config {
	uint64_t size;
	enum drm_tt_memory memory;
	uint32_t page_size;
	struct drm_tt_tiles tiles;
	uint32_t first_bank;
	uint32_t num_banks;
	uint32_t row_pages;
	uint32_t shard_rows;
	uint32_t shard_columns;
};

/**
 * tt_buffer_create() - Create a buffer, which reads as zero
 * @dev: the device
 * @config: what it is
 * @buffer: receives it
 *
 * Return: 0, or -ENOSPC if the card's memory is used up.
 */
int tt_buffer_create(struct tt_device *dev, const struct tt_buffer_config *config,
		     struct tt_buffer **buffer);

/**
 * tt_buffer_destroy() - Destroy a buffer; work that is already submitted can still use it
 * @buffer: the buffer
 */
void tt_buffer_destroy(struct tt_buffer *buffer);

/**
 * tt_buffer_info() - Get a buffer's handle, size and address
 * @buffer: the buffer
 *
 * Return: a struct that lasts as long as the buffer.
 */
const struct drm_tt_bo_info *tt_buffer_info(const struct tt_buffer *buffer);

/**
 * tt_buffer_accessor() - Store the kernel arguments from which a TensorAccessor is made
 * @buffer: the buffer
 * @words: receives DRM_TT_ACCESSOR_WORDS words
 *
 * Return: the word after them.
 */
uint32_t *tt_buffer_accessor(const struct tt_buffer *buffer, uint32_t *words);

/**
 * tt_buffer_map() - Map a host buffer, until it is destroyed
 * @buffer: the buffer
 * @data: receives its address
 *
 * Return: 0 or a negative errno.
 */
int tt_buffer_map(struct tt_buffer *buffer, void **data);

/**
 * tt_buffer_export() - Share a host buffer as a dma-buf
 * @buffer: the buffer
 *
 * Return: a new descriptor, or a negative errno.
 */
int tt_buffer_export(struct tt_buffer *buffer);

/**
 * tt_buffer_import() - Use a dma-buf as a host buffer
 * @dev: the device
 * @fd: the dma-buf, which the caller may then close
 * @buffer: receives the buffer; destroy it once for each import
 *
 * Return: 0 or a negative errno; -ERANGE if the card cannot reach the memory without an IOMMU.
 */
int tt_buffer_import(struct tt_device *dev, int fd, struct tt_buffer **buffer);

/**
 * tt_write() - Copy memory to a buffer after the queue's earlier jobs, and wait
 * @queue: the queue
 * @buffer: the buffer
 * @offset: bytes into it
 * @data: any readable memory
 * @size: any number of bytes, whatever the memlock limit
 *
 * Signals do not interrupt it, since the card is using @data.
 *
 * Return: 0, or an error as from tt_submit() or tt_wait().
 */
int tt_write(struct tt_queue *queue, struct tt_buffer *buffer, uint64_t offset, const void *data,
	     size_t size);

/**
 * tt_read() - Copy from a buffer to memory, like tt_write()
 * @queue: the queue
 * @buffer: the buffer
 * @offset: bytes into it
 * @data: any writable memory
 * @size: bytes
 *
 * Return: 0, or an error as from tt_submit() or tt_wait().
 */
int tt_read(struct tt_queue *queue, struct tt_buffer *buffer, uint64_t offset, void *data,
	    size_t size);

/* Programs */

/**
 * struct tt_kernel - What tt-cc made from one source file
 * @path: its file, or with @data a name for messages; all zero means no kernel
 * @data: its bytes, or NULL to read @path
 * @end: just past its bytes
 * @file: with @data, a file that contains them too, where reports find source lines. It may
 *	be NULL if they are embedded in the program or one of its libraries
 */
struct tt_kernel {
	const char *path;
	const void *data;
	const void *end;
	const char *file;
};

/**
 * TT_EMBED_KERNEL() - Build a compiled kernel into the host program, at file scope
 * @name: of the static &struct tt_kernel to define
 * @file: a string literal; the assembler looks for it in the folders given by -Wa,-I
 */
#define TT_EMBED_KERNEL(name, file)							\
	__asm__(".pushsection .rodata\n.balign 8\n"					\
		"tt_kernel_" #name ": .incbin \"" file "\"\n"				\
		"tt_kernel_end_" #name ":\n.popsection");				\
	extern const char tt_kernel_##name[] __attribute__((visibility("hidden")));	\
	extern const char tt_kernel_end_##name[] __attribute__((visibility("hidden")));	\
	static const struct tt_kernel name = { file, tt_kernel_##name,			\
					       tt_kernel_end_##name, NULL }

/**
 * struct tt_cb - A circular buffer
 * @index: below DRM_TT_MAX_CBS
 * @format: of its data
 * @num_pages: its depth
 * @page_size: bytes, or 0 for one tile of @format
 * @buffer: NULL to have it placed, or an L1 buffer that it lies on
 * @offset: within each tile's part of @buffer
 */
struct tt_cb {
	uint32_t index;
	enum tt_format format;
	uint32_t num_pages;
	uint32_t page_size;
	struct tt_buffer *buffer;
	uint32_t offset;
};

#define TT_PROGRAM_CHECK	(1 << 0)

/**
 * struct tt_program_config - What runs on each tile of a launch
 * @name: for profiles and reports; the default is the first kernel's
 * @brisc: a data movement kernel, or none
 * @ncrisc: likewise
 * @compute: a compute kernel, or none
 * @cbs: circular buffers
 * @semaphores: the value of each when a launch starts, or NULL for zeros
 * @num_cbs: how many
 * @num_semaphores: how many
 * @flags: 0, or TT_PROGRAM_CHECK to run the checked build of each kernel, which
 *	tt-cc --check or --with-check makes
 */
struct tt_program_config {
	const char *name;
	struct tt_kernel brisc;
	struct tt_kernel ncrisc;
	struct tt_kernel compute;
	const struct tt_cb *cbs;
	const uint32_t *semaphores;
	uint32_t num_cbs;
	uint32_t num_semaphores;
	uint32_t flags;
};

/**
 * tt_program_create() - Check a program and upload it
 * @dev: the device
 * @config: what it is; not needed afterwards
 * @program: receives it
 *
 * Return: 0; -ENOEXEC for a kernel that is damaged or built for another chip,
 * core or a newer ABI; -EINVAL for kernels that cannot share the NoCs; or
 * another negative errno.
 */
int tt_program_create(struct tt_device *dev, const struct tt_program_config *config,
		      struct tt_program **program);

/**
 * tt_program_destroy() - Destroy a program; work that is already submitted can still use it
 * @program: the program
 */
void tt_program_destroy(struct tt_program *program);

/**
 * tt_program_handle() - Get a program's handle, for using the uapi directly
 * @program: the program
 *
 * Return: the handle.
 */
uint32_t tt_program_handle(const struct tt_program *program);

/* Batches */

/**
 * struct tt_args - One kernel's arguments, in 32-bit words
 * @common: for get_common_arg_val()
 * @per_tile: for get_arg_val(): @num_per_tile words for the first tile, then for the next...
 * @num_common: words at @common
 * @num_per_tile: words for each tile
 */
struct tt_args {
	const uint32_t *common;
	const uint32_t *per_tile;
	uint32_t num_common;
	uint32_t num_per_tile;
};

/**
 * struct tt_launch - A run of a program
 * @program: the program
 * @tiles: where
 * @brisc: that kernel's arguments
 * @ncrisc: likewise
 * @compute: likewise
 * @flags: DRM_TT_OP_INDEPENDENT, DRM_TT_OP_GROUP and DRM_TT_OP_PROFILE.
 *	TT_PROFILE=1 in the environment sets the last on every launch
 */
struct tt_launch {
	struct tt_program *program;
	struct drm_tt_tiles tiles;
	struct tt_args brisc;
	struct tt_args ncrisc;
	struct tt_args compute;
	uint32_t flags;
};

/**
 * tt_batch_create() - Create an empty list of operations
 * @dev: the device
 * @batch: receives it
 *
 * A batch can be submitted any number of times, to any of the device's queues.
 * It keeps a copy of all arguments, but does not hold the buffers, programs,
 * recordings and queues that it names: once one is destroyed, clear the batch.
 * If adding to it fails, so does submitting or recording it, with the same
 * error, so it is enough to check that.
 *
 * Return: 0 or -ENOMEM.
 */
int tt_batch_create(struct tt_device *dev, struct tt_batch **batch);

/**
 * tt_batch_destroy() - Destroy a batch; jobs made from it run on
 * @batch: the batch
 */
void tt_batch_destroy(struct tt_batch *batch);

/**
 * tt_batch_clear() - Make a batch as new, keeping its memory for reuse
 * @batch: the batch
 */
void tt_batch_clear(struct tt_batch *batch);

/**
 * tt_batch_set_timeout() - Set the time limit of the jobs made from a batch
 * @batch: the batch
 * @timeout_ms: counted from the job's start, or 0 for the queue's
 */
void tt_batch_set_timeout(struct tt_batch *batch, uint32_t timeout_ms);

/**
 * tt_batch_launch() - Add a launch
 * @batch: the batch
 * @launch: the launch
 *
 * Return: 0 or a negative errno.
 */
int tt_batch_launch(struct tt_batch *batch, const struct tt_launch *launch);

/**
 * tt_batch_copy() - Add a copy between buffers, of which one is on the card
 * @batch: the batch
 * @dst: to this buffer
 * @dst_offset: bytes into it
 * @src: from this one
 * @src_offset: bytes into it
 * @size: bytes
 * @flags: 0 or DRM_TT_OP_INDEPENDENT
 *
 * Return: 0 or a negative errno.
 */
int tt_batch_copy(struct tt_batch *batch, struct tt_buffer *dst, uint64_t dst_offset,
		  struct tt_buffer *src, uint64_t src_offset, uint64_t size, uint32_t flags);

/**
 * tt_batch_write() - Add a copy from memory to a buffer on the card
 * @batch: the batch
 * @dst: the buffer
 * @offset: bytes into it
 * @data: belongs to the card until the job ends, and is pinned under the memlock limit
 * @size: bytes
 * @flags: 0 or DRM_TT_OP_INDEPENDENT
 *
 * Return: 0 or a negative errno.
 */
int tt_batch_write(struct tt_batch *batch, struct tt_buffer *dst, uint64_t offset,
		   const void *data, size_t size, uint32_t flags);

/**
 * tt_batch_read() - Add a copy from a buffer on the card to memory
 * @batch: the batch
 * @src: the buffer
 * @offset: bytes into it
 * @data: as for tt_batch_write()
 * @size: bytes
 * @flags: 0 or DRM_TT_OP_INDEPENDENT
 *
 * Return: 0 or a negative errno.
 */
int tt_batch_read(struct tt_batch *batch, struct tt_buffer *src, uint64_t offset, void *data,
		  size_t size, uint32_t flags);

/**
 * tt_batch_fill() - Add a fill with a word
 * @batch: the batch
 * @dst: the buffer
 * @offset: bytes into it
 * @pattern: unless its four bytes are equal, offset, size and page size are multiples of 4
 * @size: bytes
 * @flags: 0 or DRM_TT_OP_INDEPENDENT
 *
 * Return: 0 or a negative errno.
 */
int tt_batch_fill(struct tt_batch *batch, struct tt_buffer *dst, uint64_t offset, uint32_t pattern,
		  uint64_t size, uint32_t flags);

/**
 * tt_batch_timestamp() - Add a store of the card's 64-bit cycle counter
 * @batch: the batch
 * @dst: the buffer
 * @offset: bytes into it
 *
 * Return: 0 or a negative errno.
 */
int tt_batch_timestamp(struct tt_batch *batch, struct tt_buffer *dst, uint64_t offset);

/**
 * tt_batch_signal() - Add a step that sets the counter of the queue that runs it
 * @batch: the batch
 * @value: the counter's new value
 *
 * Return: 0 or a negative errno.
 */
int tt_batch_signal(struct tt_batch *batch, uint32_t value);

/**
 * tt_batch_wait() - Add a wait, on the card, for another queue's counter
 * @batch: the batch
 * @queue: a queue of the same device
 * @value: that its counter must reach, modulo 2^32
 *
 * Such a wait has no bound, so its job cannot signal a syncobj.
 *
 * Return: 0 or a negative errno.
 */
int tt_batch_wait(struct tt_batch *batch, struct tt_queue *queue, uint32_t value);

/**
 * tt_batch_sync() - Make the whole job wait for a syncobj, or signal one when it ends
 * @batch: the batch
 * @syncobj: a handle of tt_device_fd()
 * @point: on its timeline, or 0 for a binary syncobj
 * @flags: 0 to wait, or DRM_TT_SYNC_SIGNAL
 *
 * Return: 0 or a negative errno.
 */
int tt_batch_sync(struct tt_batch *batch, uint32_t syncobj, uint64_t point, uint32_t flags);

/**
 * tt_batch_replay() - Add a run of a recording
 * @batch: the batch
 * @recording: the recording
 *
 * Return: 0 or a negative errno.
 */
int tt_batch_replay(struct tt_batch *batch, struct tt_recording *recording);

/**
 * tt_batch_set_args() - Add a change of a recorded launch's arguments, for later replays
 * @batch: the batch
 * @recording: the recording
 * @index: which of its operations
 * @launch: the launch as it was recorded, with new values. If all three
 *	kernels' common pointers, or all their per_tile pointers, are NULL, that part stays
 *
 * Return: 0 or a negative errno.
 */
int tt_batch_set_args(struct tt_batch *batch, struct tt_recording *recording, uint32_t index,
		      const struct tt_launch *launch);

/**
 * tt_recording_create() - Check a batch once and keep it on the card
 * @batch: launches, fills, timestamps and copies between buffers; not needed afterwards
 * @recording: receives the recording
 *
 * Return: 0 or a negative errno.
 */
int tt_recording_create(const struct tt_batch *batch, struct tt_recording **recording);

/**
 * tt_recording_destroy() - Destroy a recording; work that is already submitted can still use it
 * @recording: the recording
 */
void tt_recording_destroy(struct tt_recording *recording);

/**
 * tt_recording_handle() - Get a recording's handle, for using the uapi directly
 * @recording: the recording
 *
 * Return: the handle.
 */
uint32_t tt_recording_handle(const struct tt_recording *recording);

/* Queues */

/**
 * struct tt_queue_config - How a queue behaves
 * @ring_size: bytes, a power of two; it limits no job's size
 * @timeout_ms: time limit of jobs that set none
 * @spin_ns: how long its waits poll before they sleep
 */
struct tt_queue_config {
	uint32_t ring_size;
	uint32_t timeout_ms;
	uint32_t spin_ns;
};

/**
 * tt_queue_create() - Create a queue, whose jobs run in order
 * @dev: the device
 * @config: or NULL for the defaults
 * @queue: receives it
 *
 * Return: 0, or -EBUSY if the card serves someone else.
 */
int tt_queue_create(struct tt_device *dev, const struct tt_queue_config *config,
		    struct tt_queue **queue);

/**
 * tt_queue_destroy() - Cancel a queue's unfinished jobs and destroy it
 * @queue: the queue
 */
void tt_queue_destroy(struct tt_queue *queue);

/**
 * tt_queue_handle() - Get a queue's handle, for using the uapi directly
 * @queue: the queue
 *
 * Return: the handle.
 */
uint32_t tt_queue_handle(const struct tt_queue *queue);

/**
 * tt_queue_uses_io_uring() - Tell how a queue reaches the driver
 * @queue: the queue
 *
 * Return: 1 for io_uring, 0 for ioctls.
 */
int tt_queue_uses_io_uring(const struct tt_queue *queue);

/**
 * tt_submit() - Queue a batch as one job, whole or not at all
 * @queue: the queue
 * @batch: may be changed or submitted again at once
 * @seq: receives the job's number; may be NULL
 *
 * Return: 0; -EBUSY if the queue is full; the error of an earlier job that no
 * wait has returned yet; or the reason why an operation was refused.
 */
int tt_submit(struct tt_queue *queue, const struct tt_batch *batch, uint64_t *seq);

#define TT_FOREVER	INT64_MAX

/**
 * tt_deadline() - Make a deadline
 * @ms: milliseconds from now
 *
 * Return: nanoseconds of CLOCK_MONOTONIC.
 */
int64_t tt_deadline(uint32_t ms);

/**
 * tt_wait() - Sleep until a job has ended
 * @queue: its queue
 * @seq: its number, or 0 for the last one submitted
 * @deadline_ns: from tt_deadline(); TT_FOREVER; or 0 only to look
 *
 * Return: 0 if the job succeeded; -ETIME at the deadline or -EINTR after a
 * signal, and the job runs on; or its error, as in &struct drm_tt_wait.
 */
int tt_wait(struct tt_queue *queue, uint64_t seq, int64_t deadline_ns);

/**
 * tt_wait_fd() - Get a descriptor that polls readable once a job has ended
 * @queue: its queue
 * @seq: its number, or 0 for the last one submitted
 *
 * tt_wait() then gives the job's outcome at once. Destroying the queue ends the job too.
 *
 * Return: a new descriptor, which the caller closes, or a negative errno.
 */
int tt_wait_fd(struct tt_queue *queue, uint64_t seq);

/**
 * tt_submit_and_wait() - Submit a batch and wait for it, in one system call on io_uring
 * @queue: the queue
 * @batch: the batch
 *
 * Only the job's end, its time limit or tt_cancel() ends the wait; signals do not.
 *
 * Return: 0, or an error as from tt_submit() or tt_wait().
 */
int tt_submit_and_wait(struct tt_queue *queue, const struct tt_batch *batch);

/**
 * tt_run() - Submit one launch and wait for it, like tt_submit_and_wait()
 * @queue: the queue
 * @launch: the launch
 *
 * Return: 0, or an error as from tt_submit() or tt_wait().
 */
int tt_run(struct tt_queue *queue, const struct tt_launch *launch);

/**
 * tt_cancel() - Stop a queue's unfinished jobs, which fail with -ECANCELED
 * @queue: the queue; another thread may be waiting on it
 *
 * Return: 0 or a negative errno.
 */
int tt_cancel(struct tt_queue *queue);

#ifdef __cplusplus
}
#endif

#endif
