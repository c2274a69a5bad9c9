"""Debian's tracers, debuggers and sandboxes inside a root. Usage: tracing_test.py TRANSOM GUEST [TEST...]"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from system_root import tracing_root

TRANSOM, GUEST = Path(sys.argv[1]).resolve(), sys.argv[2]

THREADS = """
#include <pthread.h>
#include <stdio.h>
int total;
int twice(int number) { return 2 * number; }
void* work(void* argument) {
    int product = (long)argument * 7;
    product += 2;
    total = product;
    return 0;
}
int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, work, (void*)5);
    pthread_join(thread, 0);
    printf("total %d\\n", total);
}
"""
# One block is lost, and the other is known only to a second thread.
LEAK = """
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
pthread_barrier_t ready;
void* keep(void* unused) {
    void* volatile kept = malloc(100);
    pthread_barrier_wait(&ready);
    for (;;) pause();
}
void* lose(void* unused) { return malloc(77) ? 0 : unused; }
int main(void) {
    pthread_t thread;
    pthread_barrier_init(&ready, 0, 2);
    pthread_create(&thread, 0, keep, 0);
    pthread_barrier_wait(&ready);
    pthread_create(&thread, 0, lose, 0);
    pthread_join(thread, 0);
}
"""
# Tries a forbidden call as soon as sshd has entered its sandbox. To sshd the user is not root, so it needs no account
# to change to.
INTRUDER = """
#include <errno.h>
#include <linux/prctl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
uid_t getuid(void) { return 1; }
uid_t geteuid(void) { return 1; }
static const char* try_stat(void) {
    struct stat status;
    return stat("/", &status) == 0 ? "allowed" : errno == EACCES ? "refused" : "failed";
}
int prctl(int option, long a, long b, long c, long d) {
    const char* const before = try_stat();
    const int result = syscall(SYS_prctl, option, a, b, c, d);
    char text[40];
    if (option == PR_SET_SECCOMP) write(2, text, sprintf(text, "%s, then %s", before, try_stat()));
    return result;
}
"""


class Tracing(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_guest(self, *words: str, text: str = "") -> str:
        """Gives all that it has written."""
        command = [str(TRANSOM), "--root", str(tracing_root(GUEST)), "--bind", f"{self.folder}:/tmp", *words]
        return subprocess.run(command, input=text, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              errors="replace", timeout=300).stdout

    def build(self, source: str, *flags: str) -> None:
        (self.folder / "program.c").write_text(source)
        self.assertEqual(self.run_guest("gcc", "-g", "-pthread", *flags, "/tmp/program.c", "-o", "/tmp/program"), "")

    def debug(self, *commands: str) -> str:
        script = [word for command in commands for word in ("-ex", command)]
        return self.run_guest("gdb", "-nx", "-batch", *script, "/tmp/program")

    def assert_shows(self, text: str, *patterns: str) -> None:
        self.assertRegex(text, "(?s)" + ".*".join(patterns))

    def test_strace_follows_a_pipeline(self) -> None:
        for options in [], ["--seccomp-bpf", "-e", "trace=execve,write"]:
            with self.subTest(options):
                said = self.run_guest("strace", "-f", *options, "-o", "/tmp/log", "sh", "-c", "echo hi | tr a-z A-Z")
                self.assertEqual(said, "HI\n")
                log = (self.folder / "log").read_text()
                self.assert_shows(log, r'execve\("/usr/bin/tr", \["tr", "a-z", "A-Z"\]', r'write\(1, "HI\\n", 3',
                                  "SIGCHLD")
                self.assertEqual(log.count("+++ exited with 0 +++"), 3)

    def test_gdb_debugs_threads(self) -> None:
        self.build(THREADS)
        said = self.debug("break work", "run", "next", "print product", "step", "print product", "info threads",
                          "print twice(21)", "set var product = 50", "continue")
        self.assert_shows(said, r"Thread 2 .*hit Breakpoint 1, work \(argument=0x5\)", r"\$1 = 35\n", r"\$2 = 37\n",
                          r"\* 2 +Thread", r"\$3 = 42\n", "total 50", "exited normally")

    def test_attaching_to_a_running_program(self) -> None:
        script = "sleep 100 & sleep 1; gdb -batch -p $! -ex bt; timeout 2 strace -p $!; kill $!; wait $!; echo $?"
        self.assert_shows(self.run_guest("sh", "-c", script), "#0 ", "detached", "attached",
                          "(sleep|restart_syscall)", "143")

    if GUEST in ("x86_64", "i686"):
        def test_gdb_uses_debug_registers(self) -> None:
            self.build(THREADS)
            said = self.debug("break work", "run", "watch total", "continue", "delete", "hbreak printf", "continue",
                              "delete", "continue")
            self.assert_shows(said, "Hardware watchpoint 2", "Old value = 0\nNew value = 37", "Breakpoint 3, ",
                              "exited normally")

    def test_one_leak_is_found(self) -> None:
        self.build(LEAK, "-fsanitize=address")
        self.assertIn("SUMMARY: AddressSanitizer: 77 byte(s) leaked in 1 allocation(s)", self.run_guest("/tmp/program"))

    def test_the_sandbox_of_sshd_refuses(self) -> None:
        self.build(INTRUDER, "-shared", "-fPIC")
        self.run_guest("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "/tmp/key")
        # It serves its standard input, and opens no socket.
        said = self.run_guest("env", "LD_PRELOAD=/tmp/program", "/usr/sbin/sshd", "-i", "-e", "-f", "/dev/null", "-h",
                              "/tmp/key", text="SSH-2.0-test\r\n")
        self.assert_shows(said, "allowed, then refused", "curve25519")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
