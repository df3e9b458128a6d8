#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each checker of the debug kernel works, and its report fails the run.
set -u

build=${TT_BUILD:-$PWD/build}
verdicts=(
	'Linux complained: .*WARNING: possible circular locking'
	'Linux complained: .*BUG: sleeping function called'
	'Linux complained: .*WARNING: .*kernel/dma/debug.c'
	'Linux complained: .*UBSAN: shift-out-of-bounds'
	'Linux complained: .*BUG: KASAN: slab-out-of-bounds'
	'Linux has leaked memory'
)

output=$("$build/bin/tt-vm" --kernel debug --iommu off --no-driver --deadline 800 -- \
	insmod "$build/obj/selftests/debug/module/mistakes.ko" 2>&1 </dev/null)
status=$?

echo "TAP version 13"
echo "1..${#verdicts[@]}"
for index in "${!verdicts[@]}"; do
	if [ $status != 1 ] || ! grep -q "^tt-vm: ${verdicts[index]}" <<<"$output"; then
		echo "# status $status"
		grep '^tt-vm: ' <<<"$output" | sed 's/^/# /'
		printf 'not '
	fi
	echo "ok $((index + 1)) ${verdicts[index]}"
done
