// SPDX-License-Identifier: MIT
/* The firmware file's header. */
#include <abi/kernel.h>

#include "dispatch/service.h"

/* Their addresses are the sizes, which file.S knows. */
extern const char loader_size[], file_size[];

const struct tt_fw_header header __attribute__((__section__(".header"))) = {
	.magic = TT_FW_MAGIC,
	.abi_version = TT_FW_ABI_VERSION,
	.pci_device = TT_CHIP,
	.file_size = (u32)file_size,
	.kernel_abi = TT_KERNEL_ABI,
	.loader_offset = PART_LOADER,
	.loader_size = (u32)loader_size,
	.params_ptr = SERVICE_PARAMS_PTR,
	.control = SERVICE_SHARED + offsetof(struct service_shared, control),
	.mailbox = WORKER_MAILBOX,
	.code_base = WORKER_CODE_BASE,
	.heap_base = WORKER_HEAP_BASE,
};
