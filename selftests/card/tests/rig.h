/* SPDX-License-Identifier: GPL-2.0 */
/* A small host for the model's tests. Each test is a process, and so has a card of its own. */
#ifndef CARD_TEST_RIG_H
#define CARD_TEST_RIG_H

#include <string.h>

/* Standard error is the model's. */
#define TH_LOG_STREAM stdout

#include "../card_abi.h"
#include "layout.h"

#define ARC XY(8, 0)
#define PCIE XY(19, 24)
#define TILE XY(1, 2)
#define OTHER XY(3, 4)
#define RECTANGLE(start, end) ((start) << 12 | (end))

/* Channel 0's endpoints for NoC 0 and NoC 1. */
#define DRAM0 XY(17, 14)
#define DRAM0_NOC1 XY(17, 13)

#define ALL_HELD 0x47800
#define MSI_ADDRESS 0xfee00000

enum rig_core {
	BRISC,
	TRISC0
};

struct request {
	uint32_t ctrl;
	uint32_t remote;
	uint64_t addr;
	uint32_t local;
	uint32_t length;
	uint32_t data;
};

/* Host memory, at bus address 0. */
extern uint8_t host_memory[1 << 20];
extern uint64_t last_dma_write_cycle;
extern unsigned int interrupts;

/* Takes pairs of names and values. The card is powered and keeps order, unless they say not. */
#define power_on(...) rig_power_on((const char *const[]){ "powered", "1", ##__VA_ARGS__, NULL })
void rig_power_on(const char *const *options);

/* What the model has printed. */
const char *messages(void);

uint64_t now(void);
uint64_t aim(uint32_t tile, uint64_t addr, unsigned int ordering);
uint32_t bar_read(uint64_t addr);
void bar_write(uint64_t addr, uint32_t value);
void noc_read(uint32_t tile, uint64_t addr, void *buf, uint32_t size);
void noc_write(uint32_t tile, uint64_t addr, const void *buf, uint32_t size);
uint32_t peek(uint32_t tile, uint64_t addr);
void poke(uint32_t tile, uint64_t addr, uint32_t value);

/* Returns word 1 of the response, or -1 if none comes. */
int64_t arc_message(uint32_t word0, uint32_t word1);
uint32_t telemetry(uint32_t tag);

#define ARGUMENTS(...) ((const uint32_t[8]) { __VA_ARGS__ })
void start_on(uint32_t tile, enum rig_core core, const char *program, const uint32_t *args);
#define start(tile, program, ...) start_on(tile, BRISC, program, ARGUMENTS(__VA_ARGS__))

/* Runs the card until it is idle. Returns false if it does not become so. */
bool settle(void);

/* Settles, and says whether the program has finished. */
bool finished(uint32_t tile);
uint32_t result(uint32_t tile, unsigned int index);

/* How many tiles a tile's coordinates or a rectangle stand for. */
uint32_t receivers(uint32_t rectangle);
void set_request(uint32_t tile, unsigned int index, struct request request);

/* Starts a program that fires @request @count times, at cycle @at or at once, and waits. */
void start_requests(uint32_t tile, uint32_t niu, struct request request, uint32_t count,
		    uint32_t at);

/* Whether a core has been stopped with @words in the message. */
bool refused(uint32_t tile, const char *words);

#endif
