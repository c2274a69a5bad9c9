"""Names and source lines in the tools' results. Arguments: transom, transom-lines, a guest."""

import re
import subprocess
import sys
import tempfile
import unittest
import xml.etree.ElementTree as ElementTree
from pathlib import Path

TRANSOM, LINES = (Path(word).resolve() for word in sys.argv[1:3])
GUEST = sys.argv[3]

# `hidden` has a C++ name, which spares the test a C++ compiler for each guest.
SOURCE = """\
#include <stdlib.h>
static int hidden(int n) asm("_ZN2ns4lessIiEEbRT_");
static int hidden(int n) {
    int sum = 0;
    for (int i = 0; i < n; ++i)
        sum += i % 3 ? i : 2 * i * n;
    return sum;
}
int unused(int n) {
    return n + 1;
}
int main(int count, char **words) {
    int result = hidden(100000);
    if (count > 1)
        result = atoi(words[1]);
    else
        result = 0;
    if (count > 9)
        abort();
    return result;
}
"""
DEMANGLED = "bool ns::less<int>(int&)"

# Loads a library as Wine does: its headers are mapped, and its sections copied.
PE_LOADER = r"""
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#define AT(type, place) (*(type *)(place))
int main(int count, char **words) {
    const int file = open(words[1], O_RDONLY);
    char *base = mmap(0, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mmap(base, 4096, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0);
    char *header = base + AT(int, base + 60), *section = header + 24 + AT(short, header + 20);
    for (int i = 0; i < AT(short, header + 6); ++i, section += 40)
        pread(file, base + AT(int, section + 12), AT(int, section + 16), AT(int, section + 20));
    mprotect(base + 4096, (1 << 20) - 4096, PROT_READ | PROT_EXEC);
    return ((__attribute__((ms_abi)) int (*)(int))(base + AT(int, header + 40)))(count);
}
"""
PE_LIBRARY = """
namespace ns { __attribute__((noipa)) int inner(int n) { return n == 2 ? 0 : *(volatile int *)8; } }
extern "C" __attribute__((dllexport, noipa)) int exported(int n) { return ns::inner(n) * 2; }
extern "C" int start(int n) { return exported(n) * 2; }
"""


def read_lcov(text):
    return {int(line): count != "0" for line, count in re.findall(r"(?m)^DA:(\d+),(\d+)", text)}


def costs_by_line(text, name):
    """From callgrind's format, for the source file of that name."""
    costs, names, is_there, is_call = {}, {}, False, False
    for line in text.splitlines():
        if found := re.match(r"(?:fl|fi|fe)=(\(\d+\))? ?(.*)", line):
            is_there = (found[2] or names.get(found[1], "")).endswith(name)
            names[found[1]] = found[2] or names.get(found[1], "")
        elif (found := re.fullmatch(r"(\d+) (\d+)", line)) and is_there and not is_call:
            costs[int(found[1])] = costs.get(int(found[1]), 0) + int(found[2])
        is_call = line.startswith("calls=")
    return costs


class Names(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "a b.c").write_text(SOURCE)
        self.run_in(f"{GUEST}-linux-gnu-gcc", "-static", "-g", "-Wl,--build-id", "a b.c", "-o", 'pro"gram')

    def run_in(self, *command, status=0):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=100)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def move_symbols_into_a_root(self):
        build_id = re.search(r"Build ID: (\w+)", self.run_in("readelf", "-n", 'pro"gram').stdout)[1]
        debug_file = self.folder / f"root/usr/lib/debug/.build-id/{build_id[:2]}/{build_id[2:]}.debug"
        debug_file.parent.mkdir(parents=True)
        objcopy = f"{GUEST}-linux-gnu-objcopy"
        self.run_in(objcopy, "--only-keep-debug", "--compress-debug-sections", 'pro"gram', debug_file)
        self.run_in(objcopy, "--strip-all", 'pro"gram', "root/usr/program")
        return "root/usr/program"

    def test_a_separate_debug_file_names_functions(self):
        program = self.move_symbols_into_a_root()
        report = self.run_in(TRANSOM, "--tool", "inscount,functions", program).stderr
        self.assertIn(f"  {DEMANGLED} in ", report.split("by function:\n")[1].splitlines()[0])

    def test_covered_lines_agree_with_gcov(self):
        program = self.move_symbols_into_a_root()
        self.run_in("gcc", "--coverage", "a b.c", "-o", "counted")
        for number, words in enumerate([[], ["0"]]):
            self.run_in("./counted", *words)
            rows = re.findall(r"(?m)^ *([\d#]+)\*?: *(\d+):", self.run_in("gcov", "-t", "counted-a b.gcda").stdout)
            expected = {int(line): count != "#####" for count, line in rows}
            self.run_in(TRANSOM, "--tool", "coverage", "--tool-output", f"{number}.drcov", program, *words)
            lcov = self.run_in(LINES, *sorted(self.folder.glob("*.drcov"))).stdout
            record = next(part for part in lcov.split("end_of_record") if f"SF:{self.folder}/a b.c\n" in part)
            found = read_lcov(record)
            self.assertEqual({line: found.get(line) for line in expected}, expected)
            self.assertEqual(found[15], bool(words))
            # gcov has no closing braces.
            self.assertEqual({SOURCE.splitlines()[line - 1] for line in found.keys() - expected.keys()}, {"}"})
            self.assertIn("FNDA:0,unused\n", record)
        (self.folder / "info").write_text(lcov)
        self.assertIn("lines", self.run_in("genhtml", "info", "-o", "pages").stdout)

    def test_the_lines_of_a_profile(self):
        self.run_in(TRANSOM, "--tool", "profile,lines", "--tool-output", "out", 'pro"gram')
        report = self.run_in(LINES, "out.addresses").stdout
        self.assertEqual(self.run_in("sh", "-c", 'cat out.addresses | "$0" /dev/stdin', LINES).stdout, report)
        (self.folder / "lines").write_text(report)
        self.assertIn(f"a b.c:{DEMANGLED}", self.run_in("callgrind_annotate", "lines").stdout)
        costs = costs_by_line(report, "a b.c")
        self.assertEqual(sorted(costs, key=costs.get)[-2:], [5, 6])
        if GUEST == "x86_64":
            self.run_in("valgrind", "--tool=callgrind", "--compress-pos=no", "--compress-strings=no",
                        "--callgrind-out-file=theirs", './pro"gram')
            self.assertEqual(costs, costs_by_line((self.folder / "theirs").read_text(), "a b.c"))

    def test_the_flame_graph(self):
        self.run_in(TRANSOM, "--tool", "profile", "--tool-output", "out", 'pro"gram')
        boxes = {title.text.rsplit(": ", 1)[0]: (float(rectangle.get("width")), float(rectangle.get("y")))
                 for title, rectangle, *_ in ElementTree.parse(self.folder / "out.svg").findall("{*}g")}
        self.assertGreater(boxes[DEMANGLED][0], 0.95 * boxes["all"][0])
        self.assertLess(boxes[DEMANGLED][1], boxes["main"][1])

    def test_bad_input(self):
        self.run_in(TRANSOM, "--tool", "coverage", 'pro"gram')
        whole = (self.folder / "transom.drcov").read_bytes()
        for contents, message in [(whole[:-3], "cut short"), (whole[:70], "damaged"), (b"", "not from --tool")]:
            (self.folder / "bad").write_bytes(contents)
            self.assertIn(message, self.run_in(LINES, "bad", status=1).stderr)
        self.assertIn("missing: No such file", self.run_in(LINES, "missing", status=1).stderr)
        self.run_in(f"{GUEST}-linux-gnu-strip", 'pro"gram')
        self.assertIn("build with -g", self.run_in(LINES, "transom.drcov", status=1).stderr)


class WindowsNames(unittest.TestCase):
    setUp, run_in = Names.setUp, Names.run_in

    def test_a_pe_image(self):
        (self.folder / "loader.c").write_text(PE_LOADER)
        (self.folder / "library.cpp").write_text(PE_LIBRARY)
        self.run_in("gcc", "-static", "loader.c", "-o", "loader")
        for flags, names in [([], ["start", "exported", "ns::inner(int)"]), (["-s"], ["(no symbol)", "exported"])]:
            self.run_in("x86_64-w64-mingw32-g++-win32", "-O1", "-shared", "-nostdlib", "-e", "start", *flags,
                        "library.cpp", "-o", "library.dll")
            report = self.run_in(TRANSOM, "--tool", "inscount,functions", "loader", "library.dll").stderr
            self.assertCountEqual(re.findall(r"\d  (.*) in .*/library.dll", report), names)
            crash = self.run_in(TRANSOM, "loader", "library.dll", "crash", status=-11).stderr
            self.assertRegex(crash, r"/library.dll\+0x10" if flags else r"ns::inner\(int\)\+0x\w+ in .*/library.dll")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], "Names", *["WindowsNames"] * (GUEST == "x86_64")])
