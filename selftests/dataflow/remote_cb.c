// SPDX-License-Identifier: GPL-2.0
/* Remote circular buffers, at random sizes and steps, from one program to the next. */
#include <tt/remote_cb.h>

#include "tt_test.h"

TT_EMBED_KERNEL(sender_kernel, "sender.elf");
TT_EMBED_KERNEL(receiver_kernel, "receiver.elf");

struct traffic {
	uint32_t page_size;
	uint32_t pages;
	uint32_t step;
	uint32_t first_number;
	uint32_t receivers;
};

struct ends {
	struct tt_remote_cb *remote;
	struct tt_launch sender;
	struct tt_launch receivers;
};

TT_FIXTURE(remote);

static int create_ends(struct tt_device *dev, struct tt_queue *queue,
		       struct tt_remote_cb_config config, struct ends *ends)
{
	int ret = tt_remote_cb_create(queue, &config, &ends->remote);
	struct tt_cb cbs[2] = {
		{ .num_pages = tt_tiles_count(config.receivers), .page_size = config.size },
	};

	if (ret)
		return ret;
	cbs[1] = tt_remote_cb_endpoint(ends->remote, 31);
	ends->sender = (struct tt_launch){ .tiles = config.sender };
	ends->sender.program = test_program(dev, (struct tt_program_config){
		.brisc = sender_kernel, .cbs = cbs, .num_cbs = 2 });
	ends->receivers = (struct tt_launch){ .tiles = config.receivers };
	ends->receivers.program = test_program(dev, (struct tt_program_config){
		.ncrisc = receiver_kernel, .cbs = cbs + 1, .num_cbs = 1 });
	return 0;
}

static void add_launch(struct tt_batch *batch, struct tt_launch launch, bool sends,
		       struct traffic traffic, uint32_t flags)
{
	*(sends ? &launch.brisc : &launch.ncrisc) =
		(struct tt_args){ .common = &traffic.page_size, .num_common = sizeof(traffic) / 4 };
	launch.flags = flags;
	tt_batch_launch(batch, &launch);
}

/* Follow the protocol page by page. */
static void account(struct tt_remote_cb_end *end, uint32_t ring, struct traffic traffic)
{
	uint32_t usable = ring - ring % traffic.page_size, bytes = 0;

	for (; end->position % traffic.page_size || end->position >= usable; bytes += 16)
		end->position = (end->position + 16) % ring;
	for (uint32_t page = 0; page < traffic.pages; page++) {
		end->position = (end->position + traffic.page_size) % usable;
		bytes += traffic.page_size + (end->position ? 0 : ring - usable);
	}
	end->sent += bytes / 16;
	end->acked = end->sent;
}

TEST_F(remote, any_page_size_and_step)
{
	uint32_t width = tt_device_info(self->dev)->grid_width;

	for (int round = 0; round < 4; round++) {
		struct tt_remote_cb_config config = {
			.sender = tt_tiles(test_between(0, width - 1), round % 2 ? 0 : 5, 1, 1),
			.receivers = tt_tiles(test_between(0, width - 4), 1, round + 1,
					      test_between(1, 2)),
			.size = 16 * test_between(20, 300),
		};
		struct tt_remote_cb_end want = { 0 }, at_sender, at_receiver;
		struct ends ends;

		ASSERT_OK(create_ends(self->dev, self->queue, config, &ends));
		tt_batch_clear(self->batch);
		for (int launch = 0; launch < 6; launch++) {
			struct traffic traffic = {
				.page_size = 16 * test_between(1, config.size / 16 / (launch + 1)),
				.pages = test_between(1, 12),
				.first_number = test_random(),
				.receivers = tt_tiles_count(config.receivers),
			};
			uint32_t capacity = config.size / traffic.page_size;

			traffic.step = test_between(1, (capacity + 1) / 2);
			add_launch(self->batch, ends.sender, true, traffic, DRM_TT_OP_GROUP);
			traffic.step = test_between(1, capacity + 1 - traffic.step);
			add_launch(self->batch, ends.receivers, false, traffic, 0);
			account(&want, config.size, traffic);
		}
		ASSERT_OK(tt_submit_and_wait(self->queue, self->batch));
		for (uint32_t i = 0; i < tt_tiles_count(config.receivers); i++) {
			ASSERT_OK(tt_remote_cb_read(self->queue, ends.remote, i, &at_sender,
						    &at_receiver));
			ASSERT_SAME(&want, &at_sender, sizeof(want));
			ASSERT_SAME(&want, &at_receiver, sizeof(want));
		}
		tt_remote_cb_destroy(ends.remote);
	}
}

TEST_F(remote, pages_outlive_their_sender)
{
	struct tt_remote_cb_config config = { tt_tiles(0, 0, 1, 1), tt_tiles(1, 0, 2, 1), 1040 };
	struct traffic traffic = { .page_size = 256, .pages = 3, .step = 1, .receivers = 2 };
	struct tt_remote_cb_end at_sender, at_receiver;
	struct ends ends;

	ASSERT_OK(create_ends(self->dev, self->queue, config, &ends));
	for (int round = 0; round < 3; round++) {
		traffic.first_number = test_random();
		add_launch(self->batch, ends.sender, true, traffic, 0);
		if (round < 2)
			add_launch(self->batch, ends.receivers, false, traffic, 0);
	}
	ASSERT_OK(tt_submit_and_wait(self->queue, self->batch));
	ASSERT_OK(tt_remote_cb_read(self->queue, ends.remote, 1, &at_sender, &at_receiver));
	EXPECT_EQ(9 * 16 + 2, at_receiver.sent);
	EXPECT_EQ(6 * 16 + 1, at_sender.acked);
	EXPECT_EQ(256, at_sender.position);
	EXPECT_EQ(512, at_receiver.position);
}

TEST_F(remote, bad_input)
{
	struct drm_tt_tiles one = tt_tiles(0, 0, 1, 1), two = tt_tiles(1, 0, 2, 1);
	struct traffic too_many = { .page_size = 256, .pages = 5, .step = 5 };
	struct tt_remote_cb_end end;
	struct ends ends;

#define CREATE(...) \
	create_ends(self->dev, self->queue, (struct tt_remote_cb_config){ __VA_ARGS__ }, &ends)
	EXPECT_ERROR(-EINVAL, "1000 bytes", CREATE(one, two, 1000));
	EXPECT_ERROR(-EINVAL, "1 sender", CREATE(two, one, 1024));
	EXPECT_ERROR(-EINVAL, "is one of the receivers", CREATE(one, tt_tiles(0, 0, 2, 2), 1024));
	EXPECT_ERROR(-EINVAL, "grid", CREATE(one, tt_tiles(1, 0, 40, 1), 1024));
	EXPECT_ERROR(-ENOSPC, "4194304 bytes", CREATE(one, two, 1 << 22));

	ASSERT_OK(CREATE(one, two, 1024));
	EXPECT_ERROR(-EINVAL, "receiver 2",
		     tt_remote_cb_read(self->queue, ends.remote, 2, &end, &end));
	add_launch(self->batch, ends.receivers, false, too_many, 0);
	EXPECT_EQ(-EREMOTEIO, tt_submit_and_wait(self->queue, self->batch));
}

TEST_HARNESS_MAIN
