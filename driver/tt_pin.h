/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_PIN_H
#define TT_PIN_H

#include <linux/types.h>

struct tt_call;
struct tt_dma_map;
struct tt_job;

const struct tt_dma_map *tt_pin_user(struct tt_call *call, struct tt_job *job, u64 addr, u64 size,
				     bool write);
void tt_pins_sync_for_cpu(struct tt_job *job);

#endif
