"""Windows programs under Debian 13's Wine: natively, under QEMU and under Transom with a warm cache."""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import inputs
import report
from running import ENTER_ROOT, HOST, Run, execute, few_of

JOBS = ["pi", "files", "start"]


@dataclass
class Setup:
    name: str
    architecture: str
    packages: list[str]
    loader: str
    server: str

    @property
    def root(self) -> Path:
        return inputs.CACHE / "roots" / self.name


SETUPS = {
    "64-bit": Setup("wine", HOST, ["wine", "fonts-wine"], "usr/lib/wine/wine64", "usr/lib/wine/wineserver64"),
    "32-bit": Setup("wine-i686", "i686", ["wine", "wine32", "wine32-preloader", "fonts-wine"], "usr/lib/wine/wine",
                    "usr/lib/wine/wineserver32"),
}


@dataclass
class Wine:
    setup: Setup
    launcher: list[str]
    root: Path  # As Wine sees it.
    folder: Path  # Inside the root, as we see it.
    variables: dict[str, str]

    def inside(self, name: str) -> str:
        return str(self.root / self.folder.relative_to(self.setup.root) / name)

    def run(self, program: str, *words: str, options: tuple[str, ...] = ()) -> Run:
        environment = {"WINEPREFIX": self.inside("prefix"), "HOME": self.inside(""), "WINEDEBUG": "-all",
                       "WINEDLLOVERRIDES": "mscoree,mshtml=", **self.variables}
        return execute([*self.launcher, *options, str(self.root / program), *words], environment, self.folder)

    def make_prefix(self) -> Run:
        shutil.rmtree(self.folder / "prefix", ignore_errors=True)
        run = self.run(self.setup.loader, "wineboot")
        self.run(self.setup.server, "-w")
        return run

    def do(self, job: str) -> Run:
        if job == "wineboot":
            return self.make_prefix()
        return self.run(self.setup.loader, self.inside("pi.exe" if job == "pi" else "windows.exe"), job)

    def best(self, job: str, runs: int) -> Run:
        fills = 2 if "TRANSOM_CACHE" in self.variables else 0
        return min([self.do(job) for _ in range(fills + runs)][fills:], key=lambda run: run.seconds)

    @contextmanager
    def serving(self) -> Iterator[None]:
        self.run(self.setup.server, "-p")
        try:
            self.run(self.setup.loader, "wineboot")
            yield
        finally:
            self.run(self.setup.server, "-k")
            self.run(self.setup.server, "-w")


def describe_ranges(trace: Path) -> str:
    operations = Counter(line.split()[0] for line in trace.read_text().splitlines() if line)
    counts = ", ".join(f"{count:,} `{name}`" for name, count in operations.most_common())
    build = inputs.PROJECT / "build/release"
    subprocess.run(["cmake", "--build", build, "--target", "range_map_bench"], check=True, stdout=sys.stderr)
    replay = subprocess.check_output([build / "bin/range_map_bench", trace], text=True)
    return f"Starting one program asks the range map for {counts}.\n\n{replay}"


def measure_with(setup: Setup, transom: list[str], runs: int, with_qemu: bool) -> tuple[str, str]:
    """Gives the table, and what the range map was asked."""
    root = setup.root
    subprocess.run([inputs.PROJECT / "scripts/sysroot", setup.architecture, root, *setup.packages], check=True)
    with tempfile.TemporaryDirectory(dir=root / "tmp", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        for name in "pi", "windows":
            subprocess.run([f"{setup.architecture}-w64-mingw32-gcc", "-O2", "-fcx-limited-range",
                            inputs.WORKLOADS / f"{name}.c", "-o", folder / f"{name}.exe"], check=True)
        native = Wine(setup, [ENTER_ROOT, str(root)], Path("/"), folder, {})
        translated = Wine(setup, [*transom, "-L", str(root)], root, folder, {"TRANSOM_CACHE": f"{folder}/cache"})
        results = {"Native": {"wineboot": native.best("wineboot", runs)},
                   "Transom": {"wineboot": translated.best("wineboot", runs)}}
        with translated.serving():
            results["Transom"] |= {job: translated.best(job, runs) for job in JOBS}
            translated.run(setup.loader, translated.inside("windows.exe"), options=("--trace-ranges", f"{folder}/wine"))
            if with_qemu and setup.architecture == HOST:
                # QEMU does not translate what a program executes, so it shares this server.
                qemu = [str(inputs.root(HOST, "qemu-user") / "usr/bin/qemu-x86_64"), "-cpu", "max", "-L", str(root)]
                emulated = Wine(setup, qemu, root, folder, {"WINELOADERNOEXEC": "1"})
                results["QEMU"] = {job: emulated.best(job, few_of(runs)) for job in JOBS}
        # Last, as it leaves a folder for the server inside the root, where QEMU would not look.
        with native.serving():
            results["Native"] |= {job: native.best(job, runs) for job in JOBS}
        ranges = describe_ranges(folder / "wine")

    expected = results.pop("Native")
    for name, each in results.items():
        if any(run.output != expected[job].output for job, run in each.items()):
            sys.exit(f"bench: the output of {name} differs from the native one")
    rows = [
        [job, report.duration(run.seconds),
         *(f"{each[job].seconds / run.seconds:.2f}×" if job in each else "" for each in results.values())]
        for job, run in expected.items()
    ]
    return report.table(["Workload", "Native", *results], rows), ranges


def measure(widths: list[str], transom: list[str], runs: int, with_qemu: bool) -> str:
    parts = {width: measure_with(SETUPS[width], transom, runs, with_qemu) for width in widths}
    tables = [f"Time over native Wine, {width}:\n\n{table}\n" for width, (table, _) in parts.items()]
    return "".join(tables) + parts[widths[0]][1]
