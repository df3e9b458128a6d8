/* SPDX-License-Identifier: MIT */
/* The memory of a link between two cores; link.h says how it is used. */
#ifndef TT_DISPATCH_CHANNEL_H
#define TT_DISPATCH_CHANNEL_H

#include <abi/types.h>

#define CREDIT_TERMINATED	(1u << 31)
#define LINK_MESSAGES		256

/* One unit, so it lands whole. */
struct message {
	u32 word[3];
	union {
		u32 head;	/* tag << 16 | queue << 8 | type */
		struct {
			u16 subject;
			u16 tag;
		};
	};
};

/* One direction of a link. It is at the same address on the tiles at both ends. */
struct channel {
	struct message messages[LINK_MESSAGES];
	u32 credit;
	u32 pad[3];
};

enum link_id {
	LINK_PREFETCHER,
	LINK_COMPLETER,
	LINK_SEQUENCER,
	LINK_FEEDER,
	LINK_COPIER,
	LINK_MOVER,		/* and one more for each further mover */
};

enum link_end {
	LINK_MASTER,
	LINK_SERVANT,
};

/* From SERVICE_SHARED, of the channel on which the link's end @sender sends. */
#define CHANNEL_OFFSET(link, sender)	((2 * (link) + (sender)) * sizeof(struct channel))

#endif
