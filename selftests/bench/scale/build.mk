# SPDX-License-Identifier: GPL-2.0

SCALE := selftests/bench/scale

$(eval $(call program,$(B)/bin/tt-scale,$(wildcard $(SCALE)/*.c),$(TOOL_CFLAGS), \
	$(call obj,libtt/tools/tool.c libtt/tools/check.c) $(LIBTT)))
$(eval $(call kernel,$(SCALE)/objects.c,mark,$(SCALE)/kernels/mark.c,--with-check))
$(eval $(call kernel,$(SCALE)/tally.c,tally,$(SCALE)/kernels/tally.c,))
$(eval $(call kernel,$(SCALE)/zones.c,zones,$(SCALE)/kernels/zones.c,))
