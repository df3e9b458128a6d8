// SPDX-License-Identifier: GPL-2.0
#include <tt/kernel.h>

#include "scenario.h"

static char text[2000] __attribute__((aligned(4)));

static void fill_text(u32 length)
{
	for (u32 i = 0; i < length; i++)
		text[i] = 'x';
}

static void formats(u32 number)
{
	const u32 words[] = { 1, 0xab, number };
	char on_stack[] = "stack";

	DPRINT("plain 100%%\n");
	DPRINT("%u %d %5x %-4u| %c %hhd %p\n", number, -(s32)number, number, (u8)7, 'z', 255,
	       (void *)number);
	DPRINT("%llu %lld\n", (u64)number << 32, -(int64_t)number * 10000000000);
	DPRINT("%f %.2f %g %e %g\n", 1.5f, 3.14159, BF16(0xc040), F32(0x3f800000), F32(0x7f800000));
	DPRINT("%s, %.3s, %*d, %s|\n", on_stack, "constant", 4, 5, "");
	DPRINT("%02x\n", WORDS(words, 3));
	DPRINT("%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d\n",
	       0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5);
	DPRINT("two\nlines\n");
	fill_text(sizeof(text) - 1);
	DPRINT("%s %u\n", text, number);
}

static void lines(u32 count)
{
	for (u32 i = 0; i < count; i++) {
		DeviceZoneScopedN("line");

		DPRINT("line ");
		DPRINT("%u of tile %u", i, get_tile_index());
		DPRINT("\n");
	}
}

void kernel_main(void)
{
	u32 number = get_common_arg_val(1);

	switch (get_common_arg_val(0)) {
	case FORMATS:
		return formats(number);
	case LINES:
		return lines(number);
	case WIDE_LINES:
		while (number--)
			DPRINT("%u\n", number, WORDS(text, WIDE_BYTES / 4));
		return;
	case OWN_LINE:
		DPRINT_DATA0("data0\n");
		DPRINT_DATA1("data1\n");
		DPRINT_UNPACK("unpack\n");
		DPRINT_MATH("math\n");
		DPRINT_PACK("pack\n");
		return;
	case TILE:
		DPRINT_TILE(0, get_read_ptr(0));
		DPRINT_TSLICE(0, get_read_ptr(0), .h0 = 1, .h1 = 32, .hs = 16, .w0 = 15, .w1 = 17);
		return;
	case UNFINISHED:
		DPRINT("no newline");
		return;
	case HANG:
		DPRINT("last words\n");
		for (;;)
			;
	default:
		return;
	}
}
