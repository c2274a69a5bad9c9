"""The rubi compiler: docs/rubi.md rule by rule, and random programs against their meaning in Python."""

import re
import unittest
from pathlib import Path

from compiler import SEEDS, CompilerTest, ways
from rubi_programs import Program

MANUAL = Path(__file__).resolve().parents[2] / "docs/rubi.md"
SAMPLE = """$hits = 0
def bump(by)  # a comment
  hits = hits + by
end
bump(2); bump(3)
puts "two
lines ", hits
"""

OUTPUTS = {
    "": "",
    SAMPLE: "two\nlines 5\n",
    r"""puts 010, 'a', '#', "#\t\q", 4294967295""": "109735#\t\\q-1\n",
    "# old line ends\rputs 1\r": "1\n",
    "x=7;puts x-1,x*2,x%4": "6143\n",
    'puts 2 and 1, 1 or 0 and 0, 6 & 1 == 1, " ", 1 + k = 4, k': "000 54\n",
    'puts (0 - 7) / 2, " ", 7 / (0 - 2), " ", 7 % (0 - 2), " ", 2147483647 + 1': "2147483644 -3 1 -2147483648\n",
    'for k = 3, k, k--\n output k, " "\nend puts "go"': "3 2 1 go\n",
    "n = 0; while n < 3 : output n++\nwhile 1 if n++ > 9 break end end puts n": "01211\n",
    "for i = 0, i < 5, i++; if i % 2 next end; output i end; next = 9; next; output next": "0249",
    "end = 1; if = 2; puts = end + if; output puts": "3",
    "$v = 5\ndef v(v) v = v + 1 end\nputs v(1), v": "25\n",
    "def f(n) if n 5 end end\ndef g(n) while n n-- end end\nputs f(1), f(0), g(3)": "500\n",
    "def f\n while 1\n 7; break\n end\nend\nputs f()": "7\n",
    "def even(n) n == 0 || odd(n - 1) end\ndef odd(n) n && even(n - 1) end\nputs even(10), even(7)": "10\n",
    "def down(n) if n down(n - 1) + 1 end end\nputs down(100000)": "100000\n",
    "def Array(n) 1 end\nputs Array(1) > 1": "1\n",
    "m = Array(2); m[1] = r = Array(3); r[2] = 8; m[1][0] = 9; puts m[1][2], r[0], r[1]": "890\n",
    "v = Array(9); v[8] = 1; free(v); v = Array(9); freeLocal(); puts Array(9)[8]": "0\n",
    """w:string = Array(4); w[0] = 'o'; w[1] = 'k'; printf "%s %d ", w, w[1]; w[0] = 200; puts w[0], w[1]""":
        "ok 107 2000\n",
    """s:string = "abcdef"; s[1] = 'x'; printf "%s", s; puts "a" == "a\"""": "ax0\n",
    'n = printf("%04d|%-3c|%.2s|%x|%*d|%%|%.1f", 7, 65, "abc", -1, 3, 1, 0.25); puts n':
        "0007|A  |ab|ffffffff|  1|%|0.230\n",
    'x:double = 1; x /= 3; n:int = x * 10; puts x, " ", n, " ", 1.5e3, " ", 0.0 / 0': "0.333333333333333 3 1500 nan\n",
    'f = fopen("t", "w"); fprintf(f, "%d\\nb", 12); fclose(f); f = fopen("t", "r"); b = Array(4)\n'
    'while fgets(b, 16, f) : printf "<%s>", b\nputs fopen("no/such", "r")': "<12\n><b>0\n",
    "sleep(1); low = 0; for i = 0, i < 999, i++; low |= rand() < 0 end; puts low, rand() == rand()": "00\n",
}

ERRORS = {
    "def f(n)\n  n + 1\nputs f(1)\n": "p:1:1: this 'def' has no 'end'\ndef f(n)\n^\n",
    "if 1\n\tputs y\nend": "p:2:7: 'y' has not been assigned\n\tputs y\n\t     ^\n",
    "x =\u00a01": "p:1:4: a no-break space (U+00A0) has no meaning here",
    "puts \u201ca\u201d": "p:1:6: '\u201c' (U+201C) has no meaning here",
    "x = \x01": "p:1:5: a control character (U+0001) has no meaning here",
    'puts "é\x1b", ?': "p:1:12: '?' has no meaning here\nputs \"é?\", ?\n           ^\n",
    "x = 1\ndef f\n x\nend": "p:3:2: 'x' has not been assigned",
    "def f() end": "p:1:7: a function without parameters has no parentheses",
    "def f end\ndef f end": "p:2:5: 'f' is defined twice",
    "def f(a) end\nf(1, 2)": "p:2:1: 'f' takes 1 argument, not 2",
    "g()": "p:1:1: there is no function 'g'",
    "puts 1 < 2 < 3": "p:1:12: comparisons do not chain",
    "puts (1\n": "p:1:8: expected ')', but found the end of the line",
    'puts "a': "p:1:6: this string has no closing",
    "puts 4294967296": "p:1:6: this number does not fit in 32 bits",
    "1 = 2": "p:1:3: '=' needs a variable or an element on its left",
    "break": "p:1:1: 'break' is outside any loop",
    "end": "p:1:1: this 'end' belongs to nothing",
    "puts 1.5 % 2": "p:1:10: this operator does not take a double",
    "x = 1; x:string = 2": "p:1:8: 'x' has another type already",
    f"def f({', '.join(f'p{i}' for i in range(65))}) end": "p:1:5: a function has at most 64 parameters",
}

FAULTS = {
    "puts 5 / z": "p:2:8: division by zero\nputs 5 / z\n       ^\n",
    "puts 5 % 0": "p:2:8: division by zero",
    "puts (0 - 7) / 1": "p:2:14: the quotient does not fit in a word",
    "puts z[3]": "p:2:7: wild address: nothing is at 12\n",
    "v = Array(1); v[0] = 1; v[100000000] = 2; v[0] = 3": "p:2:26: wild address",
    "s:string = 0 - 1; s[0] = 1": "p:2:20: wild address",
    'printf "%s", 5': "p:2:1: wild address: nothing is at 5",
    'printf "%d %d", 5': "p:2:1: the format's '%d' has no value",
    'printf "%n", 5': "p:2:1: the format has the unsupported conversion '%n'",
    'printf "%f", 5': "p:2:1: the format's '%f' needs a double",
    'printf "50%"': "p:2:1: the format ends in the middle",
    "v = Array(1); free(v); free(v)": "p:2:24: this is not an array, or it is free already",
    "Array(0 - 1)": "p:2:1: the length of the array is negative",
    "Array(2000000000)": "p:2:1: out of memory",
    "fclose(3)": "p:2:1: this is not an open file",
    "f(1)\ndef f(n) f(n + 1) + 1 end": "p: runaway recursion",
}


class Rubi(CompilerTest):
    def test_the_rules(self):
        for source, output in OUTPUTS.items():
            self.assert_prints(source, output)

    def test_the_manual(self):
        examples = re.findall(r"```ruby\n(.*?)```\s+prints `(.*?)`", MANUAL.read_text(), re.DOTALL)
        self.assertTrue(examples)
        for source, output in examples:
            self.assert_prints(source, output + "\n")

    def test_wrong_programs(self):
        for source, message in ERRORS.items():
            self.assert_fails(source, message)

    def test_faults_are_reported_after_the_output(self):
        for source, message in FAULTS.items():
            self.assert_fails(f"output z = 0\n{source}", message, b"0")

    def test_random_programs(self):
        statuses = []
        for seed in SEEDS:
            program = Program(seed)
            expected = program.outcome()
            statuses.append(expected[0])
            for way in ways(seed):
                self.assertEqual(self.run_source(program.source(), *way)[:2], expected, (seed, way))
        self.assertGreater(statuses.count(0), len(statuses) / 2)

    def test_mutated_sources(self):
        words = b"""def end if else while for break next return printf ( ) [ ] , : $ " ' # :double = 1.5e 0""".split()
        self.check_mutations((Program(seed).source() for seed in SEEDS), [b"\n", *words, *(b" %b " % w for w in words)])

    def test_nesting(self):
        for opening, closing in ("(", ")"), ("- ", ""), ("f(", ")"), ("x = ", ""), ("1 * (", ")"), ("x && (", ")"):
            def source(depth):
                return f"def f(n) n end\nx = 1; puts 0 * {opening * depth}1{closing * depth}"
            self.assert_prints(source(1000), "0\n")
            self.assertRegex(self.run_source(source(100_000))[2], r"\Ap:2:\d+: this is nested more than 1000 deep")
        self.assert_prints("x = 1\n" + "while x\n" * 999 + "output x--\n" + "end\n" * 999, "1")
        self.assert_fails("if 1\n" * 100_000, "p:1001:5: this is nested more than 1000 deep")

    def test_length_is_not_nesting(self):
        self.assert_prints("x = 1; puts x" + " + x" * 20_000, "20001\n")
        arms = "".join(f"elsif x == {n} puts {n}\n" for n in range(5000, -1, -1))
        self.assert_prints(f"x = rand() & 0; if x\n{arms}end", "0\n")

    def test_released_arrays_are_joined_and_used_again(self):
        self.assert_prints("a = Array(99); b = Array(99); c = Array(99); Array(1); free(a); free(c); free(b)\n"
                           "for i = 0, i < 5000, i++; free(Array(300000)) end; puts Array(297) == a", "1\n")

    def test_files_as_saved(self):
        self.check_saved_forms(SAMPLE)
        self.check_saved_forms(SAMPLE + "puts 1 +\n")

    def test_options(self):
        self.check_options("puts 1")


if __name__ == "__main__":
    unittest.main()
