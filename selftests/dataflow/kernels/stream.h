/* SPDX-License-Identifier: GPL-2.0 */
/* The common arguments of the kernels that stream pages. Each tile's own are its run of them. */
#ifndef STREAM_H
#define STREAM_H

#include <stdint.h>

enum addressing {
	BY_PAGE,
	BY_ADDRESS,		/* get_noc_addr() of the page */
	BY_GENERATOR,		/* InterleavedAddrGen() */
	BY_BYTES,		/* in two pieces, at offsets from page 0 */
};

struct stream_end {
	uint32_t accessor[8];
	uint32_t addressing;
	uint32_t cb;
	uint32_t step;		/* pages at a time */
};

struct stream_args {
	struct stream_end from;
	struct stream_end to;
	uint32_t compute_step;
};

#endif
