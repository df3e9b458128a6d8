// SPDX-License-Identifier: MIT
#include <signal.h>

#include "internal.h"

/* The program's signals are not for the library's threads. Returns 0 or a negative errno. */
int tt_thread_create(pthread_t *thread, void *(*run)(void *), void *data)
{
	sigset_t all, old;
	int error;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	error = pthread_create(thread, NULL, run, data);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	return -error;
}
