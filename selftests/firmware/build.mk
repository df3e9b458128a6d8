# SPDX-License-Identifier: GPL-2.0
#
# Tests of the firmware alone. They run on the host, against the model.

FW_PROBES := $(foreach chip,blackhole wormhole,$(B)/obj/selftests/firmware/probe/$(chip).bin)
FW_TEST_CFLAGS := $(KSELFTEST_CFLAGS) -Ifirmware -Iselftests/card -DBUILD_DIR='"$(B)"'

$(FW_PROBES): $(B)/obj/selftests/firmware/probe/%.bin: selftests/firmware/probe.c \
		selftests/firmware/probe.h $(FW_HEADERS)
	$(call show,FW)
	$(Q)$(FW_CROSS)gcc $(call fw_cflags,$*) -fno-jump-tables -nostdlib -Wl,-e,entry \
		-o $(@:.bin=.elf) $<
	$(Q)$(FW_CROSS)objcopy -O binary -j .text $(@:.bin=.elf) $@

$(eval $(call tidy,selftests/firmware/probe.c,$(TIDY_RISCV) $(call fw_includes,blackhole)))

FW_TEST_SOURCES := $(wildcard selftests/firmware/*_test.c)
FW_TESTS := $(FW_TEST_SOURCES:%.c=$(B)/%)
$(foreach source,$(FW_TEST_SOURCES) selftests/firmware/round_trip.c,$(eval \
	$(call program,$(B)/$(source:.c=),$(source) selftests/firmware/rig.c,$(FW_TEST_CFLAGS),-ldl)))
$(FW_TESTS) $(B)/selftests/firmware/round_trip: | $(FW_PROBES) $(B)/lib/libttcard.so \
	$(B)/firmware/tt_accel/blackhole.bin $(B)/firmware/tt_accel/wormhole.bin
TESTS_HOST += $(FW_TESTS)
