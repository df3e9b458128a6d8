// SPDX-License-Identifier: MIT
/* Each enum tt_core_fault in words. */
#include "report.h"

static void word_assertion(FILE *out, const struct report_core *core)
{
	uint32_t line = core->dump.detail[1];

	if (core->assert_file)
		fprintf(out, "failed the assertion at %s:%u: %s", core->assert_file, line,
			core->assert_expression);
	else
		fprintf(out, "failed an assertion on line %u", line);
}

static void word_cb_request(FILE *out, const uint32_t *detail)
{
	if (detail[2])
		fprintf(out,
			"asked for more pages than circular buffer %u has: wanted %u, capacity %u",
			detail[0], detail[1], detail[2]);
	else
		fprintf(out, "used circular buffer %u, which the program does not have", detail[0]);
}

void tt_word_fault(FILE *out, const struct report_core *core)
{
	const uint32_t *detail = core->dump.detail;

	switch (core->dump.fault) {
	case TT_CORE_FAULT_ASSERT:
		word_assertion(out, core);
		break;
	case TT_CORE_FAULT_CB_REQUEST:
		word_cb_request(out, detail);
		break;
	case TT_CORE_FAULT_ARG_INDEX:
		fprintf(out, "read %sargument %u, but has only %u", detail[2] ? "common " : "",
			detail[0], detail[1]);
		break;
	case TT_CORE_FAULT_SEMAPHORE_INDEX:
		fprintf(out, "asked for semaphore %u, but the program has only %u", detail[0],
			detail[1]);
		break;
	default:
		if (tt_word_check(out, core->dump.fault, detail))
			break;
		fprintf(out, "had fault %u, with details", core->dump.fault);
		for (int i = 0; i < TT_FAULT_DETAILS; i++)
			fprintf(out, " %#x", detail[i]);
	}
}
