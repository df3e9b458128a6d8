// SPDX-License-Identifier: MIT
/* Getting dumps from the driver. */
#include <stdlib.h>

#include "report.h"

/* Enough for a whole card as a rule, so that one call does. */
#define USUAL_DUMP_SIZE (256 << 10)

/* A queue's last failure, or without a queue, a look at the card. */
struct source {
	struct tt_queue *queue;
	struct tt_device *dev;
	uint32_t flags;
};

/* Both return a negative errno, or the size of the whole dump. */
static int ask_queue(struct tt_queue *queue, void *data, uint32_t size)
{
	char message[DRM_TT_ERROR_SIZE] = "";
	struct drm_tt_get_report args = {
		.error = (uintptr_t)message,
		.queue = queue->handle,
		.size = size,
		.data = (uintptr_t)data,
	};
	int ret;

	if (!queue->has_ring)
		return tt_ioctl(queue->object.dev, DRM_IOCTL_TT_GET_REPORT, &args) ?:
		       (int)args.full_size;
	ret = tt_uring_get_report(queue, &args);
	return ret ? tt_fail_driver(ret, message) : (int)args.full_size;
}

static int ask_device(struct tt_device *dev, uint32_t flags, void *data, uint32_t size)
{
	struct drm_tt_watch args = { .flags = flags, .size = size, .data = (uintptr_t)data };

	return tt_ioctl(dev, DRM_IOCTL_TT_WATCH, &args) ?: (int)args.full_size;
}

static int fetch(struct source source, struct drm_tt_dump **dump)
{
	for (int room = USUAL_DUMP_SIZE;;) {
		int size;

		*dump = malloc(room);
		if (!*dump)
			return tt_fail_memory();
		size = source.queue ? ask_queue(source.queue, *dump, room) :
				      ask_device(source.dev, source.flags, *dump, room);
		if (size >= 0 && size <= room)
			return 0;
		free(*dump);
		*dump = NULL;
		if (size < 0)
			return size;
		room = 2 * size;
	}
}

static int fetch_report(struct source source, struct tt_report **report)
{
	struct drm_tt_dump *dump;
	int ret;

	*report = NULL;
	ret = fetch(source, &dump);
	if (!ret)
		ret = tt_report_parse(dump, dump->size, report);
	free(dump);
	return ret;
}

int tt_report_get(struct tt_queue *queue, struct tt_report **report)
{
	return fetch_report((struct source){ .queue = queue }, report);
}

int tt_report_watch(struct tt_device *dev, uint32_t flags, struct tt_report **report)
{
	return fetch_report((struct source){ .dev = dev, .flags = flags }, report);
}

static pthread_key_t last_key;
static bool has_last_key;

static void create_last_key(void)
{
	has_last_key = !pthread_key_create(&last_key, free);
}

static struct drm_tt_dump *last_dump(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, create_last_key);
	return has_last_key ? pthread_getspecific(last_key) : NULL;
}

/* A call on @queue is about to return @error. The queue may be gone when someone asks why. */
void tt_report_remember(struct tt_queue *queue, int error)
{
	struct drm_tt_dump *earlier, *dump;

	if (!tt_has_report(error))
		return;
	earlier = last_dump();
	fetch((struct source){ .queue = queue }, &dump);
	free(has_last_key && !pthread_setspecific(last_key, dump) ? earlier : dump);
}

int tt_report_last(struct tt_report **report)
{
	const struct drm_tt_dump *dump = last_dump();

	*report = NULL;
	return dump ? tt_report_parse(dump, dump->size, report) :
		      tt_fail(-ENODATA, "no job has failed with a report in this thread");
}
