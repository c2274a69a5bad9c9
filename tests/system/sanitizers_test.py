"""Debian's sanitizers, which each expect a layout of memory. Usage: sanitizers_test.py TRANSOM GUEST"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from system_root import system_root

TRANSOM, GUEST = Path(sys.argv[1]).resolve(), sys.argv[2]

# With an argument, each program makes the mistake that its sanitizer is there to find.
OVERFLOW = """
#include <stdlib.h>
int main(int count, char** words) {
    volatile char* bytes = malloc(8);
    bytes[6 + count] = 1;
    free((void*)bytes);
}
"""
RACE = """
#include <pthread.h>
#include <unistd.h>
int shared;
void* add(void* unused) { shared++; return 0; }
int main(int count, char** words) {
    pthread_t thread;
    pthread_create(&thread, 0, add, 0);
    if (count == 1) pthread_join(thread, 0); else usleep(300000);
    shared++;
    if (count != 1) pthread_join(thread, 0);
}
"""


class Sanitizers(unittest.TestCase):
    def run_guest(self, *words, text=None):
        environment = os.environ | {"PATH": "/usr/bin"}
        return subprocess.run([TRANSOM, "-L", self.root, *words], input=text, env=environment, cwd=self.folder,
                              capture_output=True, text=True, timeout=600)

    def expect(self, sanitizer, source, finding):
        self.root = system_root(GUEST)
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        for layout in ["-pie"], ["-no-pie"]:
            with self.subTest(layout):
                built = self.run_guest("/usr/bin/gcc", f"-fsanitize={sanitizer}", *layout, "-xc", "-", text=source)
                self.assertEqual(built.returncode, 0, built.stderr)
                clean = self.run_guest("./a.out")
                self.assertEqual((clean.returncode, clean.stderr), (0, ""))
                self.assertIn(finding, self.run_guest("./a.out", "mistake").stderr)

    def test_address(self):
        self.expect("address", OVERFLOW, "AddressSanitizer: heap-buffer-overflow")

    if GUEST == "aarch64":
        def test_tagged_address(self):
            self.expect("hwaddress", OVERFLOW, "HWAddressSanitizer: tag-mismatch")

    def test_thread(self):
        self.expect("thread", RACE, "ThreadSanitizer: data race")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
