#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# usage, as root in a guest with two cards and no driver: guest.sh MODULE PACKAGE...
#
# Installs the packages over a throwaway copy of the host's files, loads the module with their
# firmware, and runs ./gelu with nothing in the environment to find libtt by.
set -eu

[ -d /run/tt-vm ]
root=/run/root
mkdir $root /run/upper /run/work
mount -t overlay -o lowerdir=/,upperdir=/run/upper,workdir=/run/work overlay $root
for folder in /dev /proc /sys "$PWD"; do
	mount --bind "$folder" "$root$folder"
done
# With a Linux in sight, DKMS would build for it, which takes the guest far too long.
for folder in /boot /usr/lib/modules; do
	mkdir -p $root$folder
	mount -t tmpfs tmpfs $root$folder
done

inside() {
	chroot $root env -i -C "$PWD" PATH=/usr/bin:/usr/sbin "$@"
}

module=$1
shift
inside dpkg --no-triggers --install "$@"
inside dkms status | grep '^tt-accel/.*: added$'

printf %s $root/lib/firmware >/sys/module/firmware_class/parameters/path
insmod "$module" timeout_ms=120000 boot_timeout_ms=20000
inside ttctl info

# As in a Slurm job that was given the second card: the first is in sight, but barred.
mkdir /run/devices
mount -t cgroup -o devices cgroup /run/devices
mkdir /run/devices/job
echo "c $(cat /sys/class/accel/accel0/dev) rwm" >/run/devices/job/devices.deny
echo $$ >/run/devices/job/cgroup.procs
inside ./gelu

# As in a job that asked for none.
echo "c $(cat /sys/class/accel/accel1/dev) rwm" >/run/devices/job/devices.deny
inside ./gelu 2>&1 | grep 'cgroup allows no card'
