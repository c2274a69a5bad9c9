"""What the tests of both compilers share. Their arguments are the command that starts the compiler, in one word."""

import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMMAND = shlex.split(sys.argv.pop(1))
OPTIMISATIONS = ["constants", "inlining", "selection", "rotation", "registers", "division", "addressing"]
LARGE_STACK_WARNING = re.compile(r"==\d+==WARNING: ASan is ignoring requested __asan_handle_no_return.*\n.*\n.*\n")
FIRST_SEED, SEED_COUNT = map(int, os.environ.get("TRANSOM_SEEDS", "0,300").split(","))
SEEDS = range(FIRST_SEED, FIRST_SEED + SEED_COUNT)


def ways(seed):
    return [[], ["--interpret"], ["--without", ",".join(random.Random(seed).sample(OPTIMISATIONS, 2))]]


def mutated(source, words, rng):
    for _ in range(rng.randint(1, 4)):
        at, other, length = rng.randrange(len(source) + 1), rng.randrange(len(source) + 1), rng.randint(1, 12)
        piece = rng.choice([b"", rng.choice(words), rng.choice(words), source[other:other + length], rng.randbytes(1)])
        source = source[:at] + piece + source[at + rng.choice([0, 1, length]):]
    return source


class CompilerTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_source(self, source, *options, stdin=b"", stdout=subprocess.PIPE, timeout=300):
        (self.folder / "p").write_bytes(source if isinstance(source, bytes) else source.encode())
        done = subprocess.run([*COMMAND, *options, "p"], cwd=self.folder, input=stdin, stdout=stdout,
                              stderr=subprocess.PIPE, timeout=timeout)
        return done.returncode, done.stdout, LARGE_STACK_WARNING.sub("", done.stderr.decode(errors="replace"))

    def assert_prints(self, source, output, *options, stdin=b""):
        expected = 0, output if isinstance(output, bytes) else output.encode(), ""
        for way in [], ["--interpret"]:
            with self.subTest(source=source[:200], way=way):
                self.assertEqual(self.run_source(source, *way, *options, stdin=stdin), expected)

    def assert_fails(self, source, message, output=b""):
        for way in [], ["--interpret"]:
            with self.subTest(source=source[:200], way=way):
                status, printed, errors = self.run_source(source, *way)
                self.assertEqual((status, printed, errors[:len(message)]), (1, output, message))

    def check_saved_forms(self, source):
        clean = self.run_source(source)
        for saved in source.replace("\n", "\r\n"), "\ufeff" + source, source.rstrip("\n"), source.replace("  ", "\t"):
            self.assertEqual(self.run_source(saved), clean, saved)

    def check_mutations(self, sources, words):
        statuses = set()
        for seed, source in zip(SEEDS, sources):
            rng = random.Random(seed)
            for _ in range(3):
                mutant = mutated(source.encode(), words, rng)
                status, _, errors = self.run_source(mutant, "--check")
                statuses.add(status)
                self.assertRegex(f"{status} {errors}", r"\A0 \Z|\A1 p:\d+:\d+: ", mutant)
        self.assertEqual(statuses, {0, 1})

    def check_options(self, source):
        status, _, listing = self.run_source(source, "--dump", "ir,host")
        self.assertEqual(status, 0)
        self.assertRegex(listing, r"(?s)\Air:\n== main.*call_native.*\nhost:\n== main.*\n.+")
        self.assertEqual(self.run_source(source, "--check"), (0, b"", ""))
        self.assertRegex(self.run_source(source, "--time")[2], r"\Amicroseconds compiling: \d+\n\Z")
        for options, complaint in (["--dump", "x"], "'x' is not one of: ir host"), (["q"], "name one file"):
            status, _, errors = self.run_source(source, *options)
            self.assertEqual(status, 2)
            self.assertIn(complaint, errors)
        with open("/dev/full", "wb") as full:
            status, _, errors = self.run_source(source, stdout=full)
        self.assertEqual(status, 1)
        self.assertIn("cannot write the output", errors)
        missing = subprocess.run([*COMMAND, "absent"], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(missing.returncode, 1)
        self.assertIn("cannot read absent: No such file", missing.stderr)
