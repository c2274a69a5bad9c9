"""Scripted gdb runs against -g and core files. Arguments: transom and a guest's name."""

import random
import re
import resource
import signal
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

TRANSOM, GUEST = Path(sys.argv[1]).resolve(), sys.argv[2]
ROOT = ["-L", f"/usr/{GUEST}-linux-gnu"] if GUEST != "x86_64" else []
FOLDER = tempfile.TemporaryDirectory()
PROGRAM = Path(FOLDER.name, "debugged")
GDB = ["gdb-multiarch", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-iex", "set debug-file-directory"]
ARGUMENT, FLOAT, OTHERS = {"aarch64": ("$x0", "$v0.d.f[0]", "fpcr"),
                           "riscv64": ("$a0", "$fa0", "fcsr.*vlenb +0x20.*v31"),
                           "i686": ("*(long*)($esp + 4)", "*(double*)($esp + 8)", "st7.*mxcsr.*ymm7"),
                           "x86_64": ("$rdi", "$xmm0.v2_double[0]", "st7.*mxcsr.*ymm15")}[GUEST]


def setUpModule():
    subprocess.run([f"{GUEST}-linux-gnu-gcc", "-g", "-pthread", Path(__file__).with_name("debugged.c"), "-o", PROGRAM],
                   check=True)


def with_commands(commands):
    return [word for command in commands for word in ("-ex", command)]


class GdbTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=FOLDER.name))
        self.socket = self.folder / "socket"

    def start(self, *words, **options):
        process = subprocess.Popen([TRANSOM, *ROOT, *words], cwd=self.folder, env={"TRANSOM_CACHE": "off"}, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def serve(self, what):
        self.guest = self.start("-g", self.socket, PROGRAM, what)
        while self.guest.poll() is None and not self.socket.exists():
            time.sleep(0.01)
        time.sleep(0.05)

    def start_gdb(self, place, commands):
        return subprocess.Popen([*GDB, *with_commands([f"target remote {place}", *commands])], text=True,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def debug(self, what, *commands):
        self.serve(what)
        return self.start_gdb(self.socket, commands).communicate(timeout=100)[0]

    def assertShows(self, text, *patterns):
        self.assertRegex(text, "(?s)" + ".*".join(patterns))


class Stub(GdbTest):
    def test_breakpoints_stepping_registers_and_memory(self):
        text = self.debug("", "break arrive", "continue", "tbreak *square", "continue", f"print {ARGUMENT}",
                          f"print {FLOAT}", f"set {ARGUMENT} = 10", f"set {FLOAT} = 2.5", "info all-registers",
                          "set $before = $pc", "stepi", "print $pc > $before", "next", "next", "backtrace",
                          "set var result = result + 2", "finish", "continue")
        self.assertShows(text, r"Breakpoint 1, arrive \(number=0\)", r"\$1 = 6\n", r"\$2 = [^\n]*0.5",
                         OTHERS, r"\$3 = 1\n",
                         r"#0  square \(number=10, scale=2.5\)", "#1 .* main", r"Value returned is \$4 = 255",
                         "exited normally")
        self.assertEqual(self.guest.communicate(), ("255\n", ""))

    def test_mappings(self) -> None:
        text = self.debug("", "info proc mappings")
        self.assertShows(text, rf"r-xp +{PROGRAM}\n", r"\[stack\]")
        self.assertNotIn(str(TRANSOM), text)

    def test_catching_a_system_call(self) -> None:
        text = self.debug("", "catch syscall write", "continue", "continue", "continue")
        if "not supported on this architecture" in text:
            self.skipTest("this gdb does not know the guest's system calls")
        self.assertShows(text, r"\(call to syscall write\)", r"\(returned from syscall write\)", "exited normally")

    def test_details_of_a_signal(self) -> None:
        text = self.debug("crash", "continue", "print $_siginfo.si_signo", "print $_siginfo.si_code", "kill")
        self.assertShows(text, r"\$1 = 11\n", r"\$2 = 1\n", "killed")

    def test_an_exec_is_followed(self) -> None:
        text = self.debug("exec", "break arrive", "continue", "continue")
        self.assertShows(text, f"executing new program: [^\n]*{PROGRAM}", r"Breakpoint 1, arrive \(number=0\)",
                         "exited normally")
        self.assertEqual(self.guest.communicate(), ("18\n", ""))

    def test_a_guest_that_does_not_wait(self):
        unattended = self.start("-g", f"{self.socket},suspend=n", PROGRAM, "")
        self.assertEqual(unattended.communicate(timeout=100), ("18\n", ""))
        self.guest = self.start("-g", f"{self.socket},suspend=n", PROGRAM, "spin")
        self.guest.stdout.readline()
        gdb = self.start_gdb(self.socket, ["thread apply all backtrace", "kill"])
        self.assertShows(gdb.communicate(timeout=100)[0], r"Thread 2 .* spin \(", "Thread 1 .*#0 ")
        self.assertEqual(self.guest.wait(), -signal.SIGKILL)

    def test_shared_libraries_and_calls(self):
        text = self.debug("", "break main", "continue", "info sharedlibrary", "break *printf", "continue",
                          f"x/s {ARGUMENT}", "delete", "print square(4, 2)", "x/x 8", "kill")
        self.assertShows(text, r"Yes .*libc\.so\.6", "Breakpoint 2, .*printf", r'"%ld\\n"', r"\$1 = 32\n",
                         "Cannot access memory at address 0x8")
        self.assertEqual(self.guest.wait(), -signal.SIGKILL)

    def test_watchpoints(self):
        text = self.debug("watch", "break main", "continue", "watch watched", "continue", "delete", "rwatch watched",
                          "continue", "print handled", "delete", "awatch handled", "continue", "continue")
        self.assertShows(text, "Hardware watchpoint 2", "Old value = 0\nNew value = 41", "read watchpoint 3",
                         "Value = 41", r"\$1 = 99999", "New value = 42", "exited normally")

    def test_threads(self):
        text = self.debug("threads", "break arrive", "continue", "info threads", "thread apply all backtrace",
                          "continue", "continue", "continue")
        self.assertEqual(sorted(re.findall(r"hit Breakpoint 1, arrive \(number=(\d)\)", text)), ["0", "1", "2"], text)
        self.assertShows(text, r"\n[ *] 4 +Thread", r"in worker \(", "exited normally")

    def test_signals(self):
        self.assertShows(self.debug("signal", "continue", "continue"), "received signal SIGUSR1", "with code 012")
        self.assertShows(self.debug("signal", "continue", "signal 0"), "exited normally")
        self.assertShows(self.debug("crash", "continue", "continue"), "received signal SIGSEGV", r"crash \(nowhere=0x0",
                         "terminated with signal SIGSEGV")

    def test_a_child_passes_breakpoints(self):
        self.assertShows(self.debug("fork", "break square", "continue"), "exited with code 011")

    def test_control_c_and_detaching_over_tcp(self):
        with socket.create_server(("127.0.0.1", 0)) as finder:
            port = finder.getsockname()[1]
        guest = self.start("-g", str(port), PROGRAM, "spin")
        gdb = self.start_gdb(f"127.0.0.1:{port}",
                             ["continue", "thread apply all backtrace", "set spinning = 0", "detach"])
        self.assertEqual(guest.stdout.readline(), "spinning\n")
        gdb.send_signal(signal.SIGINT)
        self.assertShows(gdb.communicate(timeout=100)[0], "received signal SIGINT", r"spin \(", "detached")
        self.assertEqual(guest.wait(timeout=100), 0)

    def test_malformed_packets(self):
        self.serve("fork")
        chooser = random.Random(1)
        starts = ["g", "G", "p", "P", "m", "M", "Z", "z", "H", "Hg", "T", "q", "qXfer:", "qXfer:auxv:read::",
                  "qXfer:features:read:target.xml:", "vFile:", "vFile:open:", "vFile:pread:", "vFile:close:", "vCont;x"]
        pieces = ["", "0", "1", "ffffffffffffffff", "f" * 40, "7fffffffffffffff", "-1", ",", ":", ";", "=", "}", "\xff"]
        with socket.socket(socket.AF_UNIX) as client:
            client.settimeout(100)
            client.connect(str(self.socket))

            def ask(packet):
                client.sendall(b"$%s#%02x" % (packet, sum(packet) % 256))
                reply = b""
                while not re.search(rb"#..\Z", reply):
                    reply += (received := client.recv(1 << 16))
                    self.assertTrue(received, packet)
                return reply

            registers = ask(b"g")[2:-3]
            client.sendall(b"$g#00#$#$$junk\x03")
            self.assertIn(b"$E01#", ask(b"m" + b"0" * 100000))
            for _ in range(3000):
                rest = "".join(chooser.choices(pieces, k=chooser.randrange(6)))
                ask((chooser.choice(starts) + rest).encode("latin1"))
            self.assertIn(b"OK", ask(b"G" + registers))
        self.assertEqual(self.guest.wait(timeout=100), 9)

    def test_mistakes(self):
        for words, message in [(["-g", "99999"], "-g: 99999: Invalid argument"), (["-g", "no/socket"], "No such file"),
                               (["-g", "1", "--tool", "inscount"], "cannot be used with a tool")]:
            guest = self.start(*words, PROGRAM)
            self.assertIn(message, guest.communicate()[1])
            self.assertEqual(guest.returncode, 125)


class Core(GdbTest):
    def crash(self, what, limit):
        hard = resource.getrlimit(resource.RLIMIT_CORE)[1]
        if hard == 0:
            self.skipTest("core files are forbidden")
        guest = self.start(PROGRAM, what, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (limit, hard)))
        self.assertEqual(guest.wait(), -signal.SIGABRT if what == "abort" else -signal.SIGSEGV)
        return self.folder / f"core.{guest.pid}"

    def read(self, core, *commands):
        root = ["-iex", f"set sysroot {ROOT[1]}"] if ROOT else []
        return subprocess.run([*GDB, *root, *with_commands(commands), PROGRAM, core], text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT).stdout

    def test_gdb_reads_it(self):
        core = self.crash("crash", 1 << 30)
        self.assertEqual(list(self.folder.iterdir()), [core])
        text = self.read(core, "backtrace", "up", "print note", "info sharedlibrary", "thread 2", "backtrace")
        self.assertShows(text, "debugged crash'", "terminated with signal SIGSEGV", r"crash \(nowhere=0x0\)",
                         r"in main \(count=2", '"on the heap"', r"libc\.so\.6", r"spin \(")

    def test_abort(self):
        self.assertShows(self.read(self.crash("abort", 1 << 30), "backtrace"), "signal SIGABRT", "#0 ")

    def test_the_limit(self):
        self.assertFalse(self.crash("crash", 0).exists())
        self.assertEqual(self.crash("crash", 20000).stat().st_size, 20000)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
