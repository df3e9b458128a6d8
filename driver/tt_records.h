/* SPDX-License-Identifier: GPL-2.0 */
/* Where the rest of the driver meets profiler and print records. */
#ifndef TT_RECORDS_H
#define TT_RECORDS_H

#include <linux/types.h>

struct seq_file;
struct tt_boot_params;
struct tt_call;
struct tt_client;
struct tt_device;
struct tt_job;
struct tt_program;

int tt_records_init(struct tt_device *tdev);
void tt_records_stop(struct tt_device *tdev);
void tt_records_boot_params(struct tt_device *tdev, struct tt_boot_params *params);
int tt_records_sync(struct tt_device *tdev);
int tt_records_clear_rings(struct tt_device *tdev);

int tt_records_check_names(struct tt_call *call, struct tt_program *program);
int tt_records_add_program(struct tt_program *program);
void tt_records_retire_program(struct tt_program *program);

void tt_records_job_queued(struct tt_job *job);
void tt_records_job_started(struct tt_job *job);
void tt_records_job_ended(struct tt_job *job);

int tt_read_records_call(struct tt_call *call, void *data);
void tt_records_close(struct tt_client *client);
void tt_records_free_client(struct tt_client *client);

int tt_profiler_show(struct seq_file *file, void *unused);

#endif
