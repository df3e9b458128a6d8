// SPDX-License-Identifier: MIT
/* What every program of a service tile does first. */
#include "service.h"

u32 own_node;

void __noreturn service_main(void);

void __noreturn __attribute__((__used__)) service_main(void)
{
	core_configure(CSR_CONFIG_NO_DCACHE);
	own_node = niu_own_node();
	serve();
}
