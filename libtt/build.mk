# SPDX-License-Identifier: MIT
#
# Macros for other fragments, used as $(eval $(call NAME,ARGUMENTS)):
#
#   kernel,HOST_SOURCE,NAME,SOURCE,FLAGS	compile SOURCE with tt-cc FLAGS, for HOST_SOURCE to
#						embed by TT_EMBED_KERNEL(x, "NAME.elf")
#   example,NAME,SOURCES			build/examples/NAME

LIBTT_CFLAGS := -Ilibtt/include -Iuapi $(shell pkg-config --cflags libdrm)
TOOL_CFLAGS := $(LIBTT_CFLAGS) -Ilibtt/tools
TT_CC := $(B)/bin/tt-cc
KERNEL_FLAGS := -Wextra -Werror

kernel_folder = $(B)/kernels/$(basename $1)

define kernel
$(call kernel_folder,$1)/$2.elf: $3 $(TT_CC) $(B)/share/tt_accel/runtime.a
	$$(call show,TT-CC)
	$$(Q)$(TT_CC) -q $$(KERNEL_FLAGS) $4 --deps $$(@:.elf=.d) -o $$@ $3
$(call obj,$1): $(call kernel_folder,$1)/$2.elf
$(call obj,$1): private HOST_CFLAGS := $(HOST_CFLAGS) -Wa,-I$(call kernel_folder,$1)
DEPS += $(call kernel_folder,$1)/$2.d
endef

$(eval $(call objects,libtt/tools/tool.c,$(TOOL_CFLAGS)))
$(eval $(call program,$(TT_CC),$(wildcard libtt/tools/tt-cc/*.c),$(TOOL_CFLAGS) -Ifirmware, \
	$(call obj,libtt/tools/tool.c) -ldw -lelf -lxxhash))
$(eval $(call install,bin,$(TT_CC)))
