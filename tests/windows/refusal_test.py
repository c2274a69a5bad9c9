"""What transom says of Windows programs that it cannot run. The argument is transom."""

import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRANSOM = sys.argv.pop(1)


def image(machine=0x8664, characteristics=0x22, section_size=4096):
    header = b"MZ".ljust(0x3c, b"\0") + struct.pack("<I4sHH12xHH", 0x40, b"PE", machine, 1, 0, characteristics)
    return (header + struct.pack("<16xII16x", section_size, 512)).ljust(512 + 4096, b"\0")


class Refusals(unittest.TestCase):
    def test_each_names_its_cause(self):
        for content, cause in [(image(machine=0x14c), "wine32"), (image(machine=0xaa64), "for Arm"),
                               (image(machine=0x200), "unsupported architecture"), (b"MZ" + bytes(99), "DOS or 16-bit"),
                               (image(characteristics=0x2022), "library"), (image()[:100], "truncated"),
                               (image(section_size=9999), "truncated"), (image(), "scripts/sysroot x86_64 DIR wine")]:
            with self.subTest(cause), tempfile.TemporaryDirectory() as root:
                program = Path(root, "program.exe")
                program.write_bytes(content)
                done = subprocess.run([TRANSOM, "--cache", "off", "-L", root, program], capture_output=True, text=True)
                self.assertEqual((done.returncode, done.stderr.count("\n")), (126, 1))
                self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
