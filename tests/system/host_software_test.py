"""Debian's amd64 7-Zip, Lua, Python and SQLite, and its other Pythons, give the same output under Transom as the amd64
programs do on this machine.

Usage: host_software_test.py TRANSOM [TEST...]. The work is small enough for a Transom that itself runs under QEMU.
"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from system_root import PROJECT, ROOTS, system_root

TRANSOM = Path(sys.argv[1]).resolve()
ROOT = ROOTS / "host-software"
LIBRARIES = ROOT / "usr/lib/x86_64-linux-gnu"

LUA = """
local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end
local words = {}
for i = 1, 3000 do words[i] = string.format("%.9g", math.sqrt(i) * 7919 % 101) end
table.sort(words)
print(fib(22), words[1], words[1500], #table.concat(words):gsub("%.", ""), pcall(error, "caught"))
"""
PYTHON = """
import hashlib, threading, zlib
results = {}
def work(n):
    text = repr(sorted(i ** 0.5 * n % 1 for i in range(3000))).encode()
    results[n] = hashlib.blake2b(zlib.compress(text)).hexdigest(), pow(3, 1000 * n, 2 ** 521 - 1)
threads = [threading.Thread(target=work, args=[n]) for n in range(1, 4)]
for thread in threads: thread.start()
for thread in threads: thread.join()
print(sorted(results.items()))
"""
SQL = """
create table t as with recursive n(i) as (select 1 union all select i + 1 from n where i < 5000)
  select i, i * 7919 % 101 as k, printf('%x', i * i) as s from n;
create index by_k on t(k);
select k, count(*), avg(i) / 3, max(s) from t group by k order by 3 limit 20;
"""


class SameAsNative(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        packages = "7zip", "lua5.4", "python3", "sqlite3"
        subprocess.run([PROJECT / "scripts/sysroot", "x86_64", ROOT, *packages], check=True)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output_of(self, root, *command):
        done = subprocess.run(command, cwd=self.folder, env={"PYTHONHOME": root / "usr"}, stdin=subprocess.DEVNULL,
                              capture_output=True, timeout=900)
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        return done.stdout

    def compare(self, program, *words, root=ROOT):
        loader = LIBRARIES / "ld-linux-x86-64.so.2"
        expected = self.output_of(ROOT, loader, "--library-path", LIBRARIES, ROOT / program, *words)
        self.assertTrue(expected)
        for cache in "cold", "warm":
            with self.subTest(cache=cache):
                command = [TRANSOM, "--cache", self.folder / "cache", "-L", root, root / program, *words]
                self.assertEqual(self.output_of(root, *command), expected)

    def test_7zip(self):
        (self.folder / "text").write_text("".join(f"{n * n % 7919} {n:x}\n" for n in range(10_000)))
        self.compare("usr/lib/7zip/7za", "a", "-txz", "-mmt2", "-mx5", "-so", "out.xz", "text")

    def test_other_pythons(self):
        for guest in "aarch64", "riscv64":
            with self.subTest(guest):
                self.compare("usr/bin/python3.13", "-c", PYTHON, root=system_root(guest))

    def test_lua(self):
        self.compare("usr/bin/lua5.4", "-e", LUA)

    def test_python(self):
        self.compare("usr/bin/python3.13", "-S", "-c", PYTHON)

    def test_sqlite(self):
        self.compare("usr/bin/sqlite3", "-init", os.devnull, ":memory:", SQL)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]], verbosity=2)
