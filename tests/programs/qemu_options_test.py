"""Every option, variable and log item that QEMU 10 lists, and its models of processors."""

import platform
import re
import subprocess
import unittest
from pathlib import Path

from command_case import ACT, GUEST, PROGRAMS, QEMU, TRANSOM, Case, main


def qemu_says(*words):
    return subprocess.run([QEMU, *words], capture_output=True, text=True).stdout


class Walk(Case):
    # A value, what else the run needs, and what must show in its output or in the files that it leaves.
    TRIALS = {
        "-h": (None, [], "Usage: transom"),
        "-help": (None, [], "Usage: transom"),
        "-g": ("socket,suspend=n", ["machine"], GUEST),
        "-L": ("root", ["cat", "/inside"], "the root's"),
        "-s": ("0x100000", ["stack"], "1048576"),
        "-cpu": ("help", [], f"{GUEST}: .*max"),
        "-E": ("A=1,B=2", ["environment"], "A=1\nB=2"),
        "-U": ("GONE", ["environment", "machine"], rf"\A(QEMU_UNSET_ENV=GONE\n)?{GUEST}"),
        "-0": ("chosen", ["name"], "chosen"),
        "-r": ("7.7", ["release"], "7.7"),
        "-B": ("0x100000000", ["machine"], GUEST),
        "-R": ("0x80000000", ["cat", "/proc/self/maps"], r"\A(?!(.*\n)*\w{9,}-)\w+-"),
        "-t": ("32 36 28", [], "-t|QEMU_RTSIG_MAP.*leave it out"),
        "-d": ("strace", [], "exit_group"),
        "-dfilter": ("0x1000+0x100", [], "-g"),
        "-D": ("log-%d", [], r"log-\d+: (?s:.*)exit_group"),
        "-p": ("4096", ["machine"], GUEST),
        "-one-insn-per-tb": (None, [], r"\d+ 0x\w+ (ret|jalr)"),
        "-tb-size": ("32", ["machine"], GUEST),
        "-strace": (None, [], "exit_group"),
        "-seed": ("1", ["random", "exec", ACT, "act", "random"], r"\A(\w+)\n\1\n"),
        "-trace": ("enable=*", [], "-strace"),
        "-version": (None, [], "transom version"),
        "-perfmap": (None, [], r"perf-\d+\.map: "),
        "-jitdump": (None, [], r"jit-\d+\.dump: "),
    }
    COMPANIONS = {"-D": ["-strace"], "-one-insn-per-tb": ["-d", "exec"]}
    REFUSED = ["-t", "-dfilter", "-trace"]

    def outcome(self, *words, **environment):
        with subprocess.Popen([TRANSOM, *words], env={"GONE": "1", **environment}, cwd=self.folder, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            text = process.communicate(timeout=60)[0]
        for path in [*self.folder.glob("*-*"), *Path("/tmp").glob(f"perf-{process.pid}.map")]:
            text += f"{path.name}: {path.read_text(errors='replace')}"
            path.unlink()
        return process.returncode, text

    def test_options_and_variables(self):
        self.put("root/inside", b"the root's\n")
        listed = re.findall(r"^(-\S+)(?:.*? (QEMU_\w+))?", qemu_says("--help"), re.MULTILINE)
        self.assertEqual({option for option, _ in listed}, set(self.TRIALS))
        for option, variable in listed:
            value, actions, shown = self.TRIALS[option]
            rest = [*self.COMPANIONS.get(option, []), ACT, *actions]
            ways = {name: ([name, *filter(None, [value])], {}) for name in (option, "-" + option)}
            if variable:
                ways[variable] = [], {variable: value or "1"}
            for name, (words, environment) in ways.items():
                with self.subTest(name):
                    status, text = self.outcome(*words, *rest, **environment)
                    self.assertEqual(status, 125 if option in self.REFUSED else 0, text)
                    self.assertRegex(text, shown)
                    if option in self.REFUSED:
                        self.assertIn(name.lstrip("-"), text)

    def test_log_items(self):
        shows = {"out_asm": "0x", "in_asm": "0x", "op": "0x", "op_opt": "0x", "op_ind": "0x", "exec": r"\d+ 0x\w+ main",
                 "cpu": "sp=0x", "page": "start_stack", "strace": "exit_group"}
        items = re.findall(r"^(\w+)  +\S", qemu_says("-d", "help"), re.MULTILINE)
        self.assertLessEqual(set(shows), set(items))
        for item in items:
            with self.subTest(item):
                status, text = self.outcome("-d", item, "-D", "log-%d", ACT)
                self.assertEqual(status, 125 if item in ("fpu", "vpu") else 0, text)
                self.assertRegex(text, item if status else shows.get(item, r"\A(log-\d+: .*\n?)*\Z"))

    def test_blocks_can_be_logged_as_a_tools_output(self):
        self.lines("-d", "exec", "--tool-output", "blocks", ACT, "act")
        self.assertRegex((self.folder / "blocks").read_text(), r"\d+ 0x\w+ main")

    def test_each_process_has_its_log(self):
        self.lines("-strace", "-D", "log-%d", ACT, "child", "exec", ACT, "act")
        logs = {path.name: {line.split()[0] for line in path.read_text().splitlines()}
                for path in self.folder.iterdir()}
        self.assertEqual(len(logs), 2)
        self.assertEqual(logs, {name: {name.removeprefix("log-")} for name in logs})

    def test_other_seeds_give_other_numbers(self):
        runs = [self.lines(*words, ACT, "random")[0] for words in (["-seed", "1"], ["-seed", "2"], [], [])]
        self.assertEqual(len(set(runs)), 4)

    def test_a_missing_library_root_is_an_empty_one(self):
        self.assertEqual(self.lines("-L", "missing", ACT, "release"), [platform.release()])


class Models(Case):
    @unittest.skipUnless(GUEST == "x86_64", "these are x86's")
    def test_x86_models_have_qemus_features(self):
        (line,) = [line for line in self.lines("-cpu", "help") if line.startswith(GUEST)]
        models = [name for name in line.split(": ")[1].split(", ") if not name.startswith(("x86-64", "max"))]
        changed = ["Skylake-Client,check=false", "Haswell-noTSX-IBRS", "Westmere-v2", "Nehalem,+aes,-popcnt",
                   "qemu64,ssse3=on,sse4.1=on", "Haswell,-avx2,-bmi2,fma=off"]
        for model in models + changed:
            with self.subTest(model):
                words = ["-cpu", model, PROGRAMS / "cpu_features"]
                self.assertEqual(self.lines(*words), qemu_says(*words).splitlines())

    @unittest.skipUnless(GUEST == "riscv64", "these are RISC-V's")
    def test_riscv_profiles(self):
        for model in "rva22u64", "rva22s64":
            self.assertEqual(self.lines("-cpu", model, PROGRAMS / "extensions")[0].split(), ["zba", "zbb", "zbs"])
        for model in "rva23u64", "rv64,v=true", "rv64gc,zvbb=true,vlen=1024,elen=64,vext_spec=v1.0":
            self.assertEqual(self.lines("-cpu", model, PROGRAMS / "vector_tails_and_masks"), ["ok"])


if __name__ == "__main__":
    main()
