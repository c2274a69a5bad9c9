"""Runs programs from GCC's test suite. Each must pass wherever it passes natively, or under QEMU for a guest that this
machine cannot run. The sources are those of the package gcc-12-source; compiled programs are kept."""

import argparse
import os
import platform
import re
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "transom-dev")
FOLDER = CACHE / "gcc-suites"
# The options that a program asks for on every target.
DIRECTIVE = re.compile(r'\{ dg-(?:additional-)?options "([^"]*)" \}')
ONLY_COMPILED = re.compile(r"\{ dg-do (compile|assemble)")


@dataclass
class Suite:
    folder: str
    patterns: list
    levels: list
    last_options: tuple = ()


SUITES = {
    "torture": Suite("gcc.c-torture/execute", ["*.c", "ieee/*.c"], ["O0", "O2"]),
    "advsimd": Suite("gcc.target/aarch64/advsimd-intrinsics", ["*.c"], ["O1"],
                     ("-march=armv8.3-a+fp16+dotprod+crypto",)),
}


def unpack_sources():
    if (FOLDER / "testsuite").exists():
        return
    archives = list(Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz"))
    if not archives:
        sys.exit("GCC's sources are missing: install the package gcc-12-source")
    FOLDER.mkdir(parents=True, exist_ok=True)
    # Some programs include files from gcc.dg.
    folders = ["gcc.dg", *(suite.folder for suite in SUITES.values())]
    with tempfile.TemporaryDirectory(dir=FOLDER) as partial:
        subprocess.run(["tar", "-xf", archives[0], "-C", partial, "--strip-components=2", "--wildcards",
                        *(f"*/gcc/testsuite/{folder}" for folder in folders)], check=True)
        Path(partial, "testsuite").rename(FOLDER / "testsuite")


def passes(*command):
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "TRANSOM_CACHE": "off"}
        finished = subprocess.run(["timeout", "60", *command], cwd=folder, env=environment, capture_output=True)
        return finished.returncode == 0


def reference_program(suite, guest, level, source):
    """The compiled program, or None if it does not compile or fails without Transom."""
    program = FOLDER / guest / level / source.relative_to(FOLDER / "testsuite").with_suffix("")
    verdict = program.with_name(program.name + ".verdict")
    if not verdict.exists():
        program.parent.mkdir(parents=True, exist_ok=True)
        options = " ".join(DIRECTIVE.findall(source.read_text(errors="replace"))).split()
        oracle = [] if guest in ("i686", platform.machine()) else [CACHE / f"roots/qemu/usr/bin/qemu-{guest}"]
        compiles = passes(f"{guest}-linux-gnu-gcc", f"-{level}", *options, *suite.last_options, "-w", "-static", "-s",
                          source, "-lm", "-o", program)
        verdict.write_text("passes" if compiles and passes(*oracle, program) else "unusable")
    return program if verdict.read_text() == "passes" else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transom", type=lambda text: Path(text).resolve())
    parser.add_argument("guest")
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--mode", action="append", help="options for Transom, in place of the default and hot tiers")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    unpack_sources()
    suite = SUITES[options.suite]
    sources = [source for pattern in suite.patterns
               for source in sorted((FOLDER / "testsuite" / suite.folder).glob(pattern))
               if not ONLY_COMPILED.search(source.read_text(errors="replace"))]
    builds = [(suite, options.guest, level, source) for level in suite.levels for source in sources]
    failed = False
    with ThreadPoolExecutor(options.jobs) as pool:
        programs = [program for program in pool.map(lambda build: reference_program(*build), builds) if program]
        print(f"{len(programs)} of {len(builds)} builds compile and pass without Transom", flush=True)
        if len(programs) < 0.95 * len(builds):
            sys.exit(f"That is too few: run scripts/setup, and remove {FOLDER / options.guest}")
        for mode in options.mode or ["--tier adaptive", "--tier hot"]:
            results = pool.map(lambda program: passes(options.transom, *mode.split(), program), programs)
            failures = [str(program) for program, passed in zip(programs, results) if not passed]
            print(f"{mode}: {len(failures)} fail", *failures, sep="\n  ", flush=True)
            failed |= bool(failures)
    return failed


if __name__ == "__main__":
    sys.exit(main())
