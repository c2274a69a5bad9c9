"""Runs seeded random RISC-V code under QEMU and in each of Transom's modes, and compares the state at every signal."""

import argparse
import mmap
import os
import re
import signal
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

import operands
from generator import ACCESSES, Generator
from table import OPERANDS, ROWS

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "transom-dev")
HARNESS = Path(__file__).resolve().with_name("harness.c")
FIELDS = ["case", "signal", "address", "pc", *(f"x{n}" for n in range(1, 32)), *(f"f{n}" for n in range(32)), "fcsr",
          *(f"{8 * n}(gp)" for n in range(32))]
RECORD = struct.Struct(f"<{len(FIELDS)}Q")
END = bytes(2)
PRECISIONS = [("s", operands.SINGLES), ("d", operands.DOUBLES), ("h", operands.HALVES)]
# A mode with a cache runs twice, and the second run must find the translations of the first.
MODES = ["--interpret", "--tier cold", "--tier hot --no-return-stack --host-level v2", "--cache adaptive",
         "--tier hot --cache hot"]
# Translations of code at low addresses may hold them as constants; other translations are relocatable.
LOW_ADDRESS, HIGH_ADDRESS = 0x10000, 0x20_0000_0000


@dataclass
class Case:
    code: bytes
    runs: int
    float_pool: int
    guard_is_readable: bool = False
    is_interrupted: bool = False
    last_run_faults: bool = False


def each_row_alone(random: Random) -> Iterator[Case]:
    for row in ROWS.values():
        computes_floats = "S" in OPERANDS[row.base] or "m" in OPERANDS[row.base]
        pool = operands.SINGLES if row.name.endswith(("_s", "_x_w")) else operands.DOUBLES
        pool = operands.HALVES if row.name.endswith("_h") else pool
        for _ in range(8 if computes_floats else 4):
            generator = Generator(random, "d", faults=False, guard_is_readable=False)
            code = generator.construct(row)
            assert row.name in generator.used
            yield Case(code, 12 if computes_floats else 6, pool)


def sequences(random: Random, faults: bool) -> Iterator[Case]:
    for _ in range(400):
        precision, pool = random.choice(PRECISIONS)
        generator = Generator(random, precision, faults, guard_is_readable=random.random() < 0.5)
        yield Case(generator.sequence(random.choice([3, 8, 20, 40])), 3, pool, generator.guard_is_readable)


def hot_loops(random: Random) -> Iterator[Case]:
    for _ in range(80):
        precision, pool = random.choice(PRECISIONS)
        generator = Generator(random, precision, faults=False, guard_is_readable=False)
        yield Case(generator.hot_loop(random.choice([3, 8, 20])), 2, pool, is_interrupted=True)


def every_access_faulting(random: Random) -> Iterator[Case]:
    """Each case first runs undisturbed, so the loops have become hot by the time that their accesses fault."""
    def fresh() -> Generator:
        return Generator(random, "d", faults=False, guard_is_readable=False)

    codes = [fresh().construct(row) for row in ACCESSES]
    codes += [fresh().accesses(random.choice([3, 8, 20, 40])) for _ in range(200)]
    codes += [fresh().hot_loop(8) for _ in range(6)]
    return (Case(code, 2, operands.DOUBLES, last_run_faults=True) for code in codes)


def build(cases: list[Case], address: int, pools: bytes, *definitions: str) -> None:
    code, table = bytearray(), bytearray()
    for case in cases:
        protection = mmap.PROT_READ * case.guard_is_readable
        table += struct.pack("<2I4H", len(code), case.runs, case.float_pool, case.is_interrupted, protection,
                             case.last_run_faults)
        code += case.code + END
    Path("code.bin").write_bytes(code)
    Path("cases.bin").write_bytes(table + bytes(16))
    Path("pools.bin").write_bytes(pools)
    subprocess.run(["riscv64-linux-gnu-gcc", "-O2", "-static", "-nostdlib", "-ffreestanding", "-fno-pie", "-mno-relax",
                    "-mcmodel=medany", f"-Wl,-Ttext-segment={address:#x}", *definitions, HARNESS, "-o", "program"],
                   check=True)


def run(*command: str | Path) -> tuple[int, bytes, str]:
    with tempfile.TemporaryFile() as output:
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, timeout=300,
                              env={**os.environ, "TRANSOM_CACHE": "off"})
        output.seek(0)
        return done.returncode, output.read(), done.stderr.decode(errors="replace")


def check_oracle(cases: list[Case], output: bytes, faults: bool) -> None:
    """Makes sure that the comparison is worth something: every run got to its end, past no unknown instruction."""
    records = list(RECORD.iter_unpack(output))
    number, kind, pc, fcsr = (FIELDS.index(name) for name in ("case", "signal", "pc", "fcsr"))
    ends = {record[number]: record[pc] for record in records}
    assert sum(record[pc] == ends[record[number]] for record in records) == sum(case.runs for case in cases)
    for record in records:
        has_reserved_rounding = record[fcsr] >> 5 > 4
        assert record[kind] != signal.SIGILL or record[pc] == ends[record[number]] or has_reserved_rounding, (
            cases[record[number]].code.hex(" ", -2))
    faulted = {record[number] for record in records if record[kind] == signal.SIGSEGV}
    assert faults == bool(faulted)
    assert not cases[0].last_run_faults or faulted >= set(range(len(ACCESSES)))


def check_cache_use(cases: list[Case], statistics: str) -> None:
    """A few regions start in new places, where one that replaced another leads. A timer's signals add any number."""
    translated, loaded = (int(re.findall(rf"{label} (\d+)", statistics)[0]) for label in ("translated:", "disk cache:"))
    assert loaded >= len(cases) and (cases[0].is_interrupted or translated <= loaded // 20), statistics


def describe_difference(cases: list[Case], expected: bytes, actual: bytes) -> str:
    for wanted, found in zip(RECORD.iter_unpack(expected), RECORD.iter_unpack(actual + bytes(len(expected)))):
        if wanted != found:
            Path("case.bin").write_bytes(cases[wanted[0]].code)
            listing = subprocess.check_output("riscv64-linux-gnu-objdump -D -b binary -m riscv:rv64 case.bin".split())
            lines = [f"  {name}: {b:#x}, not {a:#x}" for name, a, b in zip(FIELDS, wanted, found) if a != b]
            heading = f"case {wanted[0]}, at signal {wanted[1]} and PC {wanted[3]:#x}:"
            return "\n".join([heading, *(lines if any(found) else ["  no record"]), listing.decode()])
    return "no record differs"


def compare(options: argparse.Namespace, name: str, cases: list[Case], address: int, random: Random) -> bool:
    build(cases, address, operands.pools(random), "-DSCRATCH_WORDS=32")
    # Zama16b would let some misaligned atomics through. Given several instructions at once, QEMU drops a froundnx whose
    # result is overwritten, and with it the inexact flag.
    status, expected, errors = run(options.qemu, "-cpu", "max,zama16b=false", "-one-insn-per-tb", "program")
    assert status == 0, errors
    check_oracle(cases, expected, faults=name.endswith("faults"))
    for mode in options.mode or MODES:
        has_cache = "--cache" in mode
        for is_warm in [False, True][:1 + has_cache]:
            status, actual, errors = run(options.transom, *mode.split(), *["--stats"] * has_cache, "./program")
            if status != 0 or actual != expected:
                print(f"{errors}{name}, {mode}: exit status {status}; {describe_difference(cases, expected, actual)}")
                return False
            if is_warm:
                check_cache_use(cases, errors)
    print(f"{name}: {len(expected) // RECORD.size} states agree", flush=True)
    return True


def test_seed(options: argparse.Namespace, seed: int) -> bool:
    random = Random(seed)
    print(f"seed {seed}")
    suites = {"rows": each_row_alone(random), "sequences": sequences(random, faults=False),
              "faults": sequences(random, faults=True), "loops": hot_loops(random),
              "every access faults": every_access_faulting(random)}
    return all(
        compare(options, name, list(cases), [LOW_ADDRESS, HIGH_ADDRESS][(seed + position) % 2], random)
        for position, (name, cases) in enumerate(suites.items())
    )


def common_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("transom", type=lambda text: Path(text).resolve())
    parser.add_argument("--qemu", default=CACHE / "roots/qemu/usr/bin/qemu-riscv64", help="version 10 or later")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=1, help="how many seeds to try")
    parser.add_argument("--mode", action="append", help="options for Transom, in place of the usual modes")
    parser.add_argument("--keep", metavar="DIR", help="work in this folder, which keeps the last program")
    return parser


@contextmanager
def working_folder(kept: str | None) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(kept or folder)
        for cache in "adaptive", "hot":
            Path(cache).mkdir(0o700, exist_ok=True)
        yield


def main() -> int:
    options = common_parser(__doc__).parse_args()
    with working_folder(options.keep):
        return 0 if all(test_seed(options, options.seed + n) for n in range(options.seeds)) else 1


if __name__ == "__main__":
    sys.exit(main())
