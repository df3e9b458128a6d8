// SPDX-License-Identifier: GPL-2.0
/* A card serves one user id at a time. Root only starts the unprivileged users here. */
#include <signal.h>

#include "admin.h"
#include "rig.h"
#include "tt_test.h"

#define ALICE	1000
#define BOB	1001
#define SECRET	0x5ec2e7aa

FIXTURE(trust) {
	struct tt_device *root;
};

TT_TRANSPORT_VARIANTS(trust);

FIXTURE_SETUP(trust)
{
	ASSERT_OK(tt_open(NULL, variant->flags, &self->root));
}

FIXTURE_TEARDOWN(trust)
{
	tt_close(self->root);
}

static uint64_t resets(struct tt_device *dev)
{
	struct drm_tt_status status;

	rig_must(tt_device_status(dev, &status));
	return status.resets;
}

static void alice_hangs(uint32_t flags, void *unused)
{
	struct rig *rig;

	admin_become(ALICE);
	rig = rig_open(NULL, flags);
	rig_submit_step(rig, rig->queue, (struct rig_step){ .gate = 1 });
	rig_await_start(rig, 0);
	rig_child_ready();
	tt_wait(rig->queue, 0, TT_FOREVER);
}

static void computes(uint32_t flags, void *uid)
{
	admin_become(*(uid_t *)uid);
	rig_child_ready();
	_exit(!rig_computes(rig_open(NULL, flags), tt_tiles(1, 1, 2, 1)));
}

static void bob_is_kept_out(uint32_t flags, void *unused)
{
	struct tt_buffer_config host = { .size = 4096, .memory = DRM_TT_MEMORY_HOST };
	struct tt_buffer_config dram = { .size = 4096, .page_size = 4096 };
	struct drm_tt_status status;
	struct tt_buffer *buffer;
	struct tt_device *dev;
	struct tt_queue *queue;

	admin_become(BOB);
	rig_child_ready();
	rig_must(tt_open(NULL, flags, &dev));
	rig_must(tt_device_status(dev, &status));
	if (!(status.flags & DRM_TT_STATUS_OWNED) || status.owner_uid != ALICE)
		_exit(2);
	if (tt_buffer_create(dev, &dram, &buffer) != -EBUSY || !strstr(tt_error(), "user id 1000"))
		_exit(3);
	if (tt_buffer_create(dev, &host, &buffer) != -EBUSY)
		_exit(4);
	if (tt_queue_create(dev, NULL, &queue) != -EBUSY || tt_claim(dev, 0) != -EBUSY)
		_exit(5);
	if (tt_reset(dev, DRM_TT_RESET_DISPATCH) != -EPERM)
		_exit(6);
}

TEST_F(trust, one_user_at_a_time_in_any_number_of_processes)
{
	pid_t alice = rig_spawn(alice_hangs, variant->flags, NULL);
	uint64_t before = resets(self->root);
	struct tt_queue *queue;
	uid_t uid = ALICE;

	EXPECT_EQ(0, rig_reap(rig_spawn(computes, variant->flags, &uid)));
	EXPECT_EQ(0, rig_reap(rig_spawn(bob_is_kept_out, variant->flags, NULL)));
	EXPECT_ERROR(-EBUSY, "user id 1000", tt_queue_create(self->root, NULL, &queue));
	EXPECT_EQ(before, resets(self->root));

	/* Bob comes while her job is still being stopped, waits, and gets a chip that was reset. */
	uid = BOB;
	kill(alice, SIGKILL);
	EXPECT_EQ(0, rig_reap(rig_spawn(computes, variant->flags, &uid)));
	EXPECT_EQ(128 + SIGKILL, rig_reap(alice));
	EXPECT_EQ(before + 1, resets(self->root));
}

static uint32_t peek(struct rig *rig, uint64_t target)
{
	rig_submit_step(rig, rig->queue,
			(struct rig_step){ .mischief = RIG_PEEK, .target = target });
	rig_must(rig_wait(rig->queue, 0));
	return rig_entry(rig, 0).value;
}

/* Alice writes where no buffer of hers is, and where one is, and checks that it took. */
static void leave_secrets(uint32_t flags, uint64_t *targets)
{
	struct tt_buffer *buffer;
	struct rig *rig;

	rig = rig_open(NULL, flags);
	buffer = test_buffer(rig->dev, (struct tt_buffer_config){
		.size = 8 << 20, .page_size = 1 << 20,
	});
	targets[0] = rig_dram_target(0, tt_buffer_info(buffer)->address + (512 << 10));
	targets[1] = rig_l1_target(4, 3, tt_buffer_info(rig->gates)->address - (256 << 10));

	for (int i = 0; i < 2; i++) {
		rig_submit_step(rig, rig->queue, (struct rig_step){
			.mischief = RIG_POKE, .target = targets[i], .value = SECRET,
		});
		if (peek(rig, targets[i]) != SECRET)
			_exit(2);
	}
}

static void alice_leaves_secrets(uint32_t flags, void *targets)
{
	admin_become(ALICE);
	rig_child_ready();
	leave_secrets(flags, targets);
}

static void alice_keeps_secrets(uint32_t flags, void *targets)
{
	admin_become(ALICE);
	leave_secrets(flags, targets);
	rig_child_ready();
	pause();
}

static void bob_looks_for_them(uint32_t flags, void *data)
{
	uint64_t *targets = data;
	struct rig *rig;

	admin_become(BOB);
	rig_child_ready();
	rig = rig_open(NULL, flags);
	_exit((peek(rig, targets[0]) == SECRET) | !!peek(rig, targets[1]) << 1);
}

static uint64_t *share_targets(void)
{
	return mmap(NULL, 2 * sizeof(uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		    -1, 0);
}

TEST_F(trust, the_next_users_kernels_find_nothing_left)
{
	uint64_t *targets = share_targets();

	ASSERT_EQ(0, rig_reap(rig_spawn(alice_leaves_secrets, variant->flags, targets)));
	EXPECT_EQ(0, rig_reap(rig_spawn(bob_looks_for_them, variant->flags, targets)));
}

TEST_F(trust, nothing_is_left_when_the_driver_is_unbound)
{
	const char *address = admin_pci_address();
	uint64_t *targets = share_targets();
	pid_t alice = rig_spawn(alice_keeps_secrets, variant->flags, targets);

	admin_unbind(address);
	admin_bind(address);
	EXPECT_EQ(0, rig_reap(rig_spawn(bob_looks_for_them, variant->flags, targets)));
	kill(alice, SIGKILL);
	EXPECT_EQ(128 + SIGKILL, rig_reap(alice));
}

TEST_HARNESS_MAIN
