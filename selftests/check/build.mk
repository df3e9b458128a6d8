# SPDX-License-Identifier: GPL-2.0

# $(call obeying_kernel,TEST,NAME,FLAGS)
obeying_kernel = $(eval $(call kernel,selftests/check/$1.c,$2,selftests/check/kernels/obey.c,$3))

$(foreach core,brisc ncrisc, \
	$(call obeying_kernel,transfers,$(core)_0,--check --core $(core) --noc 0) \
	$(call obeying_kernel,transfers,$(core)_1,--check --core $(core) --noc 1) \
	$(call obeying_kernel,transfers,$(core)_dynamic,--check --core $(core) --dynamic-noc))
$(call obeying_kernel,transfers,unchecked,--core brisc)
$(call obeying_kernel,buffers,obey,--check --core brisc)
$(call obeying_kernel,aids,obey,--with-check --core brisc)
