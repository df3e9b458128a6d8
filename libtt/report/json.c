// SPDX-License-Identifier: MIT
/* A report for programs to read. Documentation/debugging.rst lists its members. */
#include <json-c/json.h>

#include "../records/profile.h"
#include "report.h"

#define JSON_VERSION 1

#define NAME_IN(names, index) \
	((index) < sizeof(names) / sizeof((names)[0]) ? (names)[index] : "unknown")

static void add_number(struct json_object *object, const char *key, uint64_t number)
{
	json_object_object_add(object, key, json_object_new_uint64(number));
}

static void add_bool(struct json_object *object, const char *key, bool value)
{
	json_object_object_add(object, key, json_object_new_boolean(value));
}

static void add_text(struct json_object *object, const char *key, const char *text)
{
	if (text && *text)
		json_object_object_add(object, key, tt_json_text(text));
}

/* Add @child to an object, or with no @key to an array, and return it. */
static struct json_object *add(struct json_object *parent, const char *key,
			       struct json_object *child)
{
	if (key)
		json_object_object_add(parent, key, child);
	else
		json_object_array_add(parent, child);
	return child;
}

static void add_numbers(struct json_object *object, const char *key, const uint32_t *numbers,
			size_t count)
{
	struct json_object *array = add(object, key, json_object_new_array());

	for (size_t i = 0; i < count; i++)
		add(array, NULL, json_object_new_uint64(numbers[i]));
}

static void add_wait(struct json_object *parent, const struct drm_tt_dump_core *core)
{
	static const char *const kinds[] = {
		"none", "cb_data", "cb_space", "semaphore", "semaphore_min", "barrier",
		"remote_cb_data", "remote_cb_space", "coprocessor", "pause",
	};
	struct json_object *wait = add(parent, "wait", json_object_new_object());
	bool on_cb = core->wait == TT_WAIT_CB_DATA || core->wait == TT_WAIT_CB_SPACE;

	add_text(wait, "kind", NAME_IN(kinds, core->wait));
	add_number(wait, on_cb ? "cb" : "address", core->wait_on);
	add_number(wait, "wanted", core->wait_for);
	if (!(core->flags & DRM_TT_DUMP_CORE_HAS_VALUE))
		return;
	add_number(wait, on_cb ? "held" : "value", core->value);
	if (on_cb) {
		add_number(wait, "capacity", core->limit);
		add_number(wait, "deferred", core->deferred);
	} else if (core->limit) {
		add_number(wait, "semaphore", core->limit - 1);
	}
}

static void add_fault(struct json_object *parent, const struct report_core *core)
{
	struct json_object *fault = add(parent, "fault", json_object_new_object());

	add_number(fault, "kind", core->dump.fault);
	add_numbers(fault, "details", core->dump.detail, TT_FAULT_DETAILS);
	if (!core->assert_file)
		return;
	add_text(fault, "file", core->assert_file);
	add_number(fault, "line", core->dump.detail[1]);
	add_text(fault, "expression", core->assert_expression);
}

static void add_core(struct json_object *cores, const struct report_core *core)
{
	static const char *const states[] = { "finished", "running", "draining", "faulted" };
	struct json_object *object = add(cores, NULL, json_object_new_object());

	add_text(object, "core", tt_record_core_name(core->dump.core));
	add_text(object, "state", NAME_IN(states, core->dump.state));
	add_text(object, "text", core->doing);
	add_text(object, "kernel", core->kernel->name);
	add_text(object, "build_id", core->kernel->build_id);
	add_text(object, "elf", core->kernel->file);
	add_text(object, "waypoint", core->waypoint);
	if (core->dump.pc)
		add_number(object, "offset", core->dump.pc - core->kernel->entry);
	if (core->place.file) {
		add_text(object, "file", core->place.file);
		add_number(object, "line", core->place.line);
		add_text(object, "call", core->place.call);
	}
	if (core->dump.wait)
		add_wait(object, &core->dump);
	if (core->dump.state == TT_CORE_FAULTED)
		add_fault(object, core);
	if (core->kernel->stack_used) {
		add_number(object, "stack_used", core->kernel->stack_used);
		add_number(object, "stack_size", core->kernel->stack_size);
	}
	if (core->num_values)
		add_numbers(object, "values", core->values, core->num_values);
}

static void add_counts(struct json_object *group, const struct report_tile *tile)
{
	struct json_object *cbs = add(group, "cbs", json_object_new_array());
	struct json_object *nocs = add(group, "nocs", json_object_new_array());

	for (const struct drm_tt_dump_cb *cb = tile->cbs; cb < tile->cbs + tile->num_cbs; cb++) {
		struct json_object *object = add(cbs, NULL, json_object_new_object());

		add_number(object, "cb", cb->index);
		add_number(object, "capacity", cb->capacity);
		add_number(object, "pushed", cb->pushed);
		add_number(object, "popped", cb->popped);
	}
	for (int noc = 0; noc < 2; noc++) {
		struct json_object *object = add(nocs, NULL, json_object_new_object());

		add_number(object, "unanswered", tile->noc.unanswered[noc]);
		add_number(object, "unsent", tile->noc.unsent[noc]);
	}
}

static void add_group(struct json_object *groups, const struct report_group *group)
{
	struct json_object *object = add(groups, NULL, json_object_new_object());
	struct json_object *tiles = add(object, "tiles", json_object_new_array());
	struct json_object *cores = add(object, "cores", json_object_new_array());

	add_text(object, "program", group->first->program->name);
	add_number(object, "queue", group->first->dump.queue);
	for_each_core(group->first, core)
		add_core(cores, core);
	if (group->first->has_noc)
		add_counts(object, group->first);

	for (const struct report_tile *tile = group->first; tile; tile = tile->next) {
		struct json_object *place = add(tiles, NULL, json_object_new_object());

		add_number(place, "x", tile->dump.x);
		add_number(place, "y", tile->dump.y);
		add_number(place, "noc_x", tile->dump.noc_x);
		add_number(place, "noc_y", tile->dump.noc_y);
	}
}

static void add_header(struct json_object *root, const struct drm_tt_dump *header)
{
	static const char *const causes[] = { "live", "timeout", "deadlock", "fault", "firmware" };

	add_number(root, "version", JSON_VERSION);
	add_text(root, "cause", NAME_IN(causes, header->cause));
	add_text(root, "card", header->pci_address);
	add_number(root, "time_ns", header->time_ns);
	add_bool(root, "evidence", !(header->flags & DRM_TT_DUMP_NO_EVIDENCE));
	if (header->cause == DRM_TT_CAUSE_LIVE)
		return;
	add_number(root, "job", header->seq);
	add_number(root, "timeout_ms", header->timeout_ms);
	add_number(root, "pid", header->pid);
	add_text(root, "command", header->command);
}

int tt_report_write_json(const struct tt_report *report, FILE *file)
{
	struct json_object *root = json_object_new_object(), *groups;
	const char *text;
	int ret;

	if (!root)
		return tt_fail_memory();
	add_header(root, &report->header);
	groups = add(root, "groups", json_object_new_array());
	for (uint32_t i = 0; i < report->num_groups; i++)
		add_group(groups, &report->groups[i]);

	text = json_object_to_json_string_ext(root, JSON_C_TO_STRING_NOSLASHESCAPE);
	ret = text ? 0 : tt_fail_memory();
	if (text)
		fprintf(file, "%s\n", text);
	json_object_put(root);
	return ret;
}
