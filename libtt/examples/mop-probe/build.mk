# SPDX-License-Identifier: MIT

MOP_PROBE := libtt/examples/mop-probe

$(eval $(call example,mop-probe,$(MOP_PROBE)/mop-probe.c))
# A 32-bit Dst keeps the sum of any number of products exact.
$(eval $(call kernel,$(MOP_PROBE)/mop-probe.c,probe,$(MOP_PROBE)/kernels/probe.c, \
	--with-check --core compute --fp32-dest))
