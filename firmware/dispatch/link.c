// SPDX-License-Identifier: MIT
/* The parts of a link that are not on every message's path. */
#include "link.h"

/* @buffer is the command buffer through which it reaches @peer. */
void link_init(struct link *link, enum link_id id, enum link_end end, u32 peer, u32 buffer)
{
	link->out = &shared->channels[id][end];
	link->in = &shared->channels[id][!end];
	link->sent = LINK_FIRST_COUNT;
	link_expect(link, LINK_FIRST_COUNT);
	link->credit = LINK_FIRST_COUNT;
	link->peer = peer == own_node ? 0 : peer;
	link->buffer = buffer;
	/* The peer pays for nothing until this end has sent something. */
	link->out->credit = LINK_FIRST_COUNT;
}

/* Copy words that were just stored to the same address on the peer's tile. */
noinline void link_push(const struct link *link, const volatile void *words, u32 size)
{
	l1_publish((const volatile u8 *)words + size - 4);
	noc_write(link->buffer, NIU_WRITE_POSTED, (u32)words, link->peer, (u32)words, size);
}

/* Give credit for every message taken so far. */
noinline void link_pay(struct link *link)
{
	link->in->credit = (link->taken & ~CREDIT_TERMINATED) | link->terminated;
	if (link->peer)
		link_push(link, &link->in->credit, sizeof(link->in->credit));
}

void link_terminate(struct link *link)
{
	link->terminated = CREDIT_TERMINATED;
	link_pay(link);
}
