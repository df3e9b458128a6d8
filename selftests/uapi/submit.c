// SPDX-License-Identifier: GPL-2.0
/* Refusals of submits, their operations, and waits. */
#include "uapi_test.h"

FIXTURE_VARIANT_ADD(uapi, io_uring) { TT_OPEN_IO_URING };
FIXTURE_VARIANT_ADD(uapi, ioctl) { TT_OPEN_IOCTL };

TEST_F(uapi, submit)
{
	struct drm_tt_sync syncs[] = { { .handle = NO_SUCH_HANDLE } };
	uint32_t queue = self->queue;

	EXPECT_SUBMIT_REFUSED(-ENOENT, "queue with handle 9999", .queue = NO_SUCH_HANDLE);
	EXPECT_SUBMIT_REFUSED(-EINVAL, "flags", .queue = queue, .flags = 2);
	EXPECT_SUBMIT_REFUSED(-EINVAL, "padding", .queue = queue, .pad = 1);
	EXPECT_SUBMIT_REFUSED(-EINVAL, "limit", .queue = queue,
			      .ops = { UNMAPPED, UINT32_MAX, sizeof(struct drm_tt_op) });
	EXPECT_SUBMIT_REFUSED(-EINVAL, "stride of 8", .queue = queue, .ops = { UNMAPPED, 1, 8 });
	EXPECT_SUBMIT_REFUSED(-EINVAL, "stride of 8192", .queue = queue,
			      .ops = { UNMAPPED, 1, 8192 });
	EXPECT_SUBMIT_REFUSED(-EFAULT, "0x1000", .queue = queue, .ops = { UNMAPPED, 1, 64 });
	EXPECT_SUBMIT_REFUSED(-EINVAL, "4294967295 syncobjs", .queue = queue,
			      .syncs = { UNMAPPED, UINT32_MAX, 16 });
	EXPECT_SUBMIT_REFUSED(-EINVAL, "stride of 8", .queue = queue, .syncs = { UNMAPPED, 1, 8 });
	EXPECT_SUBMIT_REFUSED(-EFAULT, "0x1000", .queue = queue, .syncs = { UNMAPPED, 1, 16 });

	for (; syncs[0].flags <= DRM_TT_SYNC_SIGNAL; syncs[0].flags++)
		EXPECT_SUBMIT_REFUSED(-ENOENT, "syncobj", .queue = queue, .syncs = ARRAY_OF(syncs));
	EXPECT_SUBMIT_REFUSED(-EINVAL, "flags", .queue = queue, .syncs = ARRAY_OF(syncs));
}

TEST_F(uapi, short_and_long_structs)
{
	struct {
		struct drm_tt_submit submit;
		__u64 future;
	} longer = { .submit.queue = self->queue };
	struct {
		struct drm_tt_op op;
		__u64 future;
	} ops[] = { { .op.type = DRM_TT_OP_SIGNAL } };
	struct {
		struct drm_tt_sync sync;
		__u64 future;
	} syncs[] = { { .sync.flags = DRM_TT_SYNC_SIGNAL } };

	/* What a short struct lacks is zero, and is not written back. */
	longer.submit.pad = 1;
	ASSERT_CALL(RESIZED(DRM_IOCTL_TT_SUBMIT, offsetof(struct drm_tt_submit, ops)), &longer);
	EXPECT_EQ(0, longer.submit.seq);

	longer.submit.pad = 0;
	longer.submit.ops = (struct drm_tt_array)ARRAY_OF(ops);
	ASSERT_CALL(RESIZED(DRM_IOCTL_TT_SUBMIT, sizeof(longer)), &longer);
	EXPECT_EQ(2, longer.submit.seq);

	ops[0].future = 1;
	EXPECT_REFUSED(-EINVAL, "not zero past", DRM_IOCTL_TT_SUBMIT, &longer);
	EXPECT_REFUSED(-EINVAL, "not zero past", DRM_IOCTL_TT_RECORDING_CREATE,
		       &(struct drm_tt_recording_create){ .ops = ARRAY_OF(ops) });

	rig_must(drmSyncobjCreate(self->raw.fd, 0, &syncs[0].sync.handle));
	ASSERT_RUNS(self->queue, .syncs = ARRAY_OF(syncs));
	syncs[0].future = 1;
	EXPECT_SUBMIT_REFUSED(-EINVAL, "not zero past", .queue = self->queue,
			      .syncs = ARRAY_OF(syncs));
}

static int send_command(struct raw *raw, unsigned int request, uint64_t arg, uint64_t pad)
{
	raw_send(raw, request, (struct drm_tt_uring_cmd){ .arg = arg, .pad = pad });
	return raw_receive(raw);
}

TEST_F(uapi, uring_commands)
{
	struct drm_tt_wait wait = { .queue = self->queue };
	__u64 longer[32] = { [31] = 1 }, zeros[32] = {};
	struct raw *raw = &self->raw;

	for (unsigned int id = 0; id <= DRM_TT_WATCH + 1; id++) {
		unsigned int request = DRM_IOWR(DRM_COMMAND_BASE + id, zeros);

		if (id > DRM_TT_WATCH || !raw_uring_carries(request)) {
			EXPECT_EQ(-EOPNOTSUPP, send_command(raw, request, POINTER(zeros), 0));
			continue;
		}
		EXPECT_EQ(-EINVAL, send_command(raw, request, POINTER(zeros), 1));
		EXPECT_EQ(-EINVAL, send_command(raw, request, POINTER(longer), 0));
		EXPECT_EQ(-EFAULT, send_command(raw, request, UNMAPPED, 0));
	}

	EXPECT_EQ(0, send_command(raw, DRM_IOCTL_TT_WAIT, POINTER(&wait), 0));
	EXPECT_EQ(-EFAULT, send_command(raw, DRM_IOCTL_TT_WAIT, UNMAPPED, 0));
	EXPECT_EQ(-EOPNOTSUPP, send_command(raw, DRM_IOCTL_TT_WAIT ^ 0x100, POINTER(&wait), 0));
	EXPECT_EQ(-EOPNOTSUPP, send_command(raw, DRM_IOCTL_VERSION, POINTER(&wait), 0));
}

TEST_F(uapi, a_command_whose_outputs_cannot_be_written)
{
	void *zeros = mmap(NULL, getpagesize(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	EXPECT_EQ(-EFAULT, send_command(&self->raw, DRM_IOCTL_TT_READ_RECORDS, POINTER(zeros), 0));
	EXPECT_EQ(-1, drmIoctl(self->raw.fd, DRM_IOCTL_TT_READ_RECORDS, zeros));
	EXPECT_EQ(EFAULT, errno);
}

TEST_F(uapi, a_command_with_a_registered_buffer)
{
	struct drm_tt_wait wait = { .queue = self->queue };
	struct iovec buffer = { &wait, sizeof(wait) };
	struct io_uring_sqe *sqe;

	ASSERT_EQ(0, io_uring_register_buffers(&self->raw.ring, &buffer, 1));
	sqe = raw_prepare(&self->raw, DRM_IOCTL_TT_WAIT,
			  (struct drm_tt_uring_cmd){ .arg = POINTER(&wait) });
	sqe->uring_cmd_flags = IORING_URING_CMD_FIXED;
	ASSERT_EQ(1, io_uring_submit(&self->raw.ring));
	EXPECT_EQ(-EINVAL, raw_receive(&self->raw));
}

TEST_F(uapi, closing_the_ring_with_a_wait_pending_leaves_the_job_running)
{
	struct drm_tt_wait wait = { .queue = self->queue, .deadline_ns = INT64_MAX };
	struct rig *rig = self->rig;

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1, .value = 2 });
	raw_send(&self->raw, DRM_IOCTL_TT_WAIT, (struct drm_tt_uring_cmd){ .arg = POINTER(&wait) });
	io_uring_queue_exit(&self->raw.ring);
	/* Nothing tells when the ring is gone. If that takes longer, less is tested. */
	usleep(100000);

	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(rig->queue, 0));
	EXPECT_EQ(2, rig_entry(rig, 0).value);
}

TEST_F(uapi, wait)
{
	EXPECT_REFUSED(-ENOENT, "9999", DRM_IOCTL_TT_WAIT,
		       &(struct drm_tt_wait){ .queue = NO_SUCH_HANDLE });
	EXPECT_REFUSED(-EINVAL, "spin", DRM_IOCTL_TT_WAIT,
		       &(struct drm_tt_wait){ .queue = self->queue, .spin_ns = UINT32_MAX });
	EXPECT_REFUSED(-EINVAL, "not been submitted", DRM_IOCTL_TT_WAIT,
		       &(struct drm_tt_wait){ .queue = self->queue, .seq = UINT64_MAX });
}

TEST_F(uapi, operations)
{
	EXPECT_OPS_REFUSED(-EINVAL, "operation 0", {});
	EXPECT_OPS_REFUSED(-EINVAL, "operation 9", { .type = 9 });
	for (uint32_t type = DRM_TT_OP_LAUNCH; type <= DRM_TT_OP_SET_ARGS; type++) {
		uint32_t first_wrong = type == DRM_TT_OP_LAUNCH ? 2 * DRM_TT_OP_PROFILE :
				       type <= DRM_TT_OP_FILL ? DRM_TT_OP_GROUP : 1;

		for (uint32_t flag = first_wrong; flag; flag <<= 1)
			EXPECT_OPS_REFUSED(-EINVAL, test_format("flags %#x", flag),
					   { .type = type, .flags = flag });
		if (type != DRM_TT_OP_LAUNCH)
			EXPECT_OPS_REFUSED(-EINVAL, "union", { .type = type, .words[5] = 1 });
	}
	EXPECT_OP_REFUSED(-EINVAL, "its queue", SIGNAL, .event.queue = 1);
	EXPECT_OP_REFUSED(-ENOENT, "queue with handle 0", WAIT, .event.value = 1);
}

TEST_F(uapi, a_refused_job_is_not_run_in_part)
{
	struct drm_tt_op fill = { .type = DRM_TT_OP_FILL, .fill = { self->buffer, ~0U, 0, 64 } };

	EXPECT_OPS_REFUSED(-ENOENT, "operation 1: ", fill, { .type = DRM_TT_OP_REPLAY });
	ASSERT_OK(rig_wait(self->rig->queue, rig_submit(self->rig, self->rig->queue)));
	EXPECT_EQ(0, rig_entry(self->rig, 0).value);
}

TEST_F(uapi, launches)
{
	const struct drm_tt_device *info = tt_device_info(self->rig->dev);
	struct drm_tt_op_launch good = { .program = self->program, .tiles = ONE_TILE }, bad;
	struct drm_tt_op first = {
		.type = DRM_TT_OP_LAUNCH, .flags = DRM_TT_OP_GROUP, .launch = good,
	};
	struct drm_tt_op plain = { .type = DRM_TT_OP_LAUNCH, .launch = good }, again = plain;

#define EXPECT_LAUNCH_REFUSED(error, words, change) do {		\
	bad = good;							\
	change;								\
	EXPECT_OP_REFUSED(error, words, LAUNCH, .launch = bad);		\
	EXPECT_OPS_REFUSED(error, "operation 2: ", plain, plain,	\
			   { .type = DRM_TT_OP_LAUNCH, .launch = bad });	\
} while (0)

	EXPECT_LAUNCH_REFUSED(-ENOENT, "program with handle 0", bad.program = 0);
	EXPECT_LAUNCH_REFUSED(-EINVAL, "padding", bad.pad = 1);
	EXPECT_LAUNCH_REFUSED(-EINVAL, "padding", bad.args.pad = 1);
	EXPECT_LAUNCH_REFUSED(-EINVAL, "1x0 tiles", bad.tiles.height = 0);
	EXPECT_LAUNCH_REFUSED(-EINVAL,
			      test_format("grid of %ux%u", info->grid_width, info->grid_height),
			      bad.tiles.x = info->grid_width);
	EXPECT_LAUNCH_REFUSED(-EINVAL, "(0,255)", bad.tiles.y = 255);
	EXPECT_LAUNCH_REFUSED(-EOPNOTSUPP, "remote", bad.tiles.chip = 1);
	EXPECT_LAUNCH_REFUSED(-EINVAL, "1025 arguments", bad.args.num_per_tile[2] = 1025);
	EXPECT_LAUNCH_REFUSED(-EINVAL, "257 common", bad.args.num_common[1] = 257);
	EXPECT_LAUNCH_REFUSED(-EFAULT, "common arguments", bad.args.num_common[0] = 1);
	EXPECT_LAUNCH_REFUSED(-EFAULT, "per-tile", bad.args.num_per_tile[0] = 1);
	EXPECT_LAUNCH_REFUSED(-EFAULT, "cannot read", bad.args.num_per_tile[0] = 1024);

	/* Launches that differ only in where their arguments are. */
	plain.launch.args = (struct drm_tt_args){ .common = POINTER(&good), .num_common = { 1 } };
	again.launch.args = (struct drm_tt_args){ .common = UNMAPPED, .num_common = { 1 } };
	EXPECT_OPS_REFUSED(-EFAULT, "operation 3: ", plain, plain, plain, again, plain);

	EXPECT_OPS_REFUSED(-EINVAL, "there is none", first);
	EXPECT_OPS_REFUSED(-EINVAL, "overlap", first, first);
	EXPECT_OPS_REFUSED(-EINVAL, "go on with signal", first, { .type = DRM_TT_OP_SIGNAL });
	EXPECT_OPS_REFUSED(-EINVAL, "overlap", first, { .type = DRM_TT_OP_LAUNCH, .launch = good });
}

TEST_F(uapi, transfers)
{
	uint64_t size = tt_buffer_info(self->rig->log)->size, data = POINTER(test_alloc(size));
	uint64_t read_only = POINTER(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1,
					  0));
	struct drm_tt_bo_create host = { .size = 64, .memory = DRM_TT_MEMORY_HOST };
	uint32_t buffer = self->buffer;

	ASSERT_CALL(DRM_IOCTL_TT_BO_CREATE, &host);
	EXPECT_OP_REFUSED(-EINVAL, "both sides", COPY, .copy = { 0, 0, data, data + 8, 8 });
	EXPECT_OP_REFUSED(-EINVAL, "both sides", COPY, .copy = { host.handle, 0, 0, data, 8 });
	EXPECT_OP_REFUSED(-EINVAL, "both sides", COPY,
			  .copy = { host.handle, host.handle, 0, 8, 8 });
	EXPECT_OP_REFUSED(-ENOENT, "9999", COPY, .copy = { NO_SUCH_HANDLE, 0, 0, data, 8 });
	EXPECT_OP_REFUSED(-ENOENT, "9999", COPY, .copy = { buffer, NO_SUCH_HANDLE, 0, 0, 8 });
	EXPECT_OP_REFUSED(-EINVAL, "262144 of buffer", COPY,
			  .copy = { buffer, 0, size - 7, data, 8 });
	EXPECT_OP_REFUSED(-EINVAL, "not within", COPY, .copy = { buffer, 0, UINT64_MAX, data, 2 });
	EXPECT_OP_REFUSED(-EINVAL, "not within", COPY,
			  .copy = { 0, buffer, data, 8, UINT64_MAX - 3 });
	EXPECT_OP_REFUSED(-EINVAL, "overlap", COPY, .copy = { buffer, buffer, 0, 63, 64 });
	EXPECT_OP_REFUSED(-EFAULT, "0x1000", COPY, .copy = { buffer, 0, 0, UNMAPPED, 8 });
	EXPECT_OP_REFUSED(-EFAULT, "for reading", COPY, .copy = { buffer, 0, 0, UNMAPPED, 32768 });
	EXPECT_OP_REFUSED(-EFAULT, "for writing", COPY, .copy = { 0, buffer, read_only, 0, 8 });
	EXPECT_OP_REFUSED(-EFAULT, "not user memory", COPY, .copy = { 0, buffer, -4096ULL, 0, 8 });

	EXPECT_OP_REFUSED(-EINVAL, "multiples of 4", FILL, .fill = { buffer, 0x1234, 2, 8 });
	EXPECT_OP_REFUSED(-EINVAL, "not within", FILL, .fill = { buffer, 0, 4, size });
	EXPECT_OP_REFUSED(-EINVAL, "not within", FILL, .fill = { buffer, 0, 8, UINT64_MAX - 3 });
	EXPECT_OP_REFUSED(-ENOENT, "handle 0", FILL, .fill = { 0, 0, data, 8 });
	EXPECT_OP_REFUSED(-EINVAL, "not within", TIMESTAMP, .timestamp = { buffer, 0, size - 4 });
	EXPECT_OP_REFUSED(-EINVAL, "not within", TIMESTAMP, .timestamp = { buffer, 0, -4ULL });
	EXPECT_OP_REFUSED(-EINVAL, "padding", TIMESTAMP, .timestamp = { buffer, 1, 0 });
}

TEST_F(uapi, recordings)
{
	uint32_t words[2] = {};
	struct drm_tt_op good[] = {
		{ .type = DRM_TT_OP_FILL, .fill = { self->buffer, 0, 0, 64 } },
		{ .type = DRM_TT_OP_LAUNCH,
		  .launch = { .program = self->program, .tiles = ONE_TILE,
			      .args = { .common = POINTER(words), .num_common = { 1 } } } },
	};
	struct drm_tt_op other[1] = {};
	struct drm_tt_op copy[] = { { .type = DRM_TT_OP_COPY,
				      .copy = { self->buffer, 0, 0, 8, 8 } } };
	struct drm_tt_recording_create create = { .ops = ARRAY_OF(other) };

	for (other->type = DRM_TT_OP_WAIT; other->type <= DRM_TT_OP_SET_ARGS; other->type++)
		EXPECT_REFUSED(-EINVAL, "cannot be recorded", DRM_IOCTL_TT_RECORDING_CREATE,
			       &create);
	create.ops.ptr = UNMAPPED;
	EXPECT_REFUSED(-EFAULT, "0x1000", DRM_IOCTL_TT_RECORDING_CREATE, &create);
	create.ops.ptr = POINTER(copy);
	EXPECT_REFUSED(-EINVAL, "user memory", DRM_IOCTL_TT_RECORDING_CREATE, &create);
	create.ops.count = UINT32_MAX;
	EXPECT_REFUSED(-EINVAL, "limit", DRM_IOCTL_TT_RECORDING_CREATE, &create);
	create.ops = (struct drm_tt_array){ POINTER(good), 1, 8 };
	EXPECT_REFUSED(-EINVAL, "stride of 8", DRM_IOCTL_TT_RECORDING_CREATE, &create);
	create = (struct drm_tt_recording_create){ .ops = ARRAY_OF(good), .pad = 1 };
	EXPECT_REFUSED(-EINVAL, "padding", DRM_IOCTL_TT_RECORDING_CREATE, &create);
	create.pad = 0;
	ASSERT_CALL(DRM_IOCTL_TT_RECORDING_CREATE, &create);

	EXPECT_OP_REFUSED(-EINVAL, "padding", REPLAY, .replay = { create.handle, 1 });
	EXPECT_OP_REFUSED(-ENOENT, "recording", SET_ARGS, .set_args.recording = NO_SUCH_HANDLE);
	EXPECT_OP_REFUSED(-EINVAL, "not a launch", SET_ARGS, .set_args.recording = create.handle);
	EXPECT_OP_REFUSED(-EINVAL, "index 2", SET_ARGS, .set_args = { create.handle, 2, {} });
	EXPECT_OP_REFUSED(-EINVAL, "not 2 and 0", SET_ARGS, .set_args = {
		create.handle, 1, { .common = POINTER(words), .num_common[0] = 2 },
	});
	EXPECT_OP_REFUSED(-EINVAL, "not 0 and 2", SET_ARGS, .set_args = {
		create.handle, 1, { .per_tile = POINTER(words), .num_per_tile[2] = 2 },
	});
	EXPECT_OP_REFUSED(-EFAULT, "0x1000", SET_ARGS, .set_args = {
		create.handle, 1, { .common = UNMAPPED, .num_common[0] = 1 },
	});
	EXPECT_OP_REFUSED(-EINVAL, "padding", SET_ARGS,
			  .set_args = { create.handle, 1, { .pad = 1 } });
}

TEST_HARNESS_MAIN
