"""The disk cache and transom-cache. Usage: disk_cache_test.py TRANSOM FOLDER_OF_ONE_GUESTS_PROGRAMS [TEST...]"""

import fcntl
import functools
import mmap
import os
import platform
import pty
import random
import re
import resource
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

TRANSOM, PROGRAMS = (Path(word).resolve() for word in sys.argv[1:3])
TOOL = TRANSOM.with_name("transom-cache")
GUEST = PROGRAMS.name
LIBRARIES = [] if GUEST == platform.machine() else ["-L", f"/usr/{GUEST}-linux-gnu"]
ACT = PROGRAMS / "act"
PATCH_AND_RERUN = PROGRAMS / "patch_and_rerun"
UNSHARE = [shutil.which("unshare"), "--map-root-user", "--mount"]
BUILT = tempfile.TemporaryDirectory()
CHECKSUM = functools.reduce(lambda total, n: (total * 31 + n) % 2**32, sorted(i * 7919 % 10007 for i in range(5000)), 0)
# Longer than a tick of the file system's clock, after which a file's times are taken to identify its content.
SETTLING_SECONDS = 0.05
# The same for guest code, in a file of less than 2 MiB.
CODE_SETTLING_SECONDS = 1.05

needs_namespaces = unittest.skipIf(subprocess.run([*UNSHARE, "true"]).returncode, "user namespaces are not allowed")


@functools.cache
def built(answer, *flags):
    program = Path(BUILT.name, f"cached{answer}{''.join(flags)}")
    loads = [] if "-static" in flags else ["-DLOADS"]
    subprocess.run([f"{GUEST}-linux-gnu-gcc", "-O2", f"-DANSWER={answer}", *flags, *loads, "-o", program,
                    Path(__file__).with_name("cached.c")], check=True)
    return program


def can_clean_pages(path):
    """Whether the file system answers FS_IOC_FIEMAP, without which its files get no receipts."""
    with path.open() as file:
        try:
            return bool(fcntl.ioctl(file, 0xc020660b, struct.pack("QQ16x", 0, 1)))
        except OSError:
            return False


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.cache = self.folder / "cache"

    def start(self, *command, environment=None, **options):
        return subprocess.Popen(command, env={"TRANSOM_CACHE": self.cache} if environment is None else environment,
                                cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)

    def finish(self, process, status=0):
        output, errors = process.communicate(timeout=100)
        self.assertEqual(process.returncode, status, errors)
        return output, errors

    def run_command(self, *command, status=0, **options):
        return self.finish(self.start(*command, **options), status)

    def check(self, program, *words, answer=1, before=(), **options):
        """Runs the program, and gives how many regions were translated, run in place and copied."""
        libraries = LIBRARIES if "pie" in Path(program).name else []
        output, errors = self.run_command(*before, TRANSOM, "--stats", *words, *libraries, program, **options)
        self.assertEqual(output, f"{answer} {CHECKSUM}\n")
        return [int(re.search(rf"{name} (\d+)", errors)[1]) for name in ("regions translated:", "in place", "copied")]

    def assert_cold(self, *words, **options):
        self.assertEqual(self.check(*words, **options)[1:], [0, 0])

    def assert_warm(self, *words, **options):
        translated, in_place, copied = self.check(*words, **options)
        self.assertLess(10 * translated, in_place + copied)

    def images(self):
        return sorted(self.cache.glob("*.image"))

    def wait_for_images(self, count):
        """Large ones are written by a child, which may outlive the program."""
        deadline = time.monotonic() + 60
        while len(self.images()) < count and time.monotonic() < deadline:
            time.sleep(0.05)

    def size(self):
        return sum(path.stat().st_size for path in self.cache.iterdir())


class Placement(Case):
    def test_a_fixed_programs_image_always_runs_in_place(self):
        # The smaller the code cache, the fewer places are within its reach. Where it lies changes from run to run.
        for size in "16M", "1G":
            shutil.rmtree(self.cache, ignore_errors=True)
            words = built(1, "-static"), "--code-cache", size
            self.assert_cold(*words)
            for _ in range(20):
                _, in_place, copied = self.check(*words)
                self.assertEqual((size, in_place > 0, copied), (size, True, 0))


class Neighbours(Case):
    def test_the_images_of_many_libraries_keep_out_of_each_others_way(self):
        count, jumps, marker = 60, 2500, 0x1122334455667788
        jump = {"aarch64": "b", "riscv64": "j", "x86_64": "jmp"}[GUEST]
        source = f"run:\n.rept {jumps}\n{jump} 1f\n1:\n.endr\nret\n.quad {marker}\n.section .init_array\n.quad run\n"
        subprocess.run([f"{GUEST}-linux-gnu-gcc", "-shared", "-nostdlib", "-xassembler", "-o", "lib", "-"],
                       text=True, input=source, cwd=self.folder, check=True)
        libraries = [self.folder / f"{number}.so" for number in range(count)]
        for number, library in enumerate(libraries):
            library.write_bytes((self.folder / "lib").read_bytes().replace(struct.pack("Q", marker),
                                                                           struct.pack("Q", number)))
        words = built(1, "-pie"), "-E", "LD_PRELOAD=" + ":".join(map(str, libraries))
        self.assert_cold(*words)
        self.wait_for_images(count + 3)  # The program, the loader and the C library have theirs too.
        _, in_place, copied = self.check(*words)
        self.assertGreater(in_place, count * jumps)
        self.assertLess(copied, jumps)


class Reuse(Case):
    def test_a_second_run_is_warm(self):
        for flags in ["-static"], ["-no-pie"], ["-pie"]:
            for tier in "adaptive", "hot":
                with self.subTest(flags=flags, tier=tier):
                    shutil.rmtree(self.cache, ignore_errors=True)
                    self.assert_cold(built(1, *flags), "--tier", tier)
                    self.assert_warm(built(1, *flags), "--tier", tier)

    def hot_regions(self, *words):
        errors = self.run_command(TRANSOM, "--stats", *words, built(1, "-static"))[1]
        return int(re.search(r"regions translated: .*hot (\d+)", errors)[1])

    def test_hot_translations_are_kept(self):
        self.assertGreater(self.hot_regions(), 2 * self.hot_regions())

    def test_code_that_is_nearly_hot_is_optimised_for_the_next_run(self):
        words = "--hot-threshold", "800000"  # The program compares about 55,000 times.
        self.assertEqual(self.hot_regions(*words, "--cache", "off"), 0)
        self.assertGreater(self.hot_regions(*words), 2 * self.hot_regions(*words))

    def build_chain(self, jumps, padding=0):
        """A program of that many regions, and that many bytes of code which never runs."""
        body, leave = {
            "aarch64": ("adr x0, 1f; add x0, x0, x19; br x0; 1:", "mov x0, 0; mov x8, 94; svc 0"),
            "riscv64": ("lla a0, 1f; add a0, a0, s0; jr a0; 1:", "li a0, 0; li a7, 94; ecall"),
            "x86_64": ("lea 1f(%rip), %rax; add %rbx, %rax; jmp *%rax; 1:", "xor %edi, %edi; mov $231, %eax; syscall"),
        }[GUEST]
        source = f".globl _start\n_start:\n.rept {jumps}\n{body}\n.endr\n{leave}\n.fill {padding}\n"
        subprocess.run([f"{GUEST}-linux-gnu-gcc", "-static", "-nostdlib", "-xassembler", "-o", "chain", "-"], text=True,
                       input=source, cwd=self.folder, check=True)

    def translated_in_chain(self, *words):
        errors = self.run_command(TRANSOM, "--stats", *words, "chain")[1]
        return int(re.search(r"regions translated: (\d+)", errors)[1])

    def test_a_large_image_is_saved_too(self):
        jumps = 12_000  # Enough regions for a child to write them.
        self.build_chain(jumps)
        self.assertGreaterEqual(self.translated_in_chain(), jumps)
        self.wait_for_images(1)
        self.assertEqual(self.translated_in_chain(), 0)

    def test_a_very_large_program_gets_an_image(self):
        self.build_chain(100, padding=130 << 20)
        self.assertGreaterEqual(self.translated_in_chain(), 100)
        self.assertEqual(self.translated_in_chain(), 0)

    def test_an_image_keeps_as_much_as_fits(self):
        jumps, limit = 4000, 1 << 20
        self.build_chain(jumps)
        self.translated_in_chain("--cache-size", str(limit))
        (image,) = self.images()
        content = image.read_bytes()
        self.assertLessEqual(len(content), limit // 2)
        self.assertIn(self.translated_in_chain("--cache-size", str(limit)), range(1, jumps * 2 // 3))
        self.assertTrue(image.read_bytes() == content, "a full image was written again")

    def test_the_code_that_ran_most_is_kept_first(self):
        words = "--cache-size", "128K"
        self.assertGreater(self.hot_regions(*words), 2 * self.hot_regions(*words))

    def test_later_children_find_what_earlier_ones_translated(self):
        for cache in self.cache, "off":
            errors = self.run_command(TRANSOM, "--stats", "--cache", cache, ACT, "workers", "20")[1]
            first, *_, last, _parent = map(int, re.findall(r"regions translated: (\d+)", errors))
            self.assertLess(10 * last, first)

    def test_a_copy_shares_the_image(self):
        self.check(built(1, "-static"))
        self.assert_warm(shutil.copy(built(1, "-static"), self.folder / "copy"))

    def test_other_options_get_other_images(self):
        self.check(built(1, "-static"))
        for words in ["--no-return-stack"], ["--tier", "cold"]:
            self.assert_cold(built(1, "-static"), *words)

    def test_another_build_gets_other_images(self):
        self.check(built(1, "-static"))
        content = TRANSOM.read_bytes()
        identity = content.index(b"\x03\0\0\0GNU\0") + 8
        other = self.folder / "other"
        other.write_bytes(content[:identity] + bytes(8) + content[identity + 8:])
        other.chmod(0o755)
        self.assertIn("in place 0, copied 0", self.run_command(other, "--stats", built(1, "-static"))[1])

    def test_the_code_cache_is_flushed_around_images(self):
        program = built(1, "-pie", "-DLONG")
        flushes = []
        for _ in range(3):
            output, errors = self.run_command(TRANSOM, "--stats", "--code-cache", "1M", *LIBRARIES, program)
            self.assertEqual(output, f"1 {CHECKSUM}\n")
            flushes.append(int(re.search(r"flushes: (\d+)", errors)[1]))
        self.assertGreater(flushes[0], flushes[-1])

    def test_images_make_way_for_a_fixed_mapping(self):
        for _ in range(3):
            self.check(built(1, "-pie", "-DCLAIMS"))

    def test_an_instruction_that_is_translated_anew_leaves_the_rest_of_its_image_in_use(self):
        words = built(1, "-static", "-DDETOURS"), "--host-page-size", "16K"
        self.assert_cold(*words)
        translated, _, copied = self.check(*words)
        self.assertLess(10 * translated, copied)

    def test_libraries_that_come_and_go(self):
        libraries = [built(answer, "-shared", "-fPIC", "-DLIBRARY") for answer in (1, 2)]
        for _ in range(3):
            output = self.run_command(TRANSOM, *LIBRARIES, built(1, "-pie"), *libraries * 20)[0]
            self.assertEqual(output, "1\n2\n" * 20)

    @needs_namespaces
    def test_regions_are_copied_from_a_folder_that_forbids_execution(self):
        self.check(built(1, "-pie"))
        script = 'mount --bind cache cache && mount -o remount,bind,noexec cache && exec "$@"'
        translated, in_place, copied = self.check(built(1, "-pie"), before=[*UNSHARE, "/bin/sh", "-c", script, "sh"])
        self.assertEqual(in_place, 0)
        self.assertLess(10 * translated, copied)


class Robustness(Case):
    def test_a_rebuilt_program_of_the_same_size_and_time(self):
        for flags in ["-static"], ["-static", "-DLARGE"], ["-pie", "-DLARGE"]:
            program = Path(shutil.copy(built(1, *flags), self.folder / "".join(flags)))
            first = program.stat()
            for answer in 1, 2, 1:
                with program.open("r+b") as file:
                    file.write(built(answer, *flags).read_bytes())
                os.utime(program, ns=(first.st_atime_ns, first.st_mtime_ns))
                self.assertEqual(program.stat().st_size, first.st_size)
                self.check(program, answer=answer)

    def start_patching(self, library):
        """Gives a function that changes what the library returns, through one mapping that stays."""
        translator = [] if GUEST == platform.machine() else [TRANSOM, "--cache", "off"]
        patcher = self.start(*translator, PATCH_AND_RERUN, "patch", library, stdin=subprocess.PIPE)
        self.addCleanup(self.finish, patcher)

        def patch(result):
            print(result, file=patcher.stdin, flush=True)
            self.assertEqual(patcher.stdout.readline(), "patched\n")
        return patch

    def result_of(self, library, how="run", runner=PATCH_AND_RERUN):
        return int(self.run_command(TRANSOM, runner, how, library)[0])

    def receipts_of_guest_files(self):
        return len({path.stem for path in self.cache.glob("*.receipt")} - {path.stem for path in self.images()})

    def test_a_library_that_is_patched_through_a_kept_mapping(self):
        library = self.folder / "library"
        patch = self.start_patching(library)
        runner = shutil.copy(PATCH_AND_RERUN, self.folder)  # Too new and too small for a receipt of its own.
        for result, pause in (0, CODE_SETTLING_SECONDS), (1, 0), (2, CODE_SETTLING_SECONDS), (3, 0):
            patch(result)
            if os.geteuid() == 0 and result == 0:
                os.chown(library, 1, 1)
            time.sleep(pause)
            self.assertEqual([self.result_of(library, runner=runner) for _ in range(2)], [result] * 2)
        if can_clean_pages(library):
            self.assertEqual(self.receipts_of_guest_files(), 1)

    def test_an_old_library_of_under_a_mebibyte_gets_a_receipt(self):
        library = Path(subprocess.getoutput(f"{GUEST}-linux-gnu-gcc -print-file-name=libm.so.6"))
        self.assertLess(library.stat().st_size, 1 << 20)
        # A machine's image may keep only whole seconds, which could hide a change.
        deserves_one = can_clean_pages(library) and library.stat().st_ctime_ns % 10**9 != 0
        program = shutil.copy(built(1, "-pie"), self.folder)
        self.check(program)
        without = self.receipts_of_guest_files()
        self.check(program, "-E", f"LD_PRELOAD={library}")
        self.assertEqual(self.receipts_of_guest_files(), without + deserves_one)

    def test_a_library_whose_time_is_put_back(self):
        library, other = self.folder / "library", self.folder / "other"
        self.start_patching(library)(1)
        self.start_patching(other)(2)
        time.sleep(CODE_SETTLING_SECONDS)
        self.assertEqual(self.result_of(library), 1)
        first = library.stat()
        library.write_bytes(other.read_bytes())
        os.utime(library, ns=(first.st_atime_ns, first.st_mtime_ns))
        time.sleep(CODE_SETTLING_SECONDS)
        self.assertEqual(self.result_of(library), 2)

    def test_what_is_written_to_one_process_stays_there(self):
        library = self.folder / "library"
        self.start_patching(library)(5)
        time.sleep(CODE_SETTLING_SECONDS)
        self.assertEqual([self.result_of(library, how) for how in ("poke", "run", "run")], [99, 5, 5])

    def test_hashing_a_long_mapping_keeps_its_private_pages(self):
        library = self.folder / "library"
        self.start_patching(library)(5)
        os.truncate(library, 5 << 20)
        time.sleep(SETTLING_SECONDS)
        self.assertEqual(self.result_of(library, "poke"), 99)

    def test_a_program_that_is_patched_through_a_mapping(self):
        for parent in self.folder, "/dev/shm":
            if not os.access(parent, os.W_OK) or os.statvfs(parent).f_flag & os.ST_NOEXEC:
                continue
            with tempfile.TemporaryDirectory(dir=parent) as folder:
                program = Path(shutil.copy(built(1, "-static", "-DLARGE"), folder))
                time.sleep(SETTLING_SECONDS)
                self.check(program)
                with program.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
                    self.assertEqual(content[:], program.read_bytes())  # Maps each page before it is written.
                    content[:] = built(2, "-static", "-DLARGE").read_bytes()
                self.check(program, answer=2)

    def test_damaged_files(self):
        program = built(1, "-pie", "-DLARGE")
        rng = random.Random(1)

        def flip(content):
            at = rng.randrange(len(content))
            return content[:at] + bytes([content[at] ^ 1 << rng.randrange(8)]) + content[at + 1:]

        damages = [lambda content: b"", lambda content: content[:len(content) // 2], lambda content: content[:-1],
                   lambda content: content + b"more", lambda content: bytes(len(content[:-80])) + content[-80:],
                   lambda content: rng.randbytes(len(content)), lambda content: ACT.read_bytes(), *[flip] * 5]
        self.check(program)
        for number, damage in enumerate(damages):
            time.sleep(SETTLING_SECONDS)
            self.assert_warm(program)
            for path in self.images() if number % 2 else list(self.cache.iterdir()):
                status = path.stat()
                path.write_bytes(damage(path.read_bytes()))
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
            self.assert_cold(program)

    def test_another_programs_image(self):
        self.check(built(2, "-static"), answer=2)
        (foreign,) = self.images()
        self.check(built(1, "-static"))
        (own,) = set(self.images()) - {foreign}
        shutil.copy(foreign, own)
        self.assert_cold(built(1, "-static"))

    def test_entries_that_are_no_files(self):
        self.check(built(1, "-static"))
        (image,) = self.images()
        elsewhere = shutil.copy(image, self.folder)
        for make in os.mkfifo, lambda path: path.symlink_to(elsewhere), os.mkdir:
            image.unlink()
            make(image)
            self.assert_cold(built(1, "-static"))

    def test_files_that_others_can_write(self):
        self.check(built(1, "-static"))
        for mode in 0o620, 0o602:
            self.images()[0].chmod(mode)
            self.assert_cold(built(1, "-static"))
        self.assert_warm(built(1, "-static"))
        self.cache.chmod(0o777)
        self.assert_cold(built(1, "-static"))

    @unittest.skipIf(os.geteuid() != 0, "only root can give files away")
    def test_another_users_files(self):
        self.check(built(1, "-static"))
        for path in self.images()[0], self.cache:
            os.chown(path, 1, 1)
            self.assert_cold(built(1, "-static"))

    def test_unusable_folders(self):
        for folder in "/dev/null/cache", "/proc/cache", ACT:
            self.assert_cold(built(1, "-static"), "--cache", folder)

    @needs_namespaces
    def test_a_full_disk(self):
        self.cache.mkdir()
        script = 'mount -t tmpfs -o size=64k,mode=700 none cache && "$@" && "$@" && ls cache'
        output = self.run_command(*UNSHARE, "/bin/sh", "-c", script, "sh", TRANSOM, built(1, "-static"))[0]
        self.assertEqual(output, f"1 {CHECKSUM}\n" * 2)

    @needs_namespaces
    def test_a_read_only_disk(self):
        self.check(built(1, "-static"))
        before = [*UNSHARE, "/bin/sh", "-c", 'mount --bind cache cache && mount -o remount,bind,ro cache && "$@"', "sh"]
        self.assert_warm(built(1, "-static"), before=before)
        self.assert_cold(built(2, "-static"), answer=2, before=before)

    def test_the_guests_file_size_limit(self):
        self.assert_cold(built(1, "-static"), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)))
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_a_writer_that_is_killed(self):
        self.addCleanup(signal.alarm, 0)
        signal.alarm(100)
        while not self.is_being_written():
            shutil.rmtree(self.cache, ignore_errors=True)
            with self.start(TOOL, "--stats", "fill", built(1, "-static")) as writer:
                while writer.poll() is None and not self.is_being_written():
                    pass
                writer.kill()
        (draft,) = self.cache.glob("*.draft")
        os.utime(draft, (0, 0))
        self.assert_cold(built(1, "-static"))
        self.assertFalse(draft.exists())

    def is_being_written(self):
        try:
            return any(path.stat().st_size > 1000 for path in self.cache.glob("*.draft"))
        except FileNotFoundError:
            return False

    def test_fifty_writers(self):
        programs = {answer: built(answer, "-pie") for answer in (1, 2)}
        writers = [(answer, self.start(TRANSOM, "--stats", *LIBRARIES, programs[answer])) for answer in (1, 2) * 25]
        for answer, writer in writers:
            self.assertEqual(self.finish(writer)[0], f"{answer} {CHECKSUM}\n")
        self.assert_warm(programs[1])
        self.assertEqual(list(self.cache.glob("*.draft")), [])


class Folder(Case):
    def test_default(self):
        for name, path in ("HOME", "a/.cache/transom"), ("XDG_CACHE_HOME", "a/transom"):
            self.check(built(1, "-static"), environment={name: self.folder / "a"}, umask=0)
            self.assertEqual((self.folder / path).stat().st_mode & 0o777, 0o700)
            self.assertEqual([file.stat().st_mode & 0o777 for file in (self.folder / path).glob("*.image")], [0o600])

    def test_off(self):
        self.check(built(1, "-static"), environment={"HOME": self.folder, "TRANSOM_CACHE": "off"})
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_least_recently_used_image_goes_first(self):
        images = []
        for answer in 1, 2:
            self.check(built(answer, "-static"), answer=answer)
            images += set(self.images()) - set(images)
            os.utime(images[-1], (answer, answer))
        self.assert_warm(built(1, "-static"))
        limit = self.size() * 5 // 4
        environment = {"TRANSOM_CACHE": "cache", "TRANSOM_CACHE_SIZE": str(limit)}
        self.check(built(3, "-static"), answer=3, environment=environment)
        self.assertEqual([image.exists() for image in images], [True, False])
        self.assertLessEqual(self.size(), limit)

    def test_the_limit_holds_after_exec(self):
        self.run_command(TRANSOM, "--cache-size", "4K", ACT, "exec", built(1, "-static"), "name")
        self.assertEqual(self.images(), [])

    @needs_namespaces
    def test_a_root_stays_clean(self):
        (self.folder / "root").mkdir()
        shutil.copy(built(1, "-static"), self.folder / "root/program")
        self.assert_cold("/program", "--root", "root")
        self.assert_warm("/program", "--root", "root")
        self.assertEqual(sorted(path.name for path in (self.folder / "root").rglob("*")), ["dev", "proc", "program"])


class Tool(Case):
    def test_show_and_clear(self):
        self.assertEqual(self.run_command(TOOL, "show", "--cache-size", "3M")[0],
                         f"folder: {self.cache}\nimages: 0\nsize: 0.0 MiB\nlimit: 3.0 MiB\n")
        self.check(built(1, "-static"))
        self.assertIn(f"images: 1\nsize: {self.size() / 2**20:.1f} MiB\n", self.run_command(TOOL)[0])
        (self.cache / "holiday.image").touch()
        self.run_command(TOOL, "clear")
        self.assertEqual([path.name for path in self.cache.iterdir()], ["holiday.image"])

    def test_fill(self):
        cold = self.check(built(1, "-static"), "--tier", "cold", "--cache", "off")[0]
        (self.folder / "tree/bin").mkdir(parents=True)
        (self.folder / "tree/text").write_text("no program")
        shutil.copy(built(1, "-static"), self.folder / "tree/bin/program")
        screen, terminal = pty.openpty()
        done = subprocess.run([TOOL, "--stats", "--tier", "cold", "--cache", "cache", "fill", "tree"], cwd=self.folder,
                              stdout=subprocess.PIPE, stderr=terminal, text=True, check=True)
        os.close(terminal)
        self.assertRegex(os.read(screen, 4096), rb"\[1/1\] \d+%\r")
        os.close(screen)
        self.assertRegex(done.stdout, r"\A\[1/1\] tree/bin/program: \d+ regions\n\Z")
        self.assertLess(self.check(built(1, "-static"), "--tier", "cold")[0], cold / 5)

    def test_mistakes(self):
        for status, cause, *words in [(125, "unknown command 'wipe'", "wipe"), (125, "no file", "fill"),
                                      (125, "unexpected word 'all'", "clear", "all"),
                                      (125, "expected a size", "--cache-size", "much"),
                                      (1, "missing: No such file", "fill", "missing"), (1, "ELF", "fill", __file__),
                                      (1, "is off", "--cache", "off"), (1, "Not a directory", "--cache", ACT),
                                      (1, "not saved", "--cache-size", "4K", "fill", built(1, "-pie"))]:
            self.assertRegex(self.run_command(TOOL, *words, status=status)[1], rf"\Atransom: .*{cause}.*\n\Z")


class Programs(Case):
    """Self-checking programs, three times each: cold, from an image, and from an image that has been added to."""

    def run_each(self, names, *words):
        for name in names:
            with self.subTest(name):
                for _ in range(3):
                    self.run_command(TRANSOM, *words, PROGRAMS / name)

    def test_some(self):
        self.run_each(["segv_precise_state", "timer_tight_loop", "code_reload", "fork_threads", "exec_self"])

    def test_all(self):
        sources = [path for path in Path(__file__).parents[1].glob("programs/**/*.c") if path.parent.name != "tools"]
        names = [path.name.split(".")[0] for path in sources if path.suffixes[:-1] in ([], [f".{GUEST}"])]
        self.run_each(names)
        self.run_each(names, "--tier", "hot")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
