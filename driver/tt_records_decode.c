// SPDX-License-Identifier: GPL-2.0
/* From the card's units to the uapi's records. The card can change them even while we read. */

#include <linux/bitops.h>
#include <linux/limits.h>

#include "firmware/abi/mailbox.h"

#include "tt_records_priv.h"

#define TT_LAUNCH_BITS	20

static_assert(sizeof(struct drm_tt_print_arg) == sizeof_field(struct tt_unit, word));
static_assert((int)TT_PRINT_FLOATS == (int)DRM_TT_PRINT_FLOATS);
static_assert(DRM_TT_RECORD_DROPPED + TT_DROP_PRINT == DRM_TT_RECORD_PRINTS_DROPPED);

/* One record on its way. */
struct tt_decoder {
	struct tt_records *records;
	struct tt_stream *stream;
	struct tt_source *source;	/* the last that was looked up */
	struct drm_tt_record record;
	u32 id;
	u32 more[TT_UNIT_WORDS];	/* its second unit, or zeros */
	union {
		struct drm_tt_record_kernel kernel;
		struct drm_tt_record_sum sum;
		struct drm_tt_record_noc noc;
	} detail;
};

static void tt_source_count_lost(struct tt_source *source, enum tt_drop_kind kind, u32 count)
{
	source->sink->dropped[kind] += count;
	if (kind == TT_DROP_PROFILE)
		source->dropped += count;
}

void tt_records_count_lost(struct tt_records *records, u32 program, u32 count)
{
	struct tt_source *source = xa_load(&records->sources, program);

	if (source)
		tt_source_count_lost(source, TT_DROP_PROFILE, count);
}

/* A stream's total comes in its records and in its mailbox, and either may be the older. */
void tt_stream_count_drops(struct tt_records *records, struct tt_stream *stream, u32 program,
			   u32 total)
{
	s32 count = total - stream->dropped;

	if (count > 0) {
		stream->dropped = total;
		tt_records_count_lost(records, program, count);
	}
}

static struct tt_source *tt_decoder_source(struct tt_decoder *decoder, u32 program)
{
	if (!decoder->source || decoder->source->id != program)
		decoder->source = xa_load(&decoder->records->sources, program);
	return decoder->source;
}

static int tt_decode_print(struct tt_decoder *decoder, const struct tt_unit *args, u32 count)
{
	struct drm_tt_record *record = &decoder->record;
	struct tt_source *source = tt_decoder_source(decoder, record->value);
	struct tt_label *label;
	void *to;
	int err;

	if (!source)
		return 0;
	label = tt_source_label(source, record->core, DRM_TT_RECORD_PRINT, decoder->id);
	if (!label) {
		tt_source_count_lost(source, TT_DROP_PRINT, 1);
		return 0;
	}

	record->type = DRM_TT_RECORD_PRINT;
	record->launch = 0;
	record->value = count * sizeof(args->word);
	record->size += ALIGN(record->value, 8);
	err = tt_sink_add(source, label, record, &to);
	for (u32 i = 0; to && i < count; i++)
		memcpy(to + i * sizeof(args->word), args[i].word, sizeof(args->word));
	return err;
}

/* Pass on a record of the kernel that the stream is in. */
static int tt_deliver(struct tt_decoder *decoder, enum drm_tt_record_type type, size_t detail_size)
{
	struct tt_source *source = tt_decoder_source(decoder, decoder->stream->program);
	struct drm_tt_record *record = &decoder->record;
	struct tt_label *label;
	void *to;
	int err;

	if (!source || !decoder->stream->running)
		return 0;
	label = tt_source_label(source, record->core,
				type == DRM_TT_RECORD_START ? DRM_TT_RECORD_KERNEL : type,
				decoder->id);
	if (!label) {
		tt_source_count_lost(source, TT_DROP_PROFILE, 1);
		return 0;
	}

	record->type = type;
	record->size += detail_size;
	err = tt_sink_add(source, label, record, &to);
	if (err)
		return err;
	if (to && detail_size)
		memcpy(to, &decoder->detail, min(detail_size, sizeof(decoder->detail)));
	tt_profiler_account(decoder->records, source, label, record, &decoder->detail.sum);
	return 0;
}

static int tt_decode_span(struct tt_decoder *decoder, enum drm_tt_record_type type)
{
	struct drm_tt_record *record = &decoder->record;
	u64 length = (u64)decoder->more[0] << 32 | (u32)(record->cycles - record->value);

	record->value = min(length, record->cycles);
	record->cycles -= record->value;
	return tt_deliver(decoder, type, 0);
}

static int tt_decode_start(struct tt_decoder *decoder)
{
	struct tt_records *records = decoder->records;
	struct drm_tt_record *record = &decoder->record;
	struct tt_stream *stream = decoder->stream;
	u32 number = decoder->id - TT_FIRST_LAUNCH + 1;
	s32 ahead = sign_extend32(number - records->last_launch, TT_LAUNCH_BITS - 1);

	/* Early on, a number that seems far behind has only skipped launches without records. */
	if (ahead < 0 && records->last_launch < (u32)-ahead)
		ahead += BIT(TT_LAUNCH_BITS);
	stream->launch = records->last_launch + ahead;
	if (ahead > 0)
		records->last_launch = stream->launch;
	stream->program = record->value;
	stream->start = record->cycles;
	stream->running = true;

	decoder->id = 0;
	record->launch = stream->launch;
	record->value = 0;
	return tt_deliver(decoder, DRM_TT_RECORD_START, 0);
}

static int tt_decode_end(struct tt_decoder *decoder)
{
	struct drm_tt_record *record = &decoder->record;
	struct tt_stream *stream = decoder->stream;
	u64 whole = record->cycles - min(stream->start, record->cycles);
	u32 after = min_t(u64, (u32)(record->cycles - record->value), whole);
	int err;

	decoder->detail.kernel = (struct drm_tt_record_kernel){ decoder->id, after };
	decoder->id = 0;
	record->cycles = stream->start;
	record->value = whole - after;
	err = tt_deliver(decoder, DRM_TT_RECORD_KERNEL, sizeof(decoder->detail.kernel));
	if (!err)
		stream->running = false;
	return err;
}

static int tt_decode_noc(struct tt_decoder *decoder)
{
	u32 node = decoder->more[0], first = node >> 12 & 0xfff ?: node;

	decoder->detail.noc = (struct drm_tt_record_noc){
		.noc = decoder->id >> 8 & 1,
		.x = node & 63,
		.y = node >> 6 & 63,
		.first_x = first & 63,
		.first_y = first >> 6 & 63,
		.remote = decoder->more[1],
		.local = decoder->more[2],
	};
	return tt_deliver(decoder, DRM_TT_RECORD_NOC, sizeof(decoder->detail.noc));
}

static int tt_decode_record(struct tt_decoder *decoder, const struct tt_unit *unit, u32 head)
{
	struct drm_tt_record *record = &decoder->record;
	struct tt_stream *stream = decoder->stream;
	u32 time = READ_ONCE(unit->word[TT_UNIT_TIME]);
	u32 value = READ_ONCE(unit->word[TT_UNIT_VALUE]);

	decoder->id = head & TT_HEAD_ID_MASK;
	for (int i = 0; i < TT_UNIT_WORDS; i++)
		decoder->more[i] = TT_HEAD_MORE(head) ? READ_ONCE(unit[1].word[i]) : 0;
	record->size = sizeof(*record);
	record->launch = stream->launch;
	record->cycles = (u64)stream->clock_hi << 32 | time;
	record->value = value;

	switch (TT_HEAD_TYPE(head)) {
	case TT_UNIT_ZONE:
		return tt_decode_span(decoder, DRM_TT_RECORD_ZONE);
	case TT_UNIT_WAIT:
		return tt_decode_span(decoder, DRM_TT_RECORD_WAIT);
	case TT_UNIT_DISPATCH:
		decoder->id = 0;
		return tt_decode_span(decoder, DRM_TT_RECORD_DISPATCH);
	case TT_UNIT_EVENT:
		return tt_deliver(decoder, DRM_TT_RECORD_EVENT, 0);
	case TT_UNIT_DATA:
		record->value |= (u64)decoder->more[0] << 32;
		return tt_deliver(decoder, DRM_TT_RECORD_DATA, 0);
	case TT_UNIT_SUM:
		decoder->detail.sum = (struct drm_tt_record_sum){ value, decoder->more[2] };
		record->value = (u64)decoder->more[1] << 32 | decoder->more[0];
		return tt_deliver(decoder, DRM_TT_RECORD_SUM, sizeof(decoder->detail.sum));
	case TT_UNIT_NOC:
		return tt_decode_noc(decoder);
	case TT_UNIT_PRINT:
		return tt_decode_print(decoder, unit + 1, TT_HEAD_MORE(head));
	case TT_UNIT_CLOCK:
		stream->clock_hi = value;
		return 0;
	case TT_UNIT_START:
		return tt_decode_start(decoder);
	case TT_UNIT_END:
		return tt_decode_end(decoder);
	case TT_UNIT_DROPPED:
		tt_stream_count_drops(decoder->records, stream, value, time);
		return 0;
	default:
		return 0;
	}
}

static bool tt_units_landed(const struct tt_stream *stream, const struct tt_unit *units, u32 count)
{
	for (u32 i = 0; i < count; i++) {
		if (READ_ONCE(units[i].tag) != tt_unit_tag(stream->salt, stream->consumed + i))
			return false;
	}
	return true;
}

/**
 * tt_stream_decode() - Consume records, up to the first that is not whole
 * @records: the device's
 * @stream: whose they are
 * @units: what its rings hold from its consumed position on
 * @count: how many
 *
 * Return: 0, or -EBUSY if it stopped for a client that is still reading.
 */
int tt_stream_decode(struct tt_records *records, struct tt_stream *stream,
		     const struct tt_unit *units, u32 count)
{
	struct tt_decoder decoder = {
		.records = records,
		.stream = stream,
		.record = { .core = stream->core, .x = stream->x, .y = stream->y },
	};

	lockdep_assert_held(&records->lock);

	while (count) {
		u32 head = READ_ONCE(units->word[TT_UNIT_HEAD]), size = 1 + TT_HEAD_MORE(head);
		int err;

		if (size > count || !tt_units_landed(stream, units, size))
			break;
		err = tt_decode_record(&decoder, units, head);
		if (err)
			return err;
		stream->consumed += size;
		units += size;
		count -= size;
	}
	return 0;
}
