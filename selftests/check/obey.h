/* SPDX-License-Identifier: GPL-2.0 */
/* Giving orders to the kernel in kernels/obey.c. */
#ifndef CHECK_OBEY_H
#define CHECK_OBEY_H

#include "kernels/order.h"
#include "rig.h"
#include "tt_test.h"

#define HOME		tt_tiles(1, 1, 1, 1)
#define NEXT_DOOR	tt_tiles(2, 1, 1, 1)

/* Expect a call to end with a fault, whose report has the words that a format gives. */
#define EXPECT_FAULT(call, ...) do {							\
	ASSERT_EQ(-EREMOTEIO, call);							\
	EXPECT_CONTAINS(test_report(self->queue), test_format(__VA_ARGS__));		\
} while (0)

/* Expect a call to succeed, and show the report if it does not. */
#define ASSERT_CLEAN(call) do {								\
	int clean_ = (call);								\
											\
	ASSERT_EQ(0, clean_)								\
		TH_LOG("%s", clean_ == -EREMOTEIO ? test_report(self->queue) : tt_error()); \
} while (0)

static inline struct tt_buffer *l1_buffer(struct tt_device *dev, struct drm_tt_tiles tiles,
					  uint32_t size)
{
	return test_buffer(dev, (struct tt_buffer_config){
		.memory = DRM_TT_MEMORY_L1, .tiles = tiles, .page_size = size,
		.size = (uint64_t)size * tt_tiles_count(tiles) });
}

static inline struct tt_buffer *dram_page(struct tt_device *dev, uint32_t size)
{
	return test_buffer(dev, (struct tt_buffer_config){ .size = size, .page_size = size });
}

static inline uint32_t address(const struct tt_buffer *buffer)
{
	return tt_buffer_info(buffer)->address;
}

/* Fill a buffer with random bytes, and return them. */
static inline void *scramble(struct tt_queue *queue, struct tt_buffer *buffer)
{
	size_t size = tt_buffer_info(buffer)->size;
	void *data = test_random_bytes(size);

	rig_must(tt_write(queue, buffer, 0, data, size));
	return data;
}

static inline struct order order_for(enum deed deed, struct tt_buffer *far, struct tt_buffer *near,
				     uint32_t size)
{
	struct order order = { .deed = deed, .local = address(near), .size = size };

	tt_buffer_accessor(far, order.accessor);
	return order;
}

static inline struct tt_launch launch_for(struct tt_program *program, const struct order *order)
{
	struct tt_args args = { .common = (const uint32_t *)order,
				.num_common = sizeof(*order) / sizeof(uint32_t) };

	return (struct tt_launch){ .program = program, .tiles = HOME,
				   .brisc = args, .ncrisc = args };
}

static inline int obey(struct tt_queue *queue, struct tt_program *program, struct order order)
{
	struct tt_launch launch = launch_for(program, &order);

	return tt_run(queue, &launch);
}

#endif
