#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# usage: run-programs.sh LABEL LOGS 'PROGRAM [ARGUMENT]...'...
#
# Runs test programs, keeps the TAP of each as LOGS/N.tap and its counts as LOGS/N.count, and
# prints a line for each, after the output of its failed cases.
set -u

label=$1
logs=$2
shift 2

# A skip is a failure, and so is an "expected" one, which a case that exits with 2 passes for. So is
# a program that breaks its plan, or fails with no case to show for it.
judge() {
	awk -v name="$1" -v status="$2" -v seconds="$3" -v count="$4" '
		/^1\.\.[0-9]+/ { plan = substr($1, 4) + 0; next }
		/^ok / && !/# (SKIP|XFAIL|XPASS)/ { passed++; detail = ""; next }
		/^(not )?ok / { failed++; report = report detail $0 "\n"; detail = ""; next }
		{ detail = detail $0 "\n" }
		END {
			if (!plan || passed + failed != plan || (status && !failed)) {
				report = report detail "ran " passed + failed " of " plan + 0 \
					 " cases, and ended with status " status "\n"
				failed++
			}
			print passed + 0, failed + 0 >count
			printf "%s%-4s %s: %d of %d, %d s\n", report, failed ? "FAIL" : "ok", name,
			       passed, passed + failed, seconds
		}'
}

number=0
for command; do
	number=$((number + 1))
	program=${command%% *}
	start=$(date +%s)
	# shellcheck disable=SC2086
	timeout -k 5 "${TEST_TIMEOUT:-900}" $command </dev/null >"$logs/$number.tap" 2>&1
	status=$?
	judge "${program#*selftests/} ($label)" $status $(($(date +%s) - start)) \
		"$logs/$number.count" <"$logs/$number.tap"
done
