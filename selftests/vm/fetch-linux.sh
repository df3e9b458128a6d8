#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# usage: fetch-linux.sh DIR
#
# Unpacks one part of Debian's Linux into DIR, whose last component names the part:
#
#   headers	build/, to build modules against
#   stock	vmlinux and the modules that a guest needs, uncompressed
#   source	linux.tar.xz, with the kselftest framework and checkpatch taken out of it
#   debug	bzImage and build/, compiled from the source with debug.config; needs "source"
#
# Nothing is installed, since that would add a kernel to the machine's boot menu.
set -eu

series=6.12
cache=$(dirname "$1")
part=$(basename "$1")
debug_config=$(realpath "$(dirname "$0")/debug.config")

unpack() {
	# As root, apt would hand the download to a user who cannot write here.
	apt-get -qq -o APT::Sandbox::User=root download "$@"
	for deb in *.deb; do
		dpkg -x "$deb" root
		rm "$deb"
	done
}

dependencies() {
	apt-cache depends "$1" | sed -n "s/^ *Depends: \($2.*\)/\1/p"
}

# Headers and image must match, however much later the second is fetched.
release() {
	[ -s "$cache/release" ] ||
		dependencies linux-image-$series-amd64 linux-image- |
		sed 's/^linux-image-//' >"$cache/release"
	grep . "$cache/release" && return
	echo "apt knows no linux-image-$series-amd64: is Debian 12's security suite enabled?" >&2
	exit 1
}

fetch_headers() {
	release=$(release)
	# shellcheck disable=SC2046
	unpack "linux-headers-$release" $(dependencies "linux-headers-$release" linux-)
	ln -s "root/usr/src/linux-headers-$release" build
	sed -i "s|/usr/src/|$cache/headers/root/usr/src/|" build/Makefile
}

fetch_stock() {
	release=$(release)
	unpack "linux-image-$release"

	# QEMU enters an ELF image directly, which spares the guest seconds of decompression.
	image=root/boot/vmlinuz-$release
	start=$((($(od -An -tu1 -j497 -N1 "$image") + 1) * 512 + $(od -An -tu4 -j584 -N4 "$image")))
	size=$(($(od -An -tu4 -j588 -N4 "$image") - 4))
	tail -c +$((start + 1)) "$image" | head -c $size | zstd -d >vmlinux

	[ -d root/lib ] || ln -s usr/lib root/lib
	/sbin/depmod -b root "$release"
	mkdir modules
	/sbin/modprobe -C /dev/null -d root -S "$release" --show-depends -a \
		9pnet_virtio 9p overlay drm_shmem_helper |
		awk '$1 == "insmod" && !seen[$2]++ { print $2 }' >needed
	# The names sort in loading order. Without signature and BTF they load much sooner.
	order=10
	while read -r module; do
		name=modules/$order-$(basename "$module" .xz)
		xz -dc "$module" >"$name"
		objcopy -R .BTF -R .BTF.base "$name"
		order=$((order + 1))
	done <needed
	cp "root/boot/config-$release" config
	rm -r root needed
}

fetch_source() {
	unpack linux-source-$series
	mv root/usr/src/linux-source-$series.tar.xz linux.tar.xz
	rm -r root
	tar -xf linux.tar.xz -I 'xz -T0' --strip-components=1 --wildcards --no-wildcards-match-slash \
		'*/tools/testing/selftests/kselftest*' '*/tools/testing/selftests/run_kselftest.sh' \
		'*/scripts/checkpatch.pl' '*/scripts/spelling.txt' '*/scripts/kernel-doc' \
		'*/scripts/const_structs.checkpatch' '*/scripts/spdxcheck.py' '*/.clang-format' \
		'*/LICENSES' '*/Documentation/sphinx'
}

fetch_debug() {
	cp "$debug_config" wanted
	mkdir linux modules
	tar -xf "$cache/source/linux.tar.xz" -I 'xz -T0' --strip-components=1 -C linux
	unset MAKEFLAGS MAKELEVEL
	make -s -C linux tinyconfig
	cat wanted >>linux/.config
	make -s -C linux olddefconfig 2>/dev/null
	if grep '^CONFIG.*=[^n]' wanted | grep -vxFf linux/.config >&2; then
		echo "These options of $debug_config did not take effect." >&2
		exit 1
	fi
	# With KASAN, Linux 6.12 crashes if it is entered as an ELF image.
	make -s -C linux -j"${KERNEL_JOBS:-$(nproc)}" bzImage modules
	cp linux/arch/x86/boot/bzImage linux/vmlinux .
	(cd linux && srctree=. SRCARCH=x86 CC=gcc HOSTCC=gcc KCONFIG_CONFIG=.config \
		scripts/package/install-extmod-build "$PWD/../build")
	cp linux/.config build
	rm -r linux
}

mkdir -p "$cache"
exec 9>"$cache/$part.lock"
flock 9
if [ -e "$cache/$part/done" ] && { [ "$part" != debug ] || cmp -s "$debug_config" "$1/wanted"; }; then
	[ "$part" != debug ] || touch "$1/done"
	exit
fi

rm -rf "$cache/$part.new" "${cache:?}/$part"
mkdir "$cache/$part.new"
cd "$cache/$part.new"
"fetch_$part"
touch "done"
mv "$cache/$part.new" "$cache/$part"
