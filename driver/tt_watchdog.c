// SPDX-License-Identifier: GPL-2.0
/*
 * The watchdog makes a round every tick while the card has work. It enforces
 * time limits, restarts halted queues, and raises and lowers the clock.
 */

#include <drm/drm_print.h>

#include "tt_client.h"
#include "tt_fw.h"
#include "tt_irq.h"
#include "tt_job.h"
#include "tt_queue.h"
#include "tt_reset.h"
#include "tt_sched.h"
#include "tt_sync.h"
#include "tt_watchdog.h"

#define TT_TICK_MS	20
#define TT_IDLE_MS	1000

/* Safe in any context. */
void tt_watchdog_kick(struct tt_device *tdev)
{
	mod_delayed_work(tt_watchdog_wq, &tdev->watchdog, 0);
}

/* The card has been given work. */
void tt_watchdog_start(struct tt_device *tdev)
{
	bool slow = READ_ONCE(tdev->power) != TT_POWER_BUSY;

	lockdep_assert_held(&tdev->job_lock);

	if (tdev->watching)
		return;

	tdev->watching = true;
	mod_delayed_work(tt_watchdog_wq, &tdev->watchdog, slow ? 0 : msecs_to_jiffies(TT_TICK_MS));
}

static void tt_watchdog_set_power(struct tt_device *tdev, enum tt_power power)
{
	int err;

	if (tdev->power == power)
		return;

	WRITE_ONCE(tdev->power, power);
	err = tdev->chip->set_power(tdev, power);
	if (err)
		drm_info(&tdev->drm, "cannot change the clock: %pe\n", ERR_PTR(err));
}

/*
 * Find the queues that only wait for tiles. Whatever the card claims, some job's
 * time must run, so that dead firmware is noticed.
 */
static void tt_watchdog_find_blocked(struct tt_device *tdev, unsigned long *blocked)
{
	DECLARE_BITMAP(running, TT_MAX_QUEUES) = {};
	unsigned int slot = TT_FIRST_USER_QUEUE;

	scoped_guard(spinlock_irqsave, &tdev->job_lock) {
		for_each_set_bit_from(slot, tdev->busy, TT_MAX_QUEUES) {
			if (tt_sched_running(tdev->queues[slot]))
				__set_bit(slot, running);
		}
	}
	if (bitmap_weight(running, TT_MAX_QUEUES) < 2)
		return;

	for_each_set_bit(slot, running, TT_MAX_QUEUES) {
		if (readl(tt_fw_control_word(tdev, state[slot])) == TT_QUEUE_BLOCKED)
			__set_bit(slot, blocked);
	}
	if (bitmap_equal(blocked, running, TT_MAX_QUEUES))
		bitmap_zero(blocked, TT_MAX_QUEUES);
}

static void tt_watchdog_check_time(struct tt_device *tdev)
{
	DECLARE_BITMAP(blocked, TT_MAX_QUEUES) = {};
	u64 longest_ns = 0;
	unsigned int slot;

	tt_watchdog_find_blocked(tdev, blocked);

	guard(spinlock_irqsave)(&tdev->job_lock);

	tt_sched_poll(tdev);
	for_each_set_bit(slot, tdev->busy, TT_MAX_QUEUES) {
		struct tt_queue *queue = tdev->queues[slot];
		struct tt_job *job = tt_sched_running(queue);

		if (job)
			tt_sched_charge(queue, ktime_get(), test_bit(slot, blocked));

		if (job && queue->used_ns > (u64)job->timeout_ms * NSEC_PER_MSEC)
			tt_sched_hang(queue, -ETIMEDOUT);
		else if (tt_sync_overdue(queue))
			tt_sched_fail(queue, -ECANCELED);
		else if (job && queue->client)
			longest_ns = max(longest_ns, queue->used_ns);
	}
	tt_watcher_note_round(tdev, longest_ns);
}

static void tt_watchdog_count_hang(struct tt_queue *queue, int error)
{
	struct tt_client *client = queue->client;
	struct tt_device *tdev = queue->tdev;
	struct pid *earlier;

	dev_info_ratelimited(tdev->drm.dev, "job %llu of %s[%d] failed: %pe\n",
			     READ_ONCE(queue->completed) + 1, client->comm, pid_nr(client->pid),
			     ERR_PTR(error));

	scoped_guard(spinlock_irqsave, &tdev->job_lock) {
		earlier = tdev->stats.last_error_pid;
		tdev->stats.last_error_pid = get_pid(client->pid);
		tdev->stats.last_error = -error;
		tdev->stats.last_error_time = ktime_get();
		tdev->stats.hangs++;
	}
	put_pid(earlier);
	schedule_work(&tdev->notify);
}

/* The first rung of recovery: reset only the tiles that run this queue's work. */
static int tt_watchdog_recover_queue(struct tt_queue *queue)
{
	int hang;

	scoped_guard(spinlock_irqsave, &queue->tdev->job_lock) {
		if (!queue->halted)
			return 0;
		hang = queue->hang;
	}

	/* The driver's own commands cannot hang unless the firmware is damaged. */
	if (!queue->client)
		return -EIO;
	if (hang && tt_watcher_holds(queue))
		return 0;
	if (hang)
		tt_watchdog_count_hang(queue, hang);

	return tt_queue_restart(queue) ?: hang == -EIO ? hang : 0;
}

static void tt_watchdog_recover(struct tt_device *tdev)
{
	struct tt_queue *queue;

	tt_for_each_queue(tdev, queue) {
		if (tt_watchdog_recover_queue(queue)) {
			tt_reset_recover(tdev);
			return;
		}
	}
}

void tt_watchdog_work(struct work_struct *work)
{
	struct tt_device *tdev = container_of(work, struct tt_device, watchdog.work);

	guard(mutex)(&tdev->reset_lock);

	if (tdev->state == TT_CARD_RUNNING) {
		tt_irq_publish(tdev, false);
		tt_watchdog_check_time(tdev);
		tt_watchdog_recover(tdev);
	}
	if (tdev->state == TT_CARD_RUNNING)
		tt_watchdog_set_power(tdev,
				      READ_ONCE(tdev->watching) ? TT_POWER_BUSY : TT_POWER_IDLE);

	guard(spinlock_irqsave)(&tdev->job_lock);

	if (!list_empty(&tdev->done_jobs))
		tt_cleanup_kick(tdev);

	tdev->watching = !bitmap_empty(tdev->busy, TT_MAX_QUEUES);
	if (tdev->state == TT_CARD_RUNNING && (tdev->watching || tdev->power == TT_POWER_BUSY))
		queue_delayed_work(tt_watchdog_wq, &tdev->watchdog,
				   msecs_to_jiffies(tdev->watching ? TT_TICK_MS : TT_IDLE_MS));
}
