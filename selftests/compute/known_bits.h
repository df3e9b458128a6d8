/* SPDX-License-Identifier: GPL-2.0 */
/* Hold an output to the bits that the vendor's simulator gave. */
#ifndef COMPUTE_KNOWN_BITS_H
#define COMPUTE_KNOWN_BITS_H

#include <inttypes.h>

#include "tt_test.h"

#include "hashes.h"

static uint64_t hash(const void *data, size_t size)
{
	uint64_t value = 0xcbf29ce484222325;

	for (size_t i = 0; i < size; i++)
		value = (value ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
	return value;
}

static void expect_known_bits(struct __test_metadata *_metadata, const char *name, const void *data,
			      size_t size)
{
	uint64_t got = hash(data, size), want = 0;

	for (size_t i = 0; i < ARRAY_SIZE(hashes); i++)
		if (!strcmp(hashes[i].name, name))
			want = test_by_chip(hashes[i].hash, hashes[i].on_wormhole);
	EXPECT_EQ(want, got)
		TH_LOG("the hash of %s is 0x%016" PRIx64, name, got);
}

#endif
