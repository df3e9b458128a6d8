// SPDX-License-Identifier: GPL-2.0
/*
 * Who may use the card. Its cores have no memory protection, so only the IOMMU
 * protects the host, and only taking turns protects users from each other.
 *
 * Every buffer, program, recording and queue holds the card for its client's
 * user id until the last trace of it is gone.
 */

#include <linux/iommu.h>

#include <drm/drm_print.h>

#include "tt_call.h"
#include "tt_client.h"
#include "tt_heap.h"
#include "tt_job.h"
#include "tt_owner.h"
#include "tt_records.h"
#include "tt_reset.h"

#define TT_TEARDOWN_MS	10000

static int tt_is_other_endpoint(struct device *dev, void *card)
{
	return dev != card && !(dev_is_pci(dev) && pci_is_bridge(to_pci_dev(dev)));
}

/* Linux changes a device's domain only while no driver is bound. */
void tt_owner_init(struct tt_device *tdev)
{
	struct device *dev = tdev->drm.dev;
	struct iommu_domain *domain = iommu_get_domain_for_dev(dev);
	struct iommu_group *group;

	if (!domain || !iommu_is_dma_domain(domain)) {
		tdev->owner.unconfined = DRM_TT_UNCONFINED_NO_TRANSLATION;
		return;
	}

	group = iommu_group_get(dev);
	if (!iommu_group_has_isolated_msi(group))
		tdev->owner.unconfined |= DRM_TT_UNCONFINED_MSI;
	if (iommu_group_for_each_dev(group, dev, tt_is_other_endpoint))
		tdev->owner.unconfined |= DRM_TT_UNCONFINED_SHARED_GROUP;
	iommu_group_put(group);
}

bool tt_owner_may_run(struct tt_client *client)
{
	return !client->tdev->owner.unconfined || client->raw_io ||
	       READ_ONCE(tt_allow_untranslated);
}

int tt_owner_check_confined(struct tt_call *call)
{
	unsigned int unconfined = call->tdev->owner.unconfined;
	const char *cause = "other devices share the card's IOMMU group: move it to another slot";

	if (tt_owner_may_run(call->client))
		return 0;

	if (unconfined & DRM_TT_UNCONFINED_NO_TRANSLATION)
		cause = "no IOMMU translates for the card: set intel_iommu=on iommu.passthrough=0";
	else if (unconfined & DRM_TT_UNCONFINED_MSI)
		cause = "the card could forge interrupts: enable interrupt remapping (intremap=on)";

	return tt_refuse(call, -EPERM,
			 "a kernel could harm the host, because %s. Or run with CAP_SYS_RAWIO, or set the module option tt_accel.allow_untranslated=1",
			 cause);
}

static bool tt_client_is_leaving(struct tt_client *client)
{
	struct task_struct *task;

	if (client->closed)
		return true;

	/* io_uring keeps a dead process's file open for a moment. */
	guard(rcu)();
	task = pid_task(client->pid, PIDTYPE_TGID);
	return !task || task->flags & PF_EXITING || __fatal_signal_pending(task);
}

enum tt_obstacle {
	TT_OBSTACLE_NONE,
	TT_OBSTACLE_LEAVING,
	TT_OBSTACLE_STAYING,
};

static enum tt_obstacle tt_owner_obstacle(struct tt_client *client, bool alone)
{
	enum tt_obstacle worst = TT_OBSTACLE_NONE;
	struct tt_device *tdev = client->tdev;
	struct tt_client *other;

	guard(spinlock_irqsave)(&tdev->job_lock);

	list_for_each_entry(other, &tdev->clients, link) {
		if (other == client || !atomic_read(&other->holds))
			continue;
		if (!alone && uid_eq(other->uid, client->uid) &&
		    other != READ_ONCE(tdev->owner.claimant))
			continue;
		if (!tt_client_is_leaving(other))
			return TT_OBSTACLE_STAYING;
		worst = TT_OBSTACLE_LEAVING;
	}
	return worst;
}

static int tt_owner_busy(struct tt_call *call)
{
	struct tt_device *tdev = call->tdev;
	kuid_t uid = READ_ONCE(tdev->owner.uid);

	if (!uid_eq(uid, call->client->uid))
		return tt_refuse(call, -EBUSY,
				 "the card is in use by user id %u, and serves one user at a time",
				 from_kuid_munged(current_user_ns(), uid));
	if (READ_ONCE(tdev->owner.claimant))
		return tt_refuse(call, -EBUSY, "another client has claimed the card for itself");
	return tt_refuse(call, -EBUSY, "other clients are using the card");
}

/* Returns 0 with takeover_lock held, once no other client is in the way. */
static int tt_owner_lock(struct tt_call *call, bool alone)
{
	long patience = msecs_to_jiffies(TT_TEARDOWN_MS);
	struct tt_client *client = call->client;
	struct tt_device *tdev = call->tdev;

	for (;;) {
		if (mutex_lock_interruptible(&tdev->owner.takeover_lock))
			return -ERESTARTSYS;
		if ((!alone && atomic_read(&client->holds)) || !tt_owner_obstacle(client, alone))
			return 0;
		mutex_unlock(&tdev->owner.takeover_lock);

		/* The holds may be for memory that is already freed and being cleared. */
		if (tt_owner_obstacle(client, alone) == TT_OBSTACLE_STAYING)
			tt_reclaim(tdev);

		patience = wait_event_interruptible_timeout(tdev->owner.released,
							    tt_owner_obstacle(client, alone) !=
							    TT_OBSTACLE_LEAVING, patience);
		if (patience < 0)
			return patience;
		if (tt_owner_obstacle(client, alone))
			return tt_owner_busy(call);
	}
}

static int tt_owner_hold_locked(struct tt_client *client)
{
	struct tt_device *tdev = client->tdev;
	int err;

	lockdep_assert_held(&tdev->owner.takeover_lock);

	/* The last user's kernels may have changed anything on the card. */
	if (uid_valid(tdev->owner.uid) && !uid_eq(tdev->owner.uid, client->uid)) {
		err = tt_records_sync(tdev) ?: tt_reset_for_new_user(tdev) ?:
		      tt_heap_clear_leftovers(tdev) ?: tt_records_clear_rings(tdev);
		if (err)
			return err;
	}

	WRITE_ONCE(tdev->owner.uid, client->uid);
	atomic_inc(&tdev->owner.holds);
	atomic_inc(&tt_client_get(client)->holds);
	return 0;
}

/* Stop the card for good. No later driver knows who used it, so leave nothing of theirs. */
void tt_owner_remove_card(struct tt_device *tdev)
{
	guard(mutex)(&tdev->owner.takeover_lock);

	if (uid_valid(tdev->owner.uid)) {
		/* If a signal cuts this short, there is only more to clear. */
		tt_records_sync(tdev);
		if (tt_reset_for_unbind(tdev) || tt_heap_clear_leftovers(tdev) ||
		    tt_records_clear_rings(tdev))
			drm_info(&tdev->drm, "cannot clear the last user's memory\n");
	}
	tt_card_remove(tdev);
}

/* Hold the card for the caller, and the caller's client too, until tt_owner_release(). */
int tt_owner_hold(struct tt_call *call)
{
	int err = tt_owner_lock(call, false);

	if (err)
		return err;

	err = tt_owner_hold_locked(call->client);
	mutex_unlock(&call->tdev->owner.takeover_lock);
	return err;
}

void tt_owner_release(void *data)
{
	struct tt_client *client = data;
	struct tt_device *tdev = client->tdev;

	atomic_dec(&tdev->owner.holds);
	if (atomic_dec_and_test(&client->holds))
		wake_up_all(&tdev->owner.released);
	tt_client_put(client);
}

void tt_owner_unclaim(struct tt_client *client)
{
	struct tt_device *tdev = client->tdev;

	if (cmpxchg(&tdev->owner.claimant, client, NULL) != client)
		return;

	wake_up_all(&tdev->owner.released);
	tt_owner_release(client);
}

int tt_claim_call(struct tt_call *call, void *data)
{
	const struct drm_tt_claim *args = data;
	struct tt_device *tdev = call->tdev;
	int err;

	err = tt_check_zero(call, args->flags & ~DRM_TT_CLAIM_RELEASE, "unknown flags") ?:
	      tt_check_zero(call, args->pad, "padding");
	if (err)
		return err;

	if (args->flags & DRM_TT_CLAIM_RELEASE) {
		tt_owner_unclaim(call->client);
		return 0;
	}

	err = tt_owner_lock(call, true);
	if (err)
		return err;

	if (!READ_ONCE(tdev->owner.claimant)) {
		err = tt_owner_hold_locked(call->client);
		if (!err)
			WRITE_ONCE(tdev->owner.claimant, call->client);
	}
	mutex_unlock(&tdev->owner.takeover_lock);
	return err;
}
