// SPDX-License-Identifier: GPL-2.0
/* Cycles from doorbell to interrupt for one launch on an idle card, which no guest can see. */
#include <err.h>
#include <stdio.h>

#include "rig.h"

#define NUM_ROUNDS	4

/* Its argument names the chip. */
int main(int argc, char **argv)
{
	struct rig_queue queue = {};
	struct tt_cmd_launch program;
	u64 rung = 0;

	if (!rig_boot(argc > 1 ? argv[1] : "blackhole", 0) || !rig_reset(&queue, 1))
		errx(1, "the card did not start");
	program = rig_program(0, 256, 0);

	/* The last round finds the cores started and the code in L1. */
	for (u32 round = 0; round < NUM_ROUNDS; round++) {
		u32 interrupts;

		rig_launch(&queue, &(struct rig_launch){
			.tiles = RIG_GRID, .program = &program, .bare = true,
		});
		rig_end(&queue);
		rig_run(10000);
		interrupts = rig.interrupts;
		rung = rig.cycles;
		rig_ring(&queue);
		while (interrupts == rig.interrupts && rig.cycles - rung < 1000000)
			rig_run(10);
		if (!rig_has_ended(&queue))
			errx(1, "the launch did not end");
	}
	printf("%-28s %12lu  cycles from doorbell to interrupt\n", "round_trip_wire",
	       rig.cycles - rung);
	return 0;
}
