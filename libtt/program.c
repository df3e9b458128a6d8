// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "records/records.h"
#include "report/report.h"

const struct tt_kernel *tt_core_kernel(const struct tt_program_config *config, uint32_t core)
{
	return core == DRM_TT_CORE_BRISC ? &config->brisc :
	       core == DRM_TT_CORE_NCRISC ? &config->ncrisc : &config->compute;
}

/* As tt-cc's --core has it. An enum drm_tt_kernel is the number of its first core. */
const char *tt_core_role(uint32_t core)
{
	return core == DRM_TT_CORE_BRISC ? "brisc" :
	       core == DRM_TT_CORE_NCRISC ? "ncrisc" : "compute";
}

static int load_images(const struct tt_device *dev, const struct tt_program_config *config,
		       struct tt_image *images)
{
	bool checked = config->flags & TT_PROGRAM_CHECK;

	return tt_image_load(dev, &config->brisc, DRM_TT_CORE_BRISC, 1, checked, images) ?:
	       tt_image_load(dev, &config->ncrisc, DRM_TT_CORE_NCRISC, 1, checked, images) ?:
	       tt_image_load(dev, &config->compute, DRM_TT_CORE_TRISC0, 3, checked, images);
}

static int choose_noc_mode(const struct tt_program_config *config, const struct tt_image *images,
			   uint32_t *flags)
{
	const struct tt_image *brisc = &images[DRM_TT_CORE_BRISC];
	const struct tt_image *ncrisc = &images[DRM_TT_CORE_NCRISC];
	bool brisc_dynamic = brisc->note.flags & TT_NOTE_DYNAMIC_NOC;
	bool ncrisc_dynamic = ncrisc->note.flags & TT_NOTE_DYNAMIC_NOC;
	bool both = brisc->data && ncrisc->data;

	if (both && brisc_dynamic != ncrisc_dynamic)
		return tt_fail(-EINVAL,
			       "%s uses dynamic NoC mode and %s dedicated mode: give both or neither --dynamic-noc",
			       tt_kernel_name(brisc_dynamic ? &config->brisc : &config->ncrisc),
			       tt_kernel_name(brisc_dynamic ? &config->ncrisc : &config->brisc));
	if (brisc_dynamic || ncrisc_dynamic)
		*flags |= DRM_TT_PROGRAM_DYNAMIC_NOC;
	else if (both && brisc->note.noc == ncrisc->note.noc)
		return tt_fail(-EINVAL,
			       "%s and %s both use NoC %u in dedicated mode: change one's --noc, or give both --dynamic-noc",
			       tt_kernel_name(&config->brisc), tt_kernel_name(&config->ncrisc),
			       brisc->note.noc);
	else if (brisc->note.noc == 1 || (ncrisc->data && ncrisc->note.noc == 0))
		*flags |= DRM_TT_PROGRAM_SWAPPED_NOCS;
	return 0;
}

static int convert_cbs(const struct tt_device *dev, const struct tt_program_config *config,
		       struct drm_tt_cb *cbs)
{
	if (config->num_cbs > DRM_TT_MAX_CBS)
		return tt_fail(-EINVAL, "%u circular buffers are over the limit of %d",
			       config->num_cbs, DRM_TT_MAX_CBS);
	for (uint32_t i = 0; i < config->num_cbs; i++) {
		const struct tt_cb *cb = &config->cbs[i];

		cbs[i] = (struct drm_tt_cb){
			.index = cb->index,
			.format = cb->format,
			.page_size = cb->page_size ?: tt_tile_size(cb->format),
			.num_pages = cb->num_pages,
			.handle = cb->buffer ? cb->buffer->info.handle : 0,
			.offset = cb->offset,
		};
		if (cb->buffer && cb->buffer->object.dev != dev)
			return tt_fail(-EINVAL,
				       "circular buffer %u lies on another device's buffer",
				       cb->index);
	}
	return 0;
}

static void set_name(const struct tt_program_config *config, char *name)
{
	const char *path = config->brisc.path ?: config->ncrisc.path ?: config->compute.path;
	char *dot;

	snprintf(name, DRM_TT_PROGRAM_NAME_SIZE, "%s", config->name ?: basename(path ?: "program"));
	dot = strrchr(name, '.');
	if (!config->name && dot)
		*dot = '\0';
}

static int upload(struct tt_device *dev, const struct tt_program_config *config,
		  const struct tt_image *images, struct tt_program *program)
{
	static const uint32_t zeros[DRM_TT_MAX_SEMAPHORES];
	struct drm_tt_cb cbs[DRM_TT_MAX_CBS];
	struct drm_tt_program_create args = {
		.cbs = { (uintptr_t)cbs, config->num_cbs, sizeof(*cbs) },
		.semaphores = (uintptr_t)(config->semaphores ?: zeros),
		.num_semaphores = config->num_semaphores,
		.arch = dev->info.arch,
	};
	int ret;

	for (int core = 0; core < DRM_TT_NUM_CORES; core++) {
		const struct tt_image *image = &images[core];

		args.segments[core] = (struct drm_tt_segment){ (uintptr_t)image->data, image->size,
							       image->mem_size };
		args.kernel_abi = MAX(args.kernel_abi, image->note.kernel_abi);
	}
	if (!args.kernel_abi)
		return tt_fail(-EINVAL, "a program needs at least one kernel");
	set_name(config, args.name);

	ret = choose_noc_mode(config, images, &args.flags) ?: convert_cbs(dev, config, cbs) ?:
	      tt_names_pack(dev, config, images, &args) ?: tt_origins_pack(config, images, &args) ?:
	      tt_ioctl(dev, DRM_IOCTL_TT_PROGRAM_CREATE, &args);
	free((void *)(uintptr_t)args.names);
	free((void *)(uintptr_t)args.origins);
	if (!ret)
		tt_handle_add(dev, &program->handle, args.handle, DRM_IOCTL_TT_PROGRAM_DESTROY);
	return ret;
}

int tt_program_create(struct tt_device *dev, const struct tt_program_config *config,
		      struct tt_program **out)
{
	struct tt_image images[DRM_TT_NUM_CORES] = {};
	struct tt_program *program;
	int ret;

	*out = NULL;
	if (config->flags & ~TT_PROGRAM_CHECK)
		return tt_fail(-EINVAL, "program flags %#x are unknown", config->flags);
	program = calloc(1, sizeof(*program));
	if (!program)
		return tt_fail_memory();

	ret = load_images(dev, config, images) ?: tt_check_configure(dev, images) ?:
	      upload(dev, config, images, program);
	for (int core = 0; core < DRM_TT_NUM_CORES; core++)
		tt_image_release(&images[core]);
	if (ret)
		free(program);
	else
		*out = program;
	return ret;
}

void tt_program_destroy(struct tt_program *program)
{
	tt_handle_destroy((struct tt_object *)program);
}

uint32_t tt_program_handle(const struct tt_program *program)
{
	return program->handle.id;
}
