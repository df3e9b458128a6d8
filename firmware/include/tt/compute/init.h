/* SPDX-License-Identifier: MIT */
/*
 * tt-metal's set-up calls. Each operation sets up what it needs by itself, so these only do some
 * of that sooner. They lack the optional arguments that would change a result, so that a kernel
 * which relies on one fails to compile.
 */
#ifndef TT_COMPUTE_INIT_H
#define TT_COMPUTE_INIT_H

#include <tt/compute/dst.h>

static inline void tt_compute_init(uint32_t unused __attribute__((unused)), ...)
{
	tt_compute_start();
}

/* Configure for the likely first operation while its data is still on the way. */
static inline void tt_compute_prime(uint32_t cb_a, uint32_t cb_b, uint32_t out, ...)
{
	tt_compute_start();
	if (TT_IS_UNPACK && get_dataformat(cb_a) != TENSIX_INT32)
		tt_unpack_prepare(TENSIX_SRCA, get_dataformat(cb_a), 0);
	if (TT_IS_UNPACK && get_dataformat(cb_b) != TENSIX_INT32)
		tt_unpack_prepare(TENSIX_SRCB, get_dataformat(cb_b), 0);
	if (TT_IS_PACK)
		tt_pack_prepare(get_dataformat(out));
}

static inline void tt_matmul_init_short(uint32_t cb0, uint32_t cb1, bool transpose, ...)
{
	tt_compute_init(cb0, cb1);
	tt_compute.matmul_transposed = transpose;
}

static inline void tt_matmul_init(uint32_t cb0, uint32_t cb1, uint32_t out, bool transpose, ...)
{
	tt_compute_prime(cb1, cb0, out);
	tt_compute.matmul_transposed = transpose;
}

/* After the buffers, each takes an optional flag that makes matmul_tiles() transpose. */
#define mm_init(...)				tt_matmul_init(__VA_ARGS__, false)
#define mm_block_init(...)			tt_matmul_init(__VA_ARGS__, false)
#define mm_init_short(...)			tt_matmul_init_short(__VA_ARGS__, false)
#define mm_block_init_short(...)		tt_matmul_init_short(__VA_ARGS__, false)

/* One or two input buffers, then the output. */
#define compute_kernel_hw_startup(in, ...)	tt_compute_prime(in, __VA_ARGS__, __VA_ARGS__)
#define binary_op_init_common(a, b, out)	tt_compute_prime(a, b, out)
#define unary_op_init_common(in, out)		tt_compute_prime(in, in, out)
#define init_sfpu(in, out)			tt_compute_prime(in, in, out)

#define reconfig_data_format(...)		tt_compute_init(__VA_ARGS__)
#define reconfig_data_format_srca(...)		tt_compute_init(__VA_ARGS__)
#define reconfig_data_format_srcb(...)		tt_compute_init(__VA_ARGS__)
#define pack_reconfig_data_format(...)		tt_compute_init(__VA_ARGS__)

#define copy_tile_init(cb)			tt_compute_init(cb)
#define copy_tile_to_dst_init_short(cb)		tt_compute_init(cb)
#define transpose_wh_init(cb, out)		tt_compute_init(cb, out)
#define transpose_wh_init_short(cb)		tt_compute_init(cb)
#define tilize_init(cb, tiles, out)		tt_compute_init(cb, tiles, out)
#define tilize_uninit(...)			tt_compute_init(__VA_ARGS__)
#define untilize_init(cb)			tt_compute_init(cb)
#define untilize_uninit(cb)			tt_compute_init(cb)
#define reduce_init(...)			tt_compute_init(__VA_ARGS__)
#define reduce_uninit()				tt_compute_start()

#define add_tiles_init(a, b)			tt_compute_init(a, b)
#define sub_tiles_init(a, b)			tt_compute_init(a, b)
#define mul_tiles_init(a, b)			tt_compute_init(a, b)
#define init_bcast(...)				tt_compute_init(__VA_ARGS__)
#define add_bcast_rows_init_short(a, b)		tt_compute_init(a, b)
#define add_bcast_cols_init_short(a, b)		tt_compute_init(a, b)
#define add_bcast_scalar_init_short(a, b)	tt_compute_init(a, b)
#define sub_bcast_rows_init_short(a, b)		tt_compute_init(a, b)
#define sub_bcast_cols_init_short(a, b)		tt_compute_init(a, b)
#define sub_bcast_scalar_init_short(a, b)	tt_compute_init(a, b)
#define mul_bcast_rows_init_short(a, b)		tt_compute_init(a, b)
#define mul_bcast_cols_init_short(a, b)		tt_compute_init(a, b)
#define mul_bcast_scalar_init_short(a, b)	tt_compute_init(a, b)
#define binary_dest_reuse_tiles_init(...)	tt_compute_init(__VA_ARGS__)

#define exp_tile_init()				tt_compute_start()
#define log_tile_init()				tt_compute_start()
#define sqrt_tile_init()			tt_compute_start()
#define rsqrt_tile_init()			tt_compute_start()
#define recip_tile_init()			tt_compute_start()
#define square_tile_init()			tt_compute_start()
#define abs_tile_init()				tt_compute_start()
#define relu_tile_init()			tt_compute_start()
#define gelu_tile_init()			tt_compute_start()
#define sigmoid_tile_init()			tt_compute_start()
#define tanh_tile_init()			tt_compute_start()
#define fill_tile_init()			tt_compute_start()
#define typecast_tile_init()			tt_compute_start()
#define add_binary_tile_init()			tt_compute_start()
#define sub_binary_tile_init()			tt_compute_start()
#define mul_binary_tile_init()			tt_compute_start()
#define div_binary_tile_init()			tt_compute_start()
#define binop_with_scalar_tile_init()		tt_compute_start()

#endif
