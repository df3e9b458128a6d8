/* SPDX-License-Identifier: MIT */
#ifndef TT_TTCTL_H
#define TT_TTCTL_H

#include <getopt.h>
#include <stdbool.h>
#include <tt/tt.h>

#include "tool.h"

/* Every command's table of long options ends with this. */
#define COMMON_OPTIONS						\
	{ "device", required_argument, NULL, 'd' },		\
	{ "help", no_argument, NULL, 'h' },			\
	{}

/* The value of --device, or NULL. */
extern const char *device_name;

/* Like getopt_long(), but it deals with the common options and with bad ones itself. */
int next_option(int argc, char **argv, const char *letters, const struct option *options,
		const char *usage);
void no_more_arguments(int argc, char **argv);
/* Open the card that --device or the environment names, or end the program. */
struct tt_device *open_device(void);

/* End the program now if a profile could not be written to @path later. */
void check_profile_path(const char *path);
/* Print a profile's table, and write it to @path unless that is NULL. */
void show_profile(const struct tt_profile *profile, const char *path, bool json);

/* Save a compiled kernel for reports. Returns its path, or @scratch if it cannot be saved. */
char *keep_kernel(const struct bytes *kernel, char *scratch);
/* Like tt_run(), but show the user each PAUSE(), and go on at a line of standard input. */
int run_with_pauses(struct tt_device *dev, struct tt_queue *queue, const struct tt_launch *launch);
void show_stacks(struct tt_device *dev);

/* Each gets the words from its own name on, and returns the exit status. */
int info_command(int argc, char **argv);
int profile_command(int argc, char **argv);
int report_command(int argc, char **argv);
int reset_command(int argc, char **argv);
int run_command(int argc, char **argv);
int watch_command(int argc, char **argv);

#endif
