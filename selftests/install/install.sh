#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: install.sh CACHE
#
# An ordinary user builds the packages from git's files and runs "make install". With the checkout
# deleted, both must then serve for the tutorial. Nothing is installed on this machine.
set -u

cache=$(realpath "$1")
release=$(cat "$cache/release")
home=$(mktemp -d /tmp/tt-install.XXXXXX) || exit
trap 'rm -rf "$home"' EXIT
root=$home/unpacked
become=()
[ "$(id -u)" = 0 ] && become=(setpriv --reuid nobody --regid nogroup --clear-groups)

as_user() {
	"${become[@]}" env -i HOME="$home" PATH=/usr/bin:/usr/sbin LC_ALL=C.UTF-8 "$@"
}

# Runs a function, and shows its output only if it fails.
check() {
	local log=$home/$1.log start=$SECONDS status

	(set -e; "$1") >"$log" 2>&1 </dev/null
	status=$?
	[ $status = 0 ] || cat "$log"
	printf '%-4s install/%s, %d s\n' "$([ $status = 0 ] && echo ok || echo FAIL)" "$1" \
		$((SECONDS - start)) | tee -a "$home/results"
}

# The user also gets what a first build would fetch.
make_checkout() {
	local own=$home/.cache/tt_accel

	mkdir -p "$home/checkout" "$own" &&
		git -c safe.directory="$PWD" ls-files -z | cpio --quiet -0pd "$home/checkout" &&
		cp -a "$cache"/{release,headers,stock} "$own" &&
		sed -i "s|[^ ]*/headers/root/|$own/headers/root/|" "$own/headers/build/Makefile" &&
		cp Documentation/tutorial.rst selftests/install/{guest,tutorial}.sh "$home" &&
		{ [ ${#become[@]} = 0 ] || chown -R nobody:nogroup "$home"; }
}

make_deb() {
	as_user make -C checkout deb
	as_user mkdir packages
	as_user cp checkout/build/deb/*.{deb,changes,buildinfo} packages
	for package in packages/*.deb; do
		[[ $package == *-dbgsym_* ]] || as_user dpkg -x "$package" "$root"
	done
	as_user sed -i "s|^prefix=/usr$|prefix=$root/usr|" "$root"/usr/lib/*/pkgconfig/libtt.pc
}

# This uses the packages' copy of the tree, so as not to compile everything again.
make_install() {
	as_user make -C checkout/build/deb/source install PREFIX="$home/.local"
	as_user make -C checkout/build/deb/source install PREFIX=/opt/tt DESTDIR="$home/staged files"
	diff -r --no-dereference .local 'staged files/opt/tt'
	[ -z "$(find .local -type l -lname '/*')" ]
}

# usage: follow_tutorial FOLDER BIN VARIABLE=VALUE...
follow_tutorial() {
	as_user mkdir "$1"
	as_user env -C "$1" PATH="$2:/usr/bin" "${@:3}" ../tutorial.sh ../tutorial.rst
}

tutorial_from_prefix() {
	follow_tutorial with-prefix "$home/.local/bin" PKG_CONFIG_PATH="$home/.local/lib/pkgconfig"
}

tutorial_from_packages() {
	local lib=$root/usr/lib/x86_64-linux-gnu

	follow_tutorial with-packages "$root/usr/bin" PKG_CONFIG_PATH="$lib/pkgconfig" \
		LIBRARY_PATH="$lib" LD_LIBRARY_PATH="$lib"
}

library_has_a_soname_and_versions() {
	local library=$root/usr/lib/x86_64-linux-gnu/libtt.so

	readelf -d "$library" | grep 'SONAME.*\[libtt.so.0\]'
	nm -D --defined-only "$library" >symbols
	grep ' tt_open@@LIBTT_0$' symbols
	[ "$(grep -cvE ' (tt_\w+@@?)?LIBTT_[0-9.]+$' symbols)" = 0 ]
}

lintian_finds_no_error() {
	as_user lintian --fail-on error packages/*.changes
}

dkms_builds_the_driver() {
	as_user mkdir dkms
	as_user dkms build "tt-accel/$(dpkg-deb -f packages/tt-accel-dkms_*.deb Version)" \
		-k "$release" --sourcetree "$root/usr/src" --dkmstree "$home/dkms" \
		--kernelsourcedir "$home/.cache/tt_accel/headers/build"
}

packages_install_in_the_guest() {
	as_user cp dkms/tt-accel/*/"$release"/*/module/tt_accel.ko with-packages
	as_user cp packages/{libtt0,libtt-dev,tt-accel-dkms,tt-accel-tools}_*.deb with-packages
	cd with-packages
	as_user "$root/usr/bin/tt-vm" --deadline 1200 --cards 2 --no-driver -- \
		../guest.sh tt_accel.ko ./*.deb
}

make_checkout || exit
cd "$home" || exit
check make_deb
check make_install
rm -rf checkout
if ! grep -q ^FAIL results; then
	check library_has_a_soname_and_versions
	check dkms_builds_the_driver
	rm -rf .cache
	{
		check lintian_finds_no_error
		check tutorial_from_prefix
	} &
	check tutorial_from_packages
	check packages_install_in_the_guest
	wait
fi
echo "$(grep -c ^ok results) passed, $(grep -c ^FAIL results) failed"
[ "$(grep -c ^ok results)" = 8 ]
