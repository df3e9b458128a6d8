// SPDX-License-Identifier: GPL-2.0
/* Files, rings, threads and processes that end, and processes that fork, with commands pending. */
#include <pthread.h>
#include <signal.h>

#include "uapi_test.h"

#define COPY_SIZE 65536

/* A client that waits both for a held job and for records, in a ring of its own. */
struct waiting {
	struct rig *rig;
	struct raw raw;
	struct drm_tt_wait wait;
	struct drm_tt_read_records read;
};

static void *send_commands(void *data)
{
	struct waiting *waiting = data;

	raw_send(&waiting->raw, DRM_IOCTL_TT_WAIT,
		 (struct drm_tt_uring_cmd){ .arg = POINTER(&waiting->wait) });
	raw_send(&waiting->raw, DRM_IOCTL_TT_READ_RECORDS,
		 (struct drm_tt_uring_cmd){ .arg = POINTER(&waiting->read) });
	return NULL;
}

static struct waiting *hold_a_job(uint32_t flags)
{
	struct waiting *waiting = test_alloc(sizeof(*waiting));
	struct rig *rig = rig_open(NULL, flags);

	waiting->rig = rig;
	raw_init(&waiting->raw, rig->dev, flags);
	waiting->read.data = POINTER(test_alloc(DRM_TT_RECORD_MAX_SIZE));
	waiting->read.size = DRM_TT_RECORD_MAX_SIZE;
	/* Take the record that begins every stream. */
	rig_must(raw_call(&waiting->raw, DRM_IOCTL_TT_READ_RECORDS, &waiting->read));
	waiting->read.deadline_ns = TT_FOREVER;

	rig_add(rig, (struct rig_step){ .gate = 1 });
	rig_must(tt_batch_read(rig->batch, rig->log, 0, test_alloc(COPY_SIZE), COPY_SIZE, 0));
	rig_submit(rig, rig->queue);
	rig_await_start(rig, 0);
	waiting->wait.queue = tt_queue_handle(rig->queue);
	waiting->wait.deadline_ns = TT_FOREVER;
	return waiting;
}

/* After each test, the held job has stopped and its client's memory is back. */
FIXTURE(pending) {
	struct rig *rig;
	struct drm_tt_status before;
};

TT_TRANSPORT_VARIANTS(pending);

FIXTURE_SETUP(pending)
{
	test_await_empty_card();
	self->rig = rig_open(NULL, variant->flags);
	self->before = rig_status(self->rig);
}

FIXTURE_TEARDOWN(pending)
{
	EXPECT_TRUE(rig_memory_returns(self->rig, &self->before));
	EXPECT_TRUE(rig_computes(self->rig, tt_tiles(0, 0, 1, 1)));
	EXPECT_EQ(self->before.resets, rig_status(self->rig).resets);
	tt_close(self->rig->dev);
}

TEST_F(pending, commands_keep_a_closed_file_until_their_ring_is_closed)
{
	struct waiting *waiting = hold_a_job(TT_OPEN_IOCTL);

	send_commands(waiting);
	ASSERT_EQ(0, close(waiting->raw.fd));
	EXPECT_GT(self->before.l1_free, rig_status(self->rig).l1_free);
	EXPECT_EQ(0, io_uring_cq_ready(&waiting->raw.ring));
	io_uring_queue_exit(&waiting->raw.ring);
}

TEST_F(pending, a_wait_ends_with_its_queue)
{
	struct waiting *waiting = hold_a_job(variant->flags);

	send_commands(waiting);
	tt_close(waiting->rig->dev);
	EXPECT_EQ(-ECANCELED, raw_receive(&waiting->raw));
	io_uring_queue_exit(&waiting->raw.ring);
}

TEST_F(pending, a_wait_ends_even_if_its_thread_has_gone)
{
	struct waiting *waiting = hold_a_job(variant->flags);
	pthread_t thread;

	ASSERT_EQ(0, pthread_create(&thread, NULL, send_commands, waiting));
	ASSERT_EQ(0, pthread_join(thread, NULL));
	rig_open_gate(waiting->rig, 1);
	EXPECT_EQ(-ECANCELED, raw_receive(&waiting->raw));
	EXPECT_EQ(0, rig_wait(waiting->rig->queue, 0));
	io_uring_queue_exit(&waiting->raw.ring);
	tt_close(waiting->rig->dev);
}

static void wait_and_exec(uint32_t flags, void *unused)
{
	send_commands(hold_a_job(flags));
	rig_child_ready();
	execlp("sleep", "sleep", "infinity", NULL);
}

TEST_F(pending, exec_ends_the_client)
{
	pid_t child = rig_spawn(wait_and_exec, variant->flags, NULL);

	EXPECT_TRUE(rig_memory_returns(self->rig, &self->before));
	kill(child, SIGKILL);
	EXPECT_EQ(128 + SIGKILL, rig_reap(child));
}

static void linger(uint32_t flags, void *unused)
{
	rig_child_ready();
	pause();
}

/* The parent's own write would move it off the pinned pages, were they shared. */
TEST_F(pending, a_read_lands_in_the_parent_of_a_fork)
{
	uint8_t *expected = test_random_bytes(COPY_SIZE), *got = test_alloc(COPY_SIZE);
	struct rig *rig = self->rig;
	pid_t child;

	ASSERT_OK(tt_write(rig->queue, rig->log, COPY_SIZE, expected, COPY_SIZE));
	rig_add(rig, (struct rig_step){ .gate = 1 });
	ASSERT_OK(tt_batch_read(rig->batch, rig->log, COPY_SIZE, got, COPY_SIZE, 0));
	rig_submit(rig, rig->queue);

	child = rig_spawn(linger, 0, NULL);
	memset(got, 0, COPY_SIZE);
	rig_open_gate(rig, 1);
	ASSERT_OK(rig_wait(rig->queue, 0));
	ASSERT_SAME(expected, got, COPY_SIZE);
	kill(child, SIGKILL);
	rig_reap(child);
}

static void read_into_own_memory(uint32_t flags, void *data)
{
	struct rig *rig = data;
	struct drm_tt_op ops[] = { {
		.type = DRM_TT_OP_COPY,
		.copy = { .src = tt_buffer_info(rig->log)->handle, .size = COPY_SIZE,
			  .dst_offset = POINTER(test_alloc(COPY_SIZE)) },
	} };
	struct raw raw;

	raw_init(&raw, rig->dev, flags);
	rig_must(raw_call(&raw, DRM_IOCTL_TT_SUBMIT, &(struct drm_tt_submit){
		.queue = tt_queue_handle(rig->queue), .ops = ARRAY_OF(ops),
	}));
	rig_child_ready();
}

/* The copy runs when its process is long gone. A DMA fault would fail the run. */
TEST_F(pending, a_childs_job_on_an_inherited_file_outlives_it)
{
	struct rig *rig = self->rig;
	struct raw raw;

	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	ASSERT_EQ(0, rig_reap(rig_spawn(read_into_own_memory, variant->flags, rig)));
	rig_open_gate(rig, 1);

	raw_init(&raw, rig->dev, variant->flags);
	EXPECT_EQ(0, raw_call(&raw, DRM_IOCTL_TT_WAIT, &(struct drm_tt_wait){
		.queue = tt_queue_handle(rig->queue), .seq = 2, .deadline_ns = TT_FOREVER,
	}));
}

TEST_HARNESS_MAIN
