/* SPDX-License-Identifier: MIT */
/*
 * The file that tt-cc makes. It is a RISC-V ELF executable for one chip and
 * core, or an ar archive of them if there are several: a compute kernel has
 * three. Loadable segments, placed by their physical addresses, make an image
 * that begins at the entry point. A note says what the image was built for.
 *
 * Users store these files, so the note only grows at its end.
 */
#ifndef TT_KERNEL_NOTE_H
#define TT_KERNEL_NOTE_H

#include <stdint.h>

#define TT_NOTE_OWNER		"tt_accel"
/* The note's type is the version of this format. */
#define TT_NOTE_VERSION		1

#define TT_NOTE_DYNAMIC_NOC	(1 << 0)
#define TT_NOTE_CHECK		(1 << 1)

struct tt_kernel_note {
	uint32_t arch;		/* enum drm_tt_arch */
	uint32_t kernel_abi;
	uint32_t core;		/* enum tt_core_id */
	uint32_t flags;		/* TT_NOTE_* */
	uint32_t noc;		/* a data movement kernel's own, in dedicated mode */
};

/* A pointer in the image. Both are offsets from the image's first byte. */
struct tt_kernel_pointer {
	uint32_t place;
	uint32_t target;
};

#endif
