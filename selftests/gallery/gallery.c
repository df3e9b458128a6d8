// SPDX-License-Identifier: GPL-2.0
/* Small broken kernels, and the facts that the report of each must name. */
#include "../../firmware/worker/map.h"
#include "kernels/scene.h"
#include "tt_test.h"

#define FOLDER		"selftests/gallery/kernels/"
#define SCRATCH_TILES	tt_tiles(0, 0, 4, 4)
/* Where the broken kernel runs, and its neighbour. */
#define TILE_X		2
#define TILE_Y		1

TT_FIXTURE(gallery);

struct scene {
	struct tt_buffer *dram;
	struct tt_buffer *l1;
	uint32_t dram_addr;
	uint32_t scratch;
	const char *neighbour;
	const struct drm_tt_device *info;
	struct tt_program_config config;
	struct drm_tt_tiles tiles;
};

static const char *noc_position(const struct drm_tt_device *info, int x, int y)
{
	return test_format("NoC (%u,%u)", info->noc_x[x], info->noc_y[y]);
}

static uint32_t l1_end(const struct drm_tt_device *info)
{
	return WORKER_HEAP_BASE + info->l1_size;
}

/* L1 is given out from the top, and the scratch buffer's end must not be L1's. */
static struct tt_buffer *scratch_buffer(struct tt_device *dev)
{
	struct tt_buffer *buffer;

	do {
		buffer = test_buffer(dev, (struct tt_buffer_config){
			.memory = DRM_TT_MEMORY_L1, .size = 16 * SCRATCH_SIZE,
			.page_size = SCRATCH_SIZE, .tiles = SCRATCH_TILES });
	} while (tt_buffer_info(buffer)->address + SCRATCH_SIZE == l1_end(tt_device_info(dev)));
	return buffer;
}

static struct scene set_scene(struct tt_device *dev)
{
	static const struct tt_cb cbs[] = {
		{ .index = 0, .format = TT_FORMAT_BF16, .num_pages = 2,
		  .page_size = SCENE_PAGE_SIZE },
		{ .index = 1, .format = TT_FORMAT_BF16, .num_pages = 4,
		  .page_size = SCENE_PAGE_SIZE },
	};

	struct scene scene = {
		.dram = test_buffer(dev, (struct tt_buffer_config){
			.size = DRAM_PAGES * SCENE_PAGE_SIZE, .page_size = SCENE_PAGE_SIZE }),
		.l1 = scratch_buffer(dev),
		.info = tt_device_info(dev),
		.config = { .cbs = cbs, .num_cbs = 2, .num_semaphores = 1 },
		.tiles = tt_tiles(TILE_X, TILE_Y, 1, 1),
	};

	scene.dram_addr = tt_buffer_info(scene.dram)->address;
	scene.scratch = tt_buffer_info(scene.l1)->address;
	scene.neighbour = noc_position(scene.info, TILE_X + 1, TILE_Y);
	return scene;
}

/* @facts are on the line of @core, and no buffer has changed. Returns the whole report. */
static char *expect_report(struct __test_metadata *_metadata, FIXTURE_DATA(gallery) * self,
			   const struct scene *scene, struct tt_kernel source, const char *core,
			   const char *facts)
{
	size_t dram_size = tt_buffer_info(scene->dram)->size, l1_size = 16 * SCRATCH_SIZE;
	void *in_dram = test_random_bytes(dram_size), *in_l1 = test_random_bytes(l1_size);
	uint32_t accessor[DRM_TT_ACCESSOR_WORDS], own[16][2] = {};
	struct tt_args args = { accessor, own[0], ARRAY_SIZE(accessor), 2 };
	char *report, *line;

	tt_buffer_accessor(scene->dram, accessor);
	for (int tile = 0; tile < 16; tile++)
		own[tile][0] = scene->scratch;
	tt_batch_clear(self->batch);
	tt_batch_write(self->batch, scene->dram, 0, in_dram, dram_size, 0);
	tt_batch_write(self->batch, scene->l1, 0, in_l1, l1_size, 0);
	tt_batch_launch(self->batch, &(struct tt_launch){
		test_program(self->dev, scene->config), scene->tiles, args, args, args, 0 });
	ASSERT_EQ(-EREMOTEIO, tt_submit_and_wait(self->queue, self->batch));

	report = test_report(self->queue);
	EXPECT_CONTAINS(report, test_format("\nTile (%d,%d), %s,", TILE_X, TILE_Y,
					    noc_position(scene->info, TILE_X, TILE_Y)));
	line = strstr(report, test_format("\n  %s ", core));
	ASSERT_NE(NULL, line)
		TH_LOG("no %s in: %s", core, report);
	line = test_format("%.*s", (int)strcspn(line + 1, "\n"), line + 1);
	EXPECT_CONTAINS(line, test_format("%s:%d ", source.path,
					  test_marked_line(source, "blamed")));
	EXPECT_CONTAINS(line, facts);

	ASSERT_SAME(in_dram, test_contents(self->queue, scene->dram), dram_size);
	ASSERT_SAME(in_l1, test_contents(self->queue, scene->l1), l1_size);
	return report;
}

#define EMBED_ELF(name)		TT_EMBED_KERNEL(name##_elf, #name ".elf")
#define EMBED_SOURCE(name)	TT_EMBED_KERNEL(name##_source, FOLDER #name ".c")

/* The facts are a format, whose arguments may use s, the scene. */
#define EXHIBIT_ON(role, core, name, ...)						\
TEST_F(gallery, name)									\
{											\
	EMBED_ELF(name);								\
	EMBED_SOURCE(name);								\
	struct scene s = set_scene(self->dev);						\
											\
	s.config.role = name##_elf;							\
	expect_report(_metadata, self, &s, name##_source, core, test_format(__VA_ARGS__)); \
}

#define EXHIBIT(name, ...) EXHIBIT_ON(ncrisc, "NCRISC", name, __VA_ARGS__)

EXHIBIT(read_fused_tile,
	"read of 64 bytes on NoC 1 from %#x on NoC (8,28) to %#x here: no working worker tile",
	s.scratch, s.scratch);
EXHIBIT(write_dispatch_tile, "to %#x on NoC (%u,%u): no working worker tile", s.scratch,
	s.info->noc_x[s.info->grid_width - 1] + 1, s.info->noc_y[0]);
EXHIBIT(write_off_grid, "32 bytes on NoC 1 from %#x here to %#x on logical (0,%u): that is outside",
	s.scratch, s.scratch, s.info->grid_height);
EXHIBIT(read_missing_bank, "from 0x1000 in DRAM bank %u to %#x here: the card has no such bank",
	s.info->dram_banks, s.scratch);
EXHIBIT(read_past_l1,
	"20016 bytes on NoC 1 from %#x on %s to %#x here: the source passes the end",
	l1_end(s.info) - 20000, noc_position(s.info, TILE_X, TILE_Y), WORKER_HEAP_BASE);
EXHIBIT(read_past_bank, "in DRAM bank 1 to %#x here: the source passes the end of the bank",
	s.scratch);
EXHIBIT(write_from_stack, "to %#x in DRAM bank 0: the source is on the stack", s.dram_addr);
EXHIBIT(write_nothing, "write of 0 bytes on NoC 1 from %#x here to %#x in DRAM bank 0: a transfer",
	s.scratch, s.dram_addr);
EXHIBIT(read_misaligned,
	"256 bytes on NoC 1 from %#x in DRAM bank 2 to %#x here: it is misaligned: the addresses must be equal modulo %u",
	s.dram_addr, s.scratch + 16, s.info->dram_align);
EXHIBIT(write_misaligned,
	"from %#x here to %#x in DRAM bank 1: it is misaligned: the addresses must be equal modulo 16",
	s.scratch, s.dram_addr + 4);
EXHIBIT(word_misaligned, "to %#x on %s: it is misaligned: the address must be a multiple of 4",
	s.scratch + 1, s.neighbour);
EXHIBIT(read_registers, "8 bytes on NoC 1 from 0xffb121f0 on %s to %#x here: a register takes",
	s.neighbour, s.scratch);
EXHIBIT(atomic_in_dram, "atomic of 4 bytes on NoC 1 to %#x in DRAM bank 0: atomics work only",
	s.dram_addr);
EXHIBIT(write_firmware,
	"1024 bytes on NoC 1 from %#x here to 0x0 on %s: it would overwrite the firmware",
	s.scratch, s.neighbour);
EXHIBIT(write_mailbox, "here: it would overwrite the firmware's mailbox");
EXHIBIT(write_reset_register, "to 0xffb121b0 on %s: it would overwrite the firmware", s.neighbour);
EXHIBIT(semaphore_id_as_address, "atomic of 4 bytes on NoC 1 to 0x4 on %s: it would overwrite",
	s.neighbour);
EXHIBIT(write_free_l1, "to 0x100000 here: the destination is outside the launch's own buffers");
EXHIBIT(write_idle_tile, "on %s: the destination is outside the launch's own buffers", s.neighbour);
EXHIBIT(write_free_dram, "512 bytes on NoC 1 from %#x here to 0x30000000 in DRAM bank 3: the dest",
	s.scratch);
EXHIBIT(write_host_stray, "to 0x123456000 in host memory: the destination is outside");
EXHIBIT(overrun_cb, "here: the destination passes the end of its buffer by 1024 bytes");
EXHIBIT(overrun_l1_buffer,
	"to %#x on %s: the destination passes the end of its buffer by 192 bytes",
	s.scratch + SCRATCH_SIZE - 64, s.neighbour);
EXHIBIT(page_past_end, "used page 16 of the buffer at %#x, which has only 16", s.dram_addr);
EXHIBIT(multicast_count, "the call claims 7 receivers, but the rectangle has 6");
EXHIBIT(multicast_semaphore_count, "the call claims 16 receivers, but the rectangle has 15");
EXHIBIT(multicast_corners, "to %#x on %s to (%u,%u): the rectangle wraps", s.scratch,
	noc_position(s.info, 0, 2), s.info->noc_x[2], s.info->noc_y[3]);
EXHIBIT(multicast_off_grid, "on logical (0,1) to (0,%u): a corner", s.info->grid_height);
EXHIBIT(state_without_size, "read of 0 bytes on NoC 1 from %#x on %s", s.scratch, s.neighbour);
EXHIBIT(no_read_barrier, "read on NoC 1, with transaction id 2: call noc_async_read_barrier()");
EXHIBIT(no_write_barrier,
	"no final barrier after its write on NoC 1: call noc_async_write_barrier()");
EXHIBIT(no_atomic_barrier, "barrier after its atomic on NoC 1: call noc_async_atomic_barrier");
EXHIBIT(no_posted_flush, "its posted write on NoC 1: call noc_async_posted_writes_flushed()");
EXHIBIT(reserve_too_many,
	"CRBW asked for more pages than circular buffer 0 has: wanted 3, capacity 2");
EXHIBIT(push_unreserved, "pushed 2 pages to circular buffer 0, but had reserved 1");
EXHIBIT(pop_twice, "popped 1 page from circular buffer 1, but had waited for 0");
EXHIBIT(undefined_cb, "used circular buffer 16, which the program does not have");
EXHIBIT(argument_index, "read argument 2, but has only 2");
EXHIBIT(semaphore_index, "asked for semaphore 1, but the program has only 1");
EXHIBIT_ON(compute, "TRISC0", compute_pop_empty,
	   "popped 1 page from circular buffer 1, but had waited for 0");
EXHIBIT_ON(compute, "TRISC2", compute_push_unreserved,
	   "pushed 1 page to circular buffer 1, but had reserved 0");
EXHIBIT_ON(compute, "TRISC0", compute_tile_index,
	   "used page 5 of circular buffer 0, which has only 2");

EMBED_ELF(stack_overflow);
EMBED_ELF(compute_stack_overflow);
EMBED_SOURCE(stack_overflow);

TEST_F(gallery, stack_overflow)
{
	for (int compute = 0; compute < 2; compute++) {
		struct scene scene = set_scene(self->dev);
		long needs, has;
		char *figures;

		if (compute)
			scene.config.compute = compute_stack_overflow_elf;
		else
			scene.config.ncrisc = stack_overflow_elf;
		figures = strstr(expect_report(_metadata, self, &scene, stack_overflow_source,
					       compute ? "TRISC1" : "NCRISC", "a stack overflow"),
				 "it needs ");
		ASSERT_NE(NULL, figures);
		needs = strtol(figures + strlen("it needs "), &figures, 10);
		has = strtol(figures + strlen(" bytes, and has "), NULL, 10);
		EXPECT_GT(has, compute ? 2000 : 5000);
		/* It is caught at the first frame that does not fit. */
		EXPECT_GT(needs, has);
		EXPECT_LE(needs, has + 256 + 32);
	}
}

TT_EMBED_KERNEL(first_producer, "first_producer.elf");
EMBED_ELF(two_producers);
EMBED_SOURCE(two_producers);

TEST_F(gallery, two_producers)
{
	struct scene scene = set_scene(self->dev);

	scene.config.brisc = first_producer;
	scene.config.ncrisc = two_producers_elf;
	expect_report(_metadata, self, &scene, two_producers_source, "NCRISC",
		      "is a second producer of circular buffer 1");
}

EMBED_ELF(assertion);
EMBED_SOURCE(assertion);

TEST_F(gallery, assertion)
{
	struct scene scene = set_scene(self->dev);
	char *report;

	scene.config.ncrisc = assertion_elf;
	scene.tiles = SCRATCH_TILES;
	report = expect_report(_metadata, self, &scene, assertion_source, "NCRISC",
			       "get_tile_index() != 6");
	EXPECT_CONTAINS(report, "last 32 of 40 values, newest first: 0x28 0x27 ");
	EXPECT_CONTAINS(report, " 0xa 0x9\n");
}

TEST_HARNESS_MAIN
