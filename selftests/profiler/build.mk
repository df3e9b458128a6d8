# SPDX-License-Identifier: GPL-2.0

# $(call profiler_kernel,HOST_SOURCE,NAME,KERNEL,FLAGS)
profiler_kernel = $(eval $(call kernel,$1,$2,selftests/profiler/kernels/$3.c,$4))

PROFILER_TESTS := $(addprefix selftests/profiler/,hostile.c output.c streaming.c zones.c) \
	selftests/admin/profiler.c

$(foreach test,$(PROFILER_TESTS),$(foreach core,brisc ncrisc compute, \
	$(call profiler_kernel,$(test),$(core),zones,--core $(core))))

$(call profiler_kernel,selftests/profiler/zones.c,many,zones,-DWITH_MANY_NAMES)
$(call profiler_kernel,selftests/profiler/zones.c,without,zones,--no-profile)

$(foreach core,brisc ncrisc compute, \
	$(call profiler_kernel,selftests/profiler/output.c,stage_$(core),stage,--core $(core)))

transfers_kernel = $(call profiler_kernel,selftests/profiler/noc.c,$1,transfers,-DTT_TRACE_NOC $2)
$(call transfers_kernel,brisc,--core brisc)
$(call transfers_kernel,ncrisc,--core ncrisc)
$(call transfers_kernel,brisc_swapped,--core brisc --noc 1)
$(call transfers_kernel,ncrisc_swapped,--core ncrisc --noc 0)
$(call transfers_kernel,brisc_dynamic,--core brisc --dynamic-noc --noc 1)
$(call transfers_kernel,ncrisc_dynamic,--core ncrisc --dynamic-noc --noc 1)
$(call profiler_kernel,selftests/profiler/noc.c,compute,zones,--core compute)
