/* SPDX-License-Identifier: MIT */
/*
 * Tile arithmetic on the Tensix coprocessor. A compute kernel is compiled for each of three
 * threads (unpack, math and pack), and each call does that thread's share of the work.
 */
#ifndef TT_COMPUTE_H
#define TT_COMPUTE_H

#include <tt/compute/dst.h>
#include <tt/compute/eltwise.h>
#include <tt/compute/init.h>
#include <tt/compute/matmul.h>
#include <tt/compute/move.h>
#include <tt/compute/reduce.h>
#include <tt/compute/sfpu.h>
#include <tt/compute/whole.h>

#endif
