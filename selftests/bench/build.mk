# SPDX-License-Identifier: GPL-2.0

$(eval $(call program,$(B)/bin/tt-bench,$(wildcard selftests/bench/*.c), \
	$(TOOL_CFLAGS) -Ilibtt/examples, \
	$(call obj,libtt/examples/example.c libtt/examples/workload.c libtt/examples/product.c \
		$(BATCHNORM)/run.c $(BATCHNORM)/reference.c $(MATMUL)/run.c \
		libtt/tools/tool.c libtt/tools/check.c) \
	$(LIBTT) -ljson-c -lm))
$(eval $(call install,bin,$(B)/bin/tt-bench))
$(eval $(call install,share/man/man1,Documentation/man/tt-bench.1))

# $(call bench_kernel,HOST_SOURCE,NAME,KERNEL,FLAGS)
bench_kernel = $(eval $(call kernel,selftests/bench/$1,$2,$3,$4))
BENCH_KERNELS := selftests/bench/kernels

$(call bench_kernel,profiler.c,zones,$(BENCH_KERNELS)/zones.c)
$(call bench_kernel,profiler.c,no_zones,$(BENCH_KERNELS)/zones.c,--no-profile)
$(call bench_kernel,profiler.c,send_chunks,$(BENCH_KERNELS)/send_chunks.c)
$(call bench_kernel,profiler.c,reader,$(ELTWISE)/kernels/reader.c,--core ncrisc --noc 0)
$(call bench_kernel,profiler.c,writer,$(ELTWISE)/kernels/writer.c,--core brisc --noc 1)
$(call bench_kernel,profiler.c,add,$(ELTWISE)/kernels/compute.c,--core compute -DOP=add_tiles)
$(call bench_kernel,profiler.c,read_one,libtt/examples/sfpu/kernels/reader.c,--core ncrisc --noc 0)
$(call bench_kernel,profiler.c,double_slowly,$(BENCH_KERNELS)/double_slowly.c,--core compute)

# $(call bench_ballast,NAME,FLAGS)
bench_ballast = $(foreach core,brisc ncrisc compute, \
	$(call bench_kernel,launch.c,$1_$(core),$(BENCH_KERNELS)/ballast.c,--core $(core) $2))
$(call bench_ballast,small,-DSIZE=256)
$(call bench_ballast,large,-DSIZE=8192)
$(call bench_ballast,witness,-DSIZE=256 -DWITNESS)
