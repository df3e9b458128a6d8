/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests and their RV32 programs agree on. */
#ifndef CARD_TEST_LAYOUT_H
#define CARD_TEST_LAYOUT_H

/* Where the programs are linked. */
#define CODE 0x1000

/* A program finds eight arguments in a0 to a7, and leaves s0 to s3 as its results. */
#define ARGS 0x20000
#define RESULTS 0x20020
#define DONE 0x20030

#define FLAG 0x20100
#define ATOMIC_RETURN 0x20200
#define SOURCE 0x30000
#define TARGET 0x40000

#define XY(x, y) ((x) | (y) << 6)

#define RAM 0xffb00000
#define SOFT_RESET 0xffb121b0
#define CLOCK 0xffb121f0
#define NIU0 0xffb20000
#define NIU1 0xffb30000
#define STREAM0 0xffb40000

#define NIU_ATOMIC_RESPONSES 0x200
#define NIU_WRITE_ACKS 0x204
#define NIU_READ_RESPONSES 0x208
#define NIU_POSTED_SENT 0x22c
#define NIU_OUTSTANDING 0x240
#define NIU_OUTGOING 0x280

#define CTRL_READ 0x2090
#define CTRL_WRITE 0x2092
#define CTRL_POSTED 0x2082
#define CTRL_MULTICAST 0x81b2
#define CTRL_INLINE 0x209a
#define CTRL_ATOMIC 0x2091
#define CTRL_LINKED 0x40
#define ATOMIC_ADD 0x107c

/* Requests for the program "requests": a table of the fields of a command buffer. */
#define REQUESTS 0x21000
#define REQUEST_SIZE 64

#endif
