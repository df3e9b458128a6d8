// SPDX-License-Identifier: GPL-2.0
/* Every layout holds the same bytes for the host, for copies on the card and for kernels. */
#include "copy_pages.h"

TT_EMBED_KERNEL(dump_l1, "dump_l1.elf");

TT_FIXTURE(layout);

enum shape { INTERLEAVED, BY_HEIGHT, BY_WIDTH, BY_BLOCK, NUM_SHAPES };

/* Each kind is a shape in DRAM or in L1. */
#define NUM_KINDS (2 * NUM_SHAPES)

static uint32_t random_page_size(void)
{
	static const uint32_t most[] = { 15, 100, 700, 5000 };

	return test_between(1, most[test_random() % ARRAY_SIZE(most)]);
}

static struct tt_buffer_config random_config(struct tt_device *dev, int kind, uint32_t page_size,
					     uint32_t rows, uint32_t columns)
{
	struct tt_buffer_config config = { .size = rows * columns * page_size,
					   .page_size = page_size };
	const struct drm_tt_device *info = tt_device_info(dev);
	enum shape shape = kind % NUM_SHAPES;

	if (kind / NUM_SHAPES % 2) {
		uint32_t width = test_between(1, 4), height = test_between(1, 3);

		config.memory = DRM_TT_MEMORY_L1;
		config.tiles = tt_tiles(test_between(0, info->grid_width - width),
					test_between(0, info->grid_height - height), width, height);
	} else if (test_random() % 2) {
		config.first_bank = test_between(0, info->dram_banks - 1);
		config.num_banks = test_between(0, info->dram_banks - config.first_bank);
	}
	if (shape != INTERLEAVED) {
		config.row_pages = columns;
		config.shard_rows = shape == BY_WIDTH ? rows : test_between(1, rows);
		config.shard_columns = shape == BY_HEIGHT ? columns : test_between(1, columns);
	}
	return config;
}

/* A buffer, and what it should hold. */
struct mirror {
	struct tt_buffer *buffer;
	uint8_t *bytes;
	uint32_t size;
};

static struct mirror random_mirror(struct tt_device *dev, int kind, uint32_t page_size)
{
	struct tt_buffer_config config = random_config(dev, kind, page_size, test_between(1, 9),
						       test_between(1, 7));

	/* An interleaved buffer need not end with a whole page. */
	if (!config.row_pages)
		config.size -= test_between(0, page_size / 4) * 4 % page_size;
	return (struct mirror){ test_buffer(dev, config), test_alloc(config.size), config.size };
}

static struct tt_range random_range(uint32_t size)
{
	uint32_t first = test_between(0, size - 1);

	return (struct tt_range){ first, test_between(1, size - first) };
}

TEST_F(layout, partial_writes_and_reads_touch_only_their_bytes)
{
	for (int kind = 0; kind < 3 * NUM_KINDS; kind++) {
		struct mirror mirror = random_mirror(self->dev, kind, random_page_size());
		uint8_t *source = test_random_bytes(mirror.size + 64);
		uint8_t *expected = test_random_bytes(mirror.size + 128);
		uint8_t *got = memcpy(test_alloc(mirror.size + 128), expected, mirror.size + 128);
		struct tt_range range;
		uint32_t skew;

		for (int i = 0; i < 3; i++) {
			range = random_range(mirror.size);
			skew = test_between(0, 63);
			memcpy(mirror.bytes + range.first, source + skew, range.count);
			ASSERT_OK(tt_write(self->queue, mirror.buffer, range.first, source + skew,
					   range.count));
		}
		ASSERT_SAME(mirror.bytes, test_contents(self->queue, mirror.buffer), mirror.size);

		range = random_range(mirror.size);
		skew = test_between(1, 64);
		memcpy(expected + skew, mirror.bytes + range.first, range.count);
		ASSERT_OK(tt_read(self->queue, mirror.buffer, range.first, got + skew,
				  range.count));
		ASSERT_SAME(expected, got, mirror.size + 128);
		tt_buffer_destroy(mirror.buffer);
	}
}

TEST_F(layout, fills)
{
	for (int kind = 0; kind < 2 * NUM_KINDS; kind++) {
		bool words = kind >= NUM_KINDS;
		uint32_t unit = words ? 4 : 1, page_size = (random_page_size() + unit - 1) & -unit;
		struct mirror mirror = random_mirror(self->dev, kind, page_size);

		tt_batch_clear(self->batch);
		for (int i = 0; i < 3; i++) {
			uint32_t pattern = words ? test_random() : test_between(1, 255) * 0x1010101;
			struct tt_range range = random_range(mirror.size / unit);

			for (uint32_t at = range.first; at < range.first + range.count; at++)
				memcpy(mirror.bytes + at * unit, &pattern, unit);
			tt_batch_fill(self->batch, mirror.buffer, range.first * unit, pattern,
				      range.count * unit, 0);
		}
		ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
		ASSERT_SAME(mirror.bytes, test_contents(self->queue, mirror.buffer), mirror.size);
		tt_buffer_destroy(mirror.buffer);
	}
}

TEST_F(layout, copies_between_any_two_layouts)
{
	for (int kind = 0; kind < 3 * NUM_KINDS; kind++) {
		struct mirror src = random_mirror(self->dev, kind, random_page_size());
		struct mirror dst = random_mirror(self->dev, test_random() % NUM_KINDS,
						  random_page_size());

		test_randomize(src.bytes, src.size);
		tt_batch_clear(self->batch);
		tt_batch_write(self->batch, src.buffer, 0, src.bytes, src.size, 0);
		for (int i = 0; i < 3; i++) {
			uint32_t size = test_between(1, src.size < dst.size ? src.size : dst.size);
			uint32_t from = test_between(0, src.size - size);
			uint32_t to = test_between(0, dst.size - size);

			memcpy(dst.bytes + to, src.bytes + from, size);
			tt_batch_copy(self->batch, dst.buffer, to, src.buffer, from, size, 0);
		}
		ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
		ASSERT_SAME(dst.bytes, test_contents(self->queue, dst.buffer), dst.size);
		tt_buffer_destroy(src.buffer);
		tt_buffer_destroy(dst.buffer);
	}
}

TEST_F(layout, copy_within_a_buffer)
{
	struct tt_buffer *buffer = test_buffer(self->dev, (struct tt_buffer_config){
		.size = 9000, .page_size = 100 });
	uint8_t *bytes = test_random_bytes(9000);

	ASSERT_OK(tt_write(self->queue, buffer, 0, bytes, 9000));
	tt_batch_copy(self->batch, buffer, 4003, buffer, 2, 4001, 0);
	ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
	memcpy(bytes + 4003, bytes + 2, 4001);
	ASSERT_SAME(bytes, test_contents(self->queue, buffer), 9000);

	tt_batch_copy(self->batch, buffer, 4002, buffer, 2, 4001, 0);
	EXPECT_ERROR(-EINVAL, "overlap", tt_submit(self->queue, self->batch, NULL));
}

TEST_F(layout, kernels_find_every_page)
{
	for (int kind = 0; kind < NUM_KINDS; kind++) {
		uint32_t page_size = random_page_size(), rows = test_between(1, 9);
		uint32_t columns = test_between(1, 7), size = rows * columns * page_size;
		struct tt_buffer *src, *dst;
		void *bytes = test_random_bytes(size);

		src = test_buffer(self->dev,
				  random_config(self->dev, kind, page_size, rows, columns));
		dst = test_buffer(self->dev,
				  random_config(self->dev, kind + 3, page_size, rows, columns));
		tt_batch_clear(self->batch);
		tt_batch_write(self->batch, src, 0, bytes, size, 0);
		add_copy_pages(self->dev, self->batch, dst, src, page_size, rows * columns);
		ASSERT_OK(tt_submit(self->queue, self->batch, NULL));
		ASSERT_SAME(bytes, test_contents(self->queue, dst), size);
		tt_buffer_destroy(src);
		tt_buffer_destroy(dst);
	}
}

/* The driver and kernels share their arithmetic, so this case spells a layout out. */
TEST_F(layout, block_shards_are_where_the_uapi_says)
{
	static const uint8_t pages_of_tile[4][4] = {
		{ 0, 1, 4, 5 }, { 2, 3, 6, 7 }, { 8, 9, 12, 13 }, { 10, 11, 14, 15 },
	};
	struct tt_launch launch = {
		.program = test_program(self->dev, (struct tt_program_config){ .brisc = dump_l1 }),
		.tiles = tt_tiles(1, 2, 2, 2),
	};
	struct tt_buffer *matrix = test_buffer(self->dev, (struct tt_buffer_config){
		.size = 16 * 20, .memory = DRM_TT_MEMORY_L1, .page_size = 20, .tiles = launch.tiles,
		.row_pages = 4, .shard_rows = 2, .shard_columns = 2 });
	struct tt_buffer *dump = test_buffer(self->dev, (struct tt_buffer_config){
		.size = 4 * 4 * 32, .page_size = 4 * 32 });
	uint8_t (*pages)[20] = test_random_bytes(16 * 20), (*l1)[4][32];
	uint32_t args[DRM_TT_ACCESSOR_WORDS + 1];

	*tt_buffer_accessor(dump, args) = tt_buffer_info(matrix)->address;
	launch.brisc = (struct tt_args){ .common = args, .num_common = ARRAY_SIZE(args) };
	ASSERT_OK(tt_write(self->queue, matrix, 0, pages, 16 * 20));
	ASSERT_OK(tt_run(self->queue, &launch));

	l1 = test_contents(self->queue, dump);
	for (int tile = 0; tile < 4; tile++) {
		for (int i = 0; i < 4; i++)
			ASSERT_SAME(pages[pages_of_tile[tile][i]], l1[tile][i], 20);
	}
}

TEST_F(layout, refusals_give_the_numbers)
{
	struct tt_buffer_config config = { .size = 1000, .page_size = 100 };
	struct tt_buffer *buffer = test_buffer(self->dev, config), *none;
	void *bytes = test_random_bytes(1001);

	EXPECT_ERROR(-EINVAL, "1001 bytes", tt_write(self->queue, buffer, 0, bytes, 1001));
	EXPECT_ERROR(-EINVAL, "1000 bytes", tt_read(self->queue, buffer, UINT64_MAX, bytes, 2));
	tt_batch_fill(self->batch, buffer, 0, 1, 1000, 0);
	tt_batch_fill(self->batch, buffer, 996, 1, 8, 0);
	EXPECT_ERROR(-EINVAL, "996", tt_submit(self->queue, self->batch, NULL));
	ASSERT_SAME(test_alloc(1000), test_contents(self->queue, buffer), 1000);

	config.first_bank = 0x10000;
	EXPECT_ERROR(-EINVAL, "65536", tt_buffer_create(self->dev, &config, &none));
	config.first_bank = 0;
	config.memory = DRM_TT_MEMORY_L1;
	config.tiles = tt_tiles(0, 0, 257, 1);
	EXPECT_ERROR(-EINVAL, "grid", tt_buffer_create(self->dev, &config, &none));
}

TEST_HARNESS_MAIN
