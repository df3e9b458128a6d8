// SPDX-License-Identifier: GPL-2.0
/* Messages to the board's management core, ARC, and the telemetry that it publishes. */

#include <linux/bitfield.h>
#include <linux/iopoll.h>
#include <linux/sizes.h>

#include <drm/drm_print.h>

#include "tt_arc.h"
#include "tt_device.h"
#include "tt_noc.h"

#define ARC_MEMORY_SIZE		SZ_512K
#define ARC_BOOT_STATUS		0x80030408
#define   ARC_BOOT_MASK		GENMASK(2, 0)
#define   ARC_BOOT_DONE		5
#define ARC_BOOT_ERRORS		0x80030410
#define ARC_QUEUE_INFO_PTR	0x8003042c
#define ARC_TELEMETRY_DATA_PTR	0x80030430
#define ARC_TELEMETRY_DIR_PTR	0x80030434
#define ARC_DOORBELL		0x800b0000

/* A queue's header, which its requests and then its responses follow. */
#define ARC_REQUEST_WRITE	0x00
#define ARC_RESPONSE_READ	0x04
#define ARC_REQUEST_READ	0x10
#define ARC_RESPONSE_WRITE	0x14
#define ARC_QUEUE_HEADER_SIZE	32
#define ARC_MESSAGE_SIZE	32
#define ARC_STATUS_UNKNOWN	0xff

#define ARC_TELEMETRY_MAJOR	GENMASK(23, 16)
#define ARC_TELEMETRY_MAX	1024

u32 tt_arc_read(struct tt_device *tdev, u32 addr)
{
	return tt_noc_read32(tdev, tdev->arc.xy, addr);
}

static void tt_arc_write(struct tt_device *tdev, u32 addr, u32 value)
{
	tt_noc_write32(tdev, tdev->arc.xy, addr, value);
}

/* Reading outside ARC's memory can hang the NoC, so every pointer is checked. */
static bool tt_arc_owns(u32 addr, u32 size)
{
	return IS_ALIGNED(addr, 4) && addr >= TT_ARC_MEMORY &&
	       (u64)addr + size <= TT_ARC_MEMORY + ARC_MEMORY_SIZE;
}

static int tt_arc_find_queue(struct tt_device *tdev)
{
	u32 info = tt_arc_read(tdev, ARC_QUEUE_INFO_PTR);
	u32 queue, entries;

	if (!tt_arc_owns(info, 8))
		return -EPROTO;

	queue = tt_arc_read(tdev, info);
	entries = tt_arc_read(tdev, info + 4) & 0xff;
	if (!entries || !tt_arc_owns(queue, ARC_QUEUE_HEADER_SIZE + 2 * entries * ARC_MESSAGE_SIZE))
		return -EPROTO;

	tdev->arc.queue = queue;
	tdev->arc.entries = entries;
	return 0;
}

int tt_arc_find_telemetry(struct tt_device *tdev, u32 directory, u32 data)
{
	u32 (*read)(struct tt_device *tdev, u32 addr) = tdev->chip->read_arc;
	u32 count;

	memset(tdev->arc.telemetry, 0, sizeof(tdev->arc.telemetry));
	if (!tt_arc_owns(directory, 8) || !tt_arc_owns(data, 4) ||
	    FIELD_GET(ARC_TELEMETRY_MAJOR, read(tdev, directory)) > 1)
		return -EPROTO;

	count = read(tdev, directory + 4);
	if (count > ARC_TELEMETRY_MAX || !tt_arc_owns(directory, 8 + 4 * count))
		return -EPROTO;

	for (u32 i = 0; i < count; i++) {
		u32 entry = read(tdev, directory + 8 + 4 * i);
		u32 tag = lower_16_bits(entry), addr = data + 4 * upper_16_bits(entry);

		if (tag < TT_TELEMETRY_TAGS && tt_arc_owns(addr, 4))
			tdev->arc.telemetry[tag] = addr;
	}
	return 0;
}

int tt_arc_start(struct tt_device *tdev, u32 xy)
{
	u32 status;
	int err;

	tdev->arc.xy = xy;
	tdev->arc.entries = 0;

	err = read_poll_timeout(tt_arc_read, status,
				status == U32_MAX || (status & ARC_BOOT_MASK) == ARC_BOOT_DONE,
				10 * USEC_PER_MSEC, TT_ARC_BOOT_TIMEOUT_US, false,
				tdev, ARC_BOOT_STATUS);
	if (status == U32_MAX) {
		drm_err(&tdev->drm, "the NoC does not answer\n");
		return -EIO;
	}
	if (err) {
		drm_err(&tdev->drm, "the board's firmware did not start: status %#x, errors %#x\n",
			status, tt_arc_read(tdev, ARC_BOOT_ERRORS));
		return err;
	}

	err = tt_arc_find_queue(tdev) ?:
	      tt_arc_find_telemetry(tdev, tt_arc_read(tdev, ARC_TELEMETRY_DIR_PTR),
				    tt_arc_read(tdev, ARC_TELEMETRY_DATA_PTR));
	if (err)
		drm_err(&tdev->drm, "the board's firmware has no usable queue or telemetry\n");
	return err;
}

static u32 tt_arc_slot(struct tt_device *tdev, u32 slot)
{
	return tdev->arc.queue + ARC_QUEUE_HEADER_SIZE + slot * ARC_MESSAGE_SIZE;
}

/* Returns the index at which the response will appear. */
static int tt_arc_send(struct tt_device *tdev, u32 header, u32 argument)
{
	u32 queue = tdev->arc.queue, entries = tdev->arc.entries;
	u32 request, served, response, slot;

	if (!entries)
		return -EIO;

	/* Responses carry no tag: let an abandoned request finish, and drop its response. */
	request = tt_arc_read(tdev, queue + ARC_REQUEST_WRITE);
	if (request >= 2 * entries)
		return -EIO;
	if (read_poll_timeout(tt_arc_read, served, served == request, 100,
			      TT_ARC_REPLY_TIMEOUT_US, false, tdev, queue + ARC_REQUEST_READ))
		return -ETIMEDOUT;
	response = tt_arc_read(tdev, queue + ARC_RESPONSE_WRITE);
	if (response >= 2 * entries)
		return -EIO;
	tt_arc_write(tdev, queue + ARC_RESPONSE_READ, response);

	slot = tt_arc_slot(tdev, request % entries);
	tt_arc_write(tdev, slot, header);
	tt_arc_write(tdev, slot + 4, argument);
	for (u32 offset = 8; offset < ARC_MESSAGE_SIZE; offset += 4)
		tt_arc_write(tdev, slot + offset, 0);
	tt_arc_write(tdev, queue + ARC_REQUEST_WRITE, (request + 1) % (2 * entries));
	tt_arc_write(tdev, ARC_DOORBELL, 0);
	return response;
}

/* For a message after which the card must be left alone. */
int tt_arc_post(struct tt_device *tdev, u32 header, u32 argument)
{
	int response = tt_arc_send(tdev, header, argument);

	return min(response, 0);
}

/* Returns -EOPNOTSUPP if the board's firmware does not know the message. */
int tt_arc_call(struct tt_device *tdev, u32 header, u32 argument)
{
	u32 entries, written, status;
	int response;

	response = tt_arc_send(tdev, header, argument);
	if (response < 0)
		return response;

	if (read_poll_timeout(tt_arc_read, written, written != response, 100,
			      TT_ARC_REPLY_TIMEOUT_US, false, tdev,
			      tdev->arc.queue + ARC_RESPONSE_WRITE))
		return -ETIMEDOUT;

	entries = tdev->arc.entries;
	status = tt_arc_read(tdev, tt_arc_slot(tdev, entries + response % entries));
	tt_arc_write(tdev, tdev->arc.queue + ARC_RESPONSE_READ, (response + 1) % (2 * entries));

	if (status != U32_MAX && (status & 0xff) == ARC_STATUS_UNKNOWN)
		return -EOPNOTSUPP;
	return status & 0xff ? -EIO : 0;
}

u32 tt_arc_telemetry(struct tt_device *tdev, enum tt_telemetry_tag tag, u32 if_absent)
{
	u32 addr = tdev->arc.telemetry[tag];

	return addr ? tdev->chip->read_arc(tdev, addr) : if_absent;
}
