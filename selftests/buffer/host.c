// SPDX-License-Identifier: GPL-2.0
/* Host buffers, and sharing them as dma-bufs. */
#include <sys/mman.h>

#include "copy_pages.h"

/* These pages straddle the host's. */
#define PAGE	1536
#define PAGES	32
#define SIZE	(PAGES * PAGE)

TT_FIXTURE(host);

static const struct tt_buffer_config in_host = { SIZE, DRM_TT_MEMORY_HOST, .page_size = PAGE };
static const struct tt_buffer_config in_dram = { SIZE, DRM_TT_MEMORY_DRAM, .page_size = PAGE };

/* The card copies the first part of @memory, which is @buffer, over its last part. */
static void check_shared(struct __test_metadata *_metadata, struct _test_data_host *self,
			 struct tt_buffer *buffer, uint8_t *memory)
{
	struct tt_buffer *dram = test_buffer(self->dev, in_dram);
	uint8_t *expected = test_random_bytes(SIZE);
	uint32_t part = SIZE / 2 - 3;

	ASSERT_NE(MAP_FAILED, (void *)memory);
	memcpy(memory, expected, SIZE);
	memcpy(expected + SIZE - part, expected + 1, part);
	tt_batch_clear(self->batch);
	tt_batch_copy(self->batch, dram, 5, buffer, 1, part, 0);
	tt_batch_copy(self->batch, buffer, SIZE - part, dram, 5, part, 0);
	ASSERT_OK(tt_submit_and_wait(self->queue, self->batch));
	ASSERT_SAME(expected, memory, SIZE);
}

TEST_F(host, mapping_shares_memory_with_the_card)
{
	struct tt_buffer *buffer = test_buffer(self->dev, in_host);
	void *map, *again;

	ASSERT_OK(tt_buffer_map(buffer, &map));
	ASSERT_OK(tt_buffer_map(buffer, &again));
	EXPECT_EQ(map, again);
	check_shared(_metadata, self, buffer, map);
}

TEST_F(host, reads_and_writes_keep_their_place_in_the_queue)
{
	struct tt_buffer *buffer = test_buffer(self->dev, in_host);
	uint8_t *expected = memset(test_alloc(SIZE), 0x5a, SIZE);

	tt_batch_fill(self->batch, buffer, 0, 0x5a5a5a5a, SIZE, 0);
	ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
	ASSERT_OK(tt_write(self->queue, buffer, SIZE - 5, "end", 4));
	memcpy(expected + SIZE - 5, "end", 4);
	ASSERT_SAME(expected, test_contents(self->queue, buffer), SIZE);
}

TEST_F(host, kernels_read_and_write_it)
{
	struct tt_buffer *src = test_buffer(self->dev, in_host);
	struct tt_buffer *dram = test_buffer(self->dev, in_dram);
	struct tt_buffer *dst = test_buffer(self->dev, in_host);
	void *from, *to;

	ASSERT_OK(tt_buffer_map(src, &from));
	ASSERT_OK(tt_buffer_map(dst, &to));
	test_randomize(from, SIZE);
	add_copy_pages(self->dev, self->batch, dram, src, PAGE, PAGES);
	add_copy_pages(self->dev, self->batch, dst, dram, PAGE, PAGES);
	ASSERT_OK(tt_submit_and_wait(self->queue, self->batch));
	ASSERT_SAME(from, to, SIZE);
	ASSERT_SAME(from, test_contents(self->queue, dram), SIZE);
}

TEST_F(host, imports_a_udmabuf)
{
	struct tt_buffer *buffer;
	void *memory, *map;
	int fd = test_udmabuf(SIZE, &memory), ret = tt_buffer_import(self->dev, fd, &buffer);

	if (ret == -ERANGE && tt_device_info(self->dev)->unconfined) {
		EXPECT_CONTAINS(tt_error(), "only through an IOMMU");
		return;
	}
	ASSERT_OK(ret);
	close(fd);

	EXPECT_EQ(SIZE, tt_buffer_info(buffer)->size);
	check_shared(_metadata, self, buffer, memory);
	ASSERT_OK(tt_buffer_map(buffer, &map));
	ASSERT_SAME(memory, map, SIZE);
}

TEST_F(host, export_outlives_its_device)
{
	struct tt_buffer *buffer;
	struct tt_device *other;
	int fd;

	ASSERT_OK(tt_open(NULL, variant->flags, &other));
	fd = tt_buffer_export(test_buffer(other, in_host));
	ASSERT_OK(fd);
	tt_close(other);

	ASSERT_OK(tt_buffer_import(self->dev, fd, &buffer));
	check_shared(_metadata, self, buffer,
		     mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0));
}

TEST_F(host, each_import_is_destroyed_separately)
{
	struct tt_buffer *buffer = test_buffer(self->dev, in_host), *first, *second;
	int fd = tt_buffer_export(buffer);
	void *map;

	ASSERT_OK(fd);
	ASSERT_OK(tt_buffer_import(self->dev, fd, &first));
	ASSERT_OK(tt_buffer_import(self->dev, fd, &second));
	tt_buffer_destroy(buffer);
	tt_buffer_destroy(first);
	ASSERT_OK(tt_buffer_map(second, &map));
	check_shared(_metadata, self, second, map);
}

TEST_F(host, an_import_finds_its_own_buffer_among_many)
{
	struct tt_buffer *buffers[24], *imported;
	const int count = ARRAY_SIZE(buffers);
	int fds[ARRAY_SIZE(buffers)];

	for (int i = 0; i < count; i++) {
		buffers[i] = test_buffer(self->dev, in_host);
		fds[i] = tt_buffer_export(buffers[i]);
		ASSERT_OK(fds[i]);
	}
	/* These give their handles to one another. */
	for (int i = 0; i < count; i += 3)
		tt_buffer_destroy(buffers[i]);
	for (int i = count - 3; i >= 0; i -= 3)
		ASSERT_OK(tt_buffer_import(self->dev, fds[i], &buffers[i]));

	for (int i = 0; i < count; i++) {
		ASSERT_OK(tt_buffer_import(self->dev, fds[i], &imported));
		EXPECT_EQ(buffers[i], imported);
		close(fds[i]);
	}
}

TEST_F(host, only_host_buffers_are_shared)
{
	struct tt_buffer *dram = test_buffer(self->dev, in_dram), *none;
	void *map;

	EXPECT_ERROR(-EINVAL, "in DRAM", tt_buffer_map(dram, &map));
	EXPECT_ERROR(-EINVAL, "in DRAM", tt_buffer_export(dram));
	EXPECT_ERROR(-EINVAL, "dma-buf", tt_buffer_import(self->dev, memfd_create("a", 0), &none));
}

TEST_HARNESS_MAIN
