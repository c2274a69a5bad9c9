"""The Brainfuck compiler, against a reference that follows one character at a time."""

import random
import unittest

from compiler import SEEDS, CompilerTest, ways

HI = "++++++++[>+++++++++<-]>.  prints H\n+.  and then I\n"


def reference(source, size, at_end, data, most_steps=30_000):
    """The output, or None if the program runs for long."""
    partner, opened = {}, []
    for at, symbol in enumerate(source):
        if symbol == "[":
            opened.append(at)
        elif symbol == "]":
            partner[at] = opened.pop()
            partner[partner[at]] = at
    tape, pointer, at, output, data = [0] * size, 0, 0, bytearray(), iter(data)
    for _ in range(most_steps):
        if at == len(source):
            return bytes(output)
        symbol = source[at]
        if symbol in "+-":
            tape[pointer] = (tape[pointer] + (1 if symbol == "+" else -1)) % 256
        elif symbol in "><":
            pointer = (pointer + (1 if symbol == ">" else -1)) % size
        elif symbol == ".":
            output.append(tape[pointer])
        elif symbol == ",":
            tape[pointer] = next(data, {"keep": tape[pointer], "0": 0, "-1": 255}[at_end])
        elif (symbol == "[") == (tape[pointer] == 0):
            at = partner[at]
        at += 1
    return None


def move(distance):
    return ">" * distance + "<" * -distance


def piece(rng, depth):
    def pieces():
        return "".join(piece(rng, depth - 1) for _ in range(rng.randint(1, 5)))

    def visit(what):
        distance = rng.randint(-6, 6)
        return move(distance) + what + move(-distance)

    def change():
        return rng.choice("++-") * rng.choice([1, 1, 2, 3, 7])

    simple = [change, change, change, lambda: move(rng.randint(-3, 3)), lambda: move(rng.randint(-40, 40)),
              lambda: rng.choice(".,"), lambda: "[-]", lambda: f"[{move(rng.choice([-9, -2, -1, 1, 1, 3]))}]",
              lambda: f"[{change()}{''.join(visit(change()) for _ in range(rng.choice([1, 2, 3, 14])))}]"]
    nested = [lambda: f"[{pieces()}]", lambda: f"+++[-{visit(pieces())}]", lambda: f"[{visit(pieces())}[-]]"]
    return rng.choice(simple + nested * depth)()


def random_case(seed):
    rng = random.Random(seed)
    while True:
        source = "".join(piece(rng, rng.randint(0, 2)) for _ in range(rng.randint(3, 25))) + move(-20) + ".>" * 40
        size = rng.choice([1, 2, 3, 5, 9, 17, 40, 100, 30_000])
        case = source, size, rng.choice(["keep", "0", "-1"]), rng.randbytes(3)
        if output := reference(*case):
            return *case, output


class Brainfuck(CompilerTest):
    def test_random_programs(self):
        for seed in SEEDS:
            source, size, at_end, data, output = random_case(seed)
            for way in ways(seed):
                self.assertEqual(self.run_source(source, *way, "--tape", str(size), "--eof", at_end, stdin=data),
                                 (0, output, ""), (seed, way))

    def test_mutated_sources(self):
        self.check_mutations((random_case(seed)[0] for seed in SEEDS), [b"[", b"]", b"[]", b"\n", b">" * 20_000])

    def test_the_usual_tape_is_long(self):
        # Each round carries a counter 60,000 cells on, so on a ring of 30,000 it would come back to the 3.
        far = ">" * 60_000
        self.assert_prints(f"+++>{'+' * 20}[-[-{far}+{'<' * 60_000}]{far}]<.", b"\0")

    def test_the_tape_is_a_ring(self):
        self.assert_prints("+++" + ">" * 30_000 + "." + "<" * 29_999 + ".<.", b"\3\0\3", "--tape", "30000")
        # The scan goes all the way round, to the only zero.
        self.assert_prints("+<" + "+<" * 29_998 + "<[<]<.>.>.", b"\1\0\1", "--tape", "30000")

    def test_a_long_program(self):
        source = "++[>>" + "+>[-]++[<+>-]" * 4000 + "<." + "<" * 4001 + "-]" + ">." * 9
        self.assert_prints(source, reference(source, 30_000, "keep", b"", 200_000))

    def test_end_of_input(self):
        self.assert_prints(",.,.", b"aa", stdin=b"a")
        self.assert_prints(",[.,]", bytes(range(1, 256)) * 100, "--eof", "0", stdin=bytes(range(1, 256)) * 100)

    def test_idioms_are_not_loops(self):
        def branches(source):
            return self.run_source(source, "--check", "--dump", "ir")[2].count("branch")
        self.assertEqual(branches(",[-],[->+<],[--->++>>---<<<]"), 0)
        self.assertGreater(branches(",[-->+<]"), 0)

    def test_errors(self):
        self.assert_fails("+[\n\té [[]\n", "p:2:4: this '[' has no ']'\n\té [[]\n\t  ^\n")
        self.assert_fails(".[]]", "p:1:4: this ']' has no '['\n.[]]\n   ^\n")
        self.assertEqual(self.run_source("", "--tape", "0")[0], 2)

    def test_nesting(self):
        self.assert_prints("+" + "[" * 1000 + ".-" + "]" * 1000, b"\1")
        self.assert_fails("[" * 1_000_000, "p:1:1001: this is nested more than 1000 deep")

    def test_files_as_saved(self):
        self.assert_prints(HI, "HI")
        self.check_saved_forms(HI)
        self.check_saved_forms(HI + "+]\n")

    def test_options(self):
        self.check_options(HI)


if __name__ == "__main__":
    unittest.main()
