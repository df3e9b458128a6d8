// SPDX-License-Identifier: GPL-2.0
#include <tt/kernel.h>

#include "script.h"

static u64 address(u32 place, u32 addr)
{
	struct tt_rect tiles = tt_env->tiles;

	if (place >= IN_DRAM)
		return get_noc_addr_from_bank_id(true, place - IN_DRAM, addr);
	if (place == get_tile_index())
		return addr & 64 ? get_noc_addr(addr) :
				   get_noc_addr(my_x[noc_index], my_y[noc_index], addr);
	return get_worker_noc_addr(tiles.x + place % tiles.width, tiles.y + place / tiles.width,
				   addr);
}

static u64 everyone(u32 addr, u32 noc)
{
	struct tt_rect tiles = tt_env->tiles;

	return get_worker_multicast_addr(tiles.x, tiles.y, tiles.width, tiles.height, addr, noc);
}

static void transfer(const struct step *step, u32 i)
{
	u32 noc = step->noc, size = step->size, value = step->value;
	u32 local = step->local + i * size, remote = step->remote + i * size;
	u32 all = tt_env->tiles.width * tt_env->tiles.height;
	u64 there = address(step->place, remote);

	switch (step->op) {
	case READ:
		return noc_async_read(there, local, size, noc);
	case WRITE:
		return noc_async_write(local, there, size, noc);
	case WRITE_POSTED:
		return noc_async_write_posted(local, there, size, noc);
	case READ_WITH_STATE:
		return noc_async_read_with_state(remote, local, size, noc);
	case READ_PACKET_WITH_STATE:
		return noc_async_read_one_packet_with_state(remote, local, noc);
	case READ_PACKET_WITH_TRID:
		return noc_async_read_one_packet_with_state_with_trid(step->remote, i * size, local,
								      value, noc);
	case WRITE_PACKET_WITH_STATE:
		return noc_async_write_one_packet_with_state(local, remote, noc);
	case INLINE_WRITE:
		return noc_inline_dw_write(there, value + i, noc);
	case READ_SET_STATE:
		return noc_async_read_set_state(there, noc);
	case READ_PACKET_SET_STATE:
		return noc_async_read_one_packet_set_state(there, size, noc);
	case WRITE_SET_STATE:
		return noc_async_write_one_packet_set_state(there, size, noc);
	case WRITE_SET_STATE_POSTED:
		return noc_async_write_one_packet_set_state_posted(there, size, noc);
	case READ_SET_TRID:
		return noc_async_read_set_trid(value, noc);
	case WRITE_SET_TRID:
		return noc_async_write_set_trid(value, noc);
	case READ_BARRIER:
		return noc_async_read_barrier(noc);
	case WRITE_BARRIER:
		return noc_async_write_barrier(noc);
	case ATOMIC_BARRIER:
		return noc_async_atomic_barrier(noc);
	case FULL_BARRIER:
		return noc_async_full_barrier(noc);
	case READ_BARRIER_TRID:
		return noc_async_read_barrier_with_trid(value, noc);
	case WRITE_BARRIER_TRID:
		return noc_async_write_barrier_with_trid(value, noc);
	case FLUSH:
		return noc_async_writes_flushed(noc);
	case POSTED_FLUSH:
		return noc_async_posted_writes_flushed(noc);
	case MULTICAST:
		return noc_async_write_multicast(local, everyone(remote, noc), size, all - 1, value,
						 noc);
	case MULTICAST_LOOPBACK:
		return noc_async_write_multicast_loopback_src(local, everyone(remote, noc), size,
							      all, value, noc);
	case MULTICAST_POSTED:
		return noc_async_write_multicast_posted(local, everyone(remote, noc), size, all - 1,
							value, noc);
	}
}

static void signal(const struct step *step, u32 i)
{
	u32 sem = get_semaphore(step->remote), noc = step->noc, value = step->value;
	u32 all = tt_env->tiles.width * tt_env->tiles.height, from = step->local;
	u64 there = address(step->place, sem);

	switch (step->op) {
	case SEM_SET:
		return noc_semaphore_set(sem, value);
	case SEM_WAIT:
		return noc_semaphore_wait((volatile u32 *)sem, value);
	case SEM_WAIT_MIN:
		return noc_semaphore_wait_min(sem, value);
	case SEM_INC:
		return noc_semaphore_inc(there, value, noc);
	case SEM_SET_REMOTE:
		return noc_semaphore_set_remote(get_semaphore(from), there, noc);
	case SEM_MULTICAST:
		return noc_semaphore_set_multicast(get_semaphore(from), everyone(sem, noc), all - 1,
						   false, noc);
	case SEM_MULTICAST_LOOPBACK:
		return noc_semaphore_set_multicast_loopback_src(get_semaphore(from),
								everyone(sem, noc), all, false,
								noc);
	case FETCH_ADD:
		((u32 *)step->local)[i] = noc_atomic_fetch_add(there, value, noc);
	}
}

static void store(const struct step *step)
{
	volatile u32 *local = (u32 *)step->local, *remote = (u32 *)step->remote;

	for (u32 i = step->size / sizeof(u32); i--;) {
		if (step->op == COPY)
			remote[i] = local[i];
		else
			local[i] = step->value;
	}
}

void kernel_main(void)
{
	for (const struct step *step = (const void *)get_arg_addr(0); step->op != END; step++) {
		for (u32 i = 0; i < (step->repeats ?: 1); i++) {
			if (step->op < SEM_SET)
				transfer(step, i);
			else if (step->op < COPY)
				signal(step, i);
			else
				store(step);
		}
	}
}
