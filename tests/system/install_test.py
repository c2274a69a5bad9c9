"""Builds a clone of the committed project, installs it both ways, deletes the clone, and uses what was installed."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
FOREIGN_GUESTS = ["aarch64", "riscv64"]
GUEST_LIBRARIES = "/usr/riscv64-linux-gnu"
GUEST_SOURCE = '#include <stdio.h>\nint main(int n, char** words) { printf("%d %s\\n", __riscv_xlen, words[n - 1]); }'


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.addClassCleanup(os.chdir, PROJECT)
        os.chdir(scratch)
        os.environ["TRANSOM_CACHE"] = "off"
        cls.prefix, cls.system, cls.guest = scratch / "prefix", scratch / "system", scratch / "guest"
        run("riscv64-linux-gnu-gcc", "-xc", "-", "-o", cls.guest, input=GUEST_SOURCE)

        with tempfile.TemporaryDirectory() as clone:
            run("git", "clone", "--quiet", PROJECT.as_uri(), clone)
            for step in ["--preset", "package"], ["--build", "--preset", "package"]:
                subprocess.run(["cmake", *step], cwd=clone, check=True)
            run("cmake", "--install", f"{clone}/build/release", "--prefix", cls.prefix)
            (package,) = Path(clone, "build/package").glob("transom_*.deb")
            cls.package = Path(shutil.copy(package, scratch))
            (cls.system / "var/lib/dpkg").mkdir(parents=True)
            run("dpkg", f"--root={cls.system}", "--log=/dev/null", "--force-not-root,bad-path,depends", "--install",
                package)
        cls.prefixes = [cls.prefix, cls.system / "usr"]

    def test_every_name_runs_a_guest(self):
        for prefix in self.prefixes:
            for name in "bin/transom", "libexec/transom/qemu-riscv64", "libexec/transom/qemu-riscv64-static":
                with self.subTest(program=prefix / name):
                    self.assertEqual(run(prefix / name, "-L", GUEST_LIBRARIES, self.guest, "bits"), "64 bits\n")

    def test_the_package_shares_no_file_with_qemu(self):
        ours = {f"/{path.relative_to(self.system)}" for path in self.system.rglob("*") if not path.is_dir()}
        self.assertIn("/usr/bin/transom", ours)
        self.assertIn("/usr/bin/transom-cache", ours)
        self.assertEqual(ours & set(run("dpkg", "--listfiles", "qemu-user").splitlines()), set())

    def test_rules_are_for_foreign_programs_and_name_the_installed_path(self):
        for prefix, path in zip(self.prefixes, [self.prefix / "bin/transom", "/usr/bin/transom"]):
            rules = sorted((prefix / "lib/binfmt.d").iterdir())
            names = [f"{start}-{guest}.conf" for start in ("00-transom-as-qemu", "transom") for guest in FOREIGN_GUESTS]
            self.assertEqual([rule.name for rule in rules], names)
            self.assertEqual({rule.read_text().split(":")[6] for rule in rules}, {str(path)})

    def test_the_kernel_starts_a_guest_by_the_rule(self):
        private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
        mount = "mount -t binfmt_misc none /proc/sys/fs/binfmt_misc"
        if subprocess.run([*private, mount]).returncode != 0:
            self.skipTest("no private binfmt_misc: it needs user namespaces and Linux 6.7")
        script = f'{mount}; cat "$0" >/proc/sys/fs/binfmt_misc/register; QEMU_LD_PREFIX="$1" "$2" bits'
        rule = self.prefix / "lib/binfmt.d/transom-riscv64.conf"
        self.assertEqual(run(*private, script, rule, GUEST_LIBRARIES, self.guest), "64 bits\n")

    def test_an_ordinary_user_builds_in_an_arm64_root_with_two_commands(self):
        home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        run("dpkg-deb", "--extract", self.package, home)
        (home / "source").mkdir()
        (home / "source/hello.c").write_text('#include <stdio.h>\nint main(void) { puts("built"); }')
        script = """PATH=~/usr/bin:$PATH; cd source; trap 'transom-root remove ~/arm64' EXIT
                    transom-root create arm64 ~/arm64 gcc libc6-dev >&2
                    transom --root ~/arm64 --bind ."""
        typed = "apt-get install -y make >&2 && make -s hello && ./hello && uname -m"
        self.assertEqual(run(PROJECT / "scripts/as-user", home, "sh", "-ec", script, input=typed), "built\naarch64\n")
        self.assertEqual((home / "source/hello").stat().st_uid, home.stat().st_uid)
        self.assertFalse((home / "arm64").exists())

    def test_the_manual_lists_the_options(self):
        manual = (self.system / "usr/share/man/man1/transom.1").read_text().replace("\\", "")
        for words in "--root", "QEMU_LD_PREFIX", ".SH EXAMPLES":
            self.assertIn(words, manual)

    def complete(self, *words):
        script = """source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _transom "$1" "${!#}"
                    echo "${COMPREPLY[*]}" """
        completion = self.prefix / "share/bash-completion/completions/transom"
        return run("bash", "-c", script, completion, self.prefix / "bin/transom", *words).split()

    def test_completion(self):
        self.assertEqual(self.complete("--no-ret"), ["--no-return-stack"])
        self.assertEqual(self.complete("-E", "A", "=", "b", "--stats", "--roo"), ["--root"])
        self.assertEqual(self.complete("--abi", ""), ["linux", "newlib"])
        self.assertEqual(self.complete("--dump", "guest,h"), ["guest,host"])
        self.assertEqual(self.complete("-L", "pre"), ["prefix"])
        self.assertEqual(self.complete("-L", "prefix", "guest", "--roo"), [])


if __name__ == "__main__":
    unittest.main()
