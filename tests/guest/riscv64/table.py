"""Assembles instructions from the encodings in instructions.inc."""

import re
from pathlib import Path

TABLE = Path(__file__).resolve().parents[3] / "src/guest/riscv64/instructions.inc"


class Row:
    def __init__(self, name: str, encoding: str, base: str) -> None:
        self.name = name
        self.base = base
        self.size = 4 if name == base else 2
        # From the highest down: a fixed digit, or a field and the number of one of its bits.
        self.bits: list[tuple[str, int]] = []
        self.choices: dict[str, range] = {}
        self.nonzero: set[str] = set()
        for token in encoding.split():
            self.parse(token.lstrip("!"), token.startswith("!"))
        if positions := [bit for field, bit in self.bits if field == "imm"]:
            limit = 2 << max(positions)
            lowest = 0 if "uimm" in encoding else -limit // 2
            self.choices["imm"] = range(lowest, lowest + limit, 1 << min(positions))

    def parse(self, token: str, nonzero: bool) -> None:
        field = token.rstrip("'")
        if token.isdigit():
            self.bits += [(digit, 0) for digit in token]
        elif "=" in token:
            field, number = token.split("=")
            self.choices[field] = range(int(number), int(number) + 1)
        elif "[" in token:
            field = "imm"
            for high, low in re.findall(r"(\d+)(?::(\d+))?", token):
                self.bits += [(field, bit) for bit in range(int(high), int(low or high) - 1, -1)]
        else:
            width = {"rm": 3, "order": 2}.get(field, 5 if field == token else 3)
            self.choices[field] = range(1 << width) if field == token else range(8, 16)
            self.bits += [(field, bit) for bit in reversed(range(width))]
        if nonzero:
            self.nonzero.add(field)

    def encode(self, fields: dict[str, int]) -> bytes:
        assert all(fields[field] in allowed for field, allowed in self.choices.items()), (self.name, fields)
        values = {"0": 0, "1": 1, **fields}
        word = 0
        for field, bit in self.bits:
            word = word << 1 | values[field] >> bit & 1
        return word.to_bytes(self.size, "little")


ROWS = {
    name: Row(name, encoding, base or name)
    for name, encoding, base in re.findall(r'^[A-Z]+\((\w+), "(.*?)", (\w*)', TABLE.read_text(), re.MULTILINE)
}
OPERANDS = dict(re.findall(r'^INSTRUCTION\((\w+), ".*?", "(.*?)"', TABLE.read_text(), re.MULTILINE))


def assemble(name: str, **fields: int) -> bytes:
    return ROWS[name].encode(fields)
