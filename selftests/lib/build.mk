# SPDX-License-Identifier: GPL-2.0

rig_kernel = $(call kernel,selftests/lib/rig.c,$1,selftests/lib/kernels/$2.c,--core $3)

$(eval $(call rig_kernel,rig_stepper,step,brisc))
$(eval $(call rig_kernel,rig_feeder,sum,ncrisc))
$(eval $(call rig_kernel,rig_adder,sum,compute))
$(eval $(call rig_kernel,rig_checker,sum,brisc))
