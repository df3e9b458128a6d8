/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_RESET_H
#define TT_RESET_H

struct tt_call;
struct tt_device;

int tt_card_identify(struct tt_device *tdev);
int tt_card_start(struct tt_device *tdev);
void tt_card_suspend(struct tt_device *tdev);
int tt_card_resume(struct tt_device *tdev);
void tt_card_remove(struct tt_device *tdev);
int tt_card_lock(struct tt_device *tdev);

void tt_reset_recover(struct tt_device *tdev);
int tt_reset_for_new_user(struct tt_device *tdev);
int tt_reset_for_unbind(struct tt_device *tdev);
int tt_reset_call(struct tt_call *call, void *data);

#endif
