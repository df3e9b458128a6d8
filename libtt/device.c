// SPDX-License-Identifier: MIT
/* Finding, opening and asking a card, and the lists of what was made on it. */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <xf86drm.h>

#include "internal.h"
#include "records/records.h"

#define DRIVER_NAME "tt_accel"

/* Every call's arguments begin with the pointer to its message. */
int tt_ioctl(struct tt_device *dev, unsigned long request, void *args)
{
	char message[DRM_TT_ERROR_SIZE];
	uint64_t pointer = (uintptr_t)message;

	*message = '\0';
	memcpy(args, &pointer, sizeof(pointer));
	return drmIoctl(dev->fd, request, args) ? tt_fail_driver(-errno, message) : 0;
}

static int query(struct tt_device *dev, uint32_t type, void *data, uint32_t size)
{
	struct drm_tt_query args = { .type = type, .size = size, .data = (uintptr_t)data };

	return tt_ioctl(dev, DRM_IOCTL_TT_QUERY, &args);
}

static bool is_our_driver(int fd)
{
	drmVersionPtr version = drmGetVersion(fd);
	bool ours = version && !strcmp(version->name, DRIVER_NAME);

	drmFreeVersion(version);
	return ours;
}

/* Slurm leaves other jobs' nodes in sight, and bars them by cgroup. A mode gives EACCES. */
static bool is_barred(const char *node)
{
	return faccessat(AT_FDCWD, node, R_OK | W_OK, AT_EACCESS) && errno == EPERM;
}

/* Opening may wake a card or be forbidden, so ask sysfs, unless a container has none. */
static bool is_card(const char *node)
{
	char link[64], target[PATH_MAX] = "";
	struct stat status;
	bool ours;
	int fd;

	if (stat(node, &status) || !S_ISCHR(status.st_mode) || is_barred(node))
		return false;
	snprintf(link, sizeof(link), "/sys/dev/char/%u:%u/device/driver", major(status.st_rdev),
		 minor(status.st_rdev));
	if (readlink(link, target, sizeof(target) - 1) > 0)
		return !strcmp(basename(target), DRIVER_NAME);

	fd = open(node, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return false;
	ours = is_our_driver(fd);
	close(fd);
	return ours;
}

static int by_number(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* Move our nodes to the front of @nodes, in order, and count them. */
static unsigned int find_cards(glob_t *nodes)
{
	unsigned int count = 0;

	if (glob("/dev/accel/accel*", GLOB_NOSORT, NULL, nodes))
		return 0;
	qsort(nodes->gl_pathv, nodes->gl_pathc, sizeof(char *), by_number);
	for (size_t i = 0; i < nodes->gl_pathc; i++) {
		char *node = nodes->gl_pathv[i];

		if (is_card(node)) {
			nodes->gl_pathv[i] = nodes->gl_pathv[count];
			nodes->gl_pathv[count++] = node;
		}
	}
	return count;
}

unsigned int tt_device_count(void)
{
	glob_t nodes = {};
	unsigned int count = find_cards(&nodes);

	globfree(&nodes);
	return count;
}

static int open_node(struct tt_device *dev, const char *node)
{
	int ret;

	dev->fd = open(node, O_RDWR | O_CLOEXEC | O_NOCTTY);
	if (dev->fd < 0 && errno == EACCES)
		return tt_fail(-EACCES, "no permission to open %s: join the group that owns it",
			       node);
	if (dev->fd < 0)
		return tt_fail_errno("cannot open %s", node);

	if (!is_our_driver(dev->fd))
		ret = tt_fail(-ENODEV, "%s is not a card of the " DRIVER_NAME " driver", node);
	else
		ret = query(dev, DRM_TT_QUERY_DEVICE, &dev->info, sizeof(dev->info)) ?:
		      query(dev, DRM_TT_QUERY_LIMITS, &dev->limits, sizeof(dev->limits));
	if (ret)
		close(dev->fd);
	return ret;
}

static int open_by_address(struct tt_device *dev, const char *name, char **nodes,
			   unsigned int count)
{
	int ret = 0;

	for (unsigned int i = 0; i < count; i++) {
		const char *address = dev->info.pci_address;
		int error = open_node(dev, nodes[i]);

		if (error) {
			ret = error;
			continue;
		}
		/* lspci leaves domain 0 out. */
		if (!strcasecmp(address, name) ||
		    (!strncmp(address, "0000:", 5) && !strcasecmp(address + 5, name)))
			return 0;
		close(dev->fd);
	}
	return ret ?: tt_fail(-ENODEV, "there is no card at PCI address %s", name);
}

static int open_by_name(struct tt_device *dev, const char *name)
{
	unsigned long index;
	glob_t nodes = {};
	unsigned int count;
	char *end;
	int ret;

	if (strchr(name, '/'))
		return open_node(dev, name);
	index = strtoul(name, &end, 10);
	if (!strchr(name, ':') && (*end || *name < '0' || *name > '9'))
		return tt_fail(-EINVAL, "\"%s\" is not a card's index, PCI address or device node",
			       name);

	count = find_cards(&nodes);
	if (!count && nodes.gl_pathc && is_barred(nodes.gl_pathv[0]))
		ret = tt_fail(-ENODEV,
			      "this process's cgroup allows no card: under Slurm, ask for one with --gres");
	else if (!count)
		ret = tt_fail(-ENODEV, "no card found in /dev/accel: is the " DRIVER_NAME
			      " driver loaded and bound? tt-vm provides a virtual card");
	else if (*end)
		ret = open_by_address(dev, name, nodes.gl_pathv, count);
	else if (index >= count)
		ret = tt_fail(-ENODEV, "there is no card %s: the last is %u", name, count - 1);
	else
		ret = open_node(dev, nodes.gl_pathv[index]);
	globfree(&nodes);
	return ret;
}

static const char *environment(const char *name, const char *otherwise)
{
	const char *value = secure_getenv(name);

	return value && *value ? value : otherwise;
}

static bool environment_flag(const char *name)
{
	return strcmp(environment(name, "0"), "0") != 0;
}

int tt_open(const char *name, uint32_t flags, struct tt_device **out)
{
	struct tt_device *dev;
	int ret;

	*out = NULL;
	if (flags && flags != TT_OPEN_IOCTL && flags != TT_OPEN_IO_URING)
		return tt_fail(-EINVAL, "open flags %#x are unknown or contradictory", flags);
	dev = calloc(1, sizeof(*dev));
	if (!dev)
		return tt_fail_memory();
	ret = open_by_name(dev, name ?: environment("TT_DEVICE", "0"));
	if (ret) {
		free(dev);
		return ret;
	}

	dev->flags = !flags && environment_flag("TT_IOCTL") ? TT_OPEN_IOCTL : flags;
	if (environment_flag("TT_PROFILE"))
		dev->launch_flags = DRM_TT_OP_PROFILE;
	pthread_mutex_init(&dev->lock, NULL);
	ret = tt_records_open(dev);
	if (ret)
		tt_close(dev);
	else
		*out = dev;
	return ret;
}

static void destroy_all(struct tt_object_list *list)
{
	while (!LIST_EMPTY(list))
		LIST_FIRST(list)->destroy(LIST_FIRST(list));
}

void tt_close(struct tt_device *dev)
{
	if (!dev)
		return;
	destroy_all(&dev->queues);
	destroy_all(&dev->objects);
	tt_check_close(dev);
	tt_records_close(dev);
	close(dev->fd);
	pthread_mutex_destroy(&dev->lock);
	free(dev);
}

void tt_object_add(struct tt_device *dev, struct tt_object_list *list, struct tt_object *object,
		   void (*destroy)(struct tt_object *object))
{
	object->dev = dev;
	object->destroy = destroy;
	pthread_mutex_lock(&dev->lock);
	LIST_INSERT_HEAD(list, object, link);
	pthread_mutex_unlock(&dev->lock);
}

void tt_object_remove(struct tt_object *object)
{
	pthread_mutex_lock(&object->dev->lock);
	LIST_REMOVE(object, link);
	pthread_mutex_unlock(&object->dev->lock);
}

void tt_handle_add(struct tt_device *dev, struct tt_handle *handle, uint32_t id,
		   uint32_t destroy_request)
{
	handle->id = id;
	handle->destroy_request = destroy_request;
	tt_object_add(dev, &dev->objects, &handle->object, tt_handle_destroy);
}

/* Like all destroying, this leaves tt_error() alone, so that a caller can clean up first. */
void tt_handle_destroy(struct tt_object *object)
{
	struct tt_handle *handle = (struct tt_handle *)object;

	if (!object)
		return;
	drmIoctl(object->dev->fd, handle->destroy_request,
		 &(struct drm_tt_object){ .handle = handle->id });
	tt_object_remove(object);
	free(handle);
}

int tt_device_fd(const struct tt_device *dev)
{
	return dev->fd;
}

const struct drm_tt_device *tt_device_info(const struct tt_device *dev)
{
	return &dev->info;
}

const struct drm_tt_limits *tt_device_limits(const struct tt_device *dev)
{
	return &dev->limits;
}

int tt_device_status(struct tt_device *dev, struct drm_tt_status *status)
{
	return query(dev, DRM_TT_QUERY_STATUS, status, sizeof(*status));
}

int tt_device_clock(struct tt_device *dev, struct drm_tt_clock *clock)
{
	return query(dev, DRM_TT_QUERY_CLOCK, clock, sizeof(*clock));
}

const char *tt_arch_name(uint32_t arch)
{
	switch (arch) {
	case DRM_TT_ARCH_BLACKHOLE:
		return "blackhole";
	case DRM_TT_ARCH_WORMHOLE:
		return "wormhole";
	default:
		return "unknown";
	}
}

int tt_claim(struct tt_device *dev, uint32_t flags)
{
	return tt_ioctl(dev, DRM_IOCTL_TT_CLAIM, &(struct drm_tt_claim){ .flags = flags });
}

int tt_reset(struct tt_device *dev, enum drm_tt_reset_level level)
{
	return tt_ioctl(dev, DRM_IOCTL_TT_RESET, &(struct drm_tt_reset){ .level = level });
}
