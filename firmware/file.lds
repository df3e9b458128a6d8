/* SPDX-License-Identifier: MIT */
/* The firmware file: the header, and then the parts from PART_LOADER on. */
ENTRY(header)

SECTIONS
{
	.text 0 : {
		*(.header)
		. = ABSOLUTE(parts_offset);
		*(.parts)
	}
}
