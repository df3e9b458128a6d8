// SPDX-License-Identifier: MIT
/* The driver writes this word by word, so it only fetches the rest. */
#include "service.h"

/* Until it has the parameters, it knows of the PCIe tile only what is true of every card. */
static noinline void fetch(u64 bus_addr, u32 dst, u32 size)
{
	u32 buffer = BRISC_BUFFER(0);

	noc_use_id(buffer, ID_BLOCKING);
	for (u32 done = 0; done < size; done += NOC_MAX_PACKET)
		noc_read(buffer, CHIP_PCIE_NODE, noc_host_addr(bus_addr + done), dst + done,
			 min(size - done, NOC_MAX_PACKET));
	noc_await(buffer, ID_BLOCKING);
}

void __noreturn serve(void)
{
	/* Stopped firmware may have left transfers. They have ended by the time a core starts. */
	reg_write(NIU_BASE(0) + NIU_CLEAR_OUTSTANDING, BIT(NIU_NUM_IDS) - 1);

	fetch(*(const volatile u64 *)SERVICE_PARAMS_PTR, SERVICE_PARAMS, sizeof(*params));
	barrier();
	fetch(params->file_addr, FILE_BASE, PART_WORKER);
	barrier();
	((void (*)(void))(FILE_BASE + PART_BOOT))();
	__builtin_unreachable();
}
