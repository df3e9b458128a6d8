/* SPDX-License-Identifier: GPL-2.0 */
/* What tt-vm and the guest's init say to each other over one virtio serial port. */
#ifndef VM_PROTOCOL_H
#define VM_PROTOCOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/ioctl.h>

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))

#define FRAME_MAX	(128 << 10)	/* Linux's limit on one argument */
#define STREAM_CHUNK	(32 << 10)

/* Card n is in slot FIRST_CARD_SLOT + n of bus 0. */
#define FIRST_CARD_SLOT	5

#define ROOT_SHARE	"root"
#define CWD_SHARE	"cwd"

enum frame_type {
	/* To the guest, before FRAME_START: strings, with their terminator. */
	FRAME_ARGUMENT,
	FRAME_ENVIRONMENT,
	FRAME_CWD,
	FRAME_DRIVER,
	FRAME_PREFIX,
	FRAME_MODULE_OPTIONS,

	/* To the guest. */
	FRAME_START,		/* struct start */
	FRAME_STDIN,		/* no more until FRAME_WANT_STDIN; empty at the end of input */
	FRAME_RESIZE,		/* struct winsize */
	FRAME_REMOVE_CARD,	/* uint32_t: the card's index */

	/* To the host. */
	FRAME_WANT_REQUEST,
	FRAME_WANT_STDIN,
	FRAME_STDOUT,
	FRAME_STDERR,
	FRAME_EXIT,		/* uint32_t: the exit status */
	FRAME_FAILURE,		/* a string: what went wrong in the guest */
};

struct start {
	uint32_t uid;
	uint32_t umask;
	uint32_t cards;
	bool load_driver;
	bool terminal;		/* standard input and output are one */
	bool terminal_stderr;
	struct winsize window;
};

struct frame {
	uint32_t type;
	uint32_t size;
	union {
		char bytes[FRAME_MAX];
		uint32_t number;
		struct start start;
		struct winsize window;
	};
};

/* These return false at the end of the stream and on an error. */
bool read_all(int fd, void *buf, size_t size);
bool write_all(int fd, const void *buf, size_t size);
bool frame_receive(int fd, struct frame *frame);
bool frame_send(int fd, enum frame_type type, const void *payload, size_t size);
bool frame_send_string(int fd, enum frame_type type, const char *string);

#endif
