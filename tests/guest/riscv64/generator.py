"""Random machine code that always ends, and reaches only the scratch memory at gp and the guard page after it.

Control flow is nested. A register that an outer construct still needs is `kept`: inner code reads it, but never writes.
"""

import re
from collections.abc import Callable, Iterable
from random import Random

from table import OPERANDS, ROWS, Row, assemble

RA, SP, GP, T0, A0, A7 = 1, 2, 3, 5, 10, 17
GUARD = 256
SCHED_YIELD = 124
HOT_ITERATIONS = 1000
Kept = frozenset[int]


def rows_like(pattern: str, rows: Iterable[Row] = ROWS.values()) -> list[Row]:
    return [row for row in rows if re.fullmatch(pattern, row.base)]


BRANCHES = [row for row in ROWS.values() if OPERANDS[row.base] == "s, t, p"]
JUMPS = rows_like("jalr?")
RESERVATIONS = rows_like("(lr|sc)_.")
ACCESSES = [row for row in ROWS.values() if "(s)" in OPERANDS[row.base] and row not in JUMPS + RESERVATIONS]
SYSTEM = rows_like("csr.*|ecall|ebreak|fence.*|wrs.*")
COMPUTING = [row for row in ROWS.values() if row not in BRANCHES + JUMPS + RESERVATIONS + ACCESSES + SYSTEM]
INTEGER = rows_like("[^f].*", COMPUTING)
BASIC = rows_like("(add|sub|s[lr][la])i?w?|slti?u?|(and|x?or)[i_]|lui", INTEGER)

# What compilers emit, and optimisers therefore look for: each instruction feeds the next.
IDIOMS = [idiom.split() for idiom in """
    slli srli; slli srai; slli srli add; slli add; slliw sraiw; slliw srliw; lui addi; lui addiw slli addi; auipc addi;
    addi addi; addiw addiw; addw slli srli; xor_ sltiu; sub sltu; slt xori; sltu sub and_; srli andi; sraiw andi;
    xori and_; slt czero_eqz or_; sltu czero_nez add; add_uw sh3add; mulw sraiw; andi slli or_; addiw sltu; addi mul;
    addi div; addi remu; addi divuw; addi remw; addi sll; lui mulhu; zext_h sext_b; fcvt_w_d addiw""".split(";")]


class Generator:
    def __init__(self, random: Random, precision: str, faults: bool, guard_is_readable: bool) -> None:
        self.random = random
        self.faults = faults
        self.guard_is_readable = guard_is_readable
        self.used: set[str] = set()
        self.weights = [60, 20, 12, 4, 1, 3]
        # Few registers make instructions depend on each other, and many make the allocator spill.
        self.registers = random.sample(range(32), random.choice([4, 6, 12, 32]))
        floats = [row for row in rows_like("f.*", COMPUTING) if precision in row.name.split("_")[1:]]
        self.computing = random.choice([BASIC, INTEGER, BASIC + INTEGER, floats + BASIC[:8], COMPUTING])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def register(self, allowed: Iterable[int] = range(1, 32), kept: Kept = frozenset()) -> int:
        free = [number for number in allowed if number not in kept]
        return self.random.choice([number for number in free if number in self.registers] or free)

    def immediate(self, allowed: range) -> int:
        edges = [0, 1, -1, 2, 3, 8, 16, 24, 31, 32, 48, 56, 63, 255, allowed[0], allowed[-1]]
        edge = self.random.choice(edges)
        return edge if edge in allowed and self.chance(0.7) else self.random.choice(allowed)

    def field(self, row: Row, name: str, kept: Kept) -> int:
        allowed = row.choices[name] if (row.name, name) != ("aes64ks1i", "imm") else range(11)
        if row.name.startswith("amocas") and name == "rd":
            # With x0 here, QEMU goes on to read it as the loaded value.
            kept |= {0, *(number - 1 for number in kept if row.name == "amocas_q")}
        while True:
            if name == "imm" or len(allowed) == 1 and name == "rm":
                value = self.immediate(allowed)
            elif name == "rm":
                value = self.random.choice([0, 1, 2, 3, 4, 7, 7, 7, 7, 7])
            elif name.startswith("rd") and not OPERANDS[row.base].startswith("D"):
                value = self.register(allowed, kept | {SP} if row.name == "c_lui" else kept)
            else:
                value = self.register(allowed)
            if value or name not in row.nonzero:
                return value
            allowed = allowed if allowed[0] else allowed[1:]

    def emit(self, row: Row, kept: Kept, **fields: int) -> bytes:
        self.used.add(row.name)
        return row.encode(fields | {name: self.field(row, name, kept) for name in row.choices if name not in fields})

    @staticmethod
    def fits(row: Row, kept: Kept) -> bool:
        """Whether the registers that the row's construct must write are free."""
        fixed = {allowed[0] for name, allowed in row.choices.items() if len(allowed) == 1 and name.startswith("r")}
        return kept.isdisjoint({A0, A7} if row.name == "ecall" else fixed)

    def any_of(self, rows: list[Row], kept: Kept) -> Row:
        while not self.fits(row := self.random.choice(rows), kept):
            pass
        return row

    def filler(self, kept: Kept) -> bytes:
        return b"".join(self.emit(self.any_of(BASIC, kept), kept) for _ in range(self.random.randrange(3)))

    def idiom(self, kept: Kept) -> tuple[bytes, int]:
        code, result = b"", self.register(range(32))
        shift = self.random.choice([1, 2, 3, 16, 24, 32, 32, 48, 56])
        for name in self.random.choice(IDIOMS):
            source = self.random.choice(["rs1", "rs2"]) if "rs2" in ROWS[name].choices else "rs1"
            fields = {source: 0 if not code and name == "addi" and self.chance(0.6) else result}
            if re.fullmatch("s[lr][la]iw?", name):
                fields["imm"] = (shift - self.random.choice([0, 0, 0, 1, 2, 3])) % len(ROWS[name].choices["imm"])
            result = result if result not in kept and self.chance(0.5) else self.register(kept=kept)
            code += self.emit(ROWS[name], kept, rd=result, **fields)
        return code, result

    def point(self, base: int, offset: int, kept: Kept, may_fault: bool) -> bytes:
        """Sets base to gp + offset + a multiple of 8 below 128, and perhaps GUARD more."""
        guard = GUARD if may_fault and self.chance(0.5) else 0
        if self.chance(0.4):
            offset += guard
            if offset in ROWS["addi"].choices["imm"]:
                return assemble("addi", rd=base, rs1=GP, imm=offset)
            return assemble("addi", rd=base, rs1=GP, imm=offset // 2) + self.add(base, offset - offset // 2)
        index = self.register(kept=kept)
        shift = self.random.randrange(4)
        code = assemble("andi", rd=index, rs1=self.register(), imm=(guard | 120) >> shift)
        if shift and self.chance(0.5):
            code += assemble(f"sh{shift}add" + self.random.choice(["", "_uw"]), rd=base, rs1=index, rs2=GP)
        else:
            code += assemble("slli", rd=index, rs1=index, imm=shift) + assemble("add", rd=base, rs1=GP, rs2=index)
        return code + self.add(base, offset)

    @staticmethod
    def add(register: int, number: int) -> bytes:
        parts = [number] if abs(number) < 2048 else [number // 2, number - number // 2]
        return b"".join(assemble("addi", rd=register, rs1=register, imm=part) for part in parts if part)

    def access(self, row: Row, kept: Kept) -> bytes:
        base = self.register(row.choices["rs1"], kept | {0})
        is_atomic = "imm" not in row.choices
        displacement = 0 if is_atomic else self.immediate(row.choices["imm"])
        misaligned = self.chance(0.2) and (self.faults or not is_atomic)
        target = self.random.randrange(0, 112, 1 if misaligned else 8)
        code = self.point(base, target - displacement, kept, self.faults) + self.filler(kept | {base})
        if row.name == "amocas_q" and not misaligned:
            code += assemble("andi", rd=base, rs1=base, imm=-16)
        if row.name == "cbo_zero":
            code += assemble("andi", rd=base, rs1=base, imm=-64)  # For a fault, QEMU names the start of the block.
        if row.name.startswith("amocas") and self.chance(0.5):
            # Then the comparison succeeds.
            first = self.field(row, "rd", kept | {base})
            for register in range(first, first + 1 + (row.name == "amocas_q")):
                code += assemble("ld", rd=register, rs1=base, imm=8 * (register - first))
            return code + self.emit(row, kept, rs1=base, rd=first)
        while self.chance(0.4) and displacement < 2040:
            other = self.random.choice(rows_like("f?[ls][bhwd]u?", [row for row in ACCESSES if row.size == 4]))
            code += self.emit(other, kept | {base}, rs1=base, imm=displacement + self.random.choice([0, 0, 1, 4, 8]))
        return code + self.emit(row, kept, rs1=base, imm=displacement)

    def reservation(self, row: Row, kept: Kept) -> bytes:
        """An sc after its lr, and perhaps one more, which has no reservation. An sc elsewhere has none either."""
        base = self.register(kept=kept)
        inner = kept | {base}
        is_elsewhere, repeats = self.chance(0.2), self.chance(0.3)
        may_fault = self.faults and self.guard_is_readable and not is_elsewhere and not repeats
        store = ROWS["sc" + row.name[2:]]
        code = self.point(base, 0, kept, may_fault) + self.emit(ROWS["lr" + row.name[2:]], inner, rs1=base)
        code += self.filler(inner) + self.add(base, 8 * is_elsewhere)
        return code + (self.emit(store, inner, rs1=base) if repeats else b"") + self.emit(store, kept, rs1=base)

    def system(self, row: Row, kept: Kept) -> bytes:
        if row.name == "ecall":
            return assemble("addi", rd=A7, rs1=0, imm=SCHED_YIELD) + self.emit(row, kept)
        if row.name.startswith("wrs"):
            return self.emit(row, kept)
        if row.name.startswith("fence"):
            return self.emit(row, kept, rd=0, rs1=0, imm=self.random.randrange(256) if row.name == "fence" else 0)
        return self.emit(row, kept, imm=self.random.choice([1, 1, 1, 2, 3]))

    def quiet_comparison(self, kept: Kept) -> bytes:
        saved = self.register(kept=kept)
        comparison = self.random.choice(rows_like("f(lt|le|eq)_."))
        return (assemble("csrrs", rd=saved, rs1=0, imm=1) + self.emit(comparison, kept)
                + assemble("csrrw", rd=0, rs1=saved, imm=1))

    def branch(self, row: Row, kept: Kept, body: Callable[[Kept], bytes]) -> bytes:
        test, result = self.idiom(kept) if self.chance(0.4) else (b"", -1)
        fields = {"rs1": result} if result in row.choices["rs1"] else {}
        if self.chance(0.3):
            fields["rs2"] = 0
        otherwise = body(kept) if self.chance(0.4) else b""
        skipped = body(kept) + (assemble("jal", rd=0, imm=4 + len(otherwise)) if otherwise else b"")
        if row.size + len(skipped) not in row.choices["imm"]:
            return skipped + otherwise
        return test + self.emit(row, kept, imm=row.size + len(skipped), **fields) + skipped + otherwise

    def loop(self, kept: Kept, body: Callable[[Kept], bytes], count: int) -> bytes:
        counter = self.register(kept=kept)
        code = body(kept | {counter}) + self.add(counter, -1)
        if len(code) > 4096:
            return code
        start = assemble("addi", rd=counter, rs1=0, imm=count)
        return start + code + assemble(self.random.choice(["bne", "blt", "bltu"]), rs1=0, rs2=counter, imm=-len(code))

    def jump(self, row: Row, kept: Kept, distance: int, link: int) -> bytes:
        """Goes `distance` bytes past its own end."""
        if row.base == "jal":
            return self.emit(row, kept, rd=link, imm=row.size + distance)
        pointer = self.register(kept=kept)
        code = b""
        if self.chance(0.6):
            # Adds gp's lowest bit, a zero that no translation can know.
            zero = self.register(kept=kept | {pointer})
            code = assemble("andi", rd=zero, rs1=GP, imm=1) + assemble("add", rd=pointer, rs1=pointer, rs2=zero)
        displacement = self.random.randrange(-64, 64) if "imm" in row.choices else 0
        offset = 8 + len(code) + row.size + distance - displacement + self.random.randrange(2)
        return (assemble("auipc", rd=pointer, imm=0) + assemble("addi", rd=pointer, rs1=pointer, imm=offset) + code
                + self.emit(row, kept, rd=link, rs1=pointer, imm=displacement))

    def call(self, row: Row, kept: Kept, body: Callable[[Kept], bytes]) -> bytes:
        if "rd" not in row.choices:
            skipped = self.filler(kept)
            return self.jump(row, kept, len(skipped), 0) + skipped
        usual = [link for link in (RA, T0) if link not in kept and link in row.choices["rd"]]
        link = self.random.choice(usual + [self.register(row.choices["rd"], kept | {0})])
        # Some returns miss the instruction that they were expected at.
        overshoot = 4 * self.chance(0.2)
        callee = body(kept | {link}) + self.add(link, overshoot)
        callee += assemble("c_jr", rs1=link) if self.chance(0.5) else assemble("jalr", rd=0, rs1=link, imm=0)
        after = bytes(overshoot) + self.filler(kept) + assemble("jal", rd=0, imm=4 + len(callee))
        return self.jump(row, kept, len(after), link) + after + callee

    def construct(self, row: Row, kept: Kept = frozenset({GP}), depth: int = 0) -> bytes:
        """The row's instruction, and whatever it needs around it."""
        def body(inner: Kept) -> bytes:
            return self.sequence(self.random.randint(1, 4), inner, depth - 1) if depth else self.filler(inner)

        if row in BRANCHES:
            return self.branch(row, kept, body)
        if row in JUMPS:
            return self.call(row, kept, body)
        if row in ACCESSES:
            return self.access(row, kept)
        if row in RESERVATIONS:
            return self.reservation(row, kept)
        return self.system(row, kept) if row in SYSTEM else self.emit(row, kept)

    def item(self, kept: Kept, depth: int) -> bytes:
        if depth and self.chance(0.06):
            length, count = self.random.randint(1, 6), self.random.randint(1, 5)
            return self.loop(kept, lambda inner: self.sequence(length, inner, depth - 1), count)
        if self.chance(0.15):
            return self.quiet_comparison(kept) if self.chance(0.05) else self.idiom(kept)[0]
        families = [self.computing, ACCESSES, BRANCHES, JUMPS, RESERVATIONS, SYSTEM]
        (rows,) = self.random.choices(families, self.weights)
        return self.construct(self.any_of(rows, kept), kept, depth)

    def sequence(self, length: int, kept: Kept = frozenset({GP}), depth: int = 3) -> bytes:
        return b"".join(self.item(kept, depth) for _ in range(length))

    def accesses(self, length: int) -> bytes:
        """Has no sc, which may or may not fault once its lr has."""
        self.weights[1], self.weights[-2] = 40, 0
        return self.sequence(length)

    def hot_loop(self, length: int) -> bytes:
        """Holds no reservation, which an interruption would end, and raises no signal."""
        self.weights[-2:] = 0, 0
        return self.loop(frozenset({GP}), lambda inner: self.sequence(length, inner, 2), HOT_ITERATIONS)
