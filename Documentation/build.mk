# SPDX-License-Identifier: GPL-2.0

.PHONY: doc
doc: $(LINUX_SOURCE)/done
	$(Q).ci/install-packages doc
	$(Q)LINUX_SOURCE=$(LINUX_SOURCE) srctree=$(CURDIR) PYTHONDONTWRITEBYTECODE=1 \
		/usr/bin/sphinx-build -q -W --keep-going Documentation $(B)/doc
	@echo 'The manual is $(B)/doc/index.html'
