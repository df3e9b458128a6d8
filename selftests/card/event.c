// SPDX-License-Identifier: GPL-2.0
/*
 * A timing wheel with one slot per cycle. Events beyond its reach wait in crates, each of which is
 * itself an event that unpacks them in time.
 */
#include "event.h"

#define SLOTS 4096
#define WORDS (SLOTS / 64)
#define CRATES 256
#define CRATE_CYCLES (SLOTS / 2)

/* A lone busy tile returns this often, so that the host gets its turn. */
#define LONGEST_TURN 2048

struct crate {
	struct event unpack;
	struct event contents;
};

struct timeline timeline;

static struct crate crates[CRATES];
static struct event slots[SLOTS];
static uint64_t used_slots[WORDS];
static uint64_t used_words;

static void unpack_crate(struct event *unpack)
{
	struct event *contents = &container_of(unpack, struct crate, unpack)->contents;

	while (contents->next != contents) {
		struct event *event = event_pop(contents);

		event_schedule(event, event->time);
	}
}

void events_init(void)
{
	for (unsigned int i = 0; i < CRATES; i++) {
		crates[i].unpack = (struct event){ .run = unpack_crate };
		event_list_init(&crates[i].contents);
	}
	for (unsigned int i = 0; i < SLOTS; i++)
		event_list_init(&slots[i]);
	memset(used_slots, 0, sizeof(used_slots));
	used_words = 0;
	timeline = (struct timeline){};
}

/* A crate beyond the wheel's reach goes into the farthest slot, and is placed again from there. */
static void place(struct event *event)
{
	unsigned int slot = min64(event->time, timeline.now + SLOTS - 1) % SLOTS;

	event_link_after(event, slots[slot].prev);
	used_slots[slot / 64] |= 1ULL << slot % 64;
	used_words |= 1ULL << slot / 64;
}

/*
 * A crate is unpacked just as its cycles come within the wheel's reach. What is beyond the last
 * crate goes into that one, and is packed again.
 */
static void pack(struct event *event)
{
	uint64_t last = timeline.now / CRATE_CYCLES + CRATES - 2;
	uint64_t index = min64(event->time / CRATE_CYCLES, last);
	struct crate *crate = &crates[index % CRATES];

	event_link_after(event, crate->contents.prev);
	if (!crate->unpack.next) {
		crate->unpack.time = (index - 1) * CRATE_CYCLES;
		place(&crate->unpack);
	}
}

void event_schedule(struct event *event, uint64_t time)
{
	time = max64(time, timeline.now);
	event->time = time;
	if (likely(time / CRATE_CYCLES <= timeline.now / CRATE_CYCLES + 1))
		place(event);
	else
		pack(event);
	timeline.horizon = min64(timeline.horizon, time + LOOKAHEAD);
	timeline.limit = min64(timeline.limit, timeline.horizon);
}

void event_cancel(struct event *event)
{
	size_t slot = ((uintptr_t)event->next - (uintptr_t)slots) / sizeof(slots[0]);

	if (!event->next)
		return;
	if (event->next == event->prev && slot < SLOTS) {
		used_slots[slot / 64] &= ~(1ULL << slot % 64);
		if (!used_slots[slot / 64])
			used_words &= ~(1ULL << slot / 64);
	}
	event_unlink(event);
}

bool events_pending(void)
{
	return used_words;
}

/* The cycle of the first slot in use, of which there must be one. */
static uint64_t first_due(void)
{
	unsigned int slot = timeline.now % SLOTS, word = slot / 64;
	uint64_t ahead = used_slots[word] >> slot % 64;

	if (ahead)
		return timeline.now + __builtin_ctzll(ahead);
	ahead = used_words & (~1ULL << word);
	word = __builtin_ctzll(ahead ?: used_words);
	return timeline.now + (word * 64 + __builtin_ctzll(used_slots[word]) - slot) % SLOTS;
}

/* Returns false if nothing is due up to and including @until. */
bool event_run_next(uint64_t until)
{
	struct event *event;
	uint64_t due;

	if (!used_words)
		return false;
	due = first_due();
	if (due > until)
		return false;

	timeline.now = due;
	event = slots[due % SLOTS].next;
	event_cancel(event);
	if (unlikely(event->time > due)) {
		place(event);
		return true;
	}

	timeline.horizon = min64(until, due + LONGEST_TURN);
	if (used_words)
		timeline.horizon = min64(timeline.horizon, first_due() + LOOKAHEAD);
	event->run(event);
	return true;
}

void events_run_until(uint64_t time)
{
	while (event_run_next(time))
		;
	timeline.now = max64(timeline.now, time);
}
