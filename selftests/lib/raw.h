/* SPDX-License-Identifier: GPL-2.0 */
/* The driver's calls without libtt, by either entry. */
#ifndef TT_TEST_RAW_H
#define TT_TEST_RAW_H

#include <liburing.h>
#include <stdbool.h>
#include <tt/tt.h>

struct raw {
	int fd;
	bool by_uring;		/* for the calls that io_uring can carry */
	struct io_uring ring;
	char message[DRM_TT_ERROR_SIZE];
};

/* Make calls on @dev's file. @flags is TT_OPEN_IO_URING or TT_OPEN_IOCTL. */
void raw_init(struct raw *raw, struct tt_device *dev, uint32_t flags);
bool raw_uring_carries(unsigned int request);
/* Fill in a command; and submit one, and leave it pending. */
struct io_uring_sqe *raw_prepare(struct raw *raw, unsigned int request,
				 struct drm_tt_uring_cmd payload);
void raw_send(struct raw *raw, unsigned int request, struct drm_tt_uring_cmd payload);
int raw_receive(struct raw *raw);
/* Points the arguments' error field at raw->message. Returns 0 or a negative errno. */
int raw_call(struct raw *raw, unsigned int request, void *args);

/* A kernel that only returns, and the arguments that create a program of it for BRISC. */
struct drm_tt_segment raw_empty_kernel(void);
struct drm_tt_program_create raw_empty_program(struct tt_device *dev);

#endif
