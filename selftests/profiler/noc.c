// SPDX-License-Identifier: GPL-2.0
/* Records share the NoC with a kernel's own transfers, and can trace them. */
#include "profiles.h"

TT_EMBED_KERNEL(brisc, "brisc.elf");
TT_EMBED_KERNEL(ncrisc, "ncrisc.elf");
TT_EMBED_KERNEL(brisc_swapped, "brisc_swapped.elf");
TT_EMBED_KERNEL(ncrisc_swapped, "ncrisc_swapped.elf");
TT_EMBED_KERNEL(brisc_dynamic, "brisc_dynamic.elf");
TT_EMBED_KERNEL(ncrisc_dynamic, "ncrisc_dynamic.elf");
TT_EMBED_KERNEL(compute, "compute.elf");

/* As in kernels/transfers.c. */
#define PIECE	64
#define SLOTS	4

struct half {
	uint8_t source[SLOTS * PIECE];
	uint8_t read[SLOTS * PIECE];
	uint8_t written[SLOTS * PIECE];
	uint8_t multicast[SLOTS * PIECE];
};

TT_FIXTURE(noc);

static void check_trace(struct __test_metadata *_metadata, const struct entries *got,
			const struct drm_tt_device *card, uint32_t core, uint32_t noc,
			uint32_t base)
{
	const struct entry *read = find(got, DRM_TT_RECORD_NOC, core, "NoC read");
	const struct entry *write = find(got, DRM_TT_RECORD_NOC, core, "NoC write");
	const struct entry *multicast = find(got, DRM_TT_RECORD_NOC, core, "NoC multicast");

	EXPECT_EQ(SLOTS, count(got, DRM_TT_RECORD_NOC, core, "NoC read"));
	EXPECT_EQ(SLOTS, count(got, DRM_TT_RECORD_NOC, core, "NoC multicast"));
	EXPECT_EQ(PIECE, read->raw.value);
	EXPECT_EQ(noc, read->noc.noc);
	EXPECT_EQ(card->noc_x[1], read->noc.x);
	EXPECT_EQ(card->noc_y[0], read->noc.y);
	EXPECT_EQ(base, read->noc.remote);
	EXPECT_EQ(base + offsetof(struct half, read), read->noc.local);
	EXPECT_EQ(base, write->noc.local);
	EXPECT_EQ(base + offsetof(struct half, written), write->noc.remote);
	EXPECT_EQ(card->noc_x[1] + card->noc_x[2], multicast->noc.x + multicast->noc.first_x);
}

/* The compute cores record all the while, so BRISC sends for them too. @nocs is for each core. */
static void transfer(struct __test_metadata *_metadata, FIXTURE_DATA(noc) * self,
		     struct tt_program_config config, const uint32_t nocs[2])
{
	struct half (*before)[2] = test_random_bytes(3 * sizeof(*before)), (*after)[2];
	struct tt_buffer *buffer = test_buffer(self->dev, (struct tt_buffer_config){
		.size = 3 * sizeof(*before), .page_size = sizeof(*before),
		.memory = DRM_TT_MEMORY_L1, .tiles = tt_tiles(0, 0, 3, 1),
	});
	const uint32_t base = tt_buffer_info(buffer)->address, zones[] = { NESTED, 200 };
	struct tt_args args = { .common = &base, .num_common = 1 };
	const struct entries *got;

	config.compute = compute;
	ASSERT_OK(tt_write(self->queue, buffer, 0, before, 3 * sizeof(*before)));
	ASSERT_OK(tt_run(self->queue, &(struct tt_launch){
		test_program(self->dev, config), tt_tiles(0, 0, 1, 1), args, args,
		{ .common = zones, .num_common = 2 }, DRM_TT_OP_PROFILE,
	}));
	after = test_contents(self->queue, buffer);
	got = collect(self->dev);

	for (uint32_t core = 0; core < 2; core++) {
		if (!(core ? config.ncrisc : config.brisc).data)
			continue;
		ASSERT_SAME(before[1][core].source, after[0][core].read, sizeof(after[0][0].read));
		ASSERT_SAME(before[0][core].source, after[1][core].written,
			    sizeof(after[0][0].read));
		for (int tile = 1; tile < 3; tile++)
			ASSERT_SAME(before[0][core].source, after[tile][core].multicast,
				    sizeof(after[0][0].read));
		EXPECT_EQ((3 * SLOTS + 1) * 128, count(got, DRM_TT_RECORD_ZONE, core, "filler"));
		check_trace(_metadata, got, tt_device_info(self->dev), core, nocs[core],
			    base + core * sizeof(struct half));
	}
}

TEST_F(noc, dedicated_mode_is_not_disturbed)
{
	transfer(_metadata, self, (struct tt_program_config){ .brisc = brisc, .ncrisc = ncrisc },
		 (uint32_t []){ 0, 1 });
}

TEST_F(noc, swapped_nocs_are_not_disturbed)
{
	transfer(_metadata, self,
		 (struct tt_program_config){ .brisc = brisc_swapped, .ncrisc = ncrisc_swapped },
		 (uint32_t []){ 1, 0 });
}

TEST_F(noc, an_idle_brisc_keeps_off_the_noc_of_ncrisc)
{
	transfer(_metadata, self, (struct tt_program_config){ .ncrisc = ncrisc_swapped },
		 (uint32_t []){ 1, 0 });
}

TEST_F(noc, dynamic_mode_is_not_disturbed)
{
	transfer(_metadata, self,
		 (struct tt_program_config){ .brisc = brisc_dynamic, .ncrisc = ncrisc_dynamic },
		 (uint32_t []){ 1, 1 });
}

TEST_HARNESS_MAIN
