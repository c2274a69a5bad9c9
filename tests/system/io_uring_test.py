"""liburing's own tests, and fio verifying what it has written through io_uring.

Usage: io_uring_test.py TRANSOM GUEST [TEST...]. The tests are built from Debian's source once, and kept.
"""

import fcntl
import os
import re
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from system_root import PROJECT, ROOTS, unpacked

TRANSOM, GUEST = Path(sys.argv[1]).resolve(), sys.argv[2]
NATIVE = "i686" if GUEST == "i686" else "x86_64"
SKIPPED = 77
SECONDS = 90
# They mostly sleep.
AT_ONCE = 6
# These hold 5,000 pipes. The kernel then gives the user's new pipes 8 KiB, which hangs a test that expects 64.
RUN_ALONE = {"poll-many", "poll-mshot-update"}
# Reproducers of faults in the kernel, and what is no test or needs a device.
LEFT_OUT_NAMES = re.compile(r"^[0-9a-f]{12}$|crash|bug|leak|hang|deadlock|race|pollfree|teardowns|xfail|coredump|"
                            r"helpers|napi|nolibc|ublk|passthrough|discard|kallsyms|tty|stdin")
LEFT_OUT_TEXT = re.compile(r"syzbot|syzkaller|reproduc|\b(crash|oops|panic|kasan|uaf)|use.after.free", re.IGNORECASE)
HELPER = "exec-target"

# Those that pass natively and not here, by the reason.
EXCEPTIONS: dict[str, list[str]] = {
    "It times how long the polling thread stays awake, and there is none.": ["sqpoll-sleep"],
    "It looks for the polling thread.": ["wq-aff"],
}
NARROW_EXCEPTIONS: dict[str, list[str]] = {
    "A message with control data is refused.": ["recv-multishot"],
    "The kernel would write a 64-bit siginfo_t, so the operation is refused.": ["waitid"],
}


def build(guest: str) -> Path:
    folder = ROOTS.parent / "liburing" / guest
    if folder.exists():
        return folder
    source = subprocess.check_output([PROJECT / "scripts/fetch-source", "liburing"], text=True).strip()
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        tree = Path(shutil.copytree(source, f"{scratch}/tree", symlinks=True))
        names = [f"{path.stem}.t" for path in sorted(tree.glob("test/*.c"))
                 if not LEFT_OUT_NAMES.search(path.stem) and not LEFT_OUT_TEXT.search(path.read_text())]
        make = ["make", "-s", f"-j{len(os.sched_getaffinity(0))}", "CFLAGS=-O1 -w"]
        subprocess.run(["./configure", f"--cc={guest}-linux-gnu-gcc", "--use-libc"], cwd=tree, check=True,
                       stdout=subprocess.DEVNULL)
        subprocess.run([*make, "-C", "src", "liburing.a"], cwd=tree, check=True, stdout=subprocess.DEVNULL)
        subprocess.run([*make, "-C", "test", "LDFLAGS=-static", *names], cwd=tree, check=True,
                       stdout=subprocess.DEVNULL)
        programs = Path(scratch, "programs")
        programs.mkdir()
        for name in names:
            (tree / "test" / name).rename(programs / name)
        programs.rename(folder)
    return folder


def raise_loopback() -> None:
    set_flags, is_up = 0x8914, 1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", is_up))


def run(program: Path, *translator: Path) -> tuple[int, str]:
    """In a folder of its own. Gives the exit status, and the end of what it said."""
    with tempfile.TemporaryDirectory(dir=ROOTS.parent) as folder, tempfile.TemporaryFile() as said:
        Path(folder, f"{HELPER}.t").symlink_to(program.with_stem(HELPER))
        with subprocess.Popen([*translator, program], cwd=folder, stdin=subprocess.DEVNULL, stdout=said, stderr=said,
                              start_new_session=True) as process:
            try:
                process.wait(SECONDS)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
        said.seek(0)
        return process.returncode, said.read().decode(errors="replace")[-300:]


class Liburing(unittest.TestCase):
    def test_what_passes_natively_passes(self) -> None:
        raise_loopback()
        programs = [path for path in sorted(build(GUEST).iterdir()) if path.stem != HELPER]
        outcomes = {program: run(program, TRANSOM) for program in programs if program.stem in RUN_ALONE}
        others = [program for program in programs if program not in outcomes]
        with ThreadPoolExecutor(AT_ONCE) as pool:
            outcomes.update(zip(others, pool.map(lambda program: run(program, TRANSOM), others)))
        reasons = EXCEPTIONS | (NARROW_EXCEPTIONS if GUEST == "i686" else {})
        excused = {name for names in reasons.values() for name in names}
        passed, exceptions, failures = 0, [], []
        for program, (status, said) in outcomes.items():
            # Many measure time, which their neighbours may have upset.
            if status not in (0, SKIPPED) and program.stem not in excused:
                status, said = run(program, TRANSOM)
            if status == 0:
                passed += 1
            elif run(build(NATIVE) / program.name)[0] != 0:
                print(f"{program.stem} does not pass natively either", flush=True)
            elif program.stem in excused:
                exceptions.append(program.stem)
            else:
                failures.append(f"{program.stem}: status {status}: {said}")
        print(f"of {len(programs)}, {passed} pass and {len(exceptions)} are exceptions: {' '.join(exceptions)}")
        self.assertFalse(failures, "\n" + "\n".join(failures))
        self.assertGreater(passed, 100)


class Fio(unittest.TestCase):
    def test_data_is_verified(self) -> None:
        root = unpacked(f"fio-{GUEST}", GUEST, ["fio"])
        job = "--name=check --ioengine=io_uring --rw=randwrite --size=8m --iodepth=16 --verify=crc32c".split()
        for options in [], ["--nonvectored=0"], ["--fixedbufs", "--registerfiles"], ["--sqthread_poll"]:
            with self.subTest(options), tempfile.TemporaryDirectory() as folder:
                done = subprocess.run([TRANSOM, "--root", root, "--bind", f"{folder}:/mnt", "--workdir", "/mnt", "fio",
                                       *job, *options], capture_output=True, text=True, timeout=300)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                self.assertRegex(done.stdout, r"err= 0.*(\n.*)*READ:.*io=8192KiB")


if __name__ == "__main__":
    # The tests listen on every address, so they get a network that has only loopback. What they need is fetched first.
    if "IS_OFF_THE_NETWORK" not in os.environ:
        build(GUEST), build(NATIVE), unpacked(f"fio-{GUEST}", GUEST, ["fio"])
        os.execvpe("unshare", ["unshare", "--map-root-user", "--net", sys.executable, *sys.argv],
                   {**os.environ, "IS_OFF_THE_NETWORK": "1"})
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
