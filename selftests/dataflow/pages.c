// SPDX-License-Identifier: GPL-2.0
/* Pages of every kind of buffer, through circular buffers of any depth and step. */
#include "kernels/stream.h"
#include "tt_test.h"

TT_EMBED_KERNEL(reader, "reader.elf");
TT_EMBED_KERNEL(copier, "copier.elf");
TT_EMBED_KERNEL(writer, "writer.elf");
TT_EMBED_KERNEL(producer, "producer.elf");
TT_EMBED_KERNEL(consumer, "consumer.elf");

enum layout { DRAM, DRAM_BANKS, DRAM_SHARDS, L1, L1_SHARDS, HOST, NUM_LAYOUTS };

TT_FIXTURE(pages);

static struct tt_buffer *random_buffer(struct tt_device *dev, enum layout layout,
				       uint32_t page_size, uint32_t pages, struct stream_end *end)
{
	struct tt_buffer_config config = {
		.size = (size_t)pages * page_size, .page_size = page_size,
	};
	uint32_t banks = tt_device_info(dev)->dram_banks, width = tt_device_info(dev)->grid_width;
	struct tt_buffer *buffer;

	if (layout == DRAM_BANKS || layout == DRAM_SHARDS) {
		config.first_bank = test_between(0, banks - 1);
		config.num_banks = test_between(1, banks - config.first_bank);
	} else if (layout == L1 || layout == L1_SHARDS) {
		config.memory = DRM_TT_MEMORY_L1;
		config.tiles = tt_tiles(test_between(0, width - 5), test_between(0, 2),
					test_between(2, 5), test_between(2, 4));
	} else if (layout == HOST) {
		config.memory = DRM_TT_MEMORY_HOST;
	}
	if (layout == DRAM_SHARDS || layout == L1_SHARDS) {
		do
			config.row_pages = test_between(1, 12);
		while (pages % config.row_pages);
		config.shard_rows = test_between(1, 3);
		config.shard_columns = test_between(1, config.row_pages);
	}
	buffer = test_buffer(dev, config);
	tt_buffer_accessor(buffer, end->accessor);
	do
		end->addressing = test_between(BY_PAGE, BY_BYTES);
	while ((end->addressing == BY_GENERATOR && layout != DRAM) ||
	       (end->addressing == BY_ADDRESS && layout == HOST));
	return buffer;
}

/* Deal the pages to a random number of tiles. */
static int stream(struct tt_device *dev, struct tt_queue *queue, struct tt_program_config config,
		  const struct stream_args *args, uint32_t pages, uint32_t max_workers)
{
	uint32_t workers = test_between(1, max_workers);
	struct tt_launch launch = { .program = test_program(dev, config),
				    .tiles = tt_tiles_for(dev, workers) };
	uint32_t tiles = tt_tiles_count(launch.tiles);
	struct tt_range *runs = test_alloc(tiles * sizeof(*runs));
	int ret;

	for (uint32_t tile = 0; tile < tiles; tile++)
		runs[tile] = tt_split_work(pages, workers < tiles ? workers : tiles, tile);
	launch.brisc = (struct tt_args){ args->from.accessor, &runs->first, sizeof(*args) / 4, 2 };
	launch.ncrisc = launch.brisc;
	if (config.compute.data)
		launch.compute = launch.brisc;
	ret = tt_run(queue, &launch);
	tt_program_destroy(launch.program);
	return ret;
}

TEST_F(pages, between_all_layouts)
{
	for (int pair = 0; pair < NUM_LAYOUTS * NUM_LAYOUTS; pair++) {
		enum layout from = pair / NUM_LAYOUTS, to = pair % NUM_LAYOUTS;
		uint32_t page_size = test_between(1, pair % 5 ? 3000 : 20000);
		uint32_t pages = test_between(1, pair % 5 ? 100 : 12);
		struct stream_args args = { .from.step = test_between(1, 5),
					    .to.step = test_between(1, 5) };
		struct tt_cb cb = {
			.index = test_between(0, DRM_TT_MAX_CBS - 1),
			/* With fewer, both ends could wait for each other. */
			.num_pages = args.from.step + args.to.step - 1 + test_between(0, 3),
			.page_size = (page_size + 63) & -64,
		};
		struct tt_buffer *source, *target;
		void *data, *mapped;
		size_t size;

		/* A host buffer's pages are not padded. */
		if (from == HOST || to == HOST)
			page_size = cb.page_size;
		source = random_buffer(self->dev, from, page_size, pages, &args.from);
		target = random_buffer(self->dev, to, page_size, pages, &args.to);
		args.from.cb = cb.index;
		args.to.cb = cb.index;
		size = (size_t)pages * page_size;
		data = test_random_bytes(size);
		if (from == HOST) {
			ASSERT_OK(tt_buffer_map(source, &mapped));
			memcpy(mapped, data, size);
		} else {
			ASSERT_OK(tt_write(self->queue, source, 0, data, size));
		}

		ASSERT_OK(stream(self->dev, self->queue, (struct tt_program_config){
			.ncrisc = reader, .brisc = writer, .cbs = &cb, .num_cbs = 1,
		}, &args, pages, pair % 7 ? 6 : 200));
		if (to == HOST)
			ASSERT_OK(tt_buffer_map(target, &mapped));
		else
			mapped = test_contents(self->queue, target);
		ASSERT_EQ(0, memcmp(data, mapped, size))
			TH_LOG("%u pages of %u bytes, from layout %d by way %u to %d by way %u",
			       pages, page_size, from, args.from.addressing, to,
			       args.to.addressing);
		tt_buffer_destroy(source);
		tt_buffer_destroy(target);
	}
}

/* A pop or a push by compute counts only once the coprocessor has finished with the page. */
TEST_F(pages, through_compute_at_any_step)
{
	const uint32_t page_size = tt_tile_size(TT_FORMAT_FP32);

	for (int round = 0; round < 10; round++) {
		struct stream_args args = {
			.from = { .cb = test_between(0, 15), .step = test_between(1, 5) },
			.to = { .cb = test_between(16, 31), .step = test_between(1, 5) },
			.compute_step = test_between(1, 4),
		};
		const struct tt_cb cbs[] = {
			{ .index = args.from.cb, .format = TT_FORMAT_FP32,
			  .num_pages = args.from.step + args.compute_step - round % 2 },
			{ .index = args.to.cb, .format = TT_FORMAT_FP32,
			  .num_pages = args.to.step + args.compute_step - round % 2 },
		};
		uint32_t pages = test_between(20, 60);
		size_t size = (size_t)pages * page_size;
		uint32_t *data = test_random_bytes(size);
		struct tt_buffer *source, *target;

		source = random_buffer(self->dev, L1, page_size, pages, &args.from);
		target = random_buffer(self->dev, DRAM, page_size, pages, &args.to);
		/* Ordinary numbers. */
		for (size_t i = 0; i < size / 4; i++)
			data[i] = (data[i] & 0x87ffffff) | 0x38000000;
		ASSERT_OK(tt_write(self->queue, source, 0, data, size));
		ASSERT_OK(stream(self->dev, self->queue, (struct tt_program_config){
			.ncrisc = reader, .compute = copier, .brisc = writer,
			.cbs = cbs, .num_cbs = 2,
		}, &args, pages, 2));
		ASSERT_SAME(data, test_contents(self->queue, target), size);
		tt_buffer_destroy(source);
		tt_buffer_destroy(target);
	}
}

/* The counts have 16 bits. The consumer asserts that every page holds its number. */
TEST_F(pages, past_the_wrap_of_the_counts)
{
	static const uint32_t shapes[][3] = { { 23, 7, 13 }, { 65535, 60000, 1000 } };

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		const struct tt_cb cb = { .index = 7, .num_pages = shapes[i][0], .page_size = 16 };
		const uint32_t produce[] = { 66000, shapes[i][1] };
		const uint32_t consume[] = { 66000, shapes[i][2] };

		ASSERT_OK(tt_run(self->queue, &(struct tt_launch){
			.program = test_program(self->dev, (struct tt_program_config){
				.ncrisc = producer, .brisc = consumer, .cbs = &cb, .num_cbs = 1 }),
			.tiles = tt_tiles(0, 0, 1, 1),
			.ncrisc = { .common = produce, .num_common = 2 },
			.brisc = { .common = consume, .num_common = 2 },
		}));
	}
}

TEST_HARNESS_MAIN
