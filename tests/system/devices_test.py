"""Boots Debian's AArch64 kernel, and has a 32-bit x86 program use its sound, input and graphics drivers.

Usage: devices_test.py TRANSOM, a build for AArch64.
"""

import sys

from machine import ORDINARY
from machine_checks import stage_devices
from system_root import ROOTS

MACHINE = ORDINARY["aarch64"]

sys.exit(MACHINE.run(sys.argv[1], lambda folder: stage_devices(ROOTS / MACHINE.root, folder), seconds=120))
