"""Boots Debian's AArch64 kernel with 16 KiB pages, and runs the guest programs, a shell, Python, Go and Wine on it."""

import argparse
import subprocess
import sys
from pathlib import Path

from machine import LARGE_PAGES
from machine_checks import add_arguments, stage_guests
from system_root import PROJECT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--transom", type=Path, help="an AArch64 build, instead of making one")
    parser.set_defaults(wine=True)
    options = parser.parse_args()
    if not options.transom:
        subprocess.run([PROJECT / "scripts/cross", "aarch64"], check=True)
    transom = options.transom or PROJECT / "build/aarch64/bin/transom"
    return LARGE_PAGES.run(transom, lambda folder: stage_guests(options, folder, LARGE_PAGES.page_kib), options.seconds)


sys.exit(main())
