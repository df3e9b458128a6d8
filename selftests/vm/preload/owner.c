// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into QEMU, so that in the guest your files belong to the user whom TT_VM_OWNER names.
 * Without this, that user could neither write to the current directory nor enter a private home.
 * 9p has no id-mapped mounts, and containers forbid user namespaces. Only what the guest is told
 * changes: the host still checks each access.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static uid_t guest_owner, you, cwd_owner;
static gid_t your_group;

static __attribute__((constructor)) void find_owners(void)
{
	const char *owner = getenv("TT_VM_OWNER");
	struct stat cwd;

	you = geteuid();
	your_group = getegid();
	guest_owner = owner ? strtoul(owner, NULL, 10) : you;
	cwd_owner = you == 0 && stat(".", &cwd) == 0 ? cwd.st_uid : you;
}

int fstatat64(int dir, const char *path, struct stat64 *status, int flags)
{
	if (syscall(SYS_newfstatat, dir, path, status, flags))
		return -1;
	if (status->st_uid == you || status->st_uid == cwd_owner)
		status->st_uid = guest_owner;
	if (status->st_gid == your_group)
		status->st_gid = guest_owner;
	return 0;
}

int fstat64(int fd, struct stat64 *status)
{
	return fstatat64(fd, "", status, AT_EMPTY_PATH);
}

int fchownat(int dir, const char *path, uid_t uid, gid_t gid, int flags)
{
	return syscall(SYS_fchownat, dir, path, uid == guest_owner ? (uid_t)-1 : uid,
		       gid == guest_owner ? (gid_t)-1 : gid, flags);
}
