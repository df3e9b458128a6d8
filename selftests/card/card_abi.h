/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a virtual card exports to the bridge. One card lives in one process, and
 * no call is thread-safe.
 */
#ifndef CARD_ABI_H
#define CARD_ABI_H

#include <stdbool.h>
#include <stdint.h>

/* Accesses name these bases, whatever the guest programs into the BARs. */
#define CARD_BAR0_BASE 0x100000000ULL
#define CARD_BAR2_BASE 0x120000000ULL
#define CARD_BAR4_BASE 0x800000000ULL

/* The C ABI of the vendor's simulator, which the model exports too. */
void libttsim_set_pci_dma_mem_callbacks(void (*read)(uint64_t bus_addr, void *buf, uint32_t size),
					void (*write)(uint64_t bus_addr, const void *buf,
						      uint32_t size));
void libttsim_init(void);
void libttsim_exit(void);
uint32_t libttsim_pci_config_rd32(uint32_t bdf, uint32_t offset);
void libttsim_pci_config_wr32(uint32_t bdf, uint32_t offset, uint32_t data);
void libttsim_pci_mem_rd_bytes(uint64_t addr, void *buf, uint32_t size);
void libttsim_pci_mem_wr_bytes(uint64_t addr, const void *buf, uint32_t size);
void libttsim_clock(uint32_t cycles);

/* Only the model has the rest. */

/**
 * card_set_option() - Set an option, such as "chip" or "seed", before libttsim_init()
 * @name: the option
 * @value: its value, as text
 *
 * Documentation/model.rst lists the options. "fault" can also be set while the card runs; call
 * card_run() afterwards.
 *
 * Return: NULL, or a sentence that says what is wrong.
 */
const char *card_set_option(const char *name, const char *value);

/**
 * card_run() - Run for a bounded slice of wall time
 * @wall_ns: return after about this long, or as soon as the card is idle
 *
 * Return: false if the card is idle: nothing happens until the host's next access.
 */
bool card_run(uint64_t wall_ns);

/**
 * card_statistic() - Read one of the model's counts, such as "cycles" or "crossed-multicasts"
 * @name: the count
 *
 * Return: its value since libttsim_init(), or UINT64_MAX if there is no such count.
 */
uint64_t card_statistic(const char *name);

#endif
