# SPDX-License-Identifier: GPL-2.0

$(foreach core,brisc ncrisc compute,$(eval \
	$(call kernel,selftests/print/print.c,$(core),selftests/print/kernels/print.c,--core $(core))))
