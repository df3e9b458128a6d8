/* SPDX-License-Identifier: MIT */
/* All that a kernel needs. It defines void kernel_main(void). */
#ifndef TT_KERNEL_H
#define TT_KERNEL_H

#include <tt/cb.h>
#include <tt/core.h>
#include <tt/debug.h>
#include <tt/noc/semaphore.h>
#include <tt/print.h>
#include <tt/print_tile.h>
#include <tt/profiler.h>
#include <tt/remote_cb.h>

#if TT_IS_DATA_MOVEMENT
#include <tt/noc/accessor.h>
#include <tt/noc/transfer.h>
#include <tt/noc/with_state.h>
#else
#include <tt/compute.h>
#endif

#endif
