# SPDX-License-Identifier: MIT
#
# The reader of Documentation/tutorial.rst builds these, and so does "make check-install".

TUTORIAL := libtt/examples/tutorial

$(eval $(call objects,$(TUTORIAL)/gelu.c,$(LIBTT_CFLAGS)))
$(foreach name,hello reader writer,$(eval $(call tidy_kernel,$(TUTORIAL)/$(name).c)))
$(eval $(call tidy_kernel,$(TUTORIAL)/compute.c,--core compute))
$(eval $(call install,share/tt_accel/tutorial,$(wildcard $(TUTORIAL)/*.c)))
