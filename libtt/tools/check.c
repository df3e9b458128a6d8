// SPDX-License-Identifier: MIT
/* How ttctl and the examples end when a call of libtt has failed. */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <tt/tt.h>

#include "tool.h"

int complain(int ret)
{
	struct tt_report *report;

	if (ret >= 0)
		return 0;
	warnx("%s", tt_error());
	if ((ret == -ETIMEDOUT || ret == -EDEADLK || ret == -EREMOTEIO) &&
	    !tt_report_last(&report)) {
		tt_report_write(report, TT_REPORT_TEXT, stderr);
		tt_report_destroy(report);
	}
	return ret == -EINVAL || ret == -ENOSPC ? EXIT_USAGE : EXIT_FAILED;
}

void check(int ret)
{
	if (ret < 0)
		exit(complain(ret));
}
