/* SPDX-License-Identifier: GPL-2.0 */
/* Fixtures and checks for tests that go through libtt. */
#ifndef TT_TEST_H
#define TT_TEST_H

#include <errno.h>
#include <kselftest_harness.h>
#include <tt/tt.h>

#include "helpers.h"

/* Seconds for each test. A simulated card in a busy emulator needs more than Linux's 30. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 180

/* Stop the test, with libtt's message, if a call gives a negative errno. */
#define ASSERT_OK(call) do {								\
	int ok_ = (call);								\
											\
	ASSERT_LE(0, ok_)								\
		TH_LOG("%s: %s", #call, tt_error());					\
} while (0)

/* Expect a call to give @error, with a message that holds @words. */
#define EXPECT_ERROR(error, words, call) do {						\
	int error_ = (call);								\
											\
	EXPECT_EQ(error, error_)							\
		TH_LOG("%s: %s", #call, error_ < 0 ? tt_error() : "it succeeded");	\
	if (error_ < 0)									\
		EXPECT_CONTAINS(tt_error(), words);					\
} while (0)

#define EXPECT_CONTAINS(text, words) do {						\
	const char *text_ = (text), *words_ = (words);					\
											\
	EXPECT_TRUE(!!strstr(text_, words_))						\
		TH_LOG("no \"%s\" in: %s", words_, text_);				\
} while (0)

/* Stop the test at the first byte that differs. */
#define ASSERT_SAME(expected, got, size) do {						\
	const uint8_t *expected_ = (const void *)(expected), *got_ = (const void *)(got); \
	size_t size_ = (size), at_ = test_mismatch(expected_, got_, size_);		\
											\
	ASSERT_EQ(size_, at_)								\
		TH_LOG("byte %zu of %s is %#x, not %#x", at_, #got, got_[at_], expected_[at_]); \
} while (0)

/* Run each of a fixture's tests over io_uring and over ioctls, by variant->flags. */
#define TT_TRANSPORT_VARIANTS(name)							\
	FIXTURE_VARIANT(name) {								\
		uint32_t flags;								\
	};										\
	FIXTURE_VARIANT_ADD(name, io_uring) { TT_OPEN_IO_URING };			\
	FIXTURE_VARIANT_ADD(name, ioctl) { TT_OPEN_IOCTL };				\
	struct tt_device

/*
 * A fixture whose tests each run twice, over io_uring and over ioctls, with self->dev,
 * self->queue and self->batch. variant->flags opens another device in the same way. Without a
 * card, every test fails.
 */
#define TT_FIXTURE(name)								\
	FIXTURE(name) {									\
		struct tt_device *dev;							\
		struct tt_queue *queue;							\
		struct tt_batch *batch;							\
	};										\
	TT_TRANSPORT_VARIANTS(name);							\
	FIXTURE_SETUP(name)								\
	{										\
		test_await_empty_card();						\
		ASSERT_OK(tt_open(NULL, variant->flags, &self->dev));			\
		ASSERT_OK(tt_queue_create(self->dev, NULL, &self->queue));		\
		ASSERT_OK(tt_batch_create(self->dev, &self->batch));			\
	}										\
	FIXTURE_TEARDOWN(name)								\
	{										\
		tt_close(self->dev);							\
	}										\
	struct tt_device

#endif
