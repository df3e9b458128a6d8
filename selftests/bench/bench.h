/* SPDX-License-Identifier: GPL-2.0 */
/* Each row gets a newly opened card, checks that its work was done, and returns its figure. */
#ifndef TT_BENCH_H
#define TT_BENCH_H

#include "workload.h"

/* profiler.c */
double bench_op_to_op(struct card *card);
double bench_profiler_zone(struct card *card);
double bench_profiler_zone_off(struct card *card);
double bench_profiler_launch(struct card *card);
double bench_profiler_send_posted(struct card *card);
double bench_profiler_send_acknowledged(struct card *card);

#endif
