/* SPDX-License-Identifier: MIT */
/* Which core a kernel runs on, its arguments, and how it starts and ends. */
#ifndef TT_CORE_H
#define TT_CORE_H

#include <stddef.h>

#include <abi/kernel.h>
#include <hw/tile.h>

#ifndef TT_CORE
#error "build kernels with tt-cc, which says what core they are for"
#endif
#ifndef TT_NOC_INDEX
#define TT_NOC_INDEX		(TT_CORE == 1)
#endif
#ifndef TT_DYNAMIC_NOC
#define TT_DYNAMIC_NOC		0
#endif
#ifndef TT_L1_STACK
#define TT_L1_STACK		0
#endif
#ifndef TT_CHECK
#define TT_CHECK		0
#endif

#define TT_INLINE		static inline __attribute__((always_inline))
#define TT_OUTLINE		static __attribute__((noinline, unused))
#define tt_likely(cond)		__builtin_expect(!!(cond), 1)
#define tt_unlikely(cond)	__builtin_expect(!!(cond), 0)

#define TT_IS_DATA_MOVEMENT	(TT_CORE <= 1)
#define TT_IS_BRISC		(TT_CORE == 0)
#define TT_IS_NCRISC		(TT_CORE == 1)
#define TT_IS_UNPACK		(TT_CORE == 2)
#define TT_IS_MATH		(TT_CORE == 3)
#define TT_IS_PACK		(TT_CORE == 4)

/* Statements for one of the three cores that a compute kernel is built for. */
#define UNPACK(...)		(TT_IS_UNPACK ? ({ __VA_ARGS__; (void)0; }) : (void)0)
#define MATH(...)		(TT_IS_MATH ? ({ __VA_ARGS__; (void)0; }) : (void)0)
#define PACK(...)		(TT_IS_PACK ? ({ __VA_ARGS__; (void)0; }) : (void)0)

/* The library's share of private RAM: circular buffers first, then the NoCs. */
#define TT_PRIVATE_CBS		PRIVATE_RAM_BASE
#define TT_PRIVATE_NOCS		(PRIVATE_RAM_BASE + 896)
#define TT_PRIVATE_END		(PRIVATE_RAM_BASE + TT_KERNEL_PRIVATE_SIZE)

register const struct tt_kernel_env *tt_env __asm__("tp");

void kernel_main(void);

/*
 * A kernel pays only for the features that it uses. tt_setup and tt_teardown are functions that
 * the assembler puts together: subsection 0 has the label, 2 has the return, and TT_ADD_HOOK()
 * puts a call into 1 if the code around it survives optimisation. So a kernel is one translation
 * unit. They return through t0, so that a kernel that calls nothing needs no stack frame.
 */
#define TT_DEFINE_HOOKS(list)						\
	__asm__(".pushsection .text." #list ", 0, \"ax\"\n"		\
		".balign 4\n" #list ":\n"				\
		".subsection 2\n"					\
		"jr t0\n"						\
		".popsection")

#define TT_ADD_HOOK(list, function)					\
	__asm__ inline volatile(".ifndef .L" #function "_hooked\n"	\
		".set .L" #function "_hooked, 1\n"			\
		".pushsection .text." #list ", 1, \"ax\"\n"		\
		"addi sp, sp, -16\n"					\
		"sw ra, 0(sp)\n"					\
		"sw t0, 4(sp)\n"					\
		"jal %0\n"						\
		"lw ra, 0(sp)\n"					\
		"lw t0, 4(sp)\n"					\
		"addi sp, sp, 16\n"					\
		".popsection\n"						\
		".endif" : : "X"(function))

#define TT_RUN_HOOKS(list)						\
	__asm__ volatile("jal t0, " #list : : : "memory", "t0", "t1", "t2", "t3", "t4", "t5", \
			 "t6", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7")

TT_DEFINE_HOOKS(tt_setup);
TT_DEFINE_HOOKS(tt_teardown);

/* The start-up code calls these two around kernel_main(). */
TT_INLINE void tt_kernel_init(const struct tt_kernel_env *env)
{
	tt_env = env;
	TT_RUN_HOOKS(tt_setup);
}

TT_INLINE void tt_kernel_exit(void)
{
	TT_RUN_HOOKS(tt_teardown);
}

/* The address of the code that this is inlined into. */
TT_INLINE u32 tt_here(void)
{
	u32 pc;

	__asm__ volatile("auipc %0, 0" : "=r"(pc));
	return pc;
}

/* End the job with an enum tt_core_fault and its first details. */
TT_OUTLINE __attribute__((noreturn, cold, no_instrument_function))
void tt_fault(u32 kind, u32 pc, u32 a, u32 b, u32 c)
{
	const u32 detail[TT_FAULT_DETAILS] = { a, b, c, 0, 0, 0 };

	tt_env->fault(kind, pc, detail);
}

/*
 * Make all of this core's stores to L1 arrive before its next store to a register. Stores to L1
 * stay in order, so it is enough to add one, load it back and use the result. Other work can
 * hide the load between the two halves.
 */
TT_INLINE u32 tt_l1_settle_begin(void)
{
	u32 loaded;

	__asm__ volatile("sw zero, 0(%1)\n\tlw %0, 0(%1)"
			 : "=r"(loaded) : "r"(tt_env->sink) : "memory");
	return loaded;
}

TT_INLINE void tt_l1_settle_end(u32 loaded)
{
	__asm__ volatile("andi %0, %0, 0" : "+r"(loaded) : : "memory");
}

TT_INLINE void tt_l1_settle(void)
{
	tt_l1_settle_end(tt_l1_settle_begin());
}

/**
 * invalidate_l1_cache() - See what the NoC or another core has written to L1
 *
 * Every wait in the library does this. Only a polling loop of your own needs it.
 */
TT_INLINE void invalidate_l1_cache(void)
{
	dcache_invalidate();
}

TT_INLINE const u32 *tt_arg(const u32 *args, u32 count, u32 index, bool common)
{
	if (TT_CHECK && index >= count)
		tt_fault(TT_CORE_FAULT_ARG_INDEX, tt_here(), index, count, common);
	return args + index;
}

/**
 * get_arg_addr() - Find one of this tile's own arguments
 * @index: in words
 *
 * Return: its address in L1.
 */
TT_INLINE u32 get_arg_addr(u32 index)
{
	return (u32)tt_arg(tt_env->args, tt_env->num_args, index, false);
}

/**
 * get_common_arg_addr() - Find an argument that all tiles share
 * @index: in words
 *
 * Return: its address in L1.
 */
TT_INLINE u32 get_common_arg_addr(u32 index)
{
	return (u32)tt_arg(tt_env->common_args, tt_env->num_common_args, index, true);
}

/**
 * get_arg_val() - Read one of this tile's own arguments
 * @index: in words
 *
 * Return: the word.
 */
TT_INLINE u32 get_arg_val(u32 index)
{
	return *(const u32 *)get_arg_addr(index);
}

/**
 * get_common_arg_val() - Read an argument that all tiles share
 * @index: in words
 *
 * Return: the word.
 */
TT_INLINE u32 get_common_arg_val(u32 index)
{
	return *(const u32 *)get_common_arg_addr(index);
}

#ifndef KERNEL_COMPILE_TIME_ARGS
#define KERNEL_COMPILE_TIME_ARGS
#endif

static const u32 tt_compile_time_args[] __attribute__((unused)) = { KERNEL_COMPILE_TIME_ARGS };

__attribute__((error("the kernel reads a compile-time argument that was not given")))
void tt_no_such_compile_time_arg(void);

/**
 * get_compile_time_arg_val() - Read a word that was given to tt-cc with --arg
 * @index: in words
 *
 * Return: the word, which the optimiser treats as a constant.
 */
TT_INLINE u32 get_compile_time_arg_val(u32 index)
{
	u32 count = sizeof(tt_compile_time_args) / sizeof(u32);

	if (index < count)
		return tt_compile_time_args[index];
	if (__builtin_constant_p(index))
		tt_no_such_compile_time_arg();
	tt_fault(TT_CORE_FAULT_ARG_INDEX, tt_here(), index, count, 0);
}

/* This tile's column and row: in the grid of workers, and within its launch's rectangle. */
#define get_absolute_logical_x()	((u32)tt_env->x)
#define get_absolute_logical_y()	((u32)tt_env->y)
#define get_relative_logical_x()	((u32)(tt_env->x - tt_env->tiles.x))
#define get_relative_logical_y()	((u32)(tt_env->y - tt_env->tiles.y))

/**
 * get_tile_index() - Number this tile within its launch
 *
 * Return: its place, row by row, as in the launch's table of arguments.
 */
TT_INLINE u32 get_tile_index(void)
{
	return get_relative_logical_y() * tt_env->tiles.width + get_relative_logical_x();
}

struct tt_range {
	u32 first;
	u32 count;
};

/**
 * get_tile_share() - Find this tile's run of the work, as tt_split_work() would on the host
 * @units: how many in all
 * @workers: how many of the launch's first tiles share them; not 0
 *
 * Return: the run. A launch is quicker without arguments for each tile.
 */
TT_INLINE struct tt_range get_tile_share(u32 units, u32 workers)
{
	u32 worker = get_tile_index(), share = units / workers, extra = units - share * workers;

	if (worker >= workers)
		return (struct tt_range){ units, 0 };
	return (struct tt_range){ worker * share + (worker < extra ? worker : extra),
				  share + (worker < extra) };
}

#endif
