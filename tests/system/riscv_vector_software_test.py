"""Debian's OpenSSL, OpenBLAS and OpenJDK choose their code for RISC-V's vectors, and give the right results with it.

Usage: riscv_vector_software_test.py TRANSOM [TEST...]
"""

import hashlib
import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from system_root import PROJECT, unpacked

TRANSOM = Path(sys.argv[1]).resolve()
LIBRARIES = "/usr/lib/riscv64-linux-gnu"
JAVA = "/usr/lib/jvm/java-25-openjdk-riscv64/bin/java"
PROCESSORS = ["max", "rva23u64", "max,vlen=128", "max,vlen=512,rvv_ta_all_1s=true,rvv_ma_all_1s=true"]

# Small whole numbers, so that the order of a sum does not matter.
PRODUCTS = """
import ctypes, random
blas = ctypes.CDLL("libopenblas.so.0")
blas.openblas_get_corename.restype = ctypes.c_char_p
print(blas.openblas_get_corename().decode())
n = 67
a, b = ([random.randrange(-9, 9) for _ in range(n * n)] for _ in "ab")
wanted = [sum(a[i * n + k] * b[k * n + j] for k in range(n)) for i in range(n) for j in range(n)]
for letter, kind in ("s", ctypes.c_float), ("d", ctypes.c_double):
    x, y, z = ((kind * n ** 2)(*numbers) for numbers in (a, b, []))
    getattr(blas, f"cblas_{letter}gemm")(101, 111, 111, n, n, n, kind(1), x, n, y, n, kind(0), z, n)
    assert list(z) == wanted
    getattr(blas, f"cblas_{letter}axpy")(n * n // 3, kind(2), x, 3, y, 1)
    assert list(y)[:n * n // 3] == [2 * p + q for p, q in zip(a[::3], b)][:n * n // 3]
    assert getattr(blas, f"cblas_i{letter}amax")(n * n, z, 1) == max(range(n * n), key=lambda i: abs(wanted[i]))
"""


class VectorSoftware(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = unpacked("vectors-riscv64", "riscv64",
                            ["openssl", "libopenblas0-serial", "python3", "openjdk-25-jdk-headless"])
        cls.data = random.Random(1).randbytes(300_007)

    def output_of(self, processor, program, *words, data=b""):
        environment = {"TRANSOM_CACHE": "off", "OPENSSL_CONF": os.devnull,
                       "LD_LIBRARY_PATH": f"{LIBRARIES}/openblas-serial"}
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run([TRANSOM, "-L", self.root, "-cpu", processor, f"{self.root}{program}", *words],
                                  cwd=folder, env=environment, input=data, capture_output=True, timeout=900)
        self.assertEqual(done.returncode, 0, done.stdout[-2000:] + done.stderr)
        return done.stdout

    def openssl(self, processor, *words, data=None):
        return self.output_of(processor, "/usr/bin/openssl", *words, data=data or self.data)

    def test_openssl(self):
        self.assertRegex(self.openssl("max", "info", "-cpusettings").decode(), "ZVKG.*ZVKNED.*ZVKNHB")
        key = ["-macopt", f"hexkey:{'5a17' * 16}"]
        jobs = [["enc", f"-{cipher}", "-pbkdf2", "-nosalt", "-k", "secret"]
                for cipher in ("aes-128-cbc", "aes-192-ecb", "aes-256-ctr", "chacha20")]
        jobs.append(["mac", *key, "-cipher", "AES-256-GCM", "-macopt", f"hexiv:{'07' * 12}", "GMAC"])
        for processor in [*PROCESSORS, "max,v=false"]:
            with self.subTest(processor):
                for name in "sha256", "sha512":
                    self.assertEqual(self.openssl(processor, "dgst", f"-{name}", "-binary"),
                                     hashlib.new(name, self.data).digest())
                for words in jobs:
                    sealed = self.openssl(processor, *words)
                    self.assertTrue(sealed == self.openssl("rv64gc", *words), words)
                    if words[0] == "enc":
                        self.assertTrue(self.openssl(processor, *words, "-d", data=sealed) == self.data, words)

    def test_openblas(self):
        for processor in PROCESSORS:
            with self.subTest(processor):
                self.assertIn(b"zvl", self.output_of(processor, "/usr/bin/python3", "-c", PRODUCTS).lower())

    def test_java(self):
        self.assertRegex(self.output_of("max", JAVA, "-XX:+PrintFlagsFinal", "-XX:+UnlockDiagnosticVMOptions",
                                        "-version").decode(), r"UseRVV += true")
        for processor in "max", "rva23u64,vlen=128":
            for program in "Generate", "Vectors":
                with self.subTest(f"{program} on {processor}"):
                    source = PROJECT / f"tests/system/runtimes/{program}.java"
                    self.assertEqual(self.output_of(processor, JAVA, source), b"ok\n")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]], verbosity=2)
