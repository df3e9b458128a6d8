// SPDX-License-Identifier: GPL-2.0
/* The launch gives each tile two arguments. */
#include "scene.h"

void kernel_main(void)
{
	WATCHER_RING_BUFFER_PUSH(get_arg_val(2)); /* blamed */
}
