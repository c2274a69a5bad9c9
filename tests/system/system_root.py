"""The Debian roots that several suites share. They must stay as they are: a test that writes makes a copy."""

import os
import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
ROOTS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "transom-dev/roots"
PACKAGES = "apt gcc libc6-dev make python3 libpython3.13-testsuite stress-ng".split()


def unpacked(name, architecture, packages, release=""):
    subprocess.run([PROJECT / "scripts/sysroot", architecture, ROOTS / name, *packages], check=True,
                   env={**os.environ, "DEBIAN_RELEASE": release})
    return ROOTS / name


def system_root(architecture):
    return unpacked(f"system-{architecture}", architecture, PACKAGES)


def compiler_for(guest):
    """The command of Debian 13's GCC, which knows RISC-V's vectors."""
    root = subprocess.check_output([PROJECT / "scripts/toolchain", guest], text=True).strip()
    return [f"{root}/usr/bin/{guest}-linux-gnu-gcc-14", f"--sysroot={root}"]


def source_of(package):
    return Path(subprocess.check_output([PROJECT / "scripts/fetch-source", package], text=True).strip())


def tracing_root(architecture: str) -> Path:
    packages = "gcc libc6-dev libcap-dev libseccomp-dev gdb strace openssh-server".split()
    return unpacked(f"tracing-{architecture}", architecture, packages)
