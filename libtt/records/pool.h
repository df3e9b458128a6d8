/* SPDX-License-Identifier: MIT */
/* Memory that only grows, until a pass over a profile ends. */
#ifndef TT_RECORDS_POOL_H
#define TT_RECORDS_POOL_H

#include <stddef.h>

/* Blocks from malloc() that are freed together. */
struct tt_pool {
	void **blocks;
	size_t count;
};

/* Make room for one more after @count elements, in an array that only this has sized. */
int tt_array_grow(void *array, size_t count, size_t element_size);
void *tt_pool_keep(struct tt_pool *pool, void *block);
void tt_pool_free(struct tt_pool *pool);

#endif
