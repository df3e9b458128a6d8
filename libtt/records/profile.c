// SPDX-License-Identifier: MIT
/*
 * A profile keeps captures as they came: a VERSION, a DEVICE, and then the driver's records among
 * the library's own. Names and host times are worked out on each pass over them.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../internal.h"
#include "profile.h"

struct sample {
	uint64_t cycles;
	int64_t ns;
};

struct capture {
	void *data;
	size_t mapped;		/* bytes, or 0 if data is from malloc() */
	const struct drm_tt_record *end;
	const struct drm_tt_device *card;
	uint32_t card_index;
	uint32_t pid;
	struct sample *samples;
	size_t num_samples;
};

struct tt_profile {
	struct capture *captures;
	size_t count;
	uint32_t num_cards;
};

/* One pass over a capture. */
struct walk {
	struct tt_profile_record record;
	const struct capture *capture;
	struct tt_names names;
	struct tt_name nameless;
	struct tt_name *name;
	/* The samples in use. A reset sets the card's counter back, and begins a new run. */
	const struct sample *first;
	const struct sample *last;
	const struct sample *latest;	/* of those that the pass has met */
	const struct sample *recent;	/* that was last used */
};

int tt_profile_create(struct tt_profile **profile)
{
	*profile = calloc(1, sizeof(**profile));
	return *profile ? 0 : tt_fail_memory();
}

static void free_capture(struct capture *capture)
{
	if (capture->mapped)
		munmap(capture->data, capture->mapped);
	else
		free(capture->data);
	free(capture->samples);
}

void tt_profile_destroy(struct tt_profile *profile)
{
	if (!profile)
		return;
	for (size_t i = 0; i < profile->count; i++)
		free_capture(&profile->captures[i]);
	free(profile->captures);
	free(profile);
}

static int add_sample(struct capture *capture, const struct drm_tt_record *record)
{
	if (record->value > INT64_MAX / 2)
		return -EBADMSG;
	if (tt_array_grow(&capture->samples, capture->num_samples, sizeof(struct sample)))
		return -ENOMEM;
	capture->samples[capture->num_samples++] = (struct sample){ record->cycles,
								    (int64_t)record->value };
	return 0;
}

/* Check every record, and find the card and the clock's samples. */
static int scan(struct capture *capture, size_t size)
{
	const struct drm_tt_record *record = capture->data;
	int err;

	if (tt_record_check(record, size) || record->type != DRM_TT_RECORD_VERSION)
		return tt_fail(-EBADMSG, "it holds no profiler records");
	if (record->value > DRM_TT_RECORDS_VERSION)
		return tt_fail(-EBADMSG, "its records have version %llu, and this libtt knows %u",
			       record->value, DRM_TT_RECORDS_VERSION);
	while (!(err = tt_record_check(record, size))) {
		if (record->type == TT_RECORD_DEVICE) {
			capture->card = tt_record_detail(record);
			capture->pid = record->value;
		} else if (record->type == DRM_TT_RECORD_CLOCK) {
			err = add_sample(capture, record);
			if (err)
				break;
		}
		size -= record->size;
		record = tt_record_next(record);
	}
	capture->end = record;
	if (err == -ENOMEM)
		return tt_fail_memory();
	if (err != -ENODATA || !capture->card)
		return tt_fail(-EBADMSG, "the record at byte %td is damaged",
			       (const char *)record - (const char *)capture->data);
	return 0;
}

static uint32_t number_card(struct tt_profile *profile, const struct drm_tt_device *card)
{
	for (size_t i = profile->count; i--;) {
		if (!memcmp(profile->captures[i].card->pci_address, card->pci_address,
			    sizeof(card->pci_address)))
			return profile->captures[i].card_index;
	}
	return profile->num_cards++;
}

static int add_capture(struct tt_profile *profile, struct capture capture, size_t size)
{
	int err = scan(&capture, size);

	if (!err && tt_array_grow(&profile->captures, profile->count, sizeof(capture)))
		err = tt_fail_memory();
	if (err || !capture.card) {
		free_capture(&capture);
		return err;
	}
	capture.card_index = number_card(profile, capture.card);
	profile->captures[profile->count++] = capture;
	return 0;
}

int tt_profile_adopt(struct tt_profile *profile, void *data, size_t size)
{
	return add_capture(profile, (struct capture){ .data = data }, size);
}

static int load_file(struct tt_profile *profile, int fd)
{
	struct capture capture = {};
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		return tt_fail(-errno, "%m");
	if (!S_ISREG(status.st_mode))
		return tt_fail(-EBADMSG, "it is not a regular file");
	/* An empty file cannot be mapped, and scan() will say what is wrong with it. */
	capture.mapped = status.st_size + 1;
	capture.data = mmap(NULL, capture.mapped, PROT_READ, MAP_PRIVATE, fd, 0);
	if (capture.data == MAP_FAILED)
		return tt_fail(-errno, "%m");
	return add_capture(profile, capture, status.st_size);
}

int tt_profile_load(struct tt_profile *profile, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), err = load_file(profile, fd);
	char cause[128];

	if (fd >= 0)
		close(fd);
	if (!err)
		return 0;
	snprintf(cause, sizeof(cause), "%s", tt_error());
	return tt_fail(err, "cannot read %s: %s", path, cause);
}

const struct drm_tt_device *tt_profile_card(const struct tt_profile *profile)
{
	return profile->count ? profile->captures[0].card : NULL;
}

static void use_samples_from(struct walk *walk, const struct sample *first)
{
	const struct sample *end = walk->capture->samples + walk->capture->num_samples;

	walk->first = first;
	walk->recent = first;
	for (walk->last = first; walk->last + 1 < end; walk->last++) {
		if (walk->last[1].cycles < walk->last->cycles || walk->last[1].ns < walk->last->ns)
			break;
	}
}

static void pass_sample(struct walk *walk)
{
	walk->latest = walk->latest ? walk->latest + 1 : walk->first;
	if (walk->latest > walk->last)
		use_samples_from(walk, walk->latest);
}

/* Outside the samples, assume the highest clock rate, which strays least from them. */
static int64_t nanoseconds(const struct walk *walk, uint64_t cycles)
{
	uint32_t mhz = walk->capture->card->max_clock_mhz;

	return (int64_t)((cycles & ((1ULL << 50) - 1)) * 1000 / (mhz ? mhz : 1000));
}

static int64_t host_time(struct walk *walk, uint64_t cycles)
{
	const struct sample *low = walk->recent, *high = walk->last;

	if (!low)
		return nanoseconds(walk, cycles);
	if (cycles < walk->first->cycles)
		return walk->first->ns - nanoseconds(walk, walk->first->cycles - cycles);
	if (cycles >= high->cycles)
		return high->ns + nanoseconds(walk, cycles - high->cycles);
	if (cycles < low->cycles || cycles >= low[1].cycles) {
		for (low = walk->first; high - low > 1;) {
			const struct sample *middle = low + (high - low) / 2;

			if (middle->cycles <= cycles)
				low = middle;
			else
				high = middle;
		}
		walk->recent = low;
	}
	return low->ns + (int64_t)((double)(cycles - low->cycles) /
				   (double)(low[1].cycles - low->cycles) *
				   (double)(low[1].ns - low->ns));
}

static void resolve(struct walk *walk, const struct drm_tt_record *raw)
{
	struct tt_profile_record *record = &walk->record;

	walk->name = tt_names_find(&walk->names, raw->name);
	if (!walk->name)
		walk->name = &walk->nameless;
	record->raw = raw;
	record->name = &walk->name->name;
	if (tt_record_is_call(raw)) {
		const struct tt_record_call *call = tt_record_detail(raw);

		record->start_ns = call->start_ns & (INT64_MAX / 2);
		record->end_ns = call->end_ns & (INT64_MAX / 2);
		return;
	}
	record->start_ns = host_time(walk, raw->cycles);
	record->end_ns = tt_record_is_span(raw) ? host_time(walk, raw->cycles + raw->value) :
						  record->start_ns;
}

static int walk_capture(const struct capture *capture,
			int (*visit)(const struct tt_profile_record *, void *), void *data)
{
	struct walk walk = {
		.record = { .card = capture->card, .pid = capture->pid },
		.capture = capture,
		.nameless.name = { "", "", "" },
	};
	int err = 0;

	if (capture->num_samples)
		use_samples_from(&walk, capture->samples);
	for (const struct drm_tt_record *raw = capture->data; !err && raw != capture->end;
	     raw = tt_record_next(raw)) {
		if (raw->type == DRM_TT_RECORD_NAME) {
			err = tt_names_define(&walk.names, raw);
			if (err)
				tt_fail(err, "cannot keep name %u of a profile", raw->name);
		} else if (raw->type == DRM_TT_RECORD_CLOCK) {
			pass_sample(&walk);
		} else if (tt_record_is_profile(raw) || tt_record_is_call(raw) ||
			   raw->type == DRM_TT_RECORD_DROPPED) {
			resolve(&walk, raw);
			err = visit(&walk.record, data);
		}
	}
	tt_names_free(&walk.names, false);
	return err;
}

int tt_profile_for_each(const struct tt_profile *profile,
			int (*visit)(const struct tt_profile_record *record, void *data),
			void *data)
{
	int err = 0;

	for (size_t i = 0; !err && i < profile->count; i++)
		err = walk_capture(&profile->captures[i], visit, data);
	return err;
}

/* A visitor's record is the first member of its pass. */
uint32_t tt_profile_card_index(const struct tt_profile_record *record)
{
	return ((const struct walk *)record)->capture->card_index;
}

void **tt_profile_cache(const struct tt_profile_record *record)
{
	return &((const struct walk *)record)->name->cache;
}
