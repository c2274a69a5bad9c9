"""Emulated machines that boot one of Debian's kernels and run a list of checks on it."""

import re
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from system_root import ROOTS, unpacked

# Linux refuses user namespaces and pivot_root in the initramfs itself, so a mount of it becomes the root.
START = """#!/bin/busybox sh
/bin/busybox --install -s /bin
mount --bind / /mnt && cd /mnt && mount --move . / && exec chroot . /checks
"""
# A check passes if it succeeds and its last line is "ok". An orphan would keep a pipe open, so a file takes the output.
CHECKS = """#!/bin/sh
mount -t proc proc /proc && mount -t sysfs sys /sys && mount -t devtmpfs dev /dev
mkdir /dev/pts /dev/shm && mount -t devpts pts /dev/pts && ip link set lo up
export PATH=/bin TRANSOM_CACHE=/tmp/cache
date -s @1700000000 >/dev/null # Not every machine has a clock.
chmod 1777 /tmp && cd /tmp
check() {
    name=$1 start=$(date +%%s) && shift
    rm -f /said
    timeout -s KILL %d "$@" >/said 2>&1 </dev/null
    status=$?
    [ $status = 0 ] && [ "$(tail -n 1 /said)" = ok ] && echo "PASS $name in $(($(date +%%s) - start)) s" ||
        echo "FAIL $name with status $status: $(cat /said)"
}
%s
reboot -f
"""
NEED_47_BITS = ("/address_ceiling", "/claimed_space")
UNHARMED = ["sh", "-c", "! dmesg | grep BUG: && echo ok"]


@dataclass(frozen=True)
class Machine:
    host: str
    root: str  # Where the kernel is unpacked.
    kernel_package: str
    processor: str
    page_kib: int
    address_bits: int
    board: str = "-M virt -smp 2"
    console: str = ""
    release: str = ""

    def run(self, transom, stage_checks, seconds):
        """Gives an exit status. `stage_checks(folder)` fills the machine's root, and gives its commands by name."""
        root = unpacked(self.root, self.host, [self.kernel_package, "busybox-static"], self.release)
        with tempfile.TemporaryDirectory(dir=ROOTS, prefix="scratch-") as scratch:
            folder = Path(scratch) / "files"
            for name in ["bin", "dev", "mnt", "proc", "sys", "tmp"]:
                (folder / name).mkdir(parents=True)
            shutil.copy(root / "bin/busybox", folder / "bin")
            shutil.copy(transom, folder / "transom")
            commands = stage_checks(folder)
            if self.address_bits < 47:
                commands = {name: words for name, words in commands.items() if not name.endswith(NEED_47_BITS)}
            if not commands:
                raise SystemExit("no check has such a name")
            commands = {"kernel": self.kernel_check(), **commands, "kernel_unharmed": UNHARMED}
            lines = [shlex.join(["check", name, *command]) for name, command in commands.items()]
            for name, script in ("init", START), ("checks", CHECKS % (seconds, "\n".join(lines))):
                (folder / name).write_text(script)
                (folder / name).chmod(0o755)
            passed = self.boot(next(root.glob("boot/vmlinu*")), pack(folder))
        failed = [name for name in commands if name not in passed]
        print(f"{len(commands) - len(failed)} passed, {len(failed)} failed", *failed)
        return int(bool(failed))

    def kernel_check(self):
        """Its pages and addresses have the sizes that it was chosen for. The stack is near the top."""
        pages = f'grep -q "^KernelPageSize: *{self.page_kib} kB" /proc/self/smaps'
        stack = r'0x$(sed -n "s/-.*\[stack]//p" /proc/self/maps)'
        return ["sh", "-c", f"{pages} && [ $(({stack} >> {self.address_bits - 1})) = 1 ] && echo ok"]

    def boot(self, kernel, initramfs):
        """Gives the names of the checks that passed."""
        # Debian 12's QEMU lacks the RISC-V extensions, and Debian 13's needs its own libraries.
        qemu = unpacked("emulators", "x86_64", [f"qemu-system-{name}" for name in ("arm", "mips", "riscv")]) / "usr"
        libraries = qemu / "lib/x86_64-linux-gnu"
        command = [libraries / "ld-linux-x86-64.so.2", "--library-path", libraries,
                   qemu / f"bin/qemu-system-{self.host}", "-L", qemu / "share/qemu", *self.board.split(),
                   "-cpu", self.processor, "-m", "4G", "-nic", "none", "-nographic", "-no-reboot",
                   "-kernel", kernel, "-initrd", initramfs, "-append", "loglevel=1 panic=-1" + self.console]
        passed = set()
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True,
                              errors="replace") as machine:
            for line in machine.stdout:
                print(line, end="", flush=True)
                passed.update(re.findall(r"^PASS (\S+)", line))
        return passed


def pack(folder):
    names = "\n".join(str(path.relative_to(folder)) for path in folder.rglob("*"))
    archive = folder.with_name("initramfs")
    subprocess.run(["cpio", "--quiet", "-o", "-H", "newc", "-R", "0:0", "-O", archive], input=names, text=True,
                   cwd=folder, check=True)
    if archive.stat().st_size < 180 << 20:  # The Loongson machine has little more room for it.
        return archive
    subprocess.run(["gzip", "-1", archive], check=True)
    return archive.with_suffix(".gz")


ORDINARY = {
    "aarch64": Machine("aarch64", "kernel-aarch64", "linux-image-arm64", "neoverse-n1", page_kib=4, address_bits=48),
    # Sv48 gives half of its addresses to programs. This processor lacks Zacas, which QEMU's user mode has.
    "riscv64": Machine("riscv64", "kernel-riscv64", "linux-image-riscv64", "rva23s64,sv48=on", page_kib=4,
                       address_bits=47),
    "mips64el": Machine("mips64el", "kernel-mips64el", "linux-image-loongson-3", "Loongson-3A4000", page_kib=16,
                        address_bits=40, board="-M loongson3-virt -vga none", console=" console=ttyS0",
                        release="bookworm"),
}
LARGE_PAGES = Machine("aarch64", "kernel-16k", "linux-image-arm64-16k", "neoverse-n1", page_kib=16, address_bits=47)
