// SPDX-License-Identifier: MIT
/* Lists of operations, kept in the form that the driver reads, and recordings of them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

static void destroy_object(struct tt_object *object)
{
	tt_batch_destroy((struct tt_batch *)object);
}

int tt_batch_create(struct tt_device *dev, struct tt_batch **batch)
{
	*batch = calloc(1, sizeof(**batch));
	if (!*batch)
		return tt_fail_memory();
	tt_object_add(dev, &dev->objects, &(*batch)->object, destroy_object);
	return 0;
}

void tt_batch_release(struct tt_batch *batch)
{
	free(batch->ops.items);
	free(batch->words.items);
	free(batch->syncs.items);
}

void tt_batch_destroy(struct tt_batch *batch)
{
	if (!batch)
		return;
	tt_object_remove(&batch->object);
	tt_batch_release(batch);
	free(batch);
}

void tt_batch_clear(struct tt_batch *batch)
{
	batch->ops.count = 0;
	batch->words.count = 0;
	batch->syncs.count = 0;
	batch->timeout_ms = 0;
	batch->error = 0;
}

void tt_batch_set_timeout(struct tt_batch *batch, uint32_t timeout_ms)
{
	batch->timeout_ms = timeout_ms;
}

/* Keep the first failure, with the thread's message, for the submit to return. */
static __attribute__((cold)) int spoil(struct tt_batch *batch, int error)
{
	if (!batch->error) {
		batch->error = error;
		snprintf(batch->message, sizeof(batch->message), "%s", tt_error());
	}
	return error;
}

static __attribute__((cold)) int grow(struct tt_batch *batch, struct tt_vector *vector, size_t more,
				      size_t item_size)
{
	size_t capacity = MAX(2 * vector->capacity, vector->count + more + 15);
	void *items = reallocarray(vector->items, capacity, item_size);

	if (!items)
		return spoil(batch, tt_fail_memory());
	vector->items = items;
	vector->capacity = capacity;
	return 0;
}

static inline int reserve(struct tt_batch *batch, struct tt_vector *vector, size_t item_size)
{
	return vector->count < vector->capacity ? 0 : grow(batch, vector, 1, item_size);
}

/* Add a zeroed operation, or return NULL if the batch is spoiled for lack of memory. */
static inline struct drm_tt_op *add_op(struct tt_batch *batch, uint32_t type, uint32_t flags)
{
	struct drm_tt_op *op;

	if (reserve(batch, &batch->ops, sizeof(*op)))
		return NULL;
	op = (struct drm_tt_op *)batch->ops.items + batch->ops.count++;
	memset(op->words, 0, sizeof(op->words));
	op->type = type;
	op->flags = flags;
	return op;
}

/* A handle from another device would silently name something else here. */
static inline int check_owner(struct tt_batch *batch, const void *object, const char *what)
{
	if (object && ((const struct tt_object *)object)->dev == batch->object.dev)
		return 0;
	return spoil(batch, tt_fail(-EINVAL, "operation %zu: its %s %s", batch->ops.count, what,
				    object ? "belongs to another device" : "is NULL"));
}

static __attribute__((cold)) int grow_words(struct tt_batch *batch, size_t more)
{
	uint64_t old = (uintptr_t)batch->words.items, moved;
	struct drm_tt_op *op = batch->ops.items;
	int ret = grow(batch, &batch->words, more, sizeof(uint32_t));

	moved = (uintptr_t)batch->words.items - old;
	for (size_t i = 0; i < batch->ops.count; i++, op++) {
		struct drm_tt_args *args =
			op->type == DRM_TT_OP_LAUNCH ? &op->launch.args : &op->set_args.args;

		if (op->type != DRM_TT_OP_LAUNCH && op->type != DRM_TT_OP_SET_ARGS)
			continue;
		if (args->common)
			args->common += moved;
		if (args->per_tile)
			args->per_tile += moved;
	}
	return ret;
}

static inline uint32_t *reserve_words(struct tt_batch *batch, size_t count)
{
	struct tt_vector *words = &batch->words;

	if (words->capacity - words->count < count && grow_words(batch, count))
		return NULL;
	words->count += count;
	return (uint32_t *)words->items + words->count - count;
}

static __attribute__((cold)) int bad_args(struct tt_batch *batch, int kernel, const char *kind,
					  uint32_t count, uint32_t limit)
{
	if (count <= limit)
		return spoil(batch, tt_fail(-EINVAL, "%s has %u %s arguments at a NULL pointer",
					    tt_core_role(kernel), count, kind));
	return spoil(batch, tt_fail(-EINVAL, "%s has %u %s arguments, over the limit of %u",
				    tt_core_role(kernel), count, kind, limit));
}

static inline const struct tt_args *kernel_args(const struct tt_launch *launch, int kernel)
{
	return kernel == DRM_TT_KERNEL_BRISC ? &launch->brisc :
	       kernel == DRM_TT_KERNEL_NCRISC ? &launch->ncrisc : &launch->compute;
}

/* With @keep, only the counts are set, and the zero pointer keeps what was recorded. */
static __always_inline int copy_common(struct tt_batch *batch, const struct tt_launch *launch,
				       struct drm_tt_args *out, bool keep)
{
	size_t total = (size_t)launch->brisc.num_common + launch->ncrisc.num_common +
		       launch->compute.num_common;
	uint32_t limit = batch->object.dev->limits.common_args, *words = NULL;

	if (!total)
		return 0;
	if (!keep) {
		/* More than this fails below, before it is copied. */
		words = reserve_words(batch, MIN(total, DRM_TT_NUM_KERNELS * limit));
		if (!words)
			return -ENOMEM;
		out->common = (uintptr_t)words;
	}
#pragma GCC unroll 3
	for (int kernel = 0; kernel < DRM_TT_NUM_KERNELS; kernel++) {
		const struct tt_args *args = kernel_args(launch, kernel);
		uint32_t count = args->num_common;

		if (!count)
			continue;
		if (count > limit || !(args->common || keep))
			return bad_args(batch, kernel, "common", count, limit);
		out->num_common[kernel] = count;
		if (!keep)
			words = mempcpy(words, args->common, count * sizeof(*words));
	}
	return 0;
}

/* The driver takes one row for each tile, with the three kernels' words side by side. */
static int copy_per_tile(struct tt_batch *batch, const struct tt_launch *launch,
			 struct drm_tt_args *out, bool keep)
{
	const struct tt_device *dev = batch->object.dev;
	size_t tiles = tt_tiles_count(launch->tiles), row = 0;
	uint32_t *words;

	for (int kernel = 0; kernel < DRM_TT_NUM_KERNELS; kernel++) {
		const struct tt_args *args = kernel_args(launch, kernel);

		if (args->num_per_tile > dev->limits.args ||
		    (args->num_per_tile && !(args->per_tile || keep)))
			return bad_args(batch, kernel, "per-tile", args->num_per_tile,
					dev->limits.args);
		out->num_per_tile[kernel] = args->num_per_tile;
		row += args->num_per_tile;
	}
	if (keep || !row)
		return 0;
	if (!tiles || launch->tiles.width > dev->info.grid_width ||
	    launch->tiles.height > dev->info.grid_height)
		return spoil(batch, tt_fail(-EINVAL, "%ux%u tiles do not fit the grid of %ux%u",
					    launch->tiles.width, launch->tiles.height,
					    dev->info.grid_width, dev->info.grid_height));

	words = reserve_words(batch, tiles * row);
	if (!words)
		return -ENOMEM;
	out->per_tile = (uintptr_t)words;
	for (int kernel = 0; kernel < DRM_TT_NUM_KERNELS; kernel++) {
		const struct tt_args *args = kernel_args(launch, kernel);
		size_t count = args->num_per_tile;

		if (count == row) {
			memcpy(words, args->per_tile, tiles * row * sizeof(*words));
			break;
		}
		for (size_t tile = 0; count && tile < tiles; tile++)
			memcpy(words + tile * row, args->per_tile + tile * count,
			       count * sizeof(*words));
		words += count;
	}
	return 0;
}

static inline bool has_per_tile(const struct tt_launch *launch)
{
	return launch->brisc.num_per_tile | launch->ncrisc.num_per_tile |
	       launch->compute.num_per_tile;
}

int tt_batch_launch(struct tt_batch *batch, const struct tt_launch *launch)
{
	struct drm_tt_op *op;

	if (check_owner(batch, launch->program, "program"))
		return -EINVAL;
	op = add_op(batch, DRM_TT_OP_LAUNCH, launch->flags | batch->object.dev->launch_flags);
	if (!op)
		return -ENOMEM;
	op->launch.program = launch->program->handle.id;
	op->launch.tiles = launch->tiles;
	return copy_common(batch, launch, &op->launch.args, false) ?:
	       has_per_tile(launch) ? copy_per_tile(batch, launch, &op->launch.args, false) : 0;
}

int tt_batch_set_args(struct tt_batch *batch, struct tt_recording *recording, uint32_t index,
		      const struct tt_launch *launch)
{
	bool keep_common = !launch->brisc.common && !launch->ncrisc.common &&
			   !launch->compute.common;
	bool keep_per_tile = !launch->brisc.per_tile && !launch->ncrisc.per_tile &&
			     !launch->compute.per_tile;
	uint32_t tiles = tt_tiles_count(launch->tiles);
	struct drm_tt_op *op;

	if (check_owner(batch, recording, "recording"))
		return -EINVAL;
	/* The driver reads as many rows as were recorded. */
	if (!keep_per_tile && index < recording->num_ops && recording->tiles[index] &&
	    recording->tiles[index] != tiles)
		return spoil(batch, tt_fail(-EINVAL, "launch %u was recorded on %u tiles, not %u",
					    index, recording->tiles[index], tiles));
	op = add_op(batch, DRM_TT_OP_SET_ARGS, 0);
	if (!op)
		return -ENOMEM;
	op->set_args.recording = recording->handle.id;
	op->set_args.index = index;
	return copy_common(batch, launch, &op->set_args.args, keep_common) ?:
	       copy_per_tile(batch, launch, &op->set_args.args, keep_per_tile);
}

static int add_copy(struct tt_batch *batch, struct drm_tt_op_copy copy, uint32_t flags)
{
	struct drm_tt_op *op = add_op(batch, DRM_TT_OP_COPY, flags);

	if (!op)
		return -ENOMEM;
	op->copy = copy;
	return 0;
}

int tt_batch_copy(struct tt_batch *batch, struct tt_buffer *dst, uint64_t dst_offset,
		  struct tt_buffer *src, uint64_t src_offset, uint64_t size, uint32_t flags)
{
	if (check_owner(batch, dst, "destination") || check_owner(batch, src, "source"))
		return -EINVAL;
	return add_copy(batch, (struct drm_tt_op_copy){ dst->info.handle, src->info.handle,
							dst_offset, src_offset, size }, flags);
}

int tt_batch_write(struct tt_batch *batch, struct tt_buffer *dst, uint64_t offset,
		   const void *data, size_t size, uint32_t flags)
{
	if (check_owner(batch, dst, "destination"))
		return -EINVAL;
	return add_copy(batch, (struct drm_tt_op_copy){ dst->info.handle, 0, offset,
							(uintptr_t)data, size }, flags);
}

int tt_batch_read(struct tt_batch *batch, struct tt_buffer *src, uint64_t offset, void *data,
		  size_t size, uint32_t flags)
{
	if (check_owner(batch, src, "source"))
		return -EINVAL;
	return add_copy(batch, (struct drm_tt_op_copy){ 0, src->info.handle, (uintptr_t)data,
							offset, size }, flags);
}

int tt_batch_fill(struct tt_batch *batch, struct tt_buffer *dst, uint64_t offset, uint32_t pattern,
		  uint64_t size, uint32_t flags)
{
	struct drm_tt_op *op;

	if (check_owner(batch, dst, "destination"))
		return -EINVAL;
	op = add_op(batch, DRM_TT_OP_FILL, flags);
	if (!op)
		return -ENOMEM;
	op->fill = (struct drm_tt_op_fill){ dst->info.handle, pattern, offset, size };
	return 0;
}

int tt_batch_timestamp(struct tt_batch *batch, struct tt_buffer *dst, uint64_t offset)
{
	struct drm_tt_op *op;

	if (check_owner(batch, dst, "destination"))
		return -EINVAL;
	op = add_op(batch, DRM_TT_OP_TIMESTAMP, 0);
	if (!op)
		return -ENOMEM;
	op->timestamp = (struct drm_tt_op_timestamp){ .dst = dst->info.handle, .offset = offset };
	return 0;
}

static int add_event(struct tt_batch *batch, uint32_t type, uint32_t queue, uint32_t value)
{
	struct drm_tt_op *op = add_op(batch, type, 0);

	if (!op)
		return -ENOMEM;
	op->event = (struct drm_tt_op_event){ queue, value };
	return 0;
}

int tt_batch_signal(struct tt_batch *batch, uint32_t value)
{
	return add_event(batch, DRM_TT_OP_SIGNAL, 0, value);
}

int tt_batch_wait(struct tt_batch *batch, struct tt_queue *queue, uint32_t value)
{
	return check_owner(batch, queue, "queue") ?:
	       add_event(batch, DRM_TT_OP_WAIT, queue->handle, value);
}

int tt_batch_sync(struct tt_batch *batch, uint32_t syncobj, uint64_t point, uint32_t flags)
{
	struct drm_tt_sync *syncs;

	if (reserve(batch, &batch->syncs, sizeof(*syncs)))
		return -ENOMEM;
	syncs = batch->syncs.items;
	syncs[batch->syncs.count++] = (struct drm_tt_sync){ syncobj, flags, point };
	return 0;
}

int tt_batch_replay(struct tt_batch *batch, struct tt_recording *recording)
{
	struct drm_tt_op *op;

	if (check_owner(batch, recording, "recording"))
		return -EINVAL;
	op = add_op(batch, DRM_TT_OP_REPLAY, 0);
	if (!op)
		return -ENOMEM;
	op->replay.recording = recording->handle.id;
	return 0;
}

int tt_recording_create(const struct tt_batch *batch, struct tt_recording **out)
{
	struct drm_tt_recording_create args = { .ops = tt_array(&batch->ops, struct drm_tt_op) };
	const struct drm_tt_op *ops = batch->ops.items;
	struct tt_device *dev = batch->object.dev;
	struct tt_recording *recording;
	int ret;

	*out = NULL;
	if (batch->error)
		return tt_fail_driver(batch->error, batch->message);
	if (batch->syncs.count)
		return tt_fail(-EINVAL, "a recording cannot hold syncobjs: add them to its replay");
	recording = calloc(1, sizeof(*recording) + batch->ops.count * sizeof(*recording->tiles));
	if (!recording)
		return tt_fail_memory();
	ret = tt_ioctl(dev, DRM_IOCTL_TT_RECORDING_CREATE, &args);
	if (ret) {
		free(recording);
		return ret;
	}

	recording->num_ops = batch->ops.count;
	for (size_t i = 0; i < batch->ops.count; i++) {
		if (ops[i].type == DRM_TT_OP_LAUNCH)
			recording->tiles[i] = tt_tiles_count(ops[i].launch.tiles);
	}
	tt_handle_add(dev, &recording->handle, args.handle, DRM_IOCTL_TT_RECORDING_DESTROY);
	*out = recording;
	return 0;
}

void tt_recording_destroy(struct tt_recording *recording)
{
	tt_handle_destroy((struct tt_object *)recording);
}

uint32_t tt_recording_handle(const struct tt_recording *recording)
{
	return recording->handle.id;
}
