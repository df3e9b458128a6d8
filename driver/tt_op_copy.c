// SPDX-License-Identifier: GPL-2.0
/* Operations that move data: copy, fill and timestamp. */

#include "tt_call.h"
#include "tt_gem.h"
#include "tt_job.h"
#include "tt_op.h"
#include "tt_pin.h"
#include "tt_recording.h"

/* Up to this size, copying a source into the ring is cheaper than pinning it. */
#define TT_MAX_UNPINNED		SZ_16K

/* One end of a transfer: on the card, or in @map on the host. */
struct tt_endpoint {
	struct tt_place place;
	const struct tt_dma_map *map;
};

/* Copy user memory into the job's commands, to be written to @dst. */
int tt_encode_upload(struct tt_encoder *encoder, u8 flags, struct tt_place dst,
		     const struct tt_user_rows *rows)
{
	u32 total = rows->count * rows->stride;

	for (u32 done = 0; done < total; flags = TT_CMD_INDEPENDENT) {
		u32 piece = min_t(u32, total - done, TT_MAX_COPY_PAYLOAD), end = done + piece;
		void *to = tt_cmd_inline(&encoder->job->cmds, flags, dst, piece);

		if (IS_ERR(to))
			return PTR_ERR(to);

		while (done < end) {
			u32 row = done / rows->stride, at = done % rows->stride;
			u32 run = min(end - done, rows->stride - at);
			u32 data = at < rows->size ? min(run, rows->size - at) : 0;
			int err = tt_copy_in(encoder->call, to, rows->addr + row * rows->size + at,
					     data, "data");

			if (err)
				return err;

			memset(to + data, 0, run - data);
			to += run;
			done += run;
		}
		dst.offset += piece;
	}
	return 0;
}

static int tt_endpoint_check(struct tt_call *call, const struct tt_bo *bo, u32 handle, u64 offset,
			     u64 size, bool write)
{
	if (offset > bo->size || size > bo->size - offset)
		return tt_refuse(call, -EINVAL,
				 "%llu bytes at offset %llu are not within the %llu of buffer %u",
				 size, offset, bo->size, handle);
	if (write && tt_bo_read_only(bo))
		return tt_refuse(call, -EACCES, "buffer %u is read-only", handle);
	return 0;
}

static int tt_endpoint_in_buffer(struct tt_encoder *encoder, struct tt_endpoint *endpoint,
				 u32 handle, u64 offset, u64 size, bool write)
{
	struct tt_bo *bo = tt_bo_lookup(encoder->call, handle);
	int err;

	if (IS_ERR(bo))
		return PTR_ERR(bo);

	endpoint->place = (struct tt_place){ .layout = bo->layout, .offset = offset };
	endpoint->map = bo->memory == DRM_TT_MEMORY_HOST ? &bo->map : NULL;
	err = tt_endpoint_check(encoder->call, bo, handle, offset, size, write);

	/* The job's place on its client's list keeps the buffer for the job. */
	if (!err && encoder->recording)
		return tt_resource_add(&encoder->recording->resources, tt_bo_put, bo);
	tt_bo_put(bo);
	return err;
}

static int tt_endpoint_in_user_memory(struct tt_encoder *encoder, struct tt_endpoint *endpoint,
				      u64 addr, u64 size, bool write)
{
	endpoint->place.offset = offset_in_page(addr);
	endpoint->map = tt_pin_user(encoder->call, encoder->job, addr, size, write);
	return PTR_ERR_OR_ZERO(endpoint->map);
}

static int tt_encode_transfer(struct tt_encoder *encoder, const struct tt_endpoint *dst,
			      const struct tt_endpoint *src, u64 size)
{
	if (dst->map)
		return tt_cmd_copy_host(encoder->cmds, encoder->flags, src->place, dst->map,
					dst->place.offset, size, true);
	if (src->map)
		return tt_cmd_copy_host(encoder->cmds, encoder->flags, dst->place, src->map,
					src->place.offset, size, false);
	return tt_cmd_copy(encoder->cmds, encoder->flags, dst->place, src->place, size);
}

int tt_op_copy(struct tt_encoder *encoder, const struct drm_tt_op *op)
{
	const struct drm_tt_op_copy *copy = &op->copy;
	struct tt_endpoint dst = {}, src = {};
	struct tt_call *call = encoder->call;
	int err = 0;

	if (encoder->recording && (!copy->dst || !copy->src))
		return tt_refuse(call, -EINVAL,
				 "a copy with user memory cannot be recorded: use a host buffer");

	if (copy->dst)
		err = tt_endpoint_in_buffer(encoder, &dst, copy->dst, copy->dst_offset, copy->size,
					    true);
	if (copy->src && !err)
		err = tt_endpoint_in_buffer(encoder, &src, copy->src, copy->src_offset, copy->size,
					    false);
	if (err)
		return err;

	if ((!copy->dst || dst.map) && (!copy->src || src.map))
		return tt_refuse(call, -EINVAL, "both sides of the copy are in host memory");
	if (copy->dst == copy->src && abs_diff(copy->dst_offset, copy->src_offset) < copy->size)
		return tt_refuse(call, -EINVAL,
				 "the %llu bytes at offsets %llu and %llu of buffer %u overlap",
				 copy->size, copy->src_offset, copy->dst_offset, copy->dst);
	if (!copy->size)
		return 0;

	if (!copy->src && copy->size <= TT_MAX_UNPINNED) {
		struct tt_user_rows row = { copy->src_offset, 1, copy->size, copy->size };

		return tt_encode_upload(encoder, encoder->flags, dst.place, &row);
	}

	if (!copy->src)
		err = tt_endpoint_in_user_memory(encoder, &src, copy->src_offset, copy->size,
						 false);
	else if (!copy->dst)
		err = tt_endpoint_in_user_memory(encoder, &dst, copy->dst_offset, copy->size, true);
	return err ?: tt_encode_transfer(encoder, &dst, &src, copy->size);
}

int tt_op_fill(struct tt_encoder *encoder, const struct drm_tt_op *op)
{
	const struct drm_tt_op_fill *fill = &op->fill;
	struct tt_endpoint dst, pattern = {
		.place.layout = { .memory = TT_LAYOUT_PATTERN, .addr = fill->pattern },
	};
	u32 page_size;
	int err;

	err = tt_endpoint_in_buffer(encoder, &dst, fill->dst, fill->offset, fill->size, true);
	if (err)
		return err;

	page_size = dst.map ? TT_HOST_PAGE_SIZE : dst.place.layout.page_size;
	if (fill->pattern != ror32(fill->pattern, 8) && (fill->offset | fill->size | page_size) % 4)
		return tt_refuse(encoder->call, -EINVAL,
				 "to fill with the word %#x, offset %llu, size %llu and page size %u must be multiples of 4",
				 fill->pattern, fill->offset, fill->size, page_size);

	return tt_encode_transfer(encoder, &dst, &pattern, fill->size);
}

int tt_op_timestamp(struct tt_encoder *encoder, const struct drm_tt_op *op)
{
	static const struct tt_endpoint clock = { .place.layout.memory = TT_LAYOUT_CLOCK };
	const struct drm_tt_op_timestamp *timestamp = &op->timestamp;
	struct tt_endpoint dst;

	return tt_check_zero(encoder->call, timestamp->pad, "padding") ?:
	       tt_endpoint_in_buffer(encoder, &dst, timestamp->dst, timestamp->offset, sizeof(u64),
				     true) ?:
	       tt_encode_transfer(encoder, &dst, &clock, sizeof(u64));
}
