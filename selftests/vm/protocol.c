// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "protocol.h"

#define HEADER_SIZE	offsetof(struct frame, bytes)

bool read_all(int fd, void *buf, size_t size)
{
	while (size) {
		ssize_t done = read(fd, buf, size);

		if (done <= 0)
			return false;
		buf += done;
		size -= done;
	}
	return true;
}

bool write_all(int fd, const void *buf, size_t size)
{
	while (size) {
		struct pollfd writable = { .fd = fd, .events = POLLOUT };
		ssize_t done = write(fd, buf, size);

		/* Whoever shares our standard output may have made it non-blocking. */
		if (done < 0 && errno == EAGAIN && poll(&writable, 1, -1) == 1)
			continue;
		if (done < 0)
			return false;
		buf += done;
		size -= done;
	}
	return true;
}

bool frame_receive(int fd, struct frame *frame)
{
	return read_all(fd, frame, HEADER_SIZE) && frame->size <= FRAME_MAX &&
	       read_all(fd, frame->bytes, frame->size);
}

bool frame_send(int fd, enum frame_type type, const void *payload, size_t size)
{
	static struct frame frame;

	if (size > FRAME_MAX)
		return false;
	frame.type = type;
	frame.size = size;
	if (size)
		memcpy(frame.bytes, payload, size);
	return write_all(fd, &frame, HEADER_SIZE + size);
}

bool frame_send_string(int fd, enum frame_type type, const char *string)
{
	return frame_send(fd, type, string, strlen(string) + 1);
}
