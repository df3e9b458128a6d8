/* SPDX-License-Identifier: MIT */
/*
 * tt-metal's set-up calls. Each operation sets up what it needs by itself, so these only start the
 * coprocessor a little sooner than tile_regs_acquire() would. They take the arguments that change
 * no result, so that one which would change it fails to compile.
 */
#ifndef TT_COMPUTE_INIT_H
#define TT_COMPUTE_INIT_H

#include <tt/compute/dst.h>

static inline void tt_compute_init(uint32_t unused __attribute__((unused)), ...)
{
	tt_compute_start();
}

static inline void tt_matmul_init(bool transpose, ...)
{
	tt_compute_start();
	tt_compute.matmul_transposed = transpose;
}

#define TT_MATMUL_INIT(cb0, cb1, transpose, ...) tt_matmul_init(transpose, cb0, cb1, __VA_ARGS__)
#define TT_MATMUL_INIT_OUT(cb0, cb1, out, ...)	TT_MATMUL_INIT(cb0, cb1, __VA_ARGS__, out)

/* After the buffers, each takes an optional flag that makes matmul_tiles() transpose. */
#define mm_init(...)				TT_MATMUL_INIT_OUT(__VA_ARGS__, 0)
#define mm_block_init(...)			TT_MATMUL_INIT_OUT(__VA_ARGS__, 0)
#define mm_init_short(...)			TT_MATMUL_INIT(__VA_ARGS__, 0, 0)
#define mm_block_init_short(...)		TT_MATMUL_INIT(__VA_ARGS__, 0, 0)

#define compute_kernel_hw_startup(...)		tt_compute_init(__VA_ARGS__)
#define binary_op_init_common(...)		tt_compute_init(__VA_ARGS__)
#define unary_op_init_common(...)		tt_compute_init(__VA_ARGS__)
#define init_sfpu(...)				tt_compute_init(__VA_ARGS__)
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
