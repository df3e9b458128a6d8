/* SPDX-License-Identifier: MIT */
/* The coprocessor's configuration, as far as every chip lays it out alike. */
#ifndef TT_HW_TENSIX_CONFIG_H
#define TT_HW_TENSIX_CONFIG_H

#include "chip.h"
#include CHIP_TENSIX_FIELDS

/* Per-thread words, which SETC16 writes. */
#define TENSIX_THREAD_CONFIG_BANK	0
#define TENSIX_THREAD_DST_OFFSET	1
#define TENSIX_SRCA_SET_FROM_ADDRESS	(1u << 2)
#define TENSIX_MOD_SRC_REWIND		0x8080u
#define TENSIX_PACK_MOD_ROWS(n)		(n)
#define TENSIX_PACK_MOD_REWIND		(1u << 5)
#define TENSIX_PACK_MOD_NEXT_LINE	(1u << 6)

/* Shared words. */
#define TENSIX_L1_ADDRESS(bytes)	((bytes) / 16 - 1)
#define TENSIX_CFG_FORMAT_OVERRIDE	0
#define TENSIX_CFG_ALU			1
#define  TENSIX_ALU_SRCA(format)	((format) << 17)
#define  TENSIX_ALU_SRCB(format)	((format) << 21)
#define  TENSIX_ALU_PACK(format)	((format) << 25)
#define  TENSIX_ALU_DST_32BIT		(3u << 29)
#define TENSIX_CFG_ZEROS_AND_RELU	2	/* its upper bytes belong to the cores */
#define  TENSIX_SRC_KEEP_DENORMALS	(1u << 0)

#define TENSIX_PACK_READ_32BIT		(1u << 0)
#define TENSIX_PACK_EDGE_KEEP_ALL	0xffffu
#define TENSIX_PACK_FACE_ROWS(n)	((n) << 8)
#define TENSIX_CFG_PACK_SECTIONS(n)	(TENSIX_CFG_PACKER(n) + 0)
#define  TENSIX_PACK_DATA_AFTER(bytes)	((bytes) / 16 << 16)	/* from the first exponent */
#define TENSIX_CFG_PACK_ADDRESS(n)	(TENSIX_CFG_PACKER(n) + 1)
#define TENSIX_CFG_PACK_FORMATS(n)	(TENSIX_CFG_PACKER(n) + 2)
#define  TENSIX_PACK_FORMATS(in, out)	((in) << 8 | (out) << 4 | 1)
#define TENSIX_CFG_PACK_FILTERS(n)	(TENSIX_CFG_PACKER(n) + 3)

#define TENSIX_CFG_UNPACK_TILE(src)	(TENSIX_CFG_UNPACKER(src) + 0)
#define  TENSIX_UNPACK_TILE(format, x)	((x) << 16 | 0x10 | (format))
#define TENSIX_CFG_UNPACK_DIMS(src)	(TENSIX_CFG_UNPACKER(src) + 1)
#define  TENSIX_UNPACK_DIMS(y, z)	((z) << 16 | (y))
#define TENSIX_CFG_UNPACK_MODE(src)	(TENSIX_CFG_UNPACKER(src) + 8)
#define  TENSIX_UNPACK_FULL_SPEED	(2u << 4)
#define  TENSIX_UNPACK_TRANSPOSE	(1u << 8)
#define  TENSIX_UNPACK_PITCH(bytes)	((bytes) / 16 << 16 | 1u << 9)
#define  TENSIX_UNPACK_PITCH_OF(mode)	(((mode) >> 16) * 16)
#define  TENSIX_UNPACK_MAX_PITCH	0xfff0
#define TENSIX_CFG_UNPACK_PATH(src)	(TENSIX_CFG_UNPACKER(src) + 9)
#define  TENSIX_UNPACK_UNCOMPRESSED	0x000f000fu
#define  TENSIX_UNPACK_TO_DST		(1u << 4)
#define TENSIX_CFG_UNPACK_ADDRESS(src)	(TENSIX_CFG_UNPACKER(src) + 12)
#define TENSIX_CFG_UNPACK_A_TARGET	(TENSIX_CFG_UNPACKER(0) + 20)
#define  TENSIX_UNPACK_TARGET_ROW(row)	(((row) + 4) * 16)
#define TENSIX_CFG_UNPACK_A_X_DIM	(TENSIX_CFG_UNPACKER(0) + 22)
#define TENSIX_CFG_UNPACK_A_OFFSET	(TENSIX_CFG_UNPACKER(0) + 28)
#define TENSIX_UNPACK_ADD_COUNTERS	(1u << 8)

#endif
