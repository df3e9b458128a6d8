# SPDX-License-Identifier: GPL-2.0

# $(call dataflow_kernel,TEST,NAME,KERNEL,FLAGS)
dataflow_kernel = $(eval \
	$(call kernel,selftests/dataflow/$1.c,$2,selftests/dataflow/kernels/$3.c,$4))

$(foreach core,brisc ncrisc, \
	$(call dataflow_kernel,noc,$(core)_0,script,--core $(core) --noc 0) \
	$(call dataflow_kernel,noc,$(core)_1,script,--core $(core) --noc 1) \
	$(call dataflow_kernel,noc,$(core)_dynamic,script,--core $(core) --dynamic-noc))
$(call dataflow_kernel,noc,race,race,--core brisc --dynamic-noc --noc 0)

$(call dataflow_kernel,pages,reader,stream,--core ncrisc)
$(call dataflow_kernel,pages,copier,stream,--core compute --fp32-dest)
$(call dataflow_kernel,pages,writer,stream,--core brisc)
$(call dataflow_kernel,pages,producer,count,--core ncrisc)
$(call dataflow_kernel,pages,consumer,count,--core brisc)

$(call dataflow_kernel,remote_cb,sender,remote,--core brisc --arg 1)
$(call dataflow_kernel,remote_cb,receiver,remote,--core ncrisc --arg 0)

$(foreach core,brisc ncrisc compute,$(call dataflow_kernel,kernel,arguments_$(core),arguments, \
	--core $(core) --arg 11 --arg 12 --arg 13))
$(foreach core,ncrisc compute, \
	$(call dataflow_kernel,kernel,mistakes_$(core),mistakes,--core $(core) --with-check))
$(call dataflow_kernel,kernel,tagged,tagged,)
