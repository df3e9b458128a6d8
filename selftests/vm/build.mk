# SPDX-License-Identifier: GPL-2.0

# tt-vm finds these relative to itself, here and once installed.
VM_LIB := $(B)/lib/tt-vm
VM_INIT := $(B)/obj/selftests/vm/guest/init

$(eval $(call program,$(B)/bin/tt-vm, \
	$(wildcard selftests/vm/*.c selftests/vm/bridge/*.c)))

# These two take no CFLAGS, since no sanitizer works in a static program or inside QEMU.
$(VM_INIT): $(wildcard selftests/vm/guest/*.[ch] selftests/vm/protocol.[ch])
	$(call show,CC)
	$(Q)$(CC) $(HOST_CFLAGS) -O2 -static -s -o $@ $(filter %.c,$^)

$(VM_LIB)/preload.so: $(wildcard selftests/vm/preload/*.c)
	$(call show,CC)
	$(Q)$(CC) $(HOST_CFLAGS) -O2 -g -shared -Wl,-z,now -o $@ $^

$(eval $(call tidy,$(wildcard selftests/vm/guest/*.c selftests/vm/preload/*.c),$(HOST_CFLAGS)))

$(VM_LIB)/%/linux: | $(CACHE)/%/done
	$(call show,LN)
	$(Q)ln -sf $(CACHE)/$*/$(if $(filter debug,$*),bzImage,vmlinux) $@

# $(call guest_module,KDIR): the recipe for a module whose sources are the prerequisites
define guest_module
	$(call show,KBUILD)
	$(Q)ln -sf $(abspath $(filter-out $(CACHE)/%,$^)) $(@D)
	+$(Q)$(MAKE) -s -C $1 M=$(abspath $(@D)) CONFIG_DEBUG_INFO_BTF_MODULES= modules
	$(Q)objcopy --strip-debug $@
endef

$(B)/obj/stock/stay_awake.ko: $(wildcard selftests/vm/guest/module/*) $(CACHE)/headers/done
	$(call guest_module,$(CACHE)/headers/build)

$(B)/obj/debug/stay_awake.ko: $(wildcard selftests/vm/guest/module/*) $(CACHE)/debug/done
	$(call guest_module,$(CACHE)/debug/build)

$(VM_LIB)/%/initramfs: $(CACHE)/%/done $(VM_INIT) $(B)/obj/%/stay_awake.ko
	$(call show,CPIO)
	$(Q)rm -rf $@.tree && mkdir $@.tree && cp -R $(VM_INIT) $(<D)/modules $@.tree
	$(Q)cp $(filter %.ko,$^) $@.tree/modules
	$(Q)(cd $@.tree && find . | cpio --quiet -o -H newc -R 0:0) >$@ && rm -r $@.tree

$(VM_LIB)/stock/tt_accel.ko: $(B)/obj/stock/tt_accel.ko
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

$(VM_LIB)/libttcard.so: $(B)/lib/libttcard.so
	$(call show,LN)
	$(Q)ln -sfr $< $@

$(VM_LIB)/firmware:
	$(call show,LN)
	$(Q)mkdir -p $(B)/firmware && ln -sfnr $(B)/firmware $@

VM_STOCK := $(addprefix $(VM_LIB)/stock/,linux initramfs tt_accel.ko)
VM_PARTS := $(addprefix $(VM_LIB)/,card-option libttcard.so preload.so)
ALL += $(VM_STOCK) $(VM_PARTS) $(VM_LIB)/firmware

$(eval $(call install,bin,$(B)/bin/tt-vm))
$(eval $(call install,lib/tt-vm,$(VM_PARTS)))
$(eval $(call install,lib/tt-vm/stock,$(VM_STOCK)))
$(eval $(call install_link,lib/tt-vm/firmware,../firmware))
$(eval $(call install,share/man/man1,Documentation/man/tt-vm.1))
