// SPDX-License-Identifier: MIT
/* ttctl top: each process's busy time and memory on each card. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../json.h"
#include "clients.h"
#include "ttctl.h"

static const char usage[] =
	"usage: ttctl top [OPTION]...\n"
	"Show each process's busy time and memory on every card, or one. Only root sees the\n"
	"processes of other users.\n\n"
	LOOK_USAGE;

struct process {
	struct client sum;	/* of its files on one card */
	double busy_percent;	/* since the last look */
};

struct card {
	const struct drm_tt_device *info;
	struct drm_tt_status status;
	struct process *processes;
	size_t count;
};

static int busiest_first(const void *left, const void *right)
{
	const struct process *a = left, *b = right;

	if (a->busy_percent != b->busy_percent)
		return a->busy_percent < b->busy_percent ? 1 : -1;
	return a->sum.pid - b->sum.pid;
}

static struct process *find_process(struct card *card, const struct client *client)
{
	struct process *process = card->processes;

	while (process < card->processes + card->count && process->sum.pid != client->pid)
		process++;
	if (process == card->processes + card->count) {
		process->sum.pid = client->pid;
		strcpy(process->sum.command, client->command);
		card->count++;
	}
	return process;
}

static void gather(struct card *card, const struct clients *before, const struct clients *now)
{
	card->processes = must(calloc(now->count + 1, sizeof(*card->processes)));
	for (size_t i = 0; i < now->count; i++) {
		const struct client *client = &now->list[i], *was = find_client(before, client->id);
		struct process *process;

		if (strcmp(client->pci_address, card->info->pci_address) != 0)
			continue;
		process = find_process(card, client);
		process->busy_percent += (double)(client->busy_ns - (was ? was->busy_ns : 0)) *
					 100 / (double)(now->time_ns - before->time_ns);
		process->sum.busy_ns += client->busy_ns;
		for (int region = 0; region < NUM_REGIONS; region++)
			process->sum.memory[region] += client->memory[region];
	}
	qsort(card->processes, card->count, sizeof(*card->processes), busiest_first);
}

static void print_size(uint64_t bytes)
{
	const char *unit = "KMGT";
	double size = (double)bytes / 1024;

	for (; size >= 1024 && unit[1]; unit++)
		size /= 1024;
	printf(" %7.1f%c", size, *unit);
}

static void print_card(const struct card *card)
{
	const struct drm_tt_status *status = &card->status;

	printf("%s %s: %u MHz, %llu of %llu MiB used, %llu jobs, %llu hangs",
	       card->info->pci_address, tt_arch_name(card->info->arch), status->clock_mhz,
	       (card->info->dram_size - status->dram_free) >> 20, card->info->dram_size >> 20,
	       status->jobs, status->hangs);
	if (status->flags & DRM_TT_STATUS_OWNED)
		printf(", serves user %u", status->owner_uid);
	printf("\n%8s %5s %10s %8s %8s %8s  COMMAND\n", "PID", "BUSY", "TIME", "DRAM", "L1",
	       "HOST");

	for (size_t i = 0; i < card->count; i++) {
		const struct client *sum = &card->processes[i].sum;

		printf("%8d %4.0f%% %9.2fs", sum->pid, card->processes[i].busy_percent,
		       (double)sum->busy_ns / 1e9);
		for (int region = 0; region < NUM_REGIONS; region++)
			print_size(sum->memory[region]);
		printf("  %s\n", sum->command);
	}
	putchar('\n');
}

static void put_card(json_object *object, const struct card *card)
{
	json_object *processes;

	put_number(object, "clock_mhz", card->status.clock_mhz);
	put_number(object, "dram_size", card->info->dram_size);
	put_number(object, "dram_free", card->status.dram_free);
	processes = put_array(object, "processes");
	for (size_t i = 0; i < card->count; i++) {
		json_object *process = append_object(processes);
		const struct client *sum = &card->processes[i].sum;

		put_number(process, "pid", sum->pid);
		put_text(process, "command", sum->command);
		put(process, "busy_percent",
		    json_object_new_double(card->processes[i].busy_percent));
		put_number(process, "busy_ns", sum->busy_ns);
		put_number(process, "dram", sum->memory[DRM_TT_MEMORY_DRAM]);
		put_number(process, "l1", sum->memory[DRM_TT_MEMORY_L1]);
		put_number(process, "host", sum->memory[DRM_TT_MEMORY_HOST]);
	}
}

/* Add the card to @cards, or print it if that is NULL. One that has gone does not end the show. */
static void show(struct tt_device *dev, const struct clients *before, const struct clients *now,
		 json_object *cards)
{
	json_object *object = cards ? append_object(cards) : NULL;
	struct card card = { .info = tt_device_info(dev) };
	int ret = tt_device_status(dev, &card.status);

	gather(&card, before, now);
	if (object)
		put_text(object, "pci_address", card.info->pci_address);
	if (object && ret)
		put_text(object, "error", tt_error());
	else if (object)
		put_card(object, &card);
	else if (ret)
		printf("%s: %s\n\n", card.info->pci_address, tt_error());
	else
		print_card(&card);
	free(card.processes);
}

int top_command(int argc, char **argv)
{
	static const struct option options[] = { LOOK_OPTIONS, COMMON_OPTIONS };
	struct looks looks = DEFAULT_LOOKS;
	struct tt_device **devs;
	struct clients before;
	int option;

	while ((option = next_option(argc, argv, "", options, usage)) != -1)
		parse_look_option(&looks, option);
	no_more_arguments(argc, argv);

	devs = open_devices();
	before = read_clients();
	usleep(looks.interval_ms * 1000);
	while (next_look(&looks)) {
		json_object *all = json_object_new_object();
		json_object *cards = put_array(all, "cards");
		struct clients now = read_clients();

		for (size_t i = 0; devs[i]; i++)
			show(devs[i], &before, &now, looks.json ? cards : NULL);
		if (looks.json)
			show_json(all, JSON_ONE_LINE);
		json_object_put(all);
		free(before.list);
		before = now;
	}
	free(before.list);
	close_devices(devs);
	return 0;
}
