// SPDX-License-Identifier: MIT
/*
 * A thread reads a device's records, so that kernels can print and stream their zones whatever
 * the program is doing. It starts on first need, and sleeps in the driver while there are none.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "capture.h"
#include "print.h"
#include "profile.h"
#include "records.h"

#define BUFFER_SIZE	(2 * DRM_TT_RECORD_MAX_SIZE)
/* Bytes of submits and waits that may gather before they go to the file. */
#define FILE_BACKLOG	(1 << 20)

struct tt_reader {
	struct tt_device *dev;
	pid_t pid;			/* a child of fork() has no thread */
	pthread_t thread;
	struct tt_names names;		/* the thread's own, as is each one's record */
	char *path;			/* from TT_PROFILE_DIR, or NULL */

	LIST_ENTRY(tt_reader) link;	/* in with_files */

	/* Guards the next two. Standard output may keep it held for long. */
	pthread_mutex_t print_lock;
	struct tt_printer printer;
	uint64_t prints_dropped;

	pthread_mutex_t lock;		/* guards the rest */
	pthread_cond_t changed;
	bool prints;
	bool profiles;
	bool stopping;			/* once the thread has reached last_ticket */
	uint32_t last_ticket;
	uint32_t flushed;
	int error;			/* that ended the thread */
	int fd;				/* of path, or -1 */
	struct tt_capture capture;

	uint64_t buffer[BUFFER_SIZE / sizeof(uint64_t)];
};

static pthread_mutex_t with_files_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, tt_reader) with_files;

static int read_records(struct tt_reader *reader, struct io_uring *ring,
			struct drm_tt_read_records *args)
{
	struct io_uring_cqe *cqe;
	int ret;

	if (!ring)
		return drmIoctl(reader->dev->fd, DRM_IOCTL_TT_READ_RECORDS, args) ? -errno : 0;

	*io_uring_get_sqe(ring) = (struct io_uring_sqe){
		.opcode = IORING_OP_URING_CMD,
		.fd = reader->dev->fd,
		.cmd_op = DRM_IOCTL_TT_READ_RECORDS,
		.addr3 = (uintptr_t)args,
	};
	do {
		ret = io_uring_submit_and_wait(ring, 1);
		if (ret < 0 && ret != -EINTR)
			return ret;
	} while (io_uring_peek_cqe(ring, &cqe));
	ret = cqe->res;
	io_uring_cqe_seen(ring, cqe);
	return ret;
}

static void define_name(struct tt_reader *reader, const struct drm_tt_record *record)
{
	struct tt_name *old = tt_names_find(&reader->names, record->name);
	void *copy = malloc(record->size);

	if (old) {
		free((void *)old->record);
		old->record = NULL;
	}
	/* Without its name, a record counts as dropped. */
	if (!copy)
		return;
	memcpy(copy, record, record->size);
	if (tt_names_define(&reader->names, copy))
		free(copy);
} /* NOLINT(clang-analyzer-unix.Malloc): the names keep the copy */

static void take_record(struct tt_reader *reader, const struct drm_tt_record *record)
{
	struct tt_name *name = tt_names_find(&reader->names, record->name);

	if (record->type == DRM_TT_RECORD_NAME) {
		define_name(reader, record);
	} else if (record->type == DRM_TT_RECORD_PRINT) {
		reader->prints_dropped += !name || tt_printer_add(&reader->printer, record, name);
	} else if (record->type == DRM_TT_RECORD_PRINTS_DROPPED) {
		reader->prints_dropped += record->value;
	} else {
		if (record->type == DRM_TT_RECORD_FLUSHED && !record->launch)
			tt_printer_end_lines(&reader->printer);
		pthread_mutex_lock(&reader->lock);
		tt_capture_add(&reader->capture, record, name);
		pthread_mutex_unlock(&reader->lock);
	}
}

/* Take in a read's records, and leave the last ticket among them in @flushed. */
static int take_records(struct tt_reader *reader, size_t size, uint32_t *flushed)
{
	const struct drm_tt_record *record = (const void *)reader->buffer;
	uint64_t dropped;
	int err = 0;

	pthread_mutex_lock(&reader->print_lock);
	dropped = reader->prints_dropped;
	for (; size; size -= record->size, record = tt_record_next(record)) {
		if (tt_record_check(record, size) ||
		    (record->type == DRM_TT_RECORD_VERSION &&
		     record->value != DRM_TT_RECORDS_VERSION)) {
			err = -EBADMSG;
			break;
		}
		take_record(reader, record);
		if (record->type == DRM_TT_RECORD_FLUSHED)
			*flushed = record->value;
	}
	tt_printer_flush(&reader->printer);
	if (reader->prints_dropped != dropped)
		fprintf(stderr, "libtt: %llu of the kernels' prints were dropped\n",
			(unsigned long long)(reader->prints_dropped - dropped));
	pthread_mutex_unlock(&reader->print_lock);
	return err;
}

static void write_file(struct tt_reader *reader)
{
	int err = reader->fd < 0 ? 0 : tt_capture_write(&reader->capture, reader->fd);

	if (!err)
		return;
	/* A part of the records would pass for the whole, so leave a file that cannot be read. */
	fprintf(stderr, "libtt: cannot write %s: %s\n", reader->path, strerror(-err));
	if (ftruncate(reader->fd, 0))
		unlink(reader->path);
	close(reader->fd);
	reader->fd = -1;
}

static bool has_reached(const struct tt_reader *reader, uint32_t ticket)
{
	return reader->error || (int32_t)(reader->flushed - ticket) >= 0;
}

static void *run(void *data)
{
	struct tt_reader *reader = data;
	struct drm_tt_read_records args = {
		.data = (uintptr_t)reader->buffer,
		.size = sizeof(reader->buffer),
		.deadline_ns = TT_FOREVER,
	};
	struct io_uring ring;
	bool has_ring = !(reader->dev->flags & TT_OPEN_IOCTL) && !io_uring_queue_init(1, &ring, 0);
	uint32_t flushed = 0;

	for (bool done = false; !done;) {
		int err = read_records(reader, has_ring ? &ring : NULL, &args) ?:
			  take_records(reader, args.filled, &flushed);

		if (err && err != -ENODEV)
			fprintf(stderr, "libtt: cannot read prints and profiler records: %s\n",
				strerror(-err));
		pthread_mutex_lock(&reader->lock);
		write_file(reader);
		reader->flushed = flushed;
		reader->error = err;
		done = err || (reader->stopping && has_reached(reader, reader->last_ticket));
		pthread_cond_broadcast(&reader->changed);
		pthread_mutex_unlock(&reader->lock);
	}
	if (has_ring)
		io_uring_queue_exit(&ring);
	return NULL;
}

/* With the lock held, ask the driver for DRM_TT_READ_*, and wait for a flush to arrive. */
static int request(struct tt_reader *reader, uint32_t flags)
{
	struct drm_tt_read_records args = { .flags = flags };

	if (drmIoctl(reader->dev->fd, DRM_IOCTL_TT_READ_RECORDS, &args))
		return -errno;
	if (flags & DRM_TT_READ_FLUSH) {
		reader->last_ticket = args.ticket;
		while (!has_reached(reader, args.ticket))
			pthread_cond_wait(&reader->changed, &reader->lock);
	}
	return reader->error;
}

/* Start the thread, for prints or else for profiles. */
static int start(struct tt_reader *reader, bool prints)
{
	struct tt_device *dev = reader->dev;
	int err = 0;

	pthread_mutex_lock(&reader->lock);
	if (!dev->reading) {
		reader->pid = getpid();
		err = tt_thread_create(&reader->thread, run, reader);
		__atomic_store_n(&dev->reading, !err, __ATOMIC_RELEASE);
	}
	if (!err) {
		reader->prints |= prints;
		reader->profiles |= !prints;
	}
	pthread_mutex_unlock(&reader->lock);
	return err ? tt_fail(err, "cannot create a thread for records: %s", strerror(-err)) : 0;
}

static struct tt_reader *create(struct tt_device *dev)
{
	struct tt_reader *reader = calloc(1, sizeof(*reader));

	if (!reader) {
		(void)tt_fail_memory();
		return NULL;
	}
	reader->dev = dev;
	reader->fd = -1;
	reader->capture.card = &dev->info;
	reader->printer.config = dev->print_defaults;
	pthread_mutex_init(&reader->print_lock, NULL);
	pthread_mutex_init(&reader->lock, NULL);
	pthread_cond_init(&reader->changed, NULL);
	return reader;
}

static struct tt_reader *reader_of(struct tt_device *dev)
{
	struct tt_reader *reader;

	pthread_mutex_lock(&dev->lock);
	if (!dev->reader)
		dev->reader = create(dev);
	reader = dev->reader;
	pthread_mutex_unlock(&dev->lock);
	return reader;
}

int tt_records_expect_prints(struct tt_device *dev)
{
	return reader_of(dev) ? start(dev->reader, true) : -ENOMEM;
}

int tt_profile_start(struct tt_device *dev)
{
	return reader_of(dev) ? start(dev->reader, false) : -ENOMEM;
}

static int open_file(struct tt_reader *reader, const char *folder)
{
	static const char suffix[] = ".records";

	if (asprintf(&reader->path, "%s/%020lld-XXXXXX%s", folder, (long long)tt_deadline(0),
		     suffix) < 0) {
		reader->path = NULL;
		return tt_fail_memory();
	}
	pthread_mutex_lock(&with_files_lock);
	LIST_INSERT_HEAD(&with_files, reader, link);
	pthread_mutex_unlock(&with_files_lock);

	reader->fd = mkostemps(reader->path, sizeof(suffix) - 1, O_CLOEXEC);
	if (reader->fd < 0)
		return tt_fail_errno("cannot create a file in TT_PROFILE_DIR, %s", folder);
	write_file(reader);
	return start(reader, false);
}

/* Follow the environment. Call tt_records_close() even after a failure. */
int tt_records_open(struct tt_device *dev)
{
	const char *folder = secure_getenv("TT_PROFILE_DIR");
	int err = tt_print_config_from_environment(&dev->print_defaults);

	if (err || !folder || !*folder)
		return err;
	return reader_of(dev) ? open_file(dev->reader, folder) : -ENOMEM;
}

static bool has_thread(const struct tt_reader *reader)
{
	return reader->pid == getpid();
}

void tt_records_close(struct tt_device *dev)
{
	struct tt_reader *reader = dev->reader;

	if (!reader)
		return;
	if (reader->path) {
		pthread_mutex_lock(&with_files_lock);
		LIST_REMOVE(reader, link);
		pthread_mutex_unlock(&with_files_lock);
	}
	if (dev->reading && !has_thread(reader))
		return;
	if (dev->reading) {
		pthread_mutex_lock(&reader->lock);
		reader->stopping = true;
		request(reader, DRM_TT_READ_FLUSH);
		pthread_mutex_unlock(&reader->lock);
		pthread_join(reader->thread, NULL);
	}

	tt_printer_fini(&reader->printer);
	tt_names_free(&reader->names, true);
	if (reader->fd >= 0)
		close(reader->fd);
	free(reader->capture.data);
	free(reader->path);
	free(reader);
}

/* A profiled program need not close its devices. */
static __attribute__((destructor)) void finish_files(void)
{
	struct tt_reader *reader;

	if (pthread_mutex_trylock(&with_files_lock))
		return;
	for (reader = LIST_FIRST(&with_files); reader; reader = LIST_NEXT(reader, link)) {
		if (!has_thread(reader))
			continue;
		pthread_mutex_lock(&reader->lock);
		request(reader, DRM_TT_READ_FLUSH);
		pthread_mutex_unlock(&reader->lock);
	}
	pthread_mutex_unlock(&with_files_lock);
}

void tt_records_note_call(struct tt_device *dev, uint32_t type, int64_t start_ns, uint64_t seq,
			  int result)
{
	bool ended = type == TT_RECORD_HOST_WAIT && result != -ETIME && result != -EINTR;
	struct tt_reader *reader = dev->reader;
	struct {
		struct drm_tt_record record;
		struct tt_record_call times;
	} call = {
		.record = { .size = sizeof(call), .type = type, .name = DRM_TT_RECORD_NO_NAME },
		.times.start_ns = start_ns,
	};

	if (!has_thread(reader))
		return;
	pthread_mutex_lock(&reader->lock);
	if (ended)
		request(reader, (reader->prints ? DRM_TT_READ_FLUSH : 0) |
				(reader->profiles ? DRM_TT_READ_CLOCK : 0));
	if (reader->profiles && (type == TT_RECORD_HOST_WAIT || !result)) {
		call.record.launch = gettid();
		call.record.value = seq;
		call.times.end_ns = tt_deadline(0);
		tt_capture_add(&reader->capture, &call.record, NULL);
		if (reader->capture.size > FILE_BACKLOG)
			write_file(reader);
	}
	pthread_mutex_unlock(&reader->lock);
}

int tt_profile_collect(struct tt_profile *profile, struct tt_device *dev)
{
	int err = tt_profile_start(dev);
	struct tt_reader *reader = dev->reader;
	size_t size = 0;
	void *data = NULL;

	if (err)
		return err;
	if (!has_thread(reader))
		return tt_fail(-EINVAL, "the device's records go to the parent process");

	pthread_mutex_lock(&reader->lock);
	err = request(reader, DRM_TT_READ_FLUSH);
	if (!err && !reader->path)
		err = tt_capture_take(&reader->capture, &data, &size);
	pthread_mutex_unlock(&reader->lock);
	if (err)
		return tt_fail(err, "cannot collect profiler records: %s", strerror(-err));
	return data ? tt_profile_adopt(profile, data, size) : 0;
}

int tt_print_configure(struct tt_device *dev, const struct tt_print_config *config)
{
	struct tt_reader *reader = reader_of(dev);

	if (!reader)
		return -ENOMEM;
	pthread_mutex_lock(&reader->print_lock);
	reader->printer.config = *config;
	if (!config->tiles.width)
		reader->printer.config.tiles = dev->print_defaults.tiles;
	if (!config->cores)
		reader->printer.config.cores = dev->print_defaults.cores;
	pthread_mutex_unlock(&reader->print_lock);
	return 0;
}

uint64_t tt_print_dropped(struct tt_device *dev)
{
	uint64_t dropped;

	if (!__atomic_load_n(&dev->reading, __ATOMIC_ACQUIRE))
		return 0;
	pthread_mutex_lock(&dev->reader->print_lock);
	dropped = dev->reader->prints_dropped;
	pthread_mutex_unlock(&dev->reader->print_lock);
	return dropped;
}
