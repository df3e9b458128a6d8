// SPDX-License-Identifier: GPL-2.0
/* libtt's conversions and work splitting. */
#include <math.h>

#include "tt_test.h"

static uint16_t rounded(uint32_t bits)
{
	float value;

	memcpy(&value, &bits, sizeof(value));
	return tt_float_to_bf16(value);
}

TEST(bf16_rounds_to_nearest_even)
{
	EXPECT_EQ(0x3f80, rounded(0x3f808000));
	EXPECT_EQ(0x3f81, rounded(0x3f808001));
	EXPECT_EQ(0xbf82, rounded(0xbf818000));
	EXPECT_EQ(0x7f80, rounded(0x7f7fffff));
	EXPECT_EQ(0xff80, rounded(0xff800000));
	EXPECT_TRUE(isnan(tt_bf16_to_float(rounded(0x7f800001))));
	EXPECT_TRUE(isnan(tt_bf16_to_float(rounded(0xffffffff))));
	EXPECT_TRUE(tt_bf16_to_float(0xc020) == -2.5F);
}

TEST(tilize_puts_each_value_in_its_face_and_pads_with_zeros)
{
	for (int i = 0; i < 50; i++) {
		size_t planes = test_between(1, 3), rows = test_between(1, 100);
		size_t columns = test_between(1, 100), across = (columns + 31) / 32;
		size_t size = planes * tt_tilized_count(rows, columns) * 4096;
		size_t count = planes * rows * columns;
		uint32_t *values = test_random_bytes(4 * count), *back = test_alloc(4 * count + 4);
		uint32_t *tiles = test_random_bytes(size), *expected = test_alloc(size);

		for (size_t at = 0; at < count; at++) {
			size_t x = at % columns, y = at / columns % rows;
			size_t plane = at / columns / rows;
			size_t tile = (plane * ((rows + 31) / 32) + y / 32) * across + x / 32;
			size_t face = y % 32 / 16 * 2 + x % 32 / 16;

			expected[tile * 1024 + face * 256 + y % 16 * 16 + x % 16] = values[at];
		}
		ASSERT_OK(tt_tilize(tiles, TT_FORMAT_INT32, values, planes, rows, columns));
		ASSERT_SAME(expected, tiles, size);
		ASSERT_OK(tt_untilize(back, TT_FORMAT_INT32, tiles, planes, rows, columns));
		ASSERT_SAME(values, back, 4 * count);
		EXPECT_EQ(0, back[count]);
	}
}

TEST(tilize_rounds_like_the_scalar_conversion)
{
	float values[33 * 47], back[33 * 47];
	uint16_t tiles[4 * TT_TILE_VALUES];

	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		values[i] = (float)(int32_t)test_random() / 1e5F;
	ASSERT_OK(tt_tilize(tiles, TT_FORMAT_BF16, values, 1, 33, 47));
	ASSERT_OK(tt_untilize(back, TT_FORMAT_BF16, tiles, 1, 33, 47));
	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		ASSERT_TRUE(back[i] == tt_bf16_to_float(tt_float_to_bf16(values[i])));
	EXPECT_ERROR(-EINVAL, "format 99", tt_tilize(tiles, 99, values, 1, 1, 1));
}

TEST(bfp8_shares_an_exponent_over_16_values)
{
	static const uint8_t first_row[] = { 0x60, 0xa0, 0x01, 0x00, 0x02, 0x7f, 0x00 };
	float values[TT_TILE_VALUES] = { 3, -1, 0.03125F, -0.001F, 0.078125F, 3.999F, -0.0F };
	float back[TT_TILE_VALUES];
	uint8_t tile[1088];

	for (int i = 16; i < TT_TILE_VALUES; i++)
		values[i] = ldexpf((float)(int32_t)test_random(), i / 16 - 60);
	values[16] = INFINITY;
	values[17] = NAN;
	ASSERT_EQ(sizeof(tile), tt_tile_size(TT_FORMAT_BFP8));
	ASSERT_OK(tt_encode_tiles(tile, TT_FORMAT_BFP8, values, 1));
	EXPECT_EQ(128, tile[0]);
	ASSERT_SAME(first_row, tile + 64, sizeof(first_row));

	ASSERT_OK(tt_decode_tiles(back, TT_FORMAT_BFP8, tile, 1));
	EXPECT_TRUE(back[0] == 3 && back[1] == -1 && back[2] == 0.03125F && back[3] == 0);
	EXPECT_TRUE(isinf(back[16]) && isnan(back[17]));
	for (int i = 32; i < TT_TILE_VALUES; i++) {
		float step = ldexpf(1, tile[i / 16] - 127 - 6);
		bool clamped = fabsf(back[i]) == 127 * step;

		ASSERT_TRUE(fabsf(back[i] - values[i]) <= (clamped ? step : step / 2));
	}
}

TEST(work_is_dealt_evenly_and_completely)
{
	for (int i = 0; i < 200; i++) {
		uint32_t units = i ? test_random() >> i % 32 : UINT32_MAX;
		uint32_t workers = test_between(1, 140), next = 0;

		for (uint32_t worker = 0; worker < workers; worker++) {
			struct tt_range run = tt_split_work(units, workers, worker);

			ASSERT_EQ(next, run.first);
			ASSERT_LE(run.count - units / workers, 1);
			next += run.count;
		}
		ASSERT_EQ(units, next);
		EXPECT_EQ(0, tt_split_work(units, workers, workers).count);
	}
}

TEST_HARNESS_MAIN
