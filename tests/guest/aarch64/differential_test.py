"""Runs every AArch64 instruction, alone and in random sequences, under Transom and QEMU 10, and compares all state."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "system"))
from system_root import ROOTS  # noqa: E402

QEMU = ROOTS / "qemu/usr/bin/qemu-aarch64"
MODELS = {"neoverse-n1": "neoverse-n1", "max": "max,sve=off,sme=off,pauth=off"}
# The last two runs share a cache: the first of them fills it.
COMPILED_MODES = ["--cache off --tier cold", "--cache off --tier hot", *["--cache cache"] * 2]
MODES = ["--cache off --interpret", *COMPILED_MODES]
MOST_SHOWN = 12


def output_of(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=3000)
    if done.returncode != 0:
        print(f"{command[0]} ended with {done.returncode} after {len(done.stdout.splitlines())} lines: {done.stderr}")
    return done.stdout.splitlines()


def explain(source, number, theirs, ours):
    code = re.search(rf"// case {number}\n1:\n(.*?)  udf #0\n", source, re.DOTALL)[1]
    wrong = [(expected, found) for expected, found in zip(theirs, ours) if expected != found]
    print(f"case {number}:\n{code}", end="")
    if not wrong:
        return print("  differs only after the cases before it")
    state = wrong[0][0].split()[0]
    names = {("x" if kind in "wx" else "v") + digits for kind, digits in re.findall(r"\b([wxvbhsdq])(\d+)", code)}
    for line in theirs:
        if line.startswith(f"{state} before") and line.split()[2] in names | {"nzcv", "fpcr", "fpsr"}:
            print("   ", line)
    for expected, found in wrong:
        if expected.startswith(f"{state} "):
            print("   ", expected, "but here", *found.split()[3:])


def count_differences(options, seed, model, folder):
    sequences = options.sequences // (1 if model == "neoverse-n1" else 4)
    generator = [options.generator, str(seed), str(options.words), str(sequences), model]
    source = subprocess.check_output(generator, text=True)
    Path(folder, "cases.s").write_text(source)
    # Far from the addresses that edge-case operands make.
    subprocess.run(["aarch64-linux-gnu-gcc", "-O2", "-static", "-Wl,-Ttext-segment=0x2a5a000000", HERE / "harness.c",
                    "cases.s", "-o", "harness"], cwd=folder, check=True)
    oracle = [QEMU, "-cpu", MODELS[model], "harness"]
    expected = output_of(oracle, folder)
    assert len(expected) == source.count("// case ") > 0
    differences = 0
    for mode in options.mode or MODES:
        transom = [options.transom, "-cpu", model, *mode.split(), "harness"]
        found = output_of(transom, folder)
        wrong = [number for number, pair in enumerate(zip(expected, found)) if pair[0] != pair[1]]
        count = len(wrong) + len(expected) - len(found)
        print(f"seed {seed}, {model}, {mode}: {count} of {len(expected)} cases differ")
        differences += count
        for number in wrong[::max(len(wrong) // MOST_SHOWN, 1)]:
            explain(source, number, *(output_of([*command, str(number)], folder) for command in (oracle, transom)))
    return differences


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transom", type=lambda name: Path(name).absolute())
    parser.add_argument("generator", help="the program that make_cases.cpp builds")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--words", type=int, default=10, help="for each row")
    parser.add_argument("--sequences", type=int, default=3000)
    parser.add_argument("--mode", action="append", help="Transom's options; by default each tier, and the disk cache")
    parser.add_argument("--compiled", dest="mode", action="store_const", const=COMPILED_MODES,
                        help="leave out the interpreter")
    options = parser.parse_args()
    differences = 0
    for seed in range(options.seed, options.seed + options.seeds):
        for model in MODELS:
            with tempfile.TemporaryDirectory() as folder:
                differences += count_differences(options, seed, model, folder)
    sys.exit(differences != 0)


if __name__ == "__main__":
    main()
