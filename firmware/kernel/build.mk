# SPDX-License-Identifier: MIT
#
# What tt-cc needs beside itself, in ../share/tt_accel/.

KERNEL_SHARE := $(B)/share/tt_accel
KERNEL_RUNTIME := firmware/kernel/prepare.c firmware/kernel/string.c
KERNEL_RUNTIME_OBJECTS := $(KERNEL_RUNTIME:%.c=$(B)/obj/%.rv32.o)

$(KERNEL_RUNTIME_OBJECTS): $(B)/obj/%.rv32.o: %.c
	$(call show,RVCC)
	$(Q)riscv64-unknown-elf-gcc -march=rv32im -mabi=ilp32 -mcmodel=medany -std=gnu11 -O2 -g \
		-ffreestanding -fno-strict-aliasing -fno-delete-null-pointer-checks \
		-ffile-prefix-map=$(CURDIR)=. -Wall -Wextra -Werror -Ifirmware -MMD -MP -c -o $@ $<

$(KERNEL_SHARE)/runtime.a: $(KERNEL_RUNTIME_OBJECTS)
	$(call show,AR)
	$(Q)rm -f $@ && riscv64-unknown-elf-ar rcsD $@ $^
	$(Q)ln -sfnr firmware $(@D)/firmware

ALL += $(KERNEL_SHARE)/runtime.a
DEPS += $(KERNEL_RUNTIME_OBJECTS:.o=.d)

$(eval $(call tidy,$(KERNEL_RUNTIME),$(TIDY_RISCV) -Ifirmware))
$(eval $(call install,share/tt_accel,$(KERNEL_SHARE)/runtime.a))
$(eval $(call install,share/tt_accel/firmware,$(addprefix firmware/,abi hw include)))
$(eval $(call install,share/tt_accel/firmware/kernel, \
	$(addprefix firmware/kernel/,kernel.ld note.h start.c string.h)))
