# SPDX-License-Identifier: GPL-2.0

script_kernel = $(call kernel,selftests/compute/operations.c,$1,selftests/compute/kernels/script.c, \
	--core compute $2)

$(eval $(call script_kernel,dst16,))
$(eval $(call script_kernel,dst32,--fp32-dest))
$(eval $(call script_kernel,dst32_phases1,--fp32-dest --fidelity 1))
$(eval $(call script_kernel,dst16_phases2,--fidelity 2))
$(eval $(call script_kernel,dst32_phases3,--fp32-dest --fidelity 3))
