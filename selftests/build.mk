# SPDX-License-Identifier: GPL-2.0
#
# Each selftests/AREA/NAME.c is one program on kselftest_harness.h, linked with libtt and with the
# helpers in selftests/lib/. It runs in the guest as an ordinary user, or as root if AREA is admin.
# Those in debug run as root too, and need the debug kernel. Those in long need TT_TEST_FULL=1.

NOT_TEST_AREAS := $(addprefix selftests/,bench/% card/% firmware/% lib/% vm/%)
TEST_SOURCES := $(filter-out $(NOT_TEST_AREAS),$(wildcard selftests/*/*.c))
# Build only the programs that will run.
ifneq ($(and $(filter run-check%,$(MAKECMDGOALS)),$(filter-out all,$(TESTS))),)
TEST_SOURCES := $(filter $(foreach name,$(TESTS),%/$(name).c selftests/$(name)/%),$(TEST_SOURCES))
endif
TEST_HELPERS := $(wildcard selftests/lib/*.c)
TEST_CFLAGS := $(KSELFTEST_CFLAGS) -Iselftests/lib -Ilibtt/include -Iuapi \
	$(shell pkg-config --cflags libdrm)
TEST_LIBS := $(B)/lib/libtt.a -luring -ldrm -ldw -lelf -ljson-c -lm -pthread

$(foreach source,$(TEST_SOURCES),$(eval \
	$(call program,$(B)/$(source:.c=),$(source) $(TEST_HELPERS),$(TEST_CFLAGS),$(TEST_LIBS))))
TESTS_DEBUG := $(patsubst %.c,$(B)/%,$(filter selftests/debug/%,$(TEST_SOURCES)))
TESTS_LEFT_OUT := $(TESTS_DEBUG) $(if $(filter 1,$(TT_TEST_FULL)),,$(B)/selftests/long/%)
TESTS_GUEST += $(filter-out $(TESTS_LEFT_OUT),$(TEST_SOURCES:%.c=$(B)/%))
