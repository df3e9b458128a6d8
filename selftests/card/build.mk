# SPDX-License-Identifier: GPL-2.0

CARD_LIBRARY := $(B)/lib/libttcard.so
CARD_COPROCESSOR := $(call obj,$(wildcard selftests/card/tensix/*.c))

$(eval $(call shared_library,$(CARD_LIBRARY),$(wildcard selftests/card/*.c),-fvisibility=hidden,\
	$(CARD_COPROCESSOR) -Wl$(comma)-soname=libttcard.so -lm))
