/* SPDX-License-Identifier: MIT */
#ifndef TT_TTCTL_H
#define TT_TTCTL_H

#include <getopt.h>
#include <stdbool.h>
#include <tt/tt.h>

#include "tool.h"

struct json_object;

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
bool device_is_chosen(void);
/* Likewise, but every card if none is chosen. The list ends with NULL. */
struct tt_device **open_devices(void);
void close_devices(struct tt_device **devs);

/* Like check(), for a call that writes a file: a full disk is no fault of the input. */
void check_written(int ret);
/* Print @object on standard output, in a layout of json.h. */
void show_json(struct json_object *object, int layout);

/* How top and watch repeat. */
struct looks {
	uint32_t count;		/* 0 for once, or on a terminal for ever */
	uint32_t interval_ms;
	uint32_t taken;
	bool json;
};

#define DEFAULT_LOOKS { .interval_ms = 1000 }

#define LOOK_OPTIONS						\
	{ "json", no_argument, NULL, 'j' },			\
	{ "count", required_argument, NULL, 'n' },		\
	{ "interval", required_argument, NULL, 'i' }

#define LOOK_USAGE										\
	"  --json                print JSON, a line for each look\n"				\
	"  --count N             look N times (default: 1; on a terminal, until interrupted)\n"	\
	"  --interval MS         between looks (default: 1000)\n"

/* Returns false if @option is none of LOOK_OPTIONS. */
bool parse_look_option(struct looks *looks, int option);
/* Wait until it is time for another look, if there is to be one. */
bool next_look(struct looks *looks);

/* End the program now if a profile could not be written to @path later. */
void check_profile_path(const char *path);
/* Print a profile's table. Save it too unless @path is NULL, and return false if that fails. */
bool show_profile(const struct tt_profile *profile, const char *path, bool json);

/* Save a compiled kernel for reports. Returns its path, or @scratch if it cannot be saved. */
char *keep_kernel(const struct bytes *kernel, char *scratch);
/* Like tt_run(), but show the user each PAUSE(), and go on at a line of standard input. */
int run_with_pauses(struct tt_device *dev, struct tt_queue *queue, const struct tt_launch *launch);
void show_stacks(struct tt_device *dev);

/* Each gets the words from its own name on, and returns the exit status. */
int cdi_command(int argc, char **argv);
int info_command(int argc, char **argv);
int profile_command(int argc, char **argv);
int report_command(int argc, char **argv);
int reset_command(int argc, char **argv);
int run_command(int argc, char **argv);
int top_command(int argc, char **argv);
int watch_command(int argc, char **argv);

#endif
