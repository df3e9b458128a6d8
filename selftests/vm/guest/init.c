// SPDX-License-Identifier: GPL-2.0
/* The guest's first process: takes tt-vm's request, sets the system up and runs the command. */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "guest.h"

int port = -1;

static __attribute__((noreturn)) void wait_for_power_off(void)
{
	for (;;)
		pause();
}

void fail(const char *format, ...)
{
	char message[8192];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	if (!frame_send_string(port, FRAME_FAILURE, message))
		errx(1, "%s", message);
	wait_for_power_off();
}

/* The port appears some time after its device was probed. */
static void open_port(void)
{
	while (port < 0) {
		glob_t found;

		if (glob("/dev/vport*p1", 0, NULL, &found) == 0)
			port = open(found.gl_pathv[0], O_RDWR | O_CLOEXEC);
		else
			usleep(2000);
		globfree(&found);
	}
}

static void receive_request(struct request *request)
{
	static struct frame frame;
	size_t argc = 0;

	clearenv();
	frame_send(port, FRAME_WANT_REQUEST, NULL, 0);
	for (;;) {
		char *string;

		if (!frame_receive(port, &frame))
			fail("the request was cut short");
		if (frame.type == FRAME_START)
			break;
		/* The card died before we started, and Linux has not found it. */
		if (frame.type == FRAME_REMOVE_CARD)
			continue;

		string = strdup(frame.bytes);
		switch (frame.type) {
		case FRAME_ARGUMENT:
			request->argv = reallocarray(request->argv, argc + 2, sizeof(char *));
			if (!request->argv)
				fail("no memory for the arguments");
			request->argv[argc++] = string;
			request->argv[argc] = NULL;
			break;
		case FRAME_ENVIRONMENT:
			putenv(string);
			break;
		case FRAME_CWD:
			request->cwd = string;
			break;
		case FRAME_DRIVER:
			request->driver = string;
			break;
		case FRAME_PREFIX:
			request->prefix = string;
			break;
		default:
			request->module_options = string;
		}
	}
	request->start = frame.start;
}

int main(void)
{
	static struct request request;
	uint32_t status;

	mount_devices();
	load_modules();
	open_port();
	receive_request(&request);
	enter_host_files(request.cwd);
	raise_loopback();
	load_driver(&request);

	status = run_command(&request);
	save_coverage();
	sync();
	check_for_leaks();
	frame_send(port, FRAME_EXIT, &status, sizeof(status));
	wait_for_power_off();
}
