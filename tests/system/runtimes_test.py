"""Debian's language runtimes, which generate code as they go. Usage: runtimes_test.py TRANSOM GUEST [TEST...]"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRANSOM, GUEST = Path(sys.argv[1]).resolve(), sys.argv[2]
HERE = Path(__file__).resolve().parent
ROOT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "transom-dev/runtimes" / GUEST
PACKAGES = ["golang-go", "luajit", "nodejs", "openjdk-21-jdk-headless"]
JDK = f"/usr/lib/jvm/java-21-openjdk-{GUEST.replace('x86_64', 'amd64')}"


class Runtimes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        subprocess.run([HERE.parents[1] / "scripts/sysroot", GUEST, ROOT, *PACKAGES], check=True)

    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        shutil.copytree(HERE / "runtimes", self.folder, dirs_exist_ok=True)

    def output_of(self, program, *words, text=""):
        environment = {"HOME": self.folder, "PATH": "/usr/bin", "TRANSOM_CACHE": "off", "GOPROXY": "off"}
        done = subprocess.run([TRANSOM, "-L", ROOT, f"{ROOT}{program}", *words], cwd=self.folder, env=environment,
                              input=text, capture_output=True, text=True, timeout=1200)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_node(self):
        self.assertEqual(self.output_of("/usr/bin/node", "generate.js"), "ok\n")

    def test_java(self):
        self.output_of(f"{JDK}/bin/javac", "Generate.java")
        self.assertEqual(self.output_of(f"{JDK}/bin/java", "Generate"), "ok\n")

    def test_luajit(self):
        self.assertEqual(self.output_of("/usr/bin/luajit", "generate.lua"), "ok\n")

    def test_pcre2(self):
        numbers = [str(number) for number in range(1_000_000)]
        palindromes = [number for number in numbers if number == number[::-1]]
        found = self.output_of("/usr/bin/grep", "-P", r"^((\d)(?1)\2|\d?)$", text="\n".join(numbers))
        self.assertEqual(found.split(), palindromes)

    def test_go(self):
        self.assertEqual(self.output_of("/usr/bin/go", "run", "preempt.go"), "ok\n")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]], verbosity=2)
