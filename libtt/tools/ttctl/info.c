// SPDX-License-Identifier: MIT
#include <err.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../json.h"
#include "ttctl.h"

#define PCI_VENDOR	0x1e52
#define BOARD_N300	0x14

static const char usage[] =
	"usage: ttctl info [--json] [--device CARD]\n"
	"Show every card, or one, and what to do about anything that would stop a job.\n"
	"\n"
	"  --json                print one JSON object\n";

struct card {
	const struct drm_tt_device *info;
	const struct drm_tt_limits *limits;
	struct drm_tt_status status;
	char firmware[16];
	json_object *problems;
};

static uint32_t board_type(const struct drm_tt_device *info)
{
	return info->board_id >> 36 & 0xfffff;
}

static const char *board_name(const struct drm_tt_device *info)
{
	static const char *const names[] = {
		[BOARD_N300] = "n300", [0x18] = "n150", [0x35] = "galaxy", [0x36] = "p100",
		[0x40] = "p150a", [0x41] = "p150b", [0x42] = "p150c", [0x43] = "p100a",
		[0x44] = "p300", [0x45] = "p300", [0x46] = "p300", [0x47] = "galaxy",
	};
	uint32_t type = board_type(info);

	return type < ARRAY_SIZE(names) && names[type] ? names[type] : "unknown";
}

static __attribute__((format(printf, 2, 3))) void add_text(json_object *array, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = format_list(fmt, args);
	va_end(args);
	json_object_array_add(array, new_text(text));
	free(text);
}

static json_object *find_problems(const struct card *card)
{
	static const char *const remedies[] = {
		"the IOMMU is off or passes the card through: boot with intel_iommu=on iommu.passthrough=0",
		"the card's interrupts are not isolated: turn interrupt remapping on",
		"the card shares its IOMMU group: move it to another slot, or turn ACS on",
	};
	bool refused = !(card->info->flags & DRM_TT_DEVICE_MAY_RUN);
	json_object *problems = json_object_new_array();
	uint32_t flags = card->status.flags;

	for (size_t i = 0; refused && i < ARRAY_SIZE(remedies); i++) {
		if (card->info->unconfined & 1U << i)
			add_text(problems,
				 "%s; or, to trust every user with all host memory, load tt_accel with allow_untranslated=1",
				 remedies[i]);
	}
	if (flags & DRM_TT_STATUS_WEDGED)
		add_text(problems,
			 "the card did not recover: run \"ttctl reset\" as root, or cycle the power");
	if (flags & DRM_TT_STATUS_CLAIMED)
		add_text(problems, "a process has claimed the card: wait for it to end");
	else if (flags & DRM_TT_STATUS_OWNED && card->status.owner_uid != geteuid())
		add_text(problems, "the card serves user %u: wait until their processes have ended",
			 card->status.owner_uid);
	return problems;
}

static double seconds_since_fault(const struct card *card)
{
	return (double)(tt_deadline(0) - (int64_t)card->status.last_error_ns) / 1e9;
}

static void print_bits(const char *what, uint32_t mask)
{
	if (mask)
		printf("  fused      %s", what);
	for (; mask; mask &= mask - 1)
		printf(" %d%s", __builtin_ctz(mask), mask & (mask - 1) ? "," : "\n");
}

/* As the NoC sees it: workers, then the column that dispatches, then the fused lines. */
static void print_map(const struct drm_tt_device *info)
{
	int width = info->grid_width, height = info->grid_height;
	int columns = width + 1 + __builtin_popcount(info->fused_columns);
	int rows = height + __builtin_popcount(info->fused_rows);

	printf("\n%13s", "x");
	for (int x = 0; x < width; x++)
		printf("%3d", x);
	printf("\n%13s", "y  NoC");
	for (int x = 0; x < width; x++)
		printf("%3d", info->noc_x[x]);
	for (int y = 0; y < rows; y++) {
		if (y < height)
			printf("\n%8d%5d", y, info->noc_y[y]);
		else
			printf("\n%13s", "");
		for (int x = 0; x < columns; x++)
			printf("%3c", x > width || y >= height ? 'X' : x == width ? 'D' : '.');
	}
	printf("\n%15s. worker   D dispatch   X fused\n\n", "");
}

static void print_card(const struct card *card)
{
	const struct drm_tt_status *status = &card->status;
	const struct drm_tt_device *info = card->info;

	printf("%s: %s %s, board %016llx\n", info->pci_address, tt_arch_name(info->arch),
	       board_name(info), info->board_id);
	printf("  tiles      %ux%u = %u workers, and %u for dispatch\n", info->grid_width,
	       info->grid_height, info->grid_width * info->grid_height, info->dispatch_tiles);
	print_bits("die column", info->fused_columns);
	print_bits("die row", info->fused_rows);
	print_bits("DRAM channel", info->fused_dram);
	if (board_type(info) == BOARD_N300)
		printf("  chips      the second chip, behind Ethernet, is not used\n");
	print_map(info);
	printf("  DRAM       %llu of %llu MiB free, in %u banks\n", status->dram_free >> 20,
	       info->dram_size >> 20, info->dram_banks);
	printf("  L1         %llu of %llu KiB free on each tile\n", status->l1_free >> 10,
	       info->l1_size >> 10);
	if (status->clock_mhz)
		printf("  clock      %u MHz, at most %u\n", status->clock_mhz, info->max_clock_mhz);
	else
		printf("  clock      at most %u MHz\n", info->max_clock_mhz);
	printf("  firmware   board %s, dispatch ABI %u, kernel ABI %u\n", card->firmware,
	       info->firmware_abi, info->kernel_abi);
	printf("  IOMMU      %s the card\n", info->unconfined ? "does not confine" : "confines");
	printf("  completion by %s\n", info->flags & DRM_TT_DEVICE_MSI ? "interrupt" : "timer");
	printf("  time limit %g s by default\n", card->limits->default_timeout_ms / 1e3);
	if (status->flags & DRM_TT_STATUS_OWNED)
		printf("  owner      user %u\n", status->owner_uid);
	else
		printf("  owner      none\n");
	printf("  so far     %llu jobs, %llu hangs, %llu resets\n", status->jobs, status->hangs,
	       status->resets);
	if (status->last_error)
		printf("  last fault %s in process %u, %.0f s ago\n",
		       strerrorname_np((int)status->last_error), status->last_error_pid,
		       seconds_since_fault(card));
	else
		printf("  last fault none\n");

	for (size_t i = 0; i < json_object_array_length(card->problems); i++)
		printf("  PROBLEM    %s\n",
		       json_object_get_string(json_object_array_get_idx(card->problems, i)));
}

static void put_bytes(json_object *object, const char *key, const uint8_t *bytes, int count)
{
	json_object *array = put_array(object, key);

	for (int i = 0; i < count; i++)
		append_number(array, bytes[i]);
}

static void put_bits(json_object *object, const char *key, uint32_t mask)
{
	json_object *array = put_array(object, key);

	for (; mask; mask &= mask - 1)
		append_number(array, __builtin_ctz(mask));
}

#define put_field(object, from, field) put_number(object, #field, (*(from)).field)

static void put_limits(json_object *object, const struct drm_tt_limits *limits)
{
	put_field(object, limits, queues);
	put_field(object, limits, card_queues);
	put_field(object, limits, programs);
	put_field(object, limits, recordings);
	put_field(object, limits, ops);
	put_field(object, limits, syncs);
	put_field(object, limits, args);
	put_field(object, limits, common_args);
	put_field(object, limits, program_size);
	put_field(object, limits, names_size);
	put_field(object, limits, group);
	put_field(object, limits, page_size);
	put_field(object, limits, queued_size);
	put_field(object, limits, min_ring_size);
	put_field(object, limits, max_ring_size);
	put_field(object, limits, default_timeout_ms);
	put_field(object, limits, fence_timeout_ms);
	put_field(object, limits, spin_ns);
	put_field(object, limits, buffers);
	put_field(object, limits, waits);
	put_field(object, limits, host_memory);
	put_field(object, limits, host_buffer_size);
}

static void put_status(json_object *object, const struct card *card)
{
	const struct drm_tt_status *status = &card->status;
	json_object *fault;

	put_field(object, status, dram_free);
	put_field(object, status, l1_free);
	put_field(object, status, clock_mhz);
	put_field(object, status, jobs);
	put_field(object, status, hangs);
	put_field(object, status, resets);
	put_field(object, status, interrupts);
	put_flag(object, "claimed", status->flags & DRM_TT_STATUS_CLAIMED);
	put_flag(object, "wedged", status->flags & DRM_TT_STATUS_WEDGED);
	put(object, "owner_uid",
	    status->flags & DRM_TT_STATUS_OWNED ? json_object_new_uint64(status->owner_uid) : NULL);
	fault = put(object, "last_fault", status->last_error ? json_object_new_object() : NULL);
	if (fault) {
		put_text(fault, "error", strerrorname_np((int)status->last_error));
		put_number(fault, "pid", status->last_error_pid);
		put(fault, "seconds_ago", json_object_new_double(seconds_since_fault(card)));
	}
}

static json_object *card_json(const struct card *card)
{
	const struct drm_tt_device *info = card->info;
	json_object *object = json_object_new_object();
	char serial[17];

	snprintf(serial, sizeof(serial), "%016llx", info->board_id);
	put_text(object, "pci_address", info->pci_address);
	put_text(object, "chip", tt_arch_name(info->arch));
	put_text(object, "board", board_name(info));
	put_text(object, "board_id", serial);
	put_text(object, "board_firmware", card->firmware);
	put_field(object, info, firmware_abi);
	put_field(object, info, kernel_abi);
	put_field(object, info, grid_width);
	put_field(object, info, grid_height);
	put_field(object, info, dispatch_tiles);
	put_bytes(object, "noc_x", info->noc_x, info->grid_width);
	put_bytes(object, "noc_y", info->noc_y, info->grid_height);
	put_bits(object, "fused_columns", info->fused_columns);
	put_bits(object, "fused_rows", info->fused_rows);
	put_bits(object, "fused_dram", info->fused_dram);
	put_field(object, info, dram_banks);
	put_field(object, info, dram_size);
	put_field(object, info, l1_size);
	put_field(object, info, max_clock_mhz);
	put_flag(object, "confined", !info->unconfined);
	put_flag(object, "msi", info->flags & DRM_TT_DEVICE_MSI);
	put_flag(object, "may_run", info->flags & DRM_TT_DEVICE_MAY_RUN);
	put_status(object, card);
	put_limits(put_object(object, "limits"), card->limits);
	put(object, "problems", json_object_get(card->problems));
	return object;
}

/* Add the card to @cards, or print it if that is NULL. */
static int describe(struct tt_device *dev, json_object *cards)
{
	struct card card = { .info = tt_device_info(dev), .limits = tt_device_limits(dev) };
	uint32_t version = card.info->board_firmware;
	int ret = tt_device_status(dev, &card.status);

	if (ret)
		return ret;
	snprintf(card.firmware, sizeof(card.firmware), "%u.%u.%u.%u", version >> 24,
		 version >> 16 & 0xff, version >> 8 & 0xff, version & 0xff);
	card.problems = find_problems(&card);
	if (cards)
		json_object_array_add(cards, card_json(&card));
	else
		print_card(&card);
	json_object_put(card.problems);
	return 0;
}

static bool is_tenstorrent(const char *folder)
{
	char *path = format("%s/vendor", folder), text[8] = "";
	FILE *file = fopen(path, "re");
	bool ours = file && fgets(text, sizeof(text), file) && strtol(text, NULL, 16) == PCI_VENDOR;

	if (file)
		fclose(file);
	free(path);
	return ours;
}

static void find_unbound_cards(json_object *problems)
{
	glob_t devices = {};

	glob("/sys/bus/pci/devices/*", 0, NULL, &devices);
	for (size_t i = 0; i < devices.gl_pathc; i++) {
		const char *folder = devices.gl_pathv[i], *address = basename(folder);
		char *link, driver[PATH_MAX] = "";

		if (!is_tenstorrent(folder))
			continue;
		link = format("%s/driver", folder);
		if (readlink(link, driver, sizeof(driver) - 1) < 0)
			add_text(problems,
				 "%s has no driver: run \"modprobe tt_accel\", and see dmesg if it stays so",
				 address);
		else if (strcmp(basename(driver), "tt_accel") != 0)
			add_text(problems,
				 "%s belongs to the driver %s: to switch, run \"modprobe -r %s tt_accel; modprobe tt_accel\"",
				 address, basename(driver), basename(driver));
		free(link);
	}
	globfree(&devices);
}

static int describe_all(json_object *cards, json_object *problems)
{
	unsigned int count = tt_device_count();
	int status = 0;

	/* With no card, opening the first gives the message. */
	for (unsigned int i = 0; i < count || !i; i++) {
		struct tt_device *dev;
		char name[16];
		int ret;

		snprintf(name, sizeof(name), "%u", i);
		ret = tt_open(name, 0, &dev);
		if (!ret && !cards)
			printf("%scard %u, ", i ? "\n" : "", i);
		if (ret || describe(dev, cards)) {
			add_text(problems, "%s", tt_error());
			status = EXIT_FAILED;
		}
		tt_close(dev);
	}
	find_unbound_cards(problems);
	return status;
}

int info_command(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		COMMON_OPTIONS,
	};
	json_object *all = json_object_new_object();
	json_object *cards = put_array(all, "cards");
	json_object *problems = put_array(all, "problems");
	bool json = false;
	int status = 0;

	while (next_option(argc, argv, "", options, usage) != -1)
		json = true;
	no_more_arguments(argc, argv);

	if (device_is_chosen()) {
		struct tt_device *dev = open_device();

		check(describe(dev, json ? cards : NULL));
		tt_close(dev);
	} else {
		status = describe_all(json ? cards : NULL, problems);
	}

	if (json)
		show_json(all, JSON_INDENTED);
	fflush(stdout);
	for (size_t i = 0; i < json_object_array_length(problems); i++)
		warnx("%s", json_object_get_string(json_object_array_get_idx(problems, i)));
	json_object_put(all);
	return status;
}
