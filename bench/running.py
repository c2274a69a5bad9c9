"""Runs one workload in one way (natively, under QEMU or under Transom), and keeps its time, memory and output."""

import math
import shlex
import subprocess
import sys
import tempfile
import time
import tomllib
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path

import inputs

HOST = "x86_64"
# With QEMU's fastest fitting models: its default ones have every extension, and run much slower.
GUESTS = {"aarch64": "neoverse-n1", "i686": "max", "riscv64": "rv64", "x86_64": "max"}
# Where a Debian root has the libraries of a program that the host runs by itself, and its loader.
LOADERS = {HOST: "usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2", "i686": "usr/lib/i386-linux-gnu/ld-linux.so.2"}
ENTER_ROOT = str(inputs.PROJECT / "bench/enter-root")


@dataclass
class Workload:
    """An entry of workloads.toml, which explains the fields."""

    name: str
    packages: dict[str, list[str]]
    program: str | dict[str, str] = ""
    source: str = ""
    flags: str = ""
    args: str = ""
    inputs: list[str] = field(default_factory=list)
    results: str = ""
    kind: str = "compute"
    same_as_native: bool = True
    needs_root: bool = False
    enters_root: bool = False

    def root(self, architecture: str) -> Path:
        return inputs.root(architecture, *self.packages[architecture])

    def command(self, architecture: str, root: Path) -> list[str]:
        """The command line, for a process that sees the root at `root`."""
        if self.source:
            program = inputs.compiled(architecture, self.source, self.flags)
        else:
            program = root / (self.program if isinstance(self.program, str) else self.program[architecture])
        args = [
            word.replace("{riscv64}", str(self.root("riscv64"))) if "{riscv64}" in word else word
            for word in shlex.split(self.args)
        ]
        return [str(program), *args]

    def outside_root(self, architecture: str) -> list[str]:
        return self.command(architecture, self.root(architecture))

    def inside_root(self, architecture: str, folder: Path) -> list[str]:
        root = self.root(architecture)
        start = Path("/", folder.relative_to(root))
        return [str(root), "/usr/bin/env", "-C", str(start), *self.command(architecture, Path("/"))]


def load_suites() -> dict[str, list[Workload]]:
    suites = {}
    for name, suite in tomllib.loads((inputs.PROJECT / "bench/workloads.toml").read_text()).items():
        packages = {guest: suite["packages"] + suite.get(f"{guest}_packages", []) for guest in GUESTS}
        suites[name] = [Workload(key, packages, **fields) for key, fields in suite["workloads"].items()]
    return suites | {"tools": suites["programs"]}


@dataclass
class Run:
    seconds: float
    peak_mib: float
    output: bytes
    errors: str
    spread: float | None = None  # Of the fastest of several runs: how much longer the slowest took, as a share.


def few_of(count: int) -> int:
    """QEMU and Valgrind take most of the time, and their figures are too far from ours for their spread to matter."""
    return math.ceil(count / 5)


@dataclass
class Runner(ABC):
    name: str
    architecture: str

    @abstractmethod
    def command(self, workload: Workload, folder: Path) -> list[str]:
        """The command line that runs the workload in the folder, which lies inside its root."""

    def environment(self) -> dict[str, str]:
        return {}

    def runs_out_of(self, count: int) -> int:
        return count

    def run(self, workload: Workload) -> Run:
        with tempfile.TemporaryDirectory(dir=workload.root(self.architecture) / "tmp") as scratch:
            folder = Path(scratch)
            for source in map(inputs.find, workload.inputs):
                subprocess.run(["cp", "-a", source, folder], check=True)
            run = execute(self.command(workload, folder), self.environment(), folder)
            if workload.results:
                run.output += b"".join(path.read_bytes() for path in sorted(folder.glob(workload.results)))
            return run


class Native(Runner):
    def command(self, workload: Workload, folder: Path) -> list[str]:
        if workload.needs_root or workload.enters_root:
            return [ENTER_ROOT, *workload.inside_root(self.architecture, folder)]
        loader = workload.root(self.architecture) / LOADERS[self.architecture]
        prefix = [] if workload.source else [str(loader), "--library-path", str(loader.parent)]
        return prefix + workload.outside_root(self.architecture)


@dataclass
class Valgrind(Native):
    tool: str

    def runs_out_of(self, count: int) -> int:
        return few_of(count)

    def command(self, workload: Workload, folder: Path) -> list[str]:
        return ["valgrind", "--quiet", f"--tool={self.tool}", *super().command(workload, folder)]


class Qemu(Runner):
    def runs_out_of(self, count: int) -> int:
        return few_of(count)

    def command(self, workload: Workload, folder: Path) -> list[str]:
        qemu = str(inputs.root(HOST, "qemu-user") / f"usr/bin/qemu-{self.architecture.replace('i686', 'i386')}")
        if workload.enters_root:
            return [ENTER_ROOT, "--emulator", qemu, *workload.inside_root(self.architecture, folder)]
        return [qemu, "-L", str(workload.root(self.architecture)), *workload.outside_root(self.architecture)]

    def environment(self) -> dict[str, str]:
        # The root has no ld.so.cache, so QEMU would show the host's, which may name 32-bit libraries of its own.
        libraries = {"QEMU_SET_ENV": "LD_LIBRARY_PATH=/usr/lib/i386-linux-gnu"} if self.architecture == "i686" else {}
        return {"QEMU_CPU": GUESTS[self.architecture], **libraries}


@dataclass
class QemuWithPlugin(Qemu):
    """The system's own QEMU: Debian 13's is linked statically, and loads no plugins."""

    plugin: Path

    def command(self, workload: Workload, folder: Path) -> list[str]:
        return [f"qemu-{self.architecture}", "-plugin", str(self.plugin), *super().command(workload, folder)[1:]]


@dataclass
class Transom(Runner):
    words: list[str]
    cache: str = "off"

    def command(self, workload: Workload, folder: Path) -> list[str]:
        if workload.enters_root:
            return [*self.words, "--root", *workload.inside_root(self.architecture, folder)]
        return [*self.words, "-L", str(workload.root(self.architecture)), *workload.outside_root(self.architecture)]

    def environment(self) -> dict[str, str]:
        return {"TRANSOM_CACHE": self.cache}


class WithEmptyCache(Transom):
    def run(self, workload: Workload) -> Run:
        with tempfile.TemporaryDirectory() as cache:
            return Transom(self.name, self.architecture, self.words, cache).run(workload)


def execute(command: list[str], environment: dict[str, str], folder: Path) -> Run:
    environment = {"LC_ALL": "C", "PATH": "/usr/bin:/bin", **environment}
    peak, output, errors = folder / ".peak", folder / ".output", folder / ".errors"
    # time(1) reports the peak memory of the command alone; a child of ours would start out with Python's.
    timed = ["/usr/bin/time", "-f%M", "-o", str(peak), *command]
    with output.open("wb") as out, errors.open("wb") as err:
        start = time.perf_counter()
        status = subprocess.call(timed, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
        seconds = time.perf_counter() - start
    messages = errors.read_text(errors="replace")
    if status != 0:
        sys.exit(f"{messages}bench: exit status {status} from {shlex.join(command)}")
    return Run(seconds, int(peak.read_text()) / 1024, output.read_bytes(), messages)


def repeat(workload: Workload, runners: list[Runner], count: int) -> dict[str, list[Run]]:
    """Takes turns between the runners, so that a change in the machine's speed affects them alike."""
    runs: dict[str, list[Run]] = {runner.name: [] for runner in runners}
    for turn in range(count):
        for runner in runners:
            if turn < runner.runs_out_of(count):
                runs[runner.name].append(runner.run(workload))
    times = ", ".join(f"{name} {min(run.seconds for run in each):.3f} s" for name, each in runs.items())
    print(f"{workload.name}: {times}", file=sys.stderr)
    return runs


def fastest(workload: Workload, runners: list[Runner], count: int) -> dict[str, Run]:
    """Each runner's fastest run. The first runner is the native one, and every output must equal its output."""
    warm = [runner for runner in runners if isinstance(runner, Transom) and runner.cache != "off"]
    fills = [(runner, runner.run(workload)) for runner in warm]
    runs = repeat(workload, runners, count)
    checked = [(runner, run) for runner in runners[0 if workload.same_as_native else 1:] for run in runs[runner.name]]
    for runner, run in checked + fills:
        if run.output != checked[0][1].output:
            sys.exit(f"bench: {workload.name}: the output of {runner.name} differs from that of {checked[0][0].name}")
    best = {name: min(each, key=lambda run: run.seconds) for name, each in runs.items()}
    for name, run in best.items():
        if len(runs[name]) > 1:
            run.spread = max(other.seconds for other in runs[name]) / run.seconds - 1
    return best
