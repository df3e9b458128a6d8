/* SPDX-License-Identifier: MIT */
/*
 * Sending an order to each of a line of tiles: the sequencer's to the relays, and a relay's to the
 * workers of its row. A multicast would take longer to reserve its path than these two levels of
 * unicasts take to arrive.
 *
 * The sender lies just before the line's first tile on NoC 0's ring, and so after its last on
 * NoC 1's. Each NoC takes the part that it reaches sooner, and begins with the farthest tile.
 *
 * Whoever includes this defines FAN_BUFFER(noc), its command buffers.
 */
#ifndef TT_DISPATCH_FAN_H
#define TT_DISPATCH_FAN_H

#include "service.h"

#define ORDER_SIZE		sizeof(struct tt_launch_order)

/* A tile of the line. Each has a ring of orders, all at one address. */
struct stop {
	u32 node;
	u32 next;		/* where in that ring its next order goes */
};

/* The stops of an order. */
struct fan {
	struct stop *first;
	struct stop *middle;	/* NoC 0 has those before it */
	struct stop *end;
	struct stop *down;	/* the last that NoC 0 has been aimed at */
	struct stop *up;	/* the next for NoC 1 */
	struct stop *pairs_end;	/* from the middle up to here, NoC 0 has as many stops as NoC 1 */
};

static inline void fan_init(void)
{
	for (u32 noc = 0; noc < NUM_NOCS; noc++) {
		niu_wait(FAN_BUFFER(noc));
		reg_write(FAN_BUFFER(noc) + NIU_CTRL, NIU_WRITE_POSTED);
		reg_write(FAN_BUFFER(noc) + NIU_LENGTH, ORDER_SIZE);
		niu_set_targ(FAN_BUFFER(noc), own_node, 0);
		niu_set_ret(FAN_BUFFER(noc), own_node, 0);
	}
}

HW_INLINE u32 fan_is_busy(void)
{
	return reg_read(FAN_BUFFER(0) + NIU_CMD_CTRL) | reg_read(FAN_BUFFER(1) + NIU_CMD_CTRL);
}

HW_INLINE void fan_address(u32 buffer, struct stop stop)
{
	reg_write(buffer + NIU_RET_LO, stop.next);
	niu_move_ret(buffer, stop.node);
}

/* Choose the stops from @first to @last of a line in which NoC 0 serves the first @near. */
HW_INLINE void fan_choose(struct fan *fan, struct stop *line, u32 near, u32 first, u32 last)
{
	u32 middle = min(max(near, first), last + 1);

	fan->first = line + first;
	fan->middle = line + middle;
	fan->end = line + last + 1;
	fan->down = fan->middle - 1;
	fan->up = fan->middle + 1;
	fan->pairs_end = line + min(2 * middle - first, last + 1);
}

/* Fill in each NoC's first request, so that one store sends it when the order is due. */
HW_INLINE void fan_aim(const struct fan *fan, const volatile struct tt_launch_order *order)
{
	while (fan_is_busy())
		;
	reg_write(FAN_BUFFER(0) + NIU_TARG_LO, (u32)order);
	reg_write(FAN_BUFFER(1) + NIU_TARG_LO, (u32)order);
	if (likely(fan->middle != fan->first))
		fan_address(FAN_BUFFER(0), fan->middle[-1]);
	if (likely(fan->middle != fan->end))
		fan_address(FAN_BUFFER(1), fan->middle[0]);
}

/* Have all of it in registers before the wait for the order begins. */
HW_INLINE void fan_hold(struct fan *fan)
{
	__asm__ volatile("" : "+r"(fan->first), "+r"(fan->middle), "+r"(fan->end), "+r"(fan->down),
			 "+r"(fan->up), "+r"(fan->pairs_end));
}

HW_INLINE void fan_fire(const struct fan *fan)
{
	if (likely(fan->middle != fan->first))
		niu_fire(FAN_BUFFER(0));
	if (likely(fan->middle != fan->end))
		niu_fire(FAN_BUFFER(1));
}

HW_INLINE void fan_send_one(u32 buffer, struct stop stop)
{
	niu_wait(buffer);
	fan_address(buffer, stop);
	niu_fire(buffer);
}

/*
 * Send the rest, after fan_fire(). A turn of the first loop takes about as long as an NIU needs for
 * a request, so the buffers are seldom found busy.
 */
HW_INLINE void fan_send(const struct fan *fan)
{
	const struct stop *down = fan->down, *up = fan->up;

	while (up < fan->pairs_end) {
		u32 busy0 = reg_read(FAN_BUFFER(0) + NIU_CMD_CTRL);
		u32 busy1 = reg_read(FAN_BUFFER(1) + NIU_CMD_CTRL);
		struct stop stop0 = *--down, stop1 = *up++;

		/* Look them up while the registers are being read. */
		__asm__ volatile("" : "+r"(busy0), "+r"(busy1)
				 : "r"(stop0.node), "r"(stop0.next), "r"(stop1.node),
				   "r"(stop1.next), "r"(down), "r"(up));
		for (u32 busy = busy0 | busy1; unlikely(busy);)
			busy = fan_is_busy();
		fan_address(FAN_BUFFER(0), stop0);
		niu_fire(FAN_BUFFER(0));
		fan_address(FAN_BUFFER(1), stop1);
		niu_fire(FAN_BUFFER(1));
	}
	while (down > fan->first)
		fan_send_one(FAN_BUFFER(0), *--down);
	while (up < fan->end)
		fan_send_one(FAN_BUFFER(1), *up++);
}

/* An order has been sent. The stops' rings are at @ring, a multiple of their @size. */
HW_INLINE void fan_advance(const struct fan *fan, u32 ring, u32 size)
{
	struct stop *stop = fan->first;

	do
		stop->next = ring | (stop->next + ORDER_SIZE) % size;
	while (++stop != fan->end);
}

#endif
