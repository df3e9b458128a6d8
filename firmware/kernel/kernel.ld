/* SPDX-License-Identifier: MIT */
/*
 * A kernel's image. Code reaches everything relative to its own address. The base is far from
 * zero, or the linker would shorten some of those references to absolute ones.
 */
PHDRS
{
	image PT_LOAD;
	variables PT_LOAD;
}

ENTRY(tt_image)

SECTIONS
{
	. = 0x10000000;

	.text : {
		tt_image = .;
		*(.text.tt_prepare)
		*(.text.tt_entry)
		EXCLUDE_FILE(*libgcc.a:*) *(.text .text.*)
		tt_libgcc = .;
		*(.text .text.*)
		tt_libgcc_end = .;
	} :image

	.rodata : { *(.rodata .rodata.* .srodata .srodata.*) }

	/* The loader fills this, in a checked kernel. */
	.tt_check : { *(.tt_check) }

	/* tt-cc fills this with a struct tt_kernel_pointer for each pointer in the data. */
	.pointers : ALIGN(4) {
		tt_pointers = .;
		. += tt_pointers_size;
		tt_pointers_end = .;
		LONG(0)
	}

	/* The image ends with the variables' first values. The variables themselves follow it. */
	. = ALIGN(16);
	tt_data_initial = .;
	. += SIZEOF(.data);

	.data ALIGN(ALIGNOF(.data)) : AT(tt_data_initial) {
		tt_data = .;
		*(.data .data.* .sdata .sdata.*)
		. = ALIGN(16);
		tt_data_end = .;
	} :variables

	.bss : ALIGN(16) {
		tt_bss = .;
		*(.sbss .sbss.* .bss .bss.* COMMON)
		. = ALIGN(16);
		tt_bss_end = .;
		/* A stack, for a kernel that private RAM may be too small for. */
		. += tt_stack_size;
		tt_stack_top = .;
	}

	.note.tt_accel 0 (INFO) : { *(.note.tt_accel) *(.note.gnu.build-id) } :NONE

	/* Text that only the host reads. Code uses an offset in it as a number. */
	.tt_names 0 (INFO) : { *(.tt_names) }

	/DISCARD/ : { *(.eh_frame .comment .riscv.attributes) }
}
