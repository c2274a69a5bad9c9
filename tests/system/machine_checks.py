"""What an emulated machine can run. Each stage_ function copies its files, and gives its commands by name."""

import lzma
import os
import re
import shutil
import subprocess
from pathlib import Path

from system_root import PROJECT, ROOTS, system_root, unpacked

ARGUMENTS = {"flat_memory": ["2000"]}
LIBRARIES = ["lib64", "lib/ld-*", "lib/*-linux-gnu/ld-*",
             *(f"lib/*-linux-gnu/lib{name}.so.*" for name in ["c", "m", "z", "expat", "gcc_s", "unwind", "lzma"])]
SHELL_FILES = ["bin/sh", "bin/dash"]
PYTHON_FILES = ["bin/python3.13", "lib/python3.13"]
WINE_FILES = [*SHELL_FILES, "lib/wine", "lib/*-linux-gnu/wine", "share/wine"]
WINE_VARIABLES = ["WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="]
# For each guest: the root, its packages, the loader, the server, and what is run.
WINES = {"x86_64": ("wine", ["wine", "fonts-wine"], "wine64", "wineserver64", ["shared_page", "threads"]),
         "i686": ("wine-i686", ["wine", "wine32", "wine32-preloader", "fonts-wine"], "wine", "wineserver32",
                  ["threads", "exceptions", "database", "pi"])}
DEVICE_MODULES = ["soundcore", "snd", "snd-timer", "snd-pcm", "snd-aloop", "snd-seq-device", "snd-seq", "evdev",
                  "uinput", "drm", "drm_kms_helper", "drm_shmem_helper", "vgem"]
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
# The digest is that of "abc" in FIPS 180.
SHELL_SCRIPT = """
test "$(uname -m)" = $0 && printf abc | sha256sum | { read -r digest _ && test $digest = \\
    ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad; } && echo ok
"""


def copy_from(root, patterns, folder):
    for pattern in LIBRARIES + patterns:
        for path in (root / "usr").glob(pattern):
            copy = folder / path.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if os.path.lexists(copy):
                continue
            if path.is_dir():
                shutil.copytree(path, copy, symlinks=True, ignore=shutil.ignore_patterns("test", "config-*"))
            else:
                shutil.copy(path, copy, follow_symlinks=False)
    for name in ["bin", "lib", "lib64"]:
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(f"usr/{name}")


def stage_shell(guest, folder):
    """Debian's dynamically linked shell starts two more such programs."""
    files = [*SHELL_FILES, "bin/uname", "bin/sha256sum", "lib/*/libcrypto.so.*", "lib/*/libzstd.so.*"]
    copy_from(unpacked(f"essential-{guest}", guest, []), files, folder / guest)
    command = ["env", f"PATH=/{guest}/usr/bin", "/transom", "-L", f"/{guest}", f"/{guest}/usr/bin/dash", "-c",
               SHELL_SCRIPT, guest]
    return {f"{guest}/shell": command}


def stage_python(guest, folder):
    copy_from(system_root(guest), PYTHON_FILES, folder / guest)
    python = ["/transom", "-L", f"/{guest}", f"/{guest}/usr/bin/python3.13", "-c", PYTHON_PROGRAM]
    # The second run has the first one's translations.
    return {f"{guest}/python": python, f"{guest}/python_again": python}


def stage_go(guest, folder):
    compiler = next(unpacked("go", "x86_64", ["golang-go"]).glob("usr/lib/go-*/bin/go"))
    architecture = {"aarch64": "arm64", "i686": "386", "x86_64": "amd64"}.get(guest, guest)
    environment = {**os.environ, "GOARCH": architecture, "GOROOT": compiler.parents[1],
                   "GOCACHE": ROOTS.parent / "go-build", "GOPROXY": "off", "CGO_ENABLED": "0"}
    subprocess.run([compiler, "build", "-o", folder / guest / "preempt", PROJECT / "tests/system/runtimes/preempt.go"],
                   env=environment, check=True)
    return {f"{guest}/go": ["/transom", f"/{guest}/preempt"]}


def stage_wine(guest, folder):
    """Wine runs on this machine first, which makes the prefix far more quickly and gives the right output."""
    name, packages, loader, server, subjects = WINES[guest]
    root = unpacked(name, guest, packages)
    folder /= name
    copy_from(root, WINE_FILES, folder)
    subprocess.run([f"{guest}-w64-mingw32-strip", "--strip-debug", *folder.glob("usr/lib/*/wine/*-windows/*.dll")],
                   check=True)
    for compiler, source, options in ("g++", "tests/windows/semantics.cpp", ["-std=c++17"]), \
            ("gcc", "bench/workloads/pi.c", ["-fcx-limited-range", "-DPLACES=512"]):
        subprocess.run([f"{guest}-w64-mingw32-{compiler}", *options, "-O2", "-static", "-s", PROJECT / source,
                        "-o", folder / f"{Path(source).stem}.exe"], check=True)
    programs = {subject: ["/pi.exe"] if subject == "pi" else ["/semantics.exe", subject] for subject in subjects}
    wine = f"/usr/lib/wine/{loader}"
    native = [f"{wine} wineboot", *(f"{wine} {' '.join(words)} >/{subject}.out" for subject, words in programs.items()),
              f"/usr/lib/wine/{server} -w"]
    for mounted in "dev", "proc", "tmp", "etc":
        (folder / mounted).mkdir()
    shutil.copy(root / "etc/passwd", folder / "etc")
    enter = 'mount --rbind /dev "$0/dev" && mount --rbind /proc "$0/proc" && exec unshare --root "$0" /bin/sh -c "$1"'
    subprocess.run(["unshare", "--map-root-user", "--net", "--mount", "env", "-i", "PATH=/usr/bin:/bin", "HOME=/",
                    *WINE_VARIABLES, "sh", "-c", enter, folder, "\n".join(native)], check=True,
                   stderr=subprocess.DEVNULL)  # It complains that it has no fonts.
    shutil.rmtree(folder / "tmp")
    for original in folder.glob("usr/lib/*/wine/*-windows/*"):
        copy = folder / ".wine/drive_c/windows/system32" / original.name
        if copy.exists():
            copy.unlink()
            copy.hardlink_to(original)
    # The server stays, as starting Wine's services takes minutes here. They would keep a pipe open.
    script = f"/transom -L /{name} /{name}/usr/lib/wine/{server} -p >said 2>&1\n"
    script += '"$@" >said 2>errors; test -s "$0" && cmp "$0" said && echo ok || cat said errors'
    return {f"{guest}/wine_{subject}": ["env", f"HOME=/{name}", *WINE_VARIABLES, "sh", "-c", script,
                                        f"/{name}/{subject}.out", "/transom", "-L", f"/{name}", f"/{name}{program}",
                                        *words] for subject, (program, *words) in programs.items()}


def stage_devices(kernel_root, folder):
    """One program, natively and as 32-bit x86 with both widths of time."""
    for name in DEVICE_MODULES:
        module = next(kernel_root.glob(f"usr/lib/modules/**/{name}.ko.xz"))
        (folder / f"{name}.ko").write_bytes(lzma.decompress(module.read_bytes()))
    commands = {"modules": ["sh", "-ec", 'for name; do insmod /$name.ko; done; echo ok', "sh", *DEVICE_MODULES]}
    for name, options in ("aarch64", []), ("i686", []), ("i686-time64", ["-D_TIME_BITS=64", "-D_FILE_OFFSET_BITS=64"]):
        subprocess.run([f"{name.split('-')[0]}-linux-gnu-gcc", "-O2", "-static", *options, "-o", folder / name,
                        f"-I{PROJECT}/tests/programs", PROJECT / "tests/system/devices.c"], check=True)
        commands[name] = [f"/{name}"] if name == "aarch64" else ["/transom", f"/{name}"]
    return commands


NEEDS_SMALL_PAGES = {"io_ring", "restartable_sequences", "user_faults"}
SOFTWARE = {"shell": stage_shell, "python": stage_python, "go": stage_go}


def stage_guests(options, folder, page_kib):
    """The programs of tests/programs and the software above, as far as options.only chooses them."""
    commands = {}
    for guest in options.guests:
        (folder / guest).mkdir()
        for source in sorted((PROJECT / "tests/programs").rglob("*.c")):
            name, *only = source.stem.split(".")
            is_offered = page_kib == 4 or name not in NEEDS_SMALL_PAGES
            if is_offered and source.parent.name != "tools" and only in ([], [guest]) and re.search(options.only, name):
                shutil.copy(options.programs / guest / name, folder / guest)
                commands[f"{guest}/{name}"] = ["/transom", f"/{guest}/{name}", *ARGUMENTS.get(name, [])]
        for name, stage in SOFTWARE.items():
            if re.search(options.only, name):
                commands |= stage(guest, folder)
        if options.wine and guest in WINES and re.search(options.only, "wine"):
            commands |= stage_wine(guest, folder)
    return commands


def add_arguments(parser):
    parser.add_argument("programs", type=lambda name: Path(name).resolve(), help="the build's tests/programs folder")
    parser.add_argument("guests", nargs="+")
    parser.add_argument("--only", default="", help="a pattern for the names of the checks, without their guest")
    parser.add_argument("--wine", action="store_true", help="also run Windows programs, with all of Wine translated")
    parser.add_argument("--seconds", type=int, default=900, help="for each check")
