# SPDX-License-Identifier: GPL-2.0

.PHONY: run-check-install
run-check-install: $(CACHE)/headers/done $(CACHE)/stock/done
	$(Q)selftests/install/install.sh $(CACHE)
