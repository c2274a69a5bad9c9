"""Counts the instructions that x86 programs cost on the other hosts, which are only emulated here."""

import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import inputs
import report
from running import HOST, execute

PACKAGES = ("bc", "bzip2", "lua5.4", "xz-utils")
PLUGIN = inputs.PROJECT / "build/release/bench/libqemu_count.so"
# Adds up the blocks that QEMU logs as it runs them, each of which it has listed when it translated it.
SUM_OF_LOG = r"""/^IN:/ { size = 0 } /^0x/ { ++size }
/^Trace/ { if (size) sizes[$3] = size; size = 0; sum += sizes[$3] } END { printf "%.0f", sum }"""

Count = tuple[int, bytes]  # And the output.


@dataclass
class Host:
    name: str
    release: str | None = ""  # Of Debian, if one has it.
    processor: tuple[str, ...] = ()

    def root(self) -> Path:
        return inputs.root(self.name, *PACKAGES, "qemu-user", release=self.release or "")

    def transom(self) -> list[str]:
        return [str(inputs.PROJECT / f"build/{self.name}/bin/transom"), "--cache", "off"]

    def count(self, *command: str) -> Count:
        """The system's QEMU takes a plugin. Where it is too old for the host, QEMU 10's log serves, far more slowly."""
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            if self.release is None:
                qemu = str(inputs.root(HOST, "qemu-user") / f"usr/bin/qemu-{self.name}")
                emulator = ["bash", "-c", '{ "$@" 3>&1 >&4 | awk "$0" >count; } 4>&1', SUM_OF_LOG,
                            qemu, "-d", "in_asm,exec,nochain", "-D", "/dev/fd/3"]
            else:
                emulator = [f"qemu-{self.name}", "-plugin", f"{PLUGIN},to={folder}/count", "-L", str(self.root())]
                if command[0].startswith(str(self.root())):  # QEMU's -L hides the root's folders from the loader.
                    folders = [*self.root().glob("lib/*-linux-gnu*"), *self.root().glob("usr/lib/*-linux-gnu*")]
                    emulator += ["-E", "LD_LIBRARY_PATH=" + ":".join(map(str, folders))]
            output = execute([*emulator, *self.processor, *command], {}, folder).output
            return int((folder / "count").read_text()), output


HOSTS = {host.name: host for host in [
    Host("aarch64"), Host("riscv64"), Host("loongarch64", None),
    Host("mips64el", "bookworm", ("-cpu", "Loongson-3A4000")),
]}


def checked(count: Count, expected: bytes) -> int:
    if count[1] != expected:
        sys.exit("bench: a translated program's output differs from the native one")
    return count[0]


def programs() -> dict[str, list[str]]:
    text = str(inputs.find("text"))
    return {"lua5.4": [str(inputs.find("calls.lua"))], "bc": ["-q", str(inputs.find("pi.bc"))],
            "xz": ["-T1", "-3", "-c", text], "bzip2": ["-9", "-c", text]}


def over_native(host: Host) -> list[float]:
    guest = inputs.root(HOST, *PACKAGES)
    ratios = []
    for name, arguments in programs().items():
        own = next(path for folder in ("usr/bin", "bin") if (path := host.root() / folder / name).exists())
        native, expected = host.count(str(own), *arguments)
        ours = host.count(*host.transom(), "-L", str(guest), str(guest / "usr/bin" / name), *arguments)
        ratios.append(checked(ours, expected) / native)
    return [*ratios, statistics.geometric_mean(ratios)]


def per_guest_instruction(hosts: list[Host], transom: list[str], guest: str, with_qemu: bool) -> list[list[str]]:
    program = str(inputs.compiled(guest, "pi.c", "-O2 -fcx-limited-range -DPLACES=64"))
    with tempfile.TemporaryDirectory() as folder:
        reference = execute([*transom, "--tool", "inscount", program], {}, Path(folder))
    instructions = int(re.findall(r"\d+", reference.errors)[-1])

    def cell(host: Host, *translator: str) -> str:
        return f"{checked(host.count(*translator, program), reference.output) / instructions:.2f}"

    rows = [[f"{guest}, Transom", *(cell(host, *host.transom()) for host in hosts)]]
    if with_qemu:
        qemu = f"usr/bin/qemu-{guest.replace('i686', 'i386')}"
        rows.append([f"{guest}, QEMU", *("" if host.release is None else cell(host, str(host.root() / qemu))
                                         for host in hosts)])
    return rows


def measure(names: list[str], transom: list[str], with_qemu: bool) -> str:
    subprocess.run(["cmake", "--build", PLUGIN.parents[1], "--target", "qemu_count"], check=True, stdout=sys.stderr)
    for name in names:
        subprocess.run([inputs.PROJECT / "scripts/cross", name], check=True, stdout=sys.stderr)
    hosts = [HOSTS[name] for name in names]
    columns = {host.name: over_native(host) for host in hosts if host.release is not None}
    rows = [[name, *(f"{column[i]:.2f}" for column in columns.values())]
            for i, name in enumerate([*programs(), "**geometric mean**"])]
    short = [row for guest in (HOST, "i686") for row in per_guest_instruction(hosts, transom, guest, with_qemu)]
    return (f"Host instructions over those of the host's own build:\n\n{report.table(['Program', *columns], rows)}\n"
            f"Host instructions for each of the guest's, in 256 digits of pi:\n\n"
            f"{report.table(['Guest', *names], short)}")
