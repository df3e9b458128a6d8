// SPDX-License-Identifier: MIT
/* A line on the terminal that tells what a long wait is for, and makes way for other output. */
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tt/tt.h>
#include <unistd.h>

#include "tool.h"

#define QUIET_NS	1000000000
#define REDRAW_US	250000

static struct {
	pthread_mutex_t lock;	/* guards the rest, and writing to the terminal */
	const char *what;
	uint64_t done;
	uint64_t total;
	int64_t began_ns;
	bool shown;
	bool within_line;	/* of other output */
} state = { .lock = PTHREAD_MUTEX_INITIALIZER };

static void erase(void)
{
	if (state.shown)
		dprintf(STDERR_FILENO, "\r\033[K");
	state.shown = false;
}

static void draw(void)
{
	int64_t elapsed = tt_deadline(0) - state.began_ns;
	char count[48] = "";

	if (!state.what || state.within_line || elapsed < QUIET_NS ||
	    tcgetpgrp(STDERR_FILENO) != getpgrp())
		return;
	if (state.total > 1)
		snprintf(count, sizeof(count), ", %" PRIu64 " of %" PRIu64 " done", state.done,
			 state.total);
	/* The cursor goes back, so that what a child or the shell writes covers the line. */
	dprintf(STDERR_FILENO, "\033[K%s: %s%s, %" PRId64 " s\r", program_invocation_short_name,
		state.what, count, elapsed / 1000000000);
	state.shown = true;
}

static void *keep_drawing(void *unused)
{
	for (;;) {
		usleep(REDRAW_US);
		pthread_mutex_lock(&state.lock);
		draw();
		pthread_mutex_unlock(&state.lock);
	}
	return unused;
}

static ssize_t write_in_its_place(void *stream, const char *bytes, size_t size)
{
	size_t written;

	pthread_mutex_lock(&state.lock);
	erase();
	written = fwrite(bytes, 1, size, stream);
	if (fflush(stream))
		written = 0;
	if (written)
		state.within_line = bytes[written - 1] != '\n';
	pthread_mutex_unlock(&state.lock);
	return (ssize_t)written;
}

static FILE *wrap(FILE *stream, int buffering)
{
	FILE *wrapper = must(fopencookie(stream, "w",
					 (cookie_io_functions_t){ .write = write_in_its_place }));

	setvbuf(wrapper, NULL, buffering, 0);
	return wrapper;
}

void progress_init(void)
{
	const char *terminal = getenv("TERM");
	pthread_attr_t attributes;
	pthread_t thread;
	sigset_t all;

	if (!isatty(STDERR_FILENO) || !terminal || !strcmp(terminal, "dumb"))
		return;
	if (isatty(STDOUT_FILENO))
		stdout = wrap(stdout, _IOLBF);
	stderr = wrap(stderr, _IONBF);
	atexit(progress_end);

	sigfillset(&all);
	pthread_attr_init(&attributes);
	pthread_attr_setsigmask_np(&attributes, &all);
	pthread_create(&thread, &attributes, keep_drawing, NULL);
	pthread_attr_destroy(&attributes);
}

void progress(const char *what, uint64_t done, uint64_t total)
{
	pthread_mutex_lock(&state.lock);
	if (what != state.what) {
		erase();
		state.began_ns = tt_deadline(0);
	}
	state.what = what;
	state.done = done;
	state.total = total;
	pthread_mutex_unlock(&state.lock);
}

void progress_end(void)
{
	progress(NULL, 0, 0);
}
