// SPDX-License-Identifier: MIT
/* The driver writes this word by word, so it only fetches the rest. */
#include "service.h"

/* Far more than the store and the 20 instructions that may be under way need. */
#define INVALIDATE_CYCLES	200

static noinline void fetch(u64 bus_addr, u32 dst, u32 size)
{
	host_fetch(BRISC_BUFFER(0), bus_addr, dst, size);
}

void __noreturn serve(void)
{
	/* Stopped firmware may have left transfers. They have ended by the time a core starts. */
	reg_write(NIU_BASE(0) + NIU_CLEAR_OUTSTANDING, BIT(NIU_NUM_IDS) - 1);

	fetch(*(const volatile u64 *)SERVICE_PARAMS_PTR, SERVICE_PARAMS, sizeof(*params));
	fetch(params->file_addr, FILE_BASE, PART_WORKER);
	/* A guessed jump may have fetched from there too early. */
	reg_write(TILE_ICACHE_INVALIDATE, TILE_ICACHE_ALL);
	clock_wait(INVALIDATE_CYCLES);
	((void (*)(void))(FILE_BASE + PART_BOOT))();
	__builtin_unreachable();
}
