"""Includes point down the list of layers, never up, and a front end knows no back end."""

import re
import unittest
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "src"
LAYERS = "cli lines tools instrument debug linux engine guest memory jit host codegen ir support".split()
LINUX_LAYERS = "guest calls signals report task loader files host abi".split()
FORBIDDEN = {("guest", "host"), ("guest", "codegen")}
INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)


def may_include(layer, header):
    other = header.split("/")[0]
    if other == "transom":  # the public API
        return True
    return ".." not in header and other in LAYERS[LAYERS.index(layer):] and (layer, other) not in FORBIDDEN


def bad_includes(layer, text):
    return [header for header in INCLUDE.findall(text) if not may_include(layer, header)]


class Layers(unittest.TestCase):
    def test_the_rule(self):
        text = "".join(f'#include "{layer}/a.h"\n' for layer in ["engine", "guest", "host", "codegen", "ir", "ir/.."])
        self.assertEqual(bad_includes("guest", text), ["engine/a.h", "host/a.h", "codegen/a.h", "ir/../a.h"])
        self.assertEqual(bad_includes("host", text), ["engine/a.h", "guest/a.h", "ir/../a.h"])

    def test_every_folder_is_a_layer(self):
        self.assertEqual([path.name for path in SOURCES.iterdir() if path.is_dir() and path.name not in LAYERS], [])

    def test_includes_point_down(self):
        files = [(layer, path) for layer in LAYERS for path in (SOURCES / layer).rglob("*") if path.is_file()]
        self.assertTrue(files)
        found = [
            f"{path.relative_to(SOURCES)} includes {header}"
            for layer, path in files
            for header in bad_includes(layer, path.read_text())
        ]
        self.assertFalse(found, "\n" + "\n".join(found))

    def test_includes_inside_linux_point_down(self):
        self.assertEqual(sorted(path.name for path in (SOURCES / "linux").iterdir()), sorted(LINUX_LAYERS))
        found = [
            f"{path.relative_to(SOURCES)} includes {header}"
            for index, layer in enumerate(LINUX_LAYERS)
            for path in (SOURCES / "linux" / layer).rglob("*.*")
            for header in INCLUDE.findall(path.read_text())
            if header.startswith("linux/") and header.split("/")[1] not in LINUX_LAYERS[index:]
        ]
        self.assertFalse(found, "\n" + "\n".join(found))


if __name__ == "__main__":
    unittest.main()
