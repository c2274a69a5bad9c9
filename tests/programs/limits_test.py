"""Limits on addresses and mappings. Usage: limits_test.py TRANSOM FOLDER_OF_ONE_GUESTS_PROGRAMS"""

import os
import resource
import subprocess
import sys
import unittest
from pathlib import Path

TRANSOM, PROGRAMS = (Path(word).resolve() for word in sys.argv[1:3])
MEBIBYTE = 1 << 20


def run(*words, limit=None, **environment):
    def apply_limit():
        if limit:
            resource.setrlimit(limit[0], (limit[1], limit[1]))

    return subprocess.run([TRANSOM, "--cache", "off", *words], env=os.environ | environment, preexec_fn=apply_limit,
                          capture_output=True, text=True, timeout=100)


class Limits(unittest.TestCase):
    def assert_passes(self, done):
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "ok\n", ""))

    def test_a_ceiling_holds_for_all_memory(self):
        for ceiling in 1 << 28, 1 << 32, 3 << 36:
            with self.subTest(hex(ceiling)):
                self.assert_passes(run("-R", hex(ceiling), PROGRAMS / "address_ceiling", hex(ceiling)))
        self.assert_passes(run(PROGRAMS / "address_ceiling", hex(1 << 31), QEMU_RESERVED_VA="2G"))
        self.assert_passes(run("-R", "4G", "--host-page-size", "64K", PROGRAMS / "address_ceiling", hex(1 << 32)))
        if PROGRAMS.name == "riscv64":
            self.assert_passes(run("-R", "256G", PROGRAMS / "processor_reports"))

    def test_a_program_above_the_ceiling_is_refused(self):
        done = run("-R", "64K", PROGRAMS / "address_ceiling")
        self.assertEqual(done.returncode, 126)
        self.assertRegex(done.stderr, r"\Atransom: .*-R.*\n\Z")

    def test_threads_are_refused_when_mappings_run_out(self):
        if int(Path("/proc/sys/vm/max_map_count").read_text()) > 1 << 20:
            self.skipTest("this machine allows more mappings than the program can make")
        for options in [], ["--host-page-size", "16K"], ["--tool", "inscount", "--tool-output", os.devnull]:
            with self.subTest(options):
                self.assert_passes(run(*options, PROGRAMS / "thread_exhaustion"))

    def test_threads_are_refused_at_a_hard_limit(self):
        for limit in resource.RLIMIT_AS, resource.RLIMIT_DATA:
            with self.subTest(limit):
                self.assert_passes(run(PROGRAMS / "thread_exhaustion", "limited", limit=(limit, 200 * MEBIBYTE)))

    def test_a_limit_that_is_too_low_is_named(self):
        for limit, name in (resource.RLIMIT_AS, "ulimit -v"), (resource.RLIMIT_DATA, "ulimit -d"):
            refusals = 0
            for size in range(8, 80, 2):
                with self.subTest(name=name, size=size):
                    done = run(PROGRAMS / "misaligned_access", limit=(limit, size * MEBIBYTE))
                    if done.returncode != 0:
                        refusals += 1
                        self.assertEqual(done.returncode, 126, done.stderr)
                        self.assertRegex(done.stderr, rf"\Atransom: .*{name}.*\n\Z")
            self.assertIn(refusals, range(1, 36))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
