// SPDX-License-Identifier: GPL-2.0
/*
 * Calibration: programs time themselves by the tile's counter, and must come within 10% of each
 * published or assumed figure in Documentation/model.rst. Reordering is on, as it is by default.
 */
#include <math.h>

#include "rig.h"
#include "kselftest_harness.h"

#define CYCLES_PER_NS (chip->busy_mhz / 1000.0)
#define BYTES_PER_CYCLE(gb_per_s) ((gb_per_s) / CYCLES_PER_NS)

/* Long enough for the host to start every tile. */
#define START_DELAY 400000

#define EXPECT_NEAR(what, wanted, measured) EXPECT_TRUE(is_near(what, wanted, measured))

static bool is_near(const char *what, double wanted, double measured)
{
	printf("# %-44s wanted %7.1f, measured %7.1f\n", what, wanted, measured);
	return fabs(measured - wanted) <= 0.1 * wanted;
}

/* A DRAM bus, by an endpoint for NoC 0 and an address, and the tile beside it. */
struct dram_bus {
	uint32_t endpoint, addr, reader;
};

FIXTURE(card) {};

/* The figures that differ by chip. */
FIXTURE_VARIANT(card) {
	const struct rig_chip *chip;
	double wrong_guess, multiply_apart, cached_load, load_in_a_row, adjacent_store;
	double own_tile, same_column, same_row, elsewhere;
	double by_size[5], link;
	double dram_latency, dram_bus, dram_total;
	unsigned int buses;
	struct dram_bus dram[12];
};

FIXTURE_VARIANT_ADD(card, blackhole) {
	.chip = &blackhole,
	.wrong_guess = 5,
	.multiply_apart = 1,
	.cached_load = 2,
	.load_in_a_row = 1,
	.adjacent_store = 2,
	.own_tile = 65,
	.same_column = 177,
	.same_row = 217,
	.elsewhere = 329,
	.by_size = { 6, 24, 48, 58, 61 },
	.link = 60.9,
	.dram_latency = 120,
	.dram_bus = 64,
	.dram_total = 512,
	.buses = 8,
	.dram = { { XY(17, 14), 0, XY(1, 11) }, { XY(17, 15), 0, XY(1, 2) },
		  { XY(17, 18), 0, XY(1, 9) }, { XY(17, 21), 0, XY(1, 5) },
		  { XY(18, 14), 0, XY(10, 11) }, { XY(18, 17), 0, XY(10, 3) },
		  { XY(18, 20), 0, XY(10, 8) }, { XY(18, 23), 0, XY(10, 6) } },
};

FIXTURE_VARIANT_ADD(card, wormhole) {
	.chip = &wormhole,
	.wrong_guess = 3,
	.multiply_apart = 2,
	.cached_load = 8,
	.load_in_a_row = 7.0 / 4,
	.adjacent_store = 5,
	.own_tile = 70,
	.same_column = 170,
	.same_row = 154,
	.elsewhere = 270,
	.by_size = { 5.5, 18, 27.4, 30, 30 },
	.link = 30,
	.dram_latency = 90,
	.dram_bus = 0.92 * 24,
	.dram_total = 0.92 * 288,
	.buses = 12,
	.dram = { { XY(0, 1), 0, XY(1, 1) }, { XY(0, 11), 1 << 30, XY(1, 11) },
		  { XY(0, 5), 0, XY(1, 5) }, { XY(0, 7), 1 << 30, XY(1, 7) },
		  { XY(5, 1), 0, XY(6, 1) }, { XY(5, 11), 1 << 30, XY(6, 11) },
		  { XY(5, 2), 0, XY(6, 2) }, { XY(5, 9), 1 << 30, XY(6, 9) },
		  { XY(5, 3), 0, XY(6, 3) }, { XY(5, 4), 1 << 30, XY(6, 4) },
		  { XY(5, 5), 0, XY(6, 5) }, { XY(5, 7), 1 << 30, XY(6, 7) } },
};

FIXTURE_SETUP(card)
{
	chip = variant->chip;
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
	EXPECT_NEAR("independent multiply", variant->multiply_apart,
		    each(BRISC, "multiply_apart", 3, 0));
	EXPECT_NEAR("divide by one", 2, each(BRISC, "divide", 100, 1));
	EXPECT_NEAR("divide, small", 6, each(BRISC, "divide", 7, 3));
	EXPECT_NEAR("divide, large", 33, each(BRISC, "divide", UINT32_MAX, 3));
	EXPECT_NEAR("wrong guess", variant->wrong_guess,
		    1 + each(BRISC, "jumps", 4, 0) - each(BRISC, "jumps", 0, 0));

	start(TILE, "cold_jumps", 0);
	ASSERT_TRUE(finished(TILE));
	EXPECT_NEAR("instruction cache miss", 8, (result(TILE, 1) - result(TILE, 0)) / 16.0);
}

/* Cycles for each jump of a loop that jumps once in every 32 of @size bytes. */
static double loop_of_jumps(enum rig_core core, uint32_t size)
{
	/* addi a0, a0, -1; beqz a0, .+8; jr a1; ret */
	static const uint32_t end[] = { 0xfff50513, 0x00050463, 0x00058067, RET };
	const uint32_t turns = 200;

	for (uint32_t offset = 0; offset < size; offset += 32)
		poke(TILE, TARGET + offset, 0x0200006f); /* j .+32 */
	noc_write(TILE, TARGET + size - 32, end, sizeof(end));
	start_on(TILE, core, "timed_call", ARGUMENTS(turns, TARGET));
	return cycles(TILE) * 32 / size / turns;
}

TEST_F(card, instruction_caches)
{
	static const uint32_t sizes[] = { [BRISC] = 2048, 2048, 512, 2048, 512 };
	static uint32_t straight[4096];

	for (enum rig_core core = BRISC; core <= NCRISC; core++) {
		double fitting = loop_of_jumps(core, sizes[core]);

		EXPECT_NEAR("added to each jump in twice the cache's size", 8,
			    loop_of_jumps(core, 2 * sizes[core]) - fitting);
	}

	for (size_t i = 0; i < ARRAY_SIZE(straight); i++)
		straight[i] = i < ARRAY_SIZE(straight) - 1 ? ADD_TO_S0(1) : RET;
	noc_write(TILE, TARGET, straight, sizeof(straight));
	start(TILE, "timed_call", 0, TARGET);
	EXPECT_NEAR("straight-line code, cold", ARRAY_SIZE(straight), cycles(TILE));
}

TEST_F(card, loads_and_stores)
{
	EXPECT_NEAR("load, private RAM", 2, load_latency(BRISC, RAM));
	EXPECT_NEAR("load, same word of L1", variant->cached_load, load_latency(BRISC, SOURCE));
	EXPECT_NEAR("load, L1", 8, each(BRISC, "load_each_line", SOURCE, 0) - 1);
	EXPECT_NEAR("load, NIU", 7, load_latency(BRISC, NIU0 + NIU_WRITE_ACKS));
	EXPECT_NEAR("load, stream", 7, load_latency(BRISC, STREAM_COUNT));
	EXPECT_NEAR("load, clock", 7, load_latency(BRISC, CLOCK));
	EXPECT_NEAR("load, semaphore", 3, load_latency(TRISC0, 0xffe80020));
	EXPECT_NEAR("load, GPR", 4, load_latency(TRISC0, 0xffe00000));
	if (chip == &blackhole)
		EXPECT_NEAR("atomic", 12, each(BRISC, "atomic", SOURCE, 1) - 1);
	EXPECT_NEAR("unused loads in a row", variant->load_in_a_row,
		    each(BRISC, "loads_in_a_row", SOURCE, 0));
	EXPECT_NEAR("unused load and an ALU instruction", 2,
		    each(BRISC, "loads_overlap", SOURCE, 0));
	EXPECT_NEAR("store to L1", 5, each(BRISC, "store_each_line", TARGET, 1));
	EXPECT_NEAR("adjacent store and an ALU instruction", variant->adjacent_store,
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
	uint64_t addr = from == PCIE ? HOST(SOURCE) : SOURCE;

	return round_trip(niu, (struct request){ CTRL_READ, from, addr, TARGET, 16 });
}

TEST_F(card, round_trips)
{
	for (uint32_t niu = NIU0; niu <= NIU1; niu += NIU1 - NIU0) {
		EXPECT_NEAR("read, own tile", variant->own_tile, read_trip(niu, TILE));
		EXPECT_NEAR("read, same column", variant->same_column,
			    read_trip(niu, tensix(0, 5)));
		EXPECT_NEAR("read, same row", variant->same_row, read_trip(niu, tensix(7, 0)));
		EXPECT_NEAR("read, elsewhere", variant->elsewhere, read_trip(niu, tensix(7, 5)));
	}
	EXPECT_NEAR("DRAM's excess over L1", variant->dram_latency,
		    read_trip(NIU0, DRAM0) - read_trip(NIU0, OTHER));
	EXPECT_NEAR("read of host memory, ns", 800, read_trip(NIU0, PCIE) / CYCLES_PER_NS);
}

TEST_F(card, path_reservation)
{
	struct request unicast = { CTRL_WRITE, OTHER, TARGET, SOURCE, 16 }, multicast = unicast;
	double plain = round_trip(NIU0, unicast), linked, apart;

	multicast.ctrl = CTRL_MULTICAST;
	multicast.remote = RECTANGLE(tensix(1, 1), OTHER);
	EXPECT_NEAR("path reservation", variant->elsewhere,
		    round_trip(NIU0, multicast) - plain);

	start_requests(TILE, NIU0, multicast, 10, 0);
	apart = cycles(TILE);
	multicast.ctrl |= CTRL_LINKED;
	start_requests(TILE, NIU0, multicast, 10, 0);
	linked = cycles(TILE);
	EXPECT_NEAR("saved by each later part of a chain", variant->elsewhere,
		    (apart - linked) / 9);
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
	unsigned int last_column = chip->columns - 1, last_row = chip->rows - 1;
	uint32_t far = peek(tensix(last_column, last_row), NIU0 + chip->niu_node_id);
	uint32_t next = peek(tensix(1, 0), NIU0 + chip->niu_node_id);
	double near = one_way(tensix(1, 0));

	EXPECT_NEAR("hop along x", 9,
		    (one_way(tensix(last_column, 0)) - near) / ((far - next) % 64));
	EXPECT_NEAR("hop along y", 9, (one_way(tensix(1, last_row)) - near) / ((far - next) >> 6));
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
	uint64_t addr = remote == PCIE ? HOST(TARGET) : TARGET;

	return rate(1, (uint32_t[]){ TILE }, &(struct request){ ctrl, remote, addr, SOURCE, size },
		    1000);
}

/* The senders are the first @count tiles, by rows of seven. */
static double crowd_rate(unsigned int count, struct request request, uint32_t repeats)
{
	struct request requests[70];
	uint32_t senders[70];

	for (unsigned int i = 0; i < count; i++) {
		senders[i] = tensix(i % 7, i / 7);
		requests[i] = request;
	}
	return rate(count, senders, requests, repeats);
}

TEST_F(card, bandwidth_by_size)
{
	const uint32_t sizes[] = { 128, 512, 1024, 2048, chip->packet_size };

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		printf("# %u bytes\n", sizes[i]);
		EXPECT_NEAR("write, bytes a cycle", variant->by_size[i],
			    lone_rate(CTRL_WRITE, OTHER, sizes[i]));
		EXPECT_NEAR("read, bytes a cycle", variant->by_size[i],
			    lone_rate(CTRL_READ, OTHER, sizes[i]));
	}
}

TEST_F(card, contention)
{
	struct request pair[2] = { { CTRL_WRITE, tensix(4, 0), TARGET, SOURCE, 8192 },
				   { CTRL_WRITE, tensix(5, 0), TARGET, SOURCE, 8192 } };
	struct request word = { CTRL_INLINE, tensix(7, 5), STREAM_ADD, 0, 4 };
	uint32_t senders[2] = { TILE, tensix(1, 0) };

	EXPECT_NEAR("two senders, one link", variant->link, rate(2, senders, pair, 100));
	senders[1] = tensix(4, 0);
	EXPECT_NEAR("two senders, no common link", 2 * variant->link, rate(2, senders, pair, 100));
	senders[1] = tensix(4, 7);
	pair[1].remote = pair[0].remote;
	EXPECT_NEAR("two senders, one receiver", variant->link, rate(2, senders, pair, 100));

	EXPECT_NEAR("cycles per register write received", 2, 4 / crowd_rate(70, word, 200));
	word = (struct request){ CTRL_ATOMIC, tensix(7, 5), FLAG, ATOMIC_RETURN, ATOMIC_ADD, 1 };
	EXPECT_NEAR("cycles per atomic received", 2, ATOMIC_ADD / crowd_rate(70, word, 200));
}

TEST_F(card, dram)
{
	struct request requests[ARRAY_SIZE(variant->dram)];
	uint32_t readers[ARRAY_SIZE(variant->dram)];
	double bus = BYTES_PER_CYCLE(variant->dram_bus);

	EXPECT_NEAR("one channel, read", bus, lone_rate(CTRL_READ, DRAM0, 2048));
	EXPECT_NEAR("one channel, write", bus, lone_rate(CTRL_WRITE, DRAM0, 2048));
	EXPECT_NEAR("cycles per read request", 16,
		    64 / crowd_rate(7, (struct request){ CTRL_READ, DRAM0, 0, TARGET, 64 }, 500));

	for (unsigned int i = 0; i < variant->buses; i++) {
		const struct dram_bus *dram = &variant->dram[i];

		requests[i] =
			(struct request){ CTRL_READ, dram->endpoint, dram->addr, TARGET, 4096 };
		readers[i] = dram->reader;
	}
	EXPECT_NEAR("all channels", BYTES_PER_CYCLE(variant->dram_total),
		    rate(variant->buses, readers, requests, 200));
	requests[1] = (struct request){ CTRL_WRITE, variant->dram[0].endpoint, 0, SOURCE, 4096 };
	EXPECT_NEAR("one channel, read and write", bus, rate(2, readers, requests, 200));
}

TEST_F(card, pcie)
{
	struct request word = { CTRL_WRITE, PCIE, HOST(0), SOURCE, 4 };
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
	libttsim_clock(START_DELAY);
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
