/* SPDX-License-Identifier: MIT */
/* Making others' text safe to show. */
#ifndef TT_TEXT_H
#define TT_TEXT_H

#include <stdbool.h>

/*
 * Return a copy to free, or NULL. It has \xNN for each byte that is not UTF-8, and with @controls
 * for those of control characters too.
 */
char *tt_escape_text(const char *text, bool controls);

#endif
