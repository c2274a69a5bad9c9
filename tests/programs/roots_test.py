"""--root, binfmt_misc, transom-binfmt and BuildKit's way of calling."""

import os
import platform
import struct
import sys

from command_case import (ACT, GUEST, MOUNT_BINFMT, PROGRAMS, QEMU, TRANSOM, UNSHARE, Case, main, needs_binfmt,
                          needs_namespaces)

AS_USER = [UNSHARE[0], "--map-user=4321", "--map-group=4321"]


@needs_namespaces
class Roots(Case):
    def test_root(self):
        self.put("root/bin/act", ACT)
        actions = ["user", "cat", "/proc/self/comm", "cat", "/dev/null", "exec", "/bin/act", "act", "descriptor"]
        self.assertEqual(self.lines("--root", "root", "act", *actions, HOME=self.folder), ["0", "act", "3"])
        self.assertEqual(sorted(path.name for path in (self.folder / "root").rglob("*")), ["act", "bin", "dev", "proc"])
        self.assert_fails(127, "missing", "--root", "root", "missing")

    def test_root_without_a_command_starts_its_shell(self):
        self.put("root/bin/act", ACT)
        self.put("root/bin/sh", b"#!/bin/act echo\n")
        self.assertEqual(self.lines("--root", "root"), ["/bin/sh"])

    def test_root_without_privileges(self):
        self.put("root/bin/act", ACT)
        self.assertEqual(self.lines_of(*AS_USER, TRANSOM, "--root", "root", "act", "user"), ["0"])
        self.assertEqual(self.lines_of(*AS_USER, TRANSOM, "--root", "root", "--as-self", "act", "user"), ["4321"])

    def test_variables(self):
        self.put("root/bin/act", ACT)
        path_of_root = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
        for words, expected in [([], ["HOME=/root", path_of_root]),
                                (["-E", "HOME=/a,PATH=/bin"], ["HOME=/a", "PATH=/bin"]),
                                (["--as-self"], [f"HOME={self.folder}", "PATH=/mine"])]:
            lines = self.lines("--root", "root", *words, "act", "environment", HOME=self.folder, PATH="/mine")
            self.assertEqual(sorted(lines), expected)

    def test_bindings_and_the_working_folder(self):
        self.put("root/bin/act", ACT)
        self.put("source/text", b"mine\n")
        for words, path in [(["--bind", "."], "source/text"), (["--bind", "source"], self.folder / "source/text"),
                            (["--bind", "source:/a/b", "--workdir", "/a"], "b/text"),
                            (["--bind", "source/text:/one:ro"], "one")]:
            self.assertEqual(self.lines("--root", "root", *words, "act", "cat", path), ["mine"])
        for name, option in ("kept", "source:/place"), ("refused", "source:/place:ro"):
            self.lines("--root", "root", "--bind", option, "act", "redirect", f"/place/{name}")
        self.assertEqual(sorted(path.name for path in (self.folder / "source").iterdir()), ["kept", "text"])
        self.assert_fails(125, "--bind.*missing", "--root", "root", "--bind", "missing", "act")
        self.assert_fails(125, "start in '/missing'", "--root", "root", "--workdir", "/missing", "act")
        self.assert_fails(125, "--bind needs --root", "--bind", ".", ACT)

    def test_name_lookup_and_tmp(self):
        self.put("root/bin/act", ACT)
        stale = self.put("root/etc/resolv.conf", b"nameserver of another machine\n")
        (self.folder / "root/tmp").mkdir(mode=0o755)
        for name in "/etc/resolv.conf", "/etc/hosts":
            with open(name) as file:
                self.assertEqual(self.lines("--root", "root", "act", "cat", name), file.read(256).splitlines())
        self.assertEqual(stale.read_text(), "nameserver of another machine\n")
        self.assertEqual((self.folder / "root/tmp").stat().st_mode & 0o7777, 0o1777)

    def test_exec_after_the_guest_leaves_the_translator_behind(self):
        self.put("root/act", ACT)
        again = ["exec", "/act", "act"]
        self.assertEqual(self.lines_of(*UNSHARE, TRANSOM, ACT, "chroot", "root", *again, *again, "descriptor"), ["3"])

    def test_exec_after_another_process_unmounts_proc(self):
        self.put("root/act", ACT)
        words = ["/act", "unmount", "/proc", "exec", "/act", "act", "exec", "/act", "act", "descriptor"]
        self.assertEqual(self.lines_of(*UNSHARE, TRANSOM, "--root", "root", *words), ["3"])

    def test_exec_without_proc(self):
        self.put("root/act", ACT)
        self.put("root/transom", TRANSOM)
        again = ["exec", "/act", "act"]
        self.assertEqual(self.lines_of(*UNSHARE, "--root=root", "/transom", "/act", *again, *again, "machine"), [GUEST])


@needs_binfmt
class Binfmt(Case):
    def registered(self, flags, *command, **environment):
        magic = "".join(f"\\x{byte:02x}" for byte in ACT.read_bytes()[16:20])
        script = f'{MOUNT_BINFMT} && printf %s "$0" >/proc/sys/fs/binfmt_misc/register && exec "$@"'
        return self.lines_of(*UNSHARE, "/bin/sh", "-c", script, f":guest:M:16:{magic}::{TRANSOM}:{flags}", *command,
                             **environment)

    def test_flags(self):
        self.put("--help", ACT)
        for flags in ["", "P", "O", "PO", "OC", "POCF"]:
            with self.subTest(flags):
                lines = self.registered(flags, ACT, "exec", "--help", "chosen", "name", "path", "descriptor")
                self.assertEqual(lines, ["chosen" if "P" in flags else "--help", "--help", "3"])

    def test_a_script_has_its_own_name(self):
        self.put("script", f"#!{ACT} path\n".encode())
        for flags in ["", "P", "O", "POCF"]:
            with self.subTest(flags):
                self.assertEqual(self.registered(flags, "./script", "cat", "/proc/self/comm"), ["./script", "script"])

    def test_root_without_the_translator(self):
        self.put("root/act", ACT)
        command = [UNSHARE[0], "--root=root", "/act", "exec", "/act", "act", "release"]
        self.assertEqual(self.registered("POCF", *command, QEMU_UNAME="7.7"), ["7.7"])

    def test_a_privileged_program_loses_the_variables(self):
        program = self.put("act", ACT)
        raw_sockets = struct.pack("<5I", 0x02000001, 1 << 13, 0, 0, 0)
        grant = f"import os; os.setxattr('act', 'security.capability', {raw_sockets})"
        command = [UNSHARE[0], "--map-user=4321", program, "secure", "release"]
        self.assertEqual(self.registered("POCF", *command, QEMU_UNAME="7.7"), ["0", "7.7"])
        refused = self.run_command(*UNSHARE, sys.executable, "-c", grant).returncode
        if refused or os.statvfs(program).f_flag & os.ST_NOSUID:
            self.skipTest("the temporary folder has no file capabilities")
        self.assertEqual(self.registered("POCF", *command, QEMU_UNAME="7.7", TRANSOM_CACHE="cache"),
                         ["1", platform.release()])
        self.assertEqual(list(self.folder.iterdir()), [program])
        entries = self.registered("POCF", *command, "environment", QEMU_STRACE="1", TRANSOM_CACHE="cache", KEPT="1")
        self.assertEqual([entry for entry in entries if entry.startswith(("QEMU", "TRANSOM", "KEPT"))], ["KEPT=1"])

    def test_makes_no_folder_for_a_cache(self):
        self.registered("POCF", ACT, HOME=self.folder, TRANSOM_CACHE="cache")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_uses_a_cache_when_asked(self):
        (self.folder / "cache").mkdir(mode=0o700)
        self.registered("POCF", ACT, HOME=self.folder, TRANSOM_CACHE="cache")
        self.assertEqual([path.suffix for path in self.folder.glob("cache/*.image")], [".image"])


@needs_binfmt
class Registering(Case):
    OTHER = {"aarch64": "riscv64", "riscv64": "aarch64"}.get(GUEST)
    QEMU_RULE = f":qemu-{GUEST}:M:16:" + "".join(f"\\x{byte:02x}" for byte in ACT.read_bytes()[16:20]) + f"::{QEMU}:POF"
    ADD_QEMU = f"printf %s '{QEMU_RULE}' >/proc/sys/fs/binfmt_misc/register"
    # Their lists of log items are worded differently.
    WHO_RUNS = f"if QEMU_LOG=help {ACT} | grep -q 'accepted'; then echo Transom; else echo QEMU; fi"

    def script(self, text):
        return self.lines_of(*UNSHARE, "/bin/sh", "-ec", f"{MOUNT_BINFMT}; {text}", PATH=f"{TRANSOM.parent}:/usr/bin")

    def test_install_status_and_remove(self):
        lines = self.script(f"""transom-binfmt status || echo failed
            transom-binfmt install >/dev/null; transom-binfmt install --credentials >/dev/null; transom-binfmt status
            {ACT} machine; ls /proc/sys/fs/binfmt_misc | xargs
            transom-binfmt remove >/dev/null; ls /proc/sys/fs/binfmt_misc | xargs""")
        guests = ["aarch64", "riscv64"]
        self.assertEqual(sorted(lines[:3]), [f"{guests[0]}: no rule", "failed", f"{guests[1]}: no rule"])
        self.assertEqual(sorted(lines[3:5]),
                         [f"{name}: {TRANSOM} (rule transom-{name}, flags POCF)" for name in guests])
        self.assertEqual(lines[5:], [GUEST, "qemu-aarch64 qemu-riscv64 register status transom-aarch64 transom-riscv64",
                                     "register status"])

    def test_taking_over_from_qemu_is_reversible(self):
        lines = self.script(f"""{self.ADD_QEMU}; {self.WHO_RUNS}
            transom-binfmt install >/dev/null; {self.WHO_RUNS}
            transom-binfmt remove >/dev/null; {self.WHO_RUNS}""")
        self.assertEqual(lines, ["QEMU", "Transom", "QEMU"])

    def test_another_guest_goes_to_the_kernels_rule(self):
        through_other = f"{TRANSOM} -r 9.9 {PROGRAMS.with_name(self.OTHER)}/act exec {ACT} act release"
        self.assertEqual(self.script(f"{through_other}; {self.ADD_QEMU}; {through_other}"), ["9.9", platform.release()])

    def test_mistakes(self):
        tool = TRANSOM.with_name("transom-binfmt")
        for command, status, cause in [([tool], 125, "no command"), ([tool, "remove", "--wait"], 125, "'--wait'"),
                                       ([tool, "write", "missing", "/transom"], 1, "missing.*No such file"),
                                       ([tool, "write", ".", "/a:b"], 1, "cannot name")]:
            done = self.run_command(*command)
            self.assertEqual(done.returncode, status)
            self.assertRegex(done.stderr, cause)


@needs_namespaces
class BuildKit(Case):
    """It mounts its emulator read-only in a container that has no rule, and puts it before the command."""

    def step(self, *command):
        emulator = "/dev/.buildkit_qemu_emulator"
        self.put(f"root{emulator}", b"")
        (self.folder / "root/proc").mkdir(exist_ok=True)
        script = f"""mount --bind -o ro {TRANSOM} root{emulator}; mount --rbind /proc root/proc
                     exec {UNSHARE[0]} --root=root {emulator} "$@" """
        return self.run_command(*UNSHARE, "/bin/sh", "-ec", script, "sh", *command, PATH="/opt/bin:/usr/bin",
                                HOME="/root")

    def test_a_step(self):
        self.put("root/opt/bin/act", ACT)
        self.put("root/usr/bin/script", b"#!/opt/bin/act echo\n")
        done = self.step("act", "name", "child", "exec", "/usr/bin/script", "script", "machine")
        self.assertEqual((done.stdout.split(), done.stderr), (["act", "/usr/bin/script", GUEST], ""))
        self.assertEqual(self.step("script").stdout, "/usr/bin/script\n")
        self.assertEqual(self.step("missing").returncode, 127)
        self.assertEqual(sorted(path.name for path in (self.folder / "root").iterdir()), ["dev", "opt", "proc", "usr"])


if __name__ == "__main__":
    main()
