# SPDX-License-Identifier: GPL-2.0
#
# The firmware file is a header and several programs, each linked for its place in L1.

FW_CROSS := riscv64-unknown-elf-
FW_CHIPS := blackhole wormhole
FW_CHIP_blackhole := -DTT_CHIP=0xb140
FW_CHIP_wormhole := -DTT_CHIP=0x401e
FW_ARCH_blackhole := -march=rv32im_zba_zbb
FW_ARCH_wormhole := -march=rv32im
# Linking with the plain string picks the 32-bit libgcc.
FW_LINK_ARCH := -march=rv32im -mabi=ilp32
FW_HEADERS := $(wildcard $(addprefix firmware/,*.h abi/*.h hw/*.h hw/*/*.h dispatch/*.h worker/*.h \
	include/tt/profiler_send.h))

# $(call fw_includes,CHIP) and $(call fw_cflags,CHIP)
fw_includes = -Ifirmware -Ifirmware/include $(FW_CHIP_$1)
# Address 0 is memory here, and several kinds of command share a buffer.
fw_cflags = $(FW_ARCH_$1) -mabi=ilp32 -std=gnu11 -O2 -g -ffreestanding -Wall -Wextra \
	-Werror -fno-strict-aliasing -fno-delete-null-pointer-checks --param=min-pagesize=0 \
	-fno-tree-loop-distribute-patterns -ffunction-sections -fdata-sections $(fw_includes)
fw_folder = $(B)/obj/firmware/$1

# $(call fw_program,CHIP,NAME,SOURCES,CODE_START,RAM_SIZE,STACK_SIZE,BSS_START)
# Each is optimised as a whole, since its hot paths cross its files.
define fw_program
$(fw_folder)/file.elf: $(fw_folder)/$2.bin
$(fw_folder)/$2.elf: $(addprefix firmware/,$3 program.lds.S) $(fw_folder)/string.o $(FW_HEADERS) \
		firmware/build.mk
	$$(call show,FW)
	$$(Q)$(FW_CROSS)cpp -P -x assembler-with-cpp $(fw_includes) -DCODE_START='($4)' \
		-DRAM_SIZE='($5)' -DSTACK_SIZE=$6 -DBSS_START='($7)' \
		firmware/program.lds.S -o $$(@:.elf=.lds)
	$$(Q)$(FW_CROSS)gcc $(fw_cflags) -flto -flto-partition=one -nostdlib -Wl,--gc-sections \
		-Wl,--no-warn-rwx-segments -T $$(@:.elf=.lds) -o $$@ $(addprefix firmware/,$3) \
		$$(@D)/string.o $$$$($(FW_CROSS)gcc $(FW_LINK_ARCH) -print-libgcc-file-name)

endef

# $(call fw_service,CHIP,NAME,SOURCES,CODE_START,RAM_SIZE,STACK_SIZE)
fw_service = $(call fw_program,$1,$2,$(addprefix dispatch/,start.S service.c \
	$3),$4,PRIVATE_RAM_$5,$6,PRIVATE_RAM_BASE)

define fw_chip
$(call fw_service,$1,loader,loader.c,0,LARGE,512)
$(call fw_service,$1,boot,boot.c,FILE_BASE + PART_BOOT,LARGE,512)
$(call fw_service,$1,relay,relay.c,FILE_BASE + PART_RELAY,SMALL,512)
$(call fw_service,$1,sequencer,link.c sequencer.c,FILE_BASE + PART_SEQUENCER,SMALL,512)
$(call fw_service,$1,prefetch,link.c prefetch.c,FILE_BASE + PART_PREFETCH,SMALL,512)
$(call fw_service,$1,complete,link.c complete.c,FILE_BASE + PART_COMPLETE,LARGE,512)
$(call fw_service,$1,copier,link.c copier.c,FILE_BASE + PART_COPIER,SMALL,512)
$(call fw_service,$1,mover,link.c cursor.c mover.c,FILE_BASE + PART_MOVER,LARGE,512)
$(call fw_service,$1,feeder,link.c feeder.c,FILE_BASE + PART_FEEDER,LARGE,512)
$(call fw_service,$1,dispatcher,link.c dispatcher.c queue.c launch.c tiles.c stage.c image.c \
	feed.c reset.c,FILE_BASE + PART_DISPATCHER,LARGE,512)
# A worker's variables have the part of private RAM that abi/kernel.h leaves them.
$(call fw_program,$1,worker,$(patsubst firmware/%,%,firmware/worker/start.S \
	$(wildcard firmware/worker/*.c)),0,1024 + 384,0,PRIVATE_RAM_BASE + 1024)

# The compiler calls these after it has optimised the program, so they stay out of that.
$(fw_folder)/string.o: firmware/string.c $(FW_HEADERS)
	$$(call show,FW)
	$$(Q)$(FW_CROSS)gcc $(fw_cflags) -c -o $$@ $$<

$(fw_folder)/file.elf: firmware/header.c firmware/file.S firmware/file.lds
	$$(call show,FW)
	$$(Q)$(FW_CROSS)gcc $(fw_cflags) -Wa,-I$$(@D) -nostdlib -T firmware/file.lds -o $$@ \
		firmware/header.c firmware/file.S

$(B)/firmware/tt_accel/$1.bin: $(fw_folder)/file.bin
	$$(call show,COPY)
	$$(Q)cp $$< $$@

ALL += $(B)/firmware/tt_accel/$1.bin
$(call install,lib/firmware/tt_accel,$(B)/firmware/tt_accel/$1.bin)
endef

$(B)/obj/firmware/%.bin: $(B)/obj/firmware/%.elf
	$(Q)$(FW_CROSS)objcopy -O binary -j .text $< $@

$(foreach chip,$(FW_CHIPS),$(eval $(call fw_chip,$(chip))))

# The chips share all but hw/, so each is read by half of the programs.
$(eval $(call tidy,$(wildcard firmware/*.c firmware/dispatch/*.c),\
	$(TIDY_RISCV) $(call fw_includes,wormhole)))
$(eval $(call tidy,$(wildcard firmware/worker/*.c),$(TIDY_RISCV) $(call fw_includes,blackhole)))
