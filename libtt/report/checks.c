// SPDX-License-Identifier: MIT
/* In words, the faults that only a kernel with checks finds. */
#include "report.h"

#define NODE_X(node)	((node) & 63)
#define NODE_Y(node)	((node) >> 6 & 63)
/* A core's own RAM is here on every chip. */
#define IS_PRIVATE(addr) ((addr) >> 16 == 0xffb0)

static const struct {
	const char *name;
	const char *barrier;
} ops[] = {
	[TT_NOC_OP_READ] = { "read", "noc_async_read_barrier" },
	[TT_NOC_OP_WRITE] = { "write", "noc_async_write_barrier" },
	[TT_NOC_OP_ATOMIC] = { "atomic", "noc_async_atomic_barrier" },
	[TT_NOC_OP_POSTED_WRITE] = { "posted write", "noc_async_posted_writes_flushed" },
	[TT_NOC_OP_MULTICAST] = { "multicast", "noc_async_write_barrier" },
};

static const char *plural(uint32_t count)
{
	return count == 1 ? "" : "s";
}

static void word_remote(FILE *out, uint32_t op, const uint32_t *detail)
{
	uint32_t node = detail[TT_NOC_DETAIL_NODE], addr = detail[TT_NOC_DETAIL_ADDR];
	const char *grid = node & TT_NODE_LOGICAL ? "logical" : "NoC";

	if (node & TT_NODE_HOST)
		fprintf(out, "0x%llx in host memory",
			(unsigned long long)detail[TT_NOC_DETAIL_ADDR_HI] << 32 | addr);
	else if (node & TT_NODE_BANK)
		fprintf(out, "0x%x in DRAM bank %u", addr, (uint16_t)node);
	else if (op == TT_NOC_OP_MULTICAST)
		fprintf(out, "0x%x on %s (%u,%u) to (%u,%u)", addr, grid, NODE_X(node >> 12),
			NODE_Y(node >> 12), NODE_X(node), NODE_Y(node));
	else
		fprintf(out, "0x%x on %s (%u,%u)", addr, grid, NODE_X(node), NODE_Y(node));
}

static void word_target(FILE *out, uint32_t node)
{
	if (node & TT_NODE_BANK)
		fputs("the card has no such bank", out);
	else if (node & TT_NODE_LOGICAL)
		fputs("that is outside the grid of workers", out);
	else if (node >> 12)
		fputs("the address is a multicast's", out);
	else
		fputs("no working worker tile is there, nor this NoC's end of a DRAM bank", out);
}

static void word_range(FILE *out, const char *end, bool dram, uint32_t addr)
{
	if (dram)
		fprintf(out, "the %s passes the end of the bank", end);
	else if (IS_PRIVATE(addr))
		fprintf(out, "the %s is on the stack, which the NoC cannot reach", end);
	else
		fprintf(out, "the %s passes the end of L1", end);
}

static void word_rule(FILE *out, const uint32_t *detail)
{
	uint32_t what = detail[TT_NOC_DETAIL_WHAT], figure = TT_NOC_WHAT_FIGURE(what);
	uint32_t local = detail[TT_NOC_DETAIL_LOCAL], addr = detail[TT_NOC_DETAIL_ADDR];
	uint32_t node = detail[TT_NOC_DETAIL_NODE];
	bool here = what & TT_NOC_WHAT_LOCAL, reads = TT_NOC_WHAT_OP(what) == TT_NOC_OP_READ;
	const char *end = here == reads ? "destination" : "source";

	switch (TT_NOC_WHAT_RULE(what)) {
	case TT_NOC_RULE_TARGET:
		word_target(out, node);
		break;
	case TT_NOC_RULE_RANGE:
		word_range(out, end, !here && node & TT_NODE_BANK, here ? local : addr);
		break;
	case TT_NOC_RULE_LENGTH:
		fputs("a transfer needs at least 1 byte", out);
		break;
	case TT_NOC_RULE_REGISTER:
		fputs("a register takes exactly one aligned word", out);
		break;
	case TT_NOC_RULE_CONGRUENT:
		fprintf(out, "it is misaligned: the addresses must be equal modulo %u", figure);
		break;
	case TT_NOC_RULE_ALIGNED:
		fprintf(out, "it is misaligned: the address must be a multiple of %u", figure);
		break;
	case TT_NOC_RULE_NOT_L1:
		fputs("atomics work only in a tile's L1", out);
		break;
	case TT_NOC_RULE_RECTANGLE:
		if (figure)
			fprintf(out,
				"the rectangle wraps round the chip's edge and covers the dispatch tiles; this NoC starts at the %s corner",
				TT_NOC_WHAT_NOC(what) ? "greater" : "lesser");
		else
			fputs("a corner of the rectangle is not a working worker tile", out);
		break;
	case TT_NOC_RULE_RECEIVERS:
		fprintf(out, "the call claims %u receiver%s, but the rectangle has %u",
			detail[TT_NOC_DETAIL_ADDR_HI], plural(detail[TT_NOC_DETAIL_ADDR_HI]),
			figure);
		break;
	case TT_NOC_RULE_FIRMWARE:
		fputs("it would overwrite the firmware, arguments or code", out);
		break;
	case TT_NOC_RULE_MAILBOX:
		fputs("it would overwrite the firmware's mailbox", out);
		break;
	case TT_NOC_RULE_OUTSIDE:
		fprintf(out, "the %s is outside the launch's own buffers", end);
		break;
	case TT_NOC_RULE_OVERRUN:
		fprintf(out, "the %s passes the end of its buffer by %s%u byte%s", end,
			figure == TT_NOC_MAX_FIGURE ? "at least " : "", figure, plural(figure));
		break;
	case TT_NOC_RULE_READ_ONLY:
		fputs("the destination is in a read-only buffer", out);
		break;
	default:
		fprintf(out, "it breaks rule %u", TT_NOC_WHAT_RULE(what));
	}
}

static void word_transfer(FILE *out, const uint32_t *detail)
{
	uint32_t what = detail[TT_NOC_DETAIL_WHAT], op = TT_NOC_WHAT_OP(what);
	uint32_t size = detail[TT_NOC_DETAIL_SIZE], local = detail[TT_NOC_DETAIL_LOCAL];

	fprintf(out, "was refused %s %s of %u byte%s on NoC %u ",
		op == TT_NOC_OP_ATOMIC ? "an" : "a", ops[op].name, size, plural(size),
		TT_NOC_WHAT_NOC(what));
	if (op == TT_NOC_OP_READ) {
		fputs("from ", out);
		word_remote(out, op, detail);
		fprintf(out, " to 0x%x here", local);
	} else {
		/* An atomic or a single word has no source of the kernel's. */
		if (local || size != sizeof(uint32_t))
			fprintf(out, "from 0x%x here ", local);
		fputs("to ", out);
		word_remote(out, op, detail);
	}
	fputs(": ", out);
	word_rule(out, detail);
}

bool tt_word_check(FILE *out, uint32_t fault, const uint32_t *detail)
{
	switch (fault) {
	case TT_CORE_FAULT_NOC:
		if (TT_NOC_WHAT_OP(detail[TT_NOC_DETAIL_WHAT]) > TT_NOC_OP_MULTICAST)
			return false;
		word_transfer(out, detail);
		break;
	case TT_CORE_FAULT_NO_BARRIER:
		if (detail[0] > TT_NOC_OP_MULTICAST)
			return false;
		fprintf(out, "returned with no final barrier after its %s on NoC %u",
			ops[detail[0]].name, detail[1]);
		if (detail[2] > 1)
			fprintf(out, ", with transaction id %d", __builtin_ctz(detail[2] & ~1U));
		fprintf(out, ": call %s()", ops[detail[0]].barrier);
		break;
	case TT_CORE_FAULT_PAGE:
		fprintf(out, "used page %u of the buffer at 0x%x, which has only %u", detail[0],
			detail[2], detail[1]);
		break;
	case TT_CORE_FAULT_STACK:
		fprintf(out, "had a stack overflow: it needs %u bytes, and has %u", detail[0],
			detail[1]);
		break;
	case TT_CORE_FAULT_CB_POP:
		fprintf(out, "popped %u page%s from circular buffer %u, but had waited for %u",
			detail[1], plural(detail[1]), detail[0], detail[2]);
		break;
	case TT_CORE_FAULT_CB_PUSH:
		fprintf(out, "pushed %u page%s to circular buffer %u, but had reserved %u",
			detail[1], plural(detail[1]), detail[0], detail[2]);
		break;
	case TT_CORE_FAULT_CB_UNDEFINED:
		fprintf(out, "used circular buffer %u, which the program does not have", detail[0]);
		break;
	case TT_CORE_FAULT_CB_PAGE:
		fprintf(out, "used page %u of circular buffer %u, which has only %u", detail[1],
			detail[0], detail[2]);
		break;
	case TT_CORE_FAULT_CB_SHARED:
		fprintf(out, "is a second %s of circular buffer %u, which may have only one",
			detail[1] ? "producer" : "consumer", detail[0]);
		break;
	default:
		return false;
	}
	return true;
}
