# SPDX-License-Identifier: GPL-2.0
#
# "make lint [FILES=...]". Each check of each file leaves a stamp, so only changes are read again.

FILES ?= $(shell find $(wildcard .ci debian driver firmware libtt selftests uapi Documentation) \
	-type f \( -name '*.[ch]' -o -name '*.sh' -o -path '.ci/*' -perm -u+x \))
LINT_FILES := $(patsubst $(CURDIR)/%,%,$(abspath $(FILES)))
LINUX_CODE := driver/% $(wildcard selftests/vm/*/module/*.c selftests/debug/module/*.c)

CHECKPATCH := $(LINUX_SOURCE)/scripts/checkpatch.pl --no-tree --strict --terse --no-summary \
	--show-types --max-line-length=100

# Outside the driver, ignore advice to use what only Linux has, names that others chose (libelf's,
# tt-metal's), and complaints about macros that must stay constant expressions or are tables.
NOT_IN_LINUX := ARRAY_SIZE AVOID_EXTERNS BIT_MACRO CAMELCASE COMPLEX_MACRO CONST_STRUCT \
	MACRO_ARG_REUSE MACRO_ARG_UNUSED PREFER_ALIGNED PREFER_DEFINED_ATTRIBUTE_MACRO \
	PREFER_FALLTHROUGH PREFER_KERNEL_TYPES SSCANF_TO_KSTRTO STRCPY STRNCPY VOLATILE

# Tracepoint headers have a layout of their own throughout Linux.
$(B)/lint/%_trace.h.checkpatch: CHECKPATCH += --ignore PARENTHESIS_ALIGNMENT,OPEN_ENDED_LINE

$(B)/lint/%.checkpatch: % | $(LINUX_SOURCE)/done
	@mkdir -p $(@D)
	$(Q)$(CHECKPATCH) $(if $(filter $(LINUX_CODE),$<),,$(addprefix --ignore ,$(NOT_IN_LINUX))) -f $<
	@touch $@

$(B)/lint/%.shellcheck: %
	@mkdir -p $(@D)
	$(Q)shellcheck -f gcc $<
	@touch $@

# In a tile's code, a store that is dead on one of the five cores is live on another.
TIDY_OPTIONS = --quiet $(if $(findstring riscv,$(TIDY_FLAGS)),'--checks=-clang-analyzer-deadcode.*')

$(eval $(call tidy_kernel,firmware/kernel/start.c))

$(B)/lint/%.tidy: % .clang-tidy
	@mkdir -p $(@D)
	$(if $(filter $<,$(TIDY_SOURCES)),,@echo '$<: no build.mk gives its flags to "tidy"'; false)
	$(Q)clang-tidy $(TIDY_OPTIONS) $< -- $(TIDY_FLAGS) -Wno-error -Wno-unknown-warning-option \
		>$@ 2>&1 || { grep -v 'warnings* generated' $@; false; }

# sparse 0.6 cannot see the unlock that guard() implies; lockdep checks that in check-debug.
$(B)/lint/driver.sparse: $(DRIVER_SOURCES) $(CACHE)/headers/done
	$(call show,SPARSE)
	$(call kbuild,$(B)/lint/kbuild,$(KDIR),W=1 C=1 KCFLAGS=-Werror CF='-Wsparse-error -Wno-context')
	@touch $@

.PHONY: run-lint
run-lint: $(patsubst %,$(B)/lint/%.checkpatch,$(filter %.c %.h,$(LINT_FILES))) \
	$(patsubst %,$(B)/lint/%.shellcheck,$(filter %.sh .ci/%,$(LINT_FILES))) \
	$(patsubst %,$(B)/lint/%.tidy,$(filter-out $(LINUX_CODE),$(filter %.c,$(LINT_FILES)))) \
	$(if $(filter driver/%,$(LINT_FILES)),$(B)/lint/driver.sparse)
	@echo 'lint: $(words $(LINT_FILES)) files are clean'
