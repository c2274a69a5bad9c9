"""Debian's amd64 OpenSSL and FFmpeg, whose vector code is written by hand, give the same results as natively.

Usage: vector_software_test.py TRANSOM [TEST...]. Needs an x86-64-v3 host.
"""

import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRANSOM = Path(sys.argv[1]).resolve()
ROOT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "transom-dev/vector-software"
LIBRARIES = ROOT / "usr/lib/x86_64-linux-gnu"
SEARCH_PATH = ":".join(str(LIBRARIES / folder) for folder in ("", "pulseaudio", "blas", "lapack"))

# Each program picks its code by the processor's features. The levels reach different code, and FFmpeg's floating point
# depends on which, so it is told to use the same on both sides.
SSE2 = "mmx+mmxext+sse+sse2+cmov"
SSE4 = f"{SSE2}+sse3+ssse3+sse4.1+sse4.2"
FFMPEG_FLAGS = {"x86-64": SSE2, "x86-64-v2": SSE4, "max": f"{SSE4}+avx+avx2+fma3+bmi1+bmi2+aesni"}
X264_FLAGS = {"x86-64": "SSE2", "x86-64-v2": "SSE4.2", "max": "AVX2"}
LEVELS = ["x86-64", "x86-64-v2", "x86-64-v3", "max"]

VIDEO = ["-f", "lavfi", "-i", "testsrc2=size=320x240:rate=25:duration=1,noise=alls=12:allf=t:all_seed=1"]
AUDIO = ["-f", "lavfi", "-i", "anoisesrc=duration=1:seed=1:color=pink:sample_rate=48000", "-ac", "2"]
ENCODERS = [(VIDEO, codec) for codec in ("mpeg4", "mjpeg", "ffv1", "libx264", "libvpx-vp9", "prores")]
ENCODERS += [(AUDIO, codec) for codec in ("flac", "aac", "ac3", "libmp3lame", "libopus", "libvorbis")]
FILTERS = [(VIDEO, "-vf", "scale=500x300:flags=lanczos,format=rgb24,hflip,transpose"),
           (VIDEO, "-vf", "yadif,gblur=sigma=2,hqdn3d,format=yuv444p10le,bwdif"),
           (AUDIO, "-af", "aresample=44100,volume=0.7,afftdn,aformat=s16")]


class SameAsNative(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        sysroot = Path(__file__).resolve().parents[2] / "scripts/sysroot"
        subprocess.run([sysroot, "x86_64", ROOT, "ffmpeg", "openssl"], check=True)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "data").write_bytes(random.Random(1).randbytes(300_007))

    def output_of(self, prefix, program, words):
        command = [*prefix, LIBRARIES / "ld-linux-x86-64.so.2", "--library-path", SEARCH_PATH,
                   ROOT / "usr/bin" / program, *words]
        environment = {"TRANSOM_CACHE": "off", "OPENSSL_CONF": os.devnull}
        done = subprocess.run(command, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL,
                              capture_output=True, timeout=600)
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        return done.stdout

    def compare(self, levels, program, *words):
        expected = self.output_of([], program, words)
        self.assertTrue(expected)
        for level in levels:
            with self.subTest(level=level, words=words):
                self.assertTrue(self.output_of([TRANSOM, "-cpu", level], program, words) == expected)
        return expected

    def ffmpeg(self, level, *words):
        return self.compare([level], "ffmpeg", "-v", "error", "-cpuflags", FFMPEG_FLAGS[level], "-cpucount", "1",
                            *words, "-threads", "1", "-fflags", "+bitexact", "-")

    def test_digests(self):
        for digest in ("md5", "sha1", "sha256", "sha512", "sha3-256", "blake2b512", "sm3"):
            self.compare(LEVELS, "openssl", "dgst", f"-{digest}", "data")

    def test_ciphers(self):
        for cipher in ("aes-128-cbc", "aes-192-ecb", "aes-256-ctr", "chacha20", "camellia-128-cbc"):
            words = ["enc", f"-{cipher}", "-pbkdf2", "-nosalt", "-k", "secret"]
            (self.folder / "sealed").write_bytes(self.compare(LEVELS, "openssl", *words, "-in", "data"))
            self.compare(LEVELS, "openssl", *words, "-d", "-in", "sealed")

    def test_authenticators(self):
        key = ["-macopt", f"hexkey:{'5a17' * 16}", "-in", "data"]
        self.compare(LEVELS, "openssl", "mac", *key, "POLY1305")
        self.compare(LEVELS, "openssl", "mac", *key, "-cipher", "AES-256-GCM", "-macopt", f"hexiv:{'07' * 12}", "GMAC")

    def test_signatures(self):
        for algorithm in ("RSA", "ED25519"):
            self.output_of([], "openssl", ["genpkey", "-quiet", "-algorithm", algorithm, "-out", "key"])
            self.compare(LEVELS, "openssl", "pkeyutl", "-sign", "-rawin", "-inkey", "key", "-in", "data")

    def test_codecs(self):
        for source, codec in ENCODERS:
            for level in FFMPEG_FLAGS:
                tuning = ["-x264-params", f"asm={X264_FLAGS[level]}"] if codec == "libx264" else []
                (self.folder / "clip").write_bytes(self.ffmpeg(level, *source, "-c", codec, *tuning, "-f", "matroska"))
                self.ffmpeg(level, "-i", "clip", "-f", "framemd5")

    def test_filters(self):
        for source, option, filters in FILTERS:
            for level in FFMPEG_FLAGS:
                self.ffmpeg(level, *source, option, filters, "-f", "framemd5")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]], verbosity=2)
