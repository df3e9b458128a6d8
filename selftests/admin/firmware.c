// SPDX-License-Identifier: GPL-2.0
/* A firmware file that is missing, cut short or for something else is refused with its cause. */
#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

#include "admin.h"
#include "rig.h"
#include "tt_test.h"

#define SEARCH_PATH	"/sys/module/firmware_class/parameters/path"
#define LOG_SIZE	(1 << 20)

/* Words of the file's header. */
enum { MAGIC, ABI_VERSION, PCI_DEVICE, FILE_SIZE, KERNEL_ABI, LOADER_OFFSET };

FIXTURE(firmware) {
	char *address;
	char *file_name;
	char *search_path;
	uint32_t *words;
	size_t size;
};

FIXTURE_SETUP(firmware)
{
	struct tt_device *dev;
	const char *chip;

	ASSERT_OK(tt_open(NULL, 0, &dev));
	self->address = test_format("%s", tt_device_info(dev)->pci_address);
	chip = tt_arch_name(tt_device_info(dev)->arch);
	self->file_name = test_format("tt_accel/%c%s.bin", tolower(chip[0]), chip + 1);
	tt_close(dev);

	self->search_path = test_run("cat", SEARCH_PATH).out;
	self->search_path[strcspn(self->search_path, "\n")] = '\0';
	self->words = (void *)test_read_file(test_format("%s/%s", self->search_path,
							 self->file_name), &self->size);
	test_enter_scratch_folder();
	ASSERT_EQ(0, mkdir("tt_accel", 0755));
	admin_unbind(self->address);
	admin_write(SEARCH_PATH, getcwd(test_alloc(PATH_MAX), PATH_MAX));
}

FIXTURE_TEARDOWN(firmware)
{
	admin_write(SEARCH_PATH, self->search_path);
	admin_bind(self->address);
	EXPECT_TRUE(rig_computes(rig_open(NULL, 0), tt_tiles(0, 0, 1, 1)));
}

/* What Linux logs when a bind fails, or nothing if it succeeds. */
static const char *refusal(const char *address)
{
	int messages = rig_must(open("/dev/kmsg", O_RDONLY | O_NONBLOCK));
	int bind = rig_must(open(ADMIN_DRIVER "/bind", O_WRONLY));
	char *log = test_alloc(LOG_SIZE + 1);
	ssize_t size = 0, more;

	lseek(messages, 0, SEEK_END);
	if (write(bind, address, strlen(address)) >= 0)
		return "";
	while ((more = read(messages, log + size, LOG_SIZE - size)) > 0)
		size += more;
	return log;
}

TEST_F(firmware, missing)
{
	EXPECT_CONTAINS(refusal(self->address),
			test_format("cannot load firmware %s", self->file_name));
}

TEST_F(firmware, truncated)
{
	test_write_file(self->file_name, self->words, 1000);
	EXPECT_CONTAINS(refusal(self->address),
			test_format("has 1000 bytes, but its header says %zu", self->size));
	test_write_file(self->file_name, self->words, 10);
	EXPECT_CONTAINS(refusal(self->address), "is not tt_accel firmware");
}

TEST_F(firmware, mismatched)
{
	static const char * const causes[] = {
		[MAGIC] = "is not tt_accel firmware",
		[ABI_VERSION] = "has interface version 16777216, but the driver needs",
		[PCI_DEVICE] = "is for device 1000000, not",
		[FILE_SIZE] = "its header says 16777216",
		[LOADER_OFFSET] = "has a damaged header",
	};

	for (size_t word = 0; word < ARRAY_SIZE(causes); word++) {
		uint32_t right = self->words[word];

		if (!causes[word])
			continue;
		self->words[word] = 1 << 24;
		test_write_file(self->file_name, self->words, self->size);
		EXPECT_CONTAINS(refusal(self->address), causes[word]);
		self->words[word] = right;
	}
}

TEST_HARNESS_MAIN
