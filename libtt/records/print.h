/* SPDX-License-Identifier: MIT */
#ifndef TT_RECORDS_PRINT_H
#define TT_RECORDS_PRINT_H

#include "stream.h"

struct tt_line;

/* Turns print records into lines. */
struct tt_printer {
	struct tt_print_config config;
	struct tt_line **lines;		/* each core's unfinished one */
	uint32_t unfinished;
	bool written;			/* since the file was last flushed */
};

int tt_print_config_from_environment(struct tt_print_config *config);
int tt_printer_add(struct tt_printer *printer, const struct drm_tt_record *record,
		   const struct tt_name *name);
void tt_printer_end_lines(struct tt_printer *printer);
void tt_printer_flush(struct tt_printer *printer);
void tt_printer_fini(struct tt_printer *printer);

void tt_print_format(FILE *out, const char *format, const void *args, size_t size);

#endif
