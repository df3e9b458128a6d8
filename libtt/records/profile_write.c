// SPDX-License-Identifier: MIT
/* Apart from profile.c, so that only a program that writes profiles needs json-c. */
#include <errno.h>
#include <string.h>

#include "../internal.h"
#include "profile.h"

int tt_profile_write(const struct tt_profile *profile, enum tt_profile_format format, FILE *file)
{
	int err;

	switch (format) {
	case TT_PROFILE_TABLE:
	case TT_PROFILE_TABLE_JSON:
		err = tt_profile_write_table(profile, file, format == TT_PROFILE_TABLE_JSON);
		break;
	case TT_PROFILE_TRACE_JSON:
		err = tt_profile_write_trace(profile, file);
		break;
	case TT_PROFILE_CSV:
		err = tt_profile_write_csv(profile, file);
		break;
	default:
		return tt_fail(-EINVAL, "there is no profile format %d", format);
	}
	if (err)
		return tt_fail(err, "cannot write the profile: %s", strerror(-err));
	return tt_finish_writing(file, "profile");
}
