/* SPDX-License-Identifier: MIT */
#ifndef TT_TTCTL_CLIENTS_H
#define TT_TTCTL_CLIENTS_H

#include <stdbool.h>
#include <sys/types.h>
#include <tt/tt.h>

#define NUM_REGIONS (DRM_TT_MEMORY_HOST + 1)

/* An open file of a card. One that several processes share is the first one's. */
struct client {
	uint64_t id;
	pid_t pid;
	char command[16];
	char pci_address[16];
	uint64_t busy_ns;
	uint64_t memory[NUM_REGIONS];
};

struct clients {
	struct client *list;	/* for the caller to free */
	size_t count;
	int64_t time_ns;
};

/* Those of every other process that this user may look into. */
struct clients read_clients(void);
const struct client *find_client(const struct clients *clients, uint64_t id);

#endif
