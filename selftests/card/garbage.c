// SPDX-License-Identifier: GPL-2.0
/*
 * What memory holds before it is written: one file of seeded noise. Each L1 is a private mapping of
 * it, so only the pages that are written cost anything.
 */
#include <sys/mman.h>
#include <unistd.h>

#include "card.h"

#define PAGE 4096UL
#define SPARE_PAGES 128

static int file = -1;
static uint8_t *noise;

static size_t noise_size(void)
{
	return card.chip.l1_size + SPARE_PAGES * PAGE;
}

static void *map(void *at, size_t size, int flags, size_t offset)
{
	void *mapping = mmap(at, size, PROT_READ | PROT_WRITE, flags, file, (off_t)offset);

	return must(mapping == MAP_FAILED ? NULL : mapping);
}

void garbage_init(void)
{
	file = memfd_create("card-garbage", MFD_CLOEXEC);
	if (file < 0 || ftruncate(file, (off_t)noise_size()))
		must(NULL);
	noise = map(NULL, noise_size(), MAP_SHARED | MAP_POPULATE, 0);
	for (size_t i = 0; i < noise_size() / sizeof(uint64_t); i++)
		((uint64_t *)noise)[i] = card_random();
}

void garbage_exit(void)
{
	munmap(noise, noise_size());
	close(file);
}

/* 4 KiB of noise, the same for the same @key. */
const uint8_t *garbage_page(uint64_t key)
{
	return noise + (scramble(key) % (SPARE_PAGES * PAGE) & ~7UL);
}

void garbage_fill(void *buf, size_t size)
{
	for (size_t done = 0; done < size; done += PAGE)
		memcpy((uint8_t *)buf + done, garbage_page(card_random()),
		       min64(size - done, PAGE));
}

/* Maps up to an L1's worth of noise, over @old if that is not NULL. */
uint8_t *garbage_map(uint8_t *old, size_t size)
{
	return map(old, size, MAP_PRIVATE | MAP_NORESERVE | (old ? MAP_FIXED : 0),
		   card_random() % SPARE_PAGES * PAGE);
}
