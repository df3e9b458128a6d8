/* SPDX-License-Identifier: GPL-2.0 */
/* An assertion in a header, which builds differ in. */
#ifndef WATCHER_LIMIT_H
#define WATCHER_LIMIT_H

static inline void forbid(u32 tile, u32 forbidden)
{
#if OTHER_BUILD
	ASSERT(tile - forbidden);
#else
	ASSERT(tile != forbidden);
#endif
}

#endif
