// SPDX-License-Identifier: GPL-2.0
/* What is called a deadlock, and what is not. */
#include <tt/remote_cb.h>

#include "watched.h"

TT_FIXTURE(deadlock);

#define RUN(...) run(self->dev, self->queue, \
	(struct job){ .timeout_ms = 110000, .which = __VA_ARGS__ })

TEST_F(deadlock, three_pages_pushed_singly_into_two)
{
	char *text;

	EXPECT_ERROR(-EDEADLK, "deadlock", RUN(PUSH_THREE, 13, tt_tiles(0, 0, 5, 3)));
	text = report_of(self->queue, TT_REPORT_TEXT);
	EXPECT_CONTAINS(text, "deadlock on tile (3,2)");
	EXPECT_CONTAINS(text, at("push", "in cb_reserve_back() waits for space in circular "));
	EXPECT_CONTAINS(text, "buffer 1: wanted 1, held 2, capacity 2");
	EXPECT_LT(strstr(text, "\nTile (3,2)") ?: strchr(text, '\0'), strstr(text, "\n14 tiles"));
	ASSERT_OK(RUN(NOTHING, 0, tt_tiles(0, 0, 5, 3)));
}

TEST_F(deadlock, math_is_held_up_behind_a_full_output)
{
	char *text;

	ASSERT_EQ(-EDEADLK, RUN(OUTPUT_NOT_DRAINED));
	text = report_of(self->queue, TT_REPORT_TEXT);
	EXPECT_CONTAINS(text, at("compute output", "in cb_reserve_back() waits for space"));
	EXPECT_CONTAINS(text, "buffer 0: wanted 1, held 0, capacity 2 (with 2 popped, but not yet");
	EXPECT_CONTAINS(text, at("acquire", "in tile_regs_acquire() is in a compute operation"));
}

TEST_F(deadlock, math_and_pack_are_held_up_behind_an_empty_input)
{
	char *text;

	ASSERT_EQ(-EDEADLK, RUN(INPUT_RUNS_DRY, 5, tt_tiles(0, 0, 4, 3)));
	text = report_of(self->queue, TT_REPORT_TEXT);
	EXPECT_CONTAINS(text, "\n12 tiles (0-3,0-2)");
	EXPECT_CONTAINS(text, at("compute input", "in cb_wait_front() waits for pages"));
	EXPECT_CONTAINS(text, "circular buffer 1 holds 0 of 2 pages: 5 pushed, 5 popped");
}

/* A real deadlock, begun later, shows that the others have been sampled for long enough. */
TEST_F(deadlock, slow_tiles_and_those_that_wait_for_others_are_left_alone)
{
	struct tt_remote_cb_config config = { .sender = tt_tiles(0, 2, 1, 1), .size = 256,
		.receivers = tt_tiles(READER_AWAITS_REMOTE_CB - MATH_DELAYS, 1, 1, 1) };
	struct tt_queue *queues[PING_PONG + 1];
	struct tt_remote_cb *remote;
	struct tt_cb endpoint;

	ASSERT_OK(tt_remote_cb_create(self->queue, &config, &remote));
	endpoint = tt_remote_cb_endpoint(remote, CB_REMOTE);
	for (enum which which = MATH_DELAYS; which <= PING_PONG; which++) {
		ASSERT_OK(tt_queue_create(self->dev, NULL, &queues[which]));
		submit(self->dev, queues[which], (struct job){
			.which = which,
			.tiles = tt_tiles(which - MATH_DELAYS, 1, 1, 1),
			.remote = which == READER_AWAITS_REMOTE_CB ? &endpoint : NULL,
		});
	}
	await_live(self->dev, "pages in a remote");

	ASSERT_EQ(-EDEADLK, RUN(OUTPUT_NOT_DRAINED));
	for (enum which which = MATH_DELAYS; which <= PING_PONG; which++) {
		EXPECT_EQ(-ETIME, tt_wait(queues[which], 0, tt_deadline(20)))
			TH_LOG("%s", report_of(queues[which], TT_REPORT_TEXT));
	}
}

TEST_F(deadlock, a_tile_that_another_of_its_job_may_feed_is_left_alone)
{
	struct tt_queue *queues[3];

	for (uint32_t row = 1; row <= 2; row++) {
		ASSERT_OK(tt_queue_create(self->dev, NULL, &queues[row]));
		submit(self->dev, queues[row], (struct job){
			.which = FED_FROM_AFAR, .number = row, .tiles = tt_tiles(0, row, 3, 1),
		});
	}
	await_live(self->dev, "1 pushed, 1 popped");

	ASSERT_EQ(-EDEADLK, RUN(OUTPUT_NOT_DRAINED));
	for (uint32_t row = 1; row <= 2; row++)
		EXPECT_EQ(-ETIME, tt_wait(queues[row], 0, tt_deadline(20)));
}

TEST_F(deadlock, a_long_vector_loop_is_left_alone)
{
	struct tt_queue *queue;

	ASSERT_OK(tt_queue_create(self->dev, NULL, &queue));
	submit(self->dev, queue,
	       (struct job){ .which = SFPU_LOOPS, .tiles = tt_tiles(0, 1, 1, 1) });
	await_live(self->dev, "compute operation");

	ASSERT_EQ(-EDEADLK, RUN(OUTPUT_NOT_DRAINED));
	EXPECT_EQ(-ETIME, tt_wait(queue, 0, tt_deadline(20)));
}

TEST_HARNESS_MAIN
