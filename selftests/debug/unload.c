// SPDX-License-Identifier: GPL-2.0
/*
 * kmemleak cannot see what is still on a list of the driver's, nor whole pages. So take the driver
 * away: that fails if a fence or file was never put, and orphans or reports all else.
 */
#include <fcntl.h>
#include <sys/syscall.h>

#include "admin.h"
#include "rig.h"
#include "tt_test.h"

static char *option(const char *name)
{
	const char *path = test_format(ADMIN_OPTIONS "/%s", name);

	return test_format("%s=%s", name, test_read_file(path, NULL));
}

TEST(the_module_leaves_nothing_behind)
{
	char *options = test_format("%s%s", option("timeout_ms"), option("boot_timeout_ms"));
	int module = open("/run/tt-vm/tt_accel.ko", O_RDONLY);
	int64_t deadline = tt_deadline(RIG_PATIENCE_MS);
	const char *address = admin_pci_address();

	test_await_empty_card();

	/* io_uring closes the files of earlier tests in its own time. */
	while (syscall(SYS_delete_module, "tt_accel", O_NONBLOCK)) {
		ASSERT_EQ(EWOULDBLOCK, errno);
		ASSERT_LT(tt_deadline(0), deadline);
		usleep(10000);
	}

	ASSERT_EQ(0, syscall(SYS_finit_module, module, options, 0));
	/* A device that was never freed would still have the first number. */
	EXPECT_EQ(0, admin_card_number(address));
	admin_await_card(address);
	EXPECT_TRUE(rig_computes(rig_open(NULL, 0), tt_tiles(0, 0, 1, 1)));
}

TEST_HARNESS_MAIN
