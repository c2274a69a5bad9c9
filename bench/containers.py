"""Times a container build as users get it: rootless podman, default settings, and nothing cached beforehand."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inputs
import report
from running import HOST, few_of

BUILD_HELLO = "cp -a /mnt hello && cd hello && cp /usr/share/misc/config.* build-aux && ./configure && make"


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        sys.exit(f"{done.stderr[-2000:]}bench: {command[0]} failed")
    return done.stdout


def build_seconds(architecture: str, emulator: str) -> float:
    with tempfile.TemporaryDirectory() as context:
        shutil.copy(inputs.find("Dockerfile"), context)
        shutil.copytree(inputs.find("hello"), Path(context, "hello"))
        script = inputs.PROJECT / "scripts/build-container"
        seconds, greeting = output_of(script, architecture, emulator, context, "./hello").splitlines()
    if greeting != "Hello, world!":
        sys.exit(f"bench: the image that {emulator} built says {greeting!r}")
    print(f"{architecture}, {emulator}: {seconds} s", file=sys.stderr)
    return float(seconds)


def seconds_in_root(guest: str, transom: list[str], user: int) -> float:
    root = inputs.root(guest, "autotools-dev", "gcc", "libc6-dev", "make")
    become = ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        output_of(*transom, "--cache", cache, "--root", root, "--bind", f"{inputs.find('hello')}:/mnt:ro", *become,
                  "sh", "-c", f'folder=$(mktemp -d); trap "rm -r $folder" EXIT; cd $folder && {BUILD_HELLO}')
        return time.perf_counter() - start


def measure(guest: str, transom: list[str], runs: int, with_qemu: bool) -> str:
    builders = {"Native": (HOST, "native"), "Transom": (guest, transom[0])}
    rounds = [[build_seconds(*builder) for builder in builders.values()] for _ in range(runs)]
    native, *others = (min(column) for column in zip(*rounds))
    if with_qemu:
        builders["QEMU"] = guest, str(inputs.root(HOST, "qemu-user") / f"usr/bin/qemu-{guest}")
        others.append(min(build_seconds(*builders["QEMU"]) for _ in range(few_of(runs))))
    row = ["podman build", report.duration(native), *(f"{seconds / native:.2f}×" for seconds in others)]

    rounds = [[seconds_in_root(guest, transom, user) for user in (0, 1000)] for _ in range(runs)]
    as_root, as_user = (min(column) for column in zip(*rounds))
    return (
        f"Time over native:\n\n{report.table(['Workload', *builders], [row])}\n"
        f"Under `--root`, from an empty cache, hello builds in {as_root:.1f} s as root and {as_user:.1f} s as another "
        "user.\n"
    )
