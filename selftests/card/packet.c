// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a packet, as a chain of steps. A step that touches a Tensix tile is an event of that
 * tile; all others are events of the card.
 */
#include <stdlib.h>

#include "noc.h"
#include "tile.h"

/* The longest delay by which a packet is held back so that others may pass it. */
#define JITTER_MAX 48

/* Only this much of a write lands whole. */
#define UNIT 16

/*
 * Full buffers along the way hold an NIU back when it has this many bytes of reads unanswered. A
 * short read fills them too, and so counts as a long one.
 */
#define READING_MAX (512 * 1024)
#define READ_WEIGHT_MIN 2048

/*
 * They also hold it back when this many of its packets are on their way, with a multicast's copies
 * and the answers. Else a kernel that outruns its receiver would fill the host's memory.
 */
#define PACKETS_MAX 2048

#define SIZE_CLASSES 33

static struct packet *free_packets;
static struct payload *free_payloads[SIZE_CLASSES];

/* Packets that an injected fault holds up, oldest first. */
static struct event stalled = { .next = &stalled, .prev = &stalled };

static struct payload *payload_get(uint32_t size)
{
	unsigned int size_class = size <= 64 ? 6 : 32 - __builtin_clz(size - 1);
	struct payload *payload = free_payloads[size_class];

	if (payload)
		free_payloads[size_class] = payload->next_free;
	else
		payload = must(malloc(sizeof(*payload) + (1ULL << size_class)));
	payload->users = 1;
	payload->size_class = size_class;
	return payload;
}

static void drop_payload(struct packet *packet)
{
	struct payload *payload = packet->payload;

	if (payload && !--payload->users) {
		payload->next_free = free_payloads[payload->size_class];
		free_payloads[payload->size_class] = payload;
	}
	packet->payload = NULL;
}

/* The packet's next step is @step, which happens at @where. */
static void proceed(struct packet *packet, const struct node *where, uint64_t time,
		    void (*step)(struct packet *packet, uint64_t time))
{
	packet->step = step;
	if (where->tile)
		tile_schedule(where->tile, &packet->event, time);
	else
		event_schedule(&packet->event, time);
}

static void start(struct packet *packet, uint64_t time);

static void retry_held_back(struct niu *niu, uint64_t time)
{
	if (niu->held_back)
		proceed(niu->queue[0], niu->tile->node, time, start);
	niu->held_back = false;
}

static void packet_free(struct packet *packet)
{
	struct niu *niu = packet->resets == card.resets ? packet->niu : NULL;

	if (niu && niu->packets-- == PACKETS_MAX)
		retry_held_back(niu, max64(timeline.now + LOOKAHEAD, niu->tile->time));
	drop_payload(packet);
	packet->event.prev = (struct event *)free_packets;
	free_packets = packet;
}

static bool is_stalled(const struct packet *packet)
{
	if (card.faults[FAULT_HANG_NOC] || card.faults[FAULT_DISAPPEAR])
		return true;
	return card.faults[FAULT_STALL_DMA] && packet->target->kind == NODE_PCIE &&
	       packet->sent != NEVER;
}

static void packet_run(struct event *event)
{
	struct packet *packet = container_of(event, struct packet, event);

	if (unlikely(packet->resets != card.resets && packet->niu))
		packet_free(packet);
	else if (unlikely(is_stalled(packet)))
		event_link_after(event, stalled.prev);
	else
		packet->step(packet, event->time);
}

static struct packet *packet_copy(const struct packet *from)
{
	struct packet *packet = free_packets;

	if (packet)
		free_packets = (struct packet *)packet->event.prev;
	else
		packet = must(malloc(sizeof(*packet)));
	*packet = *from;
	packet->event.run = packet_run;
	packet->resets = card.resets;
	if (packet->niu)
		packet->niu->packets++;
	if (packet->payload)
		packet->payload->users++;
	return packet;
}

/* Now and then, a delay. */
uint32_t noc_jitter(void)
{
	uint64_t random = card_random();

	if (bits(random, 31, 0) * 100ULL >> 32 >= card.options.reorder_percent)
		return 0;
	return 1 + (random >> 32) % JITTER_MAX;
}

static struct node *sender(const struct packet *packet)
{
	return packet->niu->tile->node;
}

static uint64_t flight(const struct packet *packet, const struct node *from, const struct node *to)
{
	return card.chip.timing.ends +
	       card.chip.timing.hop * route_hops(packet->niu->noc, from, to);
}

/* Returns when @niu takes a header that arrives at @time and holds it for @cycles. */
static uint64_t receive(struct niu *niu, uint64_t time, unsigned int cycles)
{
	time = max64(time, niu->receive_free);
	niu->receive_free = time + cycles;
	return time;
}

/*
 * Picks the units at the end of a packet that land first, so that a flag there proves nothing.
 * Returns by how many cycles they lead: never enough to pass the packet before.
 */
static uint64_t tear(struct packet *packet, uint64_t addr, uint64_t flight_time)
{
	uint32_t first = UNIT - addr % UNIT;

	packet->early = 0;
	if (packet->size <= first || !card.options.reorder_percent)
		return 0;
	packet->early = packet->size - first - (packet->size - first - 1) / (2 * UNIT) * UNIT;
	return min64(noc_link_cycles(packet->size) - 1, flight_time - card.chip.timing.ends);
}

static bool land_early(struct packet *packet, struct node *node, uint64_t addr, uint64_t time)
{
	uint32_t rest = packet->size - packet->early;

	return noc_write_target(packet->origin, node, addr + rest, packet->payload->bytes + rest,
				packet->early, time);
}

/* Responses */

static void complete(struct packet *packet, uint64_t time)
{
	static const enum niu_counter counter[] = {
		[PACKET_READ] = NIU_READ_RESPONSES,
		[PACKET_ATOMIC] = NIU_ATOMIC_RESPONSES,
		[PACKET_WRITE] = NIU_WRITE_ACKS,
		[PACKET_INLINE] = NIU_WRITE_ACKS,
	};
	struct niu *niu = packet->niu;
	uint32_t *outstanding = &niu->counters[NIU_OUTSTANDING + packet->id];

	if (packet->kind == PACKET_READ) {
		noc_write_target(packet->origin, sender(packet), packet->local,
				 packet->payload->bytes, packet->size - packet->early, time);
		niu->reading -= max64(packet->size, READ_WEIGHT_MIN);
		retry_held_back(niu, time);
	} else if (packet->kind == PACKET_ATOMIC) {
		noc_write_target(packet->origin, sender(packet), packet->local, &packet->value, 4,
				 time);
	}
	niu->counters[counter[packet->kind]]++;
	*outstanding = (uint8_t)(*outstanding - 1);
	tile_registers_changed(niu->tile, time);
	packet_free(packet);
}

static void response_lands_early(struct packet *packet, uint64_t time)
{
	land_early(packet, sender(packet), packet->local, time);
	proceed(packet, sender(packet), packet->departure, complete);
}

static void acknowledgment_arrives(struct packet *packet, uint64_t time)
{
	uint64_t taken = receive(packet->niu, time, 1);

	if (taken > time)
		proceed(packet, sender(packet), taken, complete);
	else
		complete(packet, time);
}

static void acknowledge(struct packet *packet, uint64_t time)
{
	if (!packet->acknowledged) {
		packet_free(packet);
		return;
	}
	drop_payload(packet);
	time += noc_link_cycles(0) + flight(packet, packet->target, sender(packet));
	proceed(packet, sender(packet), time, acknowledgment_arrives);
}

/* Requests at their target. One that is refused is still answered, to spare its NIU's counts. */

static void serve_read(struct packet *packet, uint64_t time)
{
	uint64_t flight_time = flight(packet, packet->target, sender(packet)), lead;
	uint32_t cycles = noc_link_cycles(packet->size);

	packet->payload = payload_get(packet->size);
	if (!noc_read_target(packet->origin, packet->target, packet->addr, packet->payload->bytes,
			     packet->size, time))
		garbage_fill(packet->payload->bytes, packet->size);
	time = route_unicast(packet->niu->noc, packet->target, sender(packet), cycles, cycles,
			     time);
	time += cycles + flight_time + noc_jitter();
	lead = tear(packet, packet->local, flight_time);
	packet->departure = time;
	proceed(packet, sender(packet), time - lead,
		packet->early ? response_lands_early : complete);
}

static void serve_atomic(struct packet *packet, uint64_t time)
{
	uint32_t old = get32(packet->target->tile->l1 + packet->addr), sum = old + packet->value;

	noc_write_target(packet->origin, packet->target, packet->addr, &sum, 4, time);
	packet->value = old;
	acknowledge(packet, time);
}

static void serve_write(struct packet *packet, uint64_t time)
{
	const void *data = packet->payload ? (void *)packet->payload->bytes : &packet->value;

	noc_write_target(packet->origin, packet->target, packet->addr, data,
			 packet->size - packet->early, time);
	acknowledge(packet, time);
}

static void write_lands_early(struct packet *packet, uint64_t time)
{
	land_early(packet, packet->target, packet->addr, time);
	proceed(packet, packet->target, packet->departure, serve_write);
}

/* A register write or an atomic. */
static bool is_word(const struct packet *packet)
{
	if (noc_target_is_register(packet->target, packet->addr))
		return packet->kind != PACKET_READ;
	return packet->kind == PACKET_ATOMIC;
}

static void word_arrives(struct packet *packet, uint64_t time)
{
	uint64_t taken = receive(&packet->target->tile->nius[packet->niu->noc], time,
				 card.chip.timing.register_hold);

	packet->step = packet->kind == PACKET_ATOMIC ? serve_atomic : serve_write;
	if (taken > time)
		proceed(packet, packet->target, taken, packet->step);
	else
		packet->step(packet, time);
}

static void land_write(struct packet *packet, uint64_t time, uint64_t flight_time)
{
	uint64_t lead = tear(packet, packet->addr, flight_time);

	packet->departure = time;
	proceed(packet, packet->target, time - lead,
		packet->early ? write_lands_early : serve_write);
}

static void arrives_at_dram(struct packet *packet, uint64_t time)
{
	bool read = packet->kind == PACKET_READ;

	time = dram_serve(packet->target, packet->niu->noc, read, packet->addr, packet->size, time);
	if (read)
		proceed(packet, packet->target, time + 1, serve_read);
	else
		land_write(packet, time, card.chip.timing.ends + card.chip.timing.dram_latency);
}

static void arrives_at_pcie(struct packet *packet, uint64_t time)
{
	if (packet->kind == PACKET_READ) {
		time = pcie_serve_read(packet->size,
				       route_round_trip(sender(packet), packet->target), time);
		proceed(packet, packet->target, time, serve_read);
		return;
	}
	/* The controller acknowledges; that says nothing of host memory. */
	if (packet->acknowledged)
		acknowledge(packet_copy(packet), time + card.chip.timing.pcie_ack);
	packet->acknowledged = false;
	time = pcie_serve_write(packet->addr, packet->size, packet->sent, time);
	proceed(packet, packet->target, time, serve_write);
}

/* Requests at their sender */

static void travel(struct packet *packet)
{
	struct node *target = packet->target;
	uint64_t flight_time = flight(packet, sender(packet), target);
	uint64_t time = packet->departure + flight_time;

	if (target->kind == NODE_DRAM)
		proceed(packet, target, time, arrives_at_dram);
	else if (target->kind == NODE_PCIE)
		proceed(packet, target, time, arrives_at_pcie);
	else if (packet->kind == PACKET_READ)
		proceed(packet, target, time, serve_read);
	else if (is_word(packet))
		proceed(packet, target, time, word_arrives);
	else
		land_write(packet, time, flight_time);
}

static unsigned int list_receivers(const struct packet *packet, struct node **receivers)
{
	return grid_rectangle(packet->niu->noc, packet->start, packet->target, receivers);
}

/* The source is read as late as the hardware may read it. */
static void source_is_read(struct packet *packet, uint64_t time)
{
	struct node *receivers[GRID_MAX * GRID_MAX];
	struct niu *niu = packet->niu;

	packet->payload = payload_get(packet->size);
	memcpy(packet->payload->bytes, niu->tile->l1 + packet->local, packet->size);
	niu->counters[NIU_OUTGOING + packet->id]--;
	tile_registers_changed(niu->tile, time);

	if (!packet->start) {
		travel(packet);
		return;
	}
	for (unsigned int i = 0, count = list_receivers(packet, receivers); i < count; i++) {
		packet->target = receivers[i];
		if (receivers[i] != sender(packet) || packet->includes_sender)
			travel(packet_copy(packet));
	}
	packet_free(packet);
}

/* One round trip to the farthest receiver. */
static uint64_t reservation_time(const struct packet *packet)
{
	struct node *receivers[GRID_MAX * GRID_MAX];
	uint64_t longest = 0;

	for (unsigned int i = 0, count = list_receivers(packet, receivers); i < count; i++)
		longest = max64(longest, route_round_trip(sender(packet), receivers[i]));
	return longest;
}

/* Returns when the request begins to leave. */
static uint64_t find_way(const struct packet *packet, uint32_t cycles, uint64_t time)
{
	unsigned int noc = packet->niu->noc;
	uint32_t hold = is_word(packet) ? card.chip.timing.register_hold : cycles;

	if (packet->start)
		return route_multicast(noc, sender(packet), packet->start, packet->target, cycles,
				       time, packet->reserves_path ? reservation_time(packet) : 0);
	if (packet->kind == PACKET_WRITE && packet->target->kind == NODE_DRAM)
		time = dram_admit_write(packet->target, packet->addr, packet->size, time);
	if (packet->kind == PACKET_WRITE && packet->target->kind == NODE_PCIE)
		time = pcie_admit_write(packet->size, time);
	return route_unicast(noc, sender(packet), packet->target, cycles, hold, time);
}

/*
 * Adds a seeded delay to @time, within the order that a static VC promises. Requests arrive in
 * order, but a write may take a while to reach memory. Meanwhile a register write can pass it, and
 * so can an atomic or a write of less than a flit to other bytes of L1.
 */
static uint64_t reorder(const struct packet *packet, uint32_t cycles, uint64_t time)
{
	struct vc_order *order = &packet->niu->vcs[packet->vc];
	uint64_t end = packet->addr + packet->size;
	bool plain_write = (packet->kind == PACKET_WRITE || packet->kind == PACKET_INLINE) &&
			   !noc_target_is_register(packet->target, packet->addr);

	if (!packet->static_vc)
		return time + noc_jitter();

	time = max64(time + (plain_write ? 0 : noc_jitter()), order->arrived + cycles);
	order->arrived = time;
	if (time >= order->written + cycles) {
		order->first = UINT64_MAX;
		order->end = 0;
	}
	if (plain_write)
		time += noc_jitter();
	if (packet->kind == PACKET_READ || packet->target->kind != NODE_TENSIX ||
	    packet->size >= card.chip.flit_size ||
	    (packet->addr < order->end && end > order->first))
		time = max64(time, order->written + cycles);

	if (plain_write) {
		order->written = max64(order->written, time);
		order->first = min64(order->first, packet->addr);
		order->end = max64(order->end, end);
	} else if (packet->kind == PACKET_READ || packet->kind == PACKET_ATOMIC) {
		order->arrived = time;
	}
	return time;
}

static void count_sent(const struct packet *packet)
{
	uint32_t *counters = packet->niu->counters;

	if (packet->kind == PACKET_ATOMIC)
		counters[NIU_POSTED_ATOMICS_SENT] += !packet->acknowledged;
	else if (packet->kind != PACKET_READ)
		counters[packet->acknowledged ? NIU_NONPOSTED_WRITES_SENT :
						NIU_POSTED_WRITES_SENT]++;
}

/* The request at the head of its NIU's queue is accepted. */
static void start(struct packet *packet, uint64_t time)
{
	const struct chip_timing *timing = &card.chip.timing;
	uint32_t cycles = noc_link_cycles(packet->kind == PACKET_WRITE ? packet->size : 0);
	uint32_t interval =
		timing->request_interval + packet->size * timing->request_interval_per_kib / 1024;
	struct niu *niu = packet->niu;

	niu->held_back = niu->packets >= PACKETS_MAX ||
			 (packet->kind == PACKET_READ && niu->reading >= READING_MAX);
	if (niu->held_back)
		return;
	if (packet->kind == PACKET_READ)
		niu->reading += max64(packet->size, READ_WEIGHT_MIN);
	packet->sent = find_way(packet, cycles, time);
	packet->departure = reorder(packet, cycles, packet->sent + cycles);
	niu->send_free = packet->sent + max64(cycles, interval);
	niu->busy[packet->buffer] = 0;
	count_sent(packet);
	tile_registers_changed(niu->tile, time);

	if (--niu->queued) {
		memmove(niu->queue, niu->queue + 1, sizeof(niu->queue) - sizeof(struct packet *));
		proceed(niu->queue[0], sender(packet), niu->send_free, start);
	}
	if (packet->kind == PACKET_WRITE)
		proceed(packet, sender(packet), packet->sent + cycles, source_is_read);
	else
		travel(packet);
}

/* Takes over a valid request that was fired at @time. */
void noc_send(const struct packet *request, uint64_t time)
{
	struct packet *packet = packet_copy(request);
	struct niu *niu = packet->niu;

	card.stats[STAT_PACKETS]++;
	packet->sent = NEVER;
	niu->busy[packet->buffer] = 1;
	niu->queue[niu->queued++] = packet;
	if (niu->queued > 1)
		return;
	if (niu->send_free > time)
		proceed(packet, sender(packet), niu->send_free, start);
	else
		start(packet, time);
}

void noc_host_write(struct node *target, uint64_t addr, const void *buf, uint32_t size,
		    uint64_t time)
{
	struct packet *packet = packet_copy(&(struct packet){
		.kind = PACKET_WRITE,
		.target = target,
		.addr = addr,
		.size = size,
	});

	packet->payload = payload_get(size);
	memcpy(packet->payload->bytes, buf, size);
	proceed(packet, target, time, serve_write);
}

/* Takes a packet off the list of those stalled, and frees it if a reset has overtaken it. */
static struct packet *next_stalled(void)
{
	while (stalled.next != &stalled) {
		struct packet *packet = container_of(event_pop(&stalled), struct packet, event);

		if (packet->resets == card.resets)
			return packet;
		packet_free(packet);
	}
	return NULL;
}

/* They go on where they stopped, in the order in which they stopped. */
void noc_release_stalled(void)
{
	struct packet *packet;

	while ((packet = next_stalled()))
		event_schedule(&packet->event, timeline.now);
}

/* Packets on their way are dropped at their next step, but those in a queue have none. */
void noc_reset(void)
{
	for (unsigned int i = 0; i < tile_count * NOCS; i++) {
		struct niu *niu = &tiles[i / NOCS].nius[i % NOCS];

		while (niu->queued > (niu->held_back ? 0 : 1))
			packet_free(niu->queue[--niu->queued]);
	}
	next_stalled();
	route_reset();
}

void noc_exit(void)
{
	/* With the cores held and every packet outdated, the events soon run out. */
	memset(card.faults, 0, sizeof(card.faults));
	card_reset_tensix();
	card.faults[FAULT_DISAPPEAR] = 1;
	events_run_until(NEVER - 1);
	card.faults[FAULT_DISAPPEAR] = 0;
	card.resets++;
	next_stalled();

	for (struct packet *packet; (packet = free_packets); free(packet))
		free_packets = (struct packet *)packet->event.prev;
	for (unsigned int i = 0; i < SIZE_CLASSES; i++)
		for (struct payload *payload; (payload = free_payloads[i]); free(payload))
			free_payloads[i] = payload->next_free;
}
