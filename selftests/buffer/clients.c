// SPDX-License-Identifier: GPL-2.0
/* Many processes transfer at once, and so share what the card can reach of host memory. */
#include <err.h>

#include "rig.h"
#include "tt_test.h"

#define CLIENTS	24
#define SIZE	((3 << 20) + 12)

FIXTURE(clients) {};
TT_TRANSPORT_VARIANTS(clients);

FIXTURE_SETUP(clients)
{
	test_await_empty_card();
}

FIXTURE_TEARDOWN(clients)
{
}

struct start {
	uint32_t index;
	int pipe[2];	/* closed when all are ready */
};

static void round_trip(uint32_t flags, void *argument)
{
	const struct start *start = argument;
	uint32_t *data = test_alloc(SIZE);
	struct tt_buffer *buffer;
	struct tt_device *dev;
	struct tt_queue *queue;
	char byte;

	for (uint32_t i = 0; i < SIZE / sizeof(*data); i++)
		data[i] = start->index << 24 | i;
	rig_must(tt_open(NULL, flags, &dev));
	rig_must(tt_queue_create(dev, NULL, &queue));
	buffer = test_buffer(dev, (struct tt_buffer_config){ .size = SIZE, .page_size = 4096 });

	close(start->pipe[1]);
	rig_child_ready();
	if (read(start->pipe[0], &byte, 1))
		err(1, "read");
	rig_must(tt_write(queue, buffer, 0, data, SIZE));
	if (memcmp(data, test_contents(queue, buffer), SIZE) != 0)
		errx(1, "client %u read back other data", start->index);
}

TEST_F(clients, each_reads_back_what_it_wrote)
{
	pid_t children[CLIENTS];
	struct start start;

	ASSERT_EQ(0, pipe(start.pipe));
	for (start.index = 0; start.index < CLIENTS; start.index++)
		children[start.index] = rig_spawn(round_trip, variant->flags, &start);
	close(start.pipe[1]);
	for (uint32_t i = 0; i < CLIENTS; i++)
		EXPECT_EQ(0, rig_reap(children[i]));
}

TEST_HARNESS_MAIN
