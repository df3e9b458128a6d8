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
$(call tidy_kernel,$3,$4)
endef

TOOL_SOURCES := $(wildcard libtt/tools/*.c)

$(eval $(call objects,$(TOOL_SOURCES),$(TOOL_CFLAGS)))
$(eval $(call program,$(TT_CC),$(wildcard libtt/tools/tt-cc/*.c),$(TOOL_CFLAGS) -Ifirmware, \
	$(call obj,libtt/tools/tool.c) -ldw -lelf -lxxhash))
$(eval $(call install,bin,$(TT_CC)))

LIBTT_SOURCES := $(wildcard libtt/*.c libtt/records/*.c libtt/report/*.c)
LIBTT_HEADERS := $(wildcard libtt/include/tt/*.h) uapi/tt_accel.h
LIBTT_PRIVATE_CFLAGS := $(LIBTT_CFLAGS) -Ifirmware -fno-semantic-interposition -fno-plt
LIBTT_LIBS := -luring -ldrm -ldw -lelf -ljson-c -pthread
LIBTT := $(B)/lib/libtt.so.0

$(eval $(call static_library,$(B)/lib/libtt.a,$(LIBTT_SOURCES),$(LIBTT_PRIVATE_CFLAGS)))
$(eval $(call shared_library,$(LIBTT),$(LIBTT_SOURCES),$(LIBTT_PRIVATE_CFLAGS), \
	-Wl$(comma)-soname=libtt.so.0$(comma)--version-script=libtt/libtt.map \
	-Wl$(comma)-Bsymbolic$(comma)--no-undefined $(LIBTT_LIBS)))
$(LIBTT): libtt/libtt.map

$(B)/lib/libtt.so: $(LIBTT)
	$(Q)ln -sf $(<F) $@

# These let pkg-config find libtt in $(B) as it does once installed.
$(B)/lib/pkgconfig/libtt.pc: libtt/libtt.pc $(LIBTT_HEADERS)
	$(call show,GEN)
	$(Q)mkdir -p $(B)/include/tt
	$(Q)ln -sfr $(LIBTT_HEADERS) $(B)/include/tt
	$(Q)cp $< $@

ALL += $(B)/lib/libtt.so $(B)/lib/pkgconfig/libtt.pc

$(eval $(call install,lib,$(LIBTT) $(B)/lib/libtt.a))
$(eval $(call install_link,lib/libtt.so,$(notdir $(LIBTT))))
$(eval $(call install,lib/pkgconfig,libtt/libtt.pc))
$(eval $(call install,include/tt,$(LIBTT_HEADERS)))

example = $(call program,$(B)/examples/$1,$2,$(TOOL_CFLAGS) -Ilibtt/examples, \
	$(call obj,libtt/examples/example.c $(TOOL_SOURCES)) $(LIBTT) -lm)

$(eval $(call program,$(B)/bin/ttctl,$(wildcard libtt/tools/ttctl/*.c),$(TOOL_CFLAGS), \
	$(call obj,$(TOOL_SOURCES) libtt/text.c) $(LIBTT) -ljson-c -lxxhash -lm))
$(eval $(call install,bin,$(B)/bin/ttctl))
$(eval $(call install,share/man/man1,Documentation/man/tt-cc.1 Documentation/man/ttctl.1))
