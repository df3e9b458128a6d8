/* SPDX-License-Identifier: MIT */
#ifndef TT_INTERNAL_H
#define TT_INTERNAL_H

#include <errno.h>
#include <liburing.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/queue.h>

#include <kernel/note.h>
#include <tt/tt.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Begins everything that tt_close() destroys. */
struct tt_object {
	struct tt_device *dev;
	void (*destroy)(struct tt_object *object);

	LIST_ENTRY(tt_object) link;
};

LIST_HEAD(tt_object_list, tt_object);

struct tt_device {
	int fd;
	uint32_t flags;			/* TT_OPEN_* */
	uint32_t launch_flags;		/* added to every launch */
	struct drm_tt_device info;
	struct drm_tt_limits limits;
	struct tt_print_config print_defaults;
	struct tt_reader *reader;	/* of records; set once, under the lock */
	bool reading;			/* its thread has been started */
	pthread_mutex_t lock;		/* guards what follows, and buffers' maps and references */
	struct tt_check_list *check_list;	/* once it has had a checked program */
	struct tt_object_list queues;
	struct tt_object_list objects;
	void *shared;			/* tsearch() tree of buffers that an import may find */
};

struct tt_buffer {
	struct tt_object object;
	struct drm_tt_bo_info info;
	void *map;
	int dma_buf;			/* that it was imported from, or -1 */
	unsigned int references;
	struct tt_check_slot *slot;	/* in the device's check_list, or NULL */
};

/* A program or a recording. */
struct tt_handle {
	struct tt_object object;
	uint32_t id;
	uint32_t destroy_request;
};

struct tt_program {
	struct tt_handle handle;
};

struct tt_recording {
	struct tt_handle handle;
	uint32_t num_ops;
	uint16_t tiles[];		/* of each launch, or 0 for another operation */
};

struct tt_vector {
	void *items;
	size_t count;
	size_t capacity;
};

#define tt_array(vector, type) \
	((struct drm_tt_array){ (uintptr_t)(vector)->items, (vector)->count, sizeof(type) })

struct tt_batch {
	struct tt_object object;
	struct tt_vector ops;		/* struct drm_tt_op */
	struct tt_vector words;		/* their arguments */
	struct tt_vector syncs;		/* struct drm_tt_sync */
	uint32_t timeout_ms;
	int error;			/* of the first addition that failed */
	char message[DRM_TT_ERROR_SIZE];
};

/* A command's result until its completion arrives. */
#define TT_PENDING 1

/* The driver may write this while it is pending. If a later wait replaces it, reaping frees it. */
struct tt_waiting {
	struct drm_tt_wait args;
	int result;
	char message[DRM_TT_ERROR_SIZE];
};

STAILQ_HEAD(tt_watcher_list, tt_watcher);

struct tt_queue {
	struct tt_object object;
	uint32_t handle;
	struct tt_queue_config config;
	uint64_t last_seq;		/* stored atomically, for tt_cancel() */
	uint64_t cancelled_seq;		/* last_seq at the last tt_cancel(); atomic */
	uint64_t ended_seq;		/* the last job that a wait has seen end; atomic */
	uint64_t needed_seq;		/* see struct tt_check_list */
	/*
	 * The driver counts a failure as told once any wait has returned it. This is the last
	 * job with a wait whose answer nobody will read, or 0.
	 */
	uint64_t unread_seq;
	struct tt_watcher_list watchers;	/* of tt_wait_fd(), oldest first */
	struct tt_batch scratch;	/* for tt_run() and transfers */
	struct tt_buffer *bounce;	/* for memory that cannot be pinned */

	struct drm_tt_submit submit;
	int submit_result;
	char submit_message[DRM_TT_ERROR_SIZE];
	struct tt_waiting *wait;	/* the latest */
	int report_result;

	bool has_ring;
	struct io_uring ring;
	unsigned int in_flight;		/* commands without a completion */
};

/* One core's kernel, ready for the driver. */
struct tt_image {
	struct tt_kernel_note note;
	void *data;
	uint32_t size;
	uint32_t mem_size;
	void *names;			/* its .tt_names section */
	size_t names_size;
	uint32_t check_offset;		/* of its struct tt_check_config, or 0 */
	uint8_t build_id[20];
	size_t build_id_size;
};

/* error.c. These set the thread's message and return @error. */
int tt_fail(int error, const char *format, ...) __attribute__((format(printf, 2, 3), cold));
int tt_fail_errno(const char *format, ...) __attribute__((format(printf, 1, 2), cold));
int tt_fail_driver(int error, const char *message) __attribute__((cold));
/* Flush what was written of @what, and fail if any of it was lost. */
int tt_finish_writing(FILE *file, const char *what);

#define tt_fail_memory() ((void)tt_fail(-ENOMEM, "out of host memory"), -ENOMEM)

/* Whether a job that fails with @error has run, has ended, and leaves a report. */
static inline bool tt_has_report(int error)
{
	return error == -ETIMEDOUT || error == -EDEADLK || error == -EREMOTEIO;
}

/* device.c */
int tt_ioctl(struct tt_device *dev, unsigned long request, void *args);
void tt_object_add(struct tt_device *dev, struct tt_object_list *list, struct tt_object *object,
		   void (*destroy)(struct tt_object *object));
void tt_object_remove(struct tt_object *object);
void tt_handle_add(struct tt_device *dev, struct tt_handle *handle, uint32_t id,
		   uint32_t destroy_request);
void tt_handle_destroy(struct tt_object *object);

/* buffer.c */
void tt_buffer_destroy_object(struct tt_object *object);

/* check.c */
void tt_check_bound_accessor(struct drm_tt_bo_info *info);
int tt_check_add_locked(struct tt_buffer *buffer);
void tt_check_remove_locked(struct tt_buffer *buffer);
void tt_check_job_ended(struct tt_queue *queue, uint64_t seq);
int tt_check_configure(struct tt_device *dev, struct tt_image *images);
void tt_check_close(struct tt_device *dev);

/* batch.c */
void tt_batch_release(struct tt_batch *batch);

/* queue.c */
int tt_wait_through_signals(struct tt_queue *queue, uint64_t seq);
int tt_submit_flags(struct tt_queue *queue, const struct tt_batch *batch, uint32_t flags);

/* wait_fd.c */
void tt_watchers_end(struct tt_queue *queue);

/* thread.c */
int tt_thread_create(pthread_t *thread, void *(*run)(void *), void *data);

/* uring.c */
int tt_uring_open(struct tt_queue *queue, uint32_t flags);
void tt_uring_close(struct tt_queue *queue);
/* These return the driver's answer. */
int tt_uring_submit(struct tt_queue *queue);
int tt_uring_submit_and_wait(struct tt_queue *queue);
int tt_uring_wait(struct tt_queue *queue);
int tt_uring_get_report(struct tt_queue *queue, struct drm_tt_get_report *args);

/* program.c */
const struct tt_kernel *tt_core_kernel(const struct tt_program_config *config, uint32_t core);
const char *tt_core_role(uint32_t core);

/* elf.c */
int tt_image_load(const struct tt_device *dev, const struct tt_kernel *kernel, uint32_t first_core,
		  uint32_t num_cores, bool checked, struct tt_image *images);
void tt_start_libelf(void);
void tt_image_release(struct tt_image *image);
const char *tt_kernel_name(const struct tt_kernel *kernel);

#endif
