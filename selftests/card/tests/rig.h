/* SPDX-License-Identifier: GPL-2.0 */
/* A small host for the model's tests. Each test is a process, and so has a card of its own. */
#ifndef CARD_TEST_RIG_H
#define CARD_TEST_RIG_H

#include <string.h>

/* Standard error is the model's. */
#define TH_LOG_STREAM stdout

#include "../card_abi.h"
#include "layout.h"

struct rig_chip {
	const char *name;
	const char *programs, *programs_end;
	uint32_t ids, subsystem;
	unsigned int busy_mhz, idle_mhz;
	unsigned int columns, rows;
	uint32_t arc, pcie;
	uint32_t dram0, dram0_noc1; /* channel 0's endpoints for NoC 0 and NoC 1 */
	uint64_t host_base, host_end, dram_size;
	uint32_t l1_size, packet_size, far_alignment;
	uint32_t iatu;
	uint32_t niu_cmd_ctrl, niu_node_id, niu_logical_id;
	uint32_t stream_load, stream_add, stream_count;
	uint32_t trisc0_reset_pc; /* the enable bits are three words on */
};

extern const struct rig_chip blackhole, wormhole;

/* The one that power_on() makes. */
extern const struct rig_chip *chip;

/* The translated coordinates of a Tensix tile, counted from 0. */
uint32_t tensix(unsigned int column, unsigned int row);

#define ARC (chip->arc)
#define PCIE (chip->pcie)
#define DRAM0 (chip->dram0)
#define DRAM0_NOC1 (chip->dram0_noc1)
#define TILE tensix(0, 0)
#define OTHER tensix(2, 2)
#define RECTANGLE(start, end) ((start) << 12 | (end))

/* The address in the PCIe tile of a bus address. */
#define HOST(addr) (chip->host_base + (addr))

#define STREAM_LOAD (STREAM0 + chip->stream_load)
#define STREAM_ADD (STREAM0 + chip->stream_add)
#define STREAM_COUNT (STREAM0 + chip->stream_count)

#define MAGIC 0x600dda7a
#define FUNCTION 0x10600
#define RET 0x00008067
#define LI_S0(value) ((value) << 20 | 0x413)
#define ADD_TO_S0(value) ((value) << 20 | 0x40413)

/* s0 = a0 OP a1, and s0 = a0 OP immediate. */
#define R_TYPE(funct7, funct3) \
	((uint32_t)(funct7) << 25 | 11 << 20 | 10 << 15 | (funct3) << 12 | 0x433)
#define I_TYPE(imm, funct3) ((uint32_t)(imm) << 20 | 10 << 15 | (funct3) << 12 | 0x413)
#define LOAD(funct3) (10 << 15 | (funct3) << 12 | 0x403)
#define AMO(funct5) ((uint32_t)(funct5) << 27 | 11 << 20 | 10 << 15 | 2 << 12 | 0x42f)

#define ALL_HELD 0x47800
#define MSI_ADDRESS 0xfee00000

enum rig_core {
	BRISC,
	TRISC0,
	TRISC1,
	TRISC2,
	NCRISC
};

struct request {
	uint32_t ctrl;
	uint32_t remote;
	uint64_t addr;
	uint32_t local;
	uint32_t length;
	uint32_t data;
	uint32_t id;
};

/* Host memory, at bus address 0. */
extern uint8_t host_memory[1 << 20];
extern uint64_t last_dma_write_cycle;
extern unsigned int interrupts;

/* Takes names and values. The card is whole and powered, and keeps order, unless they say not. */
#define power_on(...) rig_power_on((const char *const[]){ "powered", "1", ##__VA_ARGS__, NULL })
void rig_power_on(const char *const *options);

uint32_t host_word(uint32_t addr);
uint64_t now(void);
uint64_t aim(uint32_t tile, uint64_t addr, unsigned int ordering);
uint32_t bar_read(uint64_t addr);
void bar_write(uint64_t addr, uint32_t value);
void noc_read(uint32_t tile, uint64_t addr, void *buf, uint32_t size);
void noc_write(uint32_t tile, uint64_t addr, const void *buf, uint32_t size);
uint32_t peek(uint32_t tile, uint64_t addr);
void poke(uint32_t tile, uint64_t addr, uint32_t value);

/* Whether a copy of the card dies of a read at @addr, with @words in its message. */
bool read_is_fatal(uint64_t addr, const char *words);

/* Returns the result, or -1 if none comes. */
int64_t arc_message(uint32_t request, uint32_t argument);
uint32_t telemetry(uint32_t tag);

#define ARGUMENTS(...) ((const uint32_t[8]) { __VA_ARGS__ })
void start_on(uint32_t tile, enum rig_core core, const char *program, const uint32_t *args);
#define start(tile, program, ...) start_on(tile, BRISC, program, ARGUMENTS(__VA_ARGS__))

/* Starts a program on TILE that runs @instruction with a0 and a1, and leaves s0 as result 0. */
void run_instruction(uint32_t instruction, uint32_t a0, uint32_t a1);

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

/* Fires @request once from TILE, and says whether it completed. */
bool transfer(struct request request);

/* Whether a core has been stopped with @words in the message. */
bool refused(uint32_t tile, const char *words);

#endif
