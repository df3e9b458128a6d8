// SPDX-License-Identifier: GPL-2.0
/* The PCIe controller's address translation: its outbound regions, and the inbound one for BAR4. */
#include "card.h"

#define REGIONS 16
#define STRIDE 0x200
#define BAR4_REGION (STRIDE + 0x100)

#define CTRL1_LARGE BIT(13)
#define CTRL2_ENABLE BIT(31)
#define CTRL2_MATCH_BAR4 0xc8000400

enum iatu_register {
	CTRL1,
	CTRL2,
	BASE_LOW,
	BASE_HIGH,
	LIMIT_LOW,
	TARGET_LOW,
	TARGET_HIGH,
	/* Only where regions can be large. */
	CTRL3,
	LIMIT_HIGH,
	REGISTERS
};

static struct {
	uint32_t outbound[REGIONS][REGISTERS];
	uint32_t bar4[REGISTERS];
} iatu;

void iatu_reset(void)
{
	memset(&iatu, 0, sizeof(iatu));
}

static bool is_enabled(const uint32_t *region)
{
	return region[CTRL2] & CTRL2_ENABLE;
}

static uint64_t region_base(const uint32_t *region)
{
	return (uint64_t)region[BASE_HIGH] << 32 | region[BASE_LOW];
}

static uint64_t region_limit(const uint32_t *region)
{
	bool large = region[CTRL1] & CTRL1_LARGE;

	return (uint64_t)region[large ? LIMIT_HIGH : BASE_HIGH] << 32 | region[LIMIT_LOW];
}

static uint64_t region_target(const uint32_t *region)
{
	return (uint64_t)region[TARGET_HIGH] << 32 | region[TARGET_LOW];
}

static bool is_for_bar4(uint32_t offset)
{
	uint32_t index = (offset - BAR4_REGION) / 4;

	return card.chip.bars.bar4_alias &&
	       (index == CTRL1 || index == CTRL2 || index == TARGET_LOW || index == TARGET_HIGH);
}

static uint32_t *find_register(uint32_t offset)
{
	uint32_t count = card.chip.outbound.large_regions ? REGISTERS : CTRL3;

	if (is_for_bar4(offset))
		return &iatu.bar4[(offset - BAR4_REGION) / 4];
	if (offset >= REGIONS * STRIDE || offset % STRIDE / 4 >= count)
		refuse_host("iATU offset %#x is no register of a supported region", offset);
	return &iatu.outbound[offset / STRIDE][offset % STRIDE / 4];
}

uint32_t iatu_read(uint32_t offset)
{
	return *find_register(offset);
}

static void check_outbound(unsigned int index)
{
	const struct outbound_facts *facts = &card.chip.outbound;
	const uint32_t *region = iatu.outbound[index];

	if (region[CTRL1] & ~(facts->large_regions ? CTRL1_LARGE : 0) ||
	    region[CTRL2] & ~(CTRL2_ENABLE | facts->region_flags) || region[CTRL3])
		refuse_host("unsupported control bits of iATU region %u", index);
	if (is_enabled(region) &&
	    (region_base(region) > region_limit(region) || region_limit(region) >= facts->size))
		refuse_host("iATU region %u is enabled with base %#" PRIx64 " and limit %#" PRIx64,
			    index, region_base(region), region_limit(region));
}

bool iatu_maps_bar4(void)
{
	return is_enabled(iatu.bar4);
}

void iatu_write(uint32_t offset, uint32_t value)
{
	*find_register(offset) = value;
	if (!is_for_bar4(offset))
		check_outbound(offset / STRIDE);
	else if (iatu_maps_bar4() && (iatu.bar4[CTRL1] || iatu.bar4[CTRL2] != CTRL2_MATCH_BAR4 ||
				      region_target(iatu.bar4) != card.chip.bars.bar4_alias))
		refuse_host("inbound iATU region 1 must map BAR4 to offset %#x of BAR0",
			    card.chip.bars.bar4_alias);
}

/* Turns an offset in an outbound window into a bus address. One in no region stays as it is. */
bool iatu_translate(struct origin origin, uint64_t *addr, uint32_t size)
{
	uint64_t first = *addr, last = first + size - 1;
	bool matched = false;

	for (unsigned int i = 0; i < REGIONS; i++) {
		const uint32_t *region = iatu.outbound[i];

		if (!is_enabled(region) || last < region_base(region) ||
		    first > region_limit(region))
			continue;
		if (first < region_base(region) || last > region_limit(region))
			return refuse(origin,
				      "%u bytes at %#" PRIx64 " cross the edge of iATU region %u",
				      size, first, i);
		if (matched)
			return refuse(origin, "iATU regions overlap at %#" PRIx64, first);
		matched = true;
		*addr = region_target(region) + first - region_base(region);
	}
	return true;
}
