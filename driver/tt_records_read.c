// SPDX-License-Identifier: GPL-2.0
/* A client's buffer of records, and the call that reads it. */

#include <linux/memcontrol.h>
#include <linux/sched/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "tt_client.h"
#include "tt_query.h"
#include "tt_records_priv.h"
#include "tt_waiter.h"

/* A reader that has been away for this long no longer holds records back. */
#define TT_READER_PATIENCE	(2 * HZ)

/* The buffer's last parts are kept for what matters more. */
#define TT_LIMIT_ZONES		(DRM_TT_RECORDS_BUFFER_SIZE / 4 * 3)
#define TT_LIMIT_KERNELS	(DRM_TT_RECORDS_BUFFER_SIZE - SZ_256K)
#define TT_LIMIT_CLOCK		(DRM_TT_RECORDS_BUFFER_SIZE - SZ_4K)
#define TT_LIMIT_NOTICES	DRM_TT_RECORDS_BUFFER_SIZE

/* Whole records. A reader takes whole chunks, so that it needs no lock while it copies. */
struct tt_chunk {
	struct list_head link;
	u32 size;
	u32 capacity;
	u8 data[] __aligned(8) __counted_by(capacity);
};

#define TT_CHUNK_CAPACITY	(SZ_16K - sizeof(struct tt_chunk))

struct tt_reader {
	struct tt_waiter waiter;
	struct tt_sink *sink;
};

/* Append @header, and return where the rest of its size goes, or NULL if there is no room. */
static void *tt_sink_append(struct tt_sink *sink, const struct drm_tt_record *header, size_t limit)
{
	struct tt_chunk *chunk = list_last_entry(&sink->chunks, struct tt_chunk, link);
	struct drm_tt_record *record;

	lockdep_assert_held(&sink->records->lock);

	if (sink->closed || sink->size + header->size > limit)
		return NULL;

	if (list_empty(&sink->chunks) || chunk->capacity - chunk->size < header->size) {
		u32 capacity = max_t(u32, header->size, TT_CHUNK_CAPACITY);
		struct mem_cgroup *own = set_active_memcg(sink->memcg);

		chunk = kvzalloc(struct_size(chunk, data, capacity),
				 GFP_KERNEL_ACCOUNT | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
		set_active_memcg(own);
		if (!chunk)
			return NULL;
		chunk->capacity = capacity;
		list_add_tail(&chunk->link, &sink->chunks);
	}

	record = (void *)chunk->data + chunk->size;
	*record = *header;
	chunk->size += header->size;
	sink->size += header->size;
	return record + 1;
}

static bool tt_sink_notify(struct tt_sink *sink, struct drm_tt_record record, size_t limit)
{
	record.size = sizeof(record);
	record.name = DRM_TT_RECORD_NO_NAME;
	return tt_sink_append(sink, &record, limit);
}

void tt_sink_sample_clock(struct tt_sink *sink, const struct drm_tt_clock *clock)
{
	/* Samples are taken outside the lock, so a later one may have come first. */
	if (clock->before_ns < sink->sampled)
		return;

	sink->sampled = clock->after_ns;
	tt_sink_notify(sink, (struct drm_tt_record){
		.type = DRM_TT_RECORD_CLOCK,
		.cycles = clock->cycles,
		.value = clock->before_ns + (clock->after_ns - clock->before_ns) / 2,
	}, TT_LIMIT_CLOCK);
}

static bool tt_sink_announce(struct tt_source *source, struct tt_label *label, size_t limit)
{
	size_t sizes[] = { strlen(source->name), strlen(label->text), strlen(label->file) };
	struct drm_tt_record record = { .type = DRM_TT_RECORD_NAME, .core = label->core };
	struct tt_sink *sink = source->sink;
	struct drm_tt_record_name *name;
	int id;

	id = ida_alloc(&sink->names, GFP_KERNEL | __GFP_NOWARN);
	if (id < 0)
		return false;

	record.name = id;
	record.size = ALIGN(sizeof(record) + sizeof(*name) + sizes[0] + sizes[1] + sizes[2] + 3, 8);
	name = tt_sink_append(sink, &record, limit);
	if (!name) {
		ida_free(&sink->names, id);
		return false;
	}

	*name = (struct drm_tt_record_name){ source->id, label->line, label->waits, label->cb };
	memcpy(name->text, source->name, sizes[0]);
	memcpy(name->text + sizes[0] + 1, label->text, sizes[1]);
	memcpy(name->text + sizes[0] + sizes[1] + 2, label->file, sizes[2]);
	label->name = id;
	return true;
}

/* Holding a stream back delays other clients' records in it, so only so much is fair. */
static bool tt_sink_may_hold_back(struct tt_sink *sink)
{
	struct tt_records *records = sink->records;

	if (sink->closed || sink->size < TT_LIMIT_ZONES / 2)
		return false;
	scoped_guard(spinlock_irq, &records->wait_lock) {
		if (list_empty(&sink->waiters) &&
		    time_after(jiffies, sink->last_read + TT_READER_PATIENCE))
			return false;
	}
	return time_before(jiffies, records->pass_began + TT_READER_PATIENCE) ||
	       !tt_records_awaited(records, sink);
}

/**
 * tt_sink_add() - Give a record to the client whose program wrote it
 * @source: the program
 * @label: what the record is about
 * @record: all but its name
 * @detail: receives where the rest of its size goes, which is zero, or NULL if it was dropped
 *
 * Return: 0, or -EBUSY to offer it again when the client has read more.
 */
int tt_sink_add(struct tt_source *source, struct tt_label *label, struct drm_tt_record *record,
		void **detail)
{
	bool kernel = record->type <= DRM_TT_RECORD_DISPATCH;
	size_t limit = kernel ? TT_LIMIT_KERNELS : TT_LIMIT_ZONES;
	struct tt_sink *sink = source->sink;

	*detail = NULL;
	if (sink->closed)
		return 0;
	if (sink->size + record->size <= limit &&
	    (label->name != DRM_TT_RECORD_NO_NAME || tt_sink_announce(source, label, limit))) {
		record->name = label->name;
		*detail = tt_sink_append(sink, record, limit);
		if (*detail)
			return 0;
	}

	if (tt_sink_may_hold_back(sink)) {
		sink->holds_back = true;
		return -EBUSY;
	}
	sink->dropped[record->type == DRM_TT_RECORD_PRINT ? TT_DROP_PRINT : TT_DROP_PROFILE]++;
	return 0;
}

/* Add the notices that are due, as far as there is room, and wake the readers. */
void tt_sink_publish(struct tt_sink *sink)
{
	struct drm_tt_record flushed = {
		.type = DRM_TT_RECORD_FLUSHED,
		.launch = sink->jobs_begun != sink->jobs_drained,
		.value = sink->tickets_drained,
	};
	struct tt_waiter *waiter, *next;
	bool told = true;

	for (int kind = 0; kind < TT_NUM_DROP_KINDS; kind++) {
		struct drm_tt_record dropped = {
			.type = DRM_TT_RECORD_DROPPED + kind,
			.value = sink->dropped[kind],
		};

		if (!dropped.value || tt_sink_notify(sink, dropped, TT_LIMIT_NOTICES))
			sink->dropped[kind] = 0;
		else
			told = false;
	}
	if (told && sink->tickets_marked != sink->tickets_drained &&
	    tt_sink_notify(sink, flushed, TT_LIMIT_NOTICES))
		sink->tickets_marked = sink->tickets_drained;

	/* If memory was short, try again later. */
	if (!sink->size && (!told || sink->tickets_marked != sink->tickets_drained))
		tt_records_soon(sink->records);

	guard(spinlock_irq)(&sink->records->wait_lock);
	sink->readable = sink->size || sink->records->stopped;
	if (!sink->readable)
		return;
	list_for_each_entry_safe(waiter, next, &sink->waiters, link) {
		sink->last_read = jiffies;
		tt_waiter_wake(waiter);
	}
}

static void tt_chunks_free(struct list_head *chunks)
{
	struct tt_chunk *chunk, *next;

	list_for_each_entry_safe(chunk, next, chunks, link)
		kvfree(chunk);
	INIT_LIST_HEAD(chunks);
}

static void tt_sink_release(struct kref *ref)
{
	struct tt_sink *sink = container_of(ref, struct tt_sink, ref);

	ida_destroy(&sink->names);
	mem_cgroup_put(sink->memcg);
	kfree(sink);
}

void tt_sink_put(struct tt_sink *sink)
{
	kref_put(&sink->ref, tt_sink_release);
}

/* Return the client's sink, which lasts as long as it does, or NULL for lack of memory. */
struct tt_sink *tt_sink_of(struct tt_client *client)
{
	struct drm_tt_record version = {
		.type = DRM_TT_RECORD_VERSION,
		.value = DRM_TT_RECORDS_VERSION,
	};
	struct tt_records *records = client->tdev->records;
	struct tt_sink *sink = client->sink;

	lockdep_assert_held(&records->lock);

	if (sink)
		return sink;
	sink = kzalloc(sizeof(*sink), GFP_KERNEL_ACCOUNT);
	if (!sink)
		return NULL;

	kref_init(&sink->ref);
	sink->records = records;
	sink->memcg = get_mem_cgroup_from_mm(current->mm);
	sink->last_read = jiffies - TT_READER_PATIENCE - 1;
	ida_init(&sink->names);
	INIT_LIST_HEAD(&sink->chunks);
	INIT_LIST_HEAD(&sink->waiters);
	if (!tt_sink_notify(sink, version, TT_LIMIT_NOTICES)) {
		tt_sink_put(sink);
		return NULL;
	}
	sink->readable = true;
	list_add_tail(&sink->link, &records->sinks);
	client->sink = sink;
	return sink;
}

/* A pending read holds the file, so there is none. */
void tt_records_close(struct tt_client *client)
{
	struct tt_sink *sink = client->sink;

	if (!sink)
		return;

	guard(mutex)(&sink->records->lock);
	sink->closed = true;
	sink->size = 0;
	list_del(&sink->link);
	tt_chunks_free(&sink->chunks);
}

void tt_records_free_client(struct tt_client *client)
{
	if (client->sink)
		tt_sink_put(client->sink);
}

static struct tt_sink *tt_reader_sink(struct tt_waiter *waiter)
{
	return container_of(waiter, struct tt_reader, waiter)->sink;
}

static void tt_reader_enlist(struct tt_waiter *waiter)
{
	struct tt_sink *sink = tt_reader_sink(waiter);

	if (!sink->readable)
		list_add_tail(&waiter->link, &sink->waiters);
}

static u32 tt_sink_take(struct tt_sink *sink, struct list_head *taken, u32 room)
{
	struct tt_chunk *chunk, *next;
	u32 size = 0;

	guard(mutex)(&sink->records->lock);

	list_for_each_entry_safe(chunk, next, &sink->chunks, link) {
		if (chunk->size > room - size)
			break;
		size += chunk->size;
		list_move_tail(&chunk->link, taken);
	}
	sink->size -= size;
	scoped_guard(spinlock_irq, &sink->records->wait_lock)
		sink->last_read = jiffies;
	if (sink->holds_back && sink->size <= TT_LIMIT_ZONES / 2) {
		sink->holds_back = false;
		tt_records_kick(sink->records);
	}
	tt_sink_publish(sink);
	return size;
}

static void tt_sink_give_back(struct tt_sink *sink, struct list_head *taken, u32 size)
{
	guard(mutex)(&sink->records->lock);

	list_splice(taken, &sink->chunks);
	sink->size += size;
	tt_sink_publish(sink);
}

static int tt_reader_finish(struct tt_waiter *waiter, struct tt_call *call, void *data)
{
	struct tt_sink *sink = tt_reader_sink(waiter);
	struct drm_tt_read_records *args = data;
	void __user *to = u64_to_user_ptr(args->data);
	struct tt_chunk *chunk;
	LIST_HEAD(taken);
	u32 size;

	size = tt_sink_take(sink, &taken, args->size);
	list_for_each_entry(chunk, &taken, link) {
		if (copy_to_user(to, chunk->data, chunk->size)) {
			tt_sink_give_back(sink, &taken, size);
			return tt_refuse(call, -EFAULT, "cannot write %u bytes of records at %#llx",
					 size, args->data);
		}
		to += chunk->size;
	}
	tt_chunks_free(&taken);
	args->filled = size;
	return !size && READ_ONCE(sink->records->stopped) ? -ENODEV : 0;
}

static void tt_reader_free(struct tt_waiter *waiter)
{
	kfree(container_of(waiter, struct tt_reader, waiter));
}

static const struct tt_waiter_ops tt_reader_ops = {
	.enlist = tt_reader_enlist,
	.finish = tt_reader_finish,
	.free = tt_reader_free,
};

static u32 tt_sink_flush(struct tt_sink *sink)
{
	sink->tickets++;
	if (sink->jobs_drained != sink->jobs_begun) {
		tt_records_kick(sink->records);
	} else {
		sink->tickets_in_pass = sink->tickets;
		sink->tickets_drained = sink->tickets;
		tt_sink_publish(sink);
	}
	return sink->tickets;
}

int tt_read_records_call(struct tt_call *call, void *data)
{
	struct tt_records *records = call->tdev->records;
	struct drm_tt_read_records *args = data;
	struct drm_tt_clock clock;
	struct tt_reader *reader;
	struct tt_sink *sink;
	bool sampled;

	if (args->flags & ~(DRM_TT_READ_FLUSH | DRM_TT_READ_CLOCK))
		return tt_refuse(call, -EINVAL, "unknown flags %#x", args->flags);
	if (args->size && args->size < DRM_TT_RECORD_MAX_SIZE)
		return tt_refuse(call, -EINVAL,
				 "%u bytes are too few for records: give 0, or at least %u",
				 args->size, DRM_TT_RECORD_MAX_SIZE);

	sampled = args->flags & DRM_TT_READ_CLOCK && !tt_sample_clock(call->tdev, &clock);
	scoped_guard(mutex, &records->lock) {
		sink = tt_sink_of(call->client);
		if (!sink)
			return -ENOMEM;
		if (sampled)
			tt_sink_sample_clock(sink, &clock);
		args->ticket = args->flags & DRM_TT_READ_FLUSH ? tt_sink_flush(sink) : 0;
	}
	args->filled = 0;
	if (!args->size)
		return 0;

	reader = kmalloc(sizeof(*reader), GFP_KERNEL_ACCOUNT);
	if (!reader)
		return -ENOMEM;
	reader->sink = sink;
	reader->waiter.ops = &tt_reader_ops;
	reader->waiter.lock = &records->wait_lock;
	return tt_waiter_run(&reader->waiter, call, args, args->deadline_ns);
}
