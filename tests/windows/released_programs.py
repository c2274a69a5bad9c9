"""Fetches 32-bit Windows programs as their makers have packaged them. That needs npm and micromamba."""

import re
import subprocess
import tarfile
import tempfile
import urllib.request
from pathlib import Path

SCRIPT = """
import ctypes, decimal, hashlib, math, sqlite3, struct, threading, zlib
results = [struct.calcsize("P"), decimal.Decimal(2).sqrt(), math.fsum(map(math.sin, range(9999))), 7 ** 77]
worker = threading.Thread(target=lambda: results.append(hashlib.sha1(zlib.compress(bytes(99999))).hexdigest()))
worker.start()
worker.join()
results += sqlite3.connect(":memory:").execute("select 6 * 7").fetchone()
results.append(ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int)(lambda n: n / 8)(3))
print(*results)
"""
TYPESCRIPT = "enum Side { Left = 40, Right = Left + 2 }\nexport const answer = (shift: number) => Side.Right << shift\n"


def fetch(folder):
    if folder.exists():
        return
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        made = Path(scratch, "made")
        packed = subprocess.check_output(["npm", "pack", "--silent", "@esbuild/win32-ia32@0.17.19"], cwd=scratch,
                                         text=True)
        with tarfile.open(Path(scratch, packed.strip())) as archive:
            archive.extractall(made / "esbuild")
        # Its dependency is Microsoft's C library, of which Wine has its own.
        listing = subprocess.check_output(["micromamba", "search", "--platform", "win-32", "-c", "conda-forge",
                                           "python=3.5.3"], text=True)
        with urllib.request.urlopen(re.search(r"URL +(\S+)", listing)[1]) as download:
            with tarfile.open(fileobj=download, mode="r|bz2") as archive:
                archive.extractall(made / "python")
        (made / "script.py").write_text(SCRIPT)
        (made / "sample.ts").write_text(TYPESCRIPT)
        made.rename(folder)
