// SPDX-License-Identifier: GPL-2.0
/* debugfs "profiler": totals that are kept beside the records, so reading takes none away. */

#include <linux/math64.h>
#include <linux/seq_file.h>
#include <linux/sizes.h>
#include <linux/sort.h>

#include "tt_debugfs.h"
#include "tt_records_priv.h"
#include "tt_tile.h"

/* Of programs that are gone. The latest stays, whatever its size. */
#define TT_HISTORY_PROGRAMS	32
#define TT_HISTORY_SIZE		SZ_8M

static struct tt_recent_launch *tt_find_launch(struct tt_source *source,
					       const struct drm_tt_record *record)
{
	struct tt_recent_launch *oldest = source->launches;

	for (int i = 0; i < TT_RECENT_LAUNCHES; i++) {
		struct tt_recent_launch *launch = &source->launches[i];

		if (launch->end && launch->number == record->launch)
			return launch;
		if (launch->start < oldest->start)
			oldest = launch;
	}
	if (record->type != DRM_TT_RECORD_START || record->cycles < oldest->start)
		return NULL;

	*oldest = (struct tt_recent_launch){ .number = record->launch, .start = record->cycles };
	return oldest;
}

void tt_profiler_account(struct tt_records *records, struct tt_source *source,
			 struct tt_label *label, const struct drm_tt_record *record,
			 const struct drm_tt_record_sum *sum)
{
	struct tt_recent_launch *launch = tt_find_launch(source, record);
	bool summed = record->type == DRM_TT_RECORD_SUM;

	if (record->type == DRM_TT_RECORD_START) {
		list_move_tail(&source->recent, &records->history);
		label->started++;
	} else {
		label->count += summed ? sum->repeats : 1;
	}
	if (record->type <= DRM_TT_RECORD_SUM) {
		label->total += record->value;
		label->longest = max_t(u64, label->longest, summed ? sum->longest : record->value);
	}

	if (!launch)
		return;
	if (record->type > DRM_TT_RECORD_KERNEL) {
		launch->records++;
		return;
	}
	launch->kernels += record->type == DRM_TT_RECORD_KERNEL;
	launch->start = min(launch->start, record->cycles);
	launch->end = max(launch->end, record->cycles + record->value);
}

/* Take over a source whose last record has come. */
void tt_profiler_keep(struct tt_records *records, struct tt_source *source)
{
	struct tt_source *earlier;
	unsigned int count = 0;
	size_t size = 0;

	if (list_empty(&source->recent)) {
		tt_source_free(source);
		return;
	}

	list_move_tail(&source->recent, &records->history);
	list_for_each_entry_safe_reverse(source, earlier, &records->history, recent) {
		if (source->sink)
			continue;
		size += source->labels_size;
		if (count++ && (count > TT_HISTORY_PROGRAMS || size > TT_HISTORY_SIZE)) {
			list_del(&source->recent);
			tt_source_free(source);
		}
	}
}

static void tt_show_label(struct seq_file *file, const struct tt_label *label)
{
	seq_printf(file, "  %-8s %10llu", label->type == DRM_TT_RECORD_DISPATCH ? "dispatch" :
		   tt_core_name(label->core), label->count);
	if (label->type <= DRM_TT_RECORD_SUM)
		seq_printf(file, " %14llu %11llu %11llu  ", label->total,
			   label->count ? DIV64_U64_ROUND_CLOSEST(label->total, label->count) : 0,
			   label->longest);
	else
		seq_printf(file, " %14s %11s %11s  ", "-", "-", "-");
	tt_seq_text(file, label->text);
	if (label->started > label->count)
		seq_printf(file, " (%llu more did not end)", label->started - label->count);
	seq_putc(file, '\n');
}

static int tt_compare_launches(const void *left, const void *right)
{
	const struct tt_recent_launch *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

static void tt_show_source(struct seq_file *file, struct tt_source *source)
{
	struct tt_label *label;
	unsigned long key;

	seq_puts(file, "Program ");
	tt_seq_text(file, source->name);
	seq_printf(file, ", of process %d (", source->pid);
	tt_seq_text(file, source->comm);
	seq_printf(file, "), in cycles\n  %-8s %10s %14s %11s %11s  zone\n",
		   "core", "count", "total", "mean", "max");
	xa_for_each(&source->labels, key, label) {
		if (label->type != DRM_TT_RECORD_PRINT)
			tt_show_label(file, label);
	}

	sort(source->launches, TT_RECENT_LAUNCHES, sizeof(*source->launches), tt_compare_launches,
	     NULL);
	for (int i = 0; i < TT_RECENT_LAUNCHES; i++) {
		const struct tt_recent_launch *launch = &source->launches[i];

		if (launch->end)
			seq_printf(file, "  Launch %u: %llu cycles from cycle %llu, %u kernels, %llu other records\n",
				   launch->number, launch->end - launch->start, launch->start,
				   launch->kernels, launch->records);
	}
	seq_printf(file, "  %llu records dropped on the card\n", source->dropped);
}

int tt_profiler_show(struct seq_file *file, void *unused)
{
	struct tt_device *tdev = tt_seq_device(file);
	struct tt_records *records = tdev->records;
	struct tt_source *source;
	unsigned int shown = 0;
	int err;

	err = tt_records_sync(tdev);
	if (err)
		return err;

	guard(mutex)(&records->lock);
	if (list_empty(&records->history))
		seq_puts(file, "No launch has been profiled. Run a program with TT_PROFILE=1.\n");
	list_for_each_entry(source, &records->history, recent) {
		if (shown++)
			seq_putc(file, '\n');
		tt_show_source(file, source);
	}
	return 0;
}
