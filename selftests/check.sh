#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: check.sh BUILD HOST_PROGRAM... -- GUEST_PROGRAM...
#
# Plans and runs "make check". Programs that want the same guest share one boot.
# Documentation/testing.rst describes the variables that it reads.
set -u
# The guest inherits it, and there root makes files for another user.
umask 022

build=$1
shift
export TT_BUILD=$PWD/$build
user=1000
sim_excused=selftests/sim-excused

# By tt-vm's options, or "host": the commands to run there, one a line.
declare -A commands
places=()

plan() {
	[ -v "commands[$1]" ] || places+=("$1")
	commands[$1]+=$2$'\n'
}

selected() {
	local word found=

	for word in ${TESTS:-}; do
		[[ /${1%.sh}/ == */"${word%.sh}"/* ]] && matched[$word]=1 && found=1
	done
	[ -z "${TESTS:-}" ] || [ -n "$found" ]
}

# Prints the program's command line, or nothing if all of it is excused.
command_for() {
	local command=$1 excused

	while [ -n "${SIM:-}" ] && read -r excused _; do
		case $excused in
		"$2") return ;;
		"$2":*) command+=" -T ${excused#*:}" ;;
		esac
	done <$sim_excused
	echo "$command"
}

# Prints tt-vm's options for each boot that a program asks for, one a line.
boots_for() {
	if [ -e "selftests/$1.vm" ]; then
		grep -v -e '^#' -e '^$' "selftests/$1.vm"
		return
	fi
	echo
	case $1 in
	*buffer* | *launch*) echo --iommu off --memory 4G --module-option allow_untranslated=1 ;;
	esac
}

plan_guest_program() {
	local name=${1#"$build"/selftests/} who="--uid $user" command options chip

	command=$(command_for "$1" "$name")
	[ -n "$command" ] || return
	[[ $name == admin/* || $name == debug/* ]] && who="--owner $user"

	while read -r options; do
		if [[ -n ${SIM:-} || $options == *--chip* ]]; then
			plan "$who${options:+ $options}" "$command"
			continue
		fi
		for chip in $CHIPS; do
			plan "$who --chip $chip${options:+ $options}" "$command"
		done
	done < <(boots_for "$name")
}

run_place() {
	local place=$1 logs=$2 list options

	mkdir -p "$logs"
	mapfile -t list <<<"${commands[$place]%$'\n'}"
	if [ "$place" = host ]; then
		PATH=$TT_BUILD/bin:$PATH selftests/run-programs.sh host "$logs" "${list[@]}"
		return
	fi

	read -ra options <<<"$place ${VM_OPTIONS:-}"
	"$build/bin/tt-vm" --deadline "${DEADLINE:-1800}" ${SIM:+--sim "$SIM"} "${options[@]}" -- \
		selftests/run-programs.sh "${place#--* "$user" }" "$logs" "${list[@]}" </dev/null &&
		return
	echo "FAIL tt-vm $place, with:" "${list[@]}"
	echo 0 1 >"$logs/tt-vm.count"
}

# A plan has tt-vm's options, or "host", at the start of a line, and then that place's commands.
read_plan() {
	local line place

	while IFS= read -r line; do
		case $line in
		'' | '#'*) ;;
		$'\t'*.sh) plan "$place" "selftests/${line#?}" ;;
		$'\t'*) plan "$place" "$build/selftests/${line#?}" ;;
		*) place=$line ;;
		esac
	done
}

[ -z "${PLAN:-}" ] || read_plan <"$PLAN"

declare -A matched
in_guest=
for program; do
	if [ "$program" = -- ]; then
		in_guest=1
	elif ! selected "$program"; then
		continue
	elif [ -n "$in_guest" ]; then
		plan_guest_program "$program"
	elif [ -z "${SIM:-}" ]; then
		plan host "$program"
	fi
done
for word in ${TESTS:-}; do
	[ -v "matched[$word]" ] || { echo "No test program or area is named $word." >&2; exit 2; }
done

rm -rf "$build/check"
mkdir "$build/check"
echo 0 0 >"$build/check/none.count"
for index in "${!places[@]}"; do
	[ "$index" -lt "${JOBS:-1}" ] || wait -n
	# A background job would otherwise ignore the terminal's interrupt.
	(trap - INT QUIT && run_place "${places[index]}" "$build/check/$index") &
done
wait

find "$build/check" -name '*.count' -exec cat {} + | awk '
	{ passed += $1; failed += $2 }
	END { print passed " passed, " failed " failed"; exit failed || !passed }'
