"""Roots, compiled programs and input files, each made on first use and kept in the user's cache folder."""

import functools
import hashlib
import math
import os
import random
import shlex
import struct
import subprocess
import wave
from collections.abc import Callable
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
WORKLOADS = PROJECT / "bench/workloads"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "transom-dev"


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


@functools.cache
def root(architecture: str, *packages: str, release: str = "") -> Path:
    folder = CACHE / f"roots/bench-{architecture}-{short_hash(' '.join(packages))}"
    subprocess.run([PROJECT / "scripts/sysroot", architecture, folder, *packages], check=True,
                   env={**os.environ, "DEBIAN_RELEASE": release})
    return folder


def cached(name: str, make: Callable[[Path], object]) -> Path:
    path = CACHE / "bench" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{name}.{os.getpid()}")
        make(partial)
        partial.rename(path)
    return path


def compiled(architecture: str, source: str, flags: str) -> Path:
    command = [f"{architecture}-linux-gnu-gcc", "-static", str(WORKLOADS / source), *shlex.split(flags), "-lm", "-o"]
    name = f"{Path(source).stem}-{architecture}-{short_hash(flags + (WORKLOADS / source).read_text())}"
    return cached(name, lambda path: subprocess.run([*command, path], check=True))


def write_text(path: Path) -> None:
    """4 MiB of real source code: Python's library."""
    sources = sorted((root("x86_64", "libpython3.13-stdlib") / "usr/lib/python3.13").glob("*.py"))
    path.write_bytes(b"".join(source.read_bytes() for source in sources if not source.is_symlink())[:4 << 20])


def write_sound(path: Path) -> None:
    """30 seconds of noisy stereo tones."""
    rng = random.Random(1)
    with wave.open(str(path), "wb") as sound:
        sound.setparams((2, 2, 44100, 0, "NONE", ""))
        for _ in range(120):
            steps = rng.uniform(0.01, 0.3), rng.uniform(0.01, 0.3)
            samples = [int(9000 * math.sin(step * t) + rng.gauss(0, 500)) for t in range(11025) for step in steps]
            sound.writeframes(struct.pack(f"<{len(samples)}h", *samples))


@functools.cache
def find(name: str) -> Path:
    match name:
        case "text":
            return cached(name, write_text)
        case "sound.wav":
            return cached(name, write_sound)
        case "hello":
            return Path(subprocess.check_output([PROJECT / "scripts/fetch-source", name], text=True).rstrip("\n"))
        case _:
            return WORKLOADS / name
