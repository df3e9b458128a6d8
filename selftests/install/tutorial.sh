#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: tutorial.sh PAGE.rst
#
# Runs each "$ " line of a page in the current folder, and looks in its output for the lines that
# the page shows below it. Cycles and percentages may differ, and "..." stands for any lines.
set -u

blur() {
	sed -E 's/[0-9]{3,}|[0-9]+%/N/g; s/ +/ /g; s/^ //'
}

fail() {
	printf '%s\n' "\$ $command" "$output" "$1"
	exit 1
}

command=
ran=0
while IFS= read -r line; do
	if [[ $line == '   $ '* ]]; then
		command=${line#*$ }
		output=$(timeout 900 bash -c "$command" 2>&1 </dev/null)
		status=$?
		[[ $output == *'ended in a deadlock'* ]] && wanted=1 || wanted=0
		[ "$status" = "$wanted" ] || fail "The status is $status."
		ran=$((ran + 1))
	elif [ -z "$line" ]; then
		command=
	elif [[ -n $command && $line != *' ...' ]]; then
		blur <<<"$output" | grep -xF -- "$(blur <<<"$line")" >/dev/null ||
			fail "This is missing: $line"
	fi
done <"$1"
[ $ran -gt 0 ]
