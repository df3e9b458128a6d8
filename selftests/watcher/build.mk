# SPDX-License-Identifier: GPL-2.0
#
# The kernels are built once, for all who include watched.h.

WATCHED := selftests/watcher/kernels/cases.c
WATCHER_TEST := selftests/watcher/report.c
WATCHER_OTHERS := $(call obj,selftests/watcher/deadlock.c selftests/admin/watcher.c)

$(eval $(call kernel,$(WATCHER_TEST),brisc,$(WATCHED),--core brisc --with-check))
$(eval $(call kernel,$(WATCHER_TEST),other,$(WATCHED),--core brisc -DOTHER_BUILD))
$(eval $(call kernel,$(WATCHER_TEST),ncrisc,$(WATCHED),--core ncrisc))
$(eval $(call kernel,$(WATCHER_TEST),compute,$(WATCHED),--core compute))

$(WATCHER_OTHERS): $(patsubst %,$(call kernel_folder,$(WATCHER_TEST))/%.elf,brisc ncrisc compute)
$(WATCHER_OTHERS): private HOST_CFLAGS := $(HOST_CFLAGS) -Wa,-I$(call kernel_folder,$(WATCHER_TEST))

DUMPS_TEST := $(B)/selftests/watcher/dumps
$(eval $(call program,$(DUMPS_TEST),selftests/watcher/host/dumps.c $(TEST_HELPERS),$(TEST_CFLAGS), \
	$(TEST_LIBS)))
TESTS_HOST += $(DUMPS_TEST)
