"""Windows programs under Debian 13's Wine, translated and native, in private namespaces.

Usage: wine_test.py TRANSOM [TEST...]
WINE chooses the root, and with it the programs' width: wine (the default), wine-i686 or wine-wow64.
With SCREENSHOTS naming a folder, the graphical tests leave pictures there. OTHER_TRANSOMS lists, as PATH does,
commands that run builds for other hosts.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import released_programs

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
TRANSOM = Path(sys.argv[1]).resolve()
KIND = os.environ.get("WINE", "wine")
ROOT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "transom-dev/roots", KIND)
RECIPE = {"wine": "x86_64 wine fonts-wine", "wine-i686": "i686 wine wine32 wine32-preloader fonts-wine",
          "wine-wow64": "x86_64 wine fonts-wine wow64"}[KIND].split()
COMPILER = "x86_64-w64-mingw32-g++" if KIND == "wine" else "i686-w64-mingw32-g++"
LOADER, SERVER = (f"usr/lib/wine/{name}" for name in (
    ["wine", "wineserver32"] if KIND == "wine-i686" else ["wine64", "wineserver64"]))
RELEASED = "tmp/released"
# Of Wine's own programs.
PROGRAMS = "C:\\windows\\syswow64\\" if KIND == "wine-wow64" else ""
# What each must print, besides being the same as natively.
SUBJECTS = {
    "structured": "loaded 42", "vectored": "vectored e0001234", "exceptions": "unwound 0\ncaught from the depths",
    "guard": "vectored 80000001\nguarded 3, stack 150", "protection": "read c3", "generated": "11223344 to 11223355",
    "context": "rbx 1111, in spin 1\nresult 2222", "threads": "sums 80000 799960000", "database": "record 4999 has",
    "shared_page": "moves: 1", "other_process": "a few words', status 37",
}


class Wine:
    def __init__(self, is_native, translator=(TRANSOM,)):
        self.folder = Path("/", FOLDER.relative_to(ROOT)) if is_native else FOLDER
        self.prefix = ["unshare", "--root", ROOT] if is_native else [*translator, "-L", ROOT]
        self.root = Path("/") if is_native else ROOT
        self.environment = {"PATH": "/usr/bin:/bin", "HOME": self.folder, "WINEPREFIX": self.folder / "prefix",
                            "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=",
                            "TRANSOM_CACHE": FOLDER / "cache"}

    def start(self, *words):
        # Wine's services would keep a pipe open.
        output = tempfile.TemporaryFile("w+", errors="replace")
        process = subprocess.Popen([*self.prefix, *words], env=self.environment, stdin=subprocess.DEVNULL,
                                   stdout=output, stderr=output)
        process.output = output
        return process

    def run(self, *words):
        process = self.start(*words)
        process.wait(timeout=900)
        with process.output as output:
            output.seek(0)
            return process.returncode, output.read()

    def __enter__(self):
        self.run(self.root / SERVER, "-p")
        self.run(self.root / LOADER, "wineboot")
        return self

    def __exit__(self, *_):
        self.run(self.root / SERVER, "-k")
        self.run(self.root / SERVER, "-w")


def setUpModule():
    global FOLDER, FIRST_RUN
    # For native runs, which must share one user namespace for the server to trace them.
    for name in "proc", "dev":
        subprocess.run(["mount", "--rbind", f"/{name}", ROOT / name], check=True)
    FOLDER = Path(tempfile.mkdtemp(dir=ROOT / "tmp"))
    unittest.addModuleCleanup(shutil.rmtree, FOLDER, ignore_errors=True)
    subprocess.run([COMPILER, "-std=c++17", "-O2", "-static", "-s", HERE / "semantics.cpp", "-o",
                    FOLDER / "semantics.exe"], check=True)
    wine = Wine(is_native=False)
    FIRST_RUN = wine.run(FOLDER / "semantics.exe")
    wine.run(ROOT / SERVER, "-w")


class Console(unittest.TestCase):
    def test_the_first_run_makes_the_prefix(self):
        self.assertEqual(FIRST_RUN[0], 37)
        self.assertIn(f"transom: making the Wine prefix {FOLDER}/prefix", FIRST_RUN[1])
        self.assertTrue((FOLDER / "prefix/drive_c/windows/system32/cmd.exe").exists())

    def test_wine_in_the_system(self):
        """Seen from inside, the root is a system on which Wine is installed."""
        shutil.copy(TRANSOM, FOLDER / "transom")
        wine = Wine(is_native=True)
        wine.prefix.append(wine.folder / "transom")
        wine.environment["TRANSOM_CACHE"] = wine.folder / "cache"
        with wine:
            status, output = wine.run(wine.folder / "semantics.exe", "other_process")
        self.assertEqual((status, SUBJECTS["other_process"] in output), (0, True), output)

    @unittest.skipUnless(KIND == "wine-wow64", "only that root has both widths")
    def test_each_width_starts_the_other(self):
        folders = "syswow64", "sysnative", "syswow64"
        words = [word for name in folders for word in (rf"C:\windows\{name}\cmd.exe", "/c")]
        with Wine(is_native=False) as wine:
            _, variable = wine.run(ROOT / LOADER, *words[:4], "set PROCESSOR_ARCHITECTURE")[:2]
            self.assertEqual(variable.split("=")[-1], "AMD64\n")
            self.assertEqual(wine.run(ROOT / LOADER, *words, "set PROCESSOR_ARCHITECTURE")[1].split("=")[-1], "x86\n")

    def test_the_same_as_natively(self):
        def results(wine):
            commands = {name: [wine.folder / "semantics.exe", name] for name in SUBJECTS}
            commands["cmd"] = ["cmd", "/c", "set /a 6*7 & echo. & (for %i in (a b) do @echo %i) & exit 3"]
            return {name: wine.run(wine.root / LOADER, *words) for name, words in commands.items()}

        with Wine(is_native=True) as wine:
            expected = results(wine)
        with Wine(is_native=False) as wine:
            found = results(wine)
            servers = [path for path in Path("/proc").glob("*/maps") if path.parent.name.isdigit()
                       and "/wine/" in path.read_text()]
            self.assertGreater(len(servers), 2)
            self.assertEqual([path for path in servers if str(TRANSOM) not in path.read_text()], [])
            for _ in range(4):
                warm_start = wine.run("--stats", FOLDER / "semantics.exe", "threads")[1]
        for name, result in expected.items():
            with self.subTest(name):
                self.assertIn(SUBJECTS.get(name, "42"), result[1])
                self.assertEqual(found[name], result)
        self.assertRegex(warm_start.rpartition("regions translated")[2], r"^: \d{1,3} ")


@unittest.skipIf(KIND == "wine", "that root runs no 32-bit programs")
class Released(unittest.TestCase):
    def test_esbuild_and_python(self):
        def results(is_native):
            with Wine(is_native) as wine:
                folder = wine.root / RELEASED
                commands = [[folder / "esbuild/package/esbuild.exe", "--minify", f"Z:{folder}/sample.ts"],
                            [folder / "python/python.exe", "-B", f"Z:{folder}/script.py"]]
                return [wine.run(wine.root / LOADER, *words) for words in commands]

        expected = results(is_native=True)
        self.assertIn("=>42<<", expected[0][1])
        self.assertRegex(expected[1][1], r"^4 1.41421356.* 42 0.375$")
        self.assertEqual(results(is_native=False), expected)


class OtherHosts(unittest.TestCase):
    def assertRuns(self, wine, *subjects):
        for name in subjects:
            status, output = wine.run(FOLDER / "semantics.exe", name)
            self.assertEqual((status, SUBJECTS[name] in output), (0, True), output)

    def test_large_pages(self):
        with Wine(is_native=False, translator=[TRANSOM, "--host-page-size", "16K"]) as wine:
            self.assertRuns(wine, "threads", "shared_page", "guard")

    @unittest.skipUnless("OTHER_TRANSOMS" in os.environ, "no other builds were named")
    def test_emulated_builds(self):
        """QEMU cannot execute another program of its architecture, so these share this host's server."""
        with Wine(is_native=False):
            for command in os.environ["OTHER_TRANSOMS"].split(":"):
                with self.subTest(command):
                    client = Wine(is_native=False, translator=[command])
                    client.environment["WINELOADERNOEXEC"] = "1"
                    self.assertRuns(client, "threads")


class Graphical(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x400x24"],
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        cls.addClassCleanup(server.communicate)
        cls.addClassCleanup(server.terminate)
        cls.wine = Wine(is_native=False)
        os.environ["DISPLAY"] = cls.wine.environment["DISPLAY"] = ":" + server.stdout.readline().strip()
        cls.addClassCleanup(cls.wine.__enter__().__exit__)

    def eventually(self, condition):
        for _ in range(600):
            if result := condition():
                return result
            time.sleep(0.2)
        self.fail("waited in vain")

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True).stdout

    def open(self, title, *words):
        process = self.wine.start(ROOT / LOADER, *words)
        self.addCleanup(process.output.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return self.eventually(lambda: self.xdotool("search", "--onlyvisible", "--name", title)).split()[0]

    def picture(self, window, name):
        dump = subprocess.check_output(["xwd", "-silent", "-id", window])
        if folder := os.environ.get("SCREENSHOTS"):
            subprocess.run(f"xwdtopnm -quiet | pnmtopng -quiet >{name}.png", shell=True, input=dump, cwd=folder)
        return dump

    def test_notepad_saves_what_is_typed(self):
        note = FOLDER / "prefix/drive_c/note.txt"
        note.touch()
        window = self.open("Notepad", PROGRAMS + "notepad.exe", r"C:\note.txt")
        self.xdotool("mousemove", "--window", window, 100, 100, "click", 1, "windowfocus", "--sync", window)
        self.xdotool("type", "Typed into Notepad, which runs translated.")
        self.eventually(lambda: self.xdotool("key", "ctrl+s") or b"translated." in note.read_bytes())
        self.picture(window, "notepad")
        self.assertEqual(note.read_text(), "Typed into Notepad, which runs translated.")

    def test_winemine_responds_to_clicks(self):
        window = self.open("WineMine", PROGRAMS + "winemine.exe")

        def board():
            return self.picture(window, "winemine")[-40000:]

        before = self.eventually(lambda: (first := board()) and not time.sleep(2) and board() == first and first)
        self.xdotool("mousemove", "--window", window, 60, 160, "click", 1)
        self.eventually(lambda: board() != before)


if __name__ == "__main__":
    if os.getpid() != 1:
        subprocess.run([PROJECT / "scripts/sysroot", RECIPE[0], ROOT, *RECIPE[1:]], check=True)
        if KIND != "wine":
            released_programs.fetch(ROOT / RELEASED)
        os.execvp("unshare", ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc",
                              sys.executable, *sys.argv])
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
