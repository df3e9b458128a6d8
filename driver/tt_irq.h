/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_IRQ_H
#define TT_IRQ_H

#include <linux/minmax.h>
#include <linux/time64.h>

struct tt_device;
struct tt_queue;

#define TT_POLL_MIN_NS	(20 * NSEC_PER_USEC)
#define TT_POLL_MAX_NS	NSEC_PER_MSEC

/* Polling notices an event at most a quarter later than it came. */
static inline u32 tt_irq_next_poll(u32 ns)
{
	return clamp_t(u32, ns + ns / 4, TT_POLL_MIN_NS, TT_POLL_MAX_NS);
}

int tt_irq_init(struct tt_device *tdev);
void tt_irq_publish(struct tt_device *tdev, bool rebooted);

/* These need job_lock. */
void tt_irq_expect(struct tt_device *tdev);
void tt_irq_arm(struct tt_queue *queue);

#endif
