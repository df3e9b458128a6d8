// SPDX-License-Identifier: MIT
/* The driver writes this word by word, so it only fetches the rest. */
#include "service.h"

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
	((void (*)(void))(FILE_BASE + PART_BOOT))();
	__builtin_unreachable();
}
