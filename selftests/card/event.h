/* SPDX-License-Identifier: GPL-2.0 */
/* The card's time, in AICLK cycles, and what is due when. */
#ifndef CARD_EVENT_H
#define CARD_EVENT_H

#include "util.h"

/* Nothing that happens outside a tile can affect it sooner than this. */
#define LOOKAHEAD 30

struct event {
	struct event *next, *prev;
	uint64_t time;
	void (*run)(struct event *event);
};

/**
 * struct timeline - how far things have run, and may run
 * @now: every event before this cycle has run
 * @horizon: the running tile can hear nothing new from outside until after this cycle
 * @limit: the running core is the only thing in its tile to act until after this cycle
 */
struct timeline {
	uint64_t now;
	uint64_t horizon;
	uint64_t limit;
};

extern struct timeline timeline;

static inline void event_list_init(struct event *head)
{
	head->next = head;
	head->prev = head;
}

static inline void event_link_after(struct event *event, struct event *prev)
{
	event->prev = prev;
	event->next = prev->next;
	prev->next->prev = event;
	prev->next = event;
}

static inline void event_unlink(struct event *event)
{
	event->prev->next = event->next;
	event->next->prev = event->prev;
	event->next = NULL;
}

/* Takes the first event off a list that is not empty. */
static inline struct event *event_pop(struct event *head)
{
	struct event *event = head->next;

	head->next = event->next;
	event->next->prev = head;
	event->next = NULL;
	return event;
}

void events_init(void);
void event_schedule(struct event *event, uint64_t time);
void event_cancel(struct event *event);
bool event_run_next(uint64_t until);
void events_run_until(uint64_t time);
bool events_pending(void);

#endif
