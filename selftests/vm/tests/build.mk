# SPDX-License-Identifier: GPL-2.0

VM_TESTS := selftests/vm/tests
VM_TEST_MODULE := $(B)/obj/$(VM_TESTS)/module/test_driver.ko

$(eval $(call shared_library,$(B)/obj/$(VM_TESTS)/test_card.so,$(VM_TESTS)/test_card.c, \
	-Wno-unused-parameter))

$(VM_TEST_MODULE): $(wildcard $(VM_TESTS)/module/*) $(VM_TESTS)/test_card.h $(CACHE)/headers/done
	$(call guest_module,$(CACHE)/headers/build)

TEST_NEEDS += $(VM_TEST_MODULE)
TESTS_HOST += $(VM_TESTS)/tt-vm.sh
