/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MISTAKES_H
#define MISTAKES_H

/* The program has circular buffer 3, of 2 pages, and one semaphore. */
enum mistake {
	NO_MISTAKE,
	FALSE_ASSERTION,
	RESERVE_TOO_MANY,
	WAIT_FOR_TOO_MANY,
	WAIT_ON_NO_BUFFER,
	NO_SUCH_SEMAPHORE,
	ANOTHER_CORES_NOC,
	ATOMIC_IN_DRAM,
	NO_STATE,
	NO_SUCH_ARGUMENT,	/* only a checked build sees it */
	NUM_MISTAKES,
};

#endif
