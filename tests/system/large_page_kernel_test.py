"""Boots Debian's AArch64 kernel with 16 KiB pages, and runs the guest programs, a shell, Python, Go and Wine on it."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from machine import LARGE_PAGES
from machine_checks import add_arguments, stage_guests, stage_wine
from system_root import PROJECT


def stage_checks(options, folder):
    commands = stage_guests(options, folder)
    if "x86_64" in options.guests and re.search(options.only, "wine"):
        commands |= stage_wine(options.programs.parents[1] / "bin/transom", folder / "wine")
    return commands


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--transom", type=Path, help="an AArch64 build, instead of making one")
    options = parser.parse_args()
    if not options.transom:
        subprocess.run([PROJECT / "scripts/cross", "aarch64"], check=True)
    transom = options.transom or PROJECT / "build/aarch64/bin/transom"
    return LARGE_PAGES.run(transom, lambda folder: stage_checks(options, folder), options.seconds)


sys.exit(main())
