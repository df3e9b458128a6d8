// SPDX-License-Identifier: MIT
/* A remote circular buffer is an L1 buffer with one page on each tile: the state, then the ring. */
#include <stdlib.h>
#include <string.h>

#include <abi/remote_cb.h>
#include <tt/remote_cb.h>

#include "internal.h"

#define RING_ALIGN 64

struct tt_remote_cb {
	struct tt_object object;
	struct tt_remote_cb_config config;
	struct drm_tt_tiles tiles;	/* the smallest rectangle with all the ends */
	struct tt_buffer *buffer;
	uint32_t state_size;
};

static struct drm_tt_tiles span(struct drm_tt_tiles a, struct drm_tt_tiles b)
{
	uint32_t x = MIN(a.x, b.x), y = MIN(a.y, b.y);

	return tt_tiles(x, y, MAX(a.x + a.width, b.x + b.width) - x,
			MAX(a.y + a.height, b.y + b.height) - y);
}

static struct drm_tt_tiles receiver_tile(const struct tt_remote_cb *remote, uint32_t receiver)
{
	struct drm_tt_tiles all = remote->config.receivers;

	return tt_tiles(all.x + receiver % all.width, all.y + receiver / all.width, 1, 1);
}

static uint32_t node_of(const struct tt_remote_cb *remote, struct drm_tt_tiles tile)
{
	const struct drm_tt_device *info = &remote->object.dev->info;

	return info->noc_x[tile.x] | info->noc_y[tile.y] << 6;
}

static uint64_t offset_of(const struct tt_remote_cb *remote, struct drm_tt_tiles tile)
{
	uint64_t page = (tile.y - remote->tiles.y) * remote->tiles.width + tile.x - remote->tiles.x;

	return page * (remote->state_size + remote->config.size);
}

static int check_config(const struct tt_device *dev, const struct tt_remote_cb_config *config)
{
	struct drm_tt_tiles from = config->sender, to = config->receivers;

	if (tt_tiles_count(from) != 1 || !tt_tiles_count(to))
		return tt_fail(-EINVAL, "there must be 1 sender and some receivers, not %u and %u",
			       tt_tiles_count(from), tt_tiles_count(to));
	if (from.chip || from.type || to.chip || to.type)
		return tt_fail(-EOPNOTSUPP, "both ends must be Tensix tiles of chip 0");
	if (tt_tiles_count(span(from, to)) == tt_tiles_count(to))
		return tt_fail(-EINVAL, "the sender, at (%u,%u), is one of the receivers", from.x,
			       from.y);
	if (!config->size || config->size % TT_REMOTE_CB_UNIT)
		return tt_fail(-EINVAL, "a ring of %u bytes is not a positive multiple of %u",
			       config->size, TT_REMOTE_CB_UNIT);
	if (config->size > dev->info.l1_size)
		return tt_fail(-ENOSPC, "a ring of %u bytes does not fit in the %llu of L1",
			       config->size, dev->info.l1_size);
	return 0;
}

/* Write the state of every end. @states has room for them all, the sender's first. */
static int set_up(struct tt_queue *queue, struct tt_remote_cb *remote, struct tt_batch *batch,
		  char *states)
{
	uint32_t receivers = tt_tiles_count(remote->config.receivers);
	struct tt_remote_cb_state *sender = (void *)states;

	*sender = (struct tt_remote_cb_state){
		.magic = TT_REMOTE_CB_MAGIC,
		.ring = remote->buffer->info.address + remote->state_size,
		.size = remote->config.size,
		.page_size = TT_REMOTE_CB_UNIT,
		.usable = remote->config.size,
	};
	for (uint32_t i = 0; i < receivers; i++) {
		struct tt_remote_cb_state *state = (void *)(states + (i + 1) * remote->state_size);
		struct drm_tt_tiles tile = receiver_tile(remote, i);

		*state = *sender;
		state->link = i;
		state->links[i].peer = node_of(remote, remote->config.sender);
		sender->links[i].peer = node_of(remote, tile);
		tt_batch_write(batch, remote->buffer, offset_of(remote, tile), state,
			       remote->state_size, 0);
	}
	sender->num_receivers = receivers;
	tt_batch_write(batch, remote->buffer, offset_of(remote, remote->config.sender), sender,
		       remote->state_size, 0);
	return tt_submit_and_wait(queue, batch);
}

/* tt_close() destroys the buffer by itself. */
static void destroy_object(struct tt_object *object)
{
	tt_object_remove(object);
	free(object);
}

int tt_remote_cb_create(struct tt_queue *queue, const struct tt_remote_cb_config *config,
			struct tt_remote_cb **out)
{
	uint32_t receivers = tt_tiles_count(config->receivers), page_size;
	struct tt_device *dev = queue->object.dev;
	struct tt_remote_cb *remote;
	char *states;
	int ret;

	*out = NULL;
	ret = check_config(dev, config);
	if (ret)
		return ret;
	remote = calloc(1, sizeof(*remote));
	if (!remote)
		return tt_fail_memory();
	tt_object_add(dev, &dev->objects, &remote->object, destroy_object);
	remote->config = *config;
	remote->tiles = span(config->sender, config->receivers);
	remote->state_size = (offsetof(struct tt_remote_cb_state, links[receivers]) +
			      RING_ALIGN - 1) & -RING_ALIGN;
	page_size = remote->state_size + config->size;

	ret = tt_buffer_create(dev, &(struct tt_buffer_config){
		.size = (uint64_t)page_size * tt_tiles_count(remote->tiles),
		.memory = DRM_TT_MEMORY_L1,
		.page_size = page_size,
		.tiles = remote->tiles,
	}, &remote->buffer);
	if (!ret) {
		states = calloc(receivers + 1, remote->state_size);
		tt_batch_clear(&queue->scratch);
		ret = states ? set_up(queue, remote, &queue->scratch, states) : tt_fail_memory();
		free(states);
	}
	if (ret)
		tt_remote_cb_destroy(remote);
	else
		*out = remote;
	return ret;
}

void tt_remote_cb_destroy(struct tt_remote_cb *remote)
{
	if (!remote)
		return;
	tt_buffer_destroy(remote->buffer);
	destroy_object(&remote->object);
}

struct tt_cb tt_remote_cb_endpoint(const struct tt_remote_cb *remote, uint32_t index)
{
	return (struct tt_cb){
		.index = index,
		.num_pages = 1,
		.page_size = remote->state_size,
		.buffer = remote->buffer,
	};
}

struct tt_cb tt_remote_cb_ring(const struct tt_remote_cb *remote, uint32_t index,
			       enum tt_format format)
{
	uint32_t tile_size = tt_tile_size(format);

	return (struct tt_cb){
		.index = index,
		.format = format,
		.num_pages = tile_size ? remote->config.size / tile_size : 0,
		.buffer = remote->buffer,
		.offset = remote->state_size,
	};
}

static int read_end(struct tt_queue *queue, const struct tt_remote_cb *remote,
		    struct drm_tt_tiles tile, uint32_t link, struct tt_remote_cb_end *end)
{
	struct tt_remote_cb_state *state = malloc(remote->state_size);
	int ret;

	if (!state)
		return tt_fail_memory();
	ret = tt_read(queue, remote->buffer, offset_of(remote, tile), state, remote->state_size);
	if (!ret)
		*end = (struct tt_remote_cb_end){ state->links[link].sent, state->links[link].acked,
						  state->position };
	free(state);
	return ret;
}

int tt_remote_cb_read(struct tt_queue *queue, const struct tt_remote_cb *remote, uint32_t receiver,
		      struct tt_remote_cb_end *at_sender, struct tt_remote_cb_end *at_receiver)
{
	uint32_t receivers = tt_tiles_count(remote->config.receivers);

	if (receiver >= receivers)
		return tt_fail(-EINVAL, "there is no receiver %u among %u", receiver, receivers);
	return read_end(queue, remote, remote->config.sender, receiver, at_sender) ?:
	       read_end(queue, remote, receiver_tile(remote, receiver), receiver, at_receiver);
}
