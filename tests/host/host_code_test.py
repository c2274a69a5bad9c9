"""Compares the host code for guest snippets with what is checked in, so that a change in its quality shows in a diff.

A file in x86_64/code/ is assembly for the guest that it is named after: a start-up routine, then snippets that each
begin with "#= title". Each snippet is run as a program of its own, so the hot tier has a real profile. The lines that
begin with "#>" are its hot regions, or its cold ones if none became hot, with whatever depends on addresses or on the
build taken out. `cmake --build build/release --target host_code` writes them anew.

The other hosts' code for the same snippets is in HOST/code/. It comes from SHADOWED, a build with shadow_backend.cpp.
"""

import argparse
import difflib
import itertools
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent / "x86_64/code"
V3_FLAGS = {"avx2", "bmi2", "f16c", "fma", "movbe"}
SKIPPED = 77
ADDRESS = re.compile(r"0x[0-9A-F]{16}")


def normalize(listing):
    """Labels take the place of offsets, so that one more instruction is one more line in the diff."""
    rows = [(int(offset, 16), text) for offset, text in re.findall(r"^ +([0-9a-f]+)  (.*)", listing, re.MULTILINE)]
    targets = {int(found, 16) for _, text in rows if ";" not in text for found in ADDRESS.findall(text)}
    labels = {offset: f"L{n}" for n, offset in enumerate(offset for offset, _ in rows if offset in targets)}
    lines = []
    for offset, text in rows:
        text, _, base = text.partition("  ; ")
        if base:
            text = ADDRESS.sub(base, text, 1) if ADDRESS.search(text) else re.sub(r"\S+$", base, text)
        else:
            text = ADDRESS.sub(lambda found: labels.get(int(found[0], 16), found[0]), text)
        if text == "call runtime" and lines:
            lines[-1] = re.sub(r"mov [er]ax, -?0x\w+$", "mov rax, helper", lines[-1])
        if text == "bl runtime":
            while re.match(r" +mov[knz] [wx]16, ", lines[-1]):
                lines.pop()
            lines.append("     (the helper's number)")
        label = f"{labels[offset]}:" if offset in labels else ""
        if label or not text.startswith(("nop", "int3", "udf")):
            lines.append(f"{label:5}{text}")
    return lines


def normalize_flagless(listing):
    """The same for the hosts without flags, where an address or a helper's number is split over instructions."""
    rows = re.findall(r"^ +([0-9a-f]+)  (.*)", listing, re.MULTILINE)
    targets = set(re.findall(r"; to (\w+)", listing))
    labels = {offset: f"L{n}" for n, offset in enumerate(offset for offset, _ in rows if offset in targets)}
    lines = []
    is_relative, since_nal = False, 4
    for offset, text in rows:
        text, _, note = text.partition("  ; ")
        follows_relative, is_relative = is_relative, text.startswith(("auipc", "pcaddu12i"))
        since_nal = 0 if text == "nal" else since_nal + 1
        if note or is_relative or follows_relative or since_nal in (1, 3):
            name = labels[note[3:]] if note.startswith("to ") else note or "here"
            text = re.sub(r"(?<= )-?\d+(?=$|\()", name, text)
        if note == "runtime" and re.match(r"(auipc x1|pcaddu12i \$r1|lui \$1),", text):
            nal = [lines.pop()] if since_nal == 1 else []
            while re.match(r" +(lui|d?addi[wu]?|ori|lu12i.w|addi.[wd]) (x31|\$r31|\$25),", lines[-1]):
                lines.pop()
            lines += ["     (the helper's number)", *nal]
        label = f"{labels[offset]}:" if offset in labels else ""
        if label or not text.startswith(("c.nop", "literal")):
            lines.append(f"{label:5}{text}")
    return lines


NORMALIZERS = {"x86_64": normalize, "aarch64": normalize, "riscv64": normalize_flagless,
               "loongarch64": normalize_flagless, "mips64": normalize_flagless}


def host_code(transom, host, guest, source, folder):
    program = folder / "program"
    subprocess.run([f"{guest}-linux-gnu-gcc", "-nostdlib", "-static-pie", "-Wl,-pie,--no-dynamic-linker,--no-relax",
                    "-x", "assembler", "-", "-o", program], input=source, text=True, check=True)
    done = subprocess.run([transom, "--cache", "off", "--hot-threshold", "600", "--host-level", "v3",
                           "--dump", "host", program], stderr=subprocess.PIPE, text=True, timeout=60,
                          env={**os.environ, "TRANSOM_SHADOW": host})
    assert done.returncode == 0, source + done.stderr[-2000:]
    symbols = subprocess.check_output(["nm", program], text=True)
    start, snippet = (int(re.search(rf"(\w+) . {name}$", symbols, re.MULTILINE)[1], 16)
                      for name in ("_start", "snippet"))
    regions = re.findall(r"^== (\w+) region (\w+)\n([^=]*)", done.stderr, re.MULTILINE)
    snippet += int(regions[0][1], 16) - start
    wanted = "hot" if any(tier == "hot" for tier, _, _ in regions) else "cold"
    lines = []
    for tier, address, listing in regions:
        if tier == wanted and int(address, 16) >= snippet:
            lines += [f"{tier} region at snippet + {int(address, 16) - snippet:#x}", *NORMALIZERS[host](listing)]
    assert lines, source
    return "".join(f"#> {line}\n" for line in lines)


def regenerate(transom, host, path):
    start, *snippets = re.split(r"^(?=#= )", re.sub(r"(?m)^#>.*\n", "", path.read_text()), flags=re.MULTILINE)
    with tempfile.TemporaryDirectory() as folder:
        codes = [host_code(transom, host, path.stem, start + snippet, Path(folder)) for snippet in snippets]
    if host != "x86_64":
        start = f"# What the snippets of ../../x86_64/code/{path.name} become on {host} with --host-level v3.\n\n"
        snippets = [snippet.splitlines()[0] for snippet in snippets]
    return start + "\n".join(f"{snippet.rstrip()}\n{code}" for snippet, code in zip(snippets, codes))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("transom")
    parser.add_argument("shadowed")
    parser.add_argument("--update", action="store_true", help="rewrite the files")
    options = parser.parse_args()
    if not V3_FLAGS <= set(Path("/proc/cpuinfo").read_text().split()):
        print("The snippets need an x86-64-v3 host.")
        return SKIPPED
    differences = []
    for host, source in itertools.product(NORMALIZERS, sorted(FOLDER.glob("*.s"))):
        text = regenerate(options.transom if host == "x86_64" else options.shadowed, host, source)
        path = FOLDER.parents[1] / host / "code" / source.name
        if options.update:
            path.write_text(text)
        differences += difflib.unified_diff(path.read_text().splitlines(True), text.splitlines(True), path.name, "now")
    if differences:
        sys.exit("".join(differences) + "If that is intended: cmake --build build/release --target host_code")
    return 0


if __name__ == "__main__":
    sys.exit(main())
