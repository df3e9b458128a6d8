# SPDX-License-Identifier: GPL-2.0

$(call obj,selftests/stored/version1.c): $(wildcard selftests/stored/version1/*)
$(eval $(call tidy_kernel,selftests/stored/kernels/stored.c))
