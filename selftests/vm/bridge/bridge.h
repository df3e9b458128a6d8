/* SPDX-License-Identifier: GPL-2.0 */
/* The bridge puts a card's library behind QEMU's PCI proxy device. Each card has a process. */
#ifndef VM_BRIDGE_H
#define VM_BRIDGE_H

#include <pthread.h>

#include "../vm.h"

#define BLACKHOLE_DEVICE_ID	0xb140

/* From here to its end, config space takes options for the model: see guest/card-option.sh. */
#define CONFIG_OPTION_WINDOW	0xc0

/* One PCI function's config space, which the bridge keeps: the vendor's has no capabilities. */
struct config_space {
	uint8_t bytes[256];
	uint8_t writable[256];
};

/* What outlives a card's process, so that another can answer in its place. */
struct card_state {
	struct config_space config;
	bool reply_due;
	uint64_t all_ones;	/* what an empty slot would reply */
	unsigned int dma_faults;
};

/* Mapped into tt-vm and every card's process. */
struct bridge_shared {
	pthread_mutex_t qtest_lock;	/* one question and its answer on the qtest socket */
	struct card_state cards[MAX_CARDS];
};

struct card {
	const struct options *options;
	struct bridge_shared *shared;
	unsigned int index;
	int proxy;
	int qtest;
	int memory;
};

/* card.c */
struct bridge_shared *bridge_shared_create(void);
__attribute__((noreturn)) void card_serve(const struct card *card);
__attribute__((noreturn)) void card_serve_absent(const struct card *card);

/* config_space.c */
void config_init(struct config_space *config, uint32_t ids, uint32_t class, uint32_t subsystem);
uint32_t config_read(const struct config_space *config, uint32_t offset, uint32_t size);
void config_write(struct config_space *config, uint32_t offset, uint32_t size, uint32_t value);
bool config_decode(const struct config_space *config, uint64_t address, uint64_t *card_address);
bool config_bus_master(const struct config_space *config);

/* dma.c */
void dma_init(const struct card *card);
void dma_config_changed(void);
void dma_read(uint64_t address, void *buf, uint32_t size);
void dma_write(uint64_t address, const void *buf, uint32_t size);

#endif
