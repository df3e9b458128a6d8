/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_IRQ_H
#define TT_IRQ_H

struct tt_device;
struct tt_queue;

int tt_irq_init(struct tt_device *tdev);
void tt_irq_publish(struct tt_device *tdev, bool rebooted);

/* These need job_lock. */
void tt_irq_expect(struct tt_device *tdev);
void tt_irq_arm(struct tt_queue *queue);

#endif
