# SPDX-License-Identifier: GPL-2.0
#
# The goals that run things. Read after every build.mk, so that the lists are complete.

CHIPS ?= blackhole wormhole
JOBS ?= $(shell nproc)
export CHIPS JOBS

VM := $(B)/bin/tt-vm $(if $(SIM),--sim '$(SIM)')
CHECK := selftests/check.sh $(B)
PRODUCT := $(filter-out $(B)/selftests/%,$(ALL))
KSELFTEST_TREE := $(B)/selftests
TESTS_ON_ANY_CARD := $(filter-out $(patsubst %.vm,$(B)/%,$(wildcard selftests/*/*.vm)),$(TESTS_GUEST))

.PHONY: run-bench run-check run-check-debug run-check-sanitize run-debug-kernel run-demo
.PHONY: kselftest-tree run-plan

run-demo: $(PRODUCT)
	$(Q)$(VM) --deadline 600 --owner 1000 -- sh -ec ' \
		TT_PROFILE=1 setpriv --reuid 1000 --regid 1000 --clear-groups $(B)/examples/batchnorm; \
		cat /sys/kernel/debug/accel/*/profiler' </dev/null

run-check: all $(TESTS_HOST) $(TESTS_GUEST) $(TEST_NEEDS)
	$(Q)$(CHECK) $(TESTS_HOST) -- $(TESTS_GUEST)

run-debug-kernel: $(PRODUCT) $(addprefix $(VM_LIB)/debug/,linux initramfs tt_accel.ko) | $(B)/cache

# Without TESTS, the next two goals follow a plan, and build only its programs.
planned = $(filter $(ALL),$(addprefix $(B)/selftests/,$(file <$1)))
CHOSEN := TESTS='$(filter-out all,$(TESTS))'

run-check-debug: run-debug-kernel $(MISTAKES) \
		$(if $(TESTS),$(TESTS_GUEST) $(TESTS_DEBUG),$(call planned,selftests/debug/debug.plan))
	$(Q)rm -rf $(B)/coverage && mkdir $(B)/coverage
	$(Q)TT_VM_COVERAGE=$(B)/coverage VM_OPTIONS="--kernel debug $$VM_OPTIONS" $(if $(TESTS), \
		$(CHOSEN) $(CHECK) selftests/debug/reports.sh -- $(TESTS_GUEST) $(TESTS_DEBUG), \
		PLAN=selftests/debug/debug.plan $(CHECK))

run-plan: $(PRODUCT) $(if $(PLAN),$(call planned,$(PLAN))) | $(B)/cache
	$(Q)$(CHECK)

# Leaks go unchecked: the tools leave their memory to exit(), and the harness ends with _exit().
# The driver takes no CFLAGS, so it is not built again.
run-check-sanitize: $(B)/obj/stock/tt_accel.ko
	$(Q)mkdir -p $(B)/sanitize/obj/stock && cp -u $< $(B)/sanitize/obj/stock
	$(Q)ASAN_OPTIONS=detect_leaks=0 $(MAKE) B=$(B)/sanitize \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all' \
		$(if $(TESTS),$(CHOSEN) run-check,PLAN=selftests/debug/sanitize.plan run-plan)

run-bench: all
	$(Q)$(VM) --uid 1000 --icount -- tt-bench </dev/null
	$(Q)$(B)/selftests/firmware/round_trip
	$(Q)$(VM) --uid 1000 --icount -- $(B)/bin/tt-scale </dev/null
	$(Q)selftests/bench/scale/mmio.sh $(B)/bin

# Makes build/selftests/ what Linux's "make install" leaves: a tree with run_kselftest.sh.
kselftest-tree: $(filter $(addprefix $(B)/,selftests/% examples/% bin/ttctl bin/tt-cc),$(ALL)) \
		$(LINUX_SOURCE)/done | $(B)/cache
	$(Q)mkdir -p $(KSELFTEST_TREE)
	$(Q)cp -R $(addprefix $(LINUX_SOURCE)/tools/testing/selftests/,kselftest run_kselftest.sh) \
		$(KSELFTEST_TREE)
	$(Q)printf '%s\n' $(subst /,:,$(TESTS_ON_ANY_CARD:$(KSELFTEST_TREE)/%=%)) \
		>$(KSELFTEST_TREE)/kselftest-list.txt
	$(Q)for area in $(sort $(dir $(TESTS_GUEST))); do echo timeout=900 >$$area/settings; done
