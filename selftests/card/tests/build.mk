# SPDX-License-Identifier: GPL-2.0

CARD_PROGRAMS := $(B)/obj/selftests/card/tests/programs
CARD_RIG := selftests/card/tests/rig.c

$(CARD_PROGRAMS)-%.bin: selftests/card/tests/programs.S selftests/card/tests/layout.h
	$(call show,AS)
	$(Q)riscv64-unknown-elf-gcc -march=rv32ima_zicsr -mabi=ilp32 -nostdlib -Wl,-Ttext=0x1000 \
		-DFOR_$* -o $(@:.bin=.elf) $<
	$(Q)riscv64-unknown-elf-objcopy -O binary $(@:.bin=.elf) $@

$(eval $(call objects,$(CARD_RIG),-DPROGRAMS='"$(CARD_PROGRAMS)"'))
$(call obj,$(CARD_RIG)): $(CARD_PROGRAMS)-BLACKHOLE.bin $(CARD_PROGRAMS)-WORMHOLE.bin

# Requests leave out the fields that they do not use.
define card_test
$(call program,$(B)/selftests/card/$1_test,selftests/card/tests/$1.c,\
	$(KSELFTEST_CFLAGS) -Wno-missing-field-initializers,\
	$(call obj,$(CARD_RIG)) $(B)/lib/libttcard.so -lm)
TESTS_HOST += $(B)/selftests/card/$1_test
endef

$(foreach name,blackhole chip cores noc timing wormhole,$(eval $(call card_test,$(name))))
