"""The built-in tools and tool.h, on one guest. Arguments: transom, the probe tool, the folder of guest programs."""

import os
import re
import signal
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRANSOM, PROBE, PROGRAMS = (Path(word).resolve() for word in sys.argv[1:4])
GUEST = PROGRAMS.name
HERE = Path(__file__).resolve().parent
QEMU = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "transom-dev/roots/qemu/usr/bin/qemu-" + GUEST)
MODES = [[], ["--hot-threshold", "3"], ["--tier", "hot"], ["--interpret"]]
FOLDER = tempfile.TemporaryDirectory()

# Each has the number of instructions that complete.
COUNTED = {
    "aarch64": [
        (1 + 2 * 1000 + 3, "mov x9, 1000; 1: sub x9, x9, 1; cbnz x9, 1b; mov x0, 0; mov x8, 93; svc 0"),
        (3, "nop; nop; mov x9, 8; ldr x9, [x9]; nop; nop; svc 0"),
        (1000 + 3, ".rept 1000; add x9, x9, 1; .endr; mov x0, 0; mov x8, 93; svc 0"),
        # A store with no monitor, and a change of FPCR, each have a way out of their own.
        (8, "nop; stxr w9, x10, [sp]; mov x9, 1 << 25; msr fpcr, x9; nop; mov x0, 0; mov x8, 93; svc 0"),
    ],
    "riscv64": [
        (1 + 2 * 1000 + 3, "li t0, 1000; 1: addi t0, t0, -1; bnez t0, 1b; li a0, 0; li a7, 93; ecall"),
        (3, "nop; nop; nop; ld t0, 8(zero); nop; nop; ecall"),
        (1000 + 3, ".rept 1000; addi t0, t0, 1; .endr; li a0, 0; li a7, 93; ecall"),
        # An sc with no reservation, and a change of rounding mode, each have a way out of their own.
        (8, "nop; sc.d t0, t1, (sp); nop; csrwi frm, 4; nop; li a0, 0; li a7, 93; ecall"),
        (6, ".option arch, +v; vsetivli x0, 9, e8, m1, ta, ma; vlse8.v v1, (sp), x0; vle8.v v1, (sp); li a0, 0;"
            "li a7, 93; ecall"),
    ],
    "x86_64": [
        (1 + 2 * 1000 + 3, "mov $1000, %ecx; 1: dec %ecx; jnz 1b; xor %edi, %edi; mov $60, %eax; syscall"),
        (3, "nop; nop; nop; mov 8, %rax; nop; nop; syscall"),
        (1000 + 3, ".rept 1000; inc %rcx; .endr; xor %edi, %edi; mov $60, %eax; syscall"),
        (7, "lea -99999(%rsp), %rdi; mov $9000, %ecx; mov %rdi, %rsi; repe cmpsb; xor %edi, %edi; mov $60, %eax;"
            "syscall"),
        (7, "pushfq; orl $0x400, (%rsp); popfq; nop; xor %edi, %edi; mov $60, %eax; syscall"),
    ],
}

# The accesses are given from `data`.
TRACED = {
    "aarch64": (".arch armv8.1-a; adr x9, data; ldr w10, [x9, 4]; strb w10, [x9, 9]; ldadd x10, x10, [x9];"
                "str d0, [x9, 16]; mov x0, 0; mov x8, 93; svc 0",
                [("read", 4, 4), ("write", 1, 9), ("update", 8, 0), ("write", 8, 16)]),
    "riscv64": ("lla t0, data; lw t1, 4(t0); sb t1, 9(t0); amoadd.d t1, t1, (t0); fsd f0, 16(t0);"
                ".option arch, +v; vsetivli x0, 3, e32, m1, ta, ma; vle32.v v1, (t0); vmv.v.i v0, 5; vid.v v2;"
                "vsll.vi v2, v2, 4; vsuxei32.v v1, (t0), v2, v0.t; li a0, 0; li a7, 93; ecall",
                [("read", 4, 4), ("write", 1, 9), ("update", 8, 0), ("write", 8, 16), ("read", 8, 0), ("read", 4, 8),
                 ("write", 4, 0), ("write", 4, 32)]),
    "x86_64": ("lea data(%rip), %rdi; mov $3, %ecx; incl (%rdi,%rcx,4); lock cmpxchg16b (%rdi); mov $2, %ecx;"
               "rep stosw; rep stosq; movups 28(%rdi), %xmm0; xor %edi, %edi; mov $60, %eax; syscall",
               [("read", 4, 12), ("write", 4, 12), ("update", 16, 0), ("write", 2, 0), ("write", 2, 2),
                ("read", 16, 32)]),
}

# Needs nothing from the kernel, so every emulator runs the same instructions.
DETERMINISTIC = """
static unsigned long seed = 1, cells[300];
static void sort(unsigned long *low, unsigned long *high) {
    if (high - low < 2) return;
    unsigned long *middle = low;
    for (unsigned long *p = low; p < high; ++p) {
        unsigned long value = *p;
        if (value <= high[-1]) *p = *middle, *middle++ = value;
    }
    sort(low, middle - 1), sort(middle, high);
}
void _start(void) {
    for (int i = 0; i < 300; ++i) cells[i] = (seed = seed * 6364136223846793005 + 1) % (i + 7);
    sort(cells, cells + 300);
#ifdef __riscv
    asm volatile("li a0, 0; li a7, 93; ecall" ::: "memory");
#elif defined(__aarch64__)
    asm volatile("mov x0, 0; mov x8, 93; svc 0" ::: "memory");
#else
    asm volatile("xor %%edi, %%edi; mov $60, %%eax; syscall" ::: "memory");
#endif
}
"""


def build(name, source, *flags):
    program = Path(FOLDER.name, name)
    subprocess.run([f"{GUEST}-linux-gnu-gcc", "-static", "-O2", *flags, "-", "-o", program], input=source, text=True,
                   check=True)
    return program


def assemble(code):
    return build("assembled", f".globl _start\n_start: {code}\n.bss\n.p2align 6\ndata: .skip 64\n", "-nostdlib",
                 "-Wl,--no-relax", "-x", "assembler")


def symbol(program, name):
    return int(re.search(rf"(?m)^(\w+) . {name}$", subprocess.check_output(["nm", program], text=True))[1], 16)


def setUpModule():
    global SUBJECT
    SUBJECT = build("sub ject", (HERE / "subject.c").read_text(), "-pthread", "-x", "c")


class ToolTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=FOLDER.name))
        self.output = self.folder / "output"

    def start(self, *words, translator=TRANSOM, status=0):
        done = subprocess.run([translator, *words], cwd=self.folder, capture_output=True, text=True, timeout=100,
                              env={"TRANSOM_CACHE": "off"})
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr)
        return done

    def watch(self, tool, *words, **options):
        self.start("--tool", tool, "--tool-output", self.output, *words, **options)
        return self.output.read_bytes()

    def outputs(self, pattern="output*"):
        return [path.read_text() for path in sorted(self.folder.glob(pattern))]


def count_of(name, report):
    return int(re.search(rf"(?m)^ *(\d+)  {name}( in |$)", report)[1])


def sums_of(report):
    """The total, which is counted in a register, and the sum of each table, which is counted in memory."""
    total, *tables = report.split("\nby ")
    return [int(total.split()[1]), *(sum(map(int, re.findall(r"(?m)^ +(\d+)  ", table))) for table in tables)]


class InstructionCount(ToolTest):
    def test_known_counts(self):
        for expected, code in COUNTED[GUEST]:
            program = assemble(code)
            for mode in MODES:
                with self.subTest(code=code, mode=mode):
                    report = self.watch("inscount,mnemonics", *mode, program, status=None).decode()
                    self.assertEqual(sums_of(report), [expected, expected])

    def test_counters_agree_under_faults_and_signals(self):
        for name in "segv_precise_state", "timer_tight_loop", "changing_code":
            for mode in MODES[:3]:
                with self.subTest(name, mode=mode):
                    report = self.watch("inscount,functions", *mode, PROGRAMS / name).decode()
                    self.assertEqual(*sums_of(report))

    def test_against_qemu(self):
        program = build("sort", DETERMINISTIC, "-nostdlib", "-Wl,--no-relax", "-fno-tree-vectorize", "-x", "c")
        subprocess.run([QEMU, "-one-insn-per-tb", "-d", "exec,nochain", "-D", self.folder / "log", program], check=True)
        expected = (self.folder / "log").read_text().count("Trace ")
        self.assertGreater(expected, 10000)
        for mode in MODES:
            self.assertEqual(self.watch("inscount", *mode, program), b"instructions: %d\n" % expected)

    def test_threads_by_function_and_mnemonic(self):
        report = self.watch("inscount,functions,mnemonics", SUBJECT, "threads").decode()
        self.assertEqual(count_of("spin", report), 4 * 200001)
        self.assertEqual(sums_of(report), [int(report.split()[1])] * 3)
        self.assertGreaterEqual(count_of("(?:bne|cbnz|jnz)", report), 400000)

    def test_exit_while_a_thread_runs(self):
        report = self.watch("inscount,functions", SUBJECT, "busy_exit").decode()
        self.assertGreaterEqual(count_of("spin", report), 2000001)

    def test_fork_exec_and_death_by_signal(self):
        self.watch("inscount,functions", SUBJECT, "family")
        self.assertEqual([count_of("spin", report) for report in self.outputs()], [2001, 4001, 6001])
        self.watch("inscount", SUBJECT, "killed", status=-signal.SIGTERM)


class Coverage(ToolTest):
    def test_only_what_ran(self):
        for mode in MODES:
            head, table = re.split(rb"BB Table: \d+ bbs\n", self.watch("coverage", *mode, SUBJECT, "threads"), 1)
            self.assertTrue(head.startswith(b"DRCOV VERSION: 2\n"))
            base = int(re.search(rb"(?m)^0, (\w+), .*/sub ject$", head)[1], 16)
            starts = {base + offset for offset, _, module in struct.iter_unpack("<IHH", table) if module == 0}
            self.assertLessEqual({symbol(SUBJECT, name) for name in ("main", "work", "spin")}, starts)
            self.assertNotIn(symbol(SUBJECT, "never"), starts)


class Profile(ToolTest):
    def test_callgrind_annotate_reads_it(self):
        self.watch("profile", SUBJECT, "threads")
        report = subprocess.run(["callgrind_annotate", "--inclusive=yes", "--tree=caller", self.output],
                                capture_output=True, text=True, check=True)
        self.assertEqual(report.stderr, "")
        self.assertRegex(report.stdout, r"800,004 .* < \?\?\?:work \(4x\).*\n *800,004 .*\* +\?\?\?:spin")

    def test_folded_stacks(self):
        total = int(self.watch("inscount", SUBJECT, "family").split()[1])
        for path in self.folder.iterdir():
            path.unlink()
        self.watch("profile", SUBJECT, "family")
        stacks = self.outputs("*.folded")
        costs = [int(re.search(r"(?m);main;work;spin (\d+)$", text)[1]) for text in stacks]
        self.assertEqual(sorted(costs), [2001, 4001, 6001])
        self.assertEqual(sum(int(line.split()[-1]) for line in self.outputs("output.folded")[0].splitlines()), total)


class KilledSharers(ToolTest):
    """The processes that are killed share the tool's data. KILLS in the environment says how many there are."""

    def survive(self, tool):
        return self.watch(tool, PROGRAMS / "killed_sharers", "sharers", os.environ.get("KILLS", "40"))

    def test_profile(self):
        summary = int(re.search(rb"summary: (\d+)", self.survive("profile,lines"))[1])
        stacks = self.outputs("output.folded")[0]
        self.assertEqual(sum(int(line.split()[-1]) for line in stacks.splitlines()), summary)
        self.assertIn(";churn;", stacks)

    def test_inscount(self):
        self.assertGreater(count_of("churn", self.survive("inscount,functions,mnemonics").decode()), 0)

    def test_coverage(self):
        count, table = re.search(rb"(?s)BB Table: (\d+) bbs\n(.*)", self.survive("coverage")).groups()
        self.assertEqual(len(table), 8 * int(count))

    def test_memtrace(self):
        self.survive("memtrace,function=churn")
        self.assertIn(" write ", self.start("--print-memtrace", self.output).stdout)


class MemoryTrace(ToolTest):
    def printed(self, path):
        return [line.split() for line in self.start("--print-memtrace", path).stdout.splitlines()]

    def test_known_accesses(self):
        code, expected = TRACED[GUEST]
        program = assemble(code)
        data = symbol(program, "data")
        for mode in MODES:
            self.watch("memtrace", *mode, program)
            found = [(kind, int(size), int(at, 16) - data) for _, _, kind, size, at in self.printed(self.output)]
            self.assertEqual(found, expected)

    def test_each_thread_has_its_own(self):
        self.watch("memtrace", SUBJECT, "threads")
        cell = hex(symbol(SUBJECT, "cell"))
        writers = [line[0] for line in self.printed(self.output) if line[2:] == ["write", "8", cell]]
        self.assertEqual((len(writers), len(set(writers))), (4, 4))

    def test_choosing_accesses(self):
        def addresses(options):
            self.watch(f"memtrace,{options}", SUBJECT, "sweep")
            return [int(line[4], 16) for line in self.printed(self.output) if line[3] == "1"]

        in_sweep = addresses("function=sweep")
        self.assertEqual(len(in_sweep), (1 << 14) + 100 * 256)
        self.assertGreater(len(addresses("module=sub ject")), len(in_sweep))
        self.assertEqual(addresses("module=ject"), [])
        window = addresses("function=sweep,skip=1000,count=4")
        self.assertEqual([address % 4096 for address in window], [address % 4096 for address in in_sweep[1000:1004]])

    def test_a_trace_in_the_first_format(self):
        self.output.write_bytes(b"transom memtrace 1\n\x07\x02\x80\x40\x21\x80\x01\x08\x12\x0f")
        self.assertEqual(self.printed(self.output),
                         [["7", "0x1000", "read", "8", "0x40"], ["7", "0x1004", "write", "4", "0x38"]])

    def test_a_trace_that_the_first_release_wrote(self):
        self.output.write_bytes(b"transom memtrace 1\n" + bytes.fromhex(
            "dd9501019cc1800442a0808104dc95010680c08004229096a5958cff3f02069195a4918cff3f10097d104100102310421207"))
        self.assertEqual([" ".join(line) for line in self.printed(self.output)], [
            "19165 0x40104e write 16 0x402010",
            "19164 0x401000 write 8 0x7ffc6154a588",
            "19164 0x401001 write 1 0x40203f",
            "19164 0x401009 read 2 0x402000",
            "19164 0x401011 read 16 0x402000",
            "19164 0x401019 update 8 0x402008",
            "19164 0x40103a write 4 0x402004"])

    def test_more_than_a_buffer(self):
        self.watch("memtrace", assemble({
            "aarch64": "mov x9, 50000; add x9, x9, x9; 1: str x9, [sp]; sub x9, x9, 1; cbnz x9, 1b; mov x0, 0;"
                       "mov x8, 93; svc 0",
            "riscv64": "li t0, 100000; 1: sd t0, 0(sp); addi t0, t0, -1; bnez t0, 1b; li a0, 0; li a7, 93; ecall",
            "x86_64": "mov $100000, %edi; 1: mov %rdi, (%rsp); dec %edi; jnz 1b; mov $60, %eax; syscall"}[GUEST]))
        self.assertEqual(len(self.printed(self.output)), 100000)
        self.output.write_bytes(self.output.read_bytes()[:-1])
        self.assertIn("cut short", self.start("--print-memtrace", self.output, status=125).stderr)


class SeveralTools(ToolTest):
    def test_each_has_its_own_output_in_each_process(self):
        done = self.start("--tool", "profile", "--tool-output", "calls", "--tool", "inscount", "--tool", "coverage",
                          "--tool", "inscount,functions", "--tool-output", "output", SUBJECT, "family")
        self.assertEqual([count_of("spin", report) for report in self.outputs()], [2001, 4001, 6001])
        totals = sorted(sums_of(report)[0] for report in self.outputs())
        self.assertEqual(sorted(map(int, re.findall(r"instructions: (\d+)", done.stderr))), totals)
        profiled = [sum(int(line.split()[-1]) for line in text.splitlines()) for text in self.outputs("calls*.folded")]
        self.assertEqual(sorted(profiled), totals)
        self.assertEqual(len(list(self.folder.glob("transom.drcov*"))), 3)

    def test_clean_calls_and_wrappers_write_to_their_tools_file(self):
        self.start("--tool", "events", "--tool-output", "a", "--tool", "details", "--tool-output", "b", "--tool",
                   "phases", "--tool-output", "c", SUBJECT, "phases", translator=PROBE)
        first, second, third = self.outputs("[abc]")
        self.assertEqual(re.findall(r"spin \d+", first), ["spin 100000", "spin 1000", "spin 100000"])
        self.assertEqual({line.split()[0] for line in second.splitlines()}, {"round", "small"})
        self.assertEqual(third, "begin\n1 2001\n")


class Interface(ToolTest):
    def test_turning_instrumentation_on_and_off(self):
        for mode in MODES:
            done = self.start("--tool", "phases", *mode, SUBJECT, "phases", translator=PROBE)
            self.assertEqual(done.stderr, "begin\n1 2001\n")

    def test_registers_flags_conditions_and_modules(self):
        described, flags = {"aarch64": ("add reads x0 x1 writes x0", ["flags 0xa0000000"]),
                            "riscv64": ("add reads a0 a1 writes a0", []),
                            "x86_64": ("lea reads rsi rdi writes rdi", ["flags 0x84"])}[GUEST]
        for mode in MODES:
            done = self.start("--tool", "details", *mode, SUBJECT, "details", translator=PROBE)
            self.assertEqual(done.stdout, "0 7\n" if flags else "1 7\n")
            # A block may be offered more than once.
            self.assertIn(described, done.stderr.splitlines())
            self.assertEqual([line for line in done.stderr.splitlines() if line != described],
                             [*flags, "indirect is chosen", "round 513", "small 2", "one in 1", "unload 1", "one in 2",
                              "unload 2"])

    def test_events_and_wrapping(self):
        for mode in MODES:
            done = self.start("--tool", "events", *mode, SUBJECT, "events", translator=PROBE)
            self.assertEqual(done.stdout, "42 3 7 tool\n")
            lines = done.stderr.splitlines()
            self.assertEqual(lines[:3], ["thread start", f"module {SUBJECT}", "bad write 0"])
            self.assertEqual([line for line in lines if line.startswith(("enter", "leave"))],
                             ["enter 2", "enter 1", "enter 0", "leave 0", "leave 1", "leave 3"])
            self.assertEqual([line for line in lines[3:] if not line.startswith(("enter", "leave"))],
                             ["survived 7", "spin 3", "store over 0x1234", "close 999 9", "signal in handler 10",
                              "exit"])

    def test_writing_over_code_that_has_run(self):
        for mode in MODES:
            done = self.start("--tool", "events", *mode, SUBJECT, "code", translator=PROBE)
            self.assertIn("code written 1\n", done.stderr)
            self.assertEqual(done.stdout, "1 2\n")

    @unittest.skipIf(GUEST == "x86_64", "x86 has no reservations")
    def test_a_call_after_a_store_that_has_no_reservation(self):
        for mode in MODES:
            done = self.start("--tool", "events", *mode, SUBJECT, "unreserved", translator=PROBE)
            self.assertIn("accessed 0x0\n", done.stderr)
            self.assertEqual(done.stdout, "1 0x1234\n")

    def test_threads_and_forks(self):
        events = self.start("--tool", "events", SUBJECT, "threads", translator=PROBE).stderr
        self.assertEqual(events.count("thread start"), 5)
        events = self.start("--tool", "events", SUBJECT, "family", translator=PROBE).stderr
        self.assertEqual((events.count("fork\n"), events.count("exit\n")), (1, 3))

    def test_a_task_that_is_killed_as_it_ends_ends_once(self):
        done = self.start("--tool", "fatal_exit", SUBJECT, "sharers", translator=PROBE)
        self.assertEqual((done.stdout, done.stderr), ("90000", "5 ended\n"))

    def test_a_block_is_offered_again_if_a_task_was_killed_over_it(self):
        done = self.start("--tool", "fatal_block", SUBJECT, "sharers", translator=PROBE)
        self.assertEqual((done.stdout, done.stderr), ("90000", "4 4\n"))

    def test_a_killed_task_leaves_all_of_a_write_or_none(self):
        output = self.watch("fatal_write", SUBJECT, "sharers", translator=PROBE)
        self.assertEqual(output.count(b"start\n"), 6)
        self.assertIn(output.count(b"."), (0, 64 << 20))

    def test_clean_calls_are_invisible(self):
        names = ["fp_rounding_flags", "segv_precise_state", "signal_frames", "changing_code", "longjmp_coroutines"]
        for name in names + (["lazy_flags", "unflushed_code", "traps"] if GUEST == "x86_64" else []):
            with self.subTest(name):
                self.start("--hot-threshold", "50", PROGRAMS / name, translator=PROBE)

    def test_a_long_straight_block(self):
        straight = next(code for _, code in COUNTED[GUEST] if ".rept 1000" in code)
        self.start("--tier", "hot", assemble(straight), translator=PROBE)

    def test_mistakes(self):
        for words, message in [(["--tool", "count"], "there is no tool 'count'; choose one of inscount,"),
                               (["--tool", "inscount,lines"], "inscount has no option 'lines'"),
                               (["--tool", "memtrace,count=many"], "count takes a number, not 'many'"),
                               (["--tool", "profile", "--tool", "profile"], "two tools would write"),
                               (["--tool", "memtrace", "--tool", "memtrace", "--tool-output", "a"], "append to"),
                               (["--tool-output", "file"], "--tool-output needs --tool"),
                               (["--tool", "profile", "--tool-output", "no/file"], "no/file: No such file"),
                               (["--print-memtrace", SUBJECT], "not a memory trace")]:
            self.assertIn(message, self.start(*words, SUBJECT, status=125).stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[4:])
