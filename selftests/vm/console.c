// SPDX-License-Identifier: GPL-2.0
/* Watches Linux's console for its complaints, and keeps the lines that explain a failure. */
#include <string.h>
#include <unistd.h>

#include "vm.h"

#define LINE_BYTES	512
#define KEPT_LINES	200
#define KEPT_COMPLAINTS	10
#define LEADING_LINES	40	/* of the kept lines, those before the first complaint */

/* The bracket ends the time stamp, so a driver that quotes a user's text matches none of those. */
static const char *const complaints[] = {
	"] WARNING:", "] BUG:", "] watchdog: BUG:", "] kernel BUG", "] Oops:", "] UBSAN:",
	"] Kernel panic", "] INFO: task", "] INFO: trying to register non-static key",
	": nobody cared (", ": unknown parameter '",
};

static char lines[KEPT_LINES][LINE_BYTES];
static size_t first_line, line_count;
static const char *found[KEPT_COMPLAINTS];
static size_t found_count;

static void keep_line(const char *line)
{
	for (size_t i = 0; found_count < KEPT_COMPLAINTS && i < ARRAY_SIZE(complaints); i++)
		if (strstr(line, complaints[i]))
			found[found_count++] = text("%s", line);

	if (line_count - first_line == KEPT_LINES)
		return;
	snprintf(lines[line_count++ % KEPT_LINES], LINE_BYTES, "%s", line);
	if (!found_count && line_count - first_line > LEADING_LINES)
		first_line++;
}

/* Returns false once the guest has gone. */
bool console_read(int fd, bool echo)
{
	static char line[LINE_BYTES];
	static size_t length;
	char bytes[4096];
	ssize_t size = read(fd, bytes, sizeof(bytes));

	for (ssize_t i = 0; i < size; i++) {
		if (bytes[i] == '\n') {
			line[length] = '\n';
			if (echo)
				show_message(line, length + 1);
			line[length] = '\0';
			keep_line(line);
			length = 0;
		} else if ((unsigned char)bytes[i] >= ' ' && length < sizeof(line) - 1) {
			line[length++] = bytes[i];
		}
	}
	return size > 0;
}

const char *console_complaint(size_t index)
{
	return index < found_count ? found[index] : NULL;
}

void console_print(void)
{
	for (size_t i = first_line; i < line_count; i++)
		fprintf(stderr, "%s\n", lines[i % KEPT_LINES]);
}
