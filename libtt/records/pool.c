// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "pool.h"

int tt_array_grow(void *array, size_t count, size_t element_size)
{
	void *elements;

	if (count & (count - 1))
		return 0;
	memcpy(&elements, array, sizeof(elements));
	elements = reallocarray(elements, count ? 2 * count : 1, element_size);
	if (!elements)
		return -ENOMEM;
	memcpy(array, &elements, sizeof(elements));
	return 0;
}

/* Return @block, or NULL if it is NULL or had to be freed. */
void *tt_pool_keep(struct tt_pool *pool, void *block)
{
	if (!block || tt_array_grow(&pool->blocks, pool->count, sizeof(void *))) {
		free(block);
		return NULL;
	}
	pool->blocks[pool->count++] = block;
	return block;
}

void tt_pool_free(struct tt_pool *pool)
{
	while (pool->count)
		free(pool->blocks[--pool->count]);
	free(pool->blocks);
}
