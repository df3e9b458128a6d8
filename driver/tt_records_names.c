// SPDX-License-Identifier: GPL-2.0
/* Names for records. The table comes from userspace and the ids from the card. */

#include <linux/sched/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "firmware/abi/watch.h"

#include "tt_call.h"
#include "tt_program.h"
#include "tt_records_priv.h"
#include "tt_tile.h"

/* Entries may overlap, so the size of a table does not by itself bound its labels. */
#define TT_LABEL_OVERHEAD	640
#define TT_LABELS_LIMIT(source)	(SZ_1M + 64 * (size_t)(source)->names_size)

/* The waits that have a name of their own come after those for circular buffers. */
enum tt_wait_label {
	TT_LABEL_CB_DATA,
	TT_LABEL_CB_SPACE = TT_LABEL_CB_DATA + DRM_TT_MAX_CBS,
	TT_LABEL_SEMAPHORE = TT_LABEL_CB_SPACE + DRM_TT_MAX_CBS,
	TT_LABEL_REMOTE_DATA,
	TT_LABEL_REMOTE_SPACE,
	TT_LABEL_READS,
	TT_LABEL_WRITES,
	TT_LABEL_ATOMICS,
	TT_LABEL_TAGGED,
	TT_LABEL_FLUSH,
	TT_LABEL_TENSIX,
	TT_LABEL_OTHER,
};

static const char *const tt_wait_names[] = {
	"a semaphore", "remote CB data", "remote CB space", "read barrier", "write barrier",
	"atomic barrier", "tagged barrier", "writes flushed", "the coprocessor", "the host",
};

int tt_records_check_names(struct tt_call *call, struct tt_program *program)
{
	const struct drm_tt_names *names = program->names;
	u32 size = program->names_size;

	if (!size)
		return 0;
	if (size < sizeof(*names) || names->version != DRM_TT_NAMES_VERSION)
		return tt_refuse(call, -EINVAL,
				 "the name table, of %u bytes, has no header of version %u",
				 size, DRM_TT_NAMES_VERSION);
	if (names->flags & ~DRM_TT_NAMES_PRINT)
		return tt_refuse(call, -EINVAL, "the name table has unknown flags %#x",
				 names->flags);

	for (u32 core = 0; core < TT_NUM_CORES; core++) {
		u32 offset = names->kernels[core].offset, source = names->kernels[core].source;

		if (offset % 4 || (u64)offset + names->kernels[core].size > size)
			return tt_refuse(call, -EINVAL,
					 "%s's %u bytes of names at %u do not fit a table of %u",
					 tt_core_name(core), names->kernels[core].size,
					 offset, size);
		if (source >= size ||
		    !memchr((char *)names + source, 0, min_t(u32, size - source, PATH_MAX)))
			return tt_refuse(call, -EINVAL,
					 "%s's source is no file name at %u in a table of %u",
					 tt_core_name(core), source, size);
	}
	program->prints = names->flags & DRM_TT_NAMES_PRINT;
	return 0;
}

static struct tt_label *tt_label_create(struct tt_source *source, const char *text,
					const char *file)
{
	size_t text_size = strlen(text) + 1, size = text_size + strlen(file) + 1;
	struct tt_label *label;

	if (source->labels_size + size + TT_LABEL_OVERHEAD > TT_LABELS_LIMIT(source))
		return NULL;
	label = kvzalloc(struct_size(label, text, size),
			 GFP_KERNEL_ACCOUNT | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
	if (!label)
		return NULL;

	source->labels_size += size + TT_LABEL_OVERHEAD;
	memcpy(label->text, text, text_size);
	label->file = memcpy(label->text + text_size, file, size - text_size);
	label->name = DRM_TT_RECORD_NO_NAME;
	return label;
}

static struct tt_label *tt_label_from_table(struct tt_source *source, u32 core, u32 offset,
					    enum drm_tt_name_type type)
{
	const struct drm_tt_names *names = source->names;
	const struct drm_tt_name *entry;
	const char *file, *end;
	struct tt_label *label;

	if (!names || offset % 4 || offset + sizeof(*entry) > names->kernels[core].size)
		return NULL;
	entry = (void *)names + names->kernels[core].offset + offset;
	if (entry->type != type || entry->size < sizeof(*entry) ||
	    offset + entry->size > names->kernels[core].size)
		return NULL;

	end = (char *)entry + entry->size;
	file = memchr(entry->text, 0, end - entry->text);
	if (!file++ || !memchr(file, 0, end - file))
		return NULL;

	label = tt_label_create(source, entry->text, file);
	if (label)
		label->line = entry->line;
	return label;
}

static struct tt_label *tt_label_for_kernel(struct tt_source *source, u32 core)
{
	u32 file = source->names ? source->names->kernels[core].source : 0;

	return tt_label_create(source, core == TT_BRISC ? "BRISC-KERNEL" :
				       core == TT_NCRISC ? "NCRISC-KERNEL" : "TRISC-KERNEL",
			       file ? (char *)source->names + file : "");
}

static enum tt_wait_label tt_noc_wait_label(u32 counter)
{
	switch (counter) {
	case NIU_READ_RESPONSES:
		return TT_LABEL_READS;
	case NIU_WRITE_ACKS:
		return TT_LABEL_WRITES;
	case NIU_ATOMIC_RESPONSES:
		return TT_LABEL_ATOMICS;
	case NIU_OUTSTANDING ... NIU_OUTGOING - 1:
		return TT_LABEL_TAGGED;
	default:
		return TT_LABEL_FLUSH;
	}
}

static enum tt_wait_label tt_wait_label(u32 id)
{
	u32 kind = id / TT_WAIT_ID(1, 0), on = id % TT_WAIT_ID(1, 0);

	switch (kind) {
	case TT_WAIT_CB_DATA:
		return TT_LABEL_CB_DATA + on % DRM_TT_MAX_CBS;
	case TT_WAIT_CB_SPACE:
		return TT_LABEL_CB_SPACE + on % DRM_TT_MAX_CBS;
	case TT_WAIT_SEMAPHORE:
	case TT_WAIT_SEMAPHORE_MIN:
		return TT_LABEL_SEMAPHORE;
	case TT_WAIT_REMOTE_CB_DATA:
		return TT_LABEL_REMOTE_DATA;
	case TT_WAIT_REMOTE_CB_SPACE:
		return TT_LABEL_REMOTE_SPACE;
	case TT_WAIT_NOC:
		return tt_noc_wait_label(on);
	case TT_WAIT_TENSIX:
		return TT_LABEL_TENSIX;
	default:
		return TT_LABEL_OTHER;
	}
}

static struct tt_label *tt_label_for_wait(struct tt_source *source, enum tt_wait_label id)
{
	struct tt_label *label;
	char text[32];

	if (id < TT_LABEL_SEMAPHORE)
		snprintf(text, sizeof(text), "wait: CB %u %s", id % DRM_TT_MAX_CBS,
			 id < TT_LABEL_CB_SPACE ? "data" : "space");
	else
		snprintf(text, sizeof(text), "wait: %s", tt_wait_names[id - TT_LABEL_SEMAPHORE]);

	label = tt_label_create(source, text, "");
	if (!label)
		return NULL;

	label->cb = id < TT_LABEL_SEMAPHORE ? id % DRM_TT_MAX_CBS : 0;
	label->waits = id < TT_LABEL_CB_SPACE ? DRM_TT_WAITS_CB_DATA :
		       id < TT_LABEL_SEMAPHORE ? DRM_TT_WAITS_CB_SPACE :
		       id < TT_LABEL_READS ? DRM_TT_WAITS_PEER :
		       id < TT_LABEL_TENSIX ? DRM_TT_WAITS_NOC : DRM_TT_WAITS_OTHER;
	return label;
}

static struct tt_label *tt_label_for_request(struct tt_source *source, u32 ctrl)
{
	char text[32];

	snprintf(text, sizeof(text), "NoC %s%s", ctrl & NIU_CTRL_ACK ? "" : "posted ",
		 ctrl & NIU_CTRL_MULTICAST ? "multicast" :
		 ctrl & NIU_CTRL_INLINE ? "inline write" :
		 ctrl & NIU_CTRL_WRITE ? "write" :
		 ctrl & NIU_CTRL_ATOMIC ? "atomic" : "read");
	return tt_label_create(source, text, "");
}

static struct tt_label *tt_label_for(struct tt_source *source, u32 core,
				     enum drm_tt_record_type type, u32 id)
{
	switch (type) {
	case DRM_TT_RECORD_KERNEL:
		return tt_label_for_kernel(source, core);
	case DRM_TT_RECORD_DISPATCH:
		return tt_label_create(source, "DISPATCH", "");
	case DRM_TT_RECORD_WAIT:
		return tt_label_for_wait(source, id);
	case DRM_TT_RECORD_NOC:
		return tt_label_for_request(source, id);
	case DRM_TT_RECORD_PRINT:
		return tt_label_from_table(source, core, id, DRM_TT_NAME_PRINT);
	default:
		return tt_label_from_table(source, core, id, DRM_TT_NAME_PROFILE);
	}
}

/* Find or make the label for the @id in a unit's head. Returns NULL if there can be none. */
struct tt_label *tt_source_label(struct tt_source *source, u32 core, enum drm_tt_record_type type,
				 u32 id)
{
	struct mem_cgroup *own;
	struct tt_label *label;
	unsigned long key;

	if (type == DRM_TT_RECORD_WAIT)
		id = tt_wait_label(id);
	else if (type == DRM_TT_RECORD_NOC)
		id &= 2 * NIU_CTRL_MULTICAST - 1;

	/* debugfs lists labels in the order of their keys. */
	key = (type == DRM_TT_RECORD_DISPATCH ? TT_NUM_CORES : core) << 24 | type << 20 | id;
	label = xa_load(&source->labels, key);
	if (label)
		return label;

	own = set_active_memcg(source->sink->memcg);
	label = tt_label_for(source, core, type, id);
	if (label && xa_insert(&source->labels, key, label, GFP_KERNEL_ACCOUNT | __GFP_NOWARN)) {
		kvfree(label);
		label = NULL;
	}
	set_active_memcg(own);
	if (label) {
		label->type = type;
		label->core = core;
	}
	return label;
}
