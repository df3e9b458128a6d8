/* SPDX-License-Identifier: GPL-2.0 */
/* Each row gets a newly opened card, checks that its work was done, and returns its figure. */
#ifndef TT_BENCH_H
#define TT_BENCH_H

#include "workload.h"

/* gate.c */
struct tt_queue *gate_hold(struct card *card);
double gate_release(struct card *card, struct tt_queue *gate);

/* launch.c */
struct tt_launch bench_empty_launch(struct card *card);
double bench_launch_tiles(struct card *card);
double bench_launch_empty(struct card *card);
double bench_launch_32cb(struct card *card);
double bench_launch_1arg(struct card *card);
double bench_launch_maxed(struct card *card);
double bench_launch_unrecorded(struct card *card);
double bench_launch_new_code(struct card *card);
double bench_launch_independent(struct card *card);
double bench_round_trip(struct card *card);

/* host.c */
double bench_host_submit_one(struct card *card);
double bench_host_submit_batch(struct card *card);
double bench_host_submit_mixed(struct card *card);
double bench_host_replay(struct card *card);
double bench_host_open(struct card *card);
double bench_host_pin(struct card *card);

/* copy.c */
double bench_copy_to_card(struct card *card);
double bench_copy_from_card(struct card *card);
double bench_copy_small_pages(struct card *card);

/* profiler.c */
double bench_op_to_op(struct card *card);
double bench_op_to_op_dispatch(struct card *card);
double bench_op_to_op_long(struct card *card);
double bench_profiler_zone(struct card *card);
double bench_profiler_zone_off(struct card *card);
double bench_profiler_launch(struct card *card);
double bench_profiler_send_posted(struct card *card);
double bench_profiler_send_acknowledged(struct card *card);

/* workloads.c */
double bench_batchnorm_bandwidth(struct card *card);
double bench_matmul_peak(struct card *card);

#endif
