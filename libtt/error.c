// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "internal.h"

static __thread char message[2 * DRM_TT_ERROR_SIZE];

const char *tt_error(void)
{
	return message;
}

int tt_fail(int error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	return error;
}

int tt_fail_errno(const char *format, ...)
{
	char subject[DRM_TT_ERROR_SIZE];
	int error = errno;
	va_list args;

	va_start(args, format);
	vsnprintf(subject, sizeof(subject), format, args);
	va_end(args);
	errno = error;
	return tt_fail(-error, "%s: %m", subject);
}

int tt_fail_driver(int error, const char *text)
{
	if (*text)
		return tt_fail(error, "%.*s", DRM_TT_ERROR_SIZE, text);
	errno = -error;
	return tt_fail(error, "%m");
}

int tt_finish_writing(FILE *file, const char *what)
{
	if (!fflush(file)) {
		if (!ferror(file))
			return 0;
		errno = EIO;
	}
	return tt_fail_errno("cannot write the %s", what);
}
