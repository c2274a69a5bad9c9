"""Guest programs that are linked with musl, the C library of Alpine. Usage: musl_test.py TRANSOM GUEST"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from system_root import PROJECT, compiler_for, unpacked

TRANSOM, GUEST = Path(sys.argv[1]).resolve(), sys.argv[2]
PROGRAMS = PROJECT / "tests/programs"
NAMES = ["atomic_contention", "fork_threads", "fp_rounding_flags", "syscall_restart", "thread_cancel",
         "timer_tight_loop"]
# The cross compiler's helpers for atomics ask glibc about the processor.
OPTIONS = ["-mno-outline-atomics"] if GUEST == "aarch64" else []
# Debian 12's linker crashes on relocations that Debian 13's musl for RISC-V has.
COMPILER = compiler_for(GUEST) if GUEST == "riscv64" else [f"{GUEST}-linux-gnu-gcc"]


class Musl(unittest.TestCase):
    def test_static_and_dynamic_programs(self):
        root = unpacked(f"musl-{GUEST}", GUEST, ["musl-dev"])
        headers, library = (root / f"usr/{part}/{GUEST}-linux-musl" for part in ["include", "lib"])
        program = Path(self.enterContext(tempfile.TemporaryDirectory()), "program")
        for name in NAMES:
            for linking in "-static", f"-Wl,--dynamic-linker=/lib/ld-musl-{GUEST}.so.1":
                with self.subTest(name=name, linking=linking):
                    subprocess.run([*COMPILER, "-O2", "-D_GNU_SOURCE", "-DWCOREFLAG=0x80",
                                    *OPTIONS, f"-isystem{headers}",
                                    f"-I{PROGRAMS}", "-nostdlib", linking, library / "Scrt1.o",
                                    next(PROGRAMS.glob(f"*/{name}.c")), f"-L{library}", "-lc", "-lgcc", "-lc",
                                    "-o", program], check=True)
                    self.assertNotIn(b"GLIBC", program.read_bytes())
                    done = subprocess.run([TRANSOM, "--cache", "off", "-L", root, program], capture_output=True,
                                          text=True, timeout=60)
                    self.assertEqual((done.returncode, done.stdout), (0, "ok\n"), done.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
