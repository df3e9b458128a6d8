// SPDX-License-Identifier: GPL-2.0
/* Refusals of the calls that create and describe objects. */
#include <sys/ioctl.h>

#include "uapi_test.h"

FIXTURE_VARIANT_ADD(uapi, io_uring) { TT_OPEN_IO_URING };
FIXTURE_VARIANT_ADD(uapi, ioctl) { TT_OPEN_IOCTL };

TEST_F(uapi, query)
{
	uint8_t answer[1024];
	struct drm_tt_query query = {
		.type = DRM_TT_QUERY_DEVICE, .size = 4, .data = POINTER(answer),
	};

	memset(answer, 0xaa, sizeof(answer));
	ASSERT_CALL(DRM_IOCTL_TT_QUERY, &query);
	EXPECT_EQ(tt_device_info(self->rig->dev)->arch, answer[0]);
	EXPECT_EQ(0xaa, answer[4]);

	query.size = sizeof(answer);
	ASSERT_CALL(DRM_IOCTL_TT_QUERY, &query);
	EXPECT_EQ(0, answer[sizeof(answer) - 1]);

	EXPECT_REFUSED(-EINVAL, "no query 77", DRM_IOCTL_TT_QUERY,
		       &(struct drm_tt_query){ .type = 77 });
	EXPECT_REFUSED(-EINVAL, "4294967295 bytes", DRM_IOCTL_TT_QUERY,
		       &(struct drm_tt_query){ .size = UINT32_MAX });
	EXPECT_REFUSED(-EFAULT, "0x1000", DRM_IOCTL_TT_QUERY,
		       &(struct drm_tt_query){ .size = 8, .data = UNMAPPED });
}

/* Zeros mean the same however few or many of them a call is given. */
TEST_F(uapi, every_call_with_short_long_and_unmapped_structs)
{
	static const size_t sizes[] = { sizeof(__u64), 1024 };

	for (unsigned int id = 0; id <= DRM_TT_WATCH + 1; id++) {
		unsigned int request = DRM_IOWR(DRM_COMMAND_BASE + id, __u64);
		int results[ARRAY_SIZE(sizes)];

		for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
			__u64 *args = memset(test_alloc(2048), 0xff, 2048);

			memset(args, 0, sizes[i]);
			results[i] = raw_call(&self->raw, RESIZED(request, sizes[i]), args);
			EXPECT_EQ(UINT64_MAX, args[sizes[i] / sizeof(*args)]);
		}
		EXPECT_EQ(results[0], results[1])
			TH_LOG("call %u", id);
		EXPECT_EQ(-1, ioctl(self->raw.fd, request, UNMAPPED));
		EXPECT_EQ(id <= DRM_TT_WATCH ? EFAULT : EINVAL, errno);
	}
}

TEST_F(uapi, dumps)
{
	EXPECT_REFUSED(-EINVAL, "padding", DRM_IOCTL_TT_GET_REPORT,
		       &(struct drm_tt_get_report){ .queue = self->queue, .pad = 1 });
	EXPECT_REFUSED(-ENOENT, "9999", DRM_IOCTL_TT_GET_REPORT,
		       &(struct drm_tt_get_report){ .queue = NO_SUCH_HANDLE });
	EXPECT_REFUSED(-EINVAL, "flags", DRM_IOCTL_TT_WATCH, &(struct drm_tt_watch){ .flags = 4 });
	EXPECT_REFUSED(-EINVAL, "padding", DRM_IOCTL_TT_WATCH, &(struct drm_tt_watch){ .pad = 1 });
	EXPECT_REFUSED(-EFAULT, "0x1000", DRM_IOCTL_TT_WATCH,
		       &(struct drm_tt_watch){ .size = 8, .data = UNMAPPED });
}

TEST_F(uapi, claim_and_reset)
{
	EXPECT_REFUSED(-EINVAL, "flags", DRM_IOCTL_TT_CLAIM, &(struct drm_tt_claim){ .flags = 2 });
	EXPECT_REFUSED(-EINVAL, "padding", DRM_IOCTL_TT_CLAIM, &(struct drm_tt_claim){ .pad = 1 });
	EXPECT_REFUSED(-EPERM, "CAP_SYS_ADMIN", DRM_IOCTL_TT_RESET, &(struct drm_tt_reset){});
}

TEST_F(uapi, a_bad_pointer_for_the_message_does_not_hide_the_cause)
{
	struct drm_tt_bo_info info = { .error = UNMAPPED, .handle = NO_SUCH_HANDLE };

	EXPECT_EQ(-1, ioctl(self->raw.fd, DRM_IOCTL_TT_BO_INFO, &info));
	EXPECT_EQ(ENOENT, errno);
}

#define EXPECT_BO_REFUSED(error, words, ...) \
	EXPECT_REFUSED(error, words, DRM_IOCTL_TT_BO_CREATE, \
		       &(struct drm_tt_bo_create){ __VA_ARGS__ })

TEST_F(uapi, buffers)
{
	const uint32_t l1 = DRM_TT_MEMORY_L1, host = DRM_TT_MEMORY_HOST;
	const uint32_t banks = tt_device_info(self->rig->dev)->dram_banks;
	struct drm_tt_tiles one = tt_tiles(0, 0, 1, 1);

	EXPECT_BO_REFUSED(-EINVAL, "0 bytes", .page_size = 64);
	EXPECT_BO_REFUSED(-EINVAL, "memory 3", .size = 64, .memory = 3);
	EXPECT_BO_REFUSED(-EINVAL, "page size", .size = 64);
	EXPECT_BO_REFUSED(-EINVAL, "4294967295", .size = 64, .page_size = UINT32_MAX);
	EXPECT_BO_REFUSED(-EINVAL, "pages", .size = UINT64_MAX, .page_size = 1 << 30);
	EXPECT_BO_REFUSED(-ENOSPC, "out of DRAM", .size = 1ULL << 61, .page_size = 1 << 30);
	EXPECT_BO_REFUSED(-EINVAL, test_format("from bank %u", banks), .size = 64, .page_size = 64,
			  .first_bank = banks);
	EXPECT_BO_REFUSED(-EINVAL, test_format("%u banks", banks + 1), .size = 64, .page_size = 64,
			  .num_banks = banks + 1);
	EXPECT_BO_REFUSED(-EINVAL, "has tiles", .size = 64, .page_size = 64, .tiles = one);
	EXPECT_BO_REFUSED(-EINVAL, "shards", .size = 640, .page_size = 64, .row_pages = 2);
	EXPECT_BO_REFUSED(-EINVAL, "shards", .size = 640, .page_size = 64, .shard_rows = 2);
	EXPECT_BO_REFUSED(-EINVAL, "rows of 11", .size = 640, .page_size = 64, .row_pages = 11,
			  .shard_rows = 1, .shard_columns = 1);
	EXPECT_BO_REFUSED(-EINVAL, "3 columns", .size = 640, .page_size = 64, .row_pages = 2,
			  .shard_rows = 1, .shard_columns = 3);
	EXPECT_BO_REFUSED(-ENOSPC, "out of DRAM", .size = 1ULL << 46, .page_size = 1 << 30,
			  .row_pages = 65535, .shard_rows = 65535, .shard_columns = 65535);

	EXPECT_BO_REFUSED(-EINVAL, "0x0 tiles", .size = 64, .page_size = 64, .memory = l1);
	EXPECT_BO_REFUSED(-EINVAL, "(255,0)", .size = 64, .page_size = 64, .memory = l1,
			  .tiles = { .x = 255, .width = 2, .height = 1 });
	EXPECT_BO_REFUSED(-EINVAL, "DRAM banks", .size = 64, .page_size = 64, .memory = l1,
			  .tiles = one, .num_banks = 1);
	EXPECT_BO_REFUSED(-EOPNOTSUPP, "remote chips", .size = 64, .page_size = 64, .memory = l1,
			  .tiles = { .chip = 1, .width = 1, .height = 1 });
	EXPECT_BO_REFUSED(-EOPNOTSUPP, "Ethernet", .size = 64, .page_size = 64, .memory = l1,
			  .tiles = { .type = DRM_TT_TILE_ETHERNET, .width = 1, .height = 1 });
	EXPECT_BO_REFUSED(-EINVAL, "tile type 2", .size = 64, .page_size = 64, .memory = l1,
			  .tiles = { .type = 2, .width = 1, .height = 1 });

	EXPECT_BO_REFUSED(-EINVAL, "no banks", .size = 64, .memory = host, .row_pages = 1);
	EXPECT_BO_REFUSED(-EINVAL, "no banks", .size = 64, .memory = host, .first_bank = 1);
	EXPECT_BO_REFUSED(-EINVAL, "no banks", .size = 64, .memory = host, .num_banks = 1);
	EXPECT_BO_REFUSED(-EINVAL, "no banks", .size = 64, .memory = host, .shard_rows = 1);
	EXPECT_BO_REFUSED(-EINVAL, "no banks", .size = 64, .memory = host, .shard_columns = 1);
	EXPECT_BO_REFUSED(-EINVAL, "has tiles", .size = 64, .memory = host, .tiles = one);
	EXPECT_BO_REFUSED(-ENOSPC, "limit", .size = UINT64_MAX, .memory = host);
	EXPECT_REFUSED(-ENOENT, "buffer with handle 9999", DRM_IOCTL_TT_BO_INFO,
		       &(struct drm_tt_bo_info){ .handle = NO_SUCH_HANDLE });
}

TEST_F(uapi, card_memory_can_be_neither_mapped_nor_exported)
{
	struct drm_prime_handle prime = { .handle = self->buffer, .flags = DRM_RDWR };

	EXPECT_EQ(0, tt_buffer_info(self->rig->log)->mmap_offset);
	EXPECT_EQ(MAP_FAILED, mmap(NULL, 4096, PROT_READ, MAP_SHARED, self->raw.fd, 0));
	EXPECT_EQ(-1, ioctl(self->raw.fd, DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime));
	EXPECT_EQ(EOPNOTSUPP, errno);
}

#define EXPECT_PROGRAM_REFUSED(error, words, change) do {				\
	struct drm_tt_program_create args = raw_empty_program(self->rig->dev);		\
											\
	change;										\
	EXPECT_REFUSED(error, words, DRM_IOCTL_TT_PROGRAM_CREATE, &args);		\
} while (0)

TEST_F(uapi, programs)
{
	struct drm_tt_program_create good = raw_empty_program(self->rig->dev);
	const struct drm_tt_cb cbs[] = { { .page_size = 16, .num_pages = 1 }, { .index = 1 } };
	const struct drm_tt_array unmapped = { UNMAPPED, 1, sizeof(*cbs) };
	const struct drm_tt_array longer = { POINTER(cbs), 1, sizeof(cbs) };

	ASSERT_CALL(DRM_IOCTL_TT_PROGRAM_CREATE, &good);
	EXPECT_PROGRAM_REFUSED(-ENOEXEC, "chip 9", args.arch = 9);
	EXPECT_PROGRAM_REFUSED(-ENOEXEC, "version 0", args.kernel_abi = 0);
	EXPECT_PROGRAM_REFUSED(-ENOEXEC, "version 900", args.kernel_abi = 900);
	EXPECT_PROGRAM_REFUSED(-EINVAL, "0x80000000", args.flags = 1U << 31);
	EXPECT_PROGRAM_REFUSED(-EINVAL, "padding", args.pad = 1);
	EXPECT_PROGRAM_REFUSED(-EINVAL, "origins of", args.origins_size = UINT32_MAX);
	EXPECT_PROGRAM_REFUSED(-EFAULT, "origins", args.origins_size = 8);
	EXPECT_PROGRAM_REFUSED(-EINVAL, "63 bytes", memset(args.name, 'x', sizeof(args.name)));
	EXPECT_PROGRAM_REFUSED(-EINVAL, "17 semaphores", args.num_semaphores = 17);
	EXPECT_PROGRAM_REFUSED(-EFAULT, "semaphores", args.num_semaphores = 1);
	EXPECT_PROGRAM_REFUSED(-EINVAL, "name table", args.names_size = UINT32_MAX);
	EXPECT_PROGRAM_REFUSED(-EFAULT, "names", args.names_size = 128);
	EXPECT_PROGRAM_REFUSED(-EINVAL, "at least 1",
			       memset(args.segments, 0, sizeof(args.segments)));
	EXPECT_PROGRAM_REFUSED(-EINVAL, "has 8 bytes", args.segments[0].size = 8);
	EXPECT_PROGRAM_REFUSED(-EINVAL, "core 3", args.segments[3].mem_size = 8);
	EXPECT_PROGRAM_REFUSED(-ENOSPC, "code region", args.segments[0].mem_size = UINT32_MAX);
	EXPECT_PROGRAM_REFUSED(-EFAULT, "a kernel", args.segments[0].data = UNMAPPED);
	EXPECT_PROGRAM_REFUSED(-EINVAL, "33 circular buffers", args.cbs.count = 33);
	EXPECT_PROGRAM_REFUSED(-EINVAL, "stride of 0", args.cbs.count = 1);
	EXPECT_PROGRAM_REFUSED(-EFAULT, "0x1000", args.cbs = unmapped);
	EXPECT_PROGRAM_REFUSED(-EINVAL, "not zero past", args.cbs = longer);
}

#define EXPECT_CBS_REFUSED(error, words, ...) do {					\
	struct drm_tt_cb cbs[] = { __VA_ARGS__ };					\
											\
	EXPECT_PROGRAM_REFUSED(error, words, args.cbs = (struct drm_tt_array)ARRAY_OF(cbs)); \
} while (0)

TEST_F(uapi, circular_buffers)
{
	uint32_t l1 = tt_buffer_info(self->rig->gates)->handle;

	EXPECT_CBS_REFUSED(-EINVAL, "buffer 32", { 32, 0, 16, 1, 0, 0 });
	EXPECT_CBS_REFUSED(-EINVAL, "3 is given twice", { 3, 0, 16, 1, 0, 0 },
			   { 3, 0, 16, 1, 0, 0 });
	EXPECT_CBS_REFUSED(-EINVAL, "0 pages", { 0, 0, 16, 0, 0, 0 });
	EXPECT_CBS_REFUSED(-EINVAL, "of 0 bytes", { 0, 0, 0, 1, 0, 0 });
	EXPECT_CBS_REFUSED(-EINVAL, "65536 pages", { 0, 0, 16, 65536, 0, 0 });
	EXPECT_CBS_REFUSED(-EINVAL, "format: 256", { 0, 256, 16, 1, 0, 0 });
	EXPECT_CBS_REFUSED(-EINVAL, "offset", { 0, 0, 16, 1, 0, 16 });
	EXPECT_CBS_REFUSED(-ENOSPC, "out of L1", { 0, 0, 1U << 31, 2, 0, 0 });
	EXPECT_CBS_REFUSED(-ENOENT, "9999", { 0, 0, 16, 1, NO_SUCH_HANDLE, 0 });
	EXPECT_CBS_REFUSED(-EINVAL, "not in L1", { 0, 0, 16, 1, self->buffer, 0 });
	EXPECT_CBS_REFUSED(-EINVAL, "offset 8", { 0, 0, 16, 1, l1, 8 });
	EXPECT_CBS_REFUSED(-EINVAL, "80 bytes", { 0, 0, 16, 5, l1, 0 });
	EXPECT_CBS_REFUSED(-EINVAL, "offset 4294967280", { 0, 0, 16, 1, l1, 0xfffffff0 });
}

TEST_F(uapi, queues)
{
	static const uint32_t sizes[] = { 1, 49152, 1U << 31, UINT32_MAX };

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		EXPECT_REFUSED(-EINVAL, test_format("ring size %u", sizes[i]),
			       DRM_IOCTL_TT_QUEUE_CREATE,
			       &(struct drm_tt_queue_create){ .ring_size = sizes[i] });
}

TEST_HARNESS_MAIN
