// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into QEMU 7.2, which otherwise crashes now and then as Linux turns the IOMMU on.
 *
 * That register write rebuilds the memory map. The proxy device drops the big lock to announce the
 * new map, and the RCU thread then frees the old one, with the subpage through which the write is
 * still going. Its only later use is to read a null pointer, so delaying its reuse is enough.
 */
#include <malloc.h>
#include <stdlib.h>

/* A subpage_t is a MemoryRegion, and then two bytes for each byte of a page. */
#define SUBPAGE_MIN	(2 * 4096)
#define SUBPAGE_MAX	(SUBPAGE_MIN + 1024)

#define QUARANTINED	2048

void g_free(void *block)
{
	static void *quarantine[QUARANTINED];
	static unsigned int count;
	size_t size = malloc_usable_size(block);

	if (size > SUBPAGE_MIN && size < SUBPAGE_MAX) {
		unsigned int slot = __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED) % QUARANTINED;

		/* Orders the last owner's writes before another thread's free(). */
		block = __atomic_exchange_n(&quarantine[slot], block, __ATOMIC_ACQ_REL);
	}
	free(block);
}
