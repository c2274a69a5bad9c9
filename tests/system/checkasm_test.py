"""The checkasm of FFmpeg and of dav1d, which compare each of their hand-written vector functions with the C version.

Usage: checkasm_test.py TRANSOM GUEST. The programs are built from Debian's sources once, and kept.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from system_root import ROOTS, compiler_for, source_of

TRANSOM, GUEST = Path(sys.argv[1]).resolve(), sys.argv[2]
FOLDER = ROOTS.parent / "checkasm"
DECODERS = "aac,alac,flac,h264,hevc,opus,vc1,vorbis,vp8,vp9"
LEFT_OUT = "everything autodetect programs doc debug avdevice avformat avfilter swresample".split()
SEED = "1"
JOBS = f"-j{len(os.sched_getaffinity(0))}"
MODES = [["--tier", "adaptive"], ["--tier", "hot"], *[["-cpu", "max,vlen=128"]] * (GUEST == "riscv64")]


def build_ffmpeg(folder):
    subprocess.run([source_of("ffmpeg") / "configure", f"--arch={GUEST}", f"--cross-prefix={GUEST}-linux-gnu-",
                    f"--cc={' '.join(compiler_for(GUEST))}", "--target-os=linux", "--optflags=-O1",
                    "--extra-ldflags=-static", *(f"--disable-{part}" for part in LEFT_OUT),
                    f"--enable-decoder={DECODERS}"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["make", "-s", JOBS, "tests/checkasm/checkasm"], cwd=folder, check=True, capture_output=True)
    return folder / "tests/checkasm/checkasm"


def build_dav1d(folder):
    (folder / "cross").write_text(
        f"[binaries]\nc = {compiler_for(GUEST)}\nar = '{GUEST}-linux-gnu-ar'\n[host_machine]\nsystem = 'linux'\n"
        f"cpu_family = '{GUEST}'\ncpu = '{GUEST}'\nendian = 'little'\n")
    subprocess.run(["meson", "setup", "--cross-file", "cross", "-Ddefault_library=static", "-Dtrim_dsp=false",
                    "-Doptimization=1", "-Denable_tools=false", "-Dc_link_args=-static", "build", source_of("dav1d")],
                   cwd=folder, check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["ninja", "--quiet", "-C", folder / "build", "tests/checkasm"], check=True)
    return folder / "build/tests/checkasm"


class Checkasm(unittest.TestCase):
    def check(self, build):
        program = FOLDER / f"{build.__name__.removeprefix('build_')}-{GUEST}"
        FOLDER.mkdir(exist_ok=True)
        if not program.exists():
            with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
                build(Path(folder)).rename(program)
        for mode in MODES:
            with self.subTest(mode):
                done = subprocess.run([TRANSOM, "--cache", "off", *mode, program, SEED], capture_output=True,
                                      text=True, timeout=1800)
                self.assertEqual(done.returncode, 0, done.stderr[-4000:])
                count = re.search(r"all (\d+) tests passed", done.stderr)
                print(program.name, *mode, count[0], flush=True)
                self.assertGreater(int(count[1]), 50)

    def test_ffmpeg(self):
        self.check(build_ffmpeg)

    def test_dav1d(self):
        self.check(build_dav1d)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
