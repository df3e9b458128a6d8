// SPDX-License-Identifier: GPL-2.0
/* The guest machine: QEMU's command line, and Linux's. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <x86intrin.h>

#include "vm.h"

static const char *args[96];
static size_t arg_count;

static void add(const char *option, const char *value)
{
	args[arg_count++] = option;
	if (value)
		args[arg_count++] = value;
}

static int inherited(int fd)
{
	fcntl(fd, F_SETFD, 0);
	return fd;
}

static const char *descriptor_path(int fd)
{
	return text("/proc/self/fd/%d", inherited(fd));
}

static void add_socket(const char *id, int fd)
{
	add("-chardev", text("socket,id=%s,fd=%d", id, inherited(fd)));
}

/* Takes the closest of a few pairs, since we may be preempted within one. */
static void sample_clocks(uint64_t *ns, uint64_t *ticks)
{
	uint64_t best = UINT64_MAX;

	for (int i = 0; i < 16; i++) {
		uint64_t before = __rdtsc(), now = monotonic_ns(), spread = __rdtsc() - before;

		if (spread < best) {
			best = spread;
			*ns = now;
			*ticks = before + spread / 2;
		}
	}
}

/* The guest's counter is the host's. On a busy host, Linux fails to calibrate it. */
static uint64_t host_tsc_khz(void)
{
	uint64_t ns[2] = {}, ticks[2] = {};

	sample_clocks(&ns[0], &ticks[0]);
	usleep(5000);
	sample_clocks(&ns[1], &ticks[1]);
	return (ticks[1] - ticks[0]) * 1000000 / (ns[1] - ns[0]);
}

static const char *linux_command_line(const struct options *options)
{
	static const char *const words[] = {
		"console=ttyS0 printk.time=1 panic=-1 oops=panic printk.devkmsg=on reboot=t",
		"firmware_class.path=/run/tt-vm/firmware",
		/* A busy host stalls the guest, which is no fault of the guest's. */
		"tsc=reliable no_timer_check rcupdate.rcu_cpu_stall_suppress=1 watchdog_thresh=60",
		/* The rest only saves time. */
		"mitigations=off init_on_alloc=0 noreplace-smp cryptomgr.notests",
		"audit=0 lsm=capability swiotlb=1024 8250.nr_uarts=1 rcupdate.rcu_expedited=1",
		"initcall_blacklist=jent_mod_init,bpf_tcp_ca_kfunc_init,amd_pstate_init",
	};
	const char *line = text("loglevel=%d tsc_early_khz=%ju", options->verbose ? 8 : 5,
				options->icount ? 1000000 : host_tsc_khz());

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		line = text("%s %s", line, words[i]);
	return text("%s%s", line, options->linux_options);
}

static void add_machine(const struct options *options, int memory)
{
	/* With a thread per CPU, QEMU drops a BAR access made during another CPU's. */
	add("-accel", "tcg,thread=single");
	/* Emulated, five-level paging and the string instructions are slow. */
	add("-cpu", "max,la57=off,erms=off,fsrm=off");
	add("-smp", options->icount ? "1" : "2");
	if (options->icount)
		add("-icount", "shift=0");
	add("-machine", text("q35,memory-backend=ram,max-ram-below-4g=%llu,%s", LOW_MEMORY,
			     "sata=off,smbus=off,smm=off,i8042=off,vmport=off"));
	add("-m", text("%juM", options->memory >> 20));
	add("-object", text("memory-backend-file,id=ram,share=on,size=%ju,mem-path=%s",
			    options->memory, descriptor_path(memory)));
	/* Unlike SeaBIOS, it leaves the BARs to Linux, which finds room for several cards. */
	add("-bios", "qboot.rom");
	add("-display", "none");
	add("-nodefaults", NULL);
	add("-no-user-config", NULL);
	add("-no-reboot", NULL);
	if (options->iommu)
		add("-device", "intel-iommu,intremap=on,aw-bits=48");
}

static void add_share(const char *tag, const char *where)
{
	add("-fsdev", text("local,id=%s,security_model=none,multidevs=remap,%s", tag, where));
	add("-device", text("virtio-9p-pci,fsdev=%s,mount_tag=%s", tag, tag));
}

/* Named by descriptor, because LD_PRELOAD cannot hold a path with spaces. */
static void load_into_qemu(const struct options *options)
{
	const char *path = text("%s/lib/tt-vm/preload.so", options->prefix);
	int fd = open(path, O_RDONLY);

	if (fd < 0)
		err(EXIT_FAILURE, "%s", path);
	setenv("LD_PRELOAD", descriptor_path(fd), 1);
	setenv("TT_VM_OWNER", text("%u", options->owner), 1);
}

void qemu_exec(const struct options *options, const struct qemu_fds *fds)
{
	add("qemu-system-x86_64", NULL);
	add_machine(options, fds->memory);
	add("-kernel", kernel_file(options, "linux"));
	add("-initrd", kernel_file(options, "initramfs"));
	add("-append", linux_command_line(options));

	add_socket("qtest", fds->qtest);
	add("-object", "qtest,id=qtest,chardev=qtest,log=none");
	add_socket("console", fds->console);
	add("-serial", "chardev:console");
	add_socket("port", fds->port);
	add("-device", "virtio-serial-pci,max_ports=2");
	add("-device", "virtserialport,chardev=port,nr=1");
	add_share(ROOT_SHARE, "path=/,readonly=on");
	add_share(CWD_SHARE, "path=.");
	for (unsigned int i = 0; i < options->cards; i++)
		add("-device", text("x-pci-proxy-dev,id=card%u,fd=%d,addr=%x", i,
				    inherited(fds->proxies[i]), FIRST_CARD_SLOT + i));

	load_into_qemu(options);
	execvp(args[0], (char **)args);
	err(EXIT_FAILURE, "cannot run %s", args[0]);
}
