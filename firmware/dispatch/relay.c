// SPDX-License-Identifier: MIT
/*
 * The relays carry orders to the workers and count their reports. A multicast would take longer to
 * reserve its path than these two levels of unicasts take to arrive, each sent on both NoCs at once
 * and to the farthest tile first.
 *
 * The relay of the dispatcher's tile is also the sequencer. It sends orders to the other relays,
 * and it can hold one back until another launch is done, so that the dispatcher is not on the path
 * between two launches.
 */
#include "link.h"

/* A relay's order is overwritten once this many more have come, so it has long since left. */
#define ORDERS_IN_FLIGHT	64
#define FIRST_ORDER		(-8)
#define ORDER_SIZE		sizeof(struct tt_launch_order)

_Static_assert(NUM_SLOTS * (TT_MAX_GROUP + 1) + ORDERS_IN_FLIGHT < RELAY_ORDERS, "");

/* A tile to send to. */
struct stop {
	u32 node;
	u32 bit;		/* of its row or column */
	u32 orders;		/* of a relay: bytes of orders sent to it before the route's plan */
};

/* The tiles along the row or the column, and how to reach those that the last order was for. */
struct route {
	u32 key;		/* that order's first and last tile, as bits of its where */
	u32 mask;
	u32 tiles;
	u32 orders;		/* bytes of them that each tile of the plan has been sent */
	/* In the order of sending: pairs for NoC 0 and NoC 1, and then perhaps one more. */
	struct stop *plan[CHIP_MAX_LINE];
	struct stop **pairs_end;
	u32 odd_buffer;		/* for that one, or 0 */
	/* In the order in which NoC 0 passes them, ended by one without a bit. */
	struct stop stops[CHIP_MAX_LINE];
	u32 near;		/* how many of those are nearer by NoC 0 */
};

/* A counter that has not yet reached COUNT_DONE. They form a ring. */
struct watch {
	struct watch *next;
	u32 reg;
	u16 stream;
	u16 tiles;		/* a row's: how many it counts. The sequencer's: 1 while running */
};

/* A launch, as the sequencer keeps it until its time has come. */
struct launch {
	const volatile struct tt_launch_order *orders;	/* NULL if none */
	u32 what;		/* of the first order */
	u32 where;
	u32 num_orders;
};

#define COLUMNS_KEY		ORDER_TILES(15, 15, 0, 0)
#define ROWS_KEY		ORDER_TILES(0, 0, 15, 15)

static struct route columns, rows;
static struct watch watches[NUM_STREAMS];
static struct watch *last_seen;
/* By the slot that they wait for. */
static struct launch followers[NUM_SLOTS];
/* The launch whose follower has its first requests in the command buffers. */
static struct watch *primed_for;
static struct link dispatcher;
static u32 own_row, report_buffer;

/* Stands in the ring when nothing else does. The counter of ROW_STREAM(NUM_SLOTS) stays 0. */
#define idle_watch	(&watches[ROW_STREAM(NUM_SLOTS)])

static void start_watching(struct watch *watch)
{
	if (last_seen == idle_watch) {
		watch->next = watch;
		last_seen = watch;
	} else {
		watch->next = last_seen->next;
		last_seen->next = watch;
	}
}

static void stop_watching(struct watch *watch, struct watch *before)
{
	before->next = watch->next;
	last_seen = before == watch ? idle_watch : before;
	watch->next = NULL;
}

static void __cold forget(struct watch *watch)
{
	struct watch *before = watch;

	if (watch->next) {
		while (before->next != watch)
			before = before->next;
		stop_watching(watch, before);
	}
	watch->tiles = 0;
}

/* The root itself has no @buffer. */
HW_INLINE void tell_root(u32 buffer, u32 stream, u32 addend)
{
	u32 reg = STREAM_REG(stream, STREAM_ADD);

	if (!buffer) {
		reg_write(reg, STREAM_ADDEND(addend));
		return;
	}
	reg_write(buffer + NIU_TARG_LO, reg);
	reg_write(buffer + NIU_DATA, STREAM_ADDEND(addend));
	niu_fire(buffer);
	/* Now, so that the next report need not. */
	niu_wait(buffer);
}

/* Each NoC gets the tiles that are nearer by it, and sends to the farthest first. */
static noinline void plan(struct route *route, u32 key, u32 first, u32 last)
{
	u32 mask = (2u << last) - BIT(first), count = 0, near = 0;
	struct stop *found[CHIP_MAX_LINE];

	for (u32 i = 0; route->stops[i].bit; i++) {
		if (route->stops[i].bit & route->mask)
			route->stops[i].orders += route->orders;
		if (route->stops[i].bit & mask) {
			found[count++] = &route->stops[i];
			near += i < route->near;
		}
	}
	/* A hop takes less time than a request, so the NoCs get equal shares even so. */
	near = count / 2 + (count % 2 && 2 * near > count);
	for (u32 i = 0; i < count / 2; i++) {
		route->plan[2 * i] = found[near - 1 - i];
		route->plan[2 * i + 1] = found[near + i];
	}
	route->pairs_end = &route->plan[count & -2];
	route->odd_buffer = count % 2 ? ORDER_BUFFER(near == count / 2) : 0;
	if (route->odd_buffer)
		*route->pairs_end = found[near == count / 2 ? count - 1 : 0];
	route->tiles = last - first + 1;
	route->key = key;
	route->mask = mask;
	route->orders = 0;
}

HW_INLINE u32 order_buffers_busy(void)
{
	return (reg_read(ORDER_BUFFER(0) + NIU_CMD_CTRL) |
		reg_read(ORDER_BUFFER(1) + NIU_CMD_CTRL)) &
	       1;
}

HW_INLINE u32 next_order_of(const struct stop *stop, u32 sent)
{
	return (u32)shared->relay_orders + (stop->orders + sent) % sizeof(shared->relay_orders);
}

/* Where an order for @stop goes: to @lane in a worker, or next in a relay's ring. */
HW_INLINE u32 destination(const struct stop *stop, u32 lane, u32 sent, bool to_relay)
{
	return to_relay ? next_order_of(stop, sent) : lane;
}

HW_INLINE void aim_order(u32 buffer, const volatile void *order, u32 node, u32 dst)
{
	reg_write(buffer + NIU_TARG_LO, (u32)order);
	reg_write(buffer + NIU_RET_LO, dst);
	niu_move_ret(buffer, node);
}

/*
 * Fill in the route's first pair of requests for an order that is expected, so that two stores send
 * them when it is due. Returns false if there is no pair.
 */
HW_INLINE bool prime(const struct route *route, const volatile struct tt_launch_order *order,
		     u32 lane, bool to_relays)
{
	if (route->pairs_end == route->plan)
		return false;
	while (order_buffers_busy())
		;
	for (u32 noc = 0; noc < NUM_NOCS; noc++)
		aim_order(ORDER_BUFFER(noc), order, route->plan[noc]->node,
			  destination(route->plan[noc], lane, route->orders, to_relays));
	return true;
}

HW_INLINE void fire_primed(void)
{
	niu_fire(ORDER_BUFFER(0));
	niu_fire(ORDER_BUFFER(1));
}

/*
 * Send @order to each tile of @route but the first @done. A turn of the loop takes about as long as
 * an NIU needs for a request, so the buffers are seldom found busy.
 */
HW_INLINE void send_orders(struct route *route, u32 done,
			   const volatile struct tt_launch_order *order, u32 lane, bool to_relays)
{
	u32 busy0 = reg_read(ORDER_BUFFER(0) + NIU_CMD_CTRL);
	u32 busy1 = reg_read(ORDER_BUFFER(1) + NIU_CMD_CTRL);
	struct stop *const *next = route->plan + done, *const *end = route->pairs_end;
	u32 odd_buffer = route->odd_buffer, sent = route->orders;

	for (; next != end; next += 2) {
		u32 node0 = next[0]->node, dst0 = destination(next[0], lane, sent, to_relays);
		u32 node1 = next[1]->node, dst1 = destination(next[1], lane, sent, to_relays);

		/* Look them up while the registers are being read. */
		__asm__ volatile("" : "+r"(busy0), "+r"(busy1)
				 : "r"(node0), "r"(node1), "r"(dst0), "r"(dst1));
		for (u32 busy = (busy0 | busy1) & 1; unlikely(busy);)
			busy = order_buffers_busy();
		aim_order(ORDER_BUFFER(0), order, node0, dst0);
		niu_fire(ORDER_BUFFER(0));
		aim_order(ORDER_BUFFER(1), order, node1, dst1);
		niu_fire(ORDER_BUFFER(1));
		busy0 = reg_read(ORDER_BUFFER(0) + NIU_CMD_CTRL);
		busy1 = reg_read(ORDER_BUFFER(1) + NIU_CMD_CTRL);
	}
	if (odd_buffer) {
		u32 node = (*next)->node, dst = destination(*next, lane, sent, to_relays);

		if (unlikely((busy0 | busy1) & 1))
			niu_wait(odd_buffer);
		aim_order(odd_buffer, order, node, dst);
		niu_fire(odd_buffer);
	}
	route->orders = sent + ORDER_SIZE;
}

static inline u32 lane_address(u32 lane)
{
	return WORKER_MAILBOX + offsetof(struct tt_mailbox, launches) + lane * ORDER_SIZE;
}

static void __cold cancel_row(u32 slot)
{
	forget(&watches[ROW_STREAM(slot)]);
	stream_set(ROW_STREAM(slot), COUNT_DONE);
	tell_root(report_buffer, ANSWER_STREAM, 1);
}

HW_INLINE void order_row(const volatile struct tt_launch_order *order, u32 what, u32 where,
			 u32 done)
{
	u32 stream = ROW_STREAM(ORDER_SLOT(what));
	struct watch *watch = &watches[stream];

	if (!done && unlikely(what & ORDER_CANCEL)) {
		cancel_row(ORDER_SLOT(what));
		return;
	}
	if (!done && unlikely((where & COLUMNS_KEY) != columns.key))
		plan(&columns, where & COLUMNS_KEY, ORDER_FIRST_X(where), ORDER_LAST_X(where));
	send_orders(&columns, done, order, lane_address(ORDER_LANE(what)), false);

	/* Reports may have come already, and members of a group share the slot. So add. */
	reg_write(STREAM_REG(stream, STREAM_ADD),
		  STREAM_ADDEND(-columns.tiles & STREAM_COUNT_MASK));
	if (!watch->tiles)
		start_watching(watch);
	watch->tiles += columns.tiles;
}

HW_INLINE void plan_rows(u32 where)
{
	if (unlikely((where & ROWS_KEY) != rows.key))
		plan(&rows, where & ROWS_KEY, ORDER_FIRST_Y(where), ORDER_LAST_Y(where));
}

static noinline void __hot order_rows(const volatile struct tt_launch_order *order, u32 where)
{
	primed_for = NULL;
	plan_rows(where);
	send_orders(&rows, 0, order, 0, true);
}

/* The first order of a launch has gone to the other relays. Do the rest. */
static noinline void __hot finish_launch(const struct launch *launch)
{
	const volatile struct tt_launch_order *order = launch->orders;
	u32 what = launch->what, where = launch->where, stream = LAUNCH_STREAM(ORDER_SLOT(what));

	for (u32 left = launch->num_orders;;) {
		if (own_row - ORDER_FIRST_Y(where) < rows.tiles)
			order_row(order, what, where, 0);
		if (likely(!--left))
			break;
		order++;
		what = order->what;
		where = order->where;
		order_rows(order, where);
	}
	if (likely(!(what & ORDER_CANCEL))) {
		watches[stream].tiles = 1;
		start_watching(&watches[stream]);
	}
}

/* With @primed, its follower's first requests have been fired. */
HW_INLINE void launch_ended(struct watch *watch, u32 count, bool primed)
{
	u32 slot = watch->stream - LAUNCH_STREAM(0);
	struct launch *follower = &followers[slot];
	bool follows = follower->orders && count == COUNT_DONE;

	if (primed) {
		send_orders(&rows, NUM_NOCS, follower->orders, 0, true);
		primed_for = NULL;
	} else if (follows) {
		order_rows(follower->orders, follower->where);
	}
	link_send_here(&dispatcher, count == COUNT_DONE ? MSG_DONE : MSG_FAULTED, 0, slot, 0, 0);
	stop_watching(watch, last_seen);
	watch->tiles = count != COUNT_DONE;
	if (follows) {
		finish_launch(follower);
		follower->orders = NULL;
	}
}

/* The dispatcher cancels all of a queue's launches, having stopped their tiles. */
static void __cold cancel(u32 slot)
{
	volatile struct tt_launch_order *order = &shared->slot_orders[slot][0];
	struct watch *watch = &watches[LAUNCH_STREAM(slot)];
	bool unanswered = watch->tiles;

	for (u32 i = 0; i < NUM_SLOTS; i++) {
		if (followers[i].orders == order) {
			followers[i].orders = NULL;
			unanswered = true;
		}
	}
	forget(watch);
	if (unanswered)
		link_send_here(&dispatcher, MSG_DONE, 0, slot, 0, 0);

	order->what = ORDER_VALID | ORDER_CANCEL | slot << ORDER_SLOT_SHIFT;
	order->where = ORDER_TILES(0, 0, 0, TT_MAX_GRID - 1);
	l1_publish(&order->where);
}

HW_INLINE void obey(const struct message *message)
{
	u32 slot = message->word[0] & 0xff, after = message->word[2];
	struct launch launch = {
		.orders = shared->slot_orders[slot],
		.num_orders = message->word[0] >> 8,
	};

	if (unlikely(MESSAGE_TYPE(message->head) == MSG_CANCEL))
		cancel(slot);
	stream_set(LAUNCH_STREAM(slot), COUNT_DONE - message->word[1]);
	launch.what = launch.orders->what;
	launch.where = launch.orders->where;
	if (after != NUM_SLOTS && watches[LAUNCH_STREAM(after)].tiles) {
		followers[after] = launch;
		plan_rows(launch.where);
		primed_for = prime(&rows, launch.orders, 0, true) ? &watches[LAUNCH_STREAM(after)] :
								    NULL;
	} else {
		order_rows(launch.orders, launch.where);
		finish_launch(&launch);
	}
}

HW_INLINE void row_ended(struct watch *watch, u32 buffer)
{
	tell_root(buffer, LAUNCH_STREAM(watch->stream), watch->tiles);
	watch->tiles = 0;
	stop_watching(watch, last_seen);
}

/*
 * Go round the watches until one is due, which is returned with its count, or until @condition is
 * true. The next watch is looked up while the loads are under way.
 */
#define await_event(count, condition) ({				\
	struct watch *_before = last_seen, *_watch = _before->next;	\
	u32 _reg = _watch->reg;						\
									\
	for (;;) {							\
		struct watch *_after = _watch->next;			\
		bool _true;						\
									\
		count = reg_read(_reg);					\
		_true = (condition);					\
		_reg = _after->reg;					\
		if (count >= COUNT_DONE || _true)			\
			break;						\
		_before = _watch;					\
		_watch = _after;					\
	}								\
	last_seen = _before;						\
	_watch;								\
})

static noinline void __noreturn __hot serve_as_root(void)
{
	link_init(&dispatcher, LINK_SEQUENCER, LINK_SERVANT, own_node, 0);
	for (;;) {
		const volatile struct message *next = dispatcher.next;
		u32 count, tag = dispatcher.next_tag;
		struct watch *primed = primed_for, *watch = await_event(count, next->tag == tag);
		struct message message;

		if (likely(watch == primed && count == COUNT_DONE)) {
			fire_primed();
			launch_ended(watch, count, true);
		} else if (count < COUNT_DONE) {
			link_take(&dispatcher, &message);
			obey(&message);
		} else if (watch->stream >= LAUNCH_STREAM(0)) {
			launch_ended(watch, count, false);
		} else {
			row_ended(watch, 0);
		}
	}
}

/* It expects each order to be like the last: for the same tiles, and in the head lane. */
static noinline void __noreturn serve_row(u32 buffer)
{
	const u32 usual_mask = ORDER_VALID | ORDER_CANCEL | 7 << ORDER_LANE_SHIFT;

	for (u32 taken = FIRST_ORDER;; taken++) {
		volatile struct tt_launch_order *order =
			&shared->relay_orders[taken % RELAY_ORDERS];
		u32 usual = prime(&columns, order, lane_address(HEAD_LANE), false) ?
			    ORDER_VALID | HEAD_LANE << ORDER_LANE_SHIFT : 0;
		u32 key = columns.key, count, what, where;

		for (;;) {
			/* The order lands whole, so where is as new as the what read before it. */
			struct watch *watch = await_event(count, (what = order->what,
								  where = order->where, what));

			if (count < COUNT_DONE)
				break;
			row_ended(watch, buffer);
		}
		if (likely(!(((what & usual_mask) ^ usual) | ((where & COLUMNS_KEY) ^ key)))) {
			fire_primed();
			order_row(order, what, where, NUM_NOCS);
		} else {
			order_row(order, what, where, 0);
		}
		shared->relay_orders[(taken - ORDERS_IN_FLIGHT) % RELAY_ORDERS].what = 0;
	}
}

/* List the @count tiles at @positions along a ring of @size routers, where this tile is at @own. */
static void __cold survey(struct route *route, const u8 *positions, u32 count, u32 own, u32 size,
			  u32 shift)
{
	struct stop *stop = route->stops;

	for (u32 step = 1; step < size; step++) {
		for (u32 i = 0; i < count; i++) {
			if (positions[i] % size != (own + step) % size)
				continue;
			*stop++ = (struct stop){
				own_node + ((positions[i] - own) << shift), BIT(i),
				FIRST_ORDER * ORDER_SIZE
			};
			route->near += !nearer_noc(own, positions[i], size);
		}
	}
	route->key = ~0u;
	route->pairs_end = route->plan;
}

void __noreturn serve(void)
{
	u32 x = NOC_NODE_X(own_node), y = NOC_NODE_Y(own_node), root_node = dispatcher_node();

	while (params->noc_y[own_row] != y)
		own_row++;
	survey(&columns, params->noc_x, params->grid_width, x, NOC_GRID_WIDTH, 0);
	survey(&rows, params->noc_y, params->grid_height, y, NOC_GRID_HEIGHT, 6);

	for (u32 stream = 0; stream < NUM_STREAMS; stream++) {
		watches[stream].reg = STREAM_REG(stream, STREAM_COUNT);
		watches[stream].stream = stream;
		if (stream <= ROW_STREAM(NUM_SLOTS))
			stream_set(stream, stream < ROW_STREAM(NUM_SLOTS) ? COUNT_DONE : 0);
	}
	idle_watch->next = idle_watch;
	last_seen = idle_watch;

	for (u32 noc = 0; noc < NUM_NOCS; noc++) {
		reg_write(ORDER_BUFFER(noc) + NIU_CTRL, NIU_WRITE_POSTED);
		reg_write(ORDER_BUFFER(noc) + NIU_LENGTH, ORDER_SIZE);
		niu_set_targ(ORDER_BUFFER(noc), own_node, 0);
		niu_set_ret(ORDER_BUFFER(noc), own_node, 0);
	}
	if (own_node == root_node)
		serve_as_root();

	report_buffer = REPORT_BUFFER(noc_between(own_node, root_node));
	reg_write(report_buffer + NIU_CTRL, NIU_INLINE_POSTED);
	niu_set_targ(report_buffer, root_node, 0);
	niu_set_ret(report_buffer, own_node, 0);
	serve_row(report_buffer);
}
