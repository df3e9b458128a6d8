# SPDX-License-Identifier: GPL-2.0

TENSIX_SOURCES := $(wildcard selftests/card/tensix/*.c)

# Instruction handlers share one signature, and table rows leave out trailing zeros. The rest has
# the loops over lanes vectorised at -O2, with each float operation rounded on its own.
TENSIX_CFLAGS := -Wno-unused-parameter -Wno-missing-field-initializers -fvisibility=hidden \
	-ftree-vectorize -fno-trapping-math -ffp-contract=off
TENSIX_GCC_FLAGS := -fvect-cost-model=dynamic -funswitch-loops -fpeel-loops

$(eval $(call objects,$(TENSIX_SOURCES),$(TENSIX_CFLAGS)))
$(call obj,$(TENSIX_SOURCES)): private OBJECT_CFLAGS += $(TENSIX_GCC_FLAGS)

TENSIX_TESTS := blackhole_test wormhole_test
$(foreach test,$(TENSIX_TESTS),$(eval $(call program,$(B)/selftests/card/tensix/$(test),\
	$(addprefix selftests/card/tensix/tests/,$(test).c rig.c),$(KSELFTEST_CFLAGS),\
	$(call obj,$(TENSIX_SOURCES)))))
TESTS_HOST += $(addprefix $(B)/selftests/card/tensix/,$(TENSIX_TESTS))
