// SPDX-License-Identifier: MIT
/* Who has a card open, from DRM's usage figures in /proc. */
#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients.h"
#include "tool.h"

#define NODE_FOLDER "/dev/accel/"

static const char *const region_names[] = {
	[DRM_TT_MEMORY_DRAM] = "dram",
	[DRM_TT_MEMORY_L1] = "l1",
	[DRM_TT_MEMORY_HOST] = "system",
};

static uint64_t parse_size(const char *text)
{
	char *unit;
	uint64_t size = strtoull(text, &unit, 10);

	return size << (strstr(unit, "KiB") ? 10 : strstr(unit, "MiB") ? 20 : 0);
}

/* Returns false if the file has been closed since, or is another driver's. */
static bool read_usage(const char *path, struct client *client)
{
	FILE *file = fopen(path, "re");
	char line[128], key[32], value[32];
	bool ours = false;

	while (file && fgets(line, sizeof(line), file)) {
		if (sscanf(line, "drm-%31[^:]: %31[^\n]", key, value) != 2)
			continue;
		if (!strcmp(key, "driver"))
			ours = !strcmp(value, "tt_accel");
		else if (!strcmp(key, "client-id"))
			client->id = strtoull(value, NULL, 10);
		else if (!strcmp(key, "pdev"))
			snprintf(client->pci_address, sizeof(client->pci_address), "%.15s", value);
		else if (!strcmp(key, "engine-tensix"))
			client->busy_ns = strtoull(value, NULL, 10);
		for (int i = 0; i < NUM_REGIONS; i++) {
			if (!strncmp(key, "total-", 6) && !strcmp(key + 6, region_names[i]))
				client->memory[i] = parse_size(value);
		}
	}
	if (file)
		fclose(file);
	return ours;
}

/* A process chooses its own name, and this one goes to someone else's terminal. */
static void read_command(struct client *client)
{
	char *path = format("/proc/%d/comm", client->pid), *name = client->command;
	FILE *file = fopen(path, "re");
	size_t size = file ? fread(name, 1, sizeof(client->command), file) : 0;

	name[size ? size - 1 : 0] = '\0';
	for (; *name; name++) {
		if (!isascii(*name) || !isprint(*name))
			*name = '?';
	}
	if (file)
		fclose(file);
	free(path);
}

const struct client *find_client(const struct clients *clients, uint64_t id)
{
	for (size_t i = 0; i < clients->count; i++) {
		if (clients->list[i].id == id)
			return &clients->list[i];
	}
	return NULL;
}

static void add_client(struct clients *clients, const char *link)
{
	struct client client = { .pid = (pid_t)strtol(link + strlen("/proc/"), NULL, 10) };
	char target[sizeof(NODE_FOLDER)] = "", *path;

	if (client.pid == getpid() || readlink(link, target, sizeof(target) - 1) < 0 ||
	    strcmp(target, NODE_FOLDER) != 0)
		return;

	path = format("/proc/%d/fdinfo/%s", client.pid, basename(link));
	if (read_usage(path, &client) && !find_client(clients, client.id)) {
		read_command(&client);
		clients->list = must(reallocarray(clients->list, clients->count + 1,
						  sizeof(client)));
		clients->list[clients->count++] = client;
	}
	free(path);
}

struct clients read_clients(void)
{
	struct clients clients = {};
	glob_t links = {};

	/* Unsorted, processes come in the order of their ids. */
	glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links);
	for (size_t i = 0; i < links.gl_pathc; i++)
		add_client(&clients, links.gl_pathv[i]);
	globfree(&links);
	clients.time_ns = tt_deadline(0);
	return clients;
}
