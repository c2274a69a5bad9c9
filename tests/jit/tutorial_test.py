"""Installs a build, and makes and runs the tutorial's compiler against that copy. The argument is the build folder."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
PROJECT = Path(__file__).resolve().parents[2]
EXAMPLE = PROJECT / "examples/rpn"


class Tutorial(unittest.TestCase):
    def test_it_shows_the_example(self):
        source = (EXAMPLE / "rpn.cpp").read_text()
        for part in source[source.index("Value formula"):].split("\n}\n"):
            self.assertIn(part.strip(), (PROJECT / "docs/jit.md").read_text())

    def test_against_an_installed_copy(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

        def run(*command, **variables):
            return subprocess.check_output(command, cwd=folder, text=True, env={**os.environ, **variables})

        shutil.copytree(EXAMPLE, folder / "source")
        run("cmake", "--install", BUILD, "--prefix", folder / "prefix")
        run("cmake", "-G", "Ninja", "-S", "source", "-B", "build", f"-DCMAKE_PREFIX_PATH={folder}/prefix")
        run("cmake", "--build", "build")
        flags = run("pkg-config", "--cflags", "--libs", "transom-jit", PKG_CONFIG_PATH=f"{folder}/prefix/lib/pkgconfig")
        run("g++", "-std=c++20", "source/rpn.cpp", *flags.split(), "-o", "rpn")
        for program in "build/rpn", "./rpn":
            self.assertEqual(run(program, "x x * 1 +", "10"), "395\n")
            self.assertEqual(run(program, "1 x sin 2 / -", "2"), "1.12462\n")

        # The translator has an allocator of its own, which must stay out.
        symbols = run("nm", "--defined-only", "--demangle", "rpn")
        self.assertIn("transom::jit::Module::compile", symbols)
        self.assertNotRegex(symbols, r" (malloc|operator new\(unsigned long\))\n")


if __name__ == "__main__":
    unittest.main()
