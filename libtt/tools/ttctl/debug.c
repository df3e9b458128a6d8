// SPDX-License-Identifier: MIT
/* What ttctl run does for someone who is debugging a kernel. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "ttctl.h"

#define PAUSE_POLL_MS 250

/* The name stands for the contents, so two who write the file at once do no harm. */
char *keep_kernel(const struct bytes *kernel, char *scratch)
{
	char *folder = cache_folder("ran"), *path;
	struct stat status;
	bool kept;
	int fd;

	if (!folder)
		return scratch;
	path = format("%s%016llx.elf", folder,
		      (unsigned long long)XXH3_64bits(kernel->data, kernel->size));
	free(folder);

	fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	kept = fd >= 0 && !fstat(fd, &status) &&
	       ((size_t)status.st_size == kernel->size ||
		write(fd, kernel->data, kernel->size) == (ssize_t)kernel->size);
	if (fd >= 0)
		close(fd);
	if (kept)
		return path;
	free(path);
	return scratch;
}

static void serve_pause(struct tt_device *dev)
{
	struct tt_report *report;
	int key;

	if (tt_report_watch(dev, 0, &report))
		return;
	if (tt_report_paused(report)) {
		tt_report_write(report, TT_REPORT_TEXT, stderr);
		progress_end();
		warnx("paused, on the job's time: press Enter to go on");
		do {
			key = getchar();
		} while (key != '\n' && key != EOF);
		tt_report_destroy(report);
		check(tt_report_watch(dev, DRM_TT_WATCH_RESUME, &report));
	}
	tt_report_destroy(report);
}

int run_with_pauses(struct tt_device *dev, struct tt_queue *queue, const struct tt_launch *launch)
{
	struct tt_batch *batch;
	int ret;

	check(tt_batch_create(dev, &batch));
	ret = tt_batch_launch(batch, launch) ?: tt_submit(queue, batch, NULL);
	tt_batch_destroy(batch);
	if (ret)
		return ret;

	while ((ret = tt_wait(queue, 0, tt_deadline(PAUSE_POLL_MS))) == -ETIME || ret == -EINTR)
		serve_pause(dev);
	return ret;
}

void show_stacks(struct tt_device *dev)
{
	struct tt_report *report;

	check(tt_report_watch(dev, DRM_TT_WATCH_IDLE, &report));
	check_written(tt_report_write(report, TT_REPORT_STACKS, stderr));
	tt_report_destroy(report);
}
