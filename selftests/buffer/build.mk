# SPDX-License-Identifier: GPL-2.0

$(foreach test,layout host lifetime,$(eval \
	$(call kernel,selftests/buffer/$(test).c,copy_pages,selftests/buffer/kernels/copy_pages.c,)))
$(eval $(call kernel,selftests/buffer/layout.c,dump_l1,selftests/buffer/kernels/dump_l1.c,))
