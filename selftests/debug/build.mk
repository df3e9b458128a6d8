# SPDX-License-Identifier: GPL-2.0

$(eval $(call kernel,selftests/debug/allocation.c,stepper,selftests/lib/kernels/step.c,--core brisc))
