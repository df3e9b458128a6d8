// SPDX-License-Identifier: GPL-2.0
/* Transfers work from and to every kind of memory, at any address and length. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "tt_test.h"

#define SKEW	4093
#define SIZE	70001
#define SPAN	(SKEW + SIZE + 1)
#define KIB	1024UL
#define MIB	(1024 * KIB)

TT_FIXTURE(memory);

static struct tt_buffer *dram(struct tt_device *dev, size_t size)
{
	return test_buffer(dev, (struct tt_buffer_config){ .size = size, .page_size = 8192 });
}

/* @memory has @size bytes at SKEW, and one more that must not change. */
static void round_trip(struct __test_metadata *_metadata, struct _test_data_memory *self,
		       uint8_t *memory, size_t size)
{
	struct tt_buffer *buffer = dram(self->dev, size + 7);
	uint8_t *expected = test_alloc(SKEW + size + 1);

	ASSERT_NE(MAP_FAILED, (void *)memory);
	test_randomize(expected + SKEW, size);
	memcpy(memory, expected, SKEW + size + 1);
	ASSERT_OK(tt_write(self->queue, buffer, 7, memory + SKEW, size));
	memset(memory + SKEW, 0, size);
	ASSERT_OK(tt_read(self->queue, buffer, 7, memory + SKEW, size));
	ASSERT_SAME(expected, memory, SKEW + size + 1);
}

static void *map_file(int fd, size_t size, int flags)
{
	if (ftruncate(fd, (off_t)size))
		return MAP_FAILED;
	return mmap(NULL, size, PROT_READ | PROT_WRITE, flags, fd, 0);
}

static void limit_memlock(struct __test_metadata *_metadata, size_t size)
{
	ASSERT_EQ(0, setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ size, size }));
}

TEST_F(memory, malloc)
{
	round_trip(_metadata, self, test_alloc(SPAN), SIZE);
}

TEST_F(memory, memfd)
{
	round_trip(_metadata, self, map_file(memfd_create("test", 0), SPAN, MAP_SHARED), SIZE);
}

TEST_F(memory, mapped_file)
{
	int fd = open(".", O_TMPFILE | O_RDWR, 0600);

	if (fd < 0)
		fd = fileno(tmpfile());
	round_trip(_metadata, self, map_file(fd, SPAN, MAP_SHARED), SIZE);
	round_trip(_metadata, self, map_file(fd, SPAN, MAP_PRIVATE), SIZE);
}

/* Linux cannot pin a buffer's mapping. This is longer than the bounce buffer. */
TEST_F(memory, unpinnable)
{
	size_t size = MIB + 300 * KIB + 1;
	struct tt_buffer *host = test_buffer(self->dev, (struct tt_buffer_config){
		.size = SKEW + size + 1, .memory = DRM_TT_MEMORY_HOST });
	void *map;

	ASSERT_OK(tt_buffer_map(host, &map));
	round_trip(_metadata, self, map, size);
}

TEST_F(memory, read_only_is_a_source_but_no_destination)
{
	int fd = open("/proc/self/exe", O_RDONLY);
	uint8_t *program = mmap(NULL, SPAN, PROT_READ, MAP_SHARED, fd, 0);
	struct tt_buffer *buffer = dram(self->dev, SIZE);

	ASSERT_NE(MAP_FAILED, (void *)program);
	ASSERT_OK(tt_write(self->queue, buffer, 0, program + SKEW, SIZE));
	ASSERT_SAME(program + SKEW, test_contents(self->queue, buffer), SIZE);
	EXPECT_ERROR(-EFAULT, "writable", tt_read(self->queue, buffer, 0, program, SIZE));
}

TEST_F(memory, unmapped_is_an_error)
{
	struct tt_buffer *buffer = dram(self->dev, SIZE);

	EXPECT_ERROR(-EFAULT, "readable", tt_write(self->queue, buffer, 0, NULL, SIZE));
	EXPECT_ERROR(-EFAULT, "writable", tt_read(self->queue, buffer, 0, (void *)8, 4));
	round_trip(_metadata, self, test_alloc(SPAN), SIZE);
}

TEST_F(memory, more_than_the_memlock_limit)
{
	limit_memlock(_metadata, 512 * KIB);
	round_trip(_metadata, self, test_alloc(SKEW + 2 * MIB + 4), 2 * MIB + 3);
}

TEST_F(memory, no_memlock_at_all)
{
	limit_memlock(_metadata, 0);
	round_trip(_metadata, self, test_alloc(SPAN), SIZE);
}

TEST_F(memory, signals_do_not_cut_a_transfer_short)
{
	timer_t timer;

	limit_memlock(_metadata, 512 * KIB);
	timer = test_interrupt_often();
	round_trip(_metadata, self, test_alloc(SKEW + 600 * KIB + 1), 600 * KIB);
	round_trip(_metadata, self, test_alloc(SPAN), SIZE);
	timer_delete(timer);
}

TEST_HARNESS_MAIN
