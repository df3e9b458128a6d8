// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>

#include "raw.h"

#define RING_ENTRIES	8

void raw_init(struct raw *raw, struct tt_device *dev, uint32_t flags)
{
	raw->fd = tt_device_fd(dev);
	raw->by_uring = flags & TT_OPEN_IO_URING;
	errno = -io_uring_queue_init(RING_ENTRIES, &raw->ring, 0);
	if (errno)
		err(1, "io_uring_queue_init");
}

bool raw_uring_carries(unsigned int request)
{
	unsigned int id = _IOC_NR(request) - DRM_COMMAND_BASE;

	return id >= DRM_TT_SUBMIT && id != DRM_TT_WATCH;
}

struct io_uring_sqe *raw_prepare(struct raw *raw, unsigned int request,
				 struct drm_tt_uring_cmd payload)
{
	struct io_uring_sqe *sqe = io_uring_get_sqe(&raw->ring);

	*sqe = (struct io_uring_sqe){ .opcode = IORING_OP_URING_CMD, .fd = raw->fd };
	sqe->cmd_op = request;
	memcpy(sqe->cmd, &payload, sizeof(payload));
	return sqe;
}

void raw_send(struct raw *raw, unsigned int request, struct drm_tt_uring_cmd payload)
{
	raw_prepare(raw, request, payload);
	if (io_uring_submit(&raw->ring) != 1)
		errx(1, "io_uring_submit failed");
}

int raw_receive(struct raw *raw)
{
	struct io_uring_cqe *cqe;
	int result;

	errno = -io_uring_wait_cqe(&raw->ring, &cqe);
	if (errno)
		err(1, "io_uring_wait_cqe");
	result = cqe->res;
	io_uring_cqe_seen(&raw->ring, cqe);
	return result;
}

int raw_call(struct raw *raw, unsigned int request, void *args)
{
	*(__u64 *)args = (uintptr_t)raw->message;
	raw->message[0] = '\0';

	if (!raw->by_uring || !raw_uring_carries(request))
		return ioctl(raw->fd, request, args) ? -errno : 0;

	raw_send(raw, request, (struct drm_tt_uring_cmd){ .arg = (uintptr_t)args });
	return raw_receive(raw);
}

struct drm_tt_segment raw_empty_kernel(void)
{
	static const uint32_t ret = 0x00008067;

	return (struct drm_tt_segment){ (uintptr_t)&ret, sizeof(ret), sizeof(ret) };
}

struct drm_tt_program_create raw_empty_program(struct tt_device *dev)
{
	return (struct drm_tt_program_create){
		.segments[DRM_TT_CORE_BRISC] = raw_empty_kernel(),
		.arch = tt_device_info(dev)->arch,
		.kernel_abi = 1,
	};
}
