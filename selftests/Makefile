# SPDX-License-Identifier: GPL-2.0
#
# The goals of Linux's kselftests, for a machine that has a card. TARGETS names areas.

BUILD := $(abspath ../build)
INSTALL_PATH ?= $(BUILD)/kselftest_install

.PHONY: all clean install run_tests

all:
	$(MAKE) -C .. kselftest-tree

# Linux's runner always exits with 0, and counts a skip as a pass.
run_tests: all
	PATH="$(BUILD)/bin:$$PATH" $(BUILD)/selftests/run_kselftest.sh $(addprefix -c ,$(TARGETS)) | \
		awk '{ print; fflush() } /^ok / { ran = 1 } /^not ok |# SKIP/ { failed = 1 } \
		     END { exit failed || !ran }'

install: all
	mkdir -p "$(INSTALL_PATH)"
	cp -RL $(BUILD)/selftests/. "$(INSTALL_PATH)"

clean:
	rm -rf $(BUILD)/selftests $(BUILD)/kselftest_install
