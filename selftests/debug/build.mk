# SPDX-License-Identifier: GPL-2.0

$(eval $(call kernel,selftests/debug/allocation.c,stepper,selftests/lib/kernels/step.c,--core brisc))

MISTAKES := $(B)/obj/selftests/debug/module/mistakes.ko

$(MISTAKES): $(wildcard selftests/debug/module/*) $(CACHE)/debug/done
	$(call guest_module,$(CACHE)/debug/build)
