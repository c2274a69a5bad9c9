"""The kernel's selftests of restartable sequences, in which threads share data by the processor and count on aborts.

Usage: rseq_test.py TRANSOM GUEST. The programs are built from Debian's source once, and kept.
"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from system_root import PROJECT, ROOTS

TRANSOM, GUEST = Path(sys.argv[1]).resolve(), sys.argv[2]
FOLDER = ROOTS.parent / "rseq" / GUEST
BY_ID, TWICE = "-DBUILDOPT_RSEQ_PERCPU_MM_CID", "-DRSEQ_COMPARE_TWICE"
BASIC = {"basic": ["basic_test.c"], "basic_percpu_ops": ["basic_percpu_ops_test.c"],
         "basic_percpu_ops_mm_cid": ["basic_percpu_ops_test.c", BY_ID]}
WITH_PARAMETERS = {"param": ["param_test.c"], "param_compare_twice": ["param_test.c", TWICE],
                   "param_mm_cid": ["param_test.c", BY_ID],
                   "param_mm_cid_compare_twice": ["param_test.c", BY_ID, TWICE]}
# Those of the kernel's script. Its delays are 10,000 rounds long, which is too much for interpreted sections.
STRUCTURES = ["-T s", "-T l", "-T b", "-T b -M", "-T m", "-T m -M", "-T i", "-T r"]
DISTURBANCES = ["", *(f"-{place} 100" for place in range(1, 10)),
                *(f"-{place} -1 -m 4 {how}" for place in (7, 8, 9) for how in ("-y", "-k", "-s 1"))]
NEWER_THAN_HEADERS = ["-DAT_RSEQ_FEATURE_SIZE=27", "-DAT_RSEQ_ALIGN=28"]
SIZE = "-r 300 -t 12"


def build() -> None:
    kernel = Path(subprocess.check_output([PROJECT / "scripts/fetch-source", "linux"], text=True).strip())
    FOLDER.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=FOLDER.parent) as scratch:
        programs = Path(scratch, "programs")
        programs.mkdir()
        for name, words in (BASIC | WITH_PARAMETERS).items():
            subprocess.run([f"{GUEST}-linux-gnu-gcc", "-O2", "-w", "-static", "-pthread", "-I.",
                            f"-I{kernel}/tools/include", *words, "rseq.c", "-o", programs / name,
                            *NEWER_THAN_HEADERS, *(["-fno-pie"] if GUEST == "i686" else [])],
                           cwd=kernel / "tools/testing/selftests/rseq", check=True)
        programs.rename(FOLDER)


class Selftests(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        if not FOLDER.exists():
            build()

    def check(self, name: str, options: str = "") -> None:
        with self.subTest(f"{name} {options}"):
            done = subprocess.run([TRANSOM, FOLDER / name, *options.split()], capture_output=True, text=True,
                                  timeout=1500)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_basic(self) -> None:
        for name in BASIC:
            self.check(name)

    def test_with_parameters(self) -> None:
        for name in WITH_PARAMETERS:
            for structure in STRUCTURES:
                for disturbance in DISTURBANCES:
                    self.check(name, f"{structure} {SIZE} {disturbance}")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
