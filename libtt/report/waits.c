// SPDX-License-Identifier: MIT
/* What a core is doing, in words. Tiles are folded by these, so they avoid what merely varies. */
#include "report.h"

#define NIU_BASE	0xffb20000
#define NIU_STRIDE	0x10000
#define NIU_PER_ID	0x240	/* from here on, counters fall to zero */

/* What the NIU counter at @address counts, or NULL; and its NoC. */
static const char *counter_name(uint32_t address, uint32_t *noc)
{
	uint32_t reg = address % NIU_STRIDE;

	*noc = (address - NIU_BASE) / NIU_STRIDE;
	if (*noc > 1)
		return NULL;
	switch (reg) {
	case 0x200:
		return "atomic";
	case 0x204:
		return "write";
	case 0x208:
		return "read";
	case NIU_PER_ID ... 0x27c:
		return "transaction";
	case 0x280 ... 0x2bc:
		return "flush";
	default:
		return NULL;
	}
}

static void word_barrier(FILE *out, const struct drm_tt_dump_core *core)
{
	uint32_t noc, reg = core->wait_on % NIU_STRIDE;
	const char *name = counter_name(core->wait_on, &noc);
	int32_t missing = (int32_t)(core->wait_for - core->value);

	if (!name) {
		fprintf(out, "waits in a barrier on %#x, which is no NoC counter", core->wait_on);
		return;
	}
	fprintf(out, "waits in a %s barrier on NoC %u: ", name, noc);
	if (reg >= NIU_PER_ID)
		fprintf(out, "%u outstanding with id %u", core->value, reg / 4 % 16);
	else if (missing >= 0)
		fprintf(out, "%d outstanding", missing);
	else
		fprintf(out, "%u more answers than requests", 0 - (uint32_t)missing);
}

static void word_semaphore(FILE *out, const struct drm_tt_dump_core *core)
{
	if (core->limit)
		fprintf(out, "waits for semaphore %u", core->limit - 1);
	else
		fprintf(out, "waits for the semaphore at %#x", core->wait_on);
	fprintf(out, ": wanted %s%u", core->wait == TT_WAIT_SEMAPHORE_MIN ? "at least " : "",
		core->wait_for);
	if (core->flags & DRM_TT_DUMP_CORE_HAS_VALUE)
		fprintf(out, ", value %u", core->value);
	else
		fputs(", but that is no word of L1", out);
}

static void word_wait(FILE *out, const struct drm_tt_dump_core *core)
{
	bool has_value = core->flags & DRM_TT_DUMP_CORE_HAS_VALUE;

	switch (core->wait) {
	case TT_WAIT_CB_DATA:
	case TT_WAIT_CB_SPACE:
		fprintf(out, "waits for %s in circular buffer %u: wanted %u",
			core->wait == TT_WAIT_CB_DATA ? "pages" : "space", core->wait_on,
			core->wait_for);
		if (has_value)
			fprintf(out, ", held %u, capacity %u", core->value, core->limit);
		if (core->deferred)
			fprintf(out, " (with %u %s, but not yet by the coprocessor)",
				core->deferred,
				core->wait == TT_WAIT_CB_DATA ? "popped" : "pushed");
		break;
	case TT_WAIT_SEMAPHORE:
	case TT_WAIT_SEMAPHORE_MIN:
		word_semaphore(out, core);
		break;
	case TT_WAIT_NOC:
		word_barrier(out, core);
		break;
	case TT_WAIT_REMOTE_CB_DATA:
	case TT_WAIT_REMOTE_CB_SPACE:
		fprintf(out, "waits for %s in a remote circular buffer: wanted count %u at %#x",
			core->wait == TT_WAIT_REMOTE_CB_DATA ? "pages" : "space", core->wait_for,
			core->wait_on);
		if (has_value)
			fprintf(out, ", value %u", core->value);
		break;
	case TT_WAIT_TENSIX:
		fprintf(out, "waits for the coprocessor's semaphore %u", core->wait_on);
		break;
	case TT_WAIT_PAUSE:
		fputs("is paused", out);
		break;
	default:
		fprintf(out, "waits in unknown way %u on %#x for %#x", core->wait, core->wait_on,
			core->wait_for);
	}
}

void tt_word_core(FILE *out, const struct report_core *core)
{
	const struct drm_tt_dump_core *dump = &core->dump;

	if (dump->state == TT_CORE_IDLE)
		fputs("has finished", out);
	else if (dump->state == TT_CORE_FAULTED)
		tt_word_fault(out, core);
	else if (dump->state == TT_CORE_DRAINING)
		fputs("has returned, but the coprocessor has not finished its work", out);
	else if (dump->state != TT_CORE_RUNNING)
		fprintf(out, "is in unknown state %#x: was the mailbox overwritten?", dump->state);
	else if (dump->wait)
		word_wait(out, dump);
	else if (dump->flags & DRM_TT_DUMP_CORE_IN_OPERATION)
		fputs("is in a compute operation, and was last seen here", out);
	else
		fputs(dump->pc ? "is running, and was last seen here" :
				 "is running, and was last seen starting", out);
}
