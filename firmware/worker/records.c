// SPDX-License-Identifier: MIT
/*
 * Writing and sending a core's stream. Kernels write most units themselves, and come here at the
 * end of each chunk, when the clock's high half changes, and for longer records.
 */
#include <tt/profiler_send.h>

#include "records.h"

/* Kept free in both rings for all that the end of a kernel writes. */
#define RESERVE		12
/* Zones and prints leave the rest of the ring in DRAM to the starts and ends of later kernels. */
#define ZONE_WINDOW	(TT_RECORD_DRAM_UNITS / 4 * 3)

/* A launch asks for its stream to be sent this early, so that no kernel has to do it. */
#define NEARLY_FULL	(TT_RECORD_CHUNK_UNITS - 8)

#define recorder	(&env.recorder)
#define shared		(&tile_mailbox->records)

static struct {
	volatile struct tt_record_stream *stream;
	volatile struct tt_unit *ring;
	volatile struct tt_unit *limit;	/* the recorder's, when it is profiling */
	u32 salt;
	u32 dropped;
	u32 reported;			/* the last dropped that a record holds */
	u32 before;			/* cycles from waking to the kernel's start */
	u32 program;			/* of the launch that was prepared */
	bool first;			/* this is its first core, which records its dispatch */
	bool muted;			/* the kernel's start was dropped, so all of it is */
} own;

#define l1_rings	((volatile struct tt_unit (*)[TT_RECORD_L1_UNITS])WORKER_RECORDS)

_Static_assert(TT_NUM_CORES * sizeof(l1_rings[0]) <= WORKER_STAGING - WORKER_RECORDS, "");

/* A launch's semaphores follow its command. */
static const struct tt_cmd_launch *command(void)
{
	return (const struct tt_cmd_launch *)env.semaphores - 1;
}

static u32 position(void)
{
	return recorder->tag - own.salt + (recorder->next - own.ring);
}

static void seek(u32 to)
{
	recorder->next = own.ring + to % TT_RECORD_L1_UNITS;
	recorder->tag = tt_unit_tag(own.salt, to);
}

/* Units that fit after @head, if at most @window may wait for the driver. */
HW_INLINE s32 room(u32 head, u32 window)
{
	u32 unread, unsent;
	s32 in_l1, in_dram;

	dcache_invalidate();
	unread = min(head - shared->consumed[env.core], TT_RECORD_DRAM_UNITS);
	unsent = min(head - own.stream->sent, unread);
	in_l1 = TT_RECORD_L1_UNITS - unsent;
	in_dram = window - unread;
	return in_l1 < in_dram ? in_l1 : in_dram;
}

static u32 program_flags(void)
{
	return env.semaphores ? command()->image_flags : 0;
}

static u32 own_noc(void)
{
	return env.core ^ !!(program_flags() & TT_PROGRAM_SWAPPED_NOCS);
}

/* Post @core's units from @sent to @head, but for those that the driver has taken from L1. */
static noinline void send(u32 noc, u32 core, u32 sent, u32 head)
{
	volatile struct tt_record_stream *stream = &shared->streams[core];
	u32 bank = stream->dram_bank;
	u32 dram = noc_dram_addr(bank, stream->dram_addr);
	s32 unread = head - shared->consumed[core];
	u32 node = env.dram_node[noc][bank % TT_MAX_DRAM_BANKS];
	u32 count = unread < 0 ? 0 : min(min(head - sent, unread), TT_RECORD_L1_UNITS);
	struct tt_borrowed borrowed;

	tt_send_begin(&borrowed, noc, env.core, program_flags() & TT_PROGRAM_DYNAMIC_NOC);
	while (count) {
		u32 from = head - count, index = from % TT_RECORD_L1_UNITS;
		u32 piece = min(count, TT_RECORD_L1_UNITS - index);

		niu_transfer(borrowed.buffer, NIU_WRITE_POSTED, env.node,
			     (u32)&l1_rings[core][index], node,
			     dram + from % TT_RECORD_DRAM_UNITS * sizeof(struct tt_unit),
			     piece * sizeof(struct tt_unit));
		count -= piece;
	}
	tt_send_end(&borrowed, noc);
	stream->sent = head;
}

/* Send the full chunks of the cores from @first on. A head is stored after its units. */
HW_INLINE void send_chunks(u32 noc, u32 first)
{
	/* A TRISC stores its head before it asks, so clear the request before reading heads. */
	shared->wanted = 0;
	l1_publish(&shared->wanted);
	for (u32 core = first; core < TT_NUM_CORES; core++) {
		u32 head = shared->streams[core].head, sent = shared->streams[core].sent;

		if (unlikely(head - sent >= NEARLY_FULL))
			send(noc, core, sent, head);
	}
}

static void relay(void)
{
	if (!recorder->linked)
		send_chunks(own_noc(), TT_TRISC0);
}

/* No kernel runs, so NCRISC sends nothing itself. Writes to DRAM crowd NoC 1's links least. */
void records_send_all(void)
{
	shared->due = 0;
	send_chunks(1, TT_BRISC);
}

static void relay_if_wanted(void)
{
	if (env.core == TT_BRISC && shared->wanted)
		relay();
}

void records_relay(void)
{
	while (reg_read(RUNNING_REG)) {
		dcache_invalidate();
		relay_if_wanted();
	}
}

/* Let at most @quick units after @head be written without a call to settle(). */
HW_INLINE void set_limit(u32 head, u32 quick)
{
	s32 free = room(head, ZONE_WINDOW) - RESERVE;

	seek(head);
	quick = min(quick, TT_RECORD_L1_UNITS - head % TT_RECORD_L1_UNITS);
	own.limit = recorder->next + (free < 0 ? 0 : min(free, quick));
}

/* Publish the head, see to a full chunk, and say how far kernels can write by themselves. */
static void settle(void)
{
	u32 head = position(), quick = TT_RECORD_CHUNK_UNITS, sent;

	/* This also makes the units arrive before any write that sends them is fired. */
	own.stream->head = head;
	l1_publish(&own.stream->head);
	sent = own.stream->sent;
	if (head - sent < TT_RECORD_CHUNK_UNITS)
		quick -= head - sent;
	else if (env.core >= TT_TRISC0)
		shared->wanted = 1;
	else if (recorder->linked)
		quick = 0;	/* try again at the next record */
	else
		send(own_noc(), env.core, sent, head);
	relay_if_wanted();

	set_limit(head, quick);
	if (recorder->limit && !own.muted)
		recorder->limit = own.limit;
}

HW_INLINE void fill(volatile struct tt_unit *unit, u32 first, u32 second, u32 third, u32 tag)
{
	unit->word[0] = first;
	unit->word[1] = second;
	unit->word[2] = third;
	unit->tag = tag;
}

static void store(u32 at, u32 first, u32 second, u32 third)
{
	fill(&own.ring[at % TT_RECORD_L1_UNITS], first, second, third, tt_unit_tag(own.salt, at));
}

static u64 whole_time(u32 time)
{
	u64 now = tile_clock();

	return now - (u32)(now - time);
}

/* Write a CLOCK if @time needs one, and return where its record goes. */
static u32 stamp(u32 time)
{
	u32 at = position(), high = whole_time(time) >> 32;

	if (high != recorder->clock_hi) {
		recorder->clock_hi = high;
		store(at++, TT_HEAD(TT_UNIT_CLOCK, 0), 0, high);
	}
	return at;
}

/* Write a record of one or two units, for which there is room. Its first unit goes last. */
static void put(u32 head, u32 time, u32 value, const u32 *more)
{
	u32 at = stamp(time);

	if (more)
		store(at + 1, more[0], more[1], more[2]);
	store(at, head, time, value);
	seek(at + 1 + !!more);
}

/* Write a record of one unit the way that a kernel does, if nothing else is to be seen to. */
HW_INLINE bool put_quickly(u32 head, u32 time, u32 value)
{
	u32 high = reg_read(TILE_CLOCK_HI), tag = recorder->tag;
	volatile struct tt_unit *unit = recorder->next;

	if (unit >= own.limit || high != recorder->clock_hi)
		return false;
	fill(unit, head, time, value, tag);
	recorder->next = unit + 1;
	return true;
}

static void drop(void)
{
	own.stream->dropped = ++own.dropped;
}

static void write(u32 head, u32 time, u32 value, const u32 *more)
{
	if (!own.muted && room(position(), ZONE_WINDOW) >= RESERVE + 3)
		put(head, time, value, more);
	else
		drop();
	settle();
}

static void sum_words(const struct tt_sum *sum, u32 more[TT_UNIT_WORDS])
{
	more[0] = sum->cycles;
	more[1] = sum->cycles >> 32;
	more[2] = sum->longest;
}

static noinline void span_slowly(u32 head, u32 end, u64 start, struct tt_sum *sum)
{
	int64_t signed_cycles = whole_time(end) - start;
	/* The counter may have wrapped between the two halves of the start. */
	u64 cycles = signed_cycles < 0 ? (u32)signed_cycles : signed_cycles;
	u32 more[TT_UNIT_WORDS] = { cycles >> 32 };

	if (!sum) {
		write(more[0] ? head | TT_HEAD(0, 1) : head, end, start, more[0] ? more : NULL);
		return;
	}
	if (sum->head != head) {
		if (sum->head) {
			sum_words(sum, more);
			write(sum->head, end, sum->repeats, more);
		}
		sum->head = head;
		sum->cycles = 0;
		sum->repeats = 0;
		sum->longest = 0;
	}
	sum->cycles += cycles;
	sum->repeats++;
	if (cycles > sum->longest)
		sum->longest = cycles >> 32 ? UINT32_MAX : cycles;
}

/* Most calls come only because a chunk is full. */
static void span(u32 head, u32 end, u64 start, struct tt_sum *sum)
{
	if (!sum && !own.muted && start >> 32 == recorder->clock_hi) {
		settle();
		if (put_quickly(head, end, start))
			return;
	}
	span_slowly(head, end, start, sum);
}

#define UNIT_BYTES	sizeof(struct tt_print_arg)
/* What all strings and arrays of one print may have together. */
#define PRINT_UNITS	(TT_RECORD_MAX_UNITS - 1 - TT_PRINT_MAX_ARGS)

/* The bytes that go after @arg, within @units, which they are taken from. */
static u32 measure(const struct tt_print_arg *arg, u32 *units, bool *cut)
{
	const char *text = (const char *)arg->low;
	u32 limit = *units * UNIT_BYTES, size = 0;

	if (arg->kind == TT_PRINT_STRING) {
		while (size < limit && text[size])
			size++;
		*cut = text[size];
	} else if (arg->kind > TT_PRINT_STRING) {
		size = min(arg->high, limit / 4) * 4;
		*cut = size / 4 < arg->high;
	}
	*units -= (size + UNIT_BYTES - 1) / UNIT_BYTES;
	return size;
}

static u32 store_bytes(u32 at, const u8 *bytes, u32 size)
{
	for (; size >= UNIT_BYTES && (u32)bytes % 4 == 0; size -= UNIT_BYTES, bytes += UNIT_BYTES) {
		const u32 *words = (const u32 *)bytes;

		store(at++, words[0], words[1], words[2]);
	}
	while (size) {
		u32 words[TT_UNIT_WORDS] = { 0, 0, 0 };

		for (u32 i = 0; i < UNIT_BYTES && size; i++, size--)
			words[i / 4] |= (u32)*bytes++ << i % 4 * 8;
		store(at++, words[0], words[1], words[2]);
	}
	return at;
}

/* The driver always makes room in the end: if nobody reads, it counts what it throws away. */
static void print(u32 name, const struct tt_print_arg *args, u32 count)
{
	u32 time = reg_read(TILE_CLOCK_LO), units = PRINT_UNITS, first, at;
	bool cut;

	count = min(count, TT_PRINT_MAX_ARGS);
	dcache_invalidate();
	for (u32 i = 0; i < count; i++)
		measure(&args[i], &units, &cut);
	units = PRINT_UNITS - units;

	if (room(position(), ZONE_WINDOW) < (s32)(2 + count + units + RESERVE)) {
		settle();
		while (room(position(), ZONE_WINDOW) < (s32)(2 + count + units + RESERVE))
			relay_if_wanted();
		time = reg_read(TILE_CLOCK_LO);
	}

	first = stamp(time);
	at = first + 1;
	for (const struct tt_print_arg *arg = args; arg < args + count; arg++) {
		u32 size = measure(arg, &units, &cut);

		if (arg->kind < TT_PRINT_STRING)
			store(at++, arg->kind, arg->low, arg->high);
		else
			store(at++, arg->kind, size, cut);
		at = store_bytes(at, (const u8 *)arg->low, size);
	}
	store(first, TT_HEAD(TT_UNIT_PRINT, at - first - 1) | (name & TT_HEAD_ID_MASK), time,
	      command()->program_id);
	seek(at);
	settle();
}

static void report_drops(void)
{
	u32 at = position();

	if (own.reported == own.dropped)
		return;
	own.reported = own.dropped;
	store(at, TT_HEAD(TT_UNIT_DROPPED, 0), own.dropped, own.stream->program);
	seek(at + 1);
}

static noinline void renew_limit(void)
{
	u32 head = position(), unsent;

	dcache_invalidate();
	unsent = head - own.stream->sent;
	if (unsent >= NEARLY_FULL)
		shared->due = 1;
	set_limit(head, TT_RECORD_CHUNK_UNITS - (unsent < NEARLY_FULL ? unsent : 0));
}

void __hot records_prepare(void)
{
	u32 program = command()->program_id, cores = command()->core_mask;

	own.program = program;
	own.before = 0;
	own.first = env.x == env.tiles.x && env.y == env.tiles.y && !(cores & (BIT(env.core) - 1));
	own.stream->open = 1;

	/* What the stream's last program lost must be told before the next begins. */
	if (unlikely(own.reported != own.dropped)) {
		own.limit = own.ring;
		return;
	}
	own.stream->program = program;
	if (unlikely(recorder->next + 4 > own.limit))
		renew_limit();
}

/* A launch can be dispatched while the one before it runs. That wait is not the dispatch's. */
HW_INLINE u32 dispatch_start(u32 dispatched, u32 now)
{
	return now - min(now - dispatched, now - tile_shared->reported);
}

static noinline void begin_slowly(u32 head, u32 woke, u32 dispatched)
{
	u32 time;

	settle();
	own.muted = room(position(), TT_RECORD_DRAM_UNITS) < RESERVE + 3;
	if (!own.muted)
		report_drops();
	own.stream->program = own.program;

	time = reg_read(TILE_CLOCK_LO);
	own.before = min(time - woke, TT_HEAD_ID_MASK);
	if (own.muted)
		drop();
	else
		put(head, time, own.program, NULL);
	if (own.first)
		write(TT_HEAD(TT_UNIT_DISPATCH, 0), time, dispatch_start(dispatched, time), NULL);
	else
		settle();
	recorder->limit = own.muted ? own.ring : own.limit;
}

noinline u32 __hot records_run_kernel(u32 entry, const volatile struct tt_launch_order *order)
{
	u32 launch = order->number, time = reg_read(TILE_CLOCK_LO), high = reg_read(TILE_CLOCK_HI);
	volatile struct tt_unit *unit = recorder->next, *limit = own.limit;
	u32 tag = recorder->tag, program = own.program, head;

	env.launch = launch;
	head = TT_HEAD(TT_UNIT_START, 0) | (launch & TT_HEAD_ID_MASK);
	if (likely(unit + 1 < limit && high == recorder->clock_hi)) {
		fill(unit++, head, time, program, tag);
		if (unlikely(own.first))
			fill(unit++, TT_HEAD(TT_UNIT_DISPATCH, 0), time,
			     dispatch_start(order->time, time), tag);
		recorder->next = unit;
		recorder->limit = limit;
	} else {
		begin_slowly(head, time, order->time);
	}
	call_kernel(entry);
	return reg_read(TILE_CLOCK_LO);
}

static noinline void end_slowly(u32 head, u32 time, u32 returned)
{
	u32 more[TT_UNIT_WORDS];

	for (struct tt_sum *sum = recorder->sums; sum < recorder->sums + TT_NUM_SUMS; sum++) {
		sum_words(sum, more);
		if (sum->head && own.muted)
			drop();
		else if (sum->head)
			put(sum->head, returned, sum->repeats, more);
		sum->head = 0;
	}
	if (own.muted) {
		drop();
	} else {
		report_drops();
		put(head, time, returned, NULL);
	}
	own.muted = false;
	own.stream->head = position();
	own.stream->open = 0;
	own.limit = own.ring;
}

void __hot records_kernel_end(u32 returned)
{
	u32 time = reg_read(TILE_CLOCK_LO);
	u32 head = TT_HEAD(TT_UNIT_END, 0) | own.before;

	recorder->limit = NULL;
	if (unlikely(recorder->sums[0].head | recorder->sums[1].head |
		     (own.reported ^ own.dropped) || !put_quickly(head, time, returned)))
		return end_slowly(head, time, returned);
	own.stream->head = position();
	own.stream->open = 0;
}

static void create_streams(void)
{
	u32 generation = tile_config->boot.records_generation;

	for (u32 core = 0; core < TT_NUM_CORES; core++) {
		shared->consumed[core] = TT_RECORD_FIRST_POSITION;
		shared->streams[core].head = TT_RECORD_FIRST_POSITION;
		shared->streams[core].sent = TT_RECORD_FIRST_POSITION;
		shared->streams[core].program = 0;
		shared->streams[core].dropped = 0;
	}
	shared->salt = (generation + reg_read(TILE_CLOCK_LO)) * 2654435761u | 1;
	shared->generation = generation;
}

static bool is_written(u32 core, u32 at)
{
	return l1_rings[core][at % TT_RECORD_L1_UNITS].tag == tt_unit_tag(shared->salt, at);
}

/* A core that was reset may have written more than its head says, and then part of a record. */
static void recover_head(u32 core)
{
	u32 head = shared->streams[core].head;

	while (is_written(core, head))
		head++;
	shared->streams[core].head = head;
	while (is_written(core, ++head))
		l1_rings[core][head % TT_RECORD_L1_UNITS].tag = 0;
}

void __cold records_start_tile(void)
{
	u32 first = (env.y * env.grid_width + env.x) * TT_NUM_CORES, banks = env.num_dram_banks;

	if (shared->generation != tile_config->boot.records_generation)
		create_streams();
	for (u32 core = 0; core < TT_NUM_CORES; core++) {
		volatile struct tt_record_stream *stream = &shared->streams[core];

		recover_head(core);
		stream->open = 0;
		stream->dram_bank = (first + core) % banks;
		stream->dram_addr = tt_record_ring(tile_config->boot.records_addr, first + core,
						   banks);
	}
	shared->l1_addr = WORKER_RECORDS;
	records_start_core();
	records_send_all();
}

void __cold records_start_core(void)
{
	own.stream = &shared->streams[env.core];
	own.ring = l1_rings[env.core];
	own.salt = shared->salt;
	own.dropped = own.stream->dropped;
	own.reported = own.dropped;
	seek(own.stream->head);

	recorder->clock_hi = UINT32_MAX;
	recorder->wanted = &shared->wanted;
	recorder->write = write;
	recorder->span = span;
	recorder->print = print;
	recorder->relay = relay;
}
