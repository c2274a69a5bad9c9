"""Random vector code. Most of it is legal under its vtype, and reaches only the scratch memory at gp."""

import re
from random import Random

from operands import VECTOR_POOL_SIZE
from table import OPERANDS, VECTOR_ROWS, Row, assemble

GP, TP, BASE, SCALAR, COUNTER, RESULT = 3, 4, 5, 6, 7, 10
VSTART, VXSAT, VXRM, VCSR, VL, VTYPE, VLENB = 0x008, 0x009, 0x00A, 0x00F, 0xC20, 0xC21, 0xC22
SCRATCH_SIZE = 2048
INTEGERS, SMALL, FLOATS = range(3)

COMPUTING = [row for row in VECTOR_ROWS.values() if not row.name.startswith("vset")]
ACCESSES = [row for row in COMPUTING if "(s)" in OPERANDS[row.name]]
QUARTETS = "v(aes|sha|ghsh|gmul).*"


def is_float(row: Row) -> bool:
    return re.match("vf(?!irst)|vmf", row.name) is not None


def element_sizes(row: Row) -> list[int]:
    """As powers of two: those with which the row is legal."""
    for pattern, sizes in [("vsha.*", [2, 3]), (QUARTETS, [2]), ("vclmul.*", [3]), (".*_vf8", [3]), (".*_vf4", [2, 3]),
                           (".*_vf2", [1, 2, 3]), ("vfwcvt_f_x.*|vfncvt(_rtz)?_x.*", [0, 1, 2]),
                           ("vf(w|ncvt).*", [1, 2]), ("v(w|n[sc]).*", [0, 1, 2])]:
        if re.fullmatch(pattern, row.name):
            return sizes
    return [1, 2, 3] if is_float(row) else [0, 1, 2, 3]


class VectorGenerator:
    def __init__(self, random: Random, register_size: int, is_wild: bool = False) -> None:
        """Wild code also has reserved registers and types, starts past the first element, and faults."""
        self.random = random
        self.register_size = register_size
        self.is_wild = is_wild
        self.size = self.group = self.length = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def sometimes_wild(self, probability: float = 0.15) -> bool:
        return self.is_wild and self.chance(probability)

    @staticmethod
    def constant(register: int, number: int) -> bytes:
        low = (number + 2048) % 4096 - 2048
        return assemble("lui", rd=register, imm=number - low) + assemble("addi", rd=register, rs1=register, imm=low)

    def load_group(self, first: int, size: int, kind: int) -> bytes:
        offset = (3 * size + kind) * VECTOR_POOL_SIZE + 8 * self.random.randrange(1024)
        return (self.constant(BASE, offset) + assemble("add", rd=BASE, rs1=BASE, rs2=TP)
                + assemble("vl8re8_v", rd=first, rs1=BASE, nf=7))

    def prologue(self, row: Row) -> bytes:
        """Picks a type for the row, and fills the registers with numbers that suit it."""
        self.pick_type(row)
        code = assemble("csrrwi", rd=0, rs1=0, imm=VSTART)
        code += assemble("csrrwi", rd=0, rs1=self.random.randrange(8), imm=VCSR)
        for first in range(0, 32, 8):
            is_wide = re.match("vf?[wn]", row.name) and self.size < 3 and self.chance(0.5)
            kind = FLOATS if is_float(row) and self.chance(0.9) else self.random.choice([INTEGERS, INTEGERS, SMALL])
            code += self.load_group(first, self.size + bool(is_wide), kind)
        return code + self.configure(row)

    def pick_type(self, row: Row) -> None:
        self.size = self.random.randrange(4) if self.sometimes_wild() else self.random.choice(element_sizes(row))
        highest = 2 if re.match("vf?[wn]", row.name) and not self.sometimes_wild() else 3
        self.group = self.random.choice([shift for shift in [-3, -2, -1, 0, 0, 0, 1, 1, 2, 3]
                                         if self.size - 3 <= shift <= highest or self.sometimes_wild(0.05)])
        if row.name.startswith("vsha"):
            self.group = max(self.group, 0)  # QEMU refuses less, even where that holds four elements.

    def most(self) -> int:
        return int(self.register_size * 2.0 ** (self.group - self.size))

    def configure(self, row: Row) -> bytes:
        most = self.most()
        vtype = self.random.randrange(4) << 6 | self.size << 3 | self.group & 7
        if self.sometimes_wild(0.03):
            vtype ^= 1 << self.random.randrange(10)
        self.length = self.random.choice([most, most, most, 2 * most + 1, most // 2, most // 4, 1, max(most - 1, 0),
                                          self.random.randint(0, most), self.random.randint(0, min(most, 31)),
                                          self.random.randint(1, 32 >> self.size)])
        if re.fullmatch(QUARTETS, row.name) and not self.is_wild:
            self.length &= ~3
        result = self.random.choice([0, RESULT])
        way = self.random.randrange(10)
        if way < 3 and self.length < 32:
            return assemble("vsetivli", rd=result, rs1=self.length, imm=vtype)
        if way < 6 and self.length >= most:
            return assemble("vsetvli", rd=RESULT, rs1=0, imm=vtype)
        # Adds gp's lowest bit, a zero that no translation can know.
        code = assemble("andi", rd=SCALAR, rs1=GP, imm=1) + self.constant(BASE, self.length)
        code += assemble("add", rd=SCALAR, rs1=SCALAR, rs2=BASE)
        if way == 9:
            return code + self.constant(BASE, vtype) + assemble("vsetvl", rd=result, rs1=SCALAR, rs2=BASE)
        return code + assemble("vsetvli", rd=result, rs1=SCALAR, imm=vtype)

    def keep_length(self, row: Row) -> bytes:
        """Another size, with as many elements."""
        size = self.random.choice(element_sizes(row))
        group = self.group + size - self.size + self.sometimes_wild() * self.random.choice([-1, 1])
        if not size - 3 <= group <= 3:
            return b""
        self.size, self.group = size, group
        return assemble("vsetvli", rd=0, rs1=0, imm=self.random.randrange(4) << 6 | size << 3 | group & 7)

    def registers(self, row: Row) -> dict[str, int]:
        """Groups that are apart, or now and then the same."""
        if self.sometimes_wild(0.5):
            step = self.random.choice([1, 2, 4])
            start = self.random.choice([0, 8, 24])
            return {name: start + self.random.randrange(0, 8, step) for name in ("rd", "rs1", "rs2")}
        firsts = self.random.sample([8, 16, 24], 3)
        if self.chance(0.25):
            firsts[self.random.randrange(3)] = self.random.choice([0, *firsts])
        fits_anywhere = self.group < 0 and row not in ACCESSES and not re.match(r"vmv\d", row.name)
        offset = self.random.randrange(8) if fits_anywhere and "ei16" not in row.name else 0
        return {name: first + offset for name, first in zip(("rd", "rs1", "rs2"), firsts)}

    def address(self, row: Row, fields: dict[str, int]) -> bytes:
        code = b""
        offset = self.random.choice([0, 64, self.random.randrange(256)])
        if "w" in OPERANDS[row.name]:
            index_size = int(re.findall(r"\d+", row.name)[0]).bit_length() - 4
            code = self.load_group(fields["rs2"] & ~7, index_size, SMALL)
            offset = SCRATCH_SIZE - 200 if self.sometimes_wild(0.4) else offset
        elif self.sometimes_wild(0.4) or ("ff" in row.name and self.chance(0.4)):
            offset = SCRATCH_SIZE - self.random.randint(1, max(self.length << self.size, 1))
        if ", t" in OPERANDS[row.name]:
            longest = 768 // max(self.length, 1)
            stride = self.random.choice([0, longest, self.random.randint(-longest, longest)])
            code += self.constant(SCALAR, stride)
            fields["rs2"] = SCALAR if stride or self.chance(0.5) else 0
            offset = max(offset, 768)
        fields["rs1"] = BASE
        if len(row.choices.get("nf", [])) > 1:
            fields["nf"] = self.random.choice([0, 0, 0, 1, 1, 2, 2, 3, self.random.randrange(8)])
            fields["nf"] %= 8 >> max(self.group, 0) if not self.is_wild else 8
        if "ff" in row.name and offset > 256:
            # QEMU aborts if such a load reaches the guard with segments, a misaligned element or a vstart.
            offset, fields["nf"] = offset & -8, 0
        return code + self.constant(BASE, offset) + assemble("add", rd=BASE, rs1=BASE, rs2=GP)

    def instruction(self, row: Row) -> bytes:
        fields = {name: self.random.choice(allowed) for name, allowed in row.choices.items()}
        fields |= self.registers(row) | {"vm": int(self.chance(0.6))}
        syntax = OPERANDS[row.name]
        code = b""
        if row in ACCESSES:
            code = self.address(row, fields)
        elif "s" in syntax:
            fields["rs1"] = self.random.choice([0, *range(11, 32)])
            if re.match("vslide[ud]|vrgather", row.name) and self.chance(0.8):
                fields["rs1"] = SCALAR
                code = assemble("andi", rd=SCALAR, rs1=self.random.randrange(11, 32),
                                imm=self.random.choice([3, 15, 63]))
        if syntax.startswith("d"):
            fields["rd"] = self.random.choice([0, *range(11, 32)])
        if "ff_" in row.name:
            code += assemble("csrrwi", rd=0, rs1=0, imm=VSTART)
        elif re.match(r"v[ls]\dr", row.name):
            # QEMU aborts if an access to whole registers starts past their end, as after a skipped instruction.
            code += assemble("csrrwi", rd=0, rs1=int(self.sometimes_wild(0.1)), imm=VSTART)
        elif self.sometimes_wild(0.1):
            code += assemble("csrrwi", rd=0, rs1=self.random.choice([1, 2, 4, 9, 31]), imm=VSTART)
        # QEMU goes on with the old length after such a load, until it has to look up its next translation.
        return code + row.encode(fields) + (self.indirect_jump() if "ff_" in row.name else b"")

    def alone(self, row: Row) -> bytes:
        return self.prologue(row) + self.instruction(row)

    @staticmethod
    def indirect_jump() -> bytes:
        return (assemble("auipc", rd=BASE, imm=0) + assemble("andi", rd=SCALAR, rs1=GP, imm=1)
                + assemble("add", rd=BASE, rs1=BASE, rs2=SCALAR) + assemble("jalr", rd=0, rs1=BASE, imm=16))

    def interlude(self) -> bytes:
        """Reads or writes a control register, or makes the translation forget what it knew."""
        if self.chance(0.3):
            return self.indirect_jump()
        if self.chance(0.5):
            return assemble("csrrs", rd=self.random.randrange(11, 32), rs1=0,
                            imm=self.random.choice([VSTART, VXSAT, VXRM, VCSR, VL, VTYPE, VLENB]))
        number, values = self.random.choice([(VXSAT, 2), (VXRM, 4), (VCSR, 8)])
        name = self.random.choice(["csrrwi", "csrrsi", "csrrci"])
        return assemble(name, rd=RESULT, rs1=self.random.randrange(values), imm=number)

    def body(self, length: int, rows: list[Row]) -> bytes:
        code = b""
        for _ in range(length):
            row = self.random.choice(rows)
            if self.chance(0.15):
                code += self.interlude()
            if self.chance(0.2):
                code += self.keep_length(row)
            if self.size not in element_sizes(row) or row.name.startswith("vsha") or self.chance(0.1):
                self.pick_type(row)
                code += self.configure(row)
            if "vm" in row.choices and self.chance(0.3):
                code += assemble(self.random.choice(["vmslt_vv", "vmsne_vv"]), rd=0, rs1=8, rs2=16, vm=1)
            code += self.instruction(row)
        return code

    def sequence(self, length: int) -> bytes:
        rows = self.random.sample(COMPUTING, 6)
        return self.prologue(rows[0]) + self.body(length, rows)

    def loop(self, length: int, rounds: int) -> bytes:
        """Every round starts with the same type. It avoids the rows that are most often illegal."""
        avoided = f"{QUARTETS}|v.*ei\\d|v[ls]s?e"
        rows = [row for row in self.random.sample(COMPUTING, 8) if not re.match(avoided, row.name)]
        rows += [VECTOR_ROWS["vadd_vv"], VECTOR_ROWS["vfmacc_vv"]]
        start = self.prologue(rows[0]) + self.constant(COUNTER, rounds)
        code = self.configure(rows[0]) + self.body(length, rows) + assemble("addi", rd=COUNTER, rs1=COUNTER, imm=-1)
        return start + code + assemble("bne", rs1=COUNTER, rs2=0, imm=-len(code))
