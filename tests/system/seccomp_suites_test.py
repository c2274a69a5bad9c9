"""libseccomp's live tests, and Linux's selftests for seccomp and ptrace, from Debian's sources.

Usage: seccomp_suites_test.py TRANSOM GUEST. What passes natively for x86-64 must pass. The programs are built
by the guest's own compiler once, and kept.
"""

import re
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from system_root import ROOTS, source_of, tracing_root

TRANSOM, GUEST = Path(sys.argv[1]).resolve(), sys.argv[2]

# ptrace/vmaccess is left out, as it reproduces a deadlock in the kernel.
SELFTESTS = ["seccomp/seccomp_bpf", "ptrace/get_syscall_info", "ptrace/get_set_sud", "ptrace/peeksiginfo"]
LIVE_STATUSES = {"KILL": -signal.SIGSYS, "KILL_PROCESS": -signal.SIGSYS, "ALLOW": 160, "TRAP": 161, "ERRNO": 163}


def built(guest: str, source: Path, *others: str) -> Path:
    program = ROOTS.parent / "seccomp-suites" / guest / source.stem
    if not program.exists():
        program.parent.mkdir(parents=True, exist_ok=True)
        root = ["--root", str(tracing_root(guest)), "--bind", str(ROOTS.parent)]
        subprocess.run([str(TRANSOM), *root, "gcc", "-w", "-static", "-pthread", "-D_GNU_SOURCE", str(source), *others,
                        "-o", str(program)], check=True)
    return program


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace", timeout=1200)


def live_tests_passed(guest: str, runner: list[str]) -> set[str]:
    tests = source_of("libseccomp") / "tests"
    passed = set()
    for table in sorted(tests.glob("*-live-*.tests")):
        program = built(guest, table.with_suffix(".c"), str(tests / "util.c"), "-lseccomp")
        for action in re.findall(r"^\d+-live\S+\s+\d+\s+(\w+)", table.read_text(), re.MULTILINE):
            if run([*runner, str(program), action]).returncode == LIVE_STATUSES.get(action):
                passed.add(f"libseccomp/{table.stem}/{action}")
    return passed


def selftests_passed(guest: str, runner: list[str]) -> set[str]:
    tests = source_of("linux") / "tools/testing/selftests"
    passed = set()
    for name in SELFTESTS:
        result = run([*runner, str(built(guest, tests / f"{name}.c", "-lcap"))])
        passed |= {f"{name}/{test}" for test in re.findall(r"^ok \d+ (\S+)$", result.stdout, re.MULTILINE)}
        if "TAP version" not in result.stdout and result.returncode == 0:
            passed.add(name)
    return passed


def main() -> int:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    native = live_tests_passed("x86_64", []) | selftests_passed("x86_64", [])
    translated = live_tests_passed(GUEST, [str(TRANSOM)]) | selftests_passed(GUEST, [str(TRANSOM)])
    for name in sorted(native - translated):
        print(f"{name} fails")
    print(f"{len(native & translated)} pass, of the {len(native)} that pass natively")
    return 0 if native and native <= translated else 1


if __name__ == "__main__":
    sys.exit(main())
