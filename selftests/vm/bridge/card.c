// SPDX-License-Identifier: GPL-2.0
/* A card's process: runs its library, and answers QEMU's proxy device in between. */
#include <dlfcn.h>
#include <err.h>
#include <linux/pci_regs.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "../../card/card_abi.h"
#include "bridge.h"

/* Accesses come in bursts, so the card runs briefly after one, and longer while none comes. */
#define SHORTEST_SLICE_NS	20000
#define LONGEST_SLICE_NS	500000

/* A clock of the vendor's simulator takes from 100 ns to 3 ms. */
#define CLOCKS_PER_CALL		4

/* QEMU's include/hw/remote/mpqemu-link.h */
enum proxy_command {
	PROXY_MEMORY_MAP,
	PROXY_REPLY,
	PROXY_CONFIG_WRITE,
	PROXY_CONFIG_READ,
	PROXY_BAR_WRITE,
	PROXY_BAR_READ,
	PROXY_IRQ_FDS,
	PROXY_RESET,
};

struct proxy_message {
	int command;
	size_t size;
	union {
		uint64_t reply;
		struct {
			uint32_t offset, value, size;
		} config;
		struct {
			uint64_t address, value;
			uint32_t size;
		} bar;
		uint64_t memory_map[3][8];
	};
};

#define PROXY_HEADER_SIZE	offsetof(struct proxy_message, reply)

static struct {
	void *handle;
	typeof(libttsim_pci_mem_rd_bytes) *read;
	typeof(libttsim_pci_mem_wr_bytes) *write;
	typeof(libttsim_pci_config_rd32) *config;
	typeof(libttsim_clock) *clock;
	typeof(card_run) *run;
} library;

static void *required_symbol(const char *name)
{
	void *symbol = dlsym(library.handle, name);

	if (!symbol)
		errx(EXIT_USAGE, "not a card's library: %s", dlerror());
	return symbol;
}

#define REQUIRED(name)	((typeof(name) *)required_symbol(#name))

static void set_option(const char *name, const char *value)
{
	const char *problem = library.run ? REQUIRED(card_set_option)(name, value) :
					    "only the card model takes options";

	if (problem)
		errx(EXIT_USAGE, "card option %s=%s: %s", name, value, problem);
}

static void set_options(const struct card *card)
{
	const struct options *options = card->options;

	if (library.run)
		set_option("chip", options->chips[card->index] ?: "blackhole");
	if (library.run && options->seed)
		set_option("seed", options->seed);
	for (size_t i = 0; i < options->card_option_count; i++) {
		const struct card_option *option = &options->card_options[i];

		if (option->card < 0 || option->card == (int)card->index)
			set_option(option->name, option->value);
	}
}

/* Returns whether the guest has finished writing a line, NAME=VALUE, to the option window. */
static bool take_guest_option(struct config_space *config)
{
	char *line = (char *)&config->bytes[CONFIG_OPTION_WINDOW];
	size_t room = sizeof(config->bytes) - CONFIG_OPTION_WINDOW;
	char *end = memchr(line, '\n', room), *value = line;

	if (!end)
		return false;
	*end = '\0';
	strsep(&value, "=");
	set_option(line, value ?: "");
	memset(line, 0, room);
	return true;
}

static void load_library(const struct card *card)
{
	const struct options *options = card->options;
	const char *chip = options->chips[card->index];
	uint32_t ids;

	library.handle = dlopen(options->card_library, RTLD_NOW);
	if (!library.handle)
		errx(EXIT_USAGE, "%s", dlerror());
	library.read = REQUIRED(libttsim_pci_mem_rd_bytes);
	library.write = REQUIRED(libttsim_pci_mem_wr_bytes);
	library.clock = REQUIRED(libttsim_clock);
	library.run = dlsym(library.handle, "card_run");
	library.config = REQUIRED(libttsim_pci_config_rd32);

	set_options(card);
	REQUIRED(libttsim_set_pci_dma_mem_callbacks)(dma_read, dma_write);
	REQUIRED(libttsim_init)();

	ids = library.config(0, PCI_VENDOR_ID);
	if (chip && (ids >> 16 == BLACKHOLE_DEVICE_ID) != (strcmp(chip, "blackhole") == 0))
		errx(EXIT_USAGE, "%s does not simulate a %s", options->card_library, chip);
	config_init(&card->shared->cards[card->index].config, ids,
		    library.config(0, PCI_CLASS_REVISION),
		    library.config(0, PCI_SUBSYSTEM_VENDOR_ID));
}

/* Returns false if the card is idle. The vendor's simulator cannot tell. */
static bool run_slice(uint64_t wall_ns)
{
	uint64_t end;

	if (library.run)
		return library.run(wall_ns);
	end = monotonic_ns() + wall_ns;
	do
		library.clock(CLOCKS_PER_CALL);
	while (monotonic_ns() < end);
	return true;
}

/* Reading without room for descriptors drops them: the memory map is known already. */
static bool receive(const struct card *card, struct proxy_message *message)
{
	struct card_state *state = &card->shared->cards[card->index];

	if (!read_all(card->proxy, message, PROXY_HEADER_SIZE) ||
	    message->size > sizeof(message->memory_map) ||
	    !read_all(card->proxy, message->memory_map, message->size))
		return false;
	state->reply_due = message->command != PROXY_MEMORY_MAP &&
			   message->command != PROXY_IRQ_FDS;
	/* To a config access, 64 ones would mean that the proxy has failed. */
	state->all_ones = message->command == PROXY_BAR_READ ? UINT64_MAX : UINT32_MAX;
	return true;
}

static void reply(const struct card *card, uint64_t value)
{
	struct proxy_message message = { PROXY_REPLY, sizeof(value), { value } };
	struct card_state *state = &card->shared->cards[card->index];

	if (state->reply_due)
		write_all(card->proxy, &message, PROXY_HEADER_SIZE + sizeof(value));
	state->reply_due = false;
}

/* Returns whether the access reached the card. */
static bool answer(const struct card *card, const struct proxy_message *message)
{
	struct config_space *config = &card->shared->cards[card->index].config;
	uint64_t address, value = 0;
	bool reached = false;

	switch (message->command) {
	case PROXY_BAR_WRITE:
		/* A posted write: the guest goes on meanwhile. */
		reply(card, 0);
		reached = config_decode(config, message->bar.address, &address);
		if (reached)
			library.write(address, &message->bar.value, message->bar.size);
		return reached;
	case PROXY_BAR_READ:
		reached = config_decode(config, message->bar.address, &address);
		if (reached)
			library.read(address, &value, message->bar.size);
		reply(card, reached ? value : ~0ULL);
		return reached;
	case PROXY_CONFIG_WRITE:
		config_write(config, message->config.offset, message->config.size,
			     message->config.value);
		dma_config_changed();
		reached = take_guest_option(config);
		break;
	case PROXY_CONFIG_READ:
		value = config_read(config, message->config.offset, message->config.size);
		/* The model can be told to disappear. */
		if (library.config(0, PCI_VENDOR_ID) == ~0U)
			value = ~0U;
		break;
	}
	reply(card, value);
	return reached;
}

void card_serve(const struct card *card)
{
	struct pollfd proxy = { .fd = card->proxy, .events = POLLIN };
	uint64_t slice = SHORTEST_SLICE_NS;
	struct proxy_message message;
	bool busy = false;

	dma_init(card);
	load_library(card);
	for (;;) {
		if (!busy || poll(&proxy, 1, 0)) {
			if (!receive(card, &message))
				break;
			busy |= answer(card, &message);
			slice = SHORTEST_SLICE_NS;
		} else if (slice < LONGEST_SLICE_NS) {
			slice += slice / 4;
		}
		if (busy)
			busy = run_slice(slice);
	}
	/* The vendor's would only print its speed. */
	if (library.run)
		REQUIRED(libttsim_exit)();
	exit(EXIT_SUCCESS);
}

/* Stands in for a card that died. An empty slot reads as all ones. */
void card_serve_absent(const struct card *card)
{
	struct proxy_message message;

	do
		reply(card, card->shared->cards[card->index].all_ones);
	while (receive(card, &message));
	exit(EXIT_SUCCESS);
}

struct bridge_shared *bridge_shared_create(void)
{
	struct bridge_shared *shared;
	pthread_mutexattr_t kind;

	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	if (shared == MAP_FAILED)
		err(EXIT_FAILURE, "mmap");
	pthread_mutexattr_init(&kind);
	pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
	pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(&shared->qtest_lock, &kind);
	return shared;
}
