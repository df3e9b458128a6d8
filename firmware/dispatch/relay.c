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
#define ORDER_SIZE		sizeof(struct tt_launch_order)

_Static_assert(NUM_SLOTS * (TT_MAX_GROUP + 1) + ORDERS_IN_FLIGHT < RELAY_ORDERS, "");

/* A tile to send to. A list of them is in the order of sending, and takes the NoCs in turn. */
struct stop {
	u32 buffer;
	u32 node;
	u32 bit;		/* of its row or column */
	u32 orders;		/* of a relay: how many it has been sent */
};

/* A counter that has not yet reached COUNT_DONE. They form a ring. */
struct watch {
	struct watch *next;
	u32 reg;
	u32 stream;
	u32 tiles;		/* a row's: how many it counts. The sequencer's: 1 while running */
};

/* A launch that waits for another. */
struct follower {
	u32 launch;		/* as in MSG_LAUNCH, or 0 */
	u32 tiles;
};

static struct stop columns[TT_MAX_GRID + 1], rows[TT_MAX_GRID + 1];
static struct watch watches[NUM_STREAMS];
static struct watch *last_seen;
static struct follower followers[NUM_SLOTS];
static struct link dispatcher;
static u32 own_row, root_node, report_buffer, orders_taken;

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

HW_INLINE void tell_root(u32 stream, u32 addend)
{
	u32 reg = STREAM_REG(stream, STREAM_ADD);

	if (!report_buffer) {
		reg_write(reg, STREAM_ADDEND(addend));
		return;
	}
	niu_wait(report_buffer);
	reg_write(report_buffer + NIU_TARG_LO, reg);
	reg_write(report_buffer + NIU_DATA, STREAM_ADDEND(addend));
	niu_fire(report_buffer);
}

HW_INLINE void send_order(const struct stop *stop, const volatile void *src,
			  const volatile void *dst)
{
	u32 buffer = stop->buffer;

	niu_wait(buffer);
	reg_write(buffer + NIU_TARG_LO, (u32)src);
	reg_write(buffer + NIU_RET_LO, (u32)dst);
	niu_move_ret(buffer, stop->node);
	niu_fire(buffer);
}

/* The bits from @first to @last. */
static inline u32 span(u32 first, u32 last)
{
	return (2u << last) - BIT(first);
}

static void __cold cancel_row(u32 slot)
{
	forget(&watches[ROW_STREAM(slot)]);
	stream_set(ROW_STREAM(slot), COUNT_DONE);
	tell_root(ANSWER_STREAM, 1);
}

static void __hot order_row(const volatile struct tt_launch_order *order, u32 what, u32 where)
{
	u32 mask = span(ORDER_FIRST_X(where), ORDER_LAST_X(where));
	u32 lane = WORKER_MAILBOX + offsetof(struct tt_mailbox, launches) +
		   ORDER_LANE(what) * ORDER_SIZE;
	u32 stream = ROW_STREAM(ORDER_SLOT(what)), tiles;
	struct watch *watch = &watches[stream];

	if (unlikely(what & ORDER_CANCEL)) {
		cancel_row(ORDER_SLOT(what));
		return;
	}
	for (const struct stop *stop = columns; stop->bit; stop++)
		if (stop->bit & mask)
			send_order(stop, order, (void *)lane);

	/* Reports may have come already, and members of a group share the slot. So add. */
	tiles = __builtin_popcount(mask);
	reg_write(STREAM_REG(stream, STREAM_ADD), STREAM_ADDEND(-tiles & STREAM_COUNT_MASK));
	if (!watch->tiles)
		start_watching(watch);
	watch->tiles += tiles;
}

static void __hot order_rows(const volatile struct tt_launch_order *order)
{
	u32 where = order->where, what = order->what;
	u32 mask = span(ORDER_FIRST_Y(where), ORDER_LAST_Y(where));

	for (struct stop *stop = rows; stop->bit; stop++)
		if (stop->bit & mask)
			send_order(stop, order,
				   &shared->relay_orders[stop->orders++ % RELAY_ORDERS]);
	if (mask & BIT(own_row))
		order_row(order, what, where);
}

static void __hot launch(u32 launch, u32 tiles)
{
	u32 slot = launch & 0xff;
	struct watch *watch = &watches[LAUNCH_STREAM(slot)];

	stream_set(LAUNCH_STREAM(slot), COUNT_DONE - tiles);
	for (u32 i = 0; i < launch >> 8; i++)
		order_rows(&shared->slot_orders[slot][i]);
	watch->tiles = 1;
	start_watching(watch);
}

static void __hot launch_ended(struct watch *watch, u32 count)
{
	u32 slot = watch->stream - LAUNCH_STREAM(0);
	struct follower *follower = &followers[slot];

	if (unlikely(count != COUNT_DONE)) {
		link_send(&dispatcher, MSG_FAULTED, 0, slot, 0, 0);
		return;
	}
	watch->tiles = 0;
	link_send(&dispatcher, MSG_DONE, 0, slot, 0, 0);
	if (follower->launch) {
		launch(follower->launch, follower->tiles);
		follower->launch = 0;
	}
}

/* The dispatcher cancels all of a queue's launches, having stopped their tiles. */
static void __cold cancel(u32 slot)
{
	volatile struct tt_launch_order *order = &shared->slot_orders[slot][0];
	struct watch *watch = &watches[LAUNCH_STREAM(slot)];
	bool unanswered = watch->tiles;

	for (u32 i = 0; i < NUM_SLOTS; i++) {
		if (followers[i].launch && (followers[i].launch & 0xff) == slot) {
			followers[i].launch = 0;
			unanswered = true;
		}
	}
	forget(watch);
	if (unanswered)
		link_send(&dispatcher, MSG_DONE, 0, slot, 0, 0);

	order->what = ORDER_VALID | ORDER_CANCEL | slot << ORDER_SLOT_SHIFT;
	order->where = ORDER_TILES(0, 0, 0, TT_MAX_GRID - 1);
	l1_publish(&order->where);
	order_rows(order);
}

static void __hot obey(const struct message *message)
{
	u32 after = message->word[2];

	if (unlikely(MESSAGE_TYPE(message->head) == MSG_CANCEL))
		cancel(message->word[0]);
	else if (after != NUM_SLOTS && watches[LAUNCH_STREAM(after)].tiles)
		followers[after] = (struct follower){ message->word[0], message->word[1] };
	else
		launch(message->word[0], message->word[1]);
}

HW_INLINE void row_ended(struct watch *watch)
{
	tell_root(LAUNCH_STREAM(watch->stream), watch->tiles);
	watch->tiles = 0;
}

/* Go round the watches until one is due or until *@word & @mask is @value. Returns the count. */
HW_INLINE u32 await_event(const volatile u32 *word, u32 mask, u32 value)
{
	struct watch *before = last_seen;

	for (;;) {
		struct watch *watch = before->next;
		u32 count = reg_read(watch->reg), seen = *word;

		if (count >= COUNT_DONE || (seen & mask) == value) {
			last_seen = before;
			return count;
		}
		before = watch;
	}
}

static void __noreturn __hot noinline serve_as_root(void)
{
	link_init(&dispatcher, LINK_SEQUENCER, LINK_SERVANT, own_node, 0);
	for (;;) {
		u32 count = await_event(&link_next(&dispatcher)->head, 0xffff0000,
					link_tag(dispatcher.taken));
		struct watch *watch = last_seen->next;
		struct message message;

		if (count < COUNT_DONE) {
			if (link_receive(&dispatcher, &message))
				obey(&message);
			continue;
		}
		stop_watching(watch, last_seen);
		if (watch->stream >= LAUNCH_STREAM(0))
			launch_ended(watch, count);
		else
			row_ended(watch);
	}
}

static void __noreturn __hot noinline serve_row(void)
{
	for (;;) {
		volatile struct tt_launch_order *order =
			&shared->relay_orders[orders_taken % RELAY_ORDERS];

		if (await_event(&order->what, ORDER_VALID, ORDER_VALID) >= COUNT_DONE) {
			struct watch *watch = last_seen->next;

			row_ended(watch);
			stop_watching(watch, last_seen);
			continue;
		}
		order_row(order, order->what, order->where);
		shared->relay_orders[(orders_taken++ - ORDERS_IN_FLIGHT) % RELAY_ORDERS].what = 0;
	}
}

/*
 * List the @count tiles at @positions along a ring of @size routers, in which this tile is at @own.
 * Each NoC gets the half that is nearer by it, and sends to the farthest first.
 */
static void __cold plan(struct stop *stops, const u8 *positions, u32 count, u32 own, u32 size,
			u32 shift)
{
	struct stop ring[TT_MAX_GRID];
	u32 found = 0, half;

	for (u32 step = 1; step < size; step++)
		for (u32 i = 0; i < count; i++)
			if (positions[i] == (own + step) % size)
				ring[found++] = (struct stop){
					.node = own_node + ((positions[i] - own) << shift),
					.bit = BIT(i),
					.orders = -ORDERS_IN_FLIGHT / 8,
				};

	half = (found + 1) / 2;
	for (u32 i = 0; i < found; i++) {
		stops[i] = ring[i % 2 ? half + i / 2 : half - 1 - i / 2];
		stops[i].buffer = ORDER_BUFFER(i % 2);
	}
}

void __noreturn serve(void)
{
	u32 x = NOC_NODE_X(own_node), y = NOC_NODE_Y(own_node);

	while (params->noc_y[own_row] != y)
		own_row++;
	root_node = dispatcher_node();
	plan(columns, params->noc_x, params->grid_width, x, NOC_GRID_WIDTH, 0);
	plan(rows, params->noc_y, params->grid_height, y, NOC_GRID_HEIGHT, 6);
	orders_taken = rows[0].orders;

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
	serve_row();
}
