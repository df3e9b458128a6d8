// SPDX-License-Identifier: GPL-2.0
/* The ARC management core, as its firmware presents it: boot status, messages and telemetry. */
#include "tile.h"

#define SCRATCH_BASE 0x80030060U
#define SCRATCH_WORDS 8
#define MISC_CONTROL 0x80030100U
#define MISC_CONTROL_IRQ BIT(16)

/* With queues. */
#define SCRATCH_RAM_BASE 0x80030400U
#define SCRATCH_RAM_WORDS 16
#define DOORBELL 0x800b0000U

#define RAM_BOOT_STATUS 2
#define RAM_QUEUE_CONTROL 11
#define RAM_TELEMETRY_VALUES 12
#define RAM_TELEMETRY_DIRECTORY 13
#define BOOT_STATUS_READY 5

/* Without: the pointers to the telemetry directory and values, and a null one to queues. */
#define POINTERS_BASE 0x800301d0U
#define POINTERS 3
#define SCRATCH_RESERVED 1
#define SCRATCH_ARGUMENT 3
#define SCRATCH_MESSAGE 5
#define MESSAGE_PRESENT 0xaa

#define POST_CODE_DONE 0xc0de0040
#define QUEUES 4
#define QUEUE_ENTRIES 4
#define MESSAGE_WORDS 8
#define MESSAGE_CYCLES 3000

#define POWER_AICLK 0
#define POWER_DRAM 1
#define POWER_TENSIX 2

/*
 * A chip reset waits this long for the host to take the response, and the chip is then away for a
 * while. Both are elapsed time, and far shorter than a real card's seconds.
 */
#define RESET_DELAY_NS 100000000
#define RESET_AWAY_NS 20000000

/* Those that do something here. */
enum message {
	MESSAGE_REINIT_TENSIX = 0x20,
	MESSAGE_POWER = 0x21,
	MESSAGE_GET_AICLK = 0x34,
	MESSAGE_GO_BUSY = 0x52,
	MESSAGE_GO_SHORT_IDLE = 0x53,
	MESSAGE_GO_IDLE = 0x54,
	MESSAGE_RESET = 0x56,
	MESSAGE_GET_FUSES = 0x57,
	MESSAGE_PING = 0x90,
	MESSAGE_RESET_TENSIX = 0xaf,
};

struct queue {
	uint32_t request_write, response_read, unused0[2];
	uint32_t request_read, response_write, unused1[2];
	uint32_t requests[QUEUE_ENTRIES][MESSAGE_WORDS];
	uint32_t responses[QUEUE_ENTRIES][MESSAGE_WORDS];
};

#define TAGS_MAX 32

/* What the firmware keeps in its memory. The host finds each part by a pointer. */
struct shared {
	uint32_t code[0x4000];
	uint32_t queue_control[8];
	struct queue queues[QUEUES];
	uint32_t directory[2 + TAGS_MAX];
	uint32_t values[TAGS_MAX];
};

#define POINTER_TO(member) (ARC_MEMORY + offsetof(struct shared, member))

static union {
	struct shared shared;
	uint8_t bytes[ARC_MEMORY_SIZE];
} csm;

static struct {
	uint32_t scratch[SCRATCH_WORDS];
	uint32_t scratch_ram[SCRATCH_RAM_WORDS];
	uint32_t pointers[POINTERS];
	uint32_t misc_control;
	struct event service;
	struct origin caller;
	const struct queue *reset_queue;
	bool response_read;
	uint64_t reset_ns, back_ns;
} arc;

/* The sensors' values are invented, and only follow the clock. */
static void publish_telemetry(void)
{
	const struct chip *chip = &card.chip;
	int fused = card.options.fused_dram;
	uint32_t channels = BIT(chip->dram.channels) - 1, count = 0;
	uint32_t trained = 0x5555 & (BIT(2 * chip->dram.channels) - 1);
	bool busy = card.mhz == chip->busy_mhz;
	const struct {
		uint32_t tag, value;
	} entries[] = {
		{ 1, card.board << 4 },
		{ 2, (uint32_t)scramble(card.options.seed + 1) },
		{ 6, busy ? 850 : 720 },	/* mV */
		{ 7, busy ? 68 : 36 },		/* W */
		{ 8, busy ? 80 : 50 },		/* A */
		{ 11, (busy ? 52 : 45) << 16 }, /* degrees */
		{ 14, card.mhz },
		{ 15, chip->arc.axi_mhz },
		{ 16, chip->arc.arc_mhz },
		{ 22, trained & ~(fused < 0 ? 0 : 3U << 2 * fused) },
		{ 28, 0x13060000 }, /* firmware 19.6 */
		{ 32, (timeline.now - card.clock_zero) / (chip->busy_mhz * 100000ULL) },
		{ 34, chip_all_fuses(chip) & ~card.fuses },
		{ 35, 0 }, /* Ethernet tiles */
		{ 36, channels & ~(fused < 0 ? 0 : BIT(fused)) },
		{ 37, 0 },    /* L2CPU tiles */
		{ 38, 1 },    /* PCIe instance 0 is the endpoint */
		{ 40, 1 },    /* translation is on */
		{ 41, 1800 }, /* fan */
		{ 56, 90 },   /* throttling temperature */
		{ 63, chip->busy_mhz },
		{ 64, 150 }, /* power limit */
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(entries); i++) {
		if (entries[i].tag < 64 && chip->arc.absent_tags >> entries[i].tag & 1)
			continue;
		csm.shared.directory[2 + count] = entries[i].tag | count << 16;
		csm.shared.values[count++] = entries[i].value;
	}
	csm.shared.directory[0] = 0x100;
	csm.shared.directory[1] = count;
}

static void set_power(uint32_t request)
{
	unsigned int valid = bits(request, 11, 8), flags = request >> 16;

	if (valid > POWER_AICLK)
		card.mhz = flags & BIT(POWER_AICLK) ? card.chip.busy_mhz : card.chip.idle_mhz;
	if (valid > POWER_DRAM)
		card.dram_awake = flags & BIT(POWER_DRAM);
	if (valid > POWER_TENSIX) {
		card.tensix_clocked = flags & BIT(POWER_TENSIX);
		if (!card.tensix_clocked)
			tiles_hold_cores();
	}
}

/* Returns false if the code, which is the low byte of @request, is unknown. */
static bool answer(uint32_t request, uint32_t argument, uint32_t *result)
{
	const struct arc_facts *facts = &card.chip.arc;
	uint8_t code = request;

	*result = 0;
	if (!code || !memchr(facts->messages, code, sizeof(facts->messages)))
		return refuse(arc.caller, "ARC message %#x", code);

	switch (code) {
	case MESSAGE_POWER:
		set_power(request);
		break;
	case MESSAGE_GO_BUSY:
		card.mhz = card.chip.busy_mhz;
		break;
	case MESSAGE_GO_SHORT_IDLE:
	case MESSAGE_GO_IDLE:
		card.mhz = card.chip.idle_mhz;
		break;
	case MESSAGE_GET_AICLK:
		*result = card.mhz;
		break;
	case MESSAGE_GET_FUSES:
		*result = card.fuses;
		break;
	case MESSAGE_PING:
		*result = argument + 1;
		break;
	case MESSAGE_RESET_TENSIX:
		card_reset_tensix();
		break;
	case MESSAGE_REINIT_TENSIX:
		card.tensix_routed = true;
		break;
	case MESSAGE_RESET:
		arc.reset_ns = wall_clock_ns() + RESET_DELAY_NS;
		break;
	default:
		break;
	}
	return true;
}

static unsigned int occupied(uint32_t write, uint32_t read)
{
	return (write - read) % (2 * QUEUE_ENTRIES);
}

static void serve_queue(struct queue *queue)
{
	while (occupied(queue->request_write, queue->request_read) &&
	       occupied(queue->response_write, queue->response_read) < QUEUE_ENTRIES) {
		const uint32_t *request = queue->requests[queue->request_read % QUEUE_ENTRIES];
		uint32_t *response = queue->responses[queue->response_write % QUEUE_ENTRIES];

		memset(response, 0, MESSAGE_WORDS * sizeof(*response));
		if (!answer(request[0], request[1], &response[1]))
			response[0] = 0xff;
		if (bits(request[0], 7, 0) == MESSAGE_RESET)
			arc.reset_queue = queue;
		queue->request_read = (queue->request_read + 1) % (2 * QUEUE_ENTRIES);
		queue->response_write = (queue->response_write + 1) % (2 * QUEUE_ENTRIES);
	}
}

static void serve_scratch(void)
{
	uint32_t *message = &arc.scratch[SCRATCH_MESSAGE], *word = &arc.scratch[SCRATCH_ARGUMENT];
	uint32_t code = bits(*message, 7, 0);

	if (bits(*message, 15, 8) != MESSAGE_PRESENT)
		return;
	*message = answer(code, *word, word) ? code : UINT32_MAX;
	arc.response_read = false;
}

static void serve(struct event *event)
{
	(void)event;
	if (card.faults[FAULT_SILENT_ARC])
		return;
	if (!card.chip.arc.queues)
		serve_scratch();
	for (unsigned int i = 0; card.chip.arc.queues && i < QUEUES; i++)
		serve_queue(&csm.shared.queues[i]);
}

void arc_reset(void)
{
	event_cancel(&arc.service);
	memset(&arc, 0, sizeof(arc));
	arc.service.run = serve;
	arc.scratch[0] = POST_CODE_DONE;
	arc.scratch_ram[RAM_BOOT_STATUS] = BOOT_STATUS_READY;
	arc.scratch_ram[RAM_QUEUE_CONTROL] = POINTER_TO(queue_control);
	arc.scratch_ram[RAM_TELEMETRY_VALUES] = POINTER_TO(values);
	arc.scratch_ram[RAM_TELEMETRY_DIRECTORY] = POINTER_TO(directory);
	arc.pointers[0] = POINTER_TO(directory);
	arc.pointers[1] = POINTER_TO(values);

	memset(csm.shared.queues, 0, sizeof(csm.shared.queues));
	csm.shared.queue_control[0] = POINTER_TO(queues);
	csm.shared.queue_control[1] = QUEUE_ENTRIES | QUEUES << 8;
}

void arc_restart_chip(void)
{
	card_reset_chip();
	card.faults[FAULT_HANG_NOC] = 0;
	arc.back_ns = wall_clock_ns() + RESET_AWAY_NS;
}

/* Also carries out a chip reset that has become due. */
bool arc_chip_is_away(void)
{
	const struct queue *queue = arc.reset_queue;
	bool taken = queue ? queue->response_read == queue->response_write : arc.response_read;

	if (arc.reset_ns && (taken || wall_clock_ns() > arc.reset_ns))
		arc_restart_chip();
	if (arc.back_ns && wall_clock_ns() > arc.back_ns)
		arc.back_ns = 0;
	return arc.back_ns;
}

static uint32_t *find_register(struct origin origin, uint64_t addr, uint32_t size, bool write)
{
	uint64_t own = addr - card.chip.arc.base, scratch = (own - SCRATCH_BASE) / 4;
	bool queues = card.chip.arc.queues;

	if (size == 4 && addr % 4 == 0) {
		if (scratch < SCRATCH_WORDS && (queues || scratch != SCRATCH_RESERVED))
			return &arc.scratch[scratch];
		if (queues && own - SCRATCH_RAM_BASE < sizeof(arc.scratch_ram))
			return &arc.scratch_ram[(own - SCRATCH_RAM_BASE) / 4];
		if (!queues && !write && own - POINTERS_BASE < sizeof(arc.pointers))
			return &arc.pointers[(own - POINTERS_BASE) / 4];
		if (own == MISC_CONTROL)
			return &arc.misc_control;
	}
	refuse(origin, "%u bytes at %#" PRIx64 " of the ARC tile", size, addr);
	return NULL;
}

/* Returns NULL if the bytes are not all in its memory. */
static uint8_t *find_memory(uint64_t addr, uint32_t size)
{
	uint64_t offset = addr - card.chip.arc.base - ARC_MEMORY;

	return fits(offset, size, ARC_MEMORY_SIZE) ? &csm.bytes[offset] : NULL;
}

bool arc_read(struct origin origin, uint64_t addr, void *buf, uint32_t size)
{
	const uint8_t *memory = find_memory(addr, size);
	const uint32_t *reg;

	if (memory) {
		if (!card.faults[FAULT_SILENT_ARC])
			publish_telemetry();
		memcpy(buf, memory, size);
		return true;
	}
	reg = find_register(origin, addr, size, false);
	if (reg)
		put32(buf, *reg);
	arc.response_read |= reg == &arc.scratch[SCRATCH_MESSAGE];
	return reg;
}

static void interrupt(struct origin origin, uint64_t time)
{
	arc.caller = origin;
	if (!arc.service.next)
		event_schedule(&arc.service, time + MESSAGE_CYCLES);
}

bool arc_write(struct origin origin, uint64_t addr, const void *buf, uint32_t size, uint64_t time)
{
	uint8_t *memory = find_memory(addr, size);
	uint32_t *reg;

	if (memory) {
		memcpy(memory, buf, size);
		return true;
	}
	if (card.chip.arc.queues && addr == DOORBELL && size == 4) {
		interrupt(origin, time);
		return true;
	}
	reg = find_register(origin, addr, size, true);
	if (reg)
		*reg = get32(buf);
	if (arc.misc_control & MISC_CONTROL_IRQ) {
		arc.misc_control &= ~MISC_CONTROL_IRQ;
		interrupt(origin, time);
	}
	return reg;
}
