// SPDX-License-Identifier: MIT
/* How ttctl and the examples end when a call of libtt has failed. */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <tt/tt.h>

#include "tool.h"

void check(int ret)
{
	struct tt_report *report;

	if (ret >= 0)
		return;
	warnx("%s", tt_error());
	if ((ret == -ETIMEDOUT || ret == -EDEADLK || ret == -EREMOTEIO) &&
	    !tt_report_last(&report)) {
		tt_report_write(report, stderr, TT_REPORT_TEXT);
		tt_report_destroy(report);
	}
	exit(ret == -EINVAL || ret == -ENOSPC ? EXIT_USAGE : EXIT_FAILED);
}
