"""What the tests of the command line share. Each takes TRANSOM FOLDER_OF_ONE_GUESTS_PROGRAMS [TEST...]"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRANSOM, PROGRAMS = (Path(word).resolve() for word in sys.argv[1:3])
GUEST = PROGRAMS.name
QEMU = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "transom-dev/roots/qemu/usr/bin/qemu-" + GUEST)
ACT = PROGRAMS / "act"
IS_FOREIGN = GUEST != platform.machine()
UNSHARE = [shutil.which("unshare"), "--map-root-user", "--mount"]
# In a user namespace, this mount has a registry of its own; kernels that lack those refuse it.
MOUNT_BINFMT = "mount -t binfmt_misc none /proc/sys/fs/binfmt_misc"


def works(*command):
    return subprocess.run(command, capture_output=True).returncode == 0


needs_namespaces = unittest.skipUnless(works(*UNSHARE, "true"), "user namespaces are not allowed")
needs_binfmt = unittest.skipUnless(IS_FOREIGN and works(*UNSHARE, "sh", "-c", MOUNT_BINFMT),
                                   "needs a private binfmt_misc")


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def run_command(self, *command, **environment):
        return subprocess.run(command, env=environment, cwd=self.folder, capture_output=True, text=True, timeout=60)

    def lines_of(self, *command, **environment):
        done = self.run_command(*command, **environment)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout.splitlines()

    def lines(self, *words, **environment):
        return self.lines_of(TRANSOM, *words, **environment)

    def assert_fails(self, status, cause, *words, **environment):
        done = self.run_command(TRANSOM, *words, **environment)
        self.assertEqual((done.returncode, done.stdout), (status, ""))
        self.assertRegex(done.stderr, rf"\Atransom: .*{cause}.*\n\Z")

    def put(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.read_bytes() if isinstance(content, Path) else content)
        path.chmod(0o755)
        return path


def main():
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
