/* SPDX-License-Identifier: MIT */
/* The one place that chooses a chip. TT_CHIP is its PCI device id. */
#ifndef TT_HW_CHIP_H
#define TT_HW_CHIP_H

#if TT_CHIP == 0xb140
#include "blackhole/chip.h"
#elif TT_CHIP == 0x401e
#include "wormhole/chip.h"
#else
#error "TT_CHIP names no chip that is supported"
#endif

#endif
