#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Tests tt-vm with a card and a driver of their own, from a private folder with an awkward name.
# shellcheck disable=SC2016,SC2317
set -u

build=${TT_BUILD:-$PWD/build}
work=$(mktemp -d --tmpdir 'tt-vm, a test.XXXXXX')
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
umask 077
mkdir -p bin lib
cp "$build/bin/tt-vm" bin
cp -Rs "$build/lib/tt-vm" lib
ln -sf "$build/obj/selftests/vm/tests/test_card.so" lib/tt-vm/libttcard.so
cp "$build/obj/selftests/vm/tests/module/test_driver.ko" .

vm=("$work/bin/tt-vm" --deadline 120 --no-driver)

# usage: exits STATUS ARGUMENT...; leaves the streams in the files "out" and "err"
exits() {
	"${vm[@]}" "${@:2}" >out 2>err
	[ $? = "$1" ]
}

# usage: drive STATUS ACTION CARDS ARGUMENT...; true if the test driver took that many cards
drive() {
	exits "$1" --cards "$3" "${@:4}" -- sh -c \
		'insmod test_driver.ko action=$0 && ls /sys/bus/pci/drivers/test_driver' "$2" &&
		[ "$(grep -c ^0000: out)" = "$3" ]
}

# Starts a guest that sleeps; sets "pid" and "children".
start_sleeper() {
	local line

	rm -f started
	mkfifo started
	"${vm[@]}" --cards 2 -- sh -c 'echo started; sleep 600' >started 2>err &
	pid=$!
	read -r line <started
	read -ra children <"/proc/$pid/task/$pid/children"
	[ "$line" = started ] && [ ${#children[@]} = 3 ]
}

children_end() {
	for _ in {1..100}; do
		grep -qs '^State:.[^Z]' "${child_status[@]}" || return 0
		sleep 0.1
	done
	false
}

streams_and_status_pass_through() {
	head -c 3000000 /dev/urandom >in
	VALUE=$'a b\n' exits 42 -- sh -c 'cat; printf "[%s]" "$@" "$VALUE" >&2; exit 42' sh '' '*' <in &&
		cmp in out && [ "$(cat err)" = $'[][*][a b\n]' ]
}

user_has_default_limits_and_owns_the_folder() {
	exits 0 --uid 1234 -- sh -ec 'id -u; ulimit -l; grep CapEff /proc/self/status
		echo kept >made; echo lost >"/tmp/$0"; ! touch /var/tmp/"$0" 2>/dev/null' "${work##*.}" &&
		[ "$(xargs <out)" = '1234 8192 CapEff: 0000000000000000' ] && [ ! -s err ] &&
		[ "$(cat made)" = kept ] && [ -O made ] && [ ! -e "/tmp/${work##*.}" ] &&
		[ "$(stat -c %a made)" = 600 ]
}

missing_command_exits_127() {
	exits 127 -- no-such-command && grep -q no-such-command err
}

terminal_gets_a_shell() {
	echo 'tty; exit 5' | SHELL=/bin/sh script -qec 'bin/tt-vm --deadline 120 --no-driver' \
		/dev/null >out
	[ $? = 5 ] && grep -q /dev/pts/0 out
}

bad_usage_exits_2() {
	local words

	while read -ra words; do
		exits 2 "${words[@]}" -- true && [ -s err ] && [ ! -s out ] || return
	done <<-EOF
		--no-such-option
		--chip grayskull
		--chip blackhole,blackhole --cards 3
		--cards 0
		--cards 5
		--iommu maybe
		--memory 1X
		--memory 16M
		--uid -1
		--seed x
		--sim missing.so
		--sim test_driver.ko
		--card-option novalue
		--card-option unknown=1
		--card-option 1:chip=blackhole
	EOF
}

four_cards_have_dma_and_remapped_msi() {
	# Poisoning freed memory provokes the crash that preload/quarantine.c prevents.
	MALLOC_PERTURB_=165 drive 0 work 4 && [ ! -s err ]
}

dma_and_msi_work_without_iommu() {
	drive 0 work 1 --iommu off --icount
}

dma_and_msi_work_in_pass_through() {
	drive 0 work 1 --linux-option iommu=pt --linux-option intremap=off
}

write_to_read_only_page_fails() {
	drive 1 read-only 1 && grep -q 'DMA fault: write to .*read-only' err
}

unmapped_read_can_be_allowed() {
	drive 0 unmapped 1 --allow-dma-faults && grep -q 'read from 0x100000: .*not mapped' err
}

linux_warning_fails() {
	drive 1 warn 1 && grep -q 'told to warn' err && grep -q 'Linux complained.*WARNING' err
}

misspelt_module_option_fails() {
	drive 1 'work colour=red' 1 && grep -q "complained.*unknown parameter 'colour'" err
}

linux_panic_fails() {
	exits 1 -- sh -c 'echo c >/proc/sysrq-trigger' && grep -q 'Kernel panic' err
}

dead_card_is_removed_and_fails() {
	exits 1 -- sh -c 'insmod test_driver.ko action=die
		while [ -e /sys/bus/pci/devices/0000:00:05.0 ]; do sleep 0.1; done; echo removed' &&
		grep -qx removed out && grep -q 'told to die' err && grep -q 'card 0 died' err
}

guest_can_set_card_options() {
	exits 1 -- sh -c '/run/tt-vm/card-option 0 chip=blackhole && echo taken
		/run/tt-vm/card-option -1 chip=blackhole; echo $?
		/run/tt-vm/card-option 0 colour=red' &&
		[ "$(xargs <out)" = 'taken 2' ] && grep -q 'colour=red: there is no such option' err
}

files_survive_suspend() {
	exits 0 -- sh -ec 'echo devices >/sys/power/pm_test
		echo 0 >/sys/module/suspend/parameters/pm_test_delay
		echo freeze >/sys/power/state; uname >awake' && grep -qx Linux awake
}

deadline_fails() {
	timeout 120 env --block-signal=ALRM "${vm[@]}" --deadline 1 -- sleep 600 2>err
	[ $? = 1 ] && grep -q deadline err
}

no_signal_leaves_a_process() {
	local signal pid children child_status

	for signal in TERM KILL; do
		start_sleeper || return
		child_status=("${children[@]/#//proc/}")
		child_status=("${child_status[@]/%//status}")
		kill -"$signal" "$pid"
		wait "$pid" 2>/dev/null
		[ "$(kill -l $?)" = "$signal" ] && children_end || return
	done
}

tests=(
	streams_and_status_pass_through
	user_has_default_limits_and_owns_the_folder
	missing_command_exits_127
	terminal_gets_a_shell
	bad_usage_exits_2
	four_cards_have_dma_and_remapped_msi
	dma_and_msi_work_without_iommu
	dma_and_msi_work_in_pass_through
	write_to_read_only_page_fails
	unmapped_read_can_be_allowed
	linux_warning_fails
	misspelt_module_option_fails
	linux_panic_fails
	dead_card_is_removed_and_fails
	guest_can_set_card_options
	files_survive_suspend
	deadline_fails
	no_signal_leaves_a_process
)

echo "TAP version 13"
echo "1..${#tests[@]}"
status=0
for index in "${!tests[@]}"; do
	truncate -s 0 out err
	if ! "${tests[index]}"; then
		tail -n 20 out err | cut -c -200 | cat -v | sed 's/^/# /'
		printf 'not '
		status=1
	fi
	echo "ok $((index + 1)) ${tests[index]}"
done
exit $status
