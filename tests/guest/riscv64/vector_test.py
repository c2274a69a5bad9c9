"""Runs seeded random vector code under QEMU and in each of Transom's modes, and compares the state at every signal."""

import argparse
import signal
import struct
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from random import Random

import operands
from differential_test import HIGH_ADDRESS, MODES, Case, build, common_parser, run, working_folder
from vector_generator import COMPUTING, SCRATCH_SIZE, VectorGenerator

SCALARS = ["case", "signal", "address", "pc", *(f"x{n}" for n in range(1, 32)), *(f"f{n}" for n in range(32)), "fcsr",
           *(f"{8 * n}(gp)" for n in range(SCRATCH_SIZE // 8)), "vstart", "vl", "vtype", "vcsr"]
FLOAT_POOLS = [operands.SINGLES, operands.HALVES, operands.SINGLES, operands.DOUBLES]
PROCESSORS = ["vlen=256", "vlen=128", "vlen=1024", "vlen=256,rvv_ta_all_1s=true,rvv_ma_all_1s=true"]
LLVM_FEATURES = "+v,+zvfh,+zvbb,+zvbc,+zvkg,+zvkned,+zvknhb"


def make_cases(random: Random, register_size: int, effort: int) -> Iterator[tuple[str, Case]]:
    for row in COMPUTING:
        for attempt in range(effort):
            generator = VectorGenerator(random, register_size, is_wild=attempt % 4 == 3)
            yield row.name, Case(generator.alone(row), 1, FLOAT_POOLS[generator.size])
    for attempt in range(40 * effort):
        generator = VectorGenerator(random, register_size, is_wild=attempt % 8 == 7)
        yield "a sequence", Case(generator.sequence(random.choice([3, 8, 16])), 1, FLOAT_POOLS[generator.size])
    for _ in range(10 * effort):
        generator = VectorGenerator(random, register_size)
        yield "a loop", Case(generator.loop(random.choice([2, 4, 8]), 6), 1, FLOAT_POOLS[generator.size])


def records_by_case(output: bytes, register_size: int) -> dict[int, list[bytes]]:
    size = 8 * len(SCALARS) + 32 * register_size
    records: dict[int, list[bytes]] = {}
    for start in range(0, len(output), size):
        records.setdefault(int.from_bytes(output[start:start + 8], "little"), []).append(output[start:start + size])
    return records


def fields_of(record: bytes, register_size: int) -> dict[str, str]:
    fields = dict(zip(SCALARS, map(hex, struct.unpack_from(f"<{len(SCALARS)}Q", record))))
    vectors = record[8 * len(SCALARS):]
    return fields | {f"v{n}": vectors[n * register_size:][:register_size][::-1].hex(" ", 4) for n in range(32)}


def describe(case: Case, expected: list[bytes], actual: list[bytes], register_size: int) -> str:
    words = " ".join(map(hex, case.code))
    lines = [subprocess.run(["llvm-mc-19", "--disassemble", "--triple=riscv64", f"--mattr={LLVM_FEATURES}"],
                            input=words, capture_output=True, text=True).stdout]
    for wanted, found in zip(expected, actual):
        if wanted != found:
            theirs, ours = fields_of(wanted, register_size), fields_of(found, register_size)
            lines.append(f"at signal {theirs['signal']} and PC {theirs['pc']}, with vl {theirs['vl']}:")
            lines += [f"  {name}: {ours[name]}, not\n  {name}: {theirs[name]}"
                      for name in ours if ours[name] != theirs[name]][:6]
            break
    return "\n".join(lines)


def check_oracle(names: list[str], records: dict[int, list[bytes]]) -> None:
    """The comparison is worth something only if nearly all rows have run without a signal, and some faulted."""
    assert len(records) == len(names)
    undisturbed = {names[number] for number, own in records.items() if len(own) == 1}
    assert len(undisturbed) > 0.95 * len(set(names)), set(names) - undisturbed
    assert any(own[0][8] == signal.SIGSEGV for own in records.values())


def compare(options: argparse.Namespace, processor: str, seed: int) -> bool:
    random = Random(f"{seed} {processor}")
    register_size = int(processor.split(",")[0].removeprefix("vlen=")) // 8
    names, cases = map(list, zip(*make_cases(random, register_size, options.effort)))
    build(cases, HIGH_ADDRESS, operands.pools(random) + operands.vector_pools(random),
          f"-DSCRATCH_WORDS={SCRATCH_SIZE // 8}", f"-DVECTOR_SIZE={register_size}")
    status, output, errors = run(options.qemu, "-cpu", f"max,{processor}", "program")
    expected = records_by_case(output, register_size)
    assert status == 0, errors + describe(cases[len(expected)], [], [], register_size)
    check_oracle(names, expected)
    for mode in options.mode or MODES:
        for _ in range(1 + ("--cache" in mode)):
            status, output, errors = run(options.transom, "-cpu", f"max,{processor}", *mode.split(), "./program")
            actual = records_by_case(output, register_size)
            wrong = [number for number in expected if actual.get(number) != expected[number]]
            if status == 0 and not wrong:
                continue
            print(f"{errors}seed {seed}, {processor}, {mode}: exit status {status}; {len(wrong)} cases differ:",
                  *(f"{name} ({count})" for name, count in Counter(names[number] for number in wrong).most_common(40)))
            shown = [number for number in wrong if names[number].startswith(options.show)][:options.most]
            for number in shown:
                print(f"case {number}:",
                      describe(cases[number], expected[number], actual.get(number, []), register_size))
            return False
    print(f"seed {seed}, {processor}: {sum(map(len, expected.values()))} states agree", flush=True)
    return True


def main() -> int:
    parser = common_parser(__doc__)
    parser.add_argument("--effort", type=int, default=4, help="how many cases each row gets")
    parser.add_argument("--processor", action="append", help="properties for -cpu, in place of the usual ones")
    parser.add_argument("--show", default="", metavar="NAME", help="list only the cases whose names start so")
    parser.add_argument("--most", type=int, default=1, help="how many cases that differ to list")
    options = parser.parse_args()
    with working_folder(options.keep):
        seeds = range(options.seed, options.seed + options.seeds)
        processors = options.processor or PROCESSORS
        return 0 if all(compare(options, processor, seed) for seed in seeds for processor in processors) else 1


if __name__ == "__main__":
    sys.exit(main())
