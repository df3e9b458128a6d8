/* SPDX-License-Identifier: GPL-2.0 */
#ifndef VM_GUEST_H
#define VM_GUEST_H

#include "../protocol.h"

struct request {
	char **argv;
	char *cwd;
	char *driver;
	char *prefix;
	char *module_options;
	struct start start;
};

/* init.c */
extern int port;
__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *format, ...);

/* system.c */
void mount_devices(void);
void load_modules(void);
void enter_host_files(const char *cwd);
void raise_loopback(void);
void load_driver(const struct request *request);
void open_cards_to_all(void);
void check_for_leaks(void);
void save_coverage(void);
void remove_card(unsigned int index);

/* command.c */
uint32_t run_command(const struct request *request);

#endif
