/* SPDX-License-Identifier: MIT */
/* Remote circular buffers. Unlike the other headers, <tt/tt.h> does not include this. */
#ifndef TT_HOST_REMOTE_CB_H
#define TT_HOST_REMOTE_CB_H

#include "tt.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Remote circular buffers
 *
 * These are declared in <tt/remote_cb.h>. Each leads from one tile to several
 * others, and its state carries over between programs.
 */

struct tt_remote_cb;

/**
 * struct tt_remote_cb_config - Who sends to whom
 * @sender: one tile
 * @receivers: other tiles, numbered row by row
 * @size: bytes in each receiver's ring, a multiple of 16
 */
struct tt_remote_cb_config {
	struct drm_tt_tiles sender;
	struct drm_tt_tiles receivers;
	uint32_t size;
};

/**
 * struct tt_remote_cb_end - What one end knows of the traffic to one receiver
 * @sent: a free-running count of 16-byte units
 * @acked: likewise
 * @position: bytes into the ring: the sender's back, or the receiver's front
 */
struct tt_remote_cb_end {
	uint32_t sent;
	uint32_t acked;
	uint32_t position;
};

/**
 * tt_remote_cb_create() - Create an empty remote circular buffer, with pages of 16 bytes
 * @queue: on which to set it up; this waits for its earlier jobs
 * @config: what it is
 * @remote: receives it
 *
 * Return: 0, or -ENOSPC if L1 is used up.
 */
int tt_remote_cb_create(struct tt_queue *queue, const struct tt_remote_cb_config *config,
			struct tt_remote_cb **remote);

/**
 * tt_remote_cb_destroy() - Destroy it; work that is already submitted can still use it
 * @remote: the buffer
 */
void tt_remote_cb_destroy(struct tt_remote_cb *remote);

/**
 * tt_remote_cb_endpoint() - Give a program's kernels a name for it
 * @remote: the buffer
 * @index: what they pass to remote_cb_reserve_back() and the rest
 *
 * Return: an entry for the program's circular buffers.
 */
struct tt_cb tt_remote_cb_endpoint(const struct tt_remote_cb *remote, uint32_t index);

/**
 * tt_remote_cb_ring() - Lay an ordinary circular buffer over the ring, for a receiver's compute
 * @remote: the buffer
 * @index: of the ordinary one
 * @format: of its pages, which are tiles
 *
 * Return: an entry for the program's circular buffers.
 */
struct tt_cb tt_remote_cb_ring(const struct tt_remote_cb *remote, uint32_t index,
			       enum tt_format format);

/**
 * tt_remote_cb_read() - Read both ends' counts, after the queue's earlier jobs
 * @queue: the queue
 * @remote: the buffer
 * @receiver: its number
 * @at_sender: receives what the sender knows
 * @at_receiver: receives what the receiver knows
 *
 * Return: 0 or a negative errno.
 */
int tt_remote_cb_read(struct tt_queue *queue, const struct tt_remote_cb *remote, uint32_t receiver,
		      struct tt_remote_cb_end *at_sender, struct tt_remote_cb_end *at_receiver);

#ifdef __cplusplus
}
#endif

#endif
