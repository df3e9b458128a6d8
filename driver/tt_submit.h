/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_SUBMIT_H
#define TT_SUBMIT_H

struct tt_call;

int tt_submit_call(struct tt_call *call, void *data);

#endif
