"""A porter's work in a Debian 13 root, and endurance runs.

Usage: debian_test.py TRANSOM FOLDER_OF_ONE_GUESTS_PROGRAMS [TEST...]
Everything in a root runs in private user, process and network namespaces, on a copy of that root.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from system_root import PROJECT, ROOTS, system_root

TRANSOM, PROGRAMS = (Path(word).resolve() for word in sys.argv[1:3])
GUEST = PROGRAMS.name
# Under binfmt_misc, the same path names a folder inside the root.
CACHE = tempfile.TemporaryDirectory(dir="/tmp")
ENVIRONMENT = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root", "LC_ALL": "C.UTF-8",
               "TRANSOM_CACHE": CACHE.name}
# The shell stays as the first process, which reaps orphans and is immune to signals. A background job ignores SIGINT,
# which would fail tests natively too and so excuse them.
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc",
            "sh", "-c", 'ip link set lo up && env --default-signal "$@"; exit $?', "sh"]

ENTRANCES = {
    "root": [TRANSOM, "--root"],
    "binfmt": [PROJECT / "bench/enter-root", "--emulator", TRANSOM],
    "native": [PROJECT / "bench/enter-root"],
}
TRANSLATED_ENTRANCES = ["root"] if GUEST in ("i686", platform.machine()) else ["root", "binfmt"]


def run(*command, seconds=1800):
    return subprocess.run(command, env=ENVIRONMENT, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace", timeout=seconds)


class Case(unittest.TestCase):
    def new_root(self, architecture=GUEST):
        original = system_root(architecture)
        scratch = tempfile.TemporaryDirectory(dir=ROOTS, prefix="scratch-")
        self.addCleanup(scratch.cleanup)
        root = Path(scratch.name) / "root"
        root.mkdir()
        # Nothing changes the files in /usr in place, so they can be shared.
        for entry in original.iterdir():
            subprocess.run(["cp", "-al" if entry.name == "usr" else "-a", entry, root], check=True)
        return root

    def shell(self, entrance, root, script, seconds=1800):
        return run(*ISOLATED, *ENTRANCES[entrance], root, "/bin/sh", "-ec", script, seconds=seconds)

    def output_of(self, done):
        self.assertEqual(done.returncode, 0, done.stdout[-4000:])
        return done.stdout


class Packages(Case):
    SCRIPT = """
        cd /tmp
        touch /var/lib/dpkg/status
        echo 'APT::Sandbox::User "root";' >/etc/apt/apt.conf.d/only-user
        package() {
            mkdir -p $1/DEBIAN $1/usr/share/$1
            cp /usr/bin/uname $1/usr/share/$1/program
            printf '%s\\n' "Package: $1" "Version: 1" "Architecture: $(dpkg --print-architecture)" "Depends: $2" \\
                "Maintainer: Transom" "Description: test" >$1/DEBIAN/control
            printf '#!/bin/sh\\necho "%s configured on $(/usr/share/%s/program -m)"\\n' $1 $1 >$1/DEBIAN/postinst
            chmod -R 755 $1
            dpkg-deb --build $1
        }
        package library ""
        package tool library
        apt-get --yes install ./tool.deb ./library.deb
        dpkg-query --show --showformat '${Package} ${db:Status-Status}\\n'
        apt-get --yes purge library
        test ! -e /usr/share/tool
    """

    def test_apt_installs_and_removes_local_packages(self):
        for entrance in TRANSLATED_ENTRANCES:
            with self.subTest(entrance):
                output = self.output_of(self.shell(entrance, self.new_root(), self.SCRIPT))
                self.assertRegex(output, f"(?s)library configured on {GUEST}.*tool configured on {GUEST}")
                self.assertIn("library installed\ntool installed\n", output)


class Hello(Case):
    def test_configures_builds_and_passes_its_checks(self):
        source = subprocess.check_output([PROJECT / "scripts/fetch-source", "hello"], text=True).strip()
        for entrance in TRANSLATED_ENTRANCES:
            with self.subTest(entrance):
                root = self.new_root()
                shutil.copytree(source, root / "tmp/hello")
                # As Debian's packaging does: hello's own copies are older than RISC-V.
                for name in ["config.guess", "config.sub"]:
                    shutil.copyfile(f"/usr/share/misc/{name}", root / "tmp/hello/build-aux" / name)
                script = "cd /tmp/hello; ./configure; make MAKEINFO=true; make MAKEINFO=true check; ./hello"
                output = self.output_of(self.shell(entrance, root, script))
                self.assertIn(f"host system type... {GUEST}-", output)
                self.assertRegex(output, r"(?s)# PASS: +[1-9].*# FAIL: +0\n.*Hello, world!\n\Z")


class CPython(Case):
    MODULES = "os posix signal threading subprocess mmap ctypes fcntl select struct math float".split()

    # These allow half a millisecond between two calls, which translating new code or another process can take.
    TIMED = "test.test_os.TimerfdTests."
    TRIES_OF_TIMED = 5

    def outcome(self, entrance, root, module, only="*"):
        """The names of the tests that passed, and the reports of those that failed."""
        script = f"cd /tmp; python3 -m test --timeout 600 --junit-xml /{module}.xml -v -m '{only}' test_{module}"
        output = self.shell(entrance, root, script).stdout
        totals = re.search(r"^Total tests: run=[1-9].*", output, re.MULTILINE)
        self.assertTrue(totals, output[-4000:])
        print(f"test_{module}, {entrance}: {totals[0]}", flush=True)
        cases = ElementTree.parse(root / f"{module}.xml").iter("testcase")
        passed = {case.get("name") for case in cases if not {"skipped", "failure", "error"} & {x.tag for x in case}}
        return passed, dict(re.findall(r"(?ms)^(?:FAIL|ERROR): \S+ \((\S+)\)(.*?)(?=^=====|^Ran )", output))

    def outcome_with_retries(self, entrance, root, module):
        passed, failed = self.outcome(entrance, root, module)
        for name in [name for name in failed if name.startswith(self.TIMED)]:
            if any(name in self.outcome(entrance, root, module, name)[0] for _ in range(self.TRIES_OF_TIMED - 1)):
                passed.add(name)
                del failed[name]
        return passed, failed

    def test_passes_all_that_passes_natively(self):
        root, native_root = self.new_root(), self.new_root(GUEST if GUEST == "i686" else platform.machine())
        for module in os.environ.get("MODULES", "").split() or self.MODULES:
            with self.subTest(module):
                passed, failed = self.outcome_with_retries("root", root, module)
                expected, excused = self.outcome_with_retries("native", native_root, module)
                print(*(f"  also fails natively: {name}\n" for name in failed if name in excused), sep="", end="")
                self.assertFalse(failed.keys() - excused.keys(), "".join(failed.values())[-6000:])
                self.assertTrue(expected)
                self.assertFalse(expected - passed, "these were skipped or not run")


class Stress(Case):
    STRESSORS = """
        atomic branch bsearch context cpu fp funccall longjmp matrix qsort str vecmath
        brk madvise malloc memcpy memfd mincore mlock mmap mmapfixed mmapfork mprotect mremap msync shm shm-sysv
        stack vm
        clone daemon exit-group fork futex mutex pidfd prctl pthread rlimit sem sem-sysv session vfork wait zombie
        alarm bad-altstack itimer sigabrt sigbus sigchld sigfd sigfpe sigio signal signest sigpending sigpipe sigq sigrt
        sigsegv sigsuspend sigtrap timer timerfd
        access chdir chmod dentry dir dup eventfd fallocate fcntl fifo flock fstat getdent hdd inotify link lockf open
        pipe poll rename seek sendfile splice symlink utime xattr
    """.split()

    def test_stressors_verify(self):
        root = self.new_root()
        for name in os.environ.get("STRESSORS", "").split() or self.STRESSORS:
            with self.subTest(name):
                script = f"cd /tmp; ulimit -c 0; stress-ng --verify --timeout 1 --{name} 1"
                output = self.output_of(self.shell("root", root, script, seconds=120))
                self.assertIn("passed: 1", output)
                self.assertNotIn("internal error", output)


class Endurance(Case):
    def test_threaded_programs_pass_200_times(self):
        for name in ["atomic_contention", "fork_threads", "robust_mutex", "thread_cancel"]:
            with self.subTest(name):
                for _ in range(200):
                    self.output_of(run(TRANSOM, PROGRAMS / name, seconds=120))

    def test_memory_stays_flat(self):
        for kind in ["threads", "code", "vfork"]:
            with self.subTest(kind):
                early, late = map(int, self.output_of(run(TRANSOM, PROGRAMS / "churn", kind)).split())
                print(f"{kind}: {early} KiB after 20,000 rounds, {late} KiB after 100,000", flush=True)
                self.assertLess(late - early, 2048)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
