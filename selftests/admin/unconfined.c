// SPDX-License-Identifier: GPL-2.0
/* On a machine whose IOMMU does not confine the card, programs need privilege or consent. */
#include <sched.h>

#include "admin.h"
#include "rig.h"
#include "tt_test.h"

#define USER	1000

TT_EMBED_KERNEL(stepper, "stepper.elf");

TT_FIXTURE(unconfined);

static int create_program(struct tt_device *dev)
{
	struct tt_program *program;

	return tt_program_create(dev, &(struct tt_program_config){ .brisc = stepper }, &program);
}

static void is_refused(uint32_t flags, void *in_own_namespace)
{
	const char *setting = "intremap=on";
	struct tt_device *dev;

	admin_become(USER);
	/* It has every capability there, but none that counts. */
	if (in_own_namespace && unshare(CLONE_NEWUSER))
		_exit(2);
	rig_child_ready();
	rig_must(tt_open(NULL, flags, &dev));
	if (tt_device_info(dev)->unconfined & DRM_TT_UNCONFINED_NO_TRANSLATION)
		setting = "iommu.passthrough=0";

	if (create_program(dev) != -EPERM || tt_device_info(dev)->flags & DRM_TT_DEVICE_MAY_RUN)
		_exit(3);
	_exit(!strstr(tt_error(), setting) || !strstr(tt_error(), "allow_untranslated=1"));
}

TEST_F(unconfined, an_ordinary_user_is_told_which_setting_to_change)
{
	ASSERT_NE(0, tt_device_info(self->dev)->unconfined);
	EXPECT_EQ(0, rig_reap(rig_spawn(is_refused, variant->flags, NULL)));
	EXPECT_EQ(0, rig_reap(rig_spawn(is_refused, variant->flags, self)));
}

static void drops_privilege_after_open(uint32_t flags, void *unused)
{
	struct tt_device *dev;

	rig_must(tt_open(NULL, flags, &dev));
	admin_become(USER);
	rig_child_ready();
	rig_must(create_program(dev));
}

TEST_F(unconfined, raw_io_is_judged_at_open)
{
	EXPECT_TRUE(rig_computes(rig_open(NULL, variant->flags), tt_tiles(0, 0, 2, 1)));
	EXPECT_EQ(0, rig_reap(rig_spawn(drops_privilege_after_open, variant->flags, NULL)));
}

static void computes(uint32_t flags, void *unused)
{
	admin_become(USER);
	rig_child_ready();
	_exit(!rig_computes(rig_open(NULL, flags), tt_tiles(0, 0, 2, 1)));
}

TEST(the_administrator_can_allow_everyone)
{
	admin_write(ADMIN_OPTIONS "/allow_untranslated", "1");
	EXPECT_EQ(0, rig_reap(rig_spawn(computes, 0, NULL)));
	admin_write(ADMIN_OPTIONS "/allow_untranslated", "0");
}

TEST_HARNESS_MAIN
