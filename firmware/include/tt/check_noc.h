/* SPDX-License-Identifier: MIT */
/*
 * A checked kernel's transfers. Each is checked whole and as the kernel gave it, before any of
 * its packets, or the library's own around it, touch a command buffer.
 *
 * Instruction caches are small, and a call costs more than a check. So a transfer that is like the
 * last passes a few comparisons inline, and only the others go through all of the rules.
 */
#ifndef TT_CHECK_NOC_H
#define TT_CHECK_NOC_H

#include <tt/check_memory.h>

#define TT_CHECKS_NOC		(TT_CHECK && TT_IS_DATA_MOVEMENT)

/* The registers of a tile that the NoC can reach. */
#define TT_CHECK_REGISTERS	(PRIVATE_RAM_BASE + 0x10000)
#define TT_CHECK_REGISTERS_END	STREAM_REG(NUM_STREAMS, 0)

#define TT_CHECK_COLUMNS	0xffffU
#define TT_CHECK_OWN_TILE	TT_CHECK_TILES(tt_env->x, tt_env->y, 1, 1)

TT_INLINE struct tt_check_debt *tt_check_debt(u32 noc, enum tt_noc_op op)
{
	return &tt_noc_checker->debts[TT_DYNAMIC_NOC ? noc : 0][op];
}

TT_INLINE void tt_check_noc_setup(void)
{
	if (!TT_CHECKS_NOC)
		return;

	const struct tt_check_config *config = &tt_check_config;
	bool delayed = (config->delay[0] | config->delay[1] | config->delay[2]) &&
		       (config->x == TT_CHECK_ANY || config->x == tt_env->x) &&
		       (config->y == TT_CHECK_ANY || config->y == tt_env->y);

#pragma GCC unroll 64
	for (u32 at = offsetof(struct tt_check_noc, local); at < sizeof(*tt_noc_checker); at += 4)
		((volatile u32 *)tt_noc_checker)[at / 4] = 0;
	tt_noc_checker->live = !delayed;
}

/* Blame the transfers that follow on the call at @pc. */
#define tt_check_at(call) (TT_CHECKS_NOC ? (void)(tt_noc_checker->pc = (call)) : (void)0)

TT_INLINE struct tt_check_node *tt_check_node(u32 node)
{
	return &tt_noc_checker->nodes[(node + 3 * (node >> 6)) % TT_CHECK_NODES];
}

TT_INLINE u32 tt_check_key(u32 noc, u32 node, u32 live)
{
	return node << 2 | (TT_DYNAMIC_NOC ? noc << 1 : 0) | live;
}

TT_INLINE void tt_check_learn(u32 noc, u32 node, u32 where)
{
	*tt_check_node(node) = (struct tt_check_node){
		tt_check_key(noc, node, tt_noc_checker->live), where
	};
}

TT_INLINE bool tt_check_knows(u32 noc, u32 node)
{
	return tt_likely(tt_check_node(node)->key == tt_check_key(noc, node, 1));
}

/*
 * A kernel may make an address that it never uses. So a bank or a tile that does not exist gives a
 * node that says so, and is refused later.
 */
TT_INLINE u32 tt_check_bank_node(u32 noc, u32 bank)
{
	if (tt_unlikely(bank >= tt_env->num_dram_banks))
		return TT_NODE_BANK | (u16)bank;

	u32 node = tt_env->dram_node[noc][bank];

	tt_check_learn(noc, node, TT_CHECK_BANKS(bank, 1));
	return node;
}

TT_INLINE bool tt_check_off_grid(u32 x, u32 y)
{
	return TT_CHECK && (x >= tt_env->grid_width || y >= tt_env->grid_height);
}

TT_INLINE u32 tt_check_logical_node(u32 x, u32 y)
{
	return NOC_NODE(x < 63 ? x : 63, y < 63 ? y : 63);
}

/* The bit for the logical column or row at @position on the NoC, or 0. */
TT_INLINE u32 tt_check_line(const u8 *positions, u32 count, u32 position)
{
	for (u32 i = 0; i < count; i++)
		if (positions[i] == position)
			return 1 << i;
	return 0;
}

/* The worker at @node as TT_CHECK_TILES(), or 0. */
TT_OUTLINE u32 tt_check_worker(u32 node)
{
	u32 column = tt_check_line(tt_env->noc_x, tt_env->grid_width, NOC_NODE_X(node));
	u32 row = tt_check_line(tt_env->noc_y, tt_env->grid_height, node >> 6);

	return column && row ? column | row << 16 : 0;
}

TT_OUTLINE u32 tt_check_look_up(u32 noc, u32 node)
{
	u32 where = 0;

	if (node == CHIP_PCIE_NODE(noc))
		return 0;
	for (u32 bank = 0; !where && bank < tt_env->num_dram_banks; bank++)
		if (node == tt_env->dram_node[noc][bank])
			where = TT_CHECK_BANKS(bank, 1);
	where = where ?: tt_check_worker(node);
	if (!where)
		tt_check_refuse(TT_NOC_RULE_TARGET, 0);
	tt_check_learn(noc, node, where);
	return where;
}

/* One tile or bank, as in struct tt_check_buffer, or 0 for the host. */
TT_INLINE u32 tt_check_target(u32 noc, u32 node)
{
	return tt_check_knows(noc, node) ? tt_check_node(node)->where : tt_check_look_up(noc, node);
}

TT_INLINE bool tt_check_is_tile(u32 where)
{
	return (s32)where > 0;
}

/* Undo noc_dram_addr(), if @where is a bank. */
TT_INLINE u64 tt_check_own_addr(u32 where, u64 addr)
{
	const u32 odd_banks = 0xaaaa;

	if (DRAM_ODD_BANK_BASE && where & TT_CHECK_DRAM && where & odd_banks)
		return (u32)addr - DRAM_ODD_BANK_BASE;
	return addr;
}

TT_INLINE void tt_check_describe(u32 noc, u32 op, u32 node, u64 addr, u32 local, u32 size)
{
	TT_CHECK_DETAIL(WHAT) = TT_NOC_WHAT(0, op, noc, 0);
	TT_CHECK_DETAIL(SIZE) = size;
	TT_CHECK_DETAIL(LOCAL) = local;
	TT_CHECK_DETAIL(NODE) = node;
	TT_CHECK_DETAIL(ADDR) = addr;
	TT_CHECK_DETAIL(ADDR_HI) = addr >> 32;
}

TT_INLINE void tt_check_within(u32 addr, u32 size, u32 limit, u32 side)
{
	if (tt_unlikely(addr >= limit || size > limit - addr))
		tt_check_refuse(TT_NOC_RULE_RANGE | side, 0);
}

TT_INLINE void tt_check_local(u32 local, u32 size)
{
	if (tt_unlikely(!size))
		tt_check_refuse(TT_NOC_RULE_LENGTH, 0);
	tt_check_within(local, size, L1_SIZE, TT_NOC_WHAT_LOCAL);
}

TT_INLINE void tt_check_congruent(u32 addr, u32 local, u32 modulus)
{
	if (tt_unlikely((addr ^ local) & (modulus - 1)))
		tt_check_refuse(TT_NOC_RULE_CONGRUENT, modulus);
}

TT_OUTLINE void tt_check_register(bool writes, u32 tiles, u32 addr, u32 size)
{
	u32 op = TT_NOC_WHAT_OP(TT_CHECK_DETAIL(WHAT));

	if (addr < TT_CHECK_REGISTERS || addr >= TT_CHECK_REGISTERS_END)
		tt_check_refuse(TT_NOC_RULE_RANGE, 0);
	if (op == TT_NOC_OP_ATOMIC)
		tt_check_refuse(TT_NOC_RULE_NOT_L1, 0);
	if (size != sizeof(u32) || addr % sizeof(u32))
		tt_check_refuse(TT_NOC_RULE_REGISTER, 0);
	if (!writes)
		return;
	/* Only the streams of circular buffers are a kernel's. */
	if (addr < STREAM_REG(0, 0) || addr >= STREAM_REG(TT_MAX_CBS, 0))
		tt_check_refuse(TT_NOC_RULE_FIRMWARE, 0);
	if (tiles & ~tt_check_launch_tiles())
		tt_check_refuse(TT_NOC_RULE_OUTSIDE, 0);
}

/* The far end. A read may see all of the card, but of the host only what the IOMMU lets it. */
TT_OUTLINE void tt_check_remote(bool writes, u32 where, u64 addr, u32 size)
{
	addr = tt_check_own_addr(where, addr);
	if (tt_unlikely(!where)) {
		tt_check_find_buffer(addr, TT_LAYOUT_HOST, 0, 0);
	} else if (tt_unlikely(tt_check_is_tile(where) && (u32)addr >= L1_SIZE)) {
		tt_check_register(writes, where, addr, size);
	} else {
		tt_check_within(addr, size, tt_check_is_tile(where) ? L1_SIZE : DRAM_BANK_SIZE, 0);
		if (writes)
			tt_check_owned(where, addr, size, 0);
	}
}

TT_INLINE void tt_check_delay(enum tt_noc_op op)
{
	if (tt_unlikely(!tt_noc_checker->live))
		clock_wait(tt_check_config.delay[op < TT_CHECK_DELAYS ? op : TT_NOC_OP_WRITE]);
}

/* Note the barrier that a transfer needs. */
TT_INLINE void tt_check_owe(u32 noc, enum tt_noc_op op, u32 id)
{
	struct tt_check_debt *debt = tt_check_debt(noc, op);

	debt->pc = tt_noc_checker->pc;
	debt->ids |= 1 << id;
}

TT_INLINE enum tt_noc_op tt_check_op(u32 ctrl)
{
	if (ctrl & NIU_CTRL_WRITE)
		return ctrl & NIU_CTRL_ACK ? TT_NOC_OP_WRITE : TT_NOC_OP_POSTED_WRITE;
	return ctrl & NIU_CTRL_ATOMIC ? TT_NOC_OP_ATOMIC : TT_NOC_OP_READ;
}

TT_OUTLINE void tt_check_unicast(u64 addr, u32 node, u32 local, u32 size, u32 noc, u32 op)
{
	bool reads = op == TT_NOC_OP_READ;
	u32 where;

	tt_check_describe(noc, op, node, addr, local, size);
	where = tt_check_target(noc, node);
	tt_check_local(local, size);
	tt_check_remote(!reads, where, addr, size);
	tt_check_congruent(addr, local,
			   reads && !tt_check_is_tile(where) ? NOC_READ_ALIGN : NOC_WRITE_ALIGN);
	if (reads)
		tt_check_owned(TT_CHECK_OWN_TILE, local, size, TT_NOC_WHAT_LOCAL);
	tt_check_delay(op);
}

/* These three pass nothing that the rules would refuse. */
TT_INLINE bool tt_check_likely_read(u32 noc, u32 node, u32 addr, u32 local, u32 size)
{
	if (!tt_check_knows(noc, node) ||
	    !tt_check_holds(tt_noc_checker->local, tt_noc_checker->local_size, local, size))
		return false;
	if (tt_unlikely(tt_check_is_tile(tt_check_node(node)->where)))
		return addr <= L1_SIZE - size && !((addr ^ local) % NOC_WRITE_ALIGN);
	addr = tt_check_own_addr(tt_check_node(node)->where, addr);
	return tt_likely(addr <= DRAM_BANK_SIZE - size) && !((addr ^ local) % NOC_READ_ALIGN);
}

TT_INLINE bool tt_check_likely_target(u32 noc, u32 node, u32 addr, u32 size)
{
	u32 where = tt_check_node(node)->where;

	return tt_check_knows(noc, node) &&
	       tt_check_in_range(&tt_noc_checker->remote, where, tt_check_own_addr(where, addr),
				 size);
}

TT_INLINE bool tt_check_likely_write(u32 noc, u32 node, u32 addr, u32 local, u32 size)
{
	return tt_check_likely_target(noc, node, addr, size) &&
	       tt_check_holds(0, L1_SIZE, local, size) && !((addr ^ local) % NOC_WRITE_ALIGN);
}

/* A read or a unicast write, with transaction id @id. */
TT_INLINE void tt_check_transfer(u32 noc, u32 ctrl, u32 node, u64 addr, u32 local, u32 size, u32 id)
{
	if (!TT_CHECKS_NOC)
		return;

	bool usual;

	if (ctrl & NIU_CTRL_WRITE) {
		TT_ADD_HOOK(tt_check_ready, tt_check_prefetch);
		usual = tt_check_likely_write(noc, node, addr, local, size);
	} else {
		usual = tt_check_likely_read(noc, node, addr, local, size);
	}
	if (tt_unlikely(!usual))
		tt_check_unicast(addr, node, local, size, noc, tt_check_op(ctrl));
	tt_check_owe(noc, tt_check_op(ctrl), id);
}

/* The lines from bit @first to bit @last, going round the edge if need be, out of @count. */
TT_INLINE u32 tt_check_span(u32 first, u32 last, u32 count)
{
	u32 from = -first, to = 2 * last - 1;

	return (first <= last ? from & to : from | to) & ((1 << count) - 1);
}

/* The tiles that a multicast writes, or 0 if there are none. */
TT_OUTLINE u32 tt_check_rectangle(u32 noc, u32 ctrl, u32 node, u32 receivers)
{
	u32 start = tt_check_worker(node >> 12), end = tt_check_worker(node & 0xfff);
	u32 first = noc ? end : start, last = noc ? start : end, own = TT_CHECK_OWN_TILE;
	u32 first_column = first & TT_CHECK_COLUMNS, last_column = last & TT_CHECK_COLUMNS;
	u32 columns, rows, tiles, count;

	TT_CHECK_DETAIL(ADDR_HI) = receivers;
	if (!start || !end)
		tt_check_refuse(TT_NOC_RULE_RECTANGLE, 0);
	/* The dispatch tiles are a column beside the workers, so only rows may wrap. */
	if (first_column > last_column)
		tt_check_refuse(TT_NOC_RULE_RECTANGLE, 1);

	columns = tt_check_span(first_column, last_column, tt_env->grid_width);
	rows = tt_check_span(first >> 16, last >> 16, tt_env->grid_height);
	tiles = columns | rows << 16;
	count = count_bits(columns) * count_bits(rows);
	if (!(own & ~tiles) && !(ctrl & NIU_CTRL_LOOPBACK)) {
		count--;
		/* A sender that is in line with its receivers needs no share of their buffer. */
		if (rows == own >> 16)
			tiles &= ~(own & TT_CHECK_COLUMNS);
		else if (columns == (own & TT_CHECK_COLUMNS))
			tiles &= ~(own & ~TT_CHECK_COLUMNS);
	}
	if (count != receivers)
		tt_check_refuse(TT_NOC_RULE_RECEIVERS, count);
	return count ? tiles : 0;
}

TT_OUTLINE void tt_check_broadcast(u32 noc, u32 ctrl, u32 node, u32 addr, u32 local, u32 size,
				   u32 receivers)
{
	u32 tiles;

	tt_check_describe(noc, TT_NOC_OP_MULTICAST, node, addr, local, size);
	tiles = tt_check_rectangle(noc, ctrl, node, receivers);
	if (!tiles)
		return;
	tt_check_local(local, size);
	tt_check_remote(true, tiles, addr, size);
	tt_check_congruent(addr, local, NOC_WRITE_ALIGN);
	tt_check_delay(TT_NOC_OP_WRITE);
	tt_check_owe(noc, tt_check_op(ctrl), 0);
}

TT_INLINE void tt_check_multicast(u32 noc, u32 ctrl, u32 node, u32 addr, u32 local, u32 size,
				  u32 receivers)
{
	if (TT_CHECKS_NOC)
		tt_check_broadcast(noc, ctrl, node, addr, local, size, receivers);
}

TT_OUTLINE void tt_check_any_word(u64 addr, u32 node, u32 noc, u32 ctrl, u32 receivers)
{
	bool multicast = ctrl & NIU_CTRL_MULTICAST;
	enum tt_noc_op op = tt_check_op(ctrl);
	u32 where;

	tt_check_describe(noc, multicast ? TT_NOC_OP_MULTICAST : op, node, addr, 0, sizeof(u32));
	where = multicast ? tt_check_rectangle(noc, ctrl, node, receivers) :
			    tt_check_target(noc, node);
	if (multicast && !where)
		return;
	if (op == TT_NOC_OP_ATOMIC && !tt_check_is_tile(where))
		tt_check_refuse(TT_NOC_RULE_NOT_L1, 0);
	if (addr % sizeof(u32))
		tt_check_refuse(TT_NOC_RULE_ALIGNED, sizeof(u32));
	tt_check_remote(true, where, addr, sizeof(u32));
	tt_check_delay(op);
}

/* An atomic, or a word for one tile or many. Its local end is the library's, and is given as 0. */
TT_INLINE void tt_check_word(u32 noc, u32 ctrl, u32 node, u64 addr, u32 receivers)
{
	if (!TT_CHECKS_NOC)
		return;
	if (tt_unlikely(ctrl & NIU_CTRL_MULTICAST || addr % sizeof(u32) ||
			!tt_check_likely_target(noc, node, addr, sizeof(u32)) ||
			!tt_check_is_tile(tt_check_node(node)->where)))
		tt_check_any_word(addr, node, noc, ctrl, receivers);
	if (receivers)
		tt_check_owe(noc, tt_check_op(ctrl), 0);
}

/* The kernel has waited for its transfers of one kind with the ids in the mask @ids. */
TT_INLINE void tt_check_waited(u32 noc, enum tt_noc_op op, u32 ids)
{
	if (TT_CHECKS_NOC)
		tt_check_debt(noc, op)->ids &= ~ids;
}

TT_INLINE void tt_check_barrier(u32 noc, u32 counter, u32 ids)
{
	tt_check_waited(noc, counter == NIU_READ_RESPONSES ? TT_NOC_OP_READ :
			     counter == NIU_WRITE_ACKS ? TT_NOC_OP_WRITE : TT_NOC_OP_ATOMIC, ids);
}

/* As the kernel returns. This goes by its calls, so data that has landed hides nothing. */
TT_INLINE void tt_check_nothing_owed(u32 noc)
{
	for (u32 op = 0; TT_CHECKS_NOC && op <= TT_NOC_OP_POSTED_WRITE; op++) {
		const struct tt_check_debt *debt = tt_check_debt(noc, op);

		if (debt->ids)
			tt_fault(TT_CORE_FAULT_NO_BARRIER, debt->pc, op, noc, debt->ids);
	}
}

#endif
