// SPDX-License-Identifier: MIT
/*
 * Starting the service tiles. This runs on BRISC of the first, after the loader, and then on BRISC
 * of each other. The dispatcher starts the workers.
 */
#include "service.h"

#define BUFFER		BRISC_BUFFER(0)
#define ZEROS		SERVICE_BUFFERS
#define ZEROS_SIZE	NOC_MAX_PACKET
#define WORD		(ZEROS + ZEROS_SIZE)

/* The instruction that jumps from address 0 to @addr, which is below 1 MiB. */
#define JUMP_TO(addr) \
	(((addr) & 0xff000) | ((addr) >> 11 & 1) << 20 | ((addr) & 0x7fe) << 20 | 0x6f)

struct area {
	u32 first;
	u32 last;
	u32 tiles;
};

/* Write to each tile of @area. With @step 0, every packet has the same source. */
static void spread(struct area area, u32 src, u32 step, u32 dst, u32 size)
{
	for (u32 done = 0; done < size; done += NOC_MAX_PACKET) {
		u32 acks = niu_counter(0, NIU_WRITE_ACKS) + area.tiles;

		if (area.tiles == 1)
			noc_write(BUFFER, NIU_WRITE, src + done * step, area.first, dst + done,
				  min(size - done, NOC_MAX_PACKET));
		else
			noc_write(BUFFER, DISPATCH_MULTICAST, src + done * step,
				  noc_rectangle(0, area.first, area.last), dst + done,
				  min(size - done, NOC_MAX_PACKET));
		niu_wait(BUFFER);
		while (niu_counter(0, NIU_WRITE_ACKS) != acks)
			;
	}
}

static void spread_word(struct area area, u32 dst, u32 value)
{
	volatile u32 *word = (u32 *)(WORD + dst % NOC_WRITE_ALIGN);

	*word = value;
	l1_publish(word);
	spread(area, (u32)word, 0, dst, sizeof(*word));
}

static void clear(struct area area, u32 start, u32 end)
{
	spread(area, ZEROS, 0, start, end - start);
}

static void wipe(struct area self, struct area others)
{
	u32 width = params->grid_width, height = params->grid_height;
	struct area workers = {
		.first = NOC_NODE(params->noc_x[0], params->noc_y[0]),
		.last = NOC_NODE(params->noc_x[width - 1], params->noc_y[height - 1]),
		.tiles = width * height,
	};

	clear(workers, 0, L1_SIZE);
	clear(others, 0, L1_SIZE);
	clear(self, ALIGN(file_header->loader_size, 16), SERVICE_PARAMS);
	clear(self, ALIGN(SERVICE_PARAMS + sizeof(*params), 16), FILE_BASE);
	clear(self, FILE_BASE + PART_WORKER, ZEROS);
	clear(self, ZEROS + ZEROS_SIZE, L1_SIZE);
}

static void start_service_tiles(void)
{
	struct area self = { own_node, own_node, 1 };
	struct area others = {
		.first = params->service[1],
		.last = params->service[params->num_service - 1],
		.tiles = params->num_service - 1,
	};

	noc_use_id(BUFFER, NIU_ID_MULTICAST);
	memset((void *)ZEROS, 0, ZEROS_SIZE);
	l1_publish((void *)(ZEROS + ZEROS_SIZE - 4));
	if (params->flags & TT_BOOT_WIPE)
		wipe(self, others);

	clear(self, SERVICE_ORDERS, SERVICE_SHARED + sizeof(*shared));
	clear(others, SERVICE_ORDERS, SERVICE_SHARED + sizeof(*shared));
	spread(others, SERVICE_PARAMS, 1, SERVICE_PARAMS, FILE_BASE + PART_WORKER - SERVICE_PARAMS);
	spread_word(others, 0, JUMP_TO(FILE_BASE + PART_BOOT));
	spread_word(others, TILE_SOFT_RESET, TILE_RESET_ALL & ~TILE_RESET_BRISC);
}

static void clear_nius(void)
{
	for (u32 noc = 0; noc < NUM_NOCS; noc++) {
		for (u32 n = 0; n < NIU_NUM_BUFFERS; n++) {
			noc_use_id(NIU_BUFFER(noc, n), 0);
			niu_clear_extras(NIU_BUFFER(noc, n));
		}
		reg_write(NIU_BASE(noc) + NIU_CLEAR_OUTSTANDING, BIT(NIU_NUM_IDS) - 1);
	}
}

static void __noreturn become(u32 part)
{
	((void (*)(void))(FILE_BASE + part))();
	__builtin_unreachable();
}

void __noreturn serve(void)
{
	u32 tile = 0, cores = TILE_RESET_BRISC | TILE_RESET_TRISC(1);

	while (params->service[tile] != own_node)
		tile++;
	clear_nius();
	if (tile == HOST_TILE)
		start_service_tiles();

	tile_set_reset_pcs(FILE_BASE + PART_SEQUENCER, FILE_BASE + PART_RELAY,
			   FILE_BASE + (tile == HOST_TILE ? PART_PREFETCH : PART_COPIER),
			   FILE_BASE + PART_COMPLETE);
	if (tile == HOST_TILE)
		cores |= TILE_RESET_TRISC(2) | TILE_RESET_NCRISC;
	if (own_node == dispatcher_node())
		cores |= TILE_RESET_TRISC(0);
	if (tile == COPIER_TILE)
		cores |= TILE_RESET_TRISC(2);
	reg_write(TILE_SOFT_RESET, TILE_RESET_ALL & ~cores);

	if (own_node == dispatcher_node())
		become(PART_DISPATCHER);
	if (tile == FEEDER_TILE)
		become(PART_FEEDER);
	if (tile >= FIRST_MOVER_TILE)
		become(PART_MOVER);
	halt();
}
