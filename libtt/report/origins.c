// SPDX-License-Identifier: MIT
/* Where each kernel came from: told to the driver with the program, and found again in dumps. */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report.h"

static char executable[PATH_MAX];

static void find_executable(void)
{
	if (readlink("/proc/self/exe", executable, sizeof(executable) - 1) < 0)
		*executable = '\0';
}

static const char *holding_file(const struct tt_kernel *kernel)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct dl_find_object object;

	if (kernel->file || !kernel->data)
		return kernel->file ?: kernel->path;
	if (_dl_find_object((void *)kernel->data, &object))
		return "";
	if (*object.dlfo_link_map->l_name)
		return object.dlfo_link_map->l_name;
	pthread_once(&once, find_executable);
	return executable;
}

static void put_origin(FILE *out, const struct tt_kernel *kernel, const struct tt_image *image)
{
	const char *file = holding_file(kernel);
	char folder[PATH_MAX];

	fprintf(out, "%.*s%c", NAME_MAX, tt_kernel_name(kernel), '\0');
	for (size_t i = 0; i < image->build_id_size; i++)
		fprintf(out, "%02x", image->build_id[i]);
	fputc('\0', out);
	if (*file && *file != '/' && getcwd(folder, sizeof(folder)))
		fprintf(out, "%s/", folder);
	fprintf(out, "%.*s%c%s%c", PATH_MAX, file, '\0',
		image->note.flags & TT_NOTE_CHECK ? "c" : "", '\0');
}

/* Give @args its origins, which the caller frees even after a failure. */
int tt_origins_pack(const struct tt_program_config *config, const struct tt_image *images,
		    struct drm_tt_program_create *args)
{
	char *text = NULL;
	size_t size = 0;
	FILE *out = open_memstream(&text, &size);
	int failed;

	if (!out)
		return tt_fail_memory();
	for (int core = 0; core < DRM_TT_NUM_CORES; core++) {
		if (images[core].data)
			put_origin(out, tt_core_kernel(config, core), &images[core]);
		else
			fwrite("\0\0\0", 1, 4, out);
	}
	failed = fclose(out);
	args->origins = (uintptr_t)text;
	args->origins_size = size;
	return failed ? tt_fail_memory() : 0;
}

static const char *next_string(const char **next, const char *end)
{
	const char *string = *next;

	if (string >= end)
		return "";
	*next += strlen(string) + 1;
	return string;
}

/* The program's origins have @size bytes, and then a NUL. */
void tt_origins_unpack(struct report_program *program, size_t size)
{
	const char *next = program->origins ?: "", *end = next + size;

	for (int core = 0; core < DRM_TT_NUM_CORES; core++) {
		struct report_kernel *kernel = &program->kernels[core];

		kernel->name = next_string(&next, end);
		kernel->build_id = next_string(&next, end);
		kernel->file = next_string(&next, end);
		kernel->checked = strchr(next_string(&next, end), 'c');
	}
}
