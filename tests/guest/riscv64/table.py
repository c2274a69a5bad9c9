"""Assembles instructions from the encodings in the front end's tables."""

import re
from pathlib import Path

TABLES = sorted((Path(__file__).resolve().parents[3] / "src/guest/riscv64/table").glob("*.inc"))
TABLE = "".join(path.read_text() for path in TABLES)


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
        elif set(token) == {"x"}:
            self.choices["ignored"] = range(1 << len(token))
            self.bits += [("ignored", bit) for bit in reversed(range(len(token)))]
        elif token.endswith("[4:1]") and token.startswith("r"):
            field = token.removesuffix("[4:1]")
            self.choices[field] = range(0, 32, 2)
            self.bits += [(field, bit) for bit in range(4, 0, -1)]
        elif "=" in token:
            field, number = token.split("=")
            self.choices[field] = range(int(number), int(number) + 1)
        elif "[" in token:
            field = "imm"
            for high, low in re.findall(r"(\d+)(?::(\d+))?", token):
                self.bits += [(field, bit) for bit in range(int(high), int(low or high) - 1, -1)]
        else:
            width = {"rm": 3, "order": 2, "nf": 3, "vm": 1}.get(field, 5 if field == token else 3)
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
    for name, encoding, base in re.findall(r'^(?:INSTRUCTION|COMPRESSED)\((\w+), "(.*?)", (\w*)', TABLE, re.MULTILINE)
}
OPERANDS = dict(re.findall(r'^INSTRUCTION\((\w+), ".*?", "(.*?)"', TABLE, re.MULTILINE))
for name in "cbo_inval", "cbo_clean", "cbo_flush":
    del ROWS[name]  # QEMU refuses these in user mode.
VECTOR_ROWS = {name: ROWS.pop(name) for name in list(ROWS) if name.startswith("v")}


def assemble(name: str, **fields: int) -> bytes:
    return (ROWS.get(name) or VECTOR_ROWS[name]).encode(fields)
