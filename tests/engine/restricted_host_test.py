"""Hosts that forbid writable code or grant little memory. Arguments: transom, the folder of one guest's programs."""

import ctypes
import errno
import mmap
import platform
import resource
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRANSOM, PROGRAMS = (Path(word).resolve() for word in sys.argv[1:3])
LIBC = ctypes.CDLL(None)
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, PR_SET_MDWE, PR_GET_MDWE = 22, 38, 65, 66
MMAP, MPROTECT = (9, 10) if platform.machine() == "x86_64" else (222, 226)
PROTECTION, FLAGS = 2, 3

# A rule refuses a call if each of some arguments has all of some bits.
LIKE_SYSTEMD = [(MMAP, {PROTECTION: mmap.PROT_WRITE | mmap.PROT_EXEC}), (MPROTECT, {PROTECTION: mmap.PROT_EXEC})]
LIKE_SELINUX = [*LIKE_SYSTEMD, (MMAP, {PROTECTION: mmap.PROT_EXEC, FLAGS: mmap.MAP_ANONYMOUS})]
NO_NEW_CODE = [*LIKE_SYSTEMD, (MMAP, {PROTECTION: mmap.PROT_EXEC})]

# Between them they fork, patch and flush code, and fault in it.
NAMES = ["forked_code", "changing_code", "fork_threads", "segv_precise_state", "timer_tight_loop", "exec_self"]


def prctl(*arguments):
    return LIBC.prctl(*map(ctypes.c_ulong, [*arguments, 0, 0, 0, 0][:5]))


def refuse(rules):
    load, mask, jump_if_equal, answer = 0x20, 0x54, 0x15, 0x06
    allow, fail_with, filter_mode = 0x7fff0000, 0x50000, 2
    steps = []
    for number, arguments in rules:
        rule = [(answer, 0, 0, fail_with | errno.EPERM)]
        for index, bits in arguments.items():
            rule[:0] = [(load, 0, 0, 16 + 8 * index), (mask, 0, 0, bits), (jump_if_equal, 0, len(rule), bits)]
        steps += [(load, 0, 0, 0), (jump_if_equal, 0, len(rule), number), *rule]
    steps.append((answer, 0, 0, allow))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    if prctl(PR_SET_NO_NEW_PRIVS, 1) or prctl(PR_SET_SECCOMP, filter_mode, ctypes.addressof(program)):
        raise OSError("the filter was not accepted")


def refuse_by_mdwe():
    if prctl(PR_SET_MDWE, 1):
        raise OSError("PR_SET_MDWE failed")


class RestrictedHost(unittest.TestCase):
    def start(self, restrict, *words, cache="off"):
        return subprocess.run([TRANSOM, "--cache", cache, *words], preexec_fn=restrict, capture_output=True, text=True,
                              timeout=100)

    def check_programs(self, restrict, names, *words, **options):
        for name in names:
            with self.subTest(name):
                done = self.start(restrict, *words, PROGRAMS / name, **options)
                self.assertEqual((done.returncode, done.stdout), (0, "ok\n"), done.stderr)

    @unittest.skipIf(prctl(PR_GET_MDWE) < 0, "this kernel has no PR_SET_MDWE")
    def test_mdwe(self):
        self.check_programs(refuse_by_mdwe, NAMES)

    def test_a_filter_like_systemds_with_a_small_code_cache(self):
        self.check_programs(lambda: refuse(LIKE_SYSTEMD), NAMES[:2], "--code-cache", "1M")

    def test_no_anonymous_code(self):
        self.check_programs(lambda: refuse(LIKE_SELINUX), NAMES[:2])

    def test_images_are_saved_and_copied(self):
        with tempfile.TemporaryDirectory() as cache:
            for wanted in "in place 0, copied 0", "in place 0, copied [1-9]":
                done = self.start(lambda: refuse(LIKE_SYSTEMD), "--stats", PROGRAMS / "segv_precise_state", cache=cache)
                self.assertEqual(done.stdout, "ok\n")
                self.assertRegex(done.stderr, wanted)
            done = self.start(None, "--stats", PROGRAMS / "segv_precise_state", cache=cache)
            self.assertEqual(done.stdout, "ok\n")
            self.assertRegex(done.stderr, "in place [1-9]")

    def assert_refused(self, restrict, cause):
        done = self.start(restrict, PROGRAMS / "segv_precise_state")
        self.assertRegex(done.stderr, rf"\Atransom: .*{cause}.*\n\Z")
        self.assertEqual(done.returncode, 126)

    def test_no_new_code_at_all(self):
        self.assert_refused(lambda: refuse(NO_NEW_CODE), "forbids making executable memory .*--interpret")
        self.check_programs(lambda: refuse(NO_NEW_CODE), ["segv_precise_state"], "--interpret")

    def test_limits_that_are_too_low(self):
        for kind, option in (resource.RLIMIT_AS, "v"), (resource.RLIMIT_DATA, "d"):
            for limit in range(12 << 20, 21 << 20, 4 << 20):
                self.assert_refused(lambda: resource.setrlimit(kind, (limit, limit)), f"ulimit -{option} {limit >> 10}")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
