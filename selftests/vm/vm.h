/* SPDX-License-Identifier: GPL-2.0 */
#ifndef VM_H
#define VM_H

#include <stdio.h>
#include <time.h>

#include "protocol.h"

#define EXIT_USAGE	2

/*
 * Each card's BAR0 takes 512 MiB below 4 GiB. Only this much of the guest's memory lies there
 * too; the rest starts at 4 GiB, and Linux hands that out first.
 */
#define LOW_MEMORY	(1ULL << 30)
#define MAX_CARDS	4

struct card_option {
	int card;	/* negative for all */
	const char *name;
	const char *value;
};

struct options {
	unsigned int cards;
	const char *chips[MAX_CARDS];	/* NULL where none was named */
	const char *card_library;
	const char *seed;
	struct card_option *card_options;
	size_t card_option_count;

	const char *kernel;
	const char *linux_options;
	const char *module_options;
	uint64_t memory;
	bool iommu;
	bool icount;
	bool load_driver;

	uint32_t uid;
	uint32_t owner;
	unsigned int deadline;
	bool allow_dma_faults;
	bool verbose;
	const char *const *command;

	const char *prefix;	/* the folder above the one that holds tt-vm */
	const char *cwd;
};

/* What QEMU inherits. */
struct qemu_fds {
	int memory;
	int qtest;
	int port;
	int console;
	int proxies[MAX_CARDS];
};

static inline uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* options.c */
__attribute__((format(printf, 1, 2))) char *text(const char *format, ...);
void options_parse(struct options *options, int argc, char **argv);
char *kernel_file(const struct options *options, const char *name);

/* qemu.c */
__attribute__((noreturn)) void qemu_exec(const struct options *options, const struct qemu_fds *fds);

/* console.c */
bool console_read(int fd, bool echo);
const char *console_complaint(size_t index);
void console_print(void);

/* session.c */
void session_send_request(int port, const struct options *options);
void session_send_input(int port);
void session_send_window(int port);
void terminal_take(void);
void terminal_restore(void);
void show_message(const char *bytes, size_t size);

#endif
