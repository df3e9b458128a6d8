/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What differs between versions of Linux. The driver uses the newest interfaces, and this header
 * supplies those that an older Linux lacks.
 *
 * Stable kernels take changes back, so version numbers mislead. Instead Kbuild compiles this file
 * once for each PROBE_NAME in it, and defines HAVE_NAME if that succeeds.
 */
#ifndef TT_COMPAT_H
#define TT_COMPAT_H

#if defined(PROBE_BASELINE)
#include <linux/io_uring/cmd.h>
static_assert(FOP_UNSIGNED_OFFSET);
#ifndef IO_URING_CMD_TASK_WORK_ISSUE_FLAGS
static_assert(IO_URING_F_TASK_DEAD);
#endif

#elif defined(PROBE_BARE_NAMESPACE)
#include <linux/module.h>
MODULE_IMPORT_NS(DMA_BUF);

#elif defined(PROBE_HRTIMER_SETUP)
#include <linux/hrtimer.h>
void *probe = hrtimer_setup;

#elif defined(PROBE_DMA_FENCE_INIT64)
#include <linux/dma-fence.h>
void *probe = dma_fence_init64;

#elif defined(PROBE_URING_CMD_DONE32)
#include <linux/io_uring/cmd.h>
void *probe = io_uring_cmd_done32;

#elif defined(PROBE_URING_CMD_FROM_TW)
#include <linux/io_uring/cmd.h>
void *probe = io_uring_cmd_from_tw;

#else
#include <linux/dma-fence.h>
#include <linux/hrtimer.h>
#include <linux/io_uring/cmd.h>
#include <linux/module.h>

#include "tt_compat.probed"

#ifdef HAVE_BARE_NAMESPACE
#undef MODULE_IMPORT_NS
#define MODULE_IMPORT_NS(name) MODULE_INFO(import_ns, name)
#endif

#ifndef HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *timer),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

/* TT_FENCE_OPS_64BIT goes in the operations of a fence that is made by dma_fence_init64(). */
#ifdef HAVE_DMA_FENCE_INIT64
#define TT_FENCE_OPS_64BIT
#else
#define TT_FENCE_OPS_64BIT .use_64bit_seqno = true,
#define dma_fence_init64 dma_fence_init
#endif

#ifndef HAVE_URING_CMD_DONE32
#define io_uring_cmd_done(cmd, result, issue_flags) io_uring_cmd_done(cmd, result, 0, issue_flags)
#endif

/*
 * Define @name, for io_uring_cmd_do_in_task_lazy(), to call @work(cmd, issue_flags, dead). If dead
 * is true, the submitter's memory is out of reach.
 */
#ifdef HAVE_URING_CMD_FROM_TW
#define TT_DEFINE_TASK_WORK(name, work)							\
static void name(struct io_tw_req req, io_tw_token_t tw)				\
{											\
	work(io_uring_cmd_from_tw(req), IO_URING_CMD_TASK_WORK_ISSUE_FLAGS, tw.cancel);	\
}
#else
#define TT_DEFINE_TASK_WORK(name, work)							\
static void name(struct io_uring_cmd *cmd, unsigned int issue_flags)			\
{											\
	work(cmd, issue_flags, issue_flags & IO_URING_F_TASK_DEAD);			\
}
#endif

#endif
#endif
