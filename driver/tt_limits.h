/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_LIMITS_H
#define TT_LIMITS_H

#include <linux/mm.h>
#include <linux/sizes.h>

#include "tt_device.h"

/* Bounds on what a client controls, as struct drm_tt_limits reports them. */
#define TT_MAX_FILE_QUEUES	32
#define TT_MAX_BUFFERS		1048576
#define TT_MAX_WAITS		4096
#define TT_MAX_PROGRAMS		65536
#define TT_MAX_RECORDINGS	65536
#define TT_MAX_OPS		262144
#define TT_MAX_SYNCS		256
#define TT_MAX_NAMES_SIZE	SZ_1M
#define TT_MAX_QUEUED_SIZE	SZ_256M
#define TT_MAX_SPIN_NS		1000000
#define TT_FENCE_TIMEOUT_MS	(10 * 60 * 1000)

#define TT_MIN_RING_SIZE	SZ_32K
#define TT_DEFAULT_RING_SIZE	SZ_128K
#define TT_MAX_RING_SIZE	SZ_1M

static inline u64 tt_max_host_buffer_size(const struct tt_device *tdev)
{
	return min(tdev->chip->max_mapping, (u64)totalram_pages() << PAGE_SHIFT);
}

/* Host buffers cannot be swapped out, so they must leave Linux enough to run. */
static inline u64 tt_max_host_memory(void)
{
	return (u64)(totalram_pages() / 4 * 3) << PAGE_SHIFT;
}

#endif
