# SPDX-License-Identifier: GPL-2.0
#
# Tests of the firmware alone. They run on the host, against the model.

FW_PROBE := $(B)/obj/selftests/firmware/probe.bin
FW_TEST_CFLAGS := $(KSELFTEST_CFLAGS) -Ifirmware -Iselftests/card -DBUILD_DIR='"$(B)"'

$(FW_PROBE): selftests/firmware/probe.c selftests/firmware/probe.h $(FW_HEADERS)
	$(call show,FW)
	$(Q)$(FW_CROSS)gcc $(call fw_cflags,blackhole) -fno-jump-tables -nostdlib -Wl,-e,entry \
		-o $(@:.bin=.elf) $<
	$(Q)$(FW_CROSS)objcopy -O binary -j .text $(@:.bin=.elf) $@

$(eval $(call tidy,selftests/firmware/probe.c,$(TIDY_RISCV) $(call fw_includes,blackhole)))

FW_TEST_SOURCES := $(wildcard selftests/firmware/*_test.c)
FW_TESTS := $(FW_TEST_SOURCES:%.c=$(B)/%)
$(foreach source,$(FW_TEST_SOURCES) selftests/firmware/round_trip.c,$(eval \
	$(call program,$(B)/$(source:.c=),$(source) selftests/firmware/rig.c,$(FW_TEST_CFLAGS),-ldl)))
$(FW_TESTS) $(B)/selftests/firmware/round_trip: | $(FW_PROBE) \
	$(B)/firmware/tt_accel/blackhole.bin $(B)/lib/libttcard.so
TESTS_HOST += $(FW_TESTS)
