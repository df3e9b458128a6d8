// SPDX-License-Identifier: MIT
/* Blocking copies of any size between memory and a buffer. */
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "internal.h"

#define MIN_CHUNK	((size_t)64 << 10)
#define MAX_CHUNK	((size_t)8 << 20)
#define BOUNCE_CHUNK	((size_t)512 << 10)

struct transfer {
	struct tt_queue *queue;
	struct tt_buffer *buffer;
	uint64_t offset;
	uint8_t *data;
	size_t size;		/* not yet submitted */
	bool to_card;
};

static void advance(struct transfer *transfer, size_t size)
{
	transfer->offset += size;
	transfer->data += size;
	transfer->size -= size;
}

/* Copy by the CPU, but give an error for memory that is absent or read-only. */
static int copy_memory(uint8_t *user, uint8_t *ours, size_t size, bool from_user)
{
	uint8_t *page = user - (uintptr_t)user % getpagesize();
	size_t span = user + size - page;
	int ret = madvise(page, span, from_user ? MADV_POPULATE_READ : MADV_POPULATE_WRITE);

	/* EINVAL also means a device's mapping, for which reading is refused too. */
	if (ret && (errno != EINVAL || !madvise(page, span, MADV_POPULATE_READ)))
		return tt_fail(-EFAULT, "the %zu bytes at %p are not all %s memory", size, user,
			       from_user ? "readable" : "writable");
	memmove(from_user ? ours : user, from_user ? user : ours, size);
	return 0;
}

static int submit_chunk(struct tt_queue *queue)
{
	int ret = tt_submit_flags(queue, &queue->scratch, DRM_TT_SUBMIT_NOTIFY);

	if (ret == -EBUSY && queue->last_seq)
		ret = tt_wait_through_signals(queue, queue->last_seq) ?:
		      tt_submit_flags(queue, &queue->scratch, DRM_TT_SUBMIT_NOTIFY);
	return ret;
}

/* Two chunks are pinned at a time. Leave half of the limit to other threads. */
static size_t chunk_size(size_t size)
{
	struct rlimit limit;

	if (size <= MIN_CHUNK || getrlimit(RLIMIT_MEMLOCK, &limit))
		return MIN_CHUNK;
	return MAX(MIN(limit.rlim_cur / 4, MAX_CHUNK), MIN_CHUNK);
}

static void prepare_pinned(const struct transfer *transfer, size_t size)
{
	struct tt_batch *batch = &transfer->queue->scratch;

	tt_batch_clear(batch);
	if (transfer->to_card)
		tt_batch_write(batch, transfer->buffer, transfer->offset, transfer->data, size, 0);
	else
		tt_batch_read(batch, transfer->buffer, transfer->offset, transfer->data, size, 0);
}

/* Whatever this returns, the card has finished with the memory. */
static int transfer_pinned(struct transfer *transfer)
{
	size_t chunk = chunk_size(transfer->size);
	struct tt_queue *queue = transfer->queue;
	uint64_t running = 0;
	int ret = 0;

	if (transfer->size <= chunk) {
		prepare_pinned(transfer, transfer->size);
		ret = tt_submit_and_wait(queue, &queue->scratch);
		if (ret != -EBUSY)
			return ret;
	}
	do {
		size_t size = MIN(transfer->size, chunk);
		uint64_t earlier = running;

		prepare_pinned(transfer, size);
		ret = submit_chunk(queue);
		if (ret)
			break;
		advance(transfer, size);
		running = queue->last_seq;
		if (earlier)
			ret = tt_wait_through_signals(queue, earlier);
	} while (!ret && transfer->size);

	return (running ? tt_wait_through_signals(queue, running) : 0) ?: ret;
}

/* The card works on one half of the bounce buffer while the CPU works on the other. */
static int transfer_bounced(struct transfer *transfer)
{
	static const struct tt_buffer_config config = {
		.size = 2 * BOUNCE_CHUNK,
		.memory = DRM_TT_MEMORY_HOST,
	};
	struct tt_queue *queue = transfer->queue;
	struct tt_batch *batch = &queue->scratch;
	struct transfer earlier = {};
	uint64_t running = 0;
	void *map = NULL;
	int ret;

	ret = queue->bounce ? 0 : tt_buffer_create(queue->object.dev, &config, &queue->bounce);
	ret = ret ?: tt_buffer_map(queue->bounce, &map);

	for (size_t half = 0; !ret && (transfer->size || earlier.size); half ^= BOUNCE_CHUNK) {
		size_t size = MIN(transfer->size, BOUNCE_CHUNK);
		uint64_t earlier_seq = running;

		tt_batch_clear(batch);
		if (size && transfer->to_card)
			ret = copy_memory(transfer->data, map + half, size, true) ?:
			      tt_batch_copy(batch, transfer->buffer, transfer->offset,
					    queue->bounce, half, size, 0);
		else if (size)
			ret = tt_batch_copy(batch, queue->bounce, half, transfer->buffer,
					    transfer->offset, size, 0);
		if (!ret && size)
			ret = submit_chunk(queue);
		if (!ret)
			running = queue->last_seq;

		if (!ret && earlier.size)
			ret = tt_wait_through_signals(queue, earlier_seq);
		if (!ret && earlier.size && !transfer->to_card)
			ret = copy_memory(earlier.data, map + (half ^ BOUNCE_CHUNK), earlier.size,
					  false);
		earlier = (struct transfer){ .data = transfer->data, .size = size };
		advance(transfer, size);
	}
	return (ret && running ? tt_wait_through_signals(queue, running) : 0) ?: ret;
}

static int transfer_host(const struct transfer *transfer)
{
	struct tt_queue *queue = transfer->queue;
	void *map;

	if (transfer->to_card && transfer->buffer->info.flags & DRM_TT_BO_READ_ONLY)
		return tt_fail(-EACCES, "the buffer was imported read-only");
	/* An empty job, unlike a wait, does not repeat a failure that was already returned. */
	tt_batch_clear(&queue->scratch);
	return submit_chunk(queue) ?: tt_wait_through_signals(queue, queue->last_seq) ?:
	       tt_buffer_map(transfer->buffer, &map) ?:
	       copy_memory(transfer->data, map + transfer->offset, transfer->size,
			   transfer->to_card);
}

static int run_transfer(struct transfer *transfer)
{
	const struct drm_tt_bo_info *info = &transfer->buffer->info;
	int ret;

	if (transfer->buffer->object.dev != transfer->queue->object.dev)
		return tt_fail(-EINVAL, "the buffer belongs to another device than the queue");
	if (transfer->offset > info->size || transfer->size > info->size - transfer->offset)
		return tt_fail(-EINVAL,
			       "%zu bytes at offset %llu pass the end of a buffer of %llu bytes",
			       transfer->size, (unsigned long long)transfer->offset, info->size);
	if (!transfer->size)
		return 0;
	if (info->memory == DRM_TT_MEMORY_HOST)
		return transfer_host(transfer);

	ret = transfer_pinned(transfer);
	return ret == -EFAULT || ret == -ENOMEM ? transfer_bounced(transfer) : ret;
}

int tt_write(struct tt_queue *queue, struct tt_buffer *buffer, uint64_t offset, const void *data,
	     size_t size)
{
	return run_transfer(&(struct transfer){ queue, buffer, offset, (void *)data, size, true });
}

int tt_read(struct tt_queue *queue, struct tt_buffer *buffer, uint64_t offset, void *data,
	    size_t size)
{
	return run_transfer(&(struct transfer){ queue, buffer, offset, data, size, false });
}
