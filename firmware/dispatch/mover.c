// SPDX-License-Identifier: MIT
/*
 * A mover copies one piece at a time: it reads the source into its L1, and writes it out.
 *
 * Each run of the source lands at the next place that the NoC's alignment allows. Only what is then
 * not congruent with its destination passes through the core.
 */
#include "cursor.h"

/* Responses on NoC 1 and requests on NoC 0 keep to the mover's row, and off the shared column. */
#define READ_NOC	1
#define WRITE_NOC	0
#define READ_BUFFER	BRISC_BUFFER(READ_NOC)
#define WRITE_BUFFER	BRISC_BUFFER(WRITE_NOC)

/* The relay's orders queue behind a write that waits for the PCIe link, so keep those short. */
#define HOST_WRITE_SIZE	2048
#define PATTERN_SIZE	4096
#define MAX_RUNS	256

/* Bytes in L1 that are still to be written. */
struct run {
	u32 addr;
	u32 size;
};

struct l1_scratch {
	union {
		struct tt_cmd_copy cmd;
		u8 cmd_bytes[TT_CMD_MAX_SIZE];
	};
	u8 landing[MAX_PIECE_SIZE + MAX_RUNS * NOC_READ_ALIGN];
	u8 shifted[4 * NOC_MAX_PACKET];
	u32 pattern[(PATTERN_SIZE + NOC_WRITE_ALIGN) / 4];
	u64 clock;
	u32 last_store;
};

#define scratch		((struct l1_scratch *)SERVICE_SCRATCH)

_Static_assert(SERVICE_SCRATCH + sizeof(struct l1_scratch) <= L1_SIZE, "");

static struct link copier;
static struct cursor src, dst;
static struct run runs[MAX_RUNS];
static u32 write_acks, shifted_used, pattern_words;

static void await_writes(void)
{
	while (niu_counter(WRITE_NOC, NIU_WRITE_ACKS) != write_acks)
		;
	shifted_used = 0;
}

/* Returns the first address from @addr on that is congruent to @model. */
static inline u32 congruent(u32 addr, u32 model, u32 alignment)
{
	return addr + (model - addr) % alignment;
}

static noinline u32 shift(u32 addr, u32 size)
{
	u32 copy;

	if (shifted_used + size + NOC_WRITE_ALIGN > sizeof(scratch->shifted))
		await_writes();
	copy = congruent((u32)scratch->shifted + shifted_used, dst.addr, NOC_WRITE_ALIGN);
	shifted_used = copy + size - (u32)scratch->shifted;
	memcpy((void *)copy, (const void *)addr, size);
	scratch->last_store = 0;
	l1_publish(&scratch->last_store);
	return copy;
}

/* Write @size bytes at @addr to the destination's cursor. begin_writes() has set the rest. */
HW_INLINE void write_packet(u32 addr, u32 size)
{
	niu_wait(WRITE_BUFFER);
	reg_write(WRITE_BUFFER + NIU_TARG_LO, addr);
	niu_set_ret(WRITE_BUFFER, dst.node, cursor_address(&dst));
	reg_write(WRITE_BUFFER + NIU_LENGTH, size);
	niu_fire(WRITE_BUFFER);
	write_acks++;
	cursor_advance(&dst, size);
}

static void begin_writes(void)
{
	niu_wait(WRITE_BUFFER);
	reg_write(WRITE_BUFFER + NIU_CTRL, NIU_WRITE);
	niu_set_targ(WRITE_BUFFER, own_node, 0);
}

/*
 * Write whole pages of interleaved DRAM, from the one after the cursor's. Small pages cost more in
 * instructions than in bytes, so this keeps all in registers. Returns how many bytes it wrote.
 */
static noinline u32 __hot scatter_pages(u32 addr, u32 size)
{
	const u16 *nodes = dst.dram;
	u32 page_size = dst.layout.page_size, stride = dst.layout.stride, pages = size / page_size;
	u32 banks = dst.layout.num_banks, bank = dst.bank, page_addr = dst.page_addr;
	u32 first = dst.layout.first.x;

	niu_wait(WRITE_BUFFER);
	reg_write(WRITE_BUFFER + NIU_LENGTH, page_size);
	niu_set_ret(WRITE_BUFFER, 0, 0);
	for (u32 end = addr + pages * page_size; addr != end; addr += page_size) {
		u32 node;

		bank++;
		page_addr += bank == banks ? stride : 0;
		bank = bank == banks ? 0 : bank;
		node = nodes[bank];
		niu_wait(WRITE_BUFFER);
		reg_write(WRITE_BUFFER + NIU_TARG_LO, addr);
		reg_write(WRITE_BUFFER + NIU_RET_LO, noc_dram_addr(first + bank, page_addr));
		niu_move_ret(WRITE_BUFFER, node);
		niu_fire(WRITE_BUFFER);
	}
	write_acks += pages;
	dst.page += pages;
	dst.bank = bank;
	dst.page_addr = page_addr;
	return pages * page_size;
}

static bool takes_whole_pages(const struct tt_layout *layout)
{
	return dst.alternates && layout->memory == TT_LAYOUT_DRAM &&
	       layout->page_size <= NOC_MAX_PACKET &&
	       !((layout->page_size | layout->stride) % NOC_WRITE_ALIGN);
}

static bool __hot scatter(u32 addr, u32 size)
{
	u32 most = layout_is_paged(&dst.layout) ? NOC_MAX_PACKET : HOST_WRITE_SIZE;

	while (size) {
		u32 part;

		if (!dst.left && size / 2 >= dst.layout.page_size &&
		    takes_whole_pages(&dst.layout) && !((addr ^ dst.page_addr) % NOC_WRITE_ALIGN)) {
			part = scatter_pages(addr, size);
		} else if (likely(cursor_refill(&dst))) {
			part = min(min(size, dst.left), most);
			write_packet((addr ^ dst.addr) % NOC_WRITE_ALIGN ? shift(addr, part) : addr,
				     part);
		} else {
			return false;
		}
		addr += part;
		size -= part;
	}
	return true;
}

/* Read up to *@size bytes into runs[], and take them off it. Returns the number of runs. */
static u32 __hot gather(u32 *size)
{
	u32 alignment = src.layout.memory == TT_LAYOUT_L1 ? NOC_WRITE_ALIGN : NOC_READ_ALIGN;
	u32 responses = niu_counter(READ_NOC, NIU_READ_RESPONSES);
	u32 end = (u32)scratch->landing, left = min(*size, MAX_PIECE_SIZE), count = 0;

	*size -= left;
	while (left && count < MAX_RUNS && cursor_refill(&src)) {
		u32 part = min(min(left, src.left), NOC_MAX_PACKET);
		u32 addr = congruent(end, src.addr, alignment);

		noc_read(READ_BUFFER, src.node, cursor_address(&src), addr, part);
		responses++;
		cursor_advance(&src, part);
		if (count && addr == end)
			runs[count - 1].size += part;
		else
			runs[count++] = (struct run){ addr, part };
		end = addr + part;
		left -= part;
	}
	*size += left;

	while (niu_counter(READ_NOC, NIU_READ_RESPONSES) != responses)
		;
	barrier();
	return count;
}

static bool copy(u32 size)
{
	while (size) {
		u32 count;

		await_writes();
		count = gather(&size);
		if (!count)
			return false;
		for (u32 i = 0; i < count; i++)
			if (!scatter(runs[i].addr, runs[i].size))
				return false;
	}
	return true;
}

static void make_pattern(u32 word, u32 size)
{
	u32 words = DIV_ROUND_UP(min(size, PATTERN_SIZE) + NOC_WRITE_ALIGN, 4);

	if (scratch->pattern[0] != word)
		pattern_words = 0;
	for (; pattern_words < words; pattern_words++)
		scratch->pattern[pattern_words] = word;
	l1_publish(&scratch->pattern[pattern_words - 1]);
}

static bool fill_runs(u32 size)
{
	while (size) {
		u32 part;

		if (!cursor_refill(&dst))
			return false;
		part = min(min(size, dst.left), PATTERN_SIZE);
		write_packet((u32)scratch->pattern + dst.addr % NOC_WRITE_ALIGN, part);
		size -= part;
	}
	return true;
}

/* The order of a fill's pages does not matter, so take all that a bank has of them at once. */
static bool fill(u32 word, u32 size)
{
	u32 page_size = dst.layout.page_size, banks = dst.layout.num_banks, head, pages, page;

	if (!dst.alternates || !layout_fills_by_bank(&dst.layout) || size / page_size <= banks) {
		make_pattern(word, size);
		return fill_runs(size);
	}

	make_pattern(word, PATTERN_SIZE);
	head = dst.left;
	fill_runs(head);
	page = dst.page;
	pages = (size - head) / page_size;
	for (u32 i = 0; i < min(banks, pages); i++) {
		cursor_seek_page(&dst, page + i);
		dst.left += (pages - i - 1) / banks * dst.layout.stride;
		fill_runs(dst.left);
	}
	cursor_seek_page(&dst, page + pages);
	return fill_runs((size - head) % page_size);
}

static bool move(u32 offset, u32 size)
{
	const struct tt_cmd_copy *cmd = &scratch->cmd;

	if (!cursor_seek(&dst, cmd, &cmd->dst, offset, WRITE_NOC))
		return false;
	begin_writes();

	switch (cmd->src.layout.memory) {
	case TT_LAYOUT_INLINE:
		offset += cmd->src.offset;
		return offset <= TT_CMD_MAX_SIZE && sizeof(*cmd) + offset + size <= cmd->cmd.size &&
		       scatter((u32)(cmd + 1) + offset, size);
	case TT_LAYOUT_PATTERN:
		return fill(cmd->src.layout.addr, size);
	case TT_LAYOUT_CLOCK:
		scratch->clock = tile_clock();
		l1_publish((const u32 *)&scratch->clock + 1);
		return offset + size <= sizeof(scratch->clock) &&
		       scatter((u32)&scratch->clock + offset, size);
	default:
		return cursor_seek(&src, cmd, &cmd->src, offset, READ_NOC) && copy(size);
	}
}

void __noreturn serve(void)
{
	u32 tile = FIRST_MOVER_TILE;

	while (params->service[tile] != own_node)
		tile++;
	if (tile - FIRST_MOVER_TILE >= MAX_MOVERS)
		halt();
	/* The copier is up the column, which is NoC 1's way. */
	link_init(&copier, LINK_MOVER + tile - FIRST_MOVER_TILE, LINK_SERVANT,
		  params->service[COPIER_TILE], READ_BUFFER);
	write_acks = niu_counter(WRITE_NOC, NIU_WRITE_ACKS);

	for (;;) {
		struct message message;
		bool moved;

		if (!link_receive(&copier, &message))
			continue;
		if (MESSAGE_TYPE(message.head) == MSG_FIRST_PIECE) {
			noc_use_id(READ_BUFFER, ID_BLOCKING);
			copy_read_command(READ_BUFFER, message.word[0] & 0xffffff,
					  (u32)&scratch->cmd,
					  (message.word[0] >> 24) * TT_CMD_ALIGN);
			cursor_forget();
		}
		moved = move(message.word[1], message.word[2]);
		await_writes();
		link_send(&copier, MSG_COPIED, 0, !moved, 0, 0);
	}
}
