/* SPDX-License-Identifier: GPL-2.0 */
/* The two NoCs: the NIUs that send requests, the links, and the packets on their way. */
#ifndef CARD_NOC_H
#define CARD_NOC_H

#include "card.h"

#define NIU_BUFFERS 4
#define NIU_IDS 16
#define NIU_VCS 8

#define NIU_REG_CONFIG 0x100
#define NIU_REG_COUNTERS 0x200
#define NIU_CONFIG_TRANSLATE BIT(14)

enum niu_counter {
	NIU_ATOMIC_RESPONSES = 0,
	NIU_WRITE_ACKS = 1,
	NIU_READ_RESPONSES = 2,
	NIU_POSTED_ATOMICS_SENT = 7,
	NIU_NONPOSTED_WRITES_SENT = 10,
	NIU_POSTED_WRITES_SENT = 11,
	NIU_OUTSTANDING = 16,
	NIU_OUTGOING = NIU_OUTSTANDING + NIU_IDS,
	NIU_COUNTERS = NIU_OUTGOING + NIU_IDS
};

/**
 * struct vc_order - the latest requests on a static VC, by times that leave out their flight
 * @arrived: when the last one arrives
 * @written: when all writes have reached memory
 * @first: the lowest address that may be unwritten until then
 * @end: and the end of the highest
 */
struct vc_order {
	uint64_t arrived;
	uint64_t written;
	uint64_t first, end;
};

/**
 * struct niu - a Tensix tile's interface to one NoC
 * @fields: the command buffers
 * @busy: their CMD_CTRL registers
 * @tile: its tile
 * @noc: its NoC
 * @queued: how many requests wait in @queue
 * @reading: the weight of its unanswered reads
 * @packets: how many of its packets exist
 * @held_back: the first of @queue waits for @reading or @packets to fall
 * @queue: requests in the order in which they were fired
 * @send_free: when the next request can start
 * @receive_free: when the next register write, atomic or acknowledgment is taken
 * @counters: the status counters
 * @vcs: by VC, what later requests must not pass
 * @chain: the route and VC of the open chain of linked requests, or 0
 * @node_id: a register
 * @logical_id: a register
 * @config: NIU_CFG_0 and ROUTER_CFG_0 to 3
 */
struct niu {
	uint32_t fields[NIU_BUFFERS][NIU_FIELDS];
	uint32_t busy[NIU_BUFFERS];
	struct tile *tile;
	unsigned int noc;
	unsigned int queued;
	uint32_t reading;
	uint32_t packets;
	bool held_back;
	struct packet *queue[NIU_BUFFERS];
	uint64_t send_free;
	uint64_t receive_free;
	uint32_t counters[NIU_COUNTERS];
	struct vc_order vcs[NIU_VCS];
	uint64_t chain;
	uint32_t node_id;
	uint32_t logical_id;
	uint32_t config[5];
};

enum packet_kind {
	PACKET_READ,
	PACKET_ATOMIC,
	PACKET_WRITE,
	PACKET_INLINE,
};

/* A packet's data, which the copies of a multicast share. */
struct payload {
	struct payload *next_free;
	uint32_t users;
	uint32_t size_class;
	uint8_t bytes[];
};

/**
 * struct packet - a request, which later turns into its own response
 * @event: its next step is due
 * @step: that step
 * @niu: the sender, or NULL for the host
 * @target: where it goes; for a multicast, the end corner
 * @start: a multicast's start corner, or NULL
 * @payload: the data, once it has been read
 * @origin: who is to blame for it
 * @addr: the address at the target
 * @sent: when it began to leave
 * @departure: when it is on its way in full, delays included
 * @local: the address in the sender's L1
 * @size: bytes of data
 * @value: an inline write's data, or an atomic's operand and then its result
 * @resets: card.resets when it was made
 * @early: how many bytes at its end land ahead of the rest
 * @kind: what it asks for
 * @buffer: the command buffer that it came from
 * @id: its transaction id
 * @vc: its virtual channel, if @static_vc
 * @static_vc: it keeps its order on @vc
 * @acknowledged: it is not posted
 * @reserves_path: it is a multicast, and no later part of a chain
 * @includes_sender: for a multicast
 */
struct packet {
	struct event event;
	void (*step)(struct packet *packet, uint64_t time);
	struct niu *niu;
	struct node *target;
	struct node *start;
	struct payload *payload;
	struct origin origin;
	uint64_t addr;
	uint64_t sent;
	uint64_t departure;
	uint32_t local;
	uint32_t size;
	uint32_t value;
	uint32_t resets;
	uint32_t early;
	uint8_t kind;
	uint8_t buffer;
	uint8_t id;
	uint8_t vc;
	bool static_vc;
	bool acknowledged;
	bool reserves_path;
	bool includes_sender;
};

/* For how long a packet with @size bytes holds a link: a header, and 4% lost to flow control. */
static inline uint32_t noc_link_cycles(uint32_t size)
{
	uint32_t flits = (size + card.chip.flit_size - 1) >> __builtin_ctz(card.chip.flit_size);

	return 1 + flits + (flits + 12) / 24;
}

/* The command buffer in whose part of an NIU @offset lies, if less than NIU_BUFFERS. */
static inline uint32_t niu_buffer(uint32_t offset)
{
	return offset >> card.chip.niu.buffer_shift;
}

static inline uint32_t niu_offset_in_buffer(uint32_t offset)
{
	return offset & (BIT(card.chip.niu.buffer_shift) - 1);
}

static inline bool niu_is_cmd_ctrl(uint32_t offset)
{
	return niu_buffer(offset) < NIU_BUFFERS &&
	       niu_offset_in_buffer(offset) == card.chip.niu.cmd_ctrl;
}

/* Returns the enum niu_field that is at @offset, or NO_FIELD. */
static inline unsigned int niu_field_at(uint32_t offset)
{
	uint32_t word = niu_offset_in_buffer(offset) / 4;

	if (niu_buffer(offset) >= NIU_BUFFERS || word >= ARRAY_SIZE(card.chip.niu.field_at))
		return NO_FIELD;
	return card.chip.niu.field_at[word];
}

/* niu.c */
void niu_reset(struct niu *niu, struct tile *tile, unsigned int noc);
const uint32_t *niu_register(struct niu *niu, uint32_t offset);
bool niu_write(struct niu *niu, struct origin origin, uint32_t offset, uint32_t value,
	       uint64_t time);

/* route.c */
void route_reset(void);
unsigned int route_hops(unsigned int noc, const struct node *from, const struct node *to);
uint64_t route_round_trip(const struct node *from, const struct node *to);
uint64_t route_unicast(unsigned int noc, const struct node *from, const struct node *to,
		       uint32_t cycles, uint32_t hold, uint64_t time);
uint64_t route_multicast(unsigned int noc, const struct node *from, const struct node *start,
			 const struct node *end, uint32_t cycles, uint64_t time, uint64_t setup);

/* target.c */
bool noc_target_is_register(const struct node *node, uint64_t addr);
bool noc_check_target(struct origin origin, const struct node *node, uint64_t addr, uint32_t size);
bool noc_read_target(struct origin origin, struct node *node, uint64_t addr, void *buf,
		     uint32_t size, uint64_t time);
bool noc_write_target(struct origin origin, struct node *node, uint64_t addr, const void *buf,
		      uint32_t size, uint64_t time);

/* packet.c */
void noc_reset(void);
void noc_exit(void);
uint32_t noc_jitter(void);
void noc_send(const struct packet *request, uint64_t time);
void noc_host_write(struct node *target, uint64_t addr, const void *buf, uint32_t size,
		    uint64_t time);
void noc_release_stalled(void);

#endif
