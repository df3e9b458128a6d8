#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Count a submit's BAR accesses, as the difference between the model's counts for two guests.
# All the submits fit in the ring: one that finds it full writes nothing.

set -eu

bin=${1:?usage: mmio.sh BIN_FOLDER}
few=1
more=500

counts()
{
	output=$("$bin/tt-vm" --uid 1000 --icount --deadline 120 --card-option statistics=1 -- \
		"$bin/tt-scale" "$1" --size "$2" submits 2>&1 </dev/null) || {
		echo "$output" >&2
		exit 1
	}
	echo "$output" | sed -n 's/^card: .*host-reads \([0-9]*\), host-writes \([0-9]*\).*/\1 \2/p'
}

for interface in --io-uring --ioctl; do
	before=$(counts $interface $few)
	after=$(counts $interface $((few + more)))
	# How often the driver polls while the card starts differs a little between guests.
	echo "$before $after" | awk -v interface="${interface#--}" -v submits=$more '{
		reads = ($3 - $1) / submits
		writes = ($4 - $2) / submits
		printf "a submit by %s: %.2f MMIO reads, %.2f writes\n", interface, reads, writes
		exit NF != 4 || reads > 0.1 || writes < 0.9 || writes > 1.1
	}'
done
