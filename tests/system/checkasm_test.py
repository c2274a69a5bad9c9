"""FFmpeg's checkasm, which compares each of its hand-written vector functions with the C version.

Usage: checkasm_test.py TRANSOM GUEST. The program is built from Debian's source once, and kept.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from system_root import PROJECT, ROOTS

TRANSOM, GUEST = Path(sys.argv[1]).resolve(), sys.argv[2]
PROGRAM = ROOTS.parent / "checkasm" / GUEST
DECODERS = "aac,alac,flac,h264,hevc,opus,vc1,vorbis,vp8,vp9"
LEFT_OUT = "everything autodetect programs doc debug avdevice avformat avfilter swresample".split()
SEED = "1"


def build():
    source = subprocess.check_output([PROJECT / "scripts/fetch-source", "ffmpeg"], text=True).strip()
    PROGRAM.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=PROGRAM.parent) as folder:
        subprocess.run([f"{source}/configure", f"--arch={GUEST}", f"--cross-prefix={GUEST}-linux-gnu-",
                        "--target-os=linux", "--optflags=-O1", "--extra-ldflags=-static",
                        *(f"--disable-{part}" for part in LEFT_OUT), f"--enable-decoder={DECODERS}"],
                       cwd=folder, check=True)
        subprocess.run(["make", "-s", f"-j{len(os.sched_getaffinity(0))}", "tests/checkasm/checkasm"], cwd=folder,
                       check=True)
        Path(folder, "tests/checkasm/checkasm").rename(PROGRAM)


class Checkasm(unittest.TestCase):
    def test_every_function_agrees_with_c(self):
        if not PROGRAM.exists():
            build()
        for tier in "adaptive", "hot":
            with self.subTest(tier):
                done = subprocess.run([TRANSOM, "--cache", "off", "--tier", tier, PROGRAM, SEED], capture_output=True,
                                      text=True, timeout=1800)
                self.assertEqual(done.returncode, 0, done.stderr[-4000:])
                count = re.search(r"all (\d+) tests passed", done.stderr)
                print(f"{tier}: {count[0]}", flush=True)
                self.assertGreater(int(count[1]), 50)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
