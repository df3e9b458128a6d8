// SPDX-License-Identifier: GPL-2.0
/*
 * Calibration: programs time themselves by the tile's counter, and must come within 10% of each
 * published or assumed figure in Documentation/model.rst. Reordering is on, as it is by default.
 */
#include <math.h>

#include "rig.h"
#include "kselftest_harness.h"

#define CYCLES_PER_NS 1.35
#define BYTES_PER_CYCLE(gb_per_s) ((gb_per_s) / CYCLES_PER_NS)

/* Long enough for the host to start every tile. */
#define START_DELAY 400000

#define EXPECT_NEAR(what, wanted, measured) EXPECT_TRUE(is_near(what, wanted, measured))

static bool is_near(const char *what, double wanted, double measured)
{
	printf("# %-44s wanted %7.1f, measured %7.1f\n", what, wanted, measured);
	return fabs(measured - wanted) <= 0.1 * wanted;
}

FIXTURE(card) {};

FIXTURE_SETUP(card)
{
	power_on("reorder", "6");
}

FIXTURE_TEARDOWN(card)
{
	libttsim_exit();
}

static double cycles(uint32_t tile)
{
	return finished(tile) ? (double)result(tile, 0) : NAN;
}

static double each(enum rig_core core, const char *program, uint32_t a, uint32_t b)
{
	start_on(TILE, core, program, ARGUMENTS(a, b));
	return (cycles(TILE) - 1) / 64;
}

/* The instruction that uses a load's result takes a cycle too. */
static double load_latency(enum rig_core core, uint32_t addr)
{
	return each(core, "load", addr, 0) - 1;
}

TEST_F(card, instructions)
{
	EXPECT_NEAR("ALU", 1, each(BRISC, "alu", 0, 0));
	EXPECT_NEAR("multiply", 2, each(BRISC, "multiply", 3, 0));
	EXPECT_NEAR("divide by one", 2, each(BRISC, "divide", 100, 1));
	EXPECT_NEAR("divide, small", 6, each(BRISC, "divide", 7, 3));
	EXPECT_NEAR("divide, large", 33, each(BRISC, "divide", UINT32_MAX, 3));
	EXPECT_NEAR("wrong guess", 5, 1 + each(BRISC, "jumps", 4, 0) - each(BRISC, "jumps", 0, 0));

	start(TILE, "cold_jumps", 0);
	ASSERT_TRUE(finished(TILE));
	EXPECT_NEAR("instruction cache miss", 8, (result(TILE, 1) - result(TILE, 0)) / 16.0);
}

TEST_F(card, loads_and_stores)
{
	EXPECT_NEAR("load, private RAM", 2, load_latency(BRISC, RAM));
	EXPECT_NEAR("load, cache hit", 2, load_latency(BRISC, SOURCE));
	EXPECT_NEAR("load, L1", 8, each(BRISC, "load_each_line", SOURCE, 0) - 1);
	EXPECT_NEAR("load, NIU", 7, load_latency(BRISC, NIU0 + NIU_WRITE_ACKS));
	EXPECT_NEAR("load, stream", 7, load_latency(BRISC, STREAM0 + STREAM_COUNT));
	EXPECT_NEAR("load, clock", 7, load_latency(BRISC, CLOCK));
	EXPECT_NEAR("load, semaphore", 3, load_latency(TRISC0, 0xffe80020));
	EXPECT_NEAR("load, GPR", 4, load_latency(TRISC0, 0xffe00000));
	EXPECT_NEAR("atomic", 12, each(BRISC, "atomic", SOURCE, 1) - 1);
	EXPECT_NEAR("unused load and an ALU instruction", 2,
		    each(BRISC, "loads_overlap", SOURCE, 0));
	EXPECT_NEAR("store to L1", 5, each(BRISC, "store_each_line", TARGET, 1));
	EXPECT_NEAR("merged store and an ALU instruction", 2,
		    each(BRISC, "store_adjacent", TARGET, 1));
}

/* The mean for one request, less half a turn of the loop that waits for it. */
static double round_trip(uint32_t niu, struct request request)
{
	uint32_t counter = request.ctrl == CTRL_READ ? NIU_READ_RESPONSES : NIU_WRITE_ACKS;
	double sum = 0;

	set_request(TILE, 0, request);
	for (uint32_t i = 0; i < 32; i++) {
		start(TILE, "round_trip", niu, counter, receivers(request.remote));
		sum += cycles(TILE);
	}
	return sum / 32 - 4;
}

static double read_trip(uint32_t niu, uint32_t from)
{
	return round_trip(niu, (struct request){ CTRL_READ, from, SOURCE, TARGET, 16 });
}

TEST_F(card, round_trips)
{
	for (uint32_t niu = NIU0; niu <= NIU1; niu += NIU1 - NIU0) {
		EXPECT_NEAR("read, own tile", 65, read_trip(niu, TILE));
		EXPECT_NEAR("read, same column", 177, read_trip(niu, XY(1, 7)));
		EXPECT_NEAR("read, same row", 217, read_trip(niu, XY(12, 2)));
		EXPECT_NEAR("read, elsewhere", 329, read_trip(niu, XY(12, 7)));
	}
	EXPECT_NEAR("DRAM's excess over L1", 120, read_trip(NIU0, DRAM0) - read_trip(NIU0, OTHER));
	EXPECT_NEAR("read of host memory, ns", 800, read_trip(NIU0, PCIE) / CYCLES_PER_NS);
}

TEST_F(card, path_reservation)
{
	struct request unicast = { CTRL_WRITE, OTHER, TARGET, SOURCE, 16 }, multicast = unicast;
	double plain = round_trip(NIU0, unicast), linked, apart;

	multicast.ctrl = CTRL_MULTICAST;
	multicast.remote = RECTANGLE(XY(2, 3), OTHER);
	EXPECT_NEAR("path reservation", 329, round_trip(NIU0, multicast) - plain);

	start_requests(TILE, NIU0, multicast, 10, 0);
	apart = cycles(TILE);
	multicast.ctrl |= CTRL_LINKED;
	start_requests(TILE, NIU0, multicast, 10, 0);
	linked = cycles(TILE);
	EXPECT_NEAR("saved by each later part of a chain", 329, (apart - linked) / 9);
}

/* From firing a write until a core at @to has seen it. */
static double one_way(uint32_t to)
{
	double sum = 0;

	poke(TILE, SOURCE, 1);
	for (uint32_t i = 0; i < 32; i++) {
		poke(to, FLAG, 0);
		start(to, "poll", FLAG, FLAG);
		libttsim_clock(1000 + i);
		start_requests(TILE, NIU0, (struct request){ CTRL_POSTED, to, FLAG, SOURCE, 4 }, 1,
			       0);
		sum += cycles(to);
		sum -= result(TILE, 1);
	}
	return sum / 32;
}

TEST_F(card, hop)
{
	double near = one_way(XY(2, 2));

	EXPECT_NEAR("hop along x", 9, (one_way(XY(16, 2)) - near) / 14);
	EXPECT_NEAR("hop along y", 9, (one_way(XY(2, 11)) - near) / 9);
}

/* Bytes per cycle in all, when each of @count tiles repeats its request from the same cycle on. */
static double rate(unsigned int count, const uint32_t *senders, const struct request *requests,
		   uint32_t repeats)
{
	uint32_t at = now() + START_DELAY;
	double longest = 0, bytes = 0;

	for (unsigned int i = 0; i < count; i++)
		start_requests(senders[i], NIU0, requests[i], repeats, at);
	for (unsigned int i = 0; i < count; i++) {
		double taken = cycles(senders[i]);

		longest = taken < longest ? longest : taken;
		bytes += (double)requests[i].length * repeats;
	}
	return bytes / longest;
}

static double lone_rate(uint32_t ctrl, uint32_t remote, uint32_t size)
{
	return rate(1, (uint32_t[]){ TILE },
		    &(struct request){ ctrl, remote, TARGET, SOURCE, size }, 1000);
}

/* The senders are the first @count tiles, by rows of seven. */
static double crowd_rate(unsigned int count, struct request request, uint32_t repeats)
{
	struct request requests[70];
	uint32_t senders[70];

	for (unsigned int i = 0; i < count; i++) {
		senders[i] = XY(1 + i % 7, 2 + i / 7);
		requests[i] = request;
	}
	return rate(count, senders, requests, repeats);
}

TEST_F(card, bandwidth_by_size)
{
	static const uint32_t sizes[][2] = {
		{ 128, 6 }, { 512, 24 }, { 1024, 48 }, { 2048, 58 }, { 16384, 61 }
	};

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		printf("# %u bytes\n", sizes[i][0]);
		EXPECT_NEAR("write, bytes a cycle", sizes[i][1],
			    lone_rate(CTRL_WRITE, OTHER, sizes[i][0]));
		EXPECT_NEAR("read, bytes a cycle", sizes[i][1],
			    lone_rate(CTRL_READ, OTHER, sizes[i][0]));
	}
}

TEST_F(card, contention)
{
	struct request pair[2] = { { CTRL_WRITE, XY(5, 2), TARGET, SOURCE, 16384 },
				   { CTRL_WRITE, XY(6, 2), TARGET, SOURCE, 16384 } };
	struct request word = { CTRL_INLINE, XY(12, 7), STREAM0 + STREAM_ADD, 0, 4 };
	uint32_t senders[2] = { XY(1, 2), XY(2, 2) };

	EXPECT_NEAR("two senders, one link", 60.9, rate(2, senders, pair, 100));
	senders[1] = XY(5, 2);
	EXPECT_NEAR("two senders, no common link", 2 * 60.9, rate(2, senders, pair, 100));
	senders[1] = XY(5, 9);
	pair[1].remote = pair[0].remote;
	EXPECT_NEAR("two senders, one receiver", 60.9, rate(2, senders, pair, 100));

	EXPECT_NEAR("cycles per register write received", 2, 4 / crowd_rate(70, word, 200));
	word = (struct request){ CTRL_ATOMIC, XY(12, 7), FLAG, ATOMIC_RETURN, ATOMIC_ADD, 1 };
	EXPECT_NEAR("cycles per atomic received", 2, ATOMIC_ADD / crowd_rate(70, word, 200));
}

TEST_F(card, dram)
{
	/* Each channel's endpoint for NoC 0, and the tile beside it. */
	static const uint32_t endpoints[8] = { XY(17, 14), XY(17, 15), XY(17, 18), XY(17, 21),
					       XY(18, 14), XY(18, 17), XY(18, 20), XY(18, 23) };
	static const uint32_t beside[8] = { XY(1, 11),	XY(1, 2),  XY(1, 9),  XY(1, 5),
					    XY(10, 11), XY(10, 3), XY(10, 8), XY(10, 6) };
	struct request requests[8];

	EXPECT_NEAR("one channel, read", BYTES_PER_CYCLE(64), lone_rate(CTRL_READ, DRAM0, 2048));
	EXPECT_NEAR("one channel, write", BYTES_PER_CYCLE(64), lone_rate(CTRL_WRITE, DRAM0, 2048));
	EXPECT_NEAR("cycles per read request", 16,
		    64 / crowd_rate(7, (struct request){ CTRL_READ, DRAM0, 0, TARGET, 64 }, 500));

	for (int i = 0; i < 8; i++)
		requests[i] = (struct request){ CTRL_READ, endpoints[i], 0, TARGET, 4096 };
	EXPECT_NEAR("all channels", BYTES_PER_CYCLE(512), rate(8, beside, requests, 200));
	requests[1] = (struct request){ CTRL_WRITE, endpoints[0], 0, SOURCE, 4096 };
	EXPECT_NEAR("one channel, read and write", BYTES_PER_CYCLE(64),
		    rate(2, beside, requests, 200));
}

TEST_F(card, pcie)
{
	struct request word = { CTRL_WRITE, PCIE, 0, SOURCE, 4 };
	double acknowledged = round_trip(NIU0, word) / CYCLES_PER_NS;

	EXPECT_TRUE(acknowledged >= 260 && acknowledged <= 370);
	start_requests(TILE, NIU0, word, 1, 0);
	ASSERT_TRUE(finished(TILE));
	EXPECT_NEAR("write to host lands, ns", 350,
		    (last_dma_write_cycle - result(TILE, 1)) / CYCLES_PER_NS);
	EXPECT_NEAR("read from host", BYTES_PER_CYCLE(24.5), lone_rate(CTRL_READ, PCIE, 4096));
	EXPECT_NEAR("write to host", BYTES_PER_CYCLE(26.4), lone_rate(CTRL_WRITE, PCIE, 4096));
}

/* From the host's writes of @size bytes until a core that polls their last word has finished. */
static double host_write(uint32_t size, unsigned int ordering)
{
	static uint8_t ones[1 << 20];
	uint64_t begin, addr;

	memset(ones, 1, size);
	poke(TILE, TARGET + size - 4, 0);
	start(TILE, "poll", TARGET + size - 4, FLAG);
	settle();
	addr = aim(TILE, TARGET, ordering);
	begin = now();
	for (uint32_t done = 0; done < size; done += 64)
		libttsim_pci_mem_wr_bytes(addr + done, ones, size < 64 ? size : 64);
	return cycles(TILE) - (double)begin;
}

TEST_F(card, host_through_a_window)
{
	/* From the word's change to the clock's reading: half a turn, the load, and the way out. */
	const double noticing = 20;
	uint64_t begin = now();

	peek(TILE, FLAG);
	EXPECT_NEAR("read, ns", 770, (now() - begin) / CYCLES_PER_NS);
	EXPECT_NEAR("write lands, ns", 185, (host_write(4, 1) - noticing) / CYCLES_PER_NS);
	EXPECT_NEAR("default window", BYTES_PER_CYCLE(14.4), (1 << 20) / host_write(1 << 20, 0));
	EXPECT_NEAR("strict window", BYTES_PER_CYCLE(9.5), (1 << 20) / host_write(1 << 20, 1));
	EXPECT_NEAR("posted window", BYTES_PER_CYCLE(22.7), (1 << 20) / host_write(1 << 20, 2));
}

TEST_HARNESS_MAIN
