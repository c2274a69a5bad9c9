"""Installs a build, and makes and runs the example tools against that copy. The argument is the build folder."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]


class Example(unittest.TestCase):
    def test_the_tutorial_shows_it(self):
        source = (PROJECT / "examples/branches/branches.cpp").read_text()
        self.assertIn(source[source.index("void note_branch"):source.index("}  // namespace")].strip(),
                      (PROJECT / "docs/tools.md").read_text())

    def test_against_an_installed_copy(self):
        with tempfile.TemporaryDirectory() as folder:
            def run(*command):
                done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                return done.stderr

            run("cmake", "--install", BUILD, "--prefix", Path(folder, "prefix"))
            for name in "branches", "cache":
                shutil.copytree(PROJECT / "examples" / name, Path(folder, "source", name))
                run("cmake", "-G", "Ninja", "-S", f"source/{name}", "-B", name, f"-DCMAKE_PREFIX_PATH={folder}/prefix")
                run("cmake", "--build", name)
            run("riscv64-linux-gnu-gcc", "-static", "-O2", "-pthread", HERE / "subject.c", "-o", "subject")
            branches, taken, allocated = map(int, re.findall(r"\d+", run("branches/branches", "subject", "allocate")))
            self.assertTrue(0 < taken < branches and 1_000_000 <= allocated < 1_010_000, (branches, taken, allocated))
            taken = int(re.findall(r"\d+", run("branches/branches", "subject", "threads"))[1])
            self.assertTrue(400_000 < taken < 410_000, taken)
            # A mebibyte passes through, of which calloc has touched the first line. Then 16 KiB stay.
            self.assertIn(f"\n{(1 << 14) - 1 + 256} misses in sweep\n",
                          run("cache/cache", "subject", "sweep"))


if __name__ == "__main__":
    unittest.main()
