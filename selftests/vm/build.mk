# SPDX-License-Identifier: GPL-2.0

# tt-vm finds these relative to itself, here and once installed.
VM_LIB := $(B)/lib/tt-vm
VM_INIT := $(B)/obj/selftests/vm/guest/init

$(eval $(call program,$(B)/bin/tt-vm, \
	$(filter-out %/owner.c,$(wildcard selftests/vm/*.c selftests/vm/bridge/*.c))))
$(eval $(call shared_library,$(VM_LIB)/owner.so,selftests/vm/owner.c))

# Static, and so without LDFLAGS: it runs before the host's libraries are in reach.
VM_INIT_SOURCES := $(wildcard selftests/vm/guest/*.c) selftests/vm/protocol.c
$(eval $(call objects,$(VM_INIT_SOURCES)))
$(VM_INIT): $(call obj,$(VM_INIT_SOURCES))
	$(call show,LD)
	$(Q)$(CC) -static -s -o $@ $^

$(VM_LIB)/%/vmlinux: | $(CACHE)/%/done
	$(call show,LN)
	$(Q)ln -sf $(CACHE)/$*/vmlinux $@

$(VM_LIB)/%/initramfs: $(CACHE)/%/done $(VM_INIT)
	$(call show,CPIO)
	$(Q)rm -rf $@.tree && mkdir $@.tree && cp -R $(VM_INIT) $(<D)/modules $@.tree
	$(Q)(cd $@.tree && find . | cpio --quiet -o -H newc -R 0:0) >$@ && rm -r $@.tree

$(VM_LIB)/stock/tt_accel.ko: $(B)/driver/tt_accel.ko
	$(call show,LN)
	$(Q)ln -sfr $< $@

$(CACHE)/debug/done: selftests/vm/debug.config | $(LINUX_SOURCE)/done

$(VM_LIB)/debug/tt_accel.ko: $(DRIVER_SOURCES) $(CACHE)/debug/done
	$(call show,KBUILD)
	$(call kbuild,$(B)/obj/kbuild-debug,$(CACHE)/debug/build,KCOV_INSTRUMENT=y GCOV_PROFILE=y)
	$(Q)cp $(B)/obj/kbuild-debug/driver/tt_accel.ko $@

$(VM_LIB)/card-option: selftests/vm/guest/card-option.sh
	$(call show,CP)
	$(Q)cp $< $@

$(VM_LIB)/firmware:
	$(call show,LN)
	$(Q)mkdir -p $(B)/firmware && ln -sfnr $(B)/firmware $@

ALL += $(addprefix $(VM_LIB)/,stock/vmlinux stock/initramfs card-option firmware)
ALL += $(if $(wildcard driver/Kbuild),$(VM_LIB)/stock/tt_accel.ko)

$(eval $(call install,bin,$(B)/bin/tt-vm))
$(eval $(call install,lib,$(B)/lib/libttcard.so))
$(eval $(call install,lib/tt-vm,$(addprefix $(VM_LIB)/,card-option owner.so stock)))
$(eval $(call install,lib/tt-vm/firmware,$(B)/firmware/tt_accel))
$(eval $(call install,share/man/man1,Documentation/man/tt-vm.1))
