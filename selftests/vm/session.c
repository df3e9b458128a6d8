// SPDX-License-Identifier: GPL-2.0
/* The user's side of the command: its arguments, environment, input and terminal. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "vm.h"

static struct termios saved_terminal;
static bool terminal_taken;

static bool interactive(void)
{
	return isatty(STDOUT_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

static void send_environment(int port, const struct options *options)
{
	const char *path = getenv("PATH") ?: "/usr/local/bin:/usr/bin:/bin";

	for (char **entry = environ; *entry; entry++)
		frame_send_string(port, FRAME_ENVIRONMENT, *entry);
	frame_send_string(port, FRAME_ENVIRONMENT,
			  text("PATH=%s/bin:%s:/usr/sbin:/sbin", options->prefix, path));
	/* The host's are read-only there. */
	frame_send_string(port, FRAME_ENVIRONMENT, "TMPDIR=/tmp");
	frame_send_string(port, FRAME_ENVIRONMENT, "XDG_CACHE_HOME=/dev/shm");
}

void session_send_request(int port, const struct options *options)
{
	struct start start = {
		.uid = options->uid,
		.umask = umask(0),
		.cards = options->cards,
		.load_driver = options->load_driver,
		.terminal = interactive(),
		.terminal_stderr = interactive() && isatty(STDERR_FILENO),
	};

	umask(start.umask);
	for (const char *const *arg = options->command; *arg; arg++)
		frame_send_string(port, FRAME_ARGUMENT, *arg);
	send_environment(port, options);
	frame_send_string(port, FRAME_CWD, options->cwd);
	frame_send_string(port, FRAME_DRIVER, kernel_file(options, "tt_accel.ko"));
	frame_send_string(port, FRAME_PREFIX, options->prefix);
	frame_send_string(port, FRAME_MODULE_OPTIONS, options->module_options);
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &start.window);
	frame_send(port, FRAME_START, &start, sizeof(start));
}

void session_send_input(int port)
{
	static char bytes[STREAM_CHUNK];
	ssize_t size = read(STDIN_FILENO, bytes, sizeof(bytes));

	frame_send(port, FRAME_STDIN, bytes, size < 0 ? 0 : size);
}

void session_send_window(int port)
{
	struct winsize window;

	if (terminal_taken && ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0)
		frame_send(port, FRAME_RESIZE, &window, sizeof(window));
}

/* From here on the guest's terminal edits lines, and turns keys into signals. */
void terminal_take(void)
{
	struct termios raw;

	if (terminal_taken || !interactive() || tcgetattr(STDIN_FILENO, &saved_terminal))
		return;
	raw = saved_terminal;
	cfmakeraw(&raw);
	terminal_taken = true;
	tcsetattr(STDIN_FILENO, TCSANOW, &raw);
}

/* Safe in a signal handler. */
void terminal_restore(void)
{
	if (terminal_taken)
		tcsetattr(STDIN_FILENO, TCSANOW, &saved_terminal);
	terminal_taken = false;
}

/* Writes text of the host's own to standard error, which may be the raw terminal. */
void show_message(const char *bytes, size_t size)
{
	const char *newline;

	while (terminal_taken && isatty(STDERR_FILENO) && (newline = memchr(bytes, '\n', size))) {
		write_all(STDERR_FILENO, bytes, newline - bytes);
		write_all(STDERR_FILENO, "\r\n", 2);
		size -= newline + 1 - bytes;
		bytes = newline + 1;
	}
	write_all(STDERR_FILENO, bytes, size);
}
