# SPDX-License-Identifier: GPL-2.0
#
# The programs in host/ need no card.

$(foreach source,$(wildcard selftests/tools/host/*.c), \
	$(eval HOST_TEST := $(B)/selftests/tools/$(basename $(notdir $(source)))) \
	$(eval $(call program,$(HOST_TEST),$(source) $(TEST_HELPERS),$(TEST_CFLAGS),$(TEST_LIBS))) \
	$(eval TESTS_HOST += $(HOST_TEST)))
