# SPDX-License-Identifier: MIT

MATMUL := libtt/examples/matmul
matmul_kernel = $(eval $(call kernel,$(MATMUL)/run.c,$1,$(MATMUL)/kernels/$1.c,--with-check $2))

$(eval $(call example,matmul,$(wildcard $(MATMUL)/*.c) libtt/examples/workload.c \
	libtt/examples/product.c))
$(call matmul_kernel,simple_reader,--core ncrisc --noc 0)
$(call matmul_kernel,simple_writer,--core brisc --noc 1)
$(call matmul_kernel,simple_compute,--core compute --fp32-dest)
$(call matmul_kernel,rows,--core ncrisc --noc 1)
$(call matmul_kernel,columns,--core brisc --noc 0)
$(call matmul_kernel,block_compute,--core compute --fp32-dest)
