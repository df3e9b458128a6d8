# SPDX-License-Identifier: GPL-2.0

# $(call launch_kernel,TEST,NAME,KERNEL,FLAGS)
launch_kernel = $(eval $(call kernel,selftests/launch/$1.c,$2,selftests/launch/kernels/$3.c,$4))

# $(call launch_program,TEST,KERNEL) builds KERNEL for all five cores.
launch_program = $(foreach core,brisc ncrisc compute, \
	$(call launch_kernel,$1,$2_$(core),$2,--core $(core)))

$(foreach test,arguments batch refusals,$(call launch_program,$(test),report))
$(call launch_program,code,language)
$(call launch_kernel,code,large,large,)
$(call launch_kernel,batch,meet,meet,)
$(foreach chip,blackhole wormhole,$(foreach core,brisc compute, \
	$(call launch_kernel,refusals,$(chip)_$(core),report,--core $(core) --chip $(chip))))
$(call launch_kernel,refusals,brisc_noc1,report,--noc 1)
$(call launch_kernel,refusals,brisc_dynamic,report,--dynamic-noc)
$(call launch_kernel,refusals,ncrisc_noc0,report,--core ncrisc --noc 0)
$(call launch_kernel,refusals,ncrisc_dynamic,report,--core ncrisc --dynamic-noc --noc 0)
$(call launch_kernel,waiting,spin,spin,)
