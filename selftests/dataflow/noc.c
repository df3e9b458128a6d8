// SPDX-License-Identifier: GPL-2.0
/*
 * Every NoC call, on each core, NoC and mode. A test writes a script for each tile and keeps its
 * own copy of memory, so every byte that should not change is checked too. To show that a wait
 * has held, the core copies the data at once, beginning with what was sent last.
 */
#include "kernels/script.h"
#include "rig.h"
#include "tt_test.h"

TT_EMBED_KERNEL(brisc_0, "brisc_0.elf");
TT_EMBED_KERNEL(brisc_1, "brisc_1.elf");
TT_EMBED_KERNEL(brisc_dynamic, "brisc_dynamic.elf");
TT_EMBED_KERNEL(ncrisc_0, "ncrisc_0.elf");
TT_EMBED_KERNEL(ncrisc_1, "ncrisc_1.elf");
TT_EMBED_KERNEL(ncrisc_dynamic, "ncrisc_dynamic.elf");
TT_EMBED_KERNEL(race, "race.elf");

#define TILES		4
#define MAX_STEPS	32
#define SEMAPHORES	4
/* Each tile, and one DRAM bank, has this many areas. */
#define AREA		0x9000
#define AREAS		4
#define MEMORY		(AREAS * AREA)
#define DRAM		TILES
#define BANK		3

static const struct way {
	const struct tt_kernel *kernel;
	uint8_t core;
	uint8_t noc;
	bool dynamic;
} ways[] = {
	{ &brisc_0, 0, 0, false }, { &brisc_1, 0, 1, false },
	{ &brisc_dynamic, 0, 0, true }, { &brisc_dynamic, 0, 1, true },
	{ &ncrisc_0, 1, 0, false }, { &ncrisc_1, 1, 1, false },
	{ &ncrisc_dynamic, 1, 0, true }, { &ncrisc_dynamic, 1, 1, true },
};

static struct {
	struct tt_launch launch;
	struct tt_buffer *l1;
	struct tt_buffer *dram;
	const struct way *way;
	uint32_t tile;		/* whose script is being written */
	struct step scripts[2][TILES][MAX_STEPS];
	uint8_t expected[TILES + 1][MEMORY];
} bench;

/* A byte of a tile's memory, or of DRAM. */
struct at {
	uint32_t place;
	uint32_t offset;
};

static struct at at(uint32_t place, uint32_t area, uint32_t offset)
{
	return (struct at){ place, area * AREA + offset };
}

static struct at here(uint32_t area, uint32_t offset)
{
	return at(bench.tile, area, offset);
}

static uint8_t *expected(struct at at)
{
	return &bench.expected[at.place][at.offset];
}

static uint32_t address(struct at at)
{
	return tt_buffer_info(at.place == DRAM ? bench.dram : bench.l1)->address + at.offset;
}

static struct step *add(enum opcode op, uint32_t value)
{
	struct step *step = bench.scripts[bench.way->core][bench.tile];

	while (step->op != END)
		step++;
	*step = (struct step){ .op = op, .noc = bench.way->noc, .value = value };
	return step;
}

static struct step *aim(enum opcode op, struct at local, struct at remote, uint32_t size)
{
	struct step *step = add(op, 0);

	step->local = address(local);
	step->remote = address(remote);
	step->place = remote.place == DRAM ? IN_DRAM + BANK : remote.place;
	step->size = size;
	return step;
}

/* Add @repeats transfers, and make them in the expected memory. */
static struct step *move(enum opcode op, struct at from, struct at to, uint32_t size,
			 uint32_t repeats)
{
	bool reads = op == READ || (op >= READ_WITH_STATE && op <= READ_PACKET_WITH_TRID);
	struct step *step = reads ? aim(op, to, from, size) : aim(op, from, to, size);

	step->repeats = repeats;
	memmove(expected(to), expected(from), (size_t)size * repeats);
	return step;
}

static void fill(struct at to, uint32_t size)
{
	uint32_t value = test_random();

	aim(FILL, to, to, size)->value = value;
	for (uint32_t i = 0; i < size; i += sizeof(value))
		memcpy(expected(to) + i, &value, sizeof(value));
}

static struct step *semaphore(enum opcode op, uint32_t tile, uint32_t id, uint32_t value)
{
	struct step *step = add(op, value);

	step->place = tile;
	step->remote = id;
	return step;
}

static void set_up(struct tt_device *dev, struct tt_queue *queue)
{
	/* Other tiles lie between the two middle columns. */
	bench.launch.tiles = tt_tiles(tt_device_info(dev)->grid_width / 2, 1, 2, 2);
	bench.l1 = test_buffer(dev, (struct tt_buffer_config){
		.size = (size_t)TILES * MEMORY, .memory = DRM_TT_MEMORY_L1, .page_size = MEMORY,
		.tiles = bench.launch.tiles });
	bench.dram = test_buffer(dev, (struct tt_buffer_config){
		.size = MEMORY, .page_size = MEMORY, .first_bank = BANK, .num_banks = 1 });
	test_randomize(bench.expected, sizeof(bench.expected));
	rig_must(tt_write(queue, bench.l1, 0, bench.expected, (size_t)TILES * MEMORY));
	rig_must(tt_write(queue, bench.dram, 0, bench.expected[DRAM], MEMORY));
}

/* Run the scripts, and clear them. */
static int run(struct tt_device *dev, struct tt_queue *queue, const struct tt_kernel *brisc,
	       const struct tt_kernel *ncrisc)
{
	struct tt_program_config config = { .num_semaphores = SEMAPHORES };
	struct tt_args args = { .num_per_tile = MAX_STEPS * sizeof(struct step) / 4 };
	struct tt_launch launch = bench.launch;
	int ret;

	if (brisc) {
		config.brisc = *brisc;
		launch.brisc = args;
		launch.brisc.per_tile = (uint32_t *)bench.scripts[0];
	}
	if (ncrisc) {
		config.ncrisc = *ncrisc;
		launch.ncrisc = args;
		launch.ncrisc.per_tile = (uint32_t *)bench.scripts[1];
	}
	launch.program = test_program(dev, config);
	ret = tt_run(queue, &launch);
	tt_program_destroy(launch.program);
	memset(bench.scripts, 0, sizeof(bench.scripts));
	return ret;
}

#define ASSERT_MEMORY() do {								\
	static uint8_t got[TILES + 1][MEMORY];						\
											\
	ASSERT_OK(tt_read(self->queue, bench.l1, 0, got, (size_t)TILES * MEMORY));	\
	ASSERT_OK(tt_read(self->queue, bench.dram, 0, got[DRAM], MEMORY));		\
	ASSERT_EQ(0, memcmp(bench.expected, got, sizeof(got)))				\
		TH_LOG("way %zu: byte %#zx differs", bench.way - ways,			\
		       test_mismatch(bench.expected, got, sizeof(got)));		\
} while (0)

/* A test whose body writes the scripts, once for each way. */
#define TEST_EVERY_WAY(name)								\
	static void write_##name(void);							\
	TEST_F(noc, name)								\
	{										\
		set_up(self->dev, self->queue);						\
		for (bench.way = ways; bench.way < ways + ARRAY_SIZE(ways); bench.way++) { \
			bench.tile = test_between(0, TILES - 1);			\
			write_##name();							\
			ASSERT_OK(run(self->dev, self->queue,				\
				      bench.way->core ? NULL : bench.way->kernel,	\
				      bench.way->core ? bench.way->kernel : NULL));	\
			ASSERT_MEMORY();						\
		}									\
	}										\
	static void write_##name(void)

TT_FIXTURE(noc);

static uint32_t other_tile(void)
{
	return (bench.tile + test_between(1, TILES - 1)) % TILES;
}

/* Every way gets another, from nothing to several packets. */
static uint32_t some_size(void)
{
	static const uint32_t sizes[] = { 0, 1, 63, 8192, 16384, 16385, 32768 };
	uint32_t way = bench.way - ways;

	return way < ARRAY_SIZE(sizes) ? sizes[way] : test_between(16386, AREA - 64);
}

static uint32_t some_words(void)
{
	return 4 * test_between(1000, AREA / 4 - 64);
}

/* Give this tile's first area new contents, so that stale data shows. */
static void refresh(void)
{
	move(READ, at(DRAM, 3, 64 * test_between(0, 3)), here(0, 0), AREA - 256, 1);
	add(READ_BARRIER, 0);
	fill(here(0, 4 * test_between(0, 1000)), 256);
}

TEST_EVERY_WAY(any_length_and_offset)
{
	uint32_t size = some_size(), skew = test_between(0, 63), other = other_tile();

	move(READ, at(DRAM, 0, skew), here(1, skew), size, 1);
	add(READ_BARRIER, 0);
	move(WRITE, here(1, skew), at(other, 2, skew % 16), size, 1);
	add(WRITE_BARRIER, 0);
	move(READ, at(other, 2, skew % 16), here(0, skew), size, 1);
	add(FULL_BARRIER, 0);
	move(WRITE, here(0, skew), at(DRAM, 1, skew), size, 1);
	move(WRITE, here(0, skew), here(3, skew), size, 1);
	add(WRITE_BARRIER, 0);
}

TEST_EVERY_WAY(read_barrier_holds)
{
	uint32_t size = some_words();

	/* This leaves the old bytes in the data cache. */
	move(COPY, here(0, size - 16), here(1, 0), 16, 1);
	move(READ, at(DRAM, 0, 64 * (bench.way - ways) % 256), here(0, 0), size, 1);
	add(READ_BARRIER, 0);
	move(COPY, here(0, 0), here(1, 0), size, 1);
}

TEST_EVERY_WAY(source_is_free_after_a_flush)
{
	uint32_t size = some_words(), other = other_tile(), sender = bench.tile;

	refresh();
	move(WRITE, here(0, 0), at(DRAM, 1, 0), size, 1);
	add(FLUSH, 0);
	fill(here(0, 0), size);
	add(WRITE_SET_TRID, test_between(0, 15));
	move(WRITE_POSTED, here(0, 0), at(other, 2, 0), size, 1);
	add(POSTED_FLUSH, 0);
	fill(here(0, 0), size);
	semaphore(SEM_INC, other, 0, sender + 1);

	bench.tile = other;
	semaphore(SEM_WAIT, other, 0, sender + 1);
}

TEST_EVERY_WAY(state_survives_other_calls)
{
	uint32_t packet = 64 * test_between(1, 32), other = other_tile();

	aim(READ_PACKET_SET_STATE, here(0, 0), at(DRAM, 0, 0), packet);
	aim(WRITE_SET_STATE, here(0, 0), at(other, 0, 0), packet);
	for (uint32_t part = 0; part < 3 * 4 * packet; part += 4 * packet) {
		move(READ_PACKET_WITH_STATE, at(DRAM, 0, part), here(1, part), packet, 4);
		add(READ_BARRIER, 0);
		move(WRITE_PACKET_WITH_STATE, here(1, part), at(other, 1, part), packet, 4);
		if (part) {
			move(READ, at(other, 3, 0), here(2, 0), 100, 1);
			move(WRITE, here(3, 0), at(DRAM, 2, 0), 100, 1);
		} else {
			semaphore(SEM_INC, other, 0, 1);
			semaphore(SEM_SET_REMOTE, other, 1, 0);
		}
	}
	aim(READ_SET_STATE, here(0, 0), at(other, 2, 0), 0);
	move(READ_WITH_STATE, at(other, 2, 0), here(0, 0), 48, 3);
	move(READ_WITH_STATE, at(other, 2, 256), here(0, 256), some_size(), 1);
	add(FULL_BARRIER, 0);
}

/* There are more reads than an id's 8-bit counter can hold. */
TEST_EVERY_WAY(transaction_ids)
{
	uint32_t id = 2 * (bench.way - ways), size = 64 * 500;

	aim(READ_PACKET_SET_STATE, here(0, 0), at(DRAM, 0, 0), 64);
	move(READ_PACKET_WITH_TRID, at(DRAM, 0, 64 * id), here(0, 0), 64, 500)->value = id;
	add(READ_SET_TRID, id + 1);
	move(READ, at(DRAM, 1, 64 * id), here(1, 0), size, 1);
	add(READ_BARRIER_TRID, id);
	move(COPY, here(0, size - 512), here(2, 0), 512, 1);
	add(READ_BARRIER_TRID, id + 1);
	move(COPY, here(1, size - 512), here(2, 512), 512, 1);

	add(WRITE_SET_TRID, id + 1);
	move(WRITE, here(1, 0), here(3, 0), size, 1);
	add(WRITE_BARRIER_TRID, id + 1);
	move(COPY, here(3, size - 512), here(2, 1024), 512, 1);
}

static void receive(uint32_t tile, uint32_t size, uint32_t value)
{
	bench.tile = tile;
	semaphore(SEM_WAIT, tile, 0, value);
	move(COPY, here(1, size - 1024), here(2, 0), 1024, 1);
}

static void signal_after(enum opcode write, enum opcode signal)
{
	uint32_t size = some_words(), other = other_tile(), value = test_between(1, 1000);
	struct step *step;

	refresh();
	semaphore(SEM_SET, 0, 1, value);
	aim(WRITE_SET_STATE_POSTED, here(0, 0), at(other, 1, 0), size);
	move(write, here(0, 0), at(other, 1, 0), size, 1);
	step = semaphore(signal, other, 0, value);
	step->local = 1;
	/* On the other NoC, it would be far ahead of the data. */
	if (write == WRITE && bench.way->dynamic)
		step->noc ^= 1;
	semaphore(SEM_SET, 0, 1, 0);
	receive(other, size, value);
}

TEST_EVERY_WAY(signal_follows_its_write)
{
	signal_after(WRITE, test_random() % 2 ? SEM_INC : SEM_SET_REMOTE);
}

TEST_EVERY_WAY(signal_follows_its_posted_write)
{
	signal_after(test_random() % 2 ? WRITE_POSTED : WRITE_PACKET_WITH_STATE,
		     test_random() % 2 ? SEM_INC : SEM_SET_REMOTE);
}

static void multicast(enum opcode op, uint32_t size, bool linked)
{
	aim(op, here(0, 0), here(1, 0), size)->value = linked;
	for (uint32_t tile = 0; tile < TILES; tile++)
		if (tile != bench.tile || op == MULTICAST_LOOPBACK)
			memcpy(expected(at(tile, 1, 0)), expected(here(0, 0)), size);
}

static void multicast_and_signal(enum opcode op, enum opcode signal)
{
	uint32_t size = some_words(), sender = bench.tile, value = test_between(1, 1000);

	refresh();
	semaphore(SEM_SET, 0, 1, value);
	multicast(op, size, test_random() % 2);
	semaphore(signal, 0, 0, 0)->local = 1;
	for (uint32_t tile = 0; tile < TILES; tile++)
		if (tile != sender || op == MULTICAST_LOOPBACK)
			receive(tile, size, value);
}

TEST_EVERY_WAY(multicast)
{
	multicast_and_signal(MULTICAST, SEM_MULTICAST);
}

TEST_EVERY_WAY(multicast_with_loopback)
{
	multicast_and_signal(MULTICAST_LOOPBACK, SEM_MULTICAST_LOOPBACK);
}

TEST_EVERY_WAY(posted_multicast_then_semaphore)
{
	multicast_and_signal(MULTICAST_POSTED, SEM_MULTICAST);
}

TEST_EVERY_WAY(linked_chain_closes_itself)
{
	refresh();
	multicast(MULTICAST, 1024, true);
	move(READ, at(DRAM, 0, 0), here(2, 0), 1024, 1);
	multicast(MULTICAST, 1024, true);
	semaphore(SEM_INC, other_tile(), 0, 1);
	multicast(MULTICAST, 2048, true);
}

TEST_EVERY_WAY(single_words)
{
	for (uint32_t place = 0; place <= DRAM; place++) {
		struct at to = at(place, 0, 4 * test_between(0, 100));
		struct step *step = aim(INLINE_WRITE, to, to, 4);

		step->value = test_random();
		step->repeats = 9;
		for (uint32_t i = 0, value = step->value; i < step->repeats; i++, value++)
			memcpy(expected(to) + 4 * i, &value, 4);
	}
	add(WRITE_BARRIER, 0);
}

TEST_EVERY_WAY(atomics_lose_nothing)
{
	uint32_t owner = bench.tile, olds[] = { TILES * 300, TILES * 300 + 7 };
	struct step *step;

	for (bench.tile = 0; bench.tile < TILES; bench.tile++) {
		semaphore(SEM_INC, owner, 2, 3)->repeats = 100;
		add(ATOMIC_BARRIER, 0);
		semaphore(SEM_INC, owner, 3, 2);
	}
	bench.tile = owner;
	semaphore(SEM_WAIT_MIN, owner, 3, 2 * TILES - 1);
	step = semaphore(FETCH_ADD, owner, 2, 7);
	step->local = address(here(0, 16 * (bench.way - ways)));
	step->repeats = ARRAY_SIZE(olds);
	memcpy(expected(here(0, 16 * (bench.way - ways))), olds, sizeof(olds));
}

/* The next way's kernel would start from wrong counts, and the host would read too soon. */
TEST_EVERY_WAY(return_with_transfers_in_flight)
{
	refresh();
	multicast(MULTICAST, 20000, false);
	move(WRITE, here(0, 0), at(DRAM, 1, 0), 30000, 1);
	move(READ, at(DRAM, 0, 64 * (bench.way - ways)), here(2, 0), 30000, 1);
}

/* Each core's barriers must hold while the other keeps the same counters moving. */
TEST_F(noc, both_cores_share_a_noc)
{
	set_up(self->dev, self->queue);
	for (uint32_t noc = 0; noc < 2; noc++) {
		for (uint32_t core = 0; core < 2; core++) {
			bench.way = &ways[4 * core + 2 + noc];
			for (bench.tile = 0; bench.tile < TILES; bench.tile++) {
				for (int round = 0; round < 6; round++) {
					uint32_t size = 64 * test_between(1, 16);
					uint32_t repeats = test_between(1, 4);

					move(READ, at(DRAM, 0, 64 * test_between(0, 200)),
					     here(core, 0), size, repeats);
					semaphore(SEM_INC, other_tile(), core, 1);
					add(READ_BARRIER, 0);
					move(COPY, here(core, 0), here(2 + core, 4096 * round),
					     size * repeats, 1);
				}
			}
		}
		ASSERT_OK(run(self->dev, self->queue, &brisc_dynamic, &ncrisc_dynamic));
		ASSERT_MEMORY();
	}
}

/* A script is too slow to catch a signal that is only a little ahead of its data. */
TEST_F(noc, signals_never_win_the_race)
{
	static const uint32_t cases[][3] = {
		{ 0, 0, 0 }, { 0, 0, 1 }, { 1, 0, 0 }, { 0, 1, 0 }, { 1, 1, 0 },
	};
	const struct tt_cb cb = { .num_pages = 1, .page_size = 8192 };
	struct tt_launch launch = { .tiles = tt_tiles(0, 0, 2, 1), .brisc.num_common = 3 };

	launch.program = test_program(self->dev, (struct tt_program_config){
		.brisc = race, .cbs = &cb, .num_cbs = 1, .num_semaphores = 1 });
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		launch.brisc.common = cases[i];
		EXPECT_EQ(0, tt_run(self->queue, &launch))
			TH_LOG("case %zu: %s", i, tt_error());
	}
}

TEST_HARNESS_MAIN
