/* SPDX-License-Identifier: MIT */
/* The two words that describe a trial, as the host and the kernel both read them. */
#ifndef MOP_PROBE_TRIAL_H
#define MOP_PROBE_TRIAL_H

#include <stdint.h>

enum { CB_FIVES = 0, CB_TWOS = 1, CB_TAPES = 16 };

enum trial_mode { MODE_TEMPLATE, MODE_REPEAT, MODE_CYCLE };
enum trial_code { CODE_NOP, CODE_ADD, CODE_SUBTRACT, CODE_MULTIPLY };
enum trial_entry { START, END0, END1, LOOP0, LOOP1, LAST0, LAST1 };

struct trial {
	uint32_t mode : 4;
	uint32_t outer : 4;
	uint32_t inner : 4;
	uint32_t ladder : 5;
	uint32_t addr_mod : 2;
	uint32_t codes;
};

static inline enum trial_code trial_code(struct trial trial, enum trial_entry entry)
{
	uint32_t code = trial.codes >> 3 * entry & 7;

	return code <= CODE_MULTIPLY ? code : CODE_NOP;
}

/* What step @i of a trial that uses no template pushes. */
static inline enum trial_entry trial_rung(struct trial trial, uint32_t i)
{
	return trial.mode == MODE_CYCLE ? LOOP0 + i % 3 : LOOP0;
}

static inline uint32_t trial_rungs(struct trial trial)
{
	return trial.mode == MODE_REPEAT || trial.mode == MODE_CYCLE ? trial.ladder : 0;
}

#endif
