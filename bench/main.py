"""Measures Transom beside native code and QEMU 10, and prints Markdown tables. See docs/performance.md."""

import argparse
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import inputs
import report
from running import GUESTS, HOST, load_suites
from suites import SUITES, Settings

RUNNERS = ["qemu", "cold", "warm", "valgrind", "interpreter"]


def names(text: str) -> list[str]:
    return text.split(",")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} or all (default: programs)")
    parser.add_argument("--guest", choices=GUESTS, help="default: all")
    parser.add_argument("--only", type=names, default=[], metavar="NAME,...", help="run just these workloads")
    parser.add_argument("--skip", type=names, default=[], metavar="NAME,...", help=", ".join(RUNNERS))
    parser.add_argument("--runs", type=int, default=5, help="runs to take the best of (default: 5)")
    parser.add_argument("--transom", type=shlex.split, default=[str(inputs.PROJECT / "build/release/bin/transom")],
                        metavar="COMMAND", help="measure this command, options included, and build nothing")
    parser.add_argument("--output", type=Path, default=inputs.PROJECT / "build/bench", metavar="DIR",
                        help="where the tables and charts are saved (default: build/bench)")
    options = parser.parse_args()

    options.suites = list(SUITES) if options.suites == ["all"] else options.suites or ["programs"]
    workloads = [workload.name for suite in options.suites for workload in load_suites().get(suite, [])]
    for given, known in (options.suites, SUITES), (options.only, workloads), (options.skip, RUNNERS):
        if unknown := [name for name in given if name not in known]:
            parser.error(f"'{unknown[0]}' is not one of {', '.join(known)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not (program := options.transom and shutil.which(options.transom[0])):
        parser.error(f"cannot run '{shlex.join(options.transom)}'")
    options.transom[0] = os.path.abspath(program)
    return options


def describe_machine(runs: int) -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    kernel = ".".join(platform.release().split(".")[:2])
    return f"{processor}, {len(os.sched_getaffinity(0))} cores, Linux {kernel}; best of {runs}."


def collect(folder: Path) -> None:
    """Joins the folder's tables, those of earlier runs too, into the page that the docs hold."""
    parts = [folder / f"{suite}-{guest}.md" for guest in GUESTS for suite in SUITES]
    opening = "# Benchmark results\n\nWritten by `scripts/bench`. The [method](performance.md) has its own page.\n"
    (folder / "results.md").write_text("\n".join([opening, *(part.read_text() for part in parts if part.exists())]))


def draw_means(folder: Path) -> None:
    means = {path.stem.removeprefix("means-"): json.loads(path.read_text())
             for path in sorted(folder.glob("means-*.json"))}
    if means:
        title = "Mean time over native on x86-64 (shorter is better)"
        (folder / "speed.svg").write_text(report.chart(title, means))


def main() -> None:
    options = parse_options()
    if platform.machine() != HOST:
        sys.exit(f"bench: the native runs need an {HOST} machine")
    options.output.mkdir(parents=True, exist_ok=True)
    for suite in options.suites:
        workloads = [each for each in load_suites()[suite] if not options.only or each.name in options.only]
        if not workloads:
            continue
        for guest in [options.guest] if options.guest else GUESTS:
            if guest == "i686" and suite != "programs":
                continue  # The `windows` and `hosts` suites have their own 32-bit rows.
            settings = Settings(guest, options.transom, options.runs, options.skip, options.output)
            if tables := SUITES[suite](workloads, settings):
                text = f"## {suite}, {guest}\n\n{describe_machine(options.runs)}\n\n{tables}"
                (options.output / f"{suite}-{guest}.md").write_text(text)
                collect(options.output)
                draw_means(options.output)
                print(text, flush=True)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"bench: {error.cmd[0]} failed")
