// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <linux/sync_file.h>
#include <linux/udmabuf.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "helpers.h"

static uint64_t next_random(void)
{
	static uint64_t state;
	const char *seed = state ? NULL : getenv("TT_TEST_SEED") ?: "0";

	if (seed)
		state = 0x9e3779b97f4a7c15 * (2 * strtoull(seed, NULL, 0) + 1);
	state ^= state << 13;
	state ^= state >> 7;
	state ^= state << 17;
	return state;
}

uint32_t test_random(void)
{
	return next_random() >> 32;
}

uint32_t test_between(uint32_t low, uint32_t high)
{
	return low + next_random() % (high - low + 1ULL);
}

void test_randomize(void *data, size_t size)
{
	uint64_t word;

	for (; size >= sizeof(word); size -= sizeof(word), data += sizeof(word)) {
		word = next_random();
		memcpy(data, &word, sizeof(word));
	}
	word = next_random();
	memcpy(data, &word, size);
}

uint32_t test_scale(uint32_t usual, uint32_t full)
{
	return strcmp(getenv("TT_TEST_FULL") ?: "", "1") == 0 ? full : usual;
}

void *test_alloc(size_t size)
{
	/* The list keeps them reachable, for leak checkers. */
	static struct block {
		struct block *earlier;
		max_align_t data[];
	} *latest;
	struct block *block = calloc(1, sizeof(*block) + size);

	if (!block)
		errx(1, "cannot allocate %zu bytes", size);
	block->earlier = latest;
	latest = block;
	return block->data;
}

void *test_random_bytes(size_t size)
{
	void *data = test_alloc(size);

	test_randomize(data, size);
	return data;
}

char *test_format(const char *format, ...)
{
	char *text, *kept;
	va_list args;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	if (length < 0)
		err(1, "vasprintf");
	kept = memcpy(test_alloc(length + 1), text, length);
	free(text);
	return kept;
}

size_t test_mismatch(const void *a, const void *b, size_t size)
{
	size_t at = 0;

	if (!memcmp(a, b, size))
		return size;
	while (((const char *)a)[at] == ((const char *)b)[at])
		at++;
	return at;
}

size_t test_count(const char *text, const char *words)
{
	size_t times = 0;

	for (; (text = strstr(text, words)); text++)
		times++;
	return times;
}

int test_marked_line(struct tt_kernel source, const char *comment)
{
	const char *mark = test_format("/* %s */", comment);
	const char *found = memmem(source.data, source.end - source.data, mark, strlen(mark));
	int line = 1;

	if (!found)
		errx(1, "no line of %s has %s", source.path, mark);
	for (const char *c = source.data; c < found; c++)
		line += *c == '\n';
	return line;
}

void test_await_empty_card(void)
{
	int64_t deadline = tt_deadline(120000);
	struct tt_device *dev;
	int ret;

	if (tt_open(NULL, TT_OPEN_IOCTL, &dev))
		errx(1, "tt_open: %s", tt_error());

	/* A claim waits out the teardown of other clients, for ten seconds. */
	do {
		ret = tt_claim(dev, 0);
	} while (ret == -EBUSY && tt_deadline(0) < deadline && !usleep(10000));
	if (ret)
		errx(1, "the tests need the card to themselves: %s", tt_error());
	tt_close(dev);
}

uint64_t test_by_chip(uint64_t value, uint64_t on_wormhole)
{
	struct tt_device *dev;

	if (!on_wormhole)
		return value;
	if (tt_open(NULL, TT_OPEN_IOCTL, &dev))
		errx(1, "tt_open: %s", tt_error());
	if (tt_device_info(dev)->arch == DRM_TT_ARCH_WORMHOLE)
		value = on_wormhole;
	tt_close(dev);
	return value;
}

struct tt_buffer *test_buffer(struct tt_device *dev, struct tt_buffer_config config)
{
	struct tt_buffer *buffer;

	if (tt_buffer_create(dev, &config, &buffer))
		errx(1, "tt_buffer_create: %s", tt_error());
	return buffer;
}

struct tt_program *test_program(struct tt_device *dev, struct tt_program_config config)
{
	struct tt_program *program;

	if (tt_program_create(dev, &config, &program))
		errx(1, "tt_program_create: %s", tt_error());
	return program;
}

void *test_contents(struct tt_queue *queue, struct tt_buffer *buffer)
{
	size_t size = tt_buffer_info(buffer)->size;
	/* Not zeros, or a read that did nothing could pass for one of a new buffer. */
	void *data = memset(test_alloc(size), 0xa5, size);

	if (tt_read(queue, buffer, 0, data, size))
		errx(1, "tt_read: %s", tt_error());
	return data;
}

char *test_report_text(struct tt_report *report, enum tt_report_format format)
{
	char *text, *kept;
	size_t size;
	FILE *file = open_memstream(&text, &size);

	if (!file || tt_report_write(report, format, file) || fclose(file))
		errx(1, "cannot write a report: %s", tt_error());
	tt_report_destroy(report);
	kept = test_format("%s", text);
	free(text);
	return kept;
}

char *test_report(struct tt_queue *queue)
{
	struct tt_report *report;

	if (tt_report_get(queue, &report))
		errx(1, "no report: %s", tt_error());
	return test_report_text(report, TT_REPORT_TEXT);
}

char *test_live_report(struct tt_device *dev, uint32_t flags, enum tt_report_format format)
{
	struct tt_report *report;

	if (tt_report_watch(dev, flags, &report))
		errx(1, "tt_report_watch: %s", tt_error());
	return test_report_text(report, format);
}

int test_udmabuf(size_t size, void **map)
{
	int memfd = memfd_create("pages", MFD_ALLOW_SEALING), device = open("/dev/udmabuf", O_RDWR);
	struct udmabuf_create create = { .memfd = memfd, .size = size };
	int dma_buf;

	if (memfd < 0 || device < 0 || ftruncate(memfd, (off_t)size) ||
	    fcntl(memfd, F_ADD_SEALS, F_SEAL_SHRINK))
		err(1, "cannot prepare a udmabuf");
	dma_buf = ioctl(device, UDMABUF_CREATE, &create);
	*map = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, memfd, 0);
	if (dma_buf < 0 || *map == MAP_FAILED)
		err(1, "cannot create a udmabuf");
	close(device);
	close(memfd);
	return dma_buf;
}

int test_fence_status(int sync_file)
{
	struct sync_file_info info = {};

	if (ioctl(sync_file, SYNC_IOC_FILE_INFO, &info))
		err(1, "SYNC_IOC_FILE_INFO");
	return info.status;
}

static void ignore(int signal)
{
}

timer_t test_interrupt_often(void)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };
	struct itimerspec often = { { 0, 2000000 }, { 0, 2000000 } };
	struct sigaction action = { .sa_handler = ignore };
	timer_t timer;

	if (sigaction(SIGUSR1, &action, NULL) || timer_create(CLOCK_MONOTONIC, &event, &timer) ||
	    timer_settime(timer, 0, &often, NULL))
		err(1, "cannot start a timer");
	return timer;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	return remove(path);
}

/* The harness ends a test with _exit() or abort(), so a child waits to do the removing. */
void test_enter_scratch_folder(void)
{
	char *folder = test_format("%s/tt-test-XXXXXX", getenv("TMPDIR") ?: "/tmp");
	int ends[2];
	char byte;

	if (!mkdtemp(folder) || chdir(folder) || pipe(ends))
		err(1, "%s", folder);
	if (fork()) {
		close(ends[0]);
		return;
	}
	setsid();
	dup2(ends[0], STDIN_FILENO);
	close_range(STDOUT_FILENO, ~0U, 0);
	_exit(read(STDIN_FILENO, &byte, 1) || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS));
}

void test_write_file(const char *path, const void *data, size_t size)
{
	FILE *file = fopen(path, "we");

	if (!file || fwrite(data, 1, size, file) != size || fclose(file))
		err(1, "%s", path);
}

void test_write_text(const char *path, const char *text)
{
	test_write_file(path, text, strlen(text));
}

char *test_read_file(const char *path, size_t *size)
{
	FILE *file = fopen(path, "re");
	struct stat status;
	size_t length;
	char *data;

	if (!file || fstat(fileno(file), &status))
		err(1, "%s", path);
	data = test_alloc(status.st_size + 1);
	length = fread(data, 1, status.st_size, file);
	if (size)
		*size = length;
	fclose(file);
	return data;
}

void test_forbid_io_uring(void)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { sizeof(filter) / sizeof(*filter), filter };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		err(1, "cannot forbid io_uring");
}

char *test_built(const char *path)
{
	char self[PATH_MAX], *built;

	if (!realpath("/proc/self/exe", self))
		err(1, "/proc/self/exe");
	built = test_format("%s/../../%s", dirname(self), path);
	return access(built, F_OK) ? test_format("%s", strrchr(path, '/') + 1) : built;
}

struct test_output test_run_argv(const char *const *argv)
{
	int out = memfd_create("out", MFD_CLOEXEC), errors = memfd_create("err", MFD_CLOEXEC);
	posix_spawn_file_actions_t actions;
	struct test_output output;
	int status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
	errno = posix_spawnp(&pid, argv[0], &actions, NULL, (char *const *)argv, environ);
	if (errno || waitpid(pid, &status, 0) < 0)
		err(1, "%s", argv[0]);
	posix_spawn_file_actions_destroy(&actions);

	output.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	output.out = test_read_file(test_format("/proc/self/fd/%d", out), NULL);
	output.err = test_read_file(test_format("/proc/self/fd/%d", errors), NULL);
	close(out);
	close(errors);
	return output;
}
