# SPDX-License-Identifier: MIT

BATCHNORM := libtt/examples/batchnorm
batchnorm_kernel = $(eval \
	$(call kernel,$(BATCHNORM)/run.c,$1,$(BATCHNORM)/kernels/$2.c,--with-check $3))

$(eval $(call example,batchnorm,$(wildcard $(BATCHNORM)/*.c) libtt/examples/workload.c))
$(call batchnorm_kernel,reader,reader,--core ncrisc --noc 0)
$(call batchnorm_kernel,writer,writer,--core brisc --noc 1)
$(call batchnorm_kernel,compute,compute,--core compute --fp32-dest)
$(call batchnorm_kernel,compute_sfpu,compute,--core compute --fp32-dest -DON_SFPU)
$(call batchnorm_kernel,compute_deadlock,compute,--core compute --fp32-dest -DON_SFPU -DDEADLOCK)
$(call batchnorm_kernel,statistics_reader,statistics_reader,--core ncrisc --noc 0)
$(call batchnorm_kernel,statistics_writer,statistics_writer,--core brisc --noc 1)
$(call batchnorm_kernel,statistics_compute,statistics_compute,--core compute --fp32-dest)
