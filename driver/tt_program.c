// SPDX-License-Identifier: GPL-2.0
/* Programs: checked, laid out in L1 and uploaded to DRAM, once. */

#include <linux/ctype.h>
#include <linux/nospec.h>
#include <linux/slab.h>

#include "tt_call.h"
#include "tt_client.h"
#include "tt_gem.h"
#include "tt_job.h"
#include "tt_limits.h"
#include "tt_owner.h"
#include "tt_program.h"
#include "tt_records.h"
#include "tt_watcher.h"

#define TT_KERNEL_ALIGN		64
/* Where the first kernel is in a program's image. */
#define TT_KERNELS_OFFSET	ALIGN(sizeof(struct tt_program_image), TT_KERNEL_ALIGN)

#define TT_CB_ALIGN		64
#define TT_CB_ON_BUFFER_ALIGN	16
#define TT_MAX_CB_PAGES		U16_MAX

#define TT_PROGRAM_FLAGS	(DRM_TT_PROGRAM_DYNAMIC_NOC | DRM_TT_PROGRAM_SWAPPED_NOCS)

static_assert(DRM_TT_PROGRAM_DYNAMIC_NOC == TT_PROGRAM_DYNAMIC_NOC);
static_assert(DRM_TT_PROGRAM_SWAPPED_NOCS == TT_PROGRAM_SWAPPED_NOCS);
static_assert(DRM_TT_MAX_CBS == TT_MAX_CBS && DRM_TT_MAX_SEMAPHORES == TT_MAX_SEMAPHORES);
static_assert((int)DRM_TT_NUM_CORES == TT_NUM_CORES && DRM_TT_NUM_KERNELS == TT_NUM_ARG_SETS);

static void tt_program_release(struct kref *ref)
{
	struct tt_program *program = container_of(ref, struct tt_program, ref);
	struct tt_client *client = program->client;

	tt_watcher_remove_program(program);
	tt_records_retire_program(program);
	tt_cb_space_release(client->tdev, &program->cb_space);
	tt_sysmem_free(program->image);
	tt_resources_put(&program->buffers);
	kvfree(program->names);
	kfree(program);
	tt_owner_release(client);
}

void tt_program_put(void *program)
{
	kref_put(&((struct tt_program *)program)->ref, tt_program_release);
}

u32 tt_max_program_size(const struct tt_device *tdev)
{
	return tdev->fw.header.heap_base - tdev->fw.header.code_base - TT_KERNELS_OFFSET;
}

/* Returns the size of the image. */
static int tt_program_check_segments(struct tt_call *call, const struct drm_tt_segment *segments)
{
	u64 size = 0;

	for (unsigned int core = 0; core < TT_NUM_CORES; core++) {
		const struct drm_tt_segment *segment = &segments[core];

		if (segment->size > segment->mem_size || (!segment->size && segment->mem_size))
			return tt_refuse(call, -EINVAL,
					 "core %u's kernel has %u bytes, and a size in memory of %u",
					 core, segment->size, segment->mem_size);
		size += ALIGN((u64)segment->mem_size, TT_KERNEL_ALIGN);
	}

	if (!size)
		return tt_refuse(call, -EINVAL, "a program needs at least 1 kernel");
	if (size > tt_max_program_size(call->tdev))
		return tt_refuse(call, -ENOSPC,
				 "the kernels need %llu bytes of L1's code region, which holds %u",
				 size, tt_max_program_size(call->tdev));
	return TT_KERNELS_OFFSET + size;
}

static int tt_program_check(struct tt_call *call, const struct drm_tt_program_create *args)
{
	struct tt_device *tdev = call->tdev;

	if (args->arch != tdev->chip->arch)
		return tt_refuse(call, -ENOEXEC,
				 "the kernels were compiled for chip %u, and this is a %s (%u)",
				 args->arch, tdev->chip->name, tdev->chip->arch);
	if (!args->kernel_abi || args->kernel_abi > tdev->fw.header.kernel_abi)
		return tt_refuse(call, -ENOEXEC,
				 "the kernels need interface version %u, and the firmware has 1 to %u",
				 args->kernel_abi, tdev->fw.header.kernel_abi);
	if (args->num_semaphores > TT_MAX_SEMAPHORES)
		return tt_refuse(call, -EINVAL, "%u semaphores are more than the limit of %u",
				 args->num_semaphores, TT_MAX_SEMAPHORES);
	if (args->names_size > TT_MAX_NAMES_SIZE)
		return tt_refuse(call, -EINVAL,
				 "a name table of %u bytes is more than the limit of %u",
				 args->names_size, TT_MAX_NAMES_SIZE);
	if (args->origins_size > DRM_TT_MAX_ORIGINS_SIZE)
		return tt_refuse(call, -EINVAL, "origins of %u bytes are more than the limit of %u",
				 args->origins_size, DRM_TT_MAX_ORIGINS_SIZE);
	if (strnlen(args->name, sizeof(args->name)) == sizeof(args->name))
		return tt_refuse(call, -EINVAL, "the name is longer than %zu bytes",
				 sizeof(args->name) - 1);

	return tt_check_zero(call, args->flags & ~TT_PROGRAM_FLAGS, "unknown flags") ?:
	       tt_check_zero(call, args->pad, "padding") ?:
	       tt_array_check(call, &args->cbs, sizeof(struct drm_tt_cb), TT_MAX_CBS,
			      "circular buffers");
}

static int tt_program_lay_cb_on_buffer(struct tt_call *call, struct tt_program *program,
				       const struct drm_tt_cb *cb, struct tt_cb_config *config)
{
	u64 size = (u64)cb->page_size * cb->num_pages;
	struct tt_bo *bo = tt_bo_lookup(call, cb->handle);
	int err;

	if (IS_ERR(bo))
		return PTR_ERR(bo);

	err = tt_resource_add(&program->buffers, tt_bo_put, bo);
	if (err)
		return err;

	if (bo->memory != DRM_TT_MEMORY_L1)
		return tt_refuse(call, -EINVAL,
				 "circular buffer %u lies on buffer %u, which is not in L1",
				 cb->index, cb->handle);
	if (!IS_ALIGNED(cb->offset, TT_CB_ON_BUFFER_ALIGN) ||
	    cb->offset + size > bo->block->node.size)
		return tt_refuse(call, -EINVAL,
				 "circular buffer %u needs %llu bytes at offset %u, a multiple of %u, and its buffer has %llu in each tile",
				 cb->index, size, cb->offset, TT_CB_ON_BUFFER_ALIGN,
				 bo->block->node.size);

	config->addr = bo->layout.addr + cb->offset;
	return 0;
}

static int tt_program_add_cb(struct tt_call *call, struct tt_program *program,
			     const struct drm_tt_cb *cb, struct tt_program_image *image)
{
	struct tt_cb_config *config;

	if (cb->index >= TT_MAX_CBS)
		return tt_refuse(call, -EINVAL, "circular buffer %u is not one of 0 to %u",
				 cb->index, TT_MAX_CBS - 1);
	if (image->cb_mask & BIT(cb->index))
		return tt_refuse(call, -EINVAL, "circular buffer %u is given twice", cb->index);
	if (!cb->page_size || !cb->num_pages || cb->num_pages > TT_MAX_CB_PAGES)
		return tt_refuse(call, -EINVAL,
				 "circular buffer %u has %u pages of %u bytes; it needs 1 to %u, and not empty ones",
				 cb->index, cb->num_pages, cb->page_size, TT_MAX_CB_PAGES);
	if (cb->format > U8_MAX)
		return tt_refuse(call, -EINVAL, "circular buffer %u has no valid format: %u",
				 cb->index, cb->format);

	image->cb_mask |= BIT(cb->index);
	config = &image->cbs[array_index_nospec(cb->index, TT_MAX_CBS)];
	config->page_size = cb->page_size;
	config->num_pages = cb->num_pages;
	config->format = cb->format;
	program->cb_pages[config - image->cbs] = cb->num_pages;

	if (cb->handle)
		return tt_program_lay_cb_on_buffer(call, program, cb, config);
	return tt_check_zero(call, cb->offset, "the offset of a circular buffer without a buffer");
}

static int tt_program_place_cbs(struct tt_call *call, struct tt_program *program,
				const struct drm_tt_array *cbs, struct tt_program_image *image)
{
	struct drm_tt_cb cb;
	u64 size = 0;
	int err;

	for (u32 i = 0; i < cbs->count; i++) {
		err = tt_array_read(call, cbs, i, 1, &cb, sizeof(cb)) ?:
		      tt_program_add_cb(call, program, &cb, image);
		if (err)
			return err;
	}

	/* By index, so that the order in which they were given does not matter. */
	for (unsigned int i = 0; i < TT_MAX_CBS; i++) {
		struct tt_cb_config *config = &image->cbs[i];

		if (config->num_pages && !config->addr) {
			config->addr = call->tdev->l1.start + size;
			size += ALIGN((u64)config->page_size * config->num_pages, TT_CB_ALIGN);
		}
	}

	program->cb_space.program = program->name;
	program->cb_space.client = call->client;
	return tt_cb_space_reserve(call, &program->cb_space, size);
}

static int tt_program_place_kernels(struct tt_call *call, struct tt_program *program,
				    const struct drm_tt_segment *segments,
				    struct tt_program_image *image)
{
	u32 offset = TT_KERNELS_OFFSET;

	program->launch.image_l1 = tt_code_place(call->tdev, program->launch.image_size);

	for (unsigned int core = 0; core < TT_NUM_CORES; core++) {
		const struct drm_tt_segment *segment = &segments[core];
		int err;

		if (!segment->size)
			continue;

		err = tt_copy_in(call, (void *)image + offset, segment->data, segment->size,
				 "a kernel");
		if (err)
			return err;

		program->launch.core_mask |= BIT(core);
		program->entry[core] = program->launch.image_l1 + offset;
		offset += ALIGN(segment->mem_size, TT_KERNEL_ALIGN);
	}
	memcpy(image->entry, program->entry, sizeof(image->entry));
	return 0;
}

static int tt_program_build(struct tt_call *call, struct tt_program *program,
			    const struct drm_tt_program_create *args, u32 size)
{
	struct tt_program_image *image __free(kvfree) = kvzalloc(size, GFP_KERNEL);
	struct tt_cmd_launch *launch = &program->launch;
	struct tt_device *tdev = call->tdev;
	struct tt_block *block;
	int err;

	program->names = kvmalloc(args->names_size, GFP_KERNEL_ACCOUNT);
	if (!image || !program->names)
		return -ENOMEM;

	/* The name reaches logs and terminals. */
	for (unsigned int i = 0; args->name[i]; i++)
		program->name[i] = isascii(args->name[i]) && iscntrl(args->name[i]) ? '?' :
				   args->name[i];

	do {
		launch->program_id = atomic_inc_return(&tdev->next_program_id);
	} while (!launch->program_id);
	launch->image_size = size;
	launch->image_flags = args->flags;
	launch->image_bank = launch->program_id % tdev->topology.num_dram_banks;
	launch->num_semaphores = args->num_semaphores;
	program->names_size = args->names_size;
	image->flags = args->flags;

	err = tt_copy_in(call, program->names, args->names, args->names_size, "names") ?:
	      tt_records_check_names(call, program) ?:
	      tt_copy_in(call, program->semaphores, args->semaphores,
			 args->num_semaphores * sizeof(u32), "semaphores") ?:
	      tt_program_place_cbs(call, program, &args->cbs, image) ?:
	      tt_program_place_kernels(call, program, args->segments, image);
	if (err)
		return err;

	block = tt_sysmem_upload(call, launch->image_bank, image, size);
	if (IS_ERR(block))
		return PTR_ERR(block);

	program->image = block;
	launch->image_dram = tt_block_addr(block);
	return 0;
}

static void *tt_program_create(struct tt_call *call, const void *data)
{
	const struct drm_tt_program_create *args = data;
	struct tt_program *program;
	int size, err;

	size = tt_program_check_segments(call, args->segments);
	if (size < 0)
		return ERR_PTR(size);

	program = kzalloc(sizeof(*program), GFP_KERNEL_ACCOUNT);
	if (!program)
		return ERR_PTR(-ENOMEM);

	err = tt_owner_hold(call);
	if (err) {
		kfree(program);
		return ERR_PTR(err);
	}

	kref_init(&program->ref);
	program->client = call->client;
	INIT_LIST_HEAD(&program->buffers);

	err = tt_program_build(call, program, args, size) ?:
	      tt_watcher_add_program(call, program, args);
	if (!err)
		return program;

	tt_program_put(program);
	return ERR_PTR(err);
}

int tt_program_create_call(struct tt_call *call, void *data)
{
	struct drm_tt_program_create *args = data;

	return tt_owner_check_confined(call) ?: tt_program_check(call, args) ?:
	       tt_client_add(call, &call->client->programs, TT_MAX_PROGRAMS, "program",
			     tt_program_create, args, &args->handle);
}

int tt_program_destroy_call(struct tt_call *call, void *data)
{
	struct tt_program *program;

	program = tt_client_remove(call, &call->client->programs, data, "program");
	if (IS_ERR(program))
		return PTR_ERR(program);

	tt_defer_put(call->client, tt_program_put, program);
	return 0;
}
