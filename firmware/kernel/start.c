// SPDX-License-Identifier: MIT
/* tt-cc compiles this after a kernel's source, in the same unit, so that all of it can inline. */
#include <abi/kernel.h>
#include <hw/tile.h>
#include <tt/kernel.h>

#include "note.h"

/* GCC cannot give a section a type, so the name carries it and comments out the rest. */
#define TT_NOTE_SECTION ".note.tt_accel, \"\", @note #"

static const struct {
	uint32_t owner_size;
	uint32_t size;
	uint32_t type;
	char owner[(sizeof(TT_NOTE_OWNER) + 3) & ~3];
	struct tt_kernel_note note;
} tt_note __attribute__((used, section(TT_NOTE_SECTION))) = {
	.owner_size = sizeof(TT_NOTE_OWNER),
	.size = sizeof(struct tt_kernel_note),
	.type = TT_NOTE_VERSION,
	.owner = TT_NOTE_OWNER,
	.note.arch = TT_ARCH,
	.note.kernel_abi = TT_KERNEL_ABI,
	.note.core = TT_CORE,
#ifdef TT_NOC_INDEX
	.note.noc = TT_NOC_INDEX,
#endif
	.note.flags = 0
#if TT_DYNAMIC_NOC
		| TT_NOTE_DYNAMIC_NOC
#endif
#if TT_CHECK
		| TT_NOTE_CHECK
#endif
};

void tt_kernel_entry(const struct tt_kernel_env *tt_entry_env);

TT_UNMEASURED __attribute__((always_inline))
static inline void tt_kernel_run(const struct tt_kernel_env *tt_entry_env)
{
	tt_check_begin(tt_entry_env);
	tt_kernel_init(tt_entry_env);
	tt_check_start();
	kernel_main();
	tt_kernel_exit();
	tt_check_end();
}

/* The image's first byte, unless it has data to prepare: then tt_kernel_prepare() is. */
#define TT_ENTRY __attribute__((externally_visible, section(".text.tt_entry"))) TT_UNMEASURED

#if TT_L1_STACK
TT_UNMEASURED __attribute__((used, noipa))
static void tt_kernel_on_l1_stack(const struct tt_kernel_env *tt_entry_env)
{
	tt_kernel_run(tt_entry_env);
}

TT_ENTRY __attribute__((naked))
void tt_kernel_entry(const struct tt_kernel_env *tt_entry_env __attribute__((unused)))
{
	__asm__("lla	t0, tt_stack_top - 16\n"
		"sw	sp, 0(t0)\n"
		"sw	ra, 4(t0)\n"
		"mv	sp, t0\n"
		"jal	tt_kernel_on_l1_stack\n"
		"lw	ra, 4(sp)\n"
		"lw	sp, 0(sp)\n"
		"ret");
}
#else
TT_ENTRY void tt_kernel_entry(const struct tt_kernel_env *tt_entry_env)
{
	tt_kernel_run(tt_entry_env);
}
#endif
