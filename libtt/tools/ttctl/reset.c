// SPDX-License-Identifier: MIT
#include <err.h>
#include <stdio.h>
#include <string.h>

#include "ttctl.h"

static const char usage[] =
	"usage: ttctl reset [--level LEVEL] [--device CARD]\n"
	"Reset a card, as root. Every unfinished job fails. A hung job never needs this.\n"
	"\n"
	"  --level LEVEL         dispatch: restart the firmware; tensix: reset every tile, losing L1;\n"
	"                        chip (default): lose all card memory\n";

static const char *const levels[] = {
	[DRM_TT_RESET_DISPATCH] = "dispatch",
	[DRM_TT_RESET_TENSIX] = "tensix",
	[DRM_TT_RESET_CHIP] = "chip",
};

static enum drm_tt_reset_level parse_level(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(levels); i++) {
		if (!strcmp(name, levels[i]))
			return i;
	}
	errx(EXIT_USAGE, "--level must be dispatch, tensix or chip, not \"%s\"", name);
}

int reset_command(int argc, char **argv)
{
	static const struct option options[] = {
		{ "level", required_argument, NULL, 'l' },
		COMMON_OPTIONS,
	};
	enum drm_tt_reset_level level = DRM_TT_RESET_CHIP;
	struct tt_device *dev;
	int64_t started;

	while (next_option(argc, argv, "", options, usage) != -1)
		level = parse_level(optarg);
	no_more_arguments(argc, argv);

	dev = open_device();
	printf("%s: resetting (%s)\n", tt_device_info(dev)->pci_address, levels[level]);
	fflush(stdout);
	started = tt_deadline(0);
	progress("waiting for the card", 0, 0);
	check(tt_reset(dev, level));
	progress_end();
	printf("%s: ready after %.1f s\n", tt_device_info(dev)->pci_address,
	       (double)(tt_deadline(0) - started) / 1e9);
	tt_close(dev);
	return 0;
}
