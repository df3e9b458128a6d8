/* SPDX-License-Identifier: GPL-2.0 */
/* Helpers that need no harness. Each ends the test, with a message, if it cannot do its job. */
#ifndef TT_TEST_HELPERS_H
#define TT_TEST_HELPERS_H

#include <time.h>
#include <tt/tt.h>

/* Seeded numbers: the same in every run of a test, unless TT_TEST_SEED is set. */
uint32_t test_random(void);
uint32_t test_between(uint32_t low, uint32_t high);
void test_randomize(void *data, size_t size);

/* How much to do: @full with TT_TEST_FULL=1. */
uint32_t test_scale(uint32_t usual, uint32_t full);

/* Zeroed or random memory, which lasts until the test ends. */
void *test_alloc(size_t size);
void *test_random_bytes(size_t size);
char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The offset of the first byte that differs, or @size. */
size_t test_mismatch(const void *a, const void *b, size_t size);
size_t test_count(const char *text, const char *words);
/* The number of the line of an embedded source file that has @comment. */
int test_marked_line(struct tt_kernel source, const char *comment);

/* Wait until earlier tests have left nothing on the card, so that memory is placed as ever. */
void test_await_empty_card(void);
/* What to expect of this card, such as an output's hash. Wormhole's is 0 where it is the same. */
uint64_t test_by_chip(uint64_t value, uint64_t on_wormhole);
struct tt_buffer *test_buffer(struct tt_device *dev, struct tt_buffer_config config);
struct tt_program *test_program(struct tt_device *dev, struct tt_program_config config);
/* A copy of a whole buffer. */
void *test_contents(struct tt_queue *queue, struct tt_buffer *buffer);
/* A report as text, which destroys it; that of a queue's last failure; and the tiles now. */
char *test_report_text(struct tt_report *report, enum tt_report_format format);
char *test_report(struct tt_queue *queue);
char *test_live_report(struct tt_device *dev, uint32_t flags, enum tt_report_format format);

/* Returns a dma-buf that no card made. Its pages stay at @map, whatever becomes of it. */
int test_udmabuf(size_t size, void **map);
/* 0 while the fence is pending, and then 1 or its error. */
int test_fence_status(int sync_file);

/* Interrupt this process's system calls with a signal, until timer_delete(). */
timer_t test_interrupt_often(void);

/* For this process and its children, as Docker's default profile does. */
void test_forbid_io_uring(void);

/* Make a new folder the current one, until the test ends and removes it. */
void test_enter_scratch_folder(void);
void test_write_file(const char *path, const void *data, size_t size);
void test_write_text(const char *path, const char *text);
/* A NUL follows the bytes. @size may be NULL. */
char *test_read_file(const char *path, size_t *size);
/* Find a file of the build, such as "bin/ttctl"; if the tests are installed, a tool on the PATH. */
char *test_built(const char *path);

struct test_output {
	int status;
	char *out;
	char *err;
};

struct test_output test_run_argv(const char *const *argv);

/* Run a program, without a shell, and collect what it prints. */
#define test_run(...) test_run_argv((const char *const[]){ __VA_ARGS__, NULL })

#endif
