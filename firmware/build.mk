# SPDX-License-Identifier: GPL-2.0
#
# The firmware file is a header and several programs, each linked for its place in L1.

FW := $(B)/obj/firmware/blackhole
FW_CROSS := riscv64-unknown-elf-
FW_INCLUDES := -Ifirmware -Ifirmware/include
# Linking with the plain string picks the 32-bit libgcc.
FW_LINK_ARCH := -march=rv32im -mabi=ilp32
# Address 0 is memory here, and several kinds of command share a buffer.
FW_CFLAGS := -march=rv32im_zba_zbb -mabi=ilp32 -std=gnu11 -O2 -g -ffreestanding -Wall -Wextra \
	-Werror -fno-strict-aliasing -fno-delete-null-pointer-checks --param=min-pagesize=0 \
	-fno-tree-loop-distribute-patterns -ffunction-sections -fdata-sections $(FW_INCLUDES)
FW_HEADERS := $(wildcard $(addprefix firmware/,*.h abi/*.h hw/*.h hw/*/*.h dispatch/*.h worker/*.h \
	include/tt/profiler_send.h))
FW_PROGRAMS :=

# $(call fw_program,NAME,SOURCES,CODE_START,RAM_SIZE,STACK_SIZE,BSS_START)
# Each is optimised as a whole, since its hot paths cross its files.
define fw_program
FW_PROGRAMS += $(FW)/$1.bin
$(FW)/$1.elf: $(addprefix firmware/,$2 program.lds.S) $(FW)/string.o $(FW_HEADERS) firmware/build.mk
	$$(call show,FW)
	$$(Q)$(FW_CROSS)cpp -P -x assembler-with-cpp $(FW_INCLUDES) -DCODE_START='($3)' \
		-DRAM_SIZE=PRIVATE_RAM_$4 -DSTACK_SIZE=$5 -DBSS_START='($6)' \
		firmware/program.lds.S -o $(FW)/$1.lds
	$$(Q)$(FW_CROSS)gcc $(FW_CFLAGS) -flto -flto-partition=one -nostdlib -Wl,--gc-sections \
		-Wl,--no-warn-rwx-segments -T $(FW)/$1.lds -o $$@ $(addprefix firmware/,$2) \
		$(FW)/string.o $$$$($(FW_CROSS)gcc $(FW_LINK_ARCH) -print-libgcc-file-name)
endef

# $(call fw_service,NAME,SOURCES,CODE_START,RAM_SIZE)
fw_service = $(call fw_program,$1,$(addprefix dispatch/,start.S service.c $2),$3,$4,512,PRIVATE_RAM_BASE)

$(eval $(call fw_service,loader,loader.c,0,LARGE))
$(eval $(call fw_service,boot,boot.c,FILE_BASE + PART_BOOT,LARGE))
$(eval $(call fw_service,relay,link.c relay.c,FILE_BASE + PART_RELAY,SMALL))
$(eval $(call fw_service,prefetch,link.c prefetch.c,FILE_BASE + PART_PREFETCH,SMALL))
$(eval $(call fw_service,complete,link.c complete.c,FILE_BASE + PART_COMPLETE,LARGE))
$(eval $(call fw_service,copier,link.c copier.c,FILE_BASE + PART_COPIER,SMALL))
$(eval $(call fw_service,mover,link.c cursor.c mover.c,FILE_BASE + PART_MOVER,LARGE))
$(eval $(call fw_service,dispatcher,link.c dispatcher.c queue.c launch.c tiles.c stage.c image.c \
	feed.c reset.c,FILE_BASE + PART_DISPATCHER,LARGE))
# The first KiB of a worker core's private RAM is the kernel's.
$(eval $(call fw_program,worker,$(patsubst firmware/%,%,firmware/worker/start.S \
	$(wildcard firmware/worker/*.c)),0,SMALL,2048,PRIVATE_RAM_BASE + 1024))

# The compiler calls these after it has optimised the program, so they stay out of that.
$(FW)/string.o: firmware/string.c $(FW_HEADERS)
	$(call show,FW)
	$(Q)$(FW_CROSS)gcc $(FW_CFLAGS) -c -o $@ $<

$(FW)/%.bin: $(FW)/%.elf
	$(Q)$(FW_CROSS)objcopy -O binary -j .text $< $@

$(FW)/file.elf: firmware/header.c firmware/file.S firmware/file.lds $(FW_PROGRAMS)
	$(call show,FW)
	$(Q)$(FW_CROSS)gcc $(FW_CFLAGS) -Wa,-I$(FW) -nostdlib -T firmware/file.lds -o $@ \
		firmware/header.c firmware/file.S

$(B)/firmware/tt_accel/blackhole.bin: $(FW)/file.bin
	$(call show,COPY)
	$(Q)cp $< $@

ALL += $(B)/firmware/tt_accel/blackhole.bin
$(eval $(call install,lib/firmware/tt_accel,$(B)/firmware/tt_accel/blackhole.bin))
$(eval $(call tidy,$(wildcard firmware/*.c firmware/dispatch/*.c firmware/worker/*.c),\
	$(TIDY_RISCV) $(FW_INCLUDES)))
