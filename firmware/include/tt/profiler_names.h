/* SPDX-License-Identifier: MIT */
/* Zone names and print formats stay on the host: a kernel knows only their offsets in a table. */
#ifndef TT_PROFILER_NAMES_H
#define TT_PROFILER_NAMES_H

#include <abi/record.h>

#define TT_NAME_PROFILE		1
#define TT_NAME_PRINT		2

/*
 * Add a struct drm_tt_name to the section .tt_names, which is not loaded, and give its offset
 * plus @head. The offset is absolute, while the compiler would reach it relative to the PC.
 */
#define TT_NAME(kind, text, head) ({						\
	static const struct {							\
		u16 size;							\
		u16 type;							\
		u32 line;							\
		char name[sizeof(text)];					\
		char file[sizeof(__FILE__)];					\
	} tt_name __attribute__((section(".tt_names"), aligned(4))) = {		\
		sizeof(tt_name), kind, __LINE__, text, __FILE__			\
	};									\
	u32 tt_id;								\
										\
	__asm__("lui %0, %%hi(%1 + %2)\n\taddi %0, %0, %%lo(%1 + %2)"		\
		: "=r"(tt_id) : "i"(&tt_name), "i"(head));			\
	tt_id;									\
})

#endif
