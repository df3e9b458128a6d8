#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Sets an option of the running card model, such as fault=lose-irq, from within the guest. The
# bridge takes it from the last 64 bytes of config space; card 0 is in slot 5.
set -eu

if [ $# != 2 ] || [ "${1#[0-3]}" ] || [ -z "$1" ] || [ ${#2} -gt 63 ] || [ ! -d /run/tt-vm ]; then
	echo "usage, as root in tt-vm's guest: /run/tt-vm/card-option CARD NAME=VALUE" >&2
	exit 2
fi
printf '%s\n' "$2" | dd of="/sys/bus/pci/devices/0000:00:0$((5 + $1)).0/config" bs=64 seek=3 \
	conv=notrunc,nocreat status=none
