// SPDX-License-Identifier: GPL-2.0
/* What a container runtime is told, and what a process can do in the container. */
#include <fcntl.h>
#include <json-c/json.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>

#include "admin.h"
#include "tt_test.h"

#define USER	1000
#define CARD	"2"

#define ttctl(...) test_run(test_built("bin/ttctl"), __VA_ARGS__)

static json_object *member(json_object *object, const char *pointer)
{
	json_object *found = NULL;

	json_pointer_get(object, pointer, &found);
	return found;
}

static json_object *nodes_of(json_object *spec, const char *name)
{
	json_object *device;

	for (int i = 0; (device = member(spec, test_format("/devices/%d", i))); i++) {
		if (!strcmp(json_object_get_string(member(device, "/name")), name))
			return member(device, "/containerEdits/deviceNodes");
	}
	return NULL;
}

static const char *node_of(json_object *spec, const char *name)
{
	return json_object_get_string(member(nodes_of(spec, name), "/0/path")) ?: "";
}

static char *address_of(const char *name)
{
	struct tt_device *dev;
	char *address;

	if (tt_open(name, 0, &dev))
		return test_format("%s: %s", name, tt_error());
	address = test_format("%s", tt_device_info(dev)->pci_address);
	tt_close(dev);
	return address;
}

TEST(the_spec_names_each_card_by_index_and_address)
{
	json_object *spec = json_tokener_parse(ttctl("cdi").out);

	ASSERT_NE(NULL, spec);
	EXPECT_STREQ("tenstorrent.com/accel", json_object_get_string(member(spec, "/kind")));
	EXPECT_EQ(4, json_object_array_length(nodes_of(spec, "all")));
	for (int i = 0; i < 4; i++) {
		const char *index = test_format("%d", i), *address = address_of(index);

		EXPECT_STREQ(test_format("/dev/accel/accel%u", admin_card_number(address)),
			     node_of(spec, index));
		EXPECT_STREQ(node_of(spec, index), node_of(spec, address));
	}

	spec = json_tokener_parse(ttctl("cdi", "--device", CARD).out);
	EXPECT_EQ(1, json_object_array_length(nodes_of(spec, "all")));
	EXPECT_STREQ(address_of(CARD), address_of(node_of(spec, "all")));
}

/* As a rootless runtime would. This returns in the new namespace's first process. */
static void enter_container(struct __test_metadata *_metadata, const char *node)
{
	int fd, status;
	pid_t first;

	admin_become(USER);
	prctl(PR_SET_DUMPABLE, 1);
	ASSERT_EQ(0, unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET));
	admin_write("/proc/self/setgroups", "deny");
	admin_write("/proc/self/uid_map", test_format("0 %d 1", USER));
	admin_write("/proc/self/gid_map", test_format("0 %d 1", USER));
	first = fork();
	if (first) {
		ASSERT_EQ(first, waitpid(first, &status, 0));
		_exit(status || _metadata->exit_code != KSFT_PASS ? KSFT_FAIL : KSFT_PASS);
	}

	ASSERT_EQ(0, mount("proc", "/proc", "proc", MS_NOSUID | MS_NOATIME, NULL));
	ASSERT_EQ(0, mount("tmpfs", "/sys", "tmpfs", 0, NULL));
	fd = open(node, O_PATH | O_CLOEXEC);
	ASSERT_EQ(0, mount("tmpfs", "/dev/accel", "tmpfs", 0, NULL));
	test_write_file(node, "", 0);
	ASSERT_EQ(0, mount(test_format("/proc/self/fd/%d", fd), node, NULL, MS_BIND, NULL));
	test_forbid_io_uring();
}

TEST(one_node_is_enough_to_run_profile_and_get_a_report)
{
	const char *address = address_of(CARD), *batchnorm = test_built("examples/batchnorm");
	struct test_output output;

	enter_container(_metadata, node_of(json_tokener_parse(ttctl("cdi").out), CARD));
	EXPECT_EQ(1, tt_device_count());
	EXPECT_STREQ(address, address_of(NULL));

	output = test_run(batchnorm, "--shape=3,5,64,120", "--cores=7", "--deadlock");
	EXPECT_EQ(1, output.status);
	EXPECT_CONTAINS(output.err, "Report of a deadlock on tile (");
	EXPECT_CONTAINS(output.err, "compute.c:");
	EXPECT_CONTAINS(output.err, "waits for space in circular buffer 7");

	output = ttctl("profile", "--", batchnorm, "--shape=1,2,64,64");
	EXPECT_EQ(0, output.status);
	EXPECT_CONTAINS(output.out, "passed: 8192 of 8192");
	EXPECT_CONTAINS(output.out, "NCRISC-KERNEL");

	output = ttctl("info");
	EXPECT_EQ(0, output.status);
	EXPECT_CONTAINS(output.out, "last fault EDEADLK");
	EXPECT_EQ(NULL, strstr(output.out, "PROBLEM"));
}

TEST_HARNESS_MAIN
