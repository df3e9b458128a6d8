// SPDX-License-Identifier: MIT
/* A report for programs to read. Documentation/debugging.rst lists its members. */
#include "../json.h"
#include "../records/stream.h"
#include "report.h"

#define JSON_VERSION 1

#define NAME_IN(names, index) \
	((index) < sizeof(names) / sizeof((names)[0]) ? (names)[index] : "unknown")

static void put_known(json_object *object, const char *key, const char *text)
{
	if (text && *text)
		put_text(object, key, text);
}

static void put_numbers(json_object *object, const char *key, const uint32_t *numbers, size_t count)
{
	json_object *array = put_array(object, key);

	for (size_t i = 0; i < count; i++)
		append_number(array, numbers[i]);
}

static void add_wait(json_object *parent, const struct drm_tt_dump_core *core)
{
	static const char *const kinds[] = {
		"none", "cb_data", "cb_space", "semaphore", "semaphore_min", "barrier",
		"remote_cb_data", "remote_cb_space", "coprocessor", "pause",
	};
	json_object *wait = put_object(parent, "wait");
	bool on_cb = core->wait == TT_WAIT_CB_DATA || core->wait == TT_WAIT_CB_SPACE;

	put_known(wait, "kind", NAME_IN(kinds, core->wait));
	put_number(wait, on_cb ? "cb" : "address", core->wait_on);
	put_number(wait, "wanted", core->wait_for);
	if (!(core->flags & DRM_TT_DUMP_CORE_HAS_VALUE))
		return;
	put_number(wait, on_cb ? "held" : "value", core->value);
	if (on_cb) {
		put_number(wait, "capacity", core->limit);
		put_number(wait, "deferred", core->deferred);
	} else if (core->limit) {
		put_number(wait, "semaphore", core->limit - 1);
	}
}

static void add_fault(json_object *parent, const struct report_core *core)
{
	json_object *fault = put_object(parent, "fault");

	put_number(fault, "kind", core->dump.fault);
	put_numbers(fault, "details", core->dump.detail, TT_FAULT_DETAILS);
	if (!core->assert_file)
		return;
	put_known(fault, "file", core->assert_file);
	put_number(fault, "line", core->dump.detail[1]);
	put_known(fault, "expression", core->assert_expression);
}

static void add_core(json_object *cores, const struct report_core *core)
{
	static const char *const states[] = { "finished", "running", "draining", "faulted" };
	json_object *object = append_object(cores);

	put_known(object, "core", tt_record_core_name(core->dump.core));
	put_known(object, "state", NAME_IN(states, core->dump.state));
	put_known(object, "text", core->doing);
	put_known(object, "kernel", core->kernel->name);
	put_known(object, "build_id", core->kernel->build_id);
	put_known(object, "elf", core->kernel->file);
	put_known(object, "waypoint", core->waypoint);
	if (core->dump.pc)
		put_number(object, "offset", core->dump.pc - core->kernel->entry);
	if (core->place.file) {
		put_known(object, "file", core->place.file);
		put_number(object, "line", core->place.line);
		put_known(object, "call", core->place.call);
	}
	if (core->dump.wait)
		add_wait(object, &core->dump);
	if (core->dump.state == TT_CORE_FAULTED)
		add_fault(object, core);
	if (core->kernel->stack_used) {
		put_number(object, "stack_used", core->kernel->stack_used);
		put_number(object, "stack_size", core->kernel->stack_size);
	}
	if (core->num_values)
		put_numbers(object, "values", core->values, core->num_values);
}

static void add_counts(json_object *group, const struct report_tile *tile)
{
	json_object *cbs = put_array(group, "cbs");
	json_object *nocs = put_array(group, "nocs");

	for (const struct drm_tt_dump_cb *cb = tile->cbs; cb < tile->cbs + tile->num_cbs; cb++) {
		json_object *object = append_object(cbs);

		put_number(object, "cb", cb->index);
		put_number(object, "capacity", cb->capacity);
		put_number(object, "pushed", cb->pushed);
		put_number(object, "popped", cb->popped);
	}
	for (int noc = 0; noc < 2; noc++) {
		json_object *object = append_object(nocs);

		put_number(object, "unanswered", tile->noc.unanswered[noc]);
		put_number(object, "unsent", tile->noc.unsent[noc]);
	}
}

static void add_group(json_object *groups, const struct report_group *group)
{
	json_object *object = append_object(groups);
	json_object *tiles = put_array(object, "tiles");
	json_object *cores = put_array(object, "cores");

	put_known(object, "program", group->first->program->name);
	put_number(object, "queue", group->first->dump.queue);
	for_each_core(group->first, core)
		add_core(cores, core);
	if (group->first->has_noc)
		add_counts(object, group->first);

	for (const struct report_tile *tile = group->first; tile; tile = tile->next) {
		json_object *place = append_object(tiles);

		put_number(place, "x", tile->dump.x);
		put_number(place, "y", tile->dump.y);
		put_number(place, "noc_x", tile->dump.noc_x);
		put_number(place, "noc_y", tile->dump.noc_y);
	}
}

static void add_header(json_object *root, const struct drm_tt_dump *header)
{
	static const char *const causes[] = { "live", "timeout", "deadlock", "fault", "firmware" };

	put_number(root, "version", JSON_VERSION);
	put_known(root, "cause", NAME_IN(causes, header->cause));
	put_known(root, "card", header->pci_address);
	put_number(root, "time_ns", header->time_ns);
	put_flag(root, "evidence", !(header->flags & DRM_TT_DUMP_NO_EVIDENCE));
	if (header->cause == DRM_TT_CAUSE_LIVE)
		return;
	put_number(root, "job", header->seq);
	put_number(root, "timeout_ms", header->timeout_ms);
	put_number(root, "pid", header->pid);
	put_known(root, "command", header->command);
}

int tt_report_write_json(const struct tt_report *report, FILE *file)
{
	json_object *root = json_object_new_object(), *groups;
	int ret;

	if (!root)
		return tt_fail_memory();
	add_header(root, &report->header);
	groups = put_array(root, "groups");
	for (uint32_t i = 0; i < report->num_groups; i++)
		add_group(groups, &report->groups[i]);

	ret = print_json(file, root, JSON_ONE_LINE) ? tt_fail_memory() : 0;
	json_object_put(root);
	return ret;
}
