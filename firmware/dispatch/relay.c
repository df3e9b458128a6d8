// SPDX-License-Identifier: MIT
/* A relay passes the sequencer's orders on to the workers of its row. */
#define FAN_BUFFER(noc)		RELAY_BUFFER(noc)

#include "fan.h"

/* An order is wiped once this many more have come, so it has long since left. */
#define ORDERS_IN_FLIGHT	64

#define LANES			(WORKER_MAILBOX + offsetof(struct tt_mailbox, launches))
#define LANES_SIZE		(TT_LAUNCH_LANES * ORDER_SIZE)

/* The bits of an order's where that a relay needs. */
#define ROUTE			(ORDER_TILES(15, 15, 0, 0) | ORDER_RESTART | ORDER_VALID)

_Static_assert(NUM_SLOTS * (TT_MAX_GROUP + 1) + ORDERS_IN_FLIGHT < RELAY_ORDERS, "");
_Static_assert(LANES % LANES_SIZE == 0, "");

static struct stop workers[TT_MAX_GRID];

/* The answer tells the dispatcher that every earlier order has been passed on. */
static void __cold restart(u32 where)
{
	for (u32 x = ORDER_FIRST_X(where); x <= ORDER_LAST_X(where); x++)
		workers[x].next = LANES;
	niu_inline_write(RELAY_BUFFER(0), NIU_INLINE_POSTED, own_node, dispatcher_node(),
			 STREAM_REG(ANSWER_STREAM, STREAM_ADD), STREAM_ADDEND(1));
	fan_init();
}

/* Returns the order's where. Until it comes, the feeder may borrow the NIUs, which are idle. */
HW_INLINE u32 await_order(const volatile struct tt_launch_order *order, bool lends)
{
	for (;;) {
		u32 where = order->where, wanted = lends ? shared->nius_wanted : 0;

		if (where)
			return where;
		if (unlikely(wanted & 1)) {
			shared->nius_lent = wanted;
			while (shared->nius_wanted == wanted)
				;
		}
	}
}

/* It expects each order to be for the same tiles as the last. */
HW_INLINE void __noreturn relay(u32 near, bool lends)
{
	u32 route = ORDER_VALID;
	struct fan fan;

	fan_choose(&fan, workers, near, 0, 0);
	for (u32 taken = FIRST_RELAY_ORDER;; taken++) {
		const volatile struct tt_launch_order *order = &relay_orders[taken % RELAY_ORDERS];
		u32 where;

		relay_orders[(taken - ORDERS_IN_FLIGHT) % RELAY_ORDERS].where = 0;
		fan_aim(&fan, order);
		fan_hold(&fan);
		where = await_order(order, lends);

		if (unlikely((where & ROUTE) != route)) {
			if (unlikely(where & ORDER_RESTART)) {
				restart(where);
				continue;
			}
			route = where & ROUTE;
			fan_choose(&fan, workers, near, ORDER_FIRST_X(where), ORDER_LAST_X(where));
			fan_aim(&fan, order);
		}
		fan_fire(&fan);
		fan_send(&fan);
		reg_write(STREAM_REG(RELAYED_STREAM, STREAM_ADD), STREAM_ADDEND(1));
		fan_advance(&fan, LANES, LANES_SIZE);
	}
}

static noinline void __noreturn __hot relay_alone(u32 near)
{
	relay(near, false);
}

static noinline void __noreturn __hot relay_beside_feeder(u32 near)
{
	relay(near, true);
}

void __noreturn serve(void)
{
	u32 near = params->grid_width * 5 / 8;

	for (u32 x = 0; x < params->grid_width; x++)
		workers[x] = (struct stop){
			NOC_NODE(params->noc_x[x], NOC_NODE_Y(own_node)), LANES
		};
	fan_init();
	/* The side whose reports have the shorter way can be sent its orders later. */
	if (!noc_between(own_node, dispatcher_node()))
		near = params->grid_width - near;
	if (own_node == params->service[FEEDER_TILE])
		relay_beside_feeder(near);
	relay_alone(near);
}
