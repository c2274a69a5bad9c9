"""Options, variables, messages and exit codes."""

import os
import platform
import resource
import select
import shutil
import signal
import subprocess
import unittest

from command_case import ACT, GUEST, IS_FOREIGN, PROGRAMS, TRANSOM, Case, main


class BadInput(Case):
    def test_missing_file(self):
        self.assert_fails(127, "missing: No such file", "missing")
        self.assert_fails(127, r"two\\nlines", "two\nlines")

    def test_files_that_cannot_run(self):
        program = ACT.read_bytes()
        os.mkfifo(self.folder / "fifo")
        self.assert_fails(126, "directory", ".")
        self.assert_fails(126, "fifo", "fifo")
        self.assert_fails(126, "ELF", self.put("text", b"some text\n" * 20))
        self.assert_fails(126, "truncated", self.put("short", program[:5000]))
        self.assert_fails(126, "LoongArch", self.put("other", program[:18] + b"\x02\x01" + program[20:]))
        self.assert_fails(126, "32-bit", self.put("narrow", program[:4] + b"\1" + program[5:]))
        self.assert_fails(126, "/no/shell", self.put("script", b"#!/no/shell\n"))

    def test_scripts_saved_on_windows(self):
        line = f"#!{ACT}\n"
        self.assert_fails(126, "byte order mark", self.put("marked", line.encode("utf-8-sig")))
        self.assert_fails(126, "UTF-16", self.put("wide", line.encode("utf-16")))
        self.assert_fails(126, "carriage return", self.put("dos", line.replace("\n", "\r\n").encode()))
        self.assertEqual(self.lines(self.put("unfinished", f"#!{ACT} machine".encode())), [GUEST])

    @unittest.skipUnless(IS_FOREIGN, "the host has the loader")
    def test_missing_dynamic_loader(self):
        self.assert_fails(126, r"/lib/ld-linux.* -L", PROGRAMS / "act_dynamic")

    def test_wrong_options(self):
        self.assert_fails(125, "no program")
        self.assert_fails(125, "'--fast'", "--fast", ACT)
        self.assert_fails(125, "unknown option '-st'", "-st", ACT)
        self.assert_fails(125, "'-L' needs a value", "-L")
        self.assert_fails(125, "QEMU_STACK_SIZE.*'big'", ACT, QEMU_STACK_SIZE="big")
        for option, value in [("--tier", "warm"), ("--dump", "all"), ("--abi", "dos"), ("-cpu", "z80"), ("-s", "8X"),
                              ("-s", "99999999999G"), ("-R", "0x"),
                              ("--code-cache", "1"), ("-E", "A"), ("-U", "A=1"),
                              ("--root", "missing"), ("-d", "guest"), ("--trace-ranges", "missing/trace")]:
            with self.subTest(option):
                self.assert_fails(125, f"{option}.*{value}", option, value, ACT)

    def test_crashes_name_the_place(self):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        self.assert_fails(-signal.SIGSEGV, r"SIGSEGV at guest PC 0x\w+ \(store_to.*address 0x40", ACT, "store")
        self.assert_fails(-signal.SIGILL, r"SIGILL at guest PC 0x\w+ \(run_illegal_instruction", ACT, "illegal")
        self.assertIn("regions", self.run_command(TRANSOM, "--stats", ACT, "store").stderr)


class Options(Case):
    def test_help_and_version(self):
        self.assertIn("--root DIR", "\n".join(self.lines("--help")))
        for spelling in ["--version", "-version"]:
            self.assertRegex(self.lines(spelling)[0], r"^transom version \d+\.\d+\.\d+$")

    def test_arguments_and_status_are_the_guests(self):
        self.assertEqual(self.lines(ACT, "name", "echo", "--help", "machine"), [str(ACT), "--help", GUEST])
        self.assertEqual(self.run_command(TRANSOM, "--", ACT, "exit", "42").returncode, 42)

    def test_environment(self):
        words = ["-E", "A=1,B=x=y", "-U", "C,D", "-E", "D=", ACT, "environment"]
        self.assertEqual(sorted(self.lines(*words, A="0", C="3", D="4", E="5")), ["A=1", "B=x=y", "D=", "E=5"])

    def test_options_override_their_variables(self):
        actions = [ACT, "name", "release", "stack"]
        variables = dict(QEMU_ARGV0="one", QEMU_UNAME="5.1", QEMU_STACK_SIZE="1M", QEMU_CPU="max")
        self.assertEqual(self.lines(*actions, **variables), ["one", "5.1", "1048576"])
        self.assertEqual(self.lines("-0", "two", "-r", "6.2", "-s", "512k", *actions, **variables),
                         ["two", "6.2", "524288"])

    def test_sizes(self):
        self.assertEqual(self.lines("-s", "0x100000", "-R", "0", ACT, "stack"), ["1048576"])
        self.assertEqual(self.lines("-s", "0x200K", ACT, "stack", QEMU_RESERVED_VA="1T"), ["524288"])

    def test_proc_has_the_same_release_as_uname(self):
        self.assertEqual(self.lines("-r", "6.2", ACT, "cat", "/proc/sys/kernel/osrelease"), ["6.2"])
        self.assertEqual(self.lines(ACT, "cat", "/proc/sys/kernel/osrelease"), [platform.release()])

    def test_a_narrow_personality_changes_the_machine(self):
        narrow = self.lines_of(shutil.which("setarch"), "linux32", TRANSOM, ACT, "machine")
        self.assertEqual(narrow, [{"aarch64": "armv8l", "riscv64": "riscv32", "x86_64": "i686"}[GUEST]])

    def test_library_root(self):
        self.put("root/etc/real", b"inside\n")
        (self.folder / "root/etc/link").symlink_to("/etc/real")
        outside = self.put("outside", b"outside\n")
        self.assertEqual(self.lines("-L", "root", ACT, "cat", "/etc/link", "cat", "/etc/real", "cat", outside),
                         ["inside", "inside", "outside"])
        root = f"/usr/{GUEST}-linux-gnu" if IS_FOREIGN else "/"
        self.assertEqual(self.lines(PROGRAMS / "act_dynamic", "machine", QEMU_LD_PREFIX=root), [GUEST])

    def test_a_ring_opens_files_in_the_library_root(self) -> None:
        self.put("root/etc/in/real", b"inside\n")
        (self.folder / "root/etc/link").symlink_to("/etc/in/real")
        # On a host with no io_uring, the program only says "ok".
        has_rings = self.lines(PROGRAMS / "io_ring", self.put("outside", b"outside\n")) != ["ok"]
        self.assertEqual(self.lines("-L", "root", PROGRAMS / "io_ring", "/etc/link"), ["inside" if has_rings else "ok"])

    def test_changes_under_a_library_root(self):
        for seed in range(4):
            with self.subTest(seed):
                root, both = self.folder / f"r{seed}", self.folder / f"d{seed}"
                self.put(f"{root}{both}/f", b"root")
                self.put(both / "f", b"host")
                self.assertEqual(self.lines("-L", root, PROGRAMS / "library_root", root, both, str(seed)), ["ok"])

    def test_exec_keeps_options_and_root(self):
        self.put("root/bin/act", ACT)
        self.put("root/bin/script", b"#!/bin/act echo\n")
        words = ["/bin/act", "exec", "/bin/script", "ignored", "release", "path", "descriptor", "environment"]
        self.assertEqual(self.lines("-L", "root", "-r", "9.9", *words, A="1"),
                         ["/bin/script", "9.9", "/bin/script", "3", "A=1"])

    @unittest.skipUnless(IS_FOREIGN, "the host's programs are translated too")
    def test_exec_leaves_the_hosts_programs_alone(self):
        self.assertEqual(self.lines(ACT, "exec", "/bin/uname", "uname", "-m"), [platform.machine()])

    def test_qemus_names(self):
        for name in [f"qemu-{GUEST}", f"qemu-{GUEST}-static", f"buildkit-qemu-{GUEST}"]:
            (self.folder / name).symlink_to(TRANSOM)
            self.assertEqual(self.lines_of(f"./{name}", "-cpu", "max", ACT, "machine"), [GUEST])

    def test_cpu_properties(self):
        model, present, absent = {"aarch64": ("cortex-a72", "asimd", "sve"), "riscv64": ("rv64", "zicsr", "zk"),
                                  "x86_64": ("Nehalem", "sse2", "avx512f")}[GUEST]
        self.assertRegex("\n".join(self.lines("-cpu", "help")), f"{GUEST}: .*{model}")
        agreeing = f"{model},{present}=true,+{present},{absent}=off,-{absent}"
        self.assertEqual(self.lines("-cpu", agreeing, ACT, "machine"), [GUEST])
        self.assert_fails(125, f"lacks '{absent}'", "-cpu", f"{model},{absent}=on", ACT)
        self.assert_fails(125, f"'{present}' cannot be turned off", "-cpu", f"{model},-{present}", ACT)
        self.assert_fails(125, f"not '{present}=7'", "-cpu", f"{model},{present}=7", ACT)

    def test_strace(self):
        trace = self.run_command(TRANSOM, "-strace", ACT, "cat", "a\n\x1bb", "exit", "3").stderr
        self.assertRegex(trace, r'\d+ openat\(AT_FDCWD, "a\\n\\\w+b", O_RDONLY, \w+\) = -1 ENOENT')
        self.assertRegex(trace, r"exit_group\(3\) = \?\n\Z")

    def test_strace_to_a_file_shows_a_call_that_waits(self):
        self.assertEqual(self.lines("-strace", "-D", "log", ACT, "exec", ACT, "act", "sleep", "descriptor"), ["3"])
        self.assertRegex((self.folder / "log").read_text(),
                         r"(?s)execve.*\n(\d+ clock_nanosleep\(CLOCK_REALTIME, [^\n]*\)) \.\.\.\n\1 = 0\n")
        self.assert_fails(125, "-D.*missing", "-strace", "-D", "missing/log", ACT)

    @unittest.skipUnless(GUEST == "riscv64", "only RISC-V's features can be chosen")
    def test_cpu_extensions(self):
        for cpu, expected in [("max", "zicond zba zbb zbs"), ("sifive-u54", ""), ("rv64gc,zbb=true", "zbb"),
                              ("rv64,zba=false", "zicond zbb zbs"), ("max,-zbs,zicond=off", "zba zbb")]:
            with self.subTest(cpu):
                words = ["-cpu", cpu, ACT, "exec", PROGRAMS / "extensions", "extensions"]
                lines = self.lines(*words, HOME=self.folder)
                self.assertEqual([line.split() for line in lines], [expected.split()] * 3)

    def test_seeing_inside(self):
        self.assertRegex(self.run_command(TRANSOM, "--stats", ACT).stderr, "regions")
        dumps = {self.run_command(TRANSOM, "--dump", form, ACT).stderr for form in ["guest", "ir", "host"]}
        self.assertEqual(len(dumps - {""}), 3)
        self.lines("--trace-ranges", "trace", ACT)
        self.assertIn("set ", (self.folder / "trace").read_text())

    def test_unchanged_code_is_not_translated_again(self):
        done = self.run_command(TRANSOM, "--stats", ACT, "grow")
        self.assertEqual(done.stdout, f"{sum(sum(range(count)) for count in range(101))}\n")
        self.assertIn(f"regions revived: {sum(range(100))}\n", done.stderr)

    def test_engine_settings(self):
        for words in [["--tier", "cold"], ["--tier=hot"], ["--no-return-stack"], ["--code-cache", "1M"]]:
            self.assertEqual(self.lines(*words, ACT, "machine"), [GUEST])

    def test_starts_under_hard_memory_limits(self):
        for limit in ["-v 300000", "-d 100000"]:
            words = [TRANSOM, ACT, "exec", ACT, "act", "machine"]
            self.assertEqual(self.lines_of("/bin/sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *words), [GUEST])

    @unittest.skipUnless(GUEST == "x86_64", "only x86-64 has it")
    def test_vsyscall_page(self):
        self.assertEqual(self.lines(PROGRAMS / "vsyscalls"), ["ok"])

    @unittest.skipUnless(GUEST == "riscv64", "only RISC-V has it")
    def test_newlib(self):
        self.assertEqual(self.lines("--abi", "newlib", PROGRAMS / "newlib_calls"), ["ok"])


class Reports(Case):
    KINDS = [(["--stats"], "regions"), (["--tool", "inscount"], "instructions"), (["-strace"], "exit_group"),
             (["--dump", "guest"], "0x")]
    AGAIN = ["exec", ACT, "act"]

    def test_they_reach_the_first_standard_error(self):
        for options, word in self.KINDS:
            for actions in [["close", "2"], ["close", "2", "redirect", "own"],
                            ["redirect", "own", "child", *self.AGAIN]]:
                with self.subTest(options=options, actions=actions):
                    own = self.put("own", b"")
                    self.assertIn(word, self.run_command(TRANSOM, *options, ACT, *actions).stderr)
                    self.assertEqual(own.read_text(), "")

    def test_each_process_and_program_reports(self):
        trace = self.run_command(TRANSOM, "-strace", ACT, "close", "2", "child", *self.AGAIN, "exit", "7").stderr
        self.assertRegex(trace, r"(?s)close\(2\) = 0.*execve.*exit_group\(7\).*exit_group\(0\)")

    def test_a_crash_message_goes_to_the_standard_error_that_the_program_started_with(self):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        self.assertEqual(self.run_command(TRANSOM, ACT, "redirect", "own", "store").stderr, "")
        self.assertEqual((self.folder / "own").read_text(), "")
        self.assertIn("SIGSEGV", self.run_command(TRANSOM, "--stats", ACT, "redirect", "own", "store").stderr)
        self.assertEqual(self.run_command(TRANSOM, ACT, "redirect", "own", *self.AGAIN, "store").stderr, "")
        self.assertIn("SIGSEGV", (self.folder / "own").read_text())

    def test_the_guest_notices_nothing(self):
        for limit in ["-n 2000", "-n 1000", "-Sn 1000"]:
            for program in ["close_all_fds", "every_descriptor"]:
                with self.subTest(limit=limit, program=program):
                    words = [TRANSOM, "--stats", PROGRAMS / program]
                    done = self.run_command("/bin/sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *words)
                    self.assertEqual(done.stdout, "ok\n")
                    self.assertIn("regions", done.stderr)

    @unittest.skipUnless(IS_FOREIGN, "the host's programs are translated too")
    def test_a_native_program_inherits_nothing(self):
        done = self.run_command(TRANSOM, "--stats", ACT, *self.AGAIN, "exec", "/bin/ls", "ls", "/proc/self/fd")
        self.assertEqual(done.stdout.split(), ["0", "1", "2", "3"])

    def test_a_daemon_lets_go_of_the_pipe(self):
        for options in [[], ["-strace", "-D", "/dev/null"]]:
            with subprocess.Popen([TRANSOM, *options, ACT, "daemon"], stdin=subprocess.PIPE, stderr=subprocess.PIPE,
                                  env={}) as process:
                self.assertTrue(select.select([process.stderr], [], [], 30)[0])
                self.assertEqual(process.stderr.read(), b"")


if __name__ == "__main__":
    main()
