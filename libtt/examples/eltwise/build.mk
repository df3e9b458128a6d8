# SPDX-License-Identifier: MIT

ELTWISE := libtt/examples/eltwise

# $(call eltwise_kernel,HOST_SOURCE,NAME,KERNEL,FLAGS)
eltwise_kernel = $(call kernel,$(ELTWISE)/$1,$2,$(ELTWISE)/kernels/$3,$4)

$(eval $(call example,eltwise,$(ELTWISE)/eltwise.c))
$(eval $(call eltwise_kernel,eltwise.c,reader,reader.c,--with-check --core ncrisc))
$(eval $(call eltwise_kernel,eltwise.c,writer,writer.c,--with-check --core brisc))
$(eval $(call eltwise_kernel,eltwise.c,add,compute.c,--with-check --core compute -DOP=add_tiles))
$(eval $(call eltwise_kernel,eltwise.c,mul,compute.c,--with-check --core compute -DOP=mul_tiles))

$(eval $(call example,vecadd,$(ELTWISE)/vecadd.c))
$(eval $(call eltwise_kernel,vecadd.c,reader,reader.c,--core ncrisc))
$(eval $(call eltwise_kernel,vecadd.c,writer,writer.c,--core brisc))
$(eval $(call eltwise_kernel,vecadd.c,add,compute.c,--core compute -DOP=add_tiles))
