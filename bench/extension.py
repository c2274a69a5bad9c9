"""The Python extension of examples/bytecode, built against an installed copy, beside the same loop in C."""

import ctypes
import importlib
import resource
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path

import report
from inputs import PROJECT, WORKLOADS

BUILD = PROJECT / "build/release"
HALT, PUSH, GET, SET, ADD, SUB, MUL, AND, XOR, SHIFT, JUMP, JUMP_IF = range(12)
ROUNDS = 20_000_000

Loop = Callable[[bytes, int], int]


def counted(body: list[int]) -> bytes:
    """Repeats the body while register 0 counts down, and gives register 1."""
    loop = [*body, GET, 0, PUSH, 1, SUB, SET, 0, GET, 0, JUMP_IF]
    return bytes([*loop, 256 - len(loop) - 1, GET, 1, HALT])


PROGRAMS = {
    "sum": counted([GET, 1, GET, 0, ADD, SET, 1]),
    "hash": counted([GET, 1, PUSH, 33, MUL, GET, 0, XOR, GET, 1, PUSH, 7, SHIFT, ADD, SET, 1]),
    "alternate": counted([GET, 1, GET, 0, GET, 0, PUSH, 1, AND, JUMP_IF, 3, ADD, JUMP, 1, XOR, SET, 1]),
}


def build_both(folder: Path) -> tuple[Loop, Loop]:
    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    shutil.copytree(PROJECT / "examples/bytecode", folder / "source")
    run("cmake", "--build", BUILD, "--target", "transom_jit_c")
    run("cmake", "--install", BUILD, "--prefix", folder / "prefix", "--component", "jit_c")
    run("gcc", "-O2", "-shared", "-fPIC", "-I", sysconfig.get_path("include"), "-Iprefix/include", "source/bytecode.c",
        "-Lprefix/lib", "-ltransom-jit", f"-Wl,-rpath,{folder}/prefix/lib", "-o", "bytecode.so")
    run("gcc", "-O2", "-shared", "-fPIC", WORKLOADS / "languages/bytecode.c", "-o", "native.so")
    native = ctypes.CDLL(str(folder / "native.so")).loop
    native.argtypes, native.restype = [ctypes.c_char_p, ctypes.c_int64], ctypes.c_int64
    sys.path.insert(0, str(folder))
    return native, importlib.import_module("bytecode").run


def timed(loop: Loop, program: bytes) -> tuple[float, int]:
    start = resource.getrusage(resource.RUSAGE_SELF).ru_utime
    result = loop(program, ROUNDS)
    return resource.getrusage(resource.RUSAGE_SELF).ru_utime - start, result


def measure(runs: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        loops = build_both(Path(folder))
    rows = []
    for name, program in PROGRAMS.items():
        turns = [[timed(loop, program) for loop in loops] for _ in range(runs)]
        (native, expected), (compiled, result) = (min(turn[way] for turn in turns) for way in (0, 1))
        if result != expected:
            sys.exit(f"bench: {name}: the extension's result differs from that of C")
        rows.append([name, report.duration(native), f"{compiled / native:.2f}×"])
    table = report.table(["Program", "`gcc -O2`", "Extension"], rows)
    return f"A bytecode loop, user time over C, with compiling:\n\n{table}"
