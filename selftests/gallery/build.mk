# SPDX-License-Identifier: GPL-2.0

GALLERY := $(basename $(notdir $(wildcard selftests/gallery/kernels/*.c)))

# $(call gallery_kernel,NAME,KERNEL,CORE). The test embeds the source too, to find the marked line.
gallery_kernel = $(eval $(call kernel,selftests/gallery/gallery.c,$1, \
	selftests/gallery/kernels/$2.c,--check --core $3))

$(foreach name,$(GALLERY), \
	$(call gallery_kernel,$(name),$(name),$(if $(filter compute_%,$(name)),compute,ncrisc)))
$(call gallery_kernel,first_producer,two_producers,brisc)
$(call gallery_kernel,compute_stack_overflow,stack_overflow,compute)
