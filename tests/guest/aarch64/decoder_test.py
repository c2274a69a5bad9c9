"""Compares the decoder and the disassembler with llvm-mc. Usage: decoder_test.py LIST_WORDS [RANDOM_WORDS]

Both must accept the same words. Our text has no aliases, so it is assembled, and must then mean what the word does.
"""

import re
import subprocess
import sys

FEATURES = "+v8a,+crc,+aes,+sha2,+lse,+lor,+rdm,+fullfp16,+dotprod,+rcpc,+ccpp,+jsconv,+complxnum,+flagm,+altnzcv"
LLVM = ["llvm-mc-19", "-triple=aarch64", f"-mattr={FEATURES}"]
BATCH = 250_000


def disassemble(words):
    """Gives llvm-mc's text for each word that it accepts, and the words whose effect it calls unpredictable."""
    text = "".join(" ".join(f"{byte:#x}" for byte in word.to_bytes(4, "little")) + "\n" for word in words)
    done = subprocess.run([*LLVM, "--disassemble"], input=text, capture_output=True, text=True)
    remarks = re.findall(r"<stdin>:(\d+):\d+: warning: (invalid|potentially)", done.stderr)
    invalid = {int(line) - 1 for line, kind in remarks if kind == "invalid"}
    accepted = [word for index, word in enumerate(words) if index not in invalid]
    lines = [line for line in done.stdout.splitlines() if re.match(r"\t[a-z]", line)]
    assert len(lines) == len(accepted)
    return dict(zip(accepted, lines)), {words[int(line) - 1] for line, kind in remarks if kind != "invalid"}


def assemble(texts):
    """Gives a word or an error message for each text."""
    done = subprocess.run([*LLVM, "--show-encoding"], input="\n".join(texts) + "\n", capture_output=True, text=True)
    errors = {int(line) - 1: message for line, message in re.findall(r"<stdin>:(\d+):\d+: error: (.*)", done.stderr)}
    found = iter(re.findall(r"encoding: \[(.*)\]", done.stdout))
    return [errors.get(index) or int.from_bytes([int(byte, 16) for byte in next(found).split(",")], "little")
            for index in range(len(texts))]


def disagreements(ours):
    theirs, unpredictable = disassemble(list(ours))
    for word, text in ours.items():
        if bool(text) != (word in theirs):
            yield f"{word:08x}: '{text}' here, and '{theirs.get(word, '')}' to llvm-mc"
    both = [word for word in theirs if ours[word] and word not in unpredictable]
    changed = {word: again for word, again in zip(both, assemble([ours[word] for word in both])) if again != word}
    # Some bits of some encodings mean nothing.
    meanings = disassemble([again for again in changed.values() if isinstance(again, int)])[0]
    for word, again in changed.items():
        if meanings.get(again) != theirs[word] and "unpredictable" not in str(again):
            yield f"{word:08x}: '{ours[word]}' gives '{meanings.get(again, again)}', not '{theirs[word]}'"


def main():
    random_words = int(sys.argv[2]) if len(sys.argv) > 2 else 100_000
    problems, count = [], 0
    for seed, start in enumerate(range(0, random_words, BATCH)):
        size = min(BATCH, random_words - start)
        listing = subprocess.check_output([sys.argv[1], str(seed), "30", str(size)], text=True)
        ours = {int(line[:8], 16): line[9:] for line in listing.splitlines()}
        count += len(ours)
        problems += disagreements(ours)
    print("\n".join(problems[:60] + [f"{len(problems)} of {count} words differ"]))
    sys.exit(bool(problems) or count == 0)


if __name__ == "__main__":
    main()
