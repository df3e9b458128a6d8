// SPDX-License-Identifier: GPL-2.0
/*
 * Each limit is where a query says: the last that it allows works, the next is refused, and what is
 * freed makes room. launch/arguments has those on arguments, queue/sharing the card's queues,
 * admin/limits the default time limit, and long/ those that take minutes to reach.
 */
#include <sys/resource.h>

#include "uapi_test.h"

/* A copy of this many bytes from user memory makes a command of COMMAND_SIZE. */
#define COPY_SIZE	8064
#define COMMAND_SIZE	8192

/* Both entries meet the same limits. */
FIXTURE_VARIANT_ADD(uapi, ioctl) { TT_OPEN_IOCTL };

TEST_F(uapi, queues)
{
	struct drm_tt_queue_create args = {};

	expect_count_limited(_metadata, self, (struct counted){
		"queues", self->limits->queues, DRM_IOCTL_TT_QUEUE_CREATE, &args, &args.handle,
		DRM_IOCTL_TT_QUEUE_DESTROY,
	});
}

TEST_F(uapi, recordings)
{
	struct drm_tt_recording_create args = {};

	expect_count_limited(_metadata, self, (struct counted){
		"recordings", self->limits->recordings, DRM_IOCTL_TT_RECORDING_CREATE, &args,
		&args.handle, DRM_IOCTL_TT_RECORDING_DESTROY,
	});
}

TEST_F(uapi, ring_sizes)
{
	const uint32_t allowed[] = { self->limits->min_ring_size, self->limits->max_ring_size };
	const uint32_t refused[] = { allowed[0] / 2, allowed[1] * 2 };

	for (uint32_t i = 0; i < ARRAY_SIZE(allowed); i++) {
		struct tt_queue *queue = rig_queue(self->rig, allowed[i]);

		rig_submit_step(self->rig, queue, (struct rig_step){ .value = allowed[i] });
		ASSERT_OK(rig_wait(queue, 0));
		EXPECT_EQ(allowed[i], rig_entry(self->rig, 0).value);
		EXPECT_REFUSED(-EINVAL, test_format("from %u to %u", allowed[0], allowed[1]),
			       DRM_IOCTL_TT_QUEUE_CREATE,
			       &(struct drm_tt_queue_create){ .ring_size = refused[i] });
	}
}

/* Send waits for the rig's held job until one is refused. */
static void fill_with_waits(struct __test_metadata *_metadata, FIXTURE_DATA(uapi) * self,
			    struct drm_tt_wait *wait, uint32_t room)
{
	struct drm_tt_uring_cmd payload = { .arg = POINTER(wait) };

	for (uint32_t i = 0; i < room; i++)
		raw_send(&self->raw, DRM_IOCTL_TT_WAIT, payload);
	ASSERT_EQ(0, io_uring_cq_ready(&self->raw.ring));
	raw_send(&self->raw, DRM_IOCTL_TT_WAIT, payload);
	EXPECT_EQ(-ENOSPC, raw_receive(&self->raw));
	EXPECT_CONTAINS(self->raw.message, test_format("%u pending", self->limits->waits));
}

TEST_F(uapi, pending_commands)
{
	struct rig *rig = self->rig;
	struct drm_tt_wait first = { .queue = self->queue, .seq = 1, .deadline_ns = TT_FOREVER };
	struct drm_tt_wait second = first;

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	second.seq = rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 2 });
	second.error = POINTER(self->raw.message);
	raw_send(&self->raw, DRM_IOCTL_TT_WAIT,
		 (struct drm_tt_uring_cmd){ .arg = POINTER(&first) });
	fill_with_waits(_metadata, self, &second, self->limits->waits - 1);

	rig_open_gate(rig, 1);
	ASSERT_EQ(0, raw_receive(&self->raw));
	fill_with_waits(_metadata, self, &second, 1);

	rig_open_gate(rig, 2);
	for (uint32_t i = 0; i < self->limits->waits; i++)
		ASSERT_EQ(0, raw_receive(&self->raw));
}

TEST_F(uapi, spin)
{
	struct drm_tt_wait wait = { .queue = self->queue, .spin_ns = self->limits->spin_ns };

	rig_submit_step(self->rig, self->rig->queue, (struct rig_step){ .gate = 1 });
	EXPECT_REFUSED(-ETIME, "had not ended", DRM_IOCTL_TT_WAIT, &wait);
	wait.spin_ns++;
	EXPECT_REFUSED(-EINVAL, test_format("limit of %u", self->limits->spin_ns),
		       DRM_IOCTL_TT_WAIT, &wait);
	rig_open_gate(self->rig, 1);
}

/* All but the last fill are empty, which spares the card. */
TEST_F(uapi, operations_of_a_submit_and_of_a_recording)
{
	const uint32_t limit = self->limits->ops;
	struct drm_tt_op *ops = test_alloc((limit + 1) * sizeof(*ops));
	struct drm_tt_recording_create recording = { .ops = { POINTER(ops), limit, sizeof(*ops) } };
	struct drm_tt_op replay[] = { { .type = DRM_TT_OP_REPLAY } };
	const char *words = test_format("operations are more than the limit of %u", limit);

	for (uint32_t i = 0; i <= limit; i++)
		ops[i] = (struct drm_tt_op){ .type = DRM_TT_OP_FILL, .fill.dst = self->buffer };
	ops[limit - 1].fill.size = sizeof(struct rig_entry);

	ops[limit - 1].fill.pattern = 1;
	ASSERT_RUNS(self->queue, .ops = recording.ops);
	EXPECT_EQ(1, rig_entry(self->rig, 0).value);

	ops[limit - 1].fill.pattern = 2;
	ASSERT_CALL(DRM_IOCTL_TT_RECORDING_CREATE, &recording);
	replay[0].replay.recording = recording.handle;
	ASSERT_RUNS(self->queue, .ops = ARRAY_OF(replay));
	EXPECT_EQ(2, rig_entry(self->rig, 0).value);

	recording.ops.count++;
	EXPECT_SUBMIT_REFUSED(-EINVAL, words, .queue = self->queue, .ops = recording.ops);
	EXPECT_REFUSED(-EINVAL, words, DRM_IOCTL_TT_RECORDING_CREATE, &recording);
}

TEST_F(uapi, syncobjs)
{
	const uint32_t limit = self->limits->syncs;
	struct drm_tt_sync *syncs = test_alloc((limit + 1) * sizeof(*syncs));
	struct drm_tt_array array = { POINTER(syncs), limit, sizeof(*syncs) };

	for (uint32_t i = 0; i <= limit; i++) {
		syncs[i].flags = DRM_TT_SYNC_SIGNAL;
		rig_must(drmSyncobjCreate(self->raw.fd, 0, &syncs[i].handle));
	}
	ASSERT_RUNS(self->queue, .syncs = array);
	for (uint32_t i = 0; i < limit; i++) {
		ASSERT_EQ(0, drmSyncobjWait(self->raw.fd, &syncs[i].handle, 1, 0, 0, NULL));
		syncs[i].flags = 0;
	}
	ASSERT_RUNS(self->queue, .syncs = array);

	array.count++;
	EXPECT_SUBMIT_REFUSED(-EINVAL, test_format("syncobjs are more than the limit of %u", limit),
			      .queue = self->queue, .syncs = array);
}

static void add_group(struct rig *rig, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		rig_add(rig, (struct rig_step){
			.tiles = tt_tiles(i % 5, i / 5, 1, 1), .entry = i, .value = i + 1,
			.flags = i + 1 < count ? DRM_TT_OP_GROUP : 0,
		});
}

TEST_F(uapi, launches_of_a_group)
{
	const uint32_t limit = self->limits->group;
	struct rig *rig = self->rig;

	add_group(rig, limit);
	ASSERT_OK(rig_wait(rig->queue, rig_submit(rig, rig->queue)));
	for (uint32_t i = 0; i < limit; i++)
		EXPECT_EQ(i + 1, rig_entry(rig, i).value);

	add_group(rig, limit + 1);
	EXPECT_ERROR(-EINVAL, test_format("limit of %u launches", limit),
		     tt_submit(rig->queue, rig->batch, NULL));
	tt_batch_clear(rig->batch);
}

#define EXPECT_NO_MORE(error, field) do {						\
	const char *limit = test_format(" %u", field);					\
											\
	(field)++;									\
	EXPECT_REFUSED(error, limit, DRM_IOCTL_TT_PROGRAM_CREATE, &args);		\
	(field)--;									\
} while (0)

TEST_F(uapi, the_largest_program)
{
	struct drm_tt_program_create args = raw_empty_program(self->rig->dev);
	struct drm_tt_names *names = test_alloc(self->limits->names_size + 1);
	struct drm_tt_cb cbs[DRM_TT_MAX_CBS + 1];
	struct drm_tt_op launch[] = { { .type = DRM_TT_OP_LAUNCH, .launch.tiles = ONE_TILE } };

	names->version = DRM_TT_NAMES_VERSION;
	for (uint32_t i = 0; i < ARRAY_SIZE(cbs); i++)
		cbs[i] = (struct drm_tt_cb){ .index = i, .page_size = 16, .num_pages = 1 };
	memset(args.name, 'x', sizeof(args.name) - 1);
	args.segments[DRM_TT_CORE_BRISC].mem_size = self->limits->program_size;
	args.cbs = (struct drm_tt_array){ POINTER(cbs), DRM_TT_MAX_CBS, sizeof(*cbs) };
	args.semaphores = POINTER(names);
	args.num_semaphores = DRM_TT_MAX_SEMAPHORES;
	args.names = POINTER(names);
	args.names_size = self->limits->names_size;
	args.origins = POINTER(names);
	args.origins_size = DRM_TT_MAX_ORIGINS_SIZE;
	ASSERT_CALL(DRM_IOCTL_TT_PROGRAM_CREATE, &args);
	launch[0].launch.program = args.handle;
	ASSERT_RUNS(self->queue, .ops = ARRAY_OF(launch));

	EXPECT_NO_MORE(-ENOSPC, args.segments[DRM_TT_CORE_BRISC].mem_size);
	EXPECT_NO_MORE(-EINVAL, args.cbs.count);
	EXPECT_NO_MORE(-EINVAL, args.num_semaphores);
	EXPECT_NO_MORE(-EINVAL, args.names_size);
	EXPECT_NO_MORE(-EINVAL, args.origins_size);
}

/* On the host, the page need not be there whole. */
TEST_F(uapi, page_size)
{
	struct drm_tt_bo_create args = {
		.size = 64, .memory = DRM_TT_MEMORY_HOST, .page_size = self->limits->page_size,
	};

	ASSERT_CALL(DRM_IOCTL_TT_BO_CREATE, &args);
	args.page_size++;
	EXPECT_REFUSED(-EINVAL, test_format("limit of %u", self->limits->page_size),
		       DRM_IOCTL_TT_BO_CREATE, &args);
}

TEST_F(uapi, pinned_memory)
{
	const uint32_t limit = 16 * getpagesize();
	void *memory = aligned_alloc(getpagesize(), limit);
	struct drm_tt_op read[] = {
		{ .type = DRM_TT_OP_COPY, .copy = { 0, self->buffer, POINTER(memory), 0, limit } },
	};
	struct drm_tt_submit submit = { .queue = self->queue, .ops = ARRAY_OF(read) };

	ASSERT_EQ(0, setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ limit, limit }));
	rig_submit_step(self->rig, self->rig->queue, (struct rig_step){ .gate = 1 });
	ASSERT_CALL(DRM_IOCTL_TT_SUBMIT, &submit);
	EXPECT_OP_REFUSED(-ENOMEM, test_format("RLIMIT_MEMLOCK, which is %u", limit), COPY,
			  .copy = { 0, self->buffer, POINTER(memory), 0, 1 });

	rig_open_gate(self->rig, 1);
	ASSERT_RUNS(self->queue);
	ASSERT_RUNS(self->queue, .ops = ARRAY_OF(read));
	free(memory);
}

/* The first operation waits for a signal that never comes, so the card is spared the copies. */
static struct drm_tt_array held_copies(FIXTURE_DATA(uapi) * self, uint32_t count)
{
	struct drm_tt_op *ops = test_alloc((count + 1) * sizeof(*ops));
	uint64_t data = POINTER(test_alloc(COPY_SIZE));

	ops[0] = (struct drm_tt_op){ .type = DRM_TT_OP_WAIT, .event = { self->queue, 1 } };
	for (uint32_t i = 1; i <= count; i++)
		ops[i] = (struct drm_tt_op){
			.type = DRM_TT_OP_COPY, .copy = { self->buffer, 0, 0, data, COPY_SIZE },
		};
	return (struct drm_tt_array){ POINTER(ops), count + 1, sizeof(*ops) };
}

TEST_F(uapi, queued_work)
{
	const uint32_t limit = self->limits->queued_size;
	struct drm_tt_submit most = {
		.queue = self->queue, .ops = held_copies(self, limit / COMMAND_SIZE - 2),
		.timeout_ms = 1000 * TEST_TIMEOUT_DEFAULT,
	};
	struct drm_tt_submit one = { .queue = self->queue, .ops = held_copies(self, 1) };

	/* The jobs themselves take a little of the last command's room. */
	ASSERT_CALL(DRM_IOCTL_TT_SUBMIT, &most);
	ASSERT_CALL(DRM_IOCTL_TT_SUBMIT, &one);
	EXPECT_REFUSED(-EBUSY, test_format("at most %u bytes", limit), DRM_IOCTL_TT_SUBMIT, &one);

	ASSERT_OK(tt_cancel(self->rig->queue));
	EXPECT_REFUSED(-ECANCELED, "cancelled", DRM_IOCTL_TT_WAIT,
		       &(struct drm_tt_wait){ .queue = self->queue, .deadline_ns = TT_FOREVER });
	ASSERT_CALL(DRM_IOCTL_TT_SUBMIT, &one);
	ASSERT_OK(tt_cancel(self->rig->queue));
}

/* The copies alone fit exactly, but leave no room for the command that ends a job. */
TEST_F(uapi, a_job_that_no_queue_could_hold)
{
	const uint32_t limit = self->limits->queued_size;
	struct drm_tt_array ops = held_copies(self, limit / COMMAND_SIZE);
	const char *words = test_format("limit of %u bytes", limit);

	EXPECT_SUBMIT_REFUSED(-ENOSPC, words, .queue = self->queue, .ops = ops);
	ops.ptr += ops.stride;
	ops.count--;
	EXPECT_SUBMIT_REFUSED(-ENOSPC, words, .queue = self->queue, .ops = ops);
}

TEST_HARNESS_MAIN
