# SPDX-License-Identifier: MIT

sfpu_kernel = $(call kernel,libtt/examples/sfpu/sfpu.c,$1,libtt/examples/$2,--with-check --core $3)

$(eval $(call example,sfpu,libtt/examples/sfpu/sfpu.c))
$(eval $(call sfpu_kernel,reader,sfpu/kernels/reader.c,ncrisc))
$(eval $(call sfpu_kernel,writer,eltwise/kernels/writer.c,brisc))
$(eval $(call sfpu_kernel,exp,sfpu/kernels/exp.c,compute))
