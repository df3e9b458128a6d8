# SPDX-License-Identifier: GPL-2.0

$(eval $(call kernel,selftests/admin/unconfined.c,stepper,selftests/lib/kernels/step.c,--core brisc))
$(eval $(call kernel,selftests/admin/buffer_sharing.c,copy_pages, \
	selftests/buffer/kernels/copy_pages.c,))
