// SPDX-License-Identifier: GPL-2.0
/* File systems, modules and device nodes of the guest. */
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest.h"

#define SHARE_OPTIONS	"trans=virtio,version=9p2000.L,msize=512000,access=any,noxattr"

#define KMEMLEAK_MIN_AGE_S	5
#define GCOV_COUNTS		"/sys/kernel/debug/gcov"

static void make_folders(const char *path)
{
	char part[PATH_MAX];

	for (const char *end = path; *end;) {
		end = strchrnul(end + 1, '/');
		snprintf(part, sizeof(part), "%.*s", (int)(end - path), path);
		mkdir(part, 0755);
	}
}

static void mount_at(const char *path, const char *type, const char *source, const char *options)
{
	make_folders(path);
	if (mount(source, path, type, MS_NOSUID | MS_NOATIME, options))
		fail("cannot mount %s on %s: %m", type, path);
}

static void mount_virtual(const char *path, const char *type)
{
	mount_at(path, type, type, NULL);
}

static void link_at(const char *path, const char *target)
{
	if (symlink(target, path))
		fail("cannot make %s: %m", path);
}

void mount_devices(void)
{
	mount_virtual("/dev", "devtmpfs");
	mount_virtual("/dev/pts", "devpts");
	mount_virtual("/dev/shm", "tmpfs");
	link_at("/dev/fd", "/proc/self/fd");
	link_at("/dev/stdin", "fd/0");
	link_at("/dev/stdout", "fd/1");
	link_at("/dev/stderr", "fd/2");
	chmod("/dev/udmabuf", 0666);
}

static void load_module(const char *path, const char *options)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || syscall(SYS_finit_module, fd, options, 0))
		fail("cannot load %s: %m", path);
	close(fd);
}

void load_modules(void)
{
	glob_t found;

	if (glob("/modules/*.ko", 0, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		load_module(found.gl_pathv[i], "");
	globfree(&found);
}

void enter_host_files(const char *cwd)
{
	/* The host may change the current directory while we run, so only the rest is cached. */
	const char *cwd_options = SHARE_OPTIONS ",cache=mmap";
	bool cwd_is_root = strcmp(cwd, "/") == 0;

	if (cwd_is_root)
		mount_at("/host", "9p", CWD_SHARE, cwd_options);
	else
		mount_at("/host", "9p", ROOT_SHARE, SHARE_OPTIONS ",cache=loose");

	/* /tmp shows the host's files, and keeps changes to itself. */
	mount_virtual("/scratch", "tmpfs");
	mkdir("/scratch/work", 0700);
	mkdir("/scratch/tmp", 0700);
	chmod("/scratch/tmp", 01777);
	mount_at("/host/tmp", "overlay", "tmp",
		 "lowerdir=/host/tmp,upperdir=/scratch/tmp,workdir=/scratch/work");

	if (mount("/dev", "/host/dev", NULL, MS_MOVE, NULL) || chdir("/host") ||
	    mount(".", "/", NULL, MS_MOVE, NULL) || chroot("."))
		fail("cannot enter the host's files: %m");

	mount_virtual("/proc", "proc");
	mount_virtual("/sys", "sysfs");
	mount_virtual("/sys/kernel/debug", "debugfs");
	mount_virtual("/sys/kernel/tracing", "tracefs");
	mount_virtual("/sys/fs/cgroup", "cgroup2");
	mount_at("/run", "tmpfs", "tmpfs", "mode=755");
	if (!cwd_is_root)
		mount_at(cwd, "9p", CWD_SHARE, cwd_options);
	if (chdir(cwd))
		fail("cannot enter %s: %m", cwd);
}

void raise_loopback(void)
{
	struct ifreq loopback = { .ifr_name = "lo", .ifr_flags = IFF_UP };
	int fd = socket(AF_UNIX, SOCK_DGRAM, 0);

	ioctl(fd, SIOCSIFFLAGS, &loopback);
	close(fd);
}

void open_cards_to_all(void)
{
	glob_t found;

	if (glob("/dev/accel/accel*", 0, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		chmod(found.gl_pathv[i], 0666);
	globfree(&found);
}

void load_driver(const struct request *request)
{
	char node[32];

	/* For tests, and for firmware_class.path. */
	mkdir("/run/tt-vm", 0755);
	link_at("/run/tt-vm/tt_accel.ko", request->driver);
	link_at("/run/tt-vm/prefix", request->prefix);
	link_at("/run/tt-vm/firmware", "prefix/lib/tt-vm/firmware");
	link_at("/run/tt-vm/card-option", "prefix/lib/tt-vm/card-option");
	if (!request->start.load_driver)
		return;

	/* Loading a module waits for its probes, asynchronous ones too. */
	load_module(request->driver, request->module_options);
	for (unsigned int i = 0; i < request->start.cards; i++) {
		snprintf(node, sizeof(node), "/dev/accel/accel%u", i);
		if (access(node, F_OK))
			fail("the driver did not take the card: there is no %s", node);
	}
	open_cards_to_all();
}

static bool file_matches(const char *path, const char *pattern)
{
	int fd = open(path, O_RDONLY);
	char text[8192] = "";
	bool matches = read(fd, text, sizeof(text) - 1) > 0 && !fnmatch(pattern, text, 0);

	close(fd);
	return matches;
}

/* Only the debug kernel has kmemleak. It passes over young objects, and those first seen. */
void check_for_leaks(void)
{
	int fd = open("/sys/kernel/debug/kmemleak", O_RDWR);
	char report[4096] = "";

	if (fd < 0)
		return;
	write_all(fd, "scan", 4);
	sleep(KMEMLEAK_MIN_AGE_S);
	if (!write_all(fd, "scan", 4))
		fail("kmemleak has turned itself off");
	if (pread(fd, report, sizeof(report) - 1, 0) > 0)
		fail("Linux has leaked memory:\n%s", report);
	close(fd);

	/* These give up quietly when they run out of room. */
	if (!file_matches("/proc/lockdep_stats", "*debug_locks:* 1\n*"))
		fail("lockdep has turned itself off");
	if (!file_matches("/sys/kernel/debug/dma-api/disabled", "N*"))
		fail("the checks of the DMA API have turned themselves off");
}

static int save_counts(const char *path, const struct stat *status __attribute__((unused)),
		       int type, struct FTW *place)
{
	static char bytes[65536];
	ssize_t size;
	int from, to;

	if (type != FTW_F || fnmatch("tt_*.gcda", path + place->base, 0))
		return 0;
	from = open(path, O_RDONLY);
	to = creat(path + place->base, 0644);
	do {
		size = read(from, bytes, sizeof(bytes));
	} while (size > 0 && write_all(to, bytes, size));
	close(from);
	return close(to) || size;
}

/* Only the debug kernel has gcov. Each guest makes a folder of its own. */
void save_coverage(void)
{
	const char *parent = getenv("TT_VM_COVERAGE");
	char folder[] = "guest-XXXXXX";

	if (!parent || access(GCOV_COUNTS, F_OK))
		return;
	if (chdir(parent) || !mkdtemp(folder) || chdir(folder) ||
	    nftw(GCOV_COUNTS, save_counts, 8, FTW_PHYS))
		fail("cannot save the driver's coverage in %s: %m", parent);
}

/* Removal waits for the driver, and the command's streams must flow meanwhile. */
void remove_card(unsigned int index)
{
	char path[64];

	if (fork())
		return;
	snprintf(path, sizeof(path), "/sys/bus/pci/devices/0000:00:%02x.0/remove",
		 FIRST_CARD_SLOT + index);
	_exit(!write_all(open(path, O_WRONLY), "1", 1));
}
