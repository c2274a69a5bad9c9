"""Boots Debian's ordinary kernel for a host, and runs the guest programs, a shell, Python and Go on it."""

import argparse
import sys

from machine import ORDINARY
from machine_checks import add_arguments, stage_guests


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host", choices=ORDINARY)
    parser.add_argument("transom", help="a build for that host")
    add_arguments(parser)
    options = parser.parse_args()
    machine = ORDINARY[options.host]
    return machine.run(options.transom, lambda folder: stage_guests(options, folder, machine.page_kib), options.seconds)


sys.exit(main())
