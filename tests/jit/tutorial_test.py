"""Installs a build, and makes and runs the tutorial's programs against that copy. The argument is the build folder."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
PROJECT = Path(__file__).resolve().parents[2]
EXAMPLES = PROJECT / "examples"
MANUAL = (PROJECT / "docs/jit.md").read_text()


class Tutorial(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prefix = cls.folder / "prefix"
        shutil.copytree(EXAMPLES, cls.folder / "examples")
        cls.output("cmake", "--install", BUILD, "--prefix", cls.prefix)

    @classmethod
    def output(cls, *command, **variables):
        return subprocess.check_output(command, cwd=cls.folder, text=True, env={**os.environ, **variables})

    def flags(self, package):
        return self.output("pkg-config", "--cflags", "--libs", package,
                           PKG_CONFIG_PATH=f"{self.prefix}/lib/pkgconfig").split()

    def build_with_cmake(self, example, *options):
        self.output("cmake", "-G", "Ninja", "-S", f"examples/{example}", "-B", f"build/{example}",
                    f"-DCMAKE_PREFIX_PATH={self.prefix}", *options)
        self.output("cmake", "--build", f"build/{example}")

    def build_in_c(self, *arguments):
        self.output("gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", *arguments, *self.flags("transom-jit-c"),
                    f"-Wl,-rpath,{self.prefix}/lib")

    def test_it_shows_the_example(self):
        source = (EXAMPLES / "rpn/rpn.cpp").read_text()
        for part in source[source.index("Value formula"):].split("\n}\n"):
            self.assertIn(part.strip(), MANUAL)

    def test_the_compiler_for_formulas(self):
        self.build_with_cmake("rpn")
        self.output("g++", "-std=c++20", "examples/rpn/rpn.cpp", *self.flags("transom-jit"), "-o", "rpn")
        for program in "build/rpn/rpn", "./rpn":
            self.assertEqual(self.output(program, "x x * 1 +", "10"), "395\n")
            self.assertEqual(self.output(program, "1 x sin 2 / -", "2"), "1.12462\n")

        # The translator has an allocator of its own, which must stay out.
        symbols = self.output("nm", "--defined-only", "--demangle", "rpn")
        self.assertIn("transom::jit::Module::compile", symbols)
        self.assertNotRegex(symbols, r" (malloc|operator new\(unsigned long\))\n")

    def test_the_example_in_c(self):
        (self.folder / "square.c").write_text(re.search(r"```c\n(.*?)```", MANUAL, re.DOTALL)[1])
        self.build_in_c("square.c", "-o", "square")
        self.assertEqual(self.output("./square"), "144\n")

    def test_the_python_extension(self):
        self.build_with_cmake("bytecode", f"-DPython3_EXECUTABLE={sys.executable}")
        self.build_in_c("-shared", "-fPIC", "-I", sysconfig.get_path("include"), "examples/bytecode/bytecode.c",
                        "-o", "bytecode.so")
        halt, push, get, put, add, sub, jump_if = 0, 1, 2, 3, 4, 5, 11
        total = [get, 1, get, 0, add, put, 1, get, 0, push, 1, sub, put, 0, get, 0, jump_if, 256 - 18, get, 1, halt]
        script = f"import bytecode; print(bytecode.run(bytes({total}), 100), bytecode.run(bytes([99]), 0))"
        for folder in "build/bytecode", ".":
            self.assertEqual(self.output(sys.executable, "-P", "-c", script, PYTHONPATH=folder), "5050 -1\n")

    def test_the_shared_library_exports_its_header_and_no_more(self):
        declared = re.findall(r"\b(transom_\w+)\(", (self.prefix / "include/transom/jit_c.h").read_text())
        exported = self.output("nm", "-D", "--defined-only", "-j", self.prefix / "lib/libtransom-jit.so").split()
        self.assertCountEqual(exported, [*declared, "__jit_debug_descriptor", "__jit_debug_register_code"])

    def test_gdb_names_compiled_functions(self):
        self.build_in_c(PROJECT / "tests/jit/programs/aborts.c", "-o", "aborts")
        log = self.output("gdb-multiarch", "-nx", "-batch", "-ex", "run", "-ex", "backtrace",
                          "-ex", "info functions ^freed_", "./aborts", DEBUGINFOD_URLS="")
        self.assertEqual(re.findall(r"^#\d+ .* in (\w+) ", log, re.MULTILINE)[-3:],
                         ["compiled_inner", "compiled_outer", "main"], log)
        self.assertNotIn("freed_inner", log)


if __name__ == "__main__":
    unittest.main()
