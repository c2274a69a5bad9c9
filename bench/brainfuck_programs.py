"""The Brainfuck workloads, written with a few macros, and their translation to C."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Writer:
    """Cells are numbered from a frame, which `shift` moves along the tape. Tested cells need two zeros after them."""

    def __init__(self) -> None:
        self.text = ""
        self.position = 0

    def at(self, cell: int, code: str = "") -> None:
        self.text += ">" * (cell - self.position) + "<" * (self.position - cell) + code
        self.position = cell

    def shift(self, distance: int) -> None:
        self.position -= distance

    def add(self, cell: int, amount: int) -> None:
        self.at(cell, "+" * amount + "-" * -amount)

    @contextmanager
    def loop(self, cell: int) -> Iterator[None]:
        self.at(cell, "[")
        yield
        self.at(cell, "]")

    @contextmanager
    def repeat(self, cell: int, count: int = 0) -> Iterator[None]:
        """Counts the cell down, after adding the count to it."""
        self.add(cell, count)
        with self.loop(cell):
            yield
            self.add(cell, -1)

    @contextmanager
    def if_zero(self, cell: int) -> Iterator[None]:
        self.at(cell, ">+<[>-]>[-<")
        yield
        self.at(cell, ">>]<<")

    def move(self, source: int, *targets: int) -> None:
        with self.repeat(source):
            for target in targets:
                self.add(target, 1)

    def copy(self, source: int, target: int) -> None:
        self.move(source, target, source + 1)
        self.move(source + 1, source)

    def scan(self, cell: int, stride: int) -> None:
        with self.loop(cell):
            self.shift(stride)


def loops(w: Writer) -> None:
    """Nested counters around copies and sums, which all stay in one place."""
    with w.repeat(0, 250), w.repeat(2, 250), w.repeat(4, 25), w.repeat(6, 100):
        w.copy(6, 8)
        w.copy(8, 10)
        w.move(10, 12, 8, 8)
        w.copy(2, 12)
    w.at(8, ".>>>>.")


def primes(w: Writer) -> None:
    """Trial division by counting down: tests for zero, after which the pointer's place is unknown."""
    number, divisor, rest, countdown, divisors = range(4, 19, 3)
    with w.repeat(0, 25), w.repeat(number, 255):
        w.copy(number, divisor)
        with w.repeat(divisor):
            w.copy(number, rest)
            with w.repeat(rest):
                with w.if_zero(countdown):
                    w.copy(divisor, countdown)
                w.add(countdown, -1)
            with w.if_zero(countdown):
                w.add(divisors, 1)
            w.at(countdown, "[-]")
        w.add(divisors, -2)
        with w.if_zero(divisors):
            w.at(number, ".")
        w.at(divisors, "[-]")


def digits(w: Writer) -> None:
    """Doubles a long decimal number: an array of records, with branches that depend on the data."""
    used, digit, carry, room, size = 0, 1, 2, 3, 6
    w.shift(2 * size)
    w.add(used, 1)
    w.add(digit, 1)
    with w.repeat(-2 * size, 50), w.repeat(1 - 2 * size, 100):
        with w.loop(used):
            w.move(digit, carry, carry)
            w.add(room, 10)
            with w.repeat(carry):
                w.add(digit, 1)
                w.add(room, -1)
                with w.if_zero(room):
                    w.add(room, 10)
                    w.add(digit, -10)
                    w.add(size + carry, 1)
                    w.at(size + used, "[-]+")
            w.at(room, "[-]")
            w.shift(size)
        w.shift(-size)
        w.scan(used, -size)
        w.shift(size)
    with w.loop(used):
        w.at(digit, ".")
        w.shift(size)


def scans(w: Writer) -> None:
    """Counts in unary, with a search for the end of the row at each step."""
    with w.repeat(0, 110), w.repeat(1, 200):
        w.scan(3, 1)
        w.add(3, 1)
        w.scan(3, -1)
        w.shift(1)
    w.at(3, "[.>]")


PROGRAMS: list[Callable[[Writer], None]] = [loops, primes, digits, scans]


def source_of(program: Callable[[Writer], None]) -> str:
    writer = Writer()
    program(writer)
    return writer.text


def to_c(source: str) -> str:
    """Folds runs and multiplying loops as the compiler does. The tape has no ends to check."""
    lines = []
    for token in re.findall(r"\[[-+<>]*\]|\++|-+|>+|<+|.", source):
        position, gains = 0, Counter[int]()
        for symbol in token:
            position += (symbol == ">") - (symbol == "<")
            gains[position] += (symbol == "+") - (symbol == "-")
        if token[0] == "[" and position == 0 and gains[0] == -1:
            lines += [*(f"p[{at}] += {gain} * *p;" for at, gain in gains.items() if at and gain), "*p = 0;"]
            continue
        lines += ["while (*p) {"] * token.startswith("[") + ["putchar_unlocked(*p);"] * (token == ".")
        lines += [f"p[{at}] += {gain};" for at, gain in gains.items() if gain] + [f"p += {position};"]
        lines += ["}"] * token.endswith("]")
    opening = "#include <stdio.h>\nstatic unsigned char tape[30000];\nint main(void) {\nunsigned char *p = tape;"
    return "\n".join([opening, *lines, "}\n"])
