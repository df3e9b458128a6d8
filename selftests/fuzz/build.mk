# SPDX-License-Identifier: GPL-2.0
#
# The programs in host/ need no card. All reach into libtt, past its exported calls.

FUZZ_CFLAGS := $(TEST_CFLAGS) -Ilibtt -Ifirmware

# $(call fuzz_kernel,HOST_SOURCE,NAME,FLAGS)
fuzz_kernel = $(eval $(call kernel,selftests/fuzz/$1,$2,selftests/fuzz/kernels/garbage.c,$3))

$(call fuzz_kernel,records.c,brisc,--core brisc)
$(call fuzz_kernel,records.c,compute,--core compute)
$(call fuzz_kernel,host/loader.c,brisc,--core brisc --chip blackhole)
$(call fuzz_kernel,host/loader.c,checked,--core brisc --with-check)
$(call fuzz_kernel,host/loader.c,compute,--core compute)
$(call fuzz_kernel,host/dumps.c,checked,--core brisc --check --chip blackhole)

$(eval $(call objects,selftests/fuzz/records.c,$(FUZZ_CFLAGS)))

$(foreach source,$(wildcard selftests/fuzz/host/*.c), \
	$(eval HOST_TEST := $(B)/$(basename $(source))) \
	$(eval $(call program,$(HOST_TEST),$(source) $(TEST_HELPERS),$(FUZZ_CFLAGS),$(TEST_LIBS))) \
	$(eval TESTS_HOST += $(HOST_TEST)))
