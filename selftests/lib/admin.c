// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "admin.h"
#include "helpers.h"

void admin_write(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (fd < 0 || write(fd, text, strlen(text)) < 0)
		err(1, "writing %s to %s", text, path);
	close(fd);
}

const char *admin_pci_address(void)
{
	struct tt_device *dev;
	const char *address;

	if (tt_open(NULL, TT_OPEN_IOCTL, &dev))
		errx(1, "tt_open: %s", tt_error());
	address = test_format("%s", tt_device_info(dev)->pci_address);
	tt_close(dev);
	return address;
}

void admin_unbind(const char *pci_address)
{
	admin_write(ADMIN_DRIVER "/unbind", pci_address);
}

unsigned int admin_card_number(const char *pci_address)
{
	unsigned int number;
	glob_t found;

	if (glob(test_format(ADMIN_DRIVER "/%s/accel/accel*", pci_address), 0, NULL, &found))
		errx(1, "the driver has not bound %s", pci_address);
	number = strtoul(strrchr(found.gl_pathv[0], '/') + strlen("/accel"), NULL, 10);
	globfree(&found);
	return number;
}

void admin_await_card(const char *pci_address)
{
	if (chmod(test_format("/dev/accel/accel%u", admin_card_number(pci_address)), 0666))
		err(1, "the device node of %s", pci_address);
}

void admin_bind(const char *pci_address)
{
	admin_write(ADMIN_DRIVER "/bind", pci_address);
	admin_await_card(pci_address);
}

void admin_inject(const char *fault)
{
	struct test_output output;

	output = test_run("/run/tt-vm/card-option", "0", test_format("fault=%s", fault));
	if (output.status)
		errx(1, "cannot inject %s: %s", fault, output.err);
}

void admin_become(uid_t uid)
{
	if (setgroups(0, NULL) || setgid(uid) || setuid(uid))
		err(1, "becoming user %u", uid);
	/* A change of user clears it. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
}
