# SPDX-License-Identifier: GPL-2.0
"""Sphinx settings. "make doc" says where Linux's kernel-doc is."""

import os
import sys

linux: str = os.environ["LINUX_SOURCE"]
sys.path.insert(0, os.path.join(linux, "Documentation", "sphinx"))

project: str = "tt_accel"
extensions: list[str] = ["kerneldoc"]
c_id_attributes: list[str] = ["TT_INLINE"]
highlight_language: str = "none"
primary_domain: str = "c"
html_show_copyright: bool = False
kerneldoc_bin: str = os.path.join(linux, "scripts", "kernel-doc")
kerneldoc_srctree: str = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
