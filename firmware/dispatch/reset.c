// SPDX-License-Identifier: MIT
/*
 * Resetting a queue, and starting workers.
 *
 * Nothing that was in a stopped tile's L1 below the heap is trusted. Its firmware comes from the
 * host, where the card cannot write, and it is loaded twice: first to wait for the transfers that
 * the kernels left in flight, which may land on it, and then to run.
 */
#include "dispatcher.h"

#define firmware	(scratch->firmware)
/* Those to reset, which do not overlap. */
#define rectangles	(scratch->rectangles)
static u32 num_rectangles;

static void send_to_all(const volatile void *src, u32 dst, u32 size)
{
	for (u32 i = 0; i < num_rectangles; i++)
		feed_add(dispatcher_tile(), (u32)src, dst, size, rectangles[i]);
	feed_drain();
}

static void set_soft_reset(u32 held)
{
	volatile u32 *word = &scratch->soft_reset[TILE_SOFT_RESET % NOC_WRITE_ALIGN / 4];

	*word = held;
	l1_publish(word);
	send_to_all(word, TILE_SOFT_RESET, sizeof(*word));
}

static void await_answers(u32 count)
{
	while (stream_count(ANSWER_STREAM) != count)
		;
	stream_set(ANSWER_STREAM, 0);
}

static u32 firmware_size(void)
{
	return file_header->file_size - PART_WORKER;
}

static void fetch_firmware(void)
{
	struct worker_config *config = (struct worker_config *)(firmware + WORKER_CONFIG);

	host_fetch(BRISC_BUFFER(0), params->file_addr + PART_WORKER, (u32)firmware,
		   firmware_size());
	config->boot = *params;
	config->dispatcher = own_node;
	config->buffers = SERVICE_BUFFERS;
}

static void run_firmware(bool scrub)
{
	volatile struct worker_config *config = (struct worker_config *)(firmware + WORKER_CONFIG);
	u32 tiles = 0;

	barrier();
	config->scrub = scrub;
	l1_publish(&config->scrub);
	set_soft_reset(TILE_RESET_ALL);
	send_to_all(firmware, 0, firmware_size());
	set_soft_reset(TILE_RESET_ALL & ~TILE_RESET_BRISC);

	for (u32 i = 0; i < num_rectangles; i++)
		tiles += mask_tiles(rectangles[i]);
	await_answers(tiles);
}

void __cold workers_boot(void)
{
	rectangles[0] = grid_mask;
	num_rectangles = 1;
	stream_set(ANSWER_STREAM, 0);
	fetch_firmware();
	run_firmware(true);
	run_firmware(false);
}

static void add_rectangle(u32 mask)
{
	rectangles[num_rectangles++] = mask;

	images_forget(mask);
	for (u32 id = 0; id < TT_MAX_QUEUES; id++) {
		struct queue *other = queue_of(id);

		if (masks_overlap(other->block_mask, mask)) {
			stage_drop(other);
			queue_wake(other);
		}
	}
}

static void mark(u32 columns[TT_MAX_GRID], u32 mask)
{
	for_each_bit(y, mask >> 16)
		columns[y] |= mask & 0xffff;
}

/* Cover the tiles of the queue's launches, which may overlap, with rectangles that do not. */
static void list_rectangles(const struct queue *queue)
{
	u32 columns[TT_MAX_GRID + 1] = { 0 };

	for_each_bit(index, queue->slots) {
		const u32 *member = slots[index].tiles.members;

		if (!member)
			mark(columns, slots[index].tiles.mask);
		for (; member && *member; member++)
			mark(columns, *member);
	}

	num_rectangles = 0;
	for (u32 top = 0; top < TT_MAX_GRID; top++) {
		while (columns[top]) {
			/* Adding the lowest bit carries through the first run of columns. */
			u32 run = columns[top] & ~(columns[top] + (columns[top] & -columns[top]));
			u32 mask = run;

			for (u32 y = top; mask_covers(columns[y], run); y++) {
				columns[y] &= ~run;
				mask |= BIT(16 + y);
			}
			add_rectangle(mask);
		}
	}
}

static void restart_relays(u32 mask)
{
	shared->slot_orders[NO_SLOT]->where = ORDER_VALID | ORDER_RESTART | mask_order_tiles(mask);
	link_send_here(&sequencer, MSG_RESTART, 0, 0, 0, 0);
	await_answers(count_bits(mask >> 16));
}

static void reset_tiles(const struct queue *queue)
{
	list_rectangles(queue);
	fetch_firmware();
	run_firmware(true);
	/* No report is on its way now. Once the relays have answered, no order is either. */
	link_send_here(&sequencer, MSG_CANCEL, 0, queue->slots, 0, 0);
	for (u32 i = 0; i < num_rectangles; i++)
		restart_relays(rectangles[i]);
	run_firmware(false);
}

static void stop(struct queue *queue)
{
	queue->halted = true;
	queue->unanswered = queue->on;
	if (queue->on)
		link_send(&prefetcher, MSG_STOP, queue->id, 0, 0, 0);
	queue->on = false;
	if (queue->copies)
		link_send(&copier, MSG_ABORT, queue->id, 0, 0, 0);

	/* The feed may be reading its images or its buffer. */
	feed_drain();
	stage_drop(queue);
	tiles_stop_waiting(queue);
	tiles_released(0);
	queue_set_blocked(queue, false);
	if (queue->slots)
		reset_tiles(queue);
}

void __cold queue_turn_on(struct queue *queue, const struct tt_cmd_queue_reset *cmd)
{
	struct stream stream = { cmd->position, cmd->position, cmd->position };

	*queue = (struct queue){
		.next_ready = queue->next_ready,
		.ready = queue->ready,
		.id = queue->id,
		.streams = { stream, stream },
		.ticket = feeder.credit,
		.block_ticket = feeder.credit,
		.on = cmd->ring_size,
		.unanswered = cmd->ring_size,
	};
	queue_find_head(queue);
	if (queue->on)
		link_send(&prefetcher, MSG_START, queue->id,
			  cmd->ring_addr | lowest_bit(cmd->ring_size), cmd->ring_addr >> 32,
			  cmd->position);
	if (cmd->clear_counter)
		scratch->counters[queue->id] = 0;
	queue_write_record(queue, MSG_RESET, cmd->seq, 0);
}

/* Returns true when the reset has ended. Until then, each answer wakes the control queue. */
bool __cold reset_step(const struct tt_cmd_queue_reset *cmd)
{
	static enum { BEGIN, STOPPING, STARTING } phase;
	struct queue *queue = queue_of(cmd->queue);

	if (phase == BEGIN) {
		stop(queue);
		phase = STOPPING;
	}
	if (phase == STOPPING && !queue->unanswered && queue_is_idle(queue)) {
		queue_turn_on(queue, cmd);
		phase = STARTING;
	}
	/* The prefetcher sets the doorbell, so the driver must not ring before it has. */
	if (phase != STARTING || queue->unanswered)
		return false;
	phase = BEGIN;
	return true;
}
