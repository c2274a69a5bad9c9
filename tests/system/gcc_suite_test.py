"""Runs programs from GCC's test suite. Each must pass wherever it passes natively, or under QEMU for a guest that this
machine cannot run. The sources are those of the package gcc-12-source, or of GCC 14 for RISC-V's vectors.
Compiled programs are kept."""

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

from system_root import compiler_for, source_of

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
    is_newer: bool = False  # It needs GCC 14, and has only some programs that are meant to run.


SUITES = {
    "torture": Suite("gcc.c-torture/execute", ["*.c", "ieee/*.c"], ["O0", "O2"]),
    "advsimd": Suite("gcc.target/aarch64/advsimd-intrinsics", ["*.c"], ["O1"],
                     ("-march=armv8.3-a+fp16+dotprod+crypto",)),
    "rvv": Suite("gcc.target/riscv/rvv", ["**/*.c"], ["O3"], ("-march=rv64gcv_zvfh_zvbb", "-mabi=lp64d"), True),
}


def sources_of(suite):
    return FOLDER / ("testsuite-14" if suite.is_newer else "testsuite")


def unpack_sources(wanted):
    if sources_of(wanted).exists():
        return
    archives = list((source_of("gcc-14") if wanted.is_newer else Path("/usr/src/gcc-12")).glob("gcc-*.tar.xz"))
    if not archives:
        sys.exit("GCC's sources are missing: install the package gcc-12-source")
    FOLDER.mkdir(parents=True, exist_ok=True)
    # Some programs include files from gcc.dg.
    folders = ["gcc.dg", *(suite.folder for suite in SUITES.values() if suite.is_newer == wanted.is_newer)]
    with tempfile.TemporaryDirectory(dir=FOLDER) as partial:
        subprocess.run(["tar", "-xf", archives[0], "-C", partial, "--strip-components=2", "--wildcards",
                        *(f"*/gcc/testsuite/{folder}" for folder in folders)], check=True)
        Path(partial, "testsuite").rename(sources_of(wanted))


def is_meant_to_run(suite, source):
    text = source.read_text(errors="replace")
    return "dg-do run" in text if suite.is_newer else not ONLY_COMPILED.search(text)


def passes(*command):
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "TRANSOM_CACHE": "off"}
        finished = subprocess.run(["timeout", "60", *command], cwd=folder, env=environment, capture_output=True)
        return finished.returncode == 0


def reference_program(suite, compiler, guest, level, source):
    """The compiled program, or None if it does not compile or fails without Transom."""
    program = FOLDER / guest / level / source.relative_to(sources_of(suite)).with_suffix("")
    verdict = program.with_name(program.name + ".verdict")
    if not verdict.exists():
        program.parent.mkdir(parents=True, exist_ok=True)
        options = " ".join(DIRECTIVE.findall(source.read_text(errors="replace"))).split()
        oracle = [] if guest in ("i686", platform.machine()) else [CACHE / f"roots/qemu/usr/bin/qemu-{guest}"]
        oracle += ["-cpu", "max,vlen=256"] * suite.is_newer
        compiles = passes(*compiler, f"-{level}", *options, *suite.last_options, "-w", "-static", "-s",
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
    suite = SUITES[options.suite]
    unpack_sources(suite)
    compiler = compiler_for(options.guest) if suite.is_newer else [f"{options.guest}-linux-gnu-gcc"]
    sources = [source for pattern in suite.patterns
               for source in sorted((sources_of(suite) / suite.folder).glob(pattern)) if is_meant_to_run(suite, source)]
    builds = [(suite, compiler, options.guest, level, source) for level in suite.levels for source in sources]
    failed = False
    with ThreadPoolExecutor(options.jobs) as pool:
        programs = [program for program in pool.map(lambda build: reference_program(*build), builds) if program]
        print(f"{len(programs)} of {len(builds)} builds compile and pass without Transom", flush=True)
        if len(programs) < (0.8 if suite.is_newer else 0.95) * len(builds):
            sys.exit(f"That is too few: run scripts/setup, and remove {FOLDER / options.guest}")
        for mode in options.mode or ["--tier adaptive", "--tier hot"]:
            results = pool.map(lambda program: passes(options.transom, *mode.split(), program), programs)
            failures = [str(program) for program, passed in zip(programs, results) if not passed]
            print(f"{mode}: {len(failures)} fail", *failures, sep="\n  ", flush=True)
            failed |= bool(failures)
    return failed


if __name__ == "__main__":
    sys.exit(main())
