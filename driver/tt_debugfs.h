/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_DEBUGFS_H
#define TT_DEBUGFS_H

struct seq_file;
struct tt_device;

void tt_debugfs_init(struct tt_device *tdev);
struct tt_device *tt_seq_device(struct seq_file *seq);
void tt_seq_text(struct seq_file *seq, const char *text);

#endif
