# SPDX-License-Identifier: MIT

LOOPBACK := libtt/examples/loopback

$(eval $(call example,loopback,$(LOOPBACK)/loopback.c))
$(eval $(call kernel,$(LOOPBACK)/loopback.c,copy,$(LOOPBACK)/kernels/copy.c,--with-check))
