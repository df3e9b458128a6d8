/* SPDX-License-Identifier: MIT */
/*
 * Reads, writes and multicasts of any length. The two addresses must have the same offset within
 * 16 bytes, or within NOC_READ_ALIGN for a read from DRAM or the host.
 */
#ifndef TT_NOC_TRANSFER_H
#define TT_NOC_TRANSFER_H

#include <tt/noc/barrier.h>

/**
 * noc_async_read() - Start a read into this tile's L1
 * @src: a NoC address
 * @dst: in L1
 * @size: bytes
 * @noc: optional
 */
TT_INLINE void noc_async_read(u64 src, u32 dst, u32 size, u32 noc)
{
	noc = tt_noc_use(noc);
	tt_noc_transfer(noc, NIU_READ, tt_noc_place(noc, src), dst, size);
}

/**
 * noc_async_write() - Start a write from this tile's L1
 * @src: in L1
 * @dst: a NoC address
 * @size: bytes
 * @noc: optional
 */
TT_INLINE void noc_async_write(u32 src, u64 dst, u32 size, u32 noc)
{
	noc = tt_noc_use(noc);
	tt_noc_transfer(noc, NIU_WRITE, tt_noc_place(noc, dst), src, size);
}

/**
 * noc_async_write_posted() - Start a write that is never acknowledged
 * @src: in L1
 * @dst: a NoC address
 * @size: bytes
 * @noc: optional
 *
 * No barrier tells that it has landed. A semaphore that is then signalled on the same tile does.
 */
TT_INLINE void noc_async_write_posted(u32 src, u64 dst, u32 size, u32 noc)
{
	noc = tt_noc_use(noc);
	tt_noc_transfer(noc, NIU_WRITE_POSTED, tt_noc_place(noc, dst), src, size);
}

#define noc_async_read(...)		TT_NOC_CALL(4, noc_async_read, __VA_ARGS__)
#define noc_async_write(...)		TT_NOC_CALL(4, noc_async_write, __VA_ARGS__)
#define noc_async_write_posted(...)	TT_NOC_CALL(4, noc_async_write_posted, __VA_ARGS__)
/* The calls above are as quick as these could be. */
#define noc_async_read_one_packet	noc_async_read
#define noc_async_write_one_packet	noc_async_write

TT_INLINE void tt_noc_multicast(u32 ctrl, u32 src, u64 dst, u32 size, u32 receivers, bool linked,
				u32 noc)
{
	noc = tt_noc_use(noc);
	tt_check_multicast(noc, ctrl, dst >> (32 + TT_ADDR_NODE_SHIFT), dst, src, size, receivers);
	/* A sender that is alone in its rectangle has nobody to send to. */
	if (receivers)
		tt_noc_send_packets(noc, ctrl | (linked ? NIU_CTRL_LINKED : 0), (u32)dst,
				    dst >> (32 + TT_ADDR_NODE_SHIFT), src, size, receivers);
}

#define TT_MULTICAST(ctrl, src, dst, size, ...) \
	tt_noc_multicast(ctrl, src, dst, size, TT_MULTICAST_ARGS(__VA_ARGS__))

/**
 * noc_async_write_multicast() - Start a write to every tile of a rectangle, except this one
 * @src: in L1
 * @dst: a multicast address
 * @size: bytes
 * @receivers: how many tiles that makes
 * @...: optional: linked, which keeps the path for a next multicast to the same rectangle; noc
 */
#define noc_async_write_multicast(src, dst, size, receivers, ...) \
	TT_MULTICAST(NIU_MULTICAST, src, dst, size, receivers, ##__VA_ARGS__)

/**
 * noc_async_write_multicast_loopback_src() - The same, to this tile too if it is in the rectangle
 * @src: in L1
 * @dst: a multicast address
 * @size: bytes
 * @receivers: how many tiles that makes
 * @...: optional: linked; noc
 */
#define noc_async_write_multicast_loopback_src(src, dst, size, receivers, ...) \
	TT_MULTICAST(NIU_MULTICAST | NIU_CTRL_LOOPBACK, src, dst, size, receivers, ##__VA_ARGS__)

/**
 * noc_async_write_multicast_posted() - Start a multicast that is never acknowledged
 * @src: in L1
 * @dst: a multicast address
 * @size: bytes
 * @receivers: how many tiles, without this one
 * @...: optional: linked; noc
 *
 * Follow it with noc_semaphore_set_multicast() to the same rectangle.
 */
#define noc_async_write_multicast_posted(src, dst, size, receivers, ...) \
	TT_MULTICAST(NIU_MULTICAST_POSTED, src, dst, size, receivers, ##__VA_ARGS__)

#endif
