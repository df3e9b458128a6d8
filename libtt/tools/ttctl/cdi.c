// SPDX-License-Identifier: MIT
/* ttctl cdi: the cards, as the Container Device Interface describes devices. */
#include <err.h>
#include <stdlib.h>

#include "../../json.h"
#include "ttctl.h"

/* The first version in which a device's name may begin with a digit. */
#define CDI_VERSION	"0.5.0"
#define CDI_KIND	"tenstorrent.com/accel"

static const char usage[] =
	"usage: ttctl cdi [--device CARD] >/var/run/cdi/tt_accel.json\n"
	"Print a Container Device Interface spec for every card, or one. A container then asks\n"
	"for " CDI_KIND "=NAME, where NAME is an index, a PCI address or \"all\".\n"
	"\n";

/* Returns its list of nodes. */
static json_object *add_device(json_object *devices, const char *name)
{
	json_object *device = append_object(devices);

	put_text(device, "name", name);
	return put_array(put_object(device, "containerEdits"), "deviceNodes");
}

static void add_node(json_object *nodes, const struct tt_device *dev)
{
	char *link = format("/proc/self/fd/%d", tt_device_fd(dev)), *node = realpath(link, NULL);
	json_object *entry = append_object(nodes);

	if (!node)
		err(EXIT_FAILED, "cannot find the node of %s", tt_device_info(dev)->pci_address);
	put_text(entry, "path", node);
	put_text(entry, "permissions", "rw");
	free(node);
	free(link);
}

int cdi_command(int argc, char **argv)
{
	static const struct option options[] = { COMMON_OPTIONS };
	json_object *spec = json_object_new_object(), *devices, *all;
	struct tt_device **cards;

	next_option(argc, argv, "", options, usage);
	no_more_arguments(argc, argv);
	cards = open_devices();

	put_text(spec, "cdiVersion", CDI_VERSION);
	put_text(spec, "kind", CDI_KIND);
	devices = put_array(spec, "devices");
	all = add_device(devices, "all");
	for (unsigned int i = 0; cards[i]; i++) {
		char index[16];

		snprintf(index, sizeof(index), "%u", i);
		if (!device_is_chosen())
			add_node(add_device(devices, index), cards[i]);
		add_node(add_device(devices, tt_device_info(cards[i])->pci_address), cards[i]);
		add_node(all, cards[i]);
	}
	show_json(spec, JSON_INDENTED);
	json_object_put(spec);
	close_devices(cards);
	return 0;
}
