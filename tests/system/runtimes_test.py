"""Debian's language runtimes, which generate code as they go. Usage: runtimes_test.py TRANSOM GUEST [TEST...]"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRANSOM, GUEST = Path(sys.argv[1]).resolve(), sys.argv[2]
PROJECT = Path(__file__).resolve().parents[2]
ROOT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "transom-dev/runtimes" / GUEST
PACKAGES = ["golang-go", "luajit", "nodejs", "openjdk-21-jdk-headless"]
JDK = f"/usr/lib/jvm/java-21-openjdk-{GUEST.replace('x86_64', 'amd64').replace('aarch64', 'arm64')}"
ENTRANCES = {
    "root": [TRANSOM, "--root", ROOT],
    "binfmt": [PROJECT / "bench/enter-root", "--emulator", TRANSOM, ROOT],
    "library": [TRANSOM, "-L", ROOT],
}
if GUEST == platform.machine():
    del ENTRANCES["binfmt"]


class Runtimes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        subprocess.run([PROJECT / "scripts/sysroot", GUEST, ROOT, *PACKAGES], check=True)
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(dir=ROOT / "tmp")))
        shutil.copytree(PROJECT / "tests/system/runtimes", cls.folder, dirs_exist_ok=True)

    def expect(self, script, output="ok\n", text=""):
        folder = f"/tmp/{self.folder.name}"
        script = f"export HOME={folder} PATH=/usr/bin:{JDK}/bin; cd; uname -m; {script}"
        environment = {"PATH": "/usr/bin", "GOPROXY": "off"}
        (self.folder / "translations").mkdir(mode=0o700, exist_ok=True)
        for name, entrance in ENTRANCES.items():
            environment["TRANSOM_CACHE"] = f"{folder if name == 'binfmt' else self.folder}/translations"
            with self.subTest(name):
                done = subprocess.run([*entrance, "/bin/sh", "-ec", script], env=environment,
                                      input=text, capture_output=True, text=True, timeout=1800)
                self.assertEqual((done.returncode, done.stdout), (0, f"{GUEST}\n{output}"), done.stderr)

    def test_node(self):
        self.expect("node generate.js")

    def test_java(self):
        self.expect("javac Generate.java; java Generate; rm Generate.class")

    def test_luajit(self):
        self.expect("luajit generate.lua")

    def test_pcre2(self):
        lines = [f"{number}\n" for number in range(1_000_000)]
        palindromes = [line for line in lines if line[:-1] == line[-2::-1]]
        self.expect(r"grep -P '^((\d)(?1)\2|\d?)$'", "".join(palindromes), text="".join(lines))

    def test_go(self):
        self.expect("go build preempt.go; ./preempt; rm preempt")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]], verbosity=2)
