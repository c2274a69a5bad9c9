"""The suites. Each measures its workloads for one guest and returns Markdown, or nothing if it does not apply."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import containers
import extension
import hosts
import languages
import report
import windows
from inputs import PROJECT
from running import (HOST, LOADERS, Native, Qemu, QemuWithPlugin, Run, Runner, Transom, Valgrind, WithEmptyCache,
                     Workload, fastest, repeat)

Results = dict[str, dict[str, Run]]  # by workload, then by runner
NATIVE = "Native"
MEAN = "geometric mean"


@dataclass
class Settings:
    guest: str
    transom: list[str]
    runs: int
    skip: list[str]
    output: Path

    def runners(self, **translators: Runner) -> list[Runner]:
        """The native runner, then QEMU and the translators unless they are skipped."""
        others: dict[str, Runner] = {"qemu": Qemu("QEMU", self.guest), **translators}
        return [Native(NATIVE, self.guest if self.guest in LOADERS else HOST),
                *(runner for key, runner in others.items() if key not in self.skip)]

    def translator(self, name: str, *options: str, cache: str = "off") -> Transom:
        return Transom(name, self.guest, [*self.transom, *options], cache)


def measure(workloads: list[Workload], settings: Settings, cold: Runner | None = None) -> Results:
    with tempfile.TemporaryDirectory() as cache:
        runners = settings.runners(
            cold=cold or settings.translator("Transom, cold"), warm=settings.translator("Transom, warm", cache=cache)
        )
        return {
            workload.name: fastest(workload, runners, settings.runs * (5 if workload.kind == "startup" else 1))
            for workload in workloads
        }


def over_native(workloads: list[Workload], results: Results) -> dict[str, dict[str, float]]:
    """The computing workloads' ratios and their geometric mean, then the other workloads'."""
    ratios = {
        name: {runner: run.seconds / runs[NATIVE].seconds for runner, run in runs.items() if runner != NATIVE}
        for name, runs in results.items()
    }
    rows = {workload.name: ratios[workload.name] for workload in workloads if workload.kind == "compute"}
    if len(rows) > 1:
        runners = ratios[workloads[0].name]
        rows[MEAN] = {
            runner: statistics.geometric_mean(row[runner] for row in rows.values()) for runner in runners
        }
    return rows | ratios


def time_and_memory(workloads: list[Workload], results: Results) -> str:
    heads = ["Workload", *results[workloads[0].name]]

    def cells(name: str, row: dict[str, float]) -> list[str]:
        if name not in results:
            return [f"**{name}**", "", *(f"**{ratio:.2f}×**" for ratio in row.values())]
        figures = [report.duration(results[name][NATIVE].seconds), *(f"{ratio:.2f}×" for ratio in row.values())]
        return [name, *(report.with_spread(figure, run.spread) for figure, run in zip(figures, results[name].values()))]

    times = [cells(name, row) for name, row in over_native(workloads, results).items()]
    peaks = [[name, *(f"{run.peak_mib:.0f}" for run in runs.values())] for name, runs in results.items()]
    return (f"Time over native, and how much longer the slowest run took:\n\n{report.table(heads, times)}\n"
            f"Peak memory in MiB:\n\n{report.table(heads, peaks)}")


def programs(workloads: list[Workload], settings: Settings) -> str:
    results = measure(workloads, settings)
    if means := over_native(workloads, results).get(MEAN):
        (settings.output / f"means-{settings.guest}.json").write_text(json.dumps(means))
    return time_and_memory(workloads, results)


def applications(workloads: list[Workload], settings: Settings) -> str:
    results = measure(workloads, settings)
    text = time_and_memory(workloads, results)
    if (one := results.get("xz-1-thread")) and (two := results.get("xz-2-threads")):
        gains = [f"{one[runner].seconds / two[runner].seconds:.2f}×" for runner in one]
        text += "\nSpeed with two threads over speed with one:\n\n" + report.table(["", *one], [["xz", *gains]])
    return text


def build(workloads: list[Workload], settings: Settings) -> str:
    if settings.guest == HOST:
        return ""  # binfmt_misc cannot hand the host's own programs to QEMU.
    # The processes of a first build learn from each other, so turning the cache off would show nothing that users see.
    first = WithEmptyCache("Transom, from an empty cache", settings.guest, settings.transom)
    return time_and_memory(workloads, measure(workloads, settings, first))


def container_build(workloads: list[Workload], settings: Settings) -> str:
    if settings.guest == HOST:
        return ""
    return containers.measure(settings.guest, settings.transom, settings.runs, with_qemu="qemu" not in settings.skip)


def figure(pattern: str, text: str) -> float:
    found = re.search(pattern, text, re.MULTILINE)
    if not found:
        sys.exit(f"{text}bench: nothing in this output matches {pattern}")
    return float(found[1])


def seven_zip(workloads: list[Workload], settings: Settings) -> str:
    """7-Zip times itself, and fails if what it unpacks differs from what it packed."""
    runners = settings.runners(cold=settings.translator("Transom"))
    if "cold" not in settings.skip:
        runners.append(settings.translator("Transom, `--no-return-stack`", "--no-return-stack"))
    ratings = {
        name: sorted((figure(r"^Tot:.* (\d+)$", run.output.decode()) for run in runs), reverse=True)
        for name, runs in repeat(workloads[0], runners, settings.runs).items()
    }
    rows = [[name, report.with_spread(f"{best:,.0f}", others[-1] / best - 1 if others else None),
             f"{best / ratings[NATIVE][0]:.0%}"] for name, (best, *others) in ratings.items()]
    return report.table(["", "Best rating in MIPS, and the worst", "Share of native"], rows)


def scaling(workloads: list[Workload], settings: Settings) -> str:
    runners = [Native(NATIVE, HOST), settings.translator("Transom", "--stats")]
    figures = {}
    for workload in workloads:
        run = fastest(workload, runners, settings.runs)["Transom"]
        figures[workload.name] = [*(figure(pattern, run.errors) for pattern in STATISTICS.values()), run.peak_mib]
    rows = [[name, *(f"{value:,.0f}" for value in row)] for name, row in figures.items()]
    if len(figures) == 2:
        rows.append(["**growth**", *(f"**{large / small:.1f}×**" for small, large in zip(*figures.values()))])
    return report.table(["Program", *STATISTICS, "Peak memory in MiB"], rows)


def ranges(workloads: list[Workload], settings: Settings) -> str:
    """Records what real programs ask of the range map, and replays it against other containers."""
    build_folder = PROJECT / "build/release"
    subprocess.run(["cmake", "--build", build_folder, "--target", "range_map_bench"], check=True, stdout=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        traces = [f"{folder}/{workload.name}" for workload in workloads]
        for workload, trace in zip(workloads, traces):
            settings.translator("Transom", "--trace-ranges", trace).run(workload)
        replay = str(build_folder / "bin/range_map_bench")
        return "\n".join(subprocess.check_output(command, text=True) for command in ([replay, *traces], [replay]))


def tools(workloads: list[Workload], settings: Settings) -> str:
    """Every run is cold. The output must equal that of the run with no tool."""
    folder = PROJECT / "build/release"
    subprocess.run(["cmake", "--build", folder, "--target", "empty_calls", "qemu_count"], check=True, stdout=sys.stderr)
    empty_calls = str(folder / "bin/empty_calls")
    plain = settings.translator("No tool")
    calls = Transom("Empty calls", settings.guest, [empty_calls])
    runners: list[Runner] = [plain, *(settings.translator(f"`{name}`", "--tool", name) for name in TIMED_TOOLS), calls]
    if "qemu" not in settings.skip:
        runners.append(QemuWithPlugin("QEMU, counting", settings.guest, folder / "bench/libqemu_count.so"))
    results = {each.name: fastest(each, runners, settings.runs) for each in workloads if each.kind == "compute"}
    ratios = {name: [run.seconds / runs[plain.name].seconds for run in runs.values()] for name, runs in results.items()}
    ratios["**geometric mean**"] = [statistics.geometric_mean(column) for column in zip(*ratios.values())]
    rows = [[name, *(f"{ratio:.2f}×" for ratio in row[1:])] for name, row in ratios.items()]

    first = workloads[0]
    blocks = figure(r"^blocks: (\d+)", Transom("", settings.guest, [empty_calls, "--tool", "count"]).run(first).errors)
    cold = [empty_calls, "--tier", "cold", "--stats"]
    with_calls = Transom("", settings.guest, cold).run(first).errors
    without = Transom("", settings.guest, [*cold, "--tool", "none"]).run(first).errors
    size = figure(STATISTICS["Code bytes"], with_calls) - figure(STATISTICS["Code bytes"], without)
    seconds = results[first.name][calls.name].seconds - results[first.name][plain.name].seconds
    return (
        f"Time over Transom with no tool:\n\n{report.table(['Workload', *(each.name for each in runners[1:])], rows)}\n"
        f"In {first.name}, an empty call takes {seconds / blocks * 1e9:.2f} ns "
        f"and {size / figure(STATISTICS['Guest instructions'], with_calls):.0f} bytes.\n"
        + beside_valgrind(workloads, settings)
    )


def beside_valgrind(workloads: list[Workload], settings: Settings) -> str:
    """On the shortest program alone, as Valgrind takes minutes for each of the others."""
    chosen = [workload for workload in workloads if workload.name == "python"]
    if not chosen or "valgrind" in settings.skip or settings.guest != HOST:
        return ""
    runners: list[Runner] = [settings.translator("No tool")]
    for ours, theirs in ("inscount", "lackey"), ("profile", "callgrind"):
        runners += [settings.translator(f"`{ours}`", "--tool", ours), Valgrind(f"Valgrind's {theirs}", HOST, theirs)]
    plain, *others = fastest(chosen[0], runners, settings.runs).values()
    row = [chosen[0].name, *(f"{run.seconds / plain.seconds:.2f}×" for run in others)]
    return "\n" + report.table(["Workload", *(runner.name for runner in runners[1:])], [row])


def wine(workloads: list[Workload], settings: Settings) -> str:
    if settings.guest != HOST:
        return ""
    widths = [workload.name for workload in workloads]
    return windows.measure(widths, settings.transom, settings.runs, with_qemu="qemu" not in settings.skip)


def other_hosts(workloads: list[Workload], settings: Settings) -> str:
    if settings.guest != HOST:
        return ""
    return hosts.measure([workload.name for workload in workloads], settings.transom, "qemu" not in settings.skip)


def compilers(workloads: list[Workload], settings: Settings) -> str:
    return languages.measure(settings.runs, "interpreter" not in settings.skip) if settings.guest == HOST else ""


def python_extension(workloads: list[Workload], settings: Settings) -> str:
    return extension.measure(settings.runs) if settings.guest == HOST else ""


TIMED_TOOLS = ["inscount", "coverage"]

# Columns of the scaling table, and where --stats prints them.
STATISTICS = {
    "Guest instructions": r"^guest instructions translated: (\d+)",
    "Translating in µs": r"^microseconds translating: (\d+)",
    "Code bytes": r"^code bytes: (\d+)",
}

SUITES: dict[str, Callable[[list[Workload], Settings], str]] = {
    "programs": programs,
    "7zip": seven_zip,
    "applications": applications,
    "build": build,
    "containers": container_build,
    "scaling": scaling,
    "ranges": ranges,
    "tools": tools,
    "windows": wine,
    "hosts": other_hosts,
    "languages": compilers,
    "extension": python_extension,
}
