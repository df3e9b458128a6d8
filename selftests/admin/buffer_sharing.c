// SPDX-License-Identifier: GPL-2.0
/* A host buffer that two files share, across a reset of the chip. */
#include "../buffer/copy_pages.h"

#define PAGE	4096
#define PAGES	64
#define SIZE	(PAGES * PAGE)

TEST(an_import_makes_the_buffer_whole_again)
{
	struct tt_buffer_config config = { SIZE, DRM_TT_MEMORY_HOST, .page_size = PAGE };
	struct tt_device *exporter, *early, *late;
	struct tt_buffer *host, *dram;
	struct tt_queue *queue;
	struct tt_batch *batch;
	void *map;
	int fd;

	ASSERT_OK(tt_open(NULL, 0, &exporter));
	host = test_buffer(exporter, config);
	ASSERT_OK(tt_buffer_map(host, &map));
	test_randomize(map, SIZE);
	fd = tt_buffer_export(host);
	ASSERT_OK(fd);

	ASSERT_OK(tt_open(NULL, 0, &early));
	ASSERT_OK(tt_buffer_import(early, fd, &host));
	ASSERT_OK(tt_reset(early, DRM_TT_RESET_CHIP));
	EXPECT_ERROR(-ESTALE, "open the card again", tt_queue_create(early, NULL, &queue));

	ASSERT_OK(tt_open(NULL, 0, &late));
	ASSERT_OK(tt_buffer_import(late, fd, &host));
	ASSERT_OK(tt_queue_create(late, NULL, &queue));
	ASSERT_OK(tt_batch_create(late, &batch));
	config.memory = DRM_TT_MEMORY_DRAM;
	dram = test_buffer(late, config);
	add_copy_pages(late, batch, dram, host, PAGE, PAGES);
	ASSERT_OK(tt_submit_and_wait(queue, batch));
	ASSERT_SAME(map, test_contents(queue, dram), SIZE);
}

TEST_HARNESS_MAIN
