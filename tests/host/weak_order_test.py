"""What the weakly ordered hosts get for guest programs, read from their code, as no emulator on x86-64 can show it.

Usage: weak_order_test.py TRANSOM SHADOWED, where SHADOWED is a build with shadow_backend.cpp.
"""

import itertools
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TRANSOM, SHADOWED = sys.argv[1:3]
PROJECT = Path(__file__).resolve().parents[2]
LOAD_BARRIERS = {"aarch64": "dmb ishld", "riscv64": "fence r, rw", "loongarch64": "dbar 20", "mips64": "sync 17"}

# Maps a page with the flags given, and repeats the body until it is hot. Bit 0 of s1 makes a branch go both ways.
RISCV_PROGRAM = """
.globl _start
_start: li a0, 0; li a1, 4096; li a2, 3; li a3, {flags}; li a4, -1; li a5, 0; li a7, 222; ecall
    mv s0, a0; li s1, 2000
loop: {body}
    addi s1, s1, -1; bnez s1, loop
    li a0, 0; li a7, 93; ecall
"""
SHARED, PRIVATE = 0x21, 0x22
# RVWMO keeps the first access of each before the second.
FIRST, SECOND = 1240, 1480
ORDERED_PAIRS = {
    "address": f"ld a1, {FIRST}(s0); xor a2, a1, a1; add a2, a2, s0; ld a3, {SECOND}(a2)",
    "data": f"lw a1, {FIRST}(s0); sub a2, a1, a1; sd a2, {SECOND}(s0)",
    "control": f"lbu a1, {FIRST}(s0); bne a1, a1, 1f; 1: sd s1, {SECOND}(s0)",
    "select": f"ld a1, {FIRST}(s0); or a1, a1, s1; andi a1, a1, 1; beqz a1, 1f; addi a4, a4, 1; 1: sd s1, {SECOND}(s0)",
    "float": f"fld fa0, {FIRST}(s0); fmv.x.d a1, fa0; andi a1, a1, 0; add a1, a1, s0; ld a3, {SECOND}(a1)",
    "unused result": f"ld zero, {FIRST}(s0); ld a3, {FIRST}(s0); sd a3, {SECOND}(s0)",
}

X86_ATOMICS = """
.globl _start
_start: lock incb (%rsp); lock incw (%rsp); lock xaddl %eax, (%rsp); lock cmpxchg %rcx, (%rsp); movups %xmm0, 1(%rsp)
    mov $60, %eax; xor %edi, %edi; syscall
"""
RESERVES = re.compile(r"(lr\.|ll\.|lld?\s|ldx[rp])")
STORES_CONDITIONALLY = re.compile(r"(sc\.|scd?\s|stl?x[rp])")
ACCESSES = re.compile(r"(c\.)?(f?[ls][bhwd]u?(sp)?\b|f?(ld|st)|am|cas|fence|dbar|dmb|sync)")


class Case(unittest.TestCase):
    def build(self, guest, source):
        program = Path(self.enterContext(tempfile.TemporaryDirectory())) / "program"
        subprocess.run([f"{guest}-linux-gnu-gcc", "-nostdlib", "-static", "-x", "assembler", "-", "-o", program],
                       input=source, text=True, check=True)
        return program

    def regions(self, host, program, *options):
        """The tier of each, and its instructions as pairs of an offset and a text."""
        done = subprocess.run([SHADOWED if host else TRANSOM, "--cache", "off", "--hot-threshold", "600", "--dump",
                               "host", *options, program], stderr=subprocess.PIPE, text=True, timeout=60,
                              env={**os.environ, "TRANSOM_SHADOW": host or ""})
        self.assertEqual(done.returncode, 0, done.stderr)
        return [(tier, [(int(at, 16), text) for at, text in re.findall(r"(?m)^ +([0-9a-f]+)  (.*)", listing)])
                for tier, listing in re.findall(r"(?m)^== (\w+) region \w+\n([^=]*)", done.stderr)]


class RiscvGuest(Case):
    def program(self, body, flags):
        return self.build("riscv64", RISCV_PROGRAM.format(body=body, flags=flags))

    def texts(self, *arguments):
        return [text for _, code in self.regions(*arguments) for _, text in code]

    def test_a_barrier_follows_the_first_access_in_both_tiers(self):
        for name, body in ORDERED_PAIRS.items():
            program = self.program(body, SHARED)
            for host, barrier in LOAD_BARRIERS.items():
                followers = {(tier, following) for tier, code in self.regions(host, program)
                             for (_, text), (_, following) in itertools.pairwise(code)
                             if re.search(rf"\b{FIRST}\b", text) and ACCESSES.match(text)}
                self.assertEqual(followers, {("cold", barrier), ("hot", barrier)}, f"{name} on {host}")

    def test_a_barrier_follows_a_reserving_load(self):
        program = self.program("lr.d a1, (s0)", SHARED)
        for host, barrier in LOAD_BARRIERS.items():
            self.assertIn(barrier, self.texts(host, program))

    def test_private_memory_and_relaxed_order_have_no_barriers(self):
        body = "\n".join(ORDERED_PAIRS.values())
        for flags, options in (PRIVATE, []), (SHARED, ["--memory-order", "relaxed"]):
            program = self.program(body, flags)
            for host, barrier in LOAD_BARRIERS.items():
                self.assertNotIn(barrier, self.texts(host, program, *options))

    def test_sharing_adds_no_instruction_on_x86_64(self):
        body = "\n".join(ORDERED_PAIRS.values())
        shared, private = ([text.split()[0] for text in self.texts(None, self.program(body, flags))]
                           for flags in (SHARED, PRIVATE))
        self.assertTrue(shared)
        self.assertEqual(shared, private)


class ReservationLoops(Case):
    """A processor promises progress only to a loop of at most 16 instructions, with no other access and no barrier."""

    def check_loops(self, host, code, destination_of):
        texts = [text for _, text in code]
        stores = [i for i, text in enumerate(texts) if STORES_CONDITIONALLY.match(text)]
        self.assertTrue(stores)
        for store in stores:
            retry = [at for at, _ in code].index(destination_of(texts[store + 1]))
            loop = texts[retry:store + 2]
            if host == "mips64":  # Loongson 3 needs a barrier before each attempt.
                self.assertRegex(loop.pop(0), r"^sync\s*(0|<.*)?$")
            self.assertTrue(RESERVES.match(loop[0]) and len(loop) <= 16, loop)
            self.assertFalse(list(filter(ACCESSES.match, loop[1:-2])), loop)

    def test_in_generated_code(self):
        program = self.build("x86_64", X86_ATOMICS)
        for host in LOAD_BARRIERS:
            with self.subTest(host):
                (_, code), *_ = self.regions(host, program)
                self.check_loops(host, code, lambda branch: int(branch.split()[-1], 16))

    def test_in_guarded_accesses(self):
        for host in LOAD_BARRIERS:
            macro = {"aarch64": "__aarch64__", "riscv64": "__riscv"}.get(host, f"__{host}")
            source = subprocess.check_output(["cpp", "-P", "-xassembler-with-cpp", f"-D{macro}",
                                              PROJECT / f"src/support/host/{host}/guarded_access.S"])
            features = {"riscv64": ["--mattr=+a"], "mips64": ["--mcpu=mips64r2"]}.get(host, [])
            binary = subprocess.check_output(["llvm-mc-19", f"--triple={host}", *features, "--filetype=obj"],
                                             input=source)
            listing = subprocess.check_output(["llvm-objdump-19", "-d", "--no-show-raw-insn", *features, "-"],
                                              input=binary).decode()
            code = [(int(at, 16), text) for at, text in re.findall(r"(?m)^ +([0-9a-f]+):\s+(.*)", listing)]
            symbols = {name: int(at, 16) for at, name in re.findall(r"(?m)^([0-9a-f]+) <(.*)>:", listing)}

            def destination_of(branch):
                symbol, distance = re.search(r"<([^+]+)\+?(\w*)>", branch).groups()
                return symbols[symbol] + int(distance or "0", 16)

            with self.subTest(host):
                self.check_loops(host, code, destination_of)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
