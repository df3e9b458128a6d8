# SPDX-License-Identifier: GPL-2.0
#
# One non-recursive build. Each folder has a fragment, build.mk, whose paths are relative to the
# top of the tree. Fragments are read in sorted order, so refer to another's outputs by path.
# V=1 shows the commands.
#
# All output goes to $(B), which is build/:
#
#   bin/  lib/  examples/NAME  selftests/AREA/NAME  driver/tt_accel.ko
#   firmware/tt_accel/*.bin	as under /lib/firmware
#   obj/PATH.o			from PATH.c
#
# Macros, used as $(eval $(call NAME,ARGUMENTS)):
#
#   program,OUTPUT,SOURCES,CFLAGS,LIBS		a host program
#   shared_library,OUTPUT,SOURCES,CFLAGS,LIBS	LIBS may hold linker flags, such as a soname
#   static_library,OUTPUT,SOURCES,CFLAGS
#   objects,SOURCES,CFLAGS			only compile; $(call obj,SOURCES) names the results
#   tidy,SOURCES,FLAGS				have clang-tidy read sources that the macros above do
#						not build; for a tile's, start with $(TIDY_RISCV)
#   install,FOLDER,FILES			copy files or folders to $(PREFIX)/FOLDER
#   install_link,PATH,TARGET			make $(PREFIX)/PATH a symbolic link
#
# A source is compiled once, as PIC, and may go into several outputs. Words of LIBS that are under
# $(B) are prerequisites too, and programs find shared libraries in lib/ relative to themselves.
# Write a comma inside an argument as $(comma). In a recipe of your own, start with
# $(call show,TAG), which prints a short line and makes the target's folder, and prefix commands
# with $(Q).
#
# Lists to append to:
#
#   ALL		what "make" builds; the first three macros add their output
#   DEPS	dependency files (-MMD) from rules of your own
#   TESTS_GUEST	test programs that need a card; selftests/build.mk adds each selftests/AREA/NAME.c
#   TESTS_HOST	test programs that need no guest: they print TAP and run from the top of the tree
#   TEST_NEEDS	what only "make check" needs built
#
# A program on kselftest_harness.h is compiled with $(KSELFTEST_CFLAGS).

ifneq ($(words $(CURDIR)),1)
$(error Linux's build system cannot work in "$(CURDIR)": move the tree to a path without spaces)
endif

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

B := build
PREFIX ?= /usr/local
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
# A build keeps to the cache that it began with, so that sudo or a guest fetches nothing again.
CACHE ?= $(or $(realpath $(B)/cache),$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tt_accel)
GUEST_KDIR := $(CACHE)/headers/build
KDIR ?= $(GUEST_KDIR)
LINUX_SOURCE := $(CACHE)/source

CFLAGS ?= -O2 -g
HOST_CFLAGS := -std=gnu11 -D_GNU_SOURCE -fPIC -Wall -Wextra -Werror
KSELFTEST_CFLAGS := -isystem $(LINUX_SOURCE)/tools/testing/selftests -Wno-unused-parameter
TIDY_RISCV := --target=riscv32-unknown-elf -march=rv32im -std=gnu11 -ffreestanding

ALL :=
DEPS :=
TESTS_GUEST :=
TESTS_HOST :=
TEST_NEEDS :=
TIDY_SOURCES :=
INSTALLS :=
INSTALL_LINKS :=

comma := ,
Q := $(if $(V),,@)
show = @mkdir -p $(@D)$(if $(V),, && printf '  %-7s %s\n' '$1' '$@')
obj = $(patsubst %.c,$(B)/obj/%.o,$1)
rpath = -Wl,-rpath,'$$ORIGIN/$(shell realpath -m --relative-to=$(@D) $(B)/lib)'

define tidy
TIDY_SOURCES += $1
$(patsubst %,$(B)/lint/%.tidy,$1): private TIDY_FLAGS = $2
endef

# $(call tidy_kernel,SOURCE,TT-CC_FLAGS): read a compute kernel as the math core's, else as BRISC's
tidy_kernel = $(call tidy,$1,$(TIDY_RISCV) -Ifirmware -Ifirmware/include -Ifirmware/kernel \
	-DTT_ARCH=1 -DTT_CHIP=0xb140 -DTT_CHECK=1 $(filter -D% -I%,$2) \
	$(if $(filter compute,$2),-DTT_CORE=3,-DTT_CORE=0 -DTT_NOC_INDEX=0) \
	$(if $(filter --arg,$2),-DKERNEL_COMPILE_TIME_ARGS=$(subst $() ,,$(addsuffix $(comma), \
		$(patsubst @%,%,$(filter @%,$(subst --arg ,@,$2)))))))

define objects
$(call obj,$1): private OBJECT_CFLAGS = $2
$(call obj,$1): | $(if $(findstring $(LINUX_SOURCE),$2),$(LINUX_SOURCE)/done)
DEPS += $(patsubst %.o,%.d,$(call obj,$1))
$(call tidy,$1,$(HOST_CFLAGS) $2)
$(patsubst %,$(B)/lint/%.tidy,$1): $(B)/lint/%.c.tidy: $(B)/obj/%.o
endef

define program
$(call objects,$2,$3)
ALL += $1
$1: $(call obj,$2) $(filter $(B)/%,$4)
	$$(call show,LD)
	$$(Q)$$(CC) $$(CFLAGS) $$(LDFLAGS) -o $$@ $(call obj,$2) $4 $$(rpath)
endef

shared_library = $(call program,$1,$2,$3,-shared $4)

define static_library
$(call objects,$2,$3)
ALL += $1
$1: $(call obj,$2)
	$$(call show,AR)
	$$(Q)rm -f $$@ && $$(AR) rcsD $$@ $$^
endef

install = INSTALLS += $(addprefix $1:,$2)
install_link = INSTALL_LINKS += $1:$2

$(B)/obj/%.o: %.c
	$(call show,CC)
	$(Q)$(CC) $(HOST_CFLAGS) $(OBJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(addprefix $(CACHE)/,headers/done stock/done source/done debug/done):
	@echo '  FETCH   $(@D)'
	$(Q)selftests/vm/fetch-linux.sh $(@D)

# Kbuild writes beside its sources, so it gets a tree of links to them.
DRIVER_SOURCES := Kbuild driver/Kbuild \
	$(filter-out %.mod.c,$(wildcard driver/*.[ch] uapi/*.h firmware/abi/*.h))

# $(call kbuild,TREE,KDIR,ARGUMENTS)
define kbuild
	$(Q)mkdir -p $1/driver && find $1 -xtype l -delete
	$(Q)ln -sfn $(abspath Kbuild uapi firmware) $1
	$(Q)ln -sf $(abspath $(filter driver/%,$(DRIVER_SOURCES))) $1/driver
	+$(Q)$(MAKE) $(if $(V),,-s) -C $2 M=$(abspath $1) CONFIG_DEBUG_INFO_BTF_MODULES= $3 modules
endef

$(B)/obj/stock/tt_accel.ko: $(DRIVER_SOURCES) $(CACHE)/headers/done
	$(call show,KBUILD)
	$(call kbuild,$(B)/obj/kbuild,$(GUEST_KDIR))
	$(Q)objcopy --strip-debug $(B)/obj/kbuild/driver/tt_accel.ko $@

# This one is for whichever Linux KDIR names now, while the guest keeps its own.
.PHONY: $(B)/driver/tt_accel.ko
ifeq ($(KDIR),$(GUEST_KDIR))
$(B)/driver/tt_accel.ko: $(B)/obj/stock/tt_accel.ko
	$(Q)install -C -D -m 644 $< $@
else
$(B)/driver/tt_accel.ko:
	$(call show,KBUILD)
	$(call kbuild,$(B)/obj/kbuild-kdir,$(KDIR))
	$(Q)objcopy --strip-debug $(B)/obj/kbuild-kdir/driver/tt_accel.ko $@
endif

ALL += $(B)/driver/tt_accel.ko

# These install packages first, so only their second make, of run-GOAL, can read the fragments.
SETUP_GOALS := bench check check-debug check-install check-sanitize deb debug-kernel demo lint

ifneq ($(filter-out $(SETUP_GOALS) clean,$(or $(MAKECMDGOALS),all)),)
include $(sort $(shell find $(wildcard driver firmware libtt selftests Documentation) -name build.mk))
include selftests/run.mk .ci/lint.mk
-include $(sort $(DEPS))
endif

.PHONY: all clean install run-deb shipped $(SETUP_GOALS)

$(B)/cache:
	$(Q)mkdir -p $(@D) $(CACHE) && ln -sfn $(CACHE) $@

lint: PURPOSE := lint
deb: PURPOSE := deb
check-install: PURPOSE := deb install
check-debug debug-kernel: PURPOSE := debug

$(SETUP_GOALS):
	$(Q).ci/install-packages $(if $(wildcard $(CACHE)/release),,--update) $(PURPOSE)
	$(Q)$(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc)) $(if $(filter lint,$@),-k) run-$@

all: $(ALL) | $(B)/cache

shipped: $(filter $(B)/%,$(subst :, ,$(INSTALLS))) | $(B)/cache

install: shipped
	$(Q)set -e; umask 022; top="$(DESTDIR)$(PREFIX)"; \
	for entry in $(INSTALLS); do \
		mkdir -p "$$top/$${entry%%:*}"; \
		cp -RL --remove-destination "$${entry#*:}" "$$top/$${entry%%:*}"; \
		chmod -R a+rX "$$top/$${entry%%:*}/$${entry##*/}"; \
	done; \
	for entry in $(INSTALL_LINKS); do ln -sfT "$${entry#*:}" "$$top/$${entry%%:*}"; done

# dpkg writes in the tree and beside it, and has flags of its own, so it gets a copy.
DEB_SOURCES := Documentation Kbuild Makefile .ci debian driver firmware libtt selftests uapi

run-deb:
	$(Q)mkdir -p $(B)/deb/source && cd $(B)/deb && rm -rf *.* $(addprefix source/,$(DEB_SOURCES))
	$(Q)cp -a $(DEB_SOURCES) $(B)/deb/source
	$(Q)cd $(B)/deb/source && MAKEFLAGS= CACHE='$(CACHE)' dpkg-buildpackage -b -nc -uc \
		$(if $(V),,>../build.log 2>&1 || { tail -n 40 ../build.log; false; })
	$(Q)ls $(B)/deb/*.deb

clean:
	rm -rf $(B)
