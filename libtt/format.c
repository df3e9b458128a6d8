// SPDX-License-Identifier: MIT
/* Data formats and the tile layout. Everything works on the 16 values of one row of a face. */
#include <string.h>

#include "internal.h"

#define FACE_SIDE	16
#define TILE_ROWS	(TT_TILE_VALUES / FACE_SIDE)

#define SIGN		0x80000000U
#define INFINITY_BITS	0x7f800000U

struct row {
	uint32_t bits[FACE_SIDE];
};

uint32_t tt_tile_size(enum tt_format format)
{
	switch (format) {
	case TT_FORMAT_FP32:
	case TT_FORMAT_INT32:
		return 4 * TT_TILE_VALUES;
	case TT_FORMAT_BF16:
		return 2 * TT_TILE_VALUES;
	case TT_FORMAT_BFP8:
		return TILE_ROWS + TT_TILE_VALUES;
	}
	return 0;
}

static size_t tiles_along(size_t values)
{
	return (values + TT_TILE_SIDE - 1) / TT_TILE_SIDE;
}

size_t tt_tilized_count(size_t rows, size_t columns)
{
	return tiles_along(rows) * tiles_along(columns);
}

static uint16_t round_to_bf16(uint32_t bits)
{
	bool nan = (int32_t)(bits & ~SIGN) > (int32_t)INFINITY_BITS;

	return (nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

uint16_t tt_float_to_bf16(float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return round_to_bf16(bits);
}

float tt_bf16_to_float(uint16_t bits)
{
	uint32_t wide = (uint32_t)bits << 16;
	float value;

	memcpy(&value, &wide, sizeof(value));
	return value;
}

/* A bfp8 tile has one exponent for each row, then a sign and seven bits for each value. */
static void encode_bfp8(uint8_t *tile, size_t index, const struct row *row)
{
	uint8_t *values = tile + TILE_ROWS + index * FACE_SIDE;
	uint32_t shared = 0;

	for (int i = 0; i < FACE_SIDE; i++)
		shared = MAX(shared, row->bits[i] >> 23 & 0xff);
	tile[index] = shared;

	for (int i = 0; i < FACE_SIDE; i++) {
		uint32_t bits = row->bits[i], exponent = bits >> 23 & 0xff;
		uint32_t shift = MIN(17 + shared - exponent, 31);
		uint32_t exact = exponent ? (bits & 0x7fffff) | 0x800000 : 0;
		uint32_t rounded;

		if ((bits & ~SIGN) > INFINITY_BITS)
			exact |= 0x400000;
		rounded = (exact + (1U << (shift - 1)) - 1 + (exact >> shift & 1)) >> shift;
		/* The chip reads a negative zero as minus infinity. */
		values[i] = rounded ? bits >> 31 << 7 | MIN(rounded, 0x7f) : 0;
	}
}

static void decode_bfp8(struct row *row, const uint8_t *tile, size_t index)
{
	const uint8_t *values = tile + TILE_ROWS + index * FACE_SIDE;

	for (int i = 0; i < FACE_SIDE; i++) {
		uint32_t sign = values[i] & 0x80 ? SIGN : 0, magnitude = values[i] & 0x7f;
		int zeros = __builtin_clz(magnitude | 1) - 25, exponent = tile[index] - zeros;

		if (!magnitude)
			row->bits[i] = sign ? SIGN | INFINITY_BITS : 0;
		else if (exponent <= 0)
			row->bits[i] = sign;
		else
			row->bits[i] = sign | exponent << 23 |
				       (magnitude << (zeros + 17) & 0x7fffff);
	}
}

static inline void encode_row(uint8_t *tile, enum tt_format format, size_t index,
			      const struct row *row)
{
	uint16_t halves[FACE_SIDE];

	if (format == TT_FORMAT_BF16) {
		for (int i = 0; i < FACE_SIDE; i++)
			halves[i] = round_to_bf16(row->bits[i]);
		memcpy(tile + index * sizeof(halves), halves, sizeof(halves));
	} else if (format == TT_FORMAT_BFP8) {
		encode_bfp8(tile, index, row);
	} else {
		memcpy(tile + index * sizeof(*row), row, sizeof(*row));
	}
}

static inline void decode_row(struct row *row, enum tt_format format, const uint8_t *tile,
			      size_t index)
{
	uint16_t halves[FACE_SIDE];

	if (format == TT_FORMAT_BF16) {
		memcpy(halves, tile + index * sizeof(halves), sizeof(halves));
		for (int i = 0; i < FACE_SIDE; i++)
			row->bits[i] = (uint32_t)halves[i] << 16;
	} else if (format == TT_FORMAT_BFP8) {
		decode_bfp8(row, tile, index);
	} else {
		memcpy(row, tile + index * sizeof(*row), sizeof(*row));
	}
}

/* Move @count values between a matrix and row @index of a tile. The rest of the row is padding. */
static inline void convert_row(uint8_t *tile, enum tt_format format, size_t index, uint8_t *values,
			       size_t count, bool encode)
{
	struct row row;

	if (count == FACE_SIDE && encode) {
		memcpy(&row, values, sizeof(row));
		encode_row(tile, format, index, &row);
	} else if (count == FACE_SIDE) {
		decode_row(&row, format, tile, index);
		memcpy(values, &row, sizeof(row));
	} else if (encode) {
		memset(&row, 0, sizeof(row));
		memcpy(&row, values, 4 * count);
		encode_row(tile, format, index, &row);
	} else if (count) {
		decode_row(&row, format, tile, index);
		memcpy(values, &row, 4 * count);
	}
}

static int unknown_format(enum tt_format format)
{
	return tt_fail(-EINVAL, "data format %d is unknown", format);
}

static int convert_in_order(uint8_t *tiles, enum tt_format format, uint8_t *values, size_t count,
			    bool encode)
{
	uint32_t size = tt_tile_size(format);

	if (!size)
		return unknown_format(format);
	for (; count; count--, tiles += size) {
		for (size_t index = 0; index < TILE_ROWS; index++, values += sizeof(struct row))
			convert_row(tiles, format, index, values, FACE_SIDE, encode);
	}
	return 0;
}

int tt_encode_tiles(void *tiles, enum tt_format format, const void *values, size_t count)
{
	return convert_in_order(tiles, format, (void *)values, count, true);
}

int tt_decode_tiles(void *values, enum tt_format format, const void *tiles, size_t count)
{
	return convert_in_order((void *)tiles, format, values, count, false);
}

/* @corner is the tile's first value, and @rows and @columns of the matrix remain from there. */
static void convert_tile(uint8_t *tile, enum tt_format format, uint8_t *corner, size_t pitch,
			 size_t rows, size_t columns, bool encode)
{
	for (size_t y = 0; y < TT_TILE_SIDE; y++) {
		for (size_t x = 0; x < TT_TILE_SIDE; x += FACE_SIDE) {
			size_t count = y < rows && x < columns ? MIN(columns - x, FACE_SIDE) : 0;
			size_t index = y / FACE_SIDE * TT_TILE_SIDE + x + y % FACE_SIDE;
			uint8_t *values = count ? corner + 4 * (y * pitch + x) : corner;

			convert_row(tile, format, index, values, count, encode);
		}
	}
}

static int convert_matrices(uint8_t *tiles, enum tt_format format, uint8_t *values, size_t planes,
			    size_t rows, size_t columns, bool encode)
{
	uint32_t size = tt_tile_size(format);

	if (!size)
		return unknown_format(format);
	for (; planes && rows && columns; planes--, values += 4 * rows * columns) {
		for (size_t y = 0; y < rows; y += TT_TILE_SIDE) {
			for (size_t x = 0; x < columns; x += TT_TILE_SIDE, tiles += size)
				convert_tile(tiles, format, values + 4 * (y * columns + x), columns,
					     rows - y, columns - x, encode);
		}
	}
	return 0;
}

int tt_tilize(void *tiles, enum tt_format format, const void *values, size_t planes, size_t rows,
	      size_t columns)
{
	return convert_matrices(tiles, format, (void *)values, planes, rows, columns, true);
}

int tt_untilize(void *values, enum tt_format format, const void *tiles, size_t planes, size_t rows,
		size_t columns)
{
	return convert_matrices((void *)tiles, format, values, planes, rows, columns, false);
}
