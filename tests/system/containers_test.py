"""Rootless podman, the installer image, mmdebstrap and Kubernetes. Usage: containers_test.py [TEST...]

Each runs as an ordinary user, with a binfmt_misc of its own.
"""

import json
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from system_root import PROJECT, ROOTS

SCRIPTS = PROJECT / "scripts"
TRANSOM = PROJECT / "build/release/bin/transom"
DOCKERFILE = """FROM debian
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev make
RUN useradd --create-home builder
USER builder
WORKDIR /home/builder
COPY --chown=builder machine.c .
RUN make machine && ./machine >built-on
"""
SOURCE = """#include <stdio.h>
#include <sys/utsname.h>
int main(void) { struct utsname system; uname(&system); puts(system.machine); }
"""
# These hold the time, or inode numbers.
CHANGING = ("var/log/", "var/cache/apt/pkgcache.bin", "var/cache/ldconfig/aux-cache", "etc/hostname", "etc/hosts")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stderr[-3000:].decode(errors='replace')}")
    return done.stdout.decode()


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def with_podman(self, set_up, script):
        shutil.copy(SCRIPTS / "with-podman", self.folder)
        return run(SCRIPTS / "as-user", self.folder, "./with-podman", set_up, "sh", "-ec", script).splitlines()


class Builds(Case):
    LISTING = """./machine; cd /; ours='-xdev ( -path ./proc -o -path ./dev -o -path ./sys ) -prune -o'
                 find . $ours -printf '%P %y %m %U:%G %l\\n' 2>&1 | sort
                 find . $ours -type f -readable -printf '%P\\0' 2>/dev/null | sort -z | xargs -0 md5sum"""

    def build(self, guest, emulator):
        lines = run(SCRIPTS / "build-container", guest, emulator, self.folder, "sh", "-c", self.LISTING).splitlines()
        self.assertEqual(lines[1], guest)
        return [line for line in lines[2:] if not line[34:].startswith(CHANGING)]

    def check(self, guest):
        (self.folder / "Dockerfile").write_text(DOCKERFILE)
        (self.folder / "machine.c").write_text(SOURCE)
        files = self.build(guest, TRANSOM)
        self.assertIn("home/builder/built-on f 644 1000:1000 ", files)
        self.assertEqual(set(files) ^ set(self.build(guest, ROOTS / f"qemu/usr/bin/qemu-{guest}")), set())

    def test_aarch64(self):
        self.check("aarch64")

    def test_riscv64(self):
        self.check("riscv64")


class Registering(Case):
    def test_the_installer_image(self):
        image = shutil.copy(run(SCRIPTS / "image").rstrip("\n"), self.folder)
        with tarfile.open(image) as archive:
            (entry,) = json.load(archive.extractfile("manifest.json"))
            self.assertLessEqual({entry["Config"], *entry["Layers"]}, set(archive.getnames()))
        shutil.copy(PROJECT / "build/release/tests/programs/aarch64/act", self.folder)
        lines = self.with_podman("true", """podman load --quiet --input transom-image.tar >&2
            podman unshare ./act machine 2>/dev/null || echo refused
            podman run --rm --privileged --network=none localhost/transom >&2
            podman rmi localhost/transom >&2
            podman unshare ./act machine""")
        self.assertEqual(lines, ["refused", "aarch64"])

    def test_mmdebstrap(self):
        for name in "transom", "transom-binfmt":
            shutil.copy(TRANSOM.with_name(name), self.folder, follow_symlinks=False)
        lines = self.with_podman("./transom-binfmt install", """
            podman unshare mmdebstrap --mode=root --arch=arm64 --variant=essential trixie root.tar >&2
            tar -xOf root.tar ./var/lib/dpkg/status | grep '^Status' | sort -u
            tar -tf root.tar | grep -e transom -e qemu || true""")
        self.assertEqual(lines, ["Status: install ok installed"])


if __name__ == "__main__":
    unittest.main()
