// SPDX-License-Identifier: GPL-2.0
/*
 * Seeded random calls from several threads on one file. Values are mostly plausible, so that
 * calls get deep. Every program only returns, so no job may ever hang or fault.
 * TT_FUZZ_SECONDS lengthens the run, and TT_TEST_SEED varies it.
 */
#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <xf86drm.h>

#include "raw.h"
#include "rig.h"
#include "tt_test.h"

#define THREADS		3
#define CALLS		1500
#define ARENA_SIZE	(1 << 20)
#define MAX_OPS		6
#define HANDLES		6

struct fuzzer {
	struct raw raw;
	pthread_t thread;
	unsigned short state[3];
	int64_t until;
	uint8_t *arena;
	uint32_t arch;
	unsigned long calls;
	unsigned int accepted[DRM_TT_WATCH + 1];
	char complaint[2 * DRM_TT_ERROR_SIZE];
};

static uint32_t below(struct fuzzer *f, uint32_t limit)
{
	return nrand48(f->state) % limit;
}

/* Usually @sane, but now and then a value at some edge. */
static uint64_t mostly(struct fuzzer *f, uint64_t sane)
{
	return below(f, 50) ? sane : (1ULL << below(f, 64)) - below(f, 3);
}

static uint32_t handle(struct fuzzer *f)
{
	return mostly(f, 1 + below(f, HANDLES));
}

/* The card may write where this points, so it is never anywhere else in the process. */
static uint64_t pointer(struct fuzzer *f)
{
	if (below(f, 30))
		return (uintptr_t)f->arena + below(f, ARENA_SIZE);
	return below(f, 2) ? below(f, 4096) : -(uint64_t)below(f, 1 << 20);
}

static struct drm_tt_tiles tiles(struct fuzzer *f)
{
	return (struct drm_tt_tiles){
		mostly(f, 0), mostly(f, 0), mostly(f, below(f, 4)), mostly(f, below(f, 4)),
		mostly(f, 1 + below(f, 2)), mostly(f, 1 + below(f, 2)),
	};
}

static int call(struct fuzzer *f, unsigned int request, void *args)
{
	int result = raw_call(&f->raw, request, args);

	f->calls++;
	f->accepted[_IOC_NR(request) - DRM_COMMAND_BASE] += !result;
	if (result == -EIO || result == -EREMOTEIO || result == -ETIMEDOUT || result == -ESTALE ||
	    (result && !f->raw.message[0]))
		snprintf(f->complaint, sizeof(f->complaint), "request %#x gave %d: %s", request,
			 result, f->raw.message);
	return result;
}

static void create_buffer(struct fuzzer *f)
{
	struct drm_tt_bo_create args = {
		.size = mostly(f, 1 + below(f, 100000)) & 0xffffff00003fffff,
		.memory = mostly(f, below(f, 3)),
		.page_size = mostly(f, 1 + below(f, 5000)) & 0xf000ffff,
	};

	/* Sizes are small or impossible: clearing gigabytes would only be slow. */
	if (args.size >> 32)
		args.size |= 1ULL << 50;
	if (args.page_size >> 16)
		args.page_size |= 1U << 31;
	if (args.memory == DRM_TT_MEMORY_L1)
		args.tiles = tiles(f);
	if (args.memory == DRM_TT_MEMORY_DRAM) {
		args.first_bank = mostly(f, below(f, 4));
		args.num_banks = mostly(f, below(f, 4));
	}
	if (args.memory != DRM_TT_MEMORY_HOST && !below(f, 3)) {
		args.row_pages = mostly(f, 2 + below(f, 5));
		args.shard_rows = 1 + below(f, 3);
		args.shard_columns = mostly(f, 1 + below(f, 2));
	}
	if (!call(f, DRM_IOCTL_TT_BO_CREATE, &args) && args.handle > HANDLES)
		drmCloseBufferHandle(f->raw.fd, args.handle);
}

static void destroy(struct fuzzer *f, unsigned int request, uint32_t object)
{
	call(f, request, &(struct drm_tt_object){ .handle = object });
}

static void create_program(struct fuzzer *f)
{
	struct drm_tt_cb cb = {
		mostly(f, below(f, 32)), mostly(f, 5), mostly(f, 16), mostly(f, 2),
		below(f, 4) ? 0 : handle(f), mostly(f, 0),
	};
	struct drm_tt_program_create args = {
		.cbs = { (uintptr_t)&cb, below(f, 2), sizeof(cb) },
		.semaphores = pointer(f),
		.num_semaphores = mostly(f, below(f, 17)),
		.kernel_abi = mostly(f, 1),
		.arch = mostly(f, f->arch),
		.flags = mostly(f, 0),
		.names = pointer(f),
		.names_size = below(f, 8) ? 0 : mostly(f, below(f, 500)),
	};

	for (int core = 0; core < DRM_TT_NUM_CORES; core++) {
		if (below(f, 2)) {
			args.segments[core] = raw_empty_kernel();
			args.segments[core].mem_size = mostly(f, 4 + below(f, 30000));
		}
	}
	if (!call(f, DRM_IOCTL_TT_PROGRAM_CREATE, &args) && args.handle > HANDLES)
		destroy(f, DRM_IOCTL_TT_PROGRAM_DESTROY, args.handle);
}

static struct drm_tt_args arguments(struct fuzzer *f)
{
	struct drm_tt_args args = { .common = pointer(f), .per_tile = pointer(f) };

	for (int kernel = 0; kernel < DRM_TT_NUM_KERNELS; kernel++) {
		args.num_common[kernel] = below(f, 4) ? 0 : mostly(f, below(f, 257));
		args.num_per_tile[kernel] = below(f, 4) ? 0 : mostly(f, below(f, 1025));
	}
	return args;
}

static struct drm_tt_op operation(struct fuzzer *f)
{
	uint64_t offset = mostly(f, below(f, 5000)), size = mostly(f, below(f, 1 << below(f, 16)));
	struct drm_tt_op op;

	memset(&op, 0, sizeof(op));
	op.type = below(f, 3) ? 1 + below(f, 2) : mostly(f, 1 + below(f, 8));
	op.flags = below(f, 6) ? 0 : below(f, op.type == DRM_TT_OP_LAUNCH ? 8 : 2);

	switch (op.type) {
	case DRM_TT_OP_LAUNCH:
		op.launch = (struct drm_tt_op_launch){ handle(f), 0, tiles(f), arguments(f) };
		break;
	case DRM_TT_OP_COPY:
		op.copy.dst = below(f, 4) ? handle(f) : 0;
		op.copy.src = below(f, 3) ? handle(f) : 0;
		op.copy.dst_offset = op.copy.dst ? offset : pointer(f);
		op.copy.src_offset = op.copy.src ? mostly(f, below(f, 5000)) : pointer(f);
		op.copy.size = size;
		break;
	case DRM_TT_OP_FILL:
		op.fill = (struct drm_tt_op_fill){ handle(f), below(f, 2), offset, size };
		break;
	case DRM_TT_OP_TIMESTAMP:
		op.timestamp = (struct drm_tt_op_timestamp){ handle(f), 0, offset };
		break;
	case DRM_TT_OP_WAIT:
		op.event.queue = handle(f);
		break;
	case DRM_TT_OP_REPLAY:
		op.replay.recording = handle(f);
		break;
	case DRM_TT_OP_SET_ARGS:
		op.set_args = (struct drm_tt_op_set_args){ handle(f), below(f, 3), arguments(f) };
		break;
	default:
		break;
	}
	return op;
}

static struct drm_tt_array operations(struct fuzzer *f, struct drm_tt_op *ops)
{
	uint32_t count = 1 + below(f, 1 + below(f, MAX_OPS));

	for (uint32_t i = 0; i < count; i++)
		ops[i] = operation(f);
	return (struct drm_tt_array){ (uintptr_t)ops, count, sizeof(*ops) };
}

static void create_recording(struct fuzzer *f)
{
	struct drm_tt_op ops[MAX_OPS];
	struct drm_tt_recording_create args = { .ops = operations(f, ops) };

	if (!call(f, DRM_IOCTL_TT_RECORDING_CREATE, &args) && args.handle > HANDLES)
		destroy(f, DRM_IOCTL_TT_RECORDING_DESTROY, args.handle);
}

static void create_queue(struct fuzzer *f)
{
	struct drm_tt_queue_create args = { .ring_size = mostly(f, below(f, 2) << 15) };

	if (!call(f, DRM_IOCTL_TT_QUEUE_CREATE, &args) && args.handle > HANDLES)
		destroy(f, DRM_IOCTL_TT_QUEUE_DESTROY, args.handle);
}

static void submit(struct fuzzer *f)
{
	struct drm_tt_sync syncs[] = {
		{ handle(f), mostly(f, 1), below(f, 2) }, { handle(f), mostly(f, 0), 0 },
	};
	struct drm_tt_op ops[MAX_OPS];

	call(f, DRM_IOCTL_TT_SUBMIT, &(struct drm_tt_submit){
		.queue = handle(f), .flags = mostly(f, below(f, 2)), .ops = operations(f, ops),
		.syncs = { (uintptr_t)syncs, below(f, 4) ? 0 : 1 + below(f, 2), sizeof(*syncs) },
	});
}

static void wait_briefly(struct fuzzer *f)
{
	call(f, DRM_IOCTL_TT_WAIT, &(struct drm_tt_wait){
		.queue = handle(f), .seq = mostly(f, below(f, 3)), .spin_ns = mostly(f, 0),
		.deadline_ns = below(f, 2) ? tt_deadline(below(f, 10)) : -(int64_t)below(f, 2),
	});
}

static void read_records(struct fuzzer *f)
{
	call(f, DRM_IOCTL_TT_READ_RECORDS, &(struct drm_tt_read_records){
		.data = pointer(f), .size = mostly(f, DRM_TT_RECORD_MAX_SIZE),
		.flags = mostly(f, below(f, 4)), .deadline_ns = tt_deadline(below(f, 3)),
	});
}

static void fetch_dump(struct fuzzer *f)
{
	if (below(f, 4))
		call(f, DRM_IOCTL_TT_GET_REPORT, &(struct drm_tt_get_report){
			.queue = handle(f), .data = pointer(f), .size = below(f, 4096),
			.pad = mostly(f, 0),
		});
	else
		call(f, DRM_IOCTL_TT_WATCH, &(struct drm_tt_watch){
			.flags = mostly(f, below(f, 4)), .data = pointer(f), .size = below(f, 4096),
		});
}

static void query(struct fuzzer *f)
{
	if (below(f, 4))
		call(f, DRM_IOCTL_TT_QUERY, &(struct drm_tt_query){
			.type = mostly(f, below(f, 4)), .size = mostly(f, below(f, 300)),
			.data = pointer(f),
		});
	else
		call(f, DRM_IOCTL_TT_CLAIM, &(struct drm_tt_claim){
			.flags = mostly(f, below(f, 2)), .pad = mostly(f, 0),
		});
}

/* Another thread may close the handle at any point of this. */
static void share_buffer(struct fuzzer *f)
{
	struct drm_tt_bo_info info = { .handle = handle(f) };
	uint32_t imported;
	void *map;
	int fd;

	if (call(f, DRM_IOCTL_TT_BO_INFO, &info))
		return;
	map = mmap(NULL, info.size, PROT_READ, MAP_SHARED, f->raw.fd, info.mmap_offset);
	if (!drmPrimeHandleToFD(f->raw.fd, info.handle, DRM_RDWR, &fd)) {
		if (below(f, 2))
			drmCloseBufferHandle(f->raw.fd, info.handle);
		if (!drmPrimeFDToHandle(f->raw.fd, fd, &imported) && imported > HANDLES)
			drmCloseBufferHandle(f->raw.fd, imported);
		close(fd);
	}
	if (map != MAP_FAILED) {
		(void)*(volatile char *)map;
		munmap(map, info.size);
	}
}

static void destroy_something(struct fuzzer *f)
{
	static const unsigned int requests[] = {
		DRM_IOCTL_TT_PROGRAM_DESTROY, DRM_IOCTL_TT_RECORDING_DESTROY,
		DRM_IOCTL_TT_QUEUE_DESTROY, DRM_IOCTL_TT_QUEUE_CANCEL,
	};

	if (below(f, 5))
		destroy(f, requests[below(f, ARRAY_SIZE(requests))], handle(f));
	else
		drmCloseBufferHandle(f->raw.fd, handle(f));
}

static void *fuzz(void *data)
{
	static void (*const moves[])(struct fuzzer *) = {
		create_buffer, create_program, create_recording, create_queue, destroy_something,
		wait_briefly, read_records, fetch_dump, query, share_buffer, submit, submit, submit,
		submit, submit, submit, submit, submit,
	};
	struct fuzzer *f = data;

	for (int calls = 0; !f->complaint[0] && (calls < CALLS || tt_deadline(0) < f->until);
	     calls++)
		moves[below(f, ARRAY_SIZE(moves))](f);
	return NULL;
}

/* An inaccessible tail stops long transfers from running into other memory. */
static uint8_t *create_arena(void)
{
	uint8_t *arena = mmap(NULL, ARENA_SIZE + 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			      0);

	rig_must(mprotect(arena, ARENA_SIZE, PROT_READ | PROT_WRITE));
	test_randomize(arena, 65536);
	return arena;
}

RIG_FIXTURE(fuzzing);

TEST_F_TIMEOUT(fuzzing, random_calls_harm_nothing, 7200)
{
	struct fuzzer *fuzzers = test_alloc(THREADS * sizeof(*fuzzers));
	struct drm_tt_status before = rig_status(self->rig);
	uint32_t seconds = strtoul(getenv("TT_FUZZ_SECONDS") ?: "0", NULL, 10);
	uint8_t *arena = create_arena();
	struct tt_device *dev;
	uint32_t syncobj, jobs = 0, recordings = 0;

	ASSERT_OK(tt_open(NULL, variant->flags, &dev));
	for (int i = 0; i < HANDLES; i++)
		ASSERT_EQ(0, drmSyncobjCreate(tt_device_fd(dev), DRM_SYNCOBJ_CREATE_SIGNALED,
					      &syncobj));

	for (struct fuzzer *f = fuzzers; f < fuzzers + THREADS; f++) {
		raw_init(&f->raw, dev, variant->flags);
		test_randomize(f->state, sizeof(f->state));
		f->until = tt_deadline(1000 * seconds);
		f->arena = arena;
		f->arch = tt_device_info(dev)->arch;
		ASSERT_EQ(0, pthread_create(&f->thread, NULL, fuzz, f));
	}
	for (struct fuzzer *f = fuzzers; f < fuzzers + THREADS; f++) {
		pthread_join(f->thread, NULL);
		io_uring_queue_exit(&f->raw.ring);
		TH_LOG("%lu calls, and %u jobs accepted", f->calls, f->accepted[DRM_TT_SUBMIT]);
		EXPECT_STREQ("", f->complaint);
		jobs += f->accepted[DRM_TT_SUBMIT];
		recordings += f->accepted[DRM_TT_RECORDING_CREATE];
	}
	/* What one thread gets done depends on what the others have made by then. */
	EXPECT_GT(jobs, THREADS * CALLS / 100);
	EXPECT_GT(recordings, 0);
	tt_close(dev);

	EXPECT_TRUE(rig_memory_returns(self->rig, &before));
	EXPECT_EQ(before.resets, rig_status(self->rig).resets);
	EXPECT_TRUE(rig_computes(self->rig, tt_tiles(0, 0, 5, 5)));
}

TEST_HARNESS_MAIN
