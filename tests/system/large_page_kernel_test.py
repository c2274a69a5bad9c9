"""Boots Debian's AArch64 kernel with 16 KiB pages, and runs the guest programs, Debian's Python and Wine on it."""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from system_root import PROJECT, ROOTS, system_root, unpacked

ARGUMENTS = {"flat_memory": ["2000"]}
LIBRARIES = ["lib64", "lib/ld-*", "lib/*-linux-gnu/ld-*",
             *(f"lib/*-linux-gnu/lib{name}.so.*" for name in ["c", "m", "z", "expat", "gcc_s", "unwind", "lzma"])]
PYTHON_FILES = ["bin/python3.13", "lib/python3.13"]
WINE_FILES = ["bin/sh", "bin/dash", "lib/wine", "lib/*-linux-gnu/wine", "share/wine"]
WINE_VARIABLES = ["WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="]
WINE_OUTPUTS = {"shared_page": "moves: 1", "threads": "sums 80000 799960000.*loaded 42"}
PYTHON_PROGRAM = """
import mmap, os, threading, zlib
assert mmap.PAGESIZE == os.sysconf("SC_PAGESIZE") == 4096
with open("/tmp/mapped", "w+b") as file:
    file.truncate(3 * 4096)
    page = mmap.mmap(file.fileno(), 4096, offset=4096)
    thread = threading.Thread(target=page.write, args=[b"123456789"])
    thread.start()
    thread.join()
    assert zlib.crc32(os.pread(file.fileno(), 9, 4096)) == 0xcbf43926
grown = bytearray()
for size in range(8):
    grown += bytes([size]) * 100_000
assert [grown.count(size) for size in range(8)] == [100_000] * 8
print("ok")
"""
INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc && mount -t sysfs sys /sys && mount -t devtmpfs dev /dev
mkdir /dev/pts /dev/shm && mount -t devpts pts /dev/pts && ip link set lo up
export PATH=/bin TRANSOM_CACHE=/tmp/cache
cd /tmp
check() {
    name=$1 && shift
    said=$(timeout -s KILL %d "$@" 2>&1 </dev/null) && [ "$(echo "$said" | tail -n 1)" = ok ] &&
        echo "PASS $name" || echo "FAIL $name: $said"
}
check page_size sh -c 'grep -q "^KernelPageSize: *16 kB" /proc/self/smaps && echo ok'
%s
poweroff -f
"""


def copy_from(root, patterns, folder):
    for pattern in LIBRARIES + patterns:
        for path in (root / "usr").glob(pattern):
            copy = folder / path.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                shutil.copytree(path, copy, symlinks=True, ignore=shutil.ignore_patterns("test", "config-*"))
            else:
                shutil.copy(path, copy, follow_symlinks=False)
    for name in ["bin", "lib", "lib64"]:
        (folder / name).symlink_to(f"usr/{name}")


def stage_wine(native_transom, folder):
    """The prefix is made on this machine, which is far quicker."""
    root, program = unpacked("wine", "x86_64", ["wine", "fonts-wine"]), folder / "semantics.exe"
    copy_from(root, WINE_FILES, folder)
    subprocess.run(["x86_64-w64-mingw32-g++", "-std=c++17", "-O2", "-static", "-s",
                    PROJECT / "tests/windows/semantics.cpp", "-o", program], check=True)
    for name, argument in ("wine64", "wineboot"), ("wineserver64", "-w"):
        subprocess.run(["unshare", "--map-root-user", "--net", "env", "-i", f"HOME={folder}", *WINE_VARIABLES,
                        native_transom, "--cache", "off", "-L", root, f"/usr/lib/wine/{name}", argument], check=True)
    for original in folder.glob("usr/lib/*/wine/x86_64-windows/*"):
        copy = folder / ".wine/drive_c/windows/system32" / original.name
        if copy.exists():
            copy.unlink()
            copy.hardlink_to(original)
    # The server stays, as starting Wine's services takes minutes here. They would keep a pipe open.
    script = "/transom -L /wine /wine/usr/lib/wine/wineserver64 -p >said 2>&1\n"
    script += '"$@" >said 2>&1 && tr -d "\\r\\n" <said | grep -q "$0" && echo ok || cat said'
    return {f"wine/{name}": ["env", "HOME=/wine", *WINE_VARIABLES, "sh", "-c", script, output,
                             "/transom", "-L", "/wine", "/wine/semantics.exe", name]
            for name, output in WINE_OUTPUTS.items()}


def stage_checks(options, folder):
    """Copies what the chosen checks need, and gives their commands by name."""
    commands = {}
    for guest in options.guests:
        (folder / guest).mkdir()
        for source in sorted((PROJECT / "tests/programs").glob("*.c")):
            name, *only = source.stem.split(".")
            if only in ([], [guest]) and re.search(options.only, name):
                shutil.copy(options.programs / guest / name, folder / guest)
                commands[f"{guest}/{name}"] = ["/transom", f"/{guest}/{name}", *ARGUMENTS.get(name, [])]
        if re.search(options.only, "python"):
            copy_from(system_root(guest), PYTHON_FILES, folder / guest)
            python = ["/transom", "-L", f"/{guest}", f"/{guest}/usr/bin/python3.13", "-c", PYTHON_PROGRAM]
            # The second run has the first one's translations.
            commands[f"{guest}/python"] = commands[f"{guest}/python_again"] = python
    if "x86_64" in options.guests and re.search(options.only, "wine"):
        commands |= stage_wine(options.programs.parents[1] / "bin/transom", folder / "wine")
    return commands


def boot(kernel, folder):
    """Gives the names of the checks that passed."""
    names = "\n".join(str(path.relative_to(folder)) for path in folder.rglob("*"))
    archive = folder.with_name("initramfs")
    subprocess.run(["cpio", "--quiet", "-o", "-H", "newc", "-R", "0:0", "-O", archive], input=names, text=True,
                   cwd=folder, check=True)
    command = ["qemu-system-aarch64", "-M", "virt", "-cpu", "neoverse-n1", "-smp", "2", "-m", "4G", "-nic", "none",
               "-nographic", "-no-reboot", "-kernel", kernel, "-initrd", archive, "-append", "loglevel=1 panic=-1"]
    passed = set()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True,
                          errors="replace") as machine:
        for line in machine.stdout:
            print(line, end="", flush=True)
            passed.update(re.findall(r"^PASS (\S+)", line))
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=lambda name: Path(name).resolve(), help="the build's tests/programs folder")
    parser.add_argument("guests", nargs="+")
    parser.add_argument("--transom", type=Path, help="an AArch64 build, instead of making one")
    parser.add_argument("--only", default="", help="a pattern for the names of programs, 'python' and 'wine'")
    parser.add_argument("--seconds", type=int, default=900, help="for each program")
    options = parser.parse_args()
    if not options.transom:
        subprocess.run([PROJECT / "scripts/cross", "aarch64"], check=True)

    root = unpacked("kernel-16k", "aarch64", ["linux-image-arm64-16k", "busybox-static"])
    with tempfile.TemporaryDirectory(dir=ROOTS, prefix="scratch-") as scratch:
        folder = Path(scratch) / "files"
        for name in ["bin", "dev", "proc", "sys", "tmp"]:
            (folder / name).mkdir(parents=True)
        shutil.copy(root / "usr/bin/busybox", folder / "bin")
        shutil.copy(options.transom or PROJECT / "build/aarch64/bin/transom", folder / "transom")
        commands = stage_checks(options, folder)
        if not commands:
            parser.error("no program has such a name")
        lines = [shlex.join(["check", name, *command]) for name, command in commands.items()]
        (folder / "init").write_text(INIT % (options.seconds, "\n".join(lines)))
        (folder / "init").chmod(0o755)
        passed = boot(next(root.glob("boot/vmlinuz-*")), folder)
    failed = [name for name in ["page_size", *commands] if name not in passed]
    print(f"{len(commands) + 1 - len(failed)} passed, {len(failed)} failed", *failed)
    return bool(failed)


sys.exit(main())
