#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# usage, from the top of the tree: store.sh NAME
#
# Makes the files of the test selftests/stored/NAME.c with this tree's tools. Once they have been
# released, they stay as they are.
set -eu

folder=$PWD/selftests/stored/$1
test=build/selftests/stored/$1
# The kernels' debugging information names this folder, and not the maintainer's.
work=$(mktemp -d /tmp/stored.XXXXXX)
trap 'rm -rf "$work" build/stored' EXIT

make install PREFIX="$work"
cp selftests/stored/kernels/stored.c "$work"
mkdir -p "$folder" build/stored
for core in brisc ncrisc compute; do
	env -C "$work" bin/tt-cc -q --with-check --core $core -o "$folder/$core.elf" stored.c
done

touch "$folder/profile"
make "$test"
TT_PROFILE_DIR=build/stored build/bin/tt-vm --deadline 600 --uid 1000 -- \
	"$test" -r stored.io_uring.program_computes
# The test opens the card more than once, and only one of the files has a launch.
cp "$(grep -l whole build/stored/*)" "$folder/profile"
