# SPDX-License-Identifier: MIT

REMOTE_CB := libtt/examples/remote-cb-matmul
remote_cb_kernel = $(eval \
	$(call kernel,$(REMOTE_CB)/main.c,$1,$(REMOTE_CB)/kernels/$2.c,--with-check $3))

$(eval $(call example,remote-cb-matmul,$(REMOTE_CB)/main.c libtt/examples/workload.c \
	libtt/examples/product.c))
$(call remote_cb_kernel,fetch,fetch,--core brisc --dynamic-noc --noc 0)
$(call remote_cb_kernel,send,send,--core ncrisc --dynamic-noc --noc 0)
$(call remote_cb_kernel,receive,receive,--core ncrisc)
$(call remote_cb_kernel,collect,collect,--core brisc)
$(call remote_cb_kernel,compute_bfp8,compute,--core compute --fp32-dest --fidelity 1)
$(call remote_cb_kernel,compute_bf16,compute,--core compute --fp32-dest --fidelity 2)
