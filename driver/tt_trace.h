/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM tt_accel

#if !defined(TT_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define TT_TRACE_H

#include <linux/tracepoint.h>

#include <drm/drm_file.h>

#include "tt_device.h"

DECLARE_EVENT_CLASS(tt_job,
	TP_PROTO(struct tt_device *tdev, unsigned int queue, u64 seq, int error),
	TP_ARGS(tdev, queue, seq, error),
	TP_STRUCT__entry(
		__field(int, card)
		__field(unsigned int, queue)
		__field(u64, seq)
		__field(int, error)
	),
	TP_fast_assign(
		__entry->card = tdev->drm.accel->index;
		__entry->queue = queue;
		__entry->seq = seq;
		__entry->error = error;
	),
	TP_printk("card=%d queue=%u seq=%llu error=%d",
		  __entry->card, __entry->queue, __entry->seq, __entry->error)
);

DEFINE_EVENT(tt_job, tt_submit,
	TP_PROTO(struct tt_device *tdev, unsigned int queue, u64 seq, int error),
	TP_ARGS(tdev, queue, seq, error)
);

DEFINE_EVENT(tt_job, tt_complete,
	TP_PROTO(struct tt_device *tdev, unsigned int queue, u64 seq, int error),
	TP_ARGS(tdev, queue, seq, error)
);

TRACE_EVENT(tt_doorbell,
	TP_PROTO(struct tt_device *tdev, unsigned int queue, u32 tail),
	TP_ARGS(tdev, queue, tail),
	TP_STRUCT__entry(
		__field(int, card)
		__field(unsigned int, queue)
		__field(u32, tail)
	),
	TP_fast_assign(
		__entry->card = tdev->drm.accel->index;
		__entry->queue = queue;
		__entry->tail = tail;
	),
	TP_printk("card=%d queue=%u tail=%#x", __entry->card, __entry->queue, __entry->tail)
);

TRACE_EVENT(tt_interrupt,
	TP_PROTO(struct tt_device *tdev),
	TP_ARGS(tdev),
	TP_STRUCT__entry(
		__field(int, card)
	),
	TP_fast_assign(
		__entry->card = tdev->drm.accel->index;
	),
	TP_printk("card=%d", __entry->card)
);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE tt_trace
#include <trace/define_trace.h>
