"""rubi and Brainfuck beside C, LuaJIT and the interpreter; what each optimisation buys; and the time to compile."""

import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import brainfuck_programs
import report
from inputs import PROJECT, WORKLOADS
from running import Run, execute

BUILD = PROJECT / "build/release"
SOURCES = WORKLOADS / "languages"
OPTIMISATIONS = ["constants", "inlining", "selection", "rotation", "registers", "division", "addressing"]
GCC, JIT = "`gcc -O2`", "JIT"

Times = dict[str, dict[str, float]]  # by program, then by way of running it


@dataclass
class Bench:
    folder: Path
    runs: int
    interprets: bool = False

    def best(self, commands: dict[str, list[str]], runs: int) -> dict[str, Run]:
        turns = [{name: execute(command, {}, self.folder) for name, command in commands.items()} for _ in range(runs)]
        return {name: min((turn[name] for turn in turns), key=lambda run: run.seconds) for name in commands}

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def race(self, language: str, source: Path) -> dict[str, float]:
        """The C and Lua versions lie beside the source."""
        compiler = [str(BUILD / "bin" / language), str(source)]
        subprocess.run(["gcc", "-O2", source.with_suffix(".c"), "-o", self.folder / "native"], check=True)
        commands = {GCC: ["./native"], JIT: compiler}
        commands |= {name: [*compiler, "--without", name] for name in OPTIMISATIONS}
        if language == "rubi":
            commands["LuaJIT"] = ["luajit", str(source.with_suffix(".lua"))]
        runs = self.best(commands, self.runs)
        if self.interprets:
            runs |= self.best({"Interpreter": [*compiler, "--interpret"]}, 1)
        for name, run in runs.items():
            if run.output != runs[GCC].output:
                sys.exit(f"bench: {source.name}: the output of {name} differs from that of C")
        print(f"{source.name}: {runs[JIT].seconds:.3f} s, C {runs[GCC].seconds:.3f} s", file=sys.stderr)
        return {name: run.seconds for name, run in runs.items()}

    def compiling(self, language: str, text: str) -> tuple[float, float]:
        """Seconds from opening the file to having code, and peak memory."""
        command = [str(BUILD / "bin" / language), "--check", "--time", str(self.write("long", text))]
        runs = [execute(command, {}, self.folder) for _ in range(self.runs)]
        return min((int(run.errors.split()[-1]) / 1e6, run.peak_mib) for run in runs)


def ratios(times: Times, base: str, ways: list[str], reasons: dict[str, str]) -> str:
    rows = {name: [row[way] / row[base] for way in ways] for name, row in times.items()}
    rows["**geometric mean**"] = [statistics.geometric_mean(column) for column in zip(*rows.values())]
    cells = [
        [name, report.duration(times[name][base]) if name in times else "", *(f"{ratio:.2f}×" for ratio in row)]
        for name, row in rows.items()
    ]
    notes = "".join(f"- {name}: {reason}\n" for name, reason in reasons.items())
    return report.table(["Program", base, *ways], cells) + (notes and f"\n{notes}")


def speed(language: str, times: Times, reasons: dict[str, str]) -> str:
    others = [way for way in next(iter(times.values())) if way not in [GCC, *OPTIMISATIONS]]
    return (f"{language}, time over C:\n\n{ratios(times, GCC, others, reasons)}\n"
            f"{language}, time without one optimisation over time with all:\n\n{ratios(times, JIT, OPTIMISATIONS, {})}")


def compile_times(bench: Bench) -> str:
    sample = SOURCES / "hundred_lines"
    text = sample.with_suffix(".rb").read_text()
    ours, _ = Bench(bench.folder, 10 * bench.runs).compiling("rubi", text)
    runs = bench.best({"gcc": ["gcc", "-O2", f"{sample}.c", "-o", "native"], "C": ["./native"],
                       "rubi": [str(BUILD / "bin/rubi"), f"{sample}.rb"]}, bench.runs)
    if runs["rubi"].output != runs["C"].output:
        sys.exit(f"bench: {sample.name}: the output of rubi differs from that of C")

    def many_functions(lines: int) -> str:
        names = "|".join(re.findall(r"^def (\w+)", text, re.MULTILINE))
        return "".join(re.sub(rf"\b({names})\(", rf"\g<1>{copy}(", text) for copy in range(lines // 100))

    def one_function(lines: int) -> str:
        step = "for i = 0, i < 9, i++\n  v{1} = v{0} * 3 + i\n  if v{1} % 7 == 0 puts v{1} end\nend\n"
        return "v0 = rand()\n" + "".join(step.format(n, n + 1) for n in range(lines // 4))

    def brainfuck(lines: int) -> str:
        return ",[>+[->++>+<<]>[>]<[-<+>.]<]\n" * lines

    shapes = {"rubi, many functions": many_functions, "rubi, one function": one_function, "brainfuck": brainfuck}
    sizes = [1000, 10_000, 100_000]
    rows = []
    for name, make in shapes.items():
        results = [bench.compiling(name.split(",")[0], make(size)) for size in sizes]
        rows.append([name, *(f"{seconds / size * 1e6:.1f}" for (seconds, _), size in zip(results, sizes)),
                     f"{results[-1][1]:.0f}"])
    table = report.table(["Program", *(f"{size:,} lines" for size in sizes), "Peak MiB"], rows)
    return (f"A rubi program of 100 lines compiles in {ours * 1e6:.0f} µs. `gcc -O2` takes "
            f"{report.duration(runs['gcc'].seconds)} to build its C version, {runs['gcc'].seconds / ours:.0f} times "
            f"as long. Microseconds of compiling per line:\n\n{table}")


def measure(runs: int, interprets: bool) -> str:
    subprocess.run(["cmake", "--build", BUILD, "--target", "rubi", "brainfuck"], check=True, stdout=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), runs, interprets)
        sources = [path.with_suffix(".rb") for path in sorted(SOURCES.glob("*.lua"))]
        rubi = speed("rubi", {path.stem: bench.race("rubi", path) for path in sources},
                     {path.stem: path.read_text().splitlines()[0].removeprefix("# ") for path in sources})
        times = {}
        for program in brainfuck_programs.PROGRAMS:
            text, name = brainfuck_programs.source_of(program), program.__name__
            bench.write(f"{name}.c", brainfuck_programs.to_c(text))
            times[name] = bench.race("brainfuck", bench.write(f"{name}.b", text))
        reasons = {program.__name__: str(program.__doc__) for program in brainfuck_programs.PROGRAMS}
        return f"{rubi}\n{speed('Brainfuck', times, reasons)}\n{compile_times(bench)}"
