/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_OWNER_H
#define TT_OWNER_H

#include <linux/types.h>

struct tt_call;
struct tt_client;
struct tt_device;

void tt_owner_init(struct tt_device *tdev);
void tt_owner_remove_card(struct tt_device *tdev);
bool tt_owner_may_run(struct tt_client *client);
int tt_owner_check_confined(struct tt_call *call);
int tt_owner_hold(struct tt_call *call);
void tt_owner_release(void *client);
void tt_owner_unclaim(struct tt_client *client);
int tt_claim_call(struct tt_call *call, void *data);

#endif
