// SPDX-License-Identifier: GPL-2.0
/*
 * Noticing that jobs have ended. The firmware raises MSI by writing the message
 * itself. Without MSI a timer polls, less often the longer nothing happens. An
 * interrupt that is lost is made up for by the watchdog's next round.
 */

#include <linux/interrupt.h>
#include <linux/msi.h>

#include <drm/drm_print.h>

#include "tt_compat.h"
#include "tt_fw.h"
#include "tt_irq.h"
#include "tt_queue.h"
#include "tt_sched.h"
#include "tt_trace.h"
#include "tt_wait.h"

static irqreturn_t tt_irq_handler(int irq, void *data)
{
	struct tt_device *tdev = data;

	trace_tt_interrupt(tdev);
	wake_up(&tdev->control_done);

	guard(spinlock_irqsave)(&tdev->job_lock);
	tdev->stats.interrupts++;
	tt_sched_poll(tdev);
	return IRQ_HANDLED;
}

static void tt_irq_poll_after(struct tt_device *tdev, u32 ns)
{
	tdev->irq.poll_ns = ns;
	hrtimer_start(&tdev->irq.poll, ns, HRTIMER_MODE_REL);
}

static enum hrtimer_restart tt_irq_poll(struct hrtimer *timer)
{
	struct tt_device *tdev = container_of(timer, struct tt_device, irq.poll);
	u32 next;

	guard(spinlock_irqsave)(&tdev->job_lock);

	next = tt_sched_poll(tdev) ? TT_POLL_MIN_NS : tt_irq_next_poll(tdev->irq.poll_ns);
	if (tdev->state == TT_CARD_GONE || bitmap_empty(tdev->busy, TT_MAX_QUEUES))
		tdev->irq.poll_ns = 0;
	else
		tt_irq_poll_after(tdev, next);
	return HRTIMER_NORESTART;
}

/* Something may end soon. */
void tt_irq_expect(struct tt_device *tdev)
{
	if (!tdev->irq.number && tdev->irq.poll_ns != TT_POLL_MIN_NS)
		tt_irq_poll_after(tdev, TT_POLL_MIN_NS);
}

/* Have the first job that someone waits for interrupt, unless it will anyway. */
void tt_irq_arm(struct tt_queue *queue)
{
	struct tt_device *tdev = queue->tdev;
	u64 seq = tt_wait_first(queue);

	if (!seq || seq == queue->armed || seq == queue->notified || queue->halted ||
	    !tdev->irq.number)
		return;

	queue->armed = seq;
	writel(lower_32_bits(queue->seq_bias + seq),
	       tt_fw_control_word(tdev, wake_seq[queue->slot]));
	tt_fw_attention(tdev);
}

/* Without interrupt remapping, the message changes whenever the interrupt moves. */
void tt_irq_publish(struct tt_device *tdev, bool rebooted)
{
	struct msi_msg message;
	u64 addr;

	lockdep_assert_held(&tdev->reset_lock);

	if (!tdev->irq.number)
		return;

	get_cached_msi_msg(tdev->irq.number, &message);
	addr = (u64)message.address_hi << 32 | message.address_lo;
	if (!rebooted && addr == tdev->irq.msi_addr && message.data == tdev->irq.msi_data)
		return;

	tdev->irq.msi_addr = addr;
	tdev->irq.msi_data = message.data;

	guard(spinlock_irqsave)(&tdev->job_lock);
	writel(message.address_lo, tt_fw_control_word(tdev, msi_addr_lo));
	writel(message.address_hi, tt_fw_control_word(tdev, msi_addr_hi));
	writel(message.data, tt_fw_control_word(tdev, msi_data));
	tt_fw_attention(tdev);
}

static void tt_irq_stop_polling(void *tdev)
{
	hrtimer_cancel(&((struct tt_device *)tdev)->irq.poll);
}

int tt_irq_init(struct tt_device *tdev)
{
	struct pci_dev *pdev = tdev->pdev;

	if (tt_use_msi && tdev->chip->has_msi &&
	    pci_alloc_irq_vectors(pdev, 1, 1, PCI_IRQ_MSI) == 1) {
		tdev->irq.number = pci_irq_vector(pdev, 0);
		return devm_request_irq(&pdev->dev, tdev->irq.number, tt_irq_handler, 0,
					KBUILD_MODNAME, tdev);
	}

	drm_info(&tdev->drm, "no MSI: polling for completions\n");
	hrtimer_setup(&tdev->irq.poll, tt_irq_poll, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	return devm_add_action_or_reset(&pdev->dev, tt_irq_stop_polling, tdev);
}
