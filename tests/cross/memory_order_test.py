"""Which system calls give an x86-64 guest's plain accesses their barriers. Usage: memory_order_test.py TRANSOM"""

import re
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRANSOM = sys.argv[1]
BARRIER = re.compile(r"\b(dmb|ldapr|stlr|fence|dbar|sync)\b")
SOURCE = """
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>

static long call(long number, long a, long b, long c, long d, long e) {
    register long r10 asm("r10") = d, r8 asm("r8") = e, r9 asm("r9") = 0;
    asm volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9) : "rcx", "r11");
    return number;
}
#define MAP(flags, descriptor) call(SYS_mmap, 0, 4096, PROT_READ, flags, descriptor)
#define OPEN(path, flags) call(SYS_open, (long)path, flags, 0, 0, 0)
#define CLONE(flags) call(SYS_clone, flags, 0, 0, 0, 0)
#define THREAD (CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM)

volatile long word;
void _start(void) {
    long result = ACTION;
    word += 1;
    call(SYS_exit, result < 0, 0, 0, 0, 0);
}
"""


class MemoryOrder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        table = struct.pack("<I", 0x20010324)
        for name, content in {"data": table, "usr/lib/data": b"data", "usr/lib/gconv-modules.cache": b"data",
                              "gconv-modules.cache": table}.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)

    def has_barriers(self, action, *options):
        subprocess.run(["x86_64-linux-gnu-gcc", "-O2", "-static", "-nostdlib", "-fno-stack-protector",
                        f"-DACTION={action}", "-xc", "-"], input=SOURCE, text=True, cwd=self.folder, check=True)
        done = subprocess.run([TRANSOM, "--cache", "off", "--dump", "host", *options, "./a.out"], cwd=self.folder,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("cold region", done.stderr)
        return bool(BARRIER.search(done.stderr))

    def test_private_memory_has_none(self):
        for action in "MAP(MAP_PRIVATE | MAP_ANONYMOUS, -1)", 'MAP(MAP_SHARED, OPEN("gconv-modules.cache", O_RDONLY))':
            self.assertFalse(self.has_barriers(action), action)

    def test_shared_memory_has_them(self):
        for action in ("CLONE(THREAD)", "MAP(MAP_SHARED | MAP_ANONYMOUS, -1)",
                       'MAP(MAP_SHARED, OPEN("data", O_RDONLY))', 'MAP(MAP_SHARED, OPEN("usr/lib/data", O_RDONLY))',
                       'MAP(MAP_SHARED, OPEN("usr/lib/gconv-modules.cache", O_RDONLY))',
                       'MAP(MAP_SHARED, OPEN("gconv-modules.cache", O_RDWR))'):
            self.assertTrue(self.has_barriers(action), action)

    def test_relaxed_order_has_none(self):
        self.assertFalse(self.has_barriers("CLONE(THREAD)", "--memory-order", "relaxed"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
