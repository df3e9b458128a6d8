# SPDX-License-Identifier: MIT
#
# Each example has a folder and a fragment of its own, which uses the macros in libtt/build.mk.

$(eval $(call objects,libtt/examples/example.c,$(TOOL_CFLAGS)))
