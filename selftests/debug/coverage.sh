#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# usage: coverage.sh [BUILD]
#
# Prints how many of the driver's lines the last "make check-debug" ran, and lists the others in
# BUILD/coverage/missed.
set -eu

build=$(realpath "${1:-build}")
cd "$build/coverage"
for guest in guest-*; do
	ln -sf "$build"/obj/kbuild-debug/driver/*.gcno "$guest"
	# gcov misses the sources of Linux's own inline functions, which do not count.
	find "$guest" -name '*.gcda' -exec gcov --stdout {} + 2>/dev/null
done | awk -F: '
	$3 == "Source" { file = $4; ours = sub(/.*\/driver\/tt_/, "tt_", file) }
	ours && $1 ~ /[0-9#]/ && $2 + 0 {
		key = file ":" $2 + 0
		ran[key] += $1 !~ /#/
		text[key] = substr($0, length($1 $2) + 3)
	}
	END {
		for (key in ran) {
			file = substr(key, 1, index(key, ":") - 1)
			lines[file]++
			lines["~all"]++
			hit[file] += !!ran[key]
			hit["~all"] += !!ran[key]
			if (!ran[key])
				print key ":" text[key] | "sort -t: -k1,1 -k2n >missed"
		}
		for (file in lines)
			printf "%-24s %5d of %5d %5.1f%%\n", file, hit[file], lines[file],
			       100 * hit[file] / lines[file]
	}' | LC_ALL=C sort | sed 's/^~all/all /'
