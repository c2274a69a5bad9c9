"""The cache that programs share where no folder can hold one, as in a container."""

import os
import re
import unittest

from command_case import ACT, MOUNT_BINFMT, PROGRAMS, TRANSOM, UNSHARE, Case, main, needs_binfmt, needs_namespaces

TWICE = ["run", "/act", "run", "/act"]
needs_root = unittest.skipIf(os.geteuid() != 0, "only root can become another user")


class Sharing(Case):
    def setUp(self):
        super().setUp()
        self.program = self.put("root/act", ACT)
        self.folder.chmod(0o755)

    def reports(self, *command, **environment):
        """For each program's end: which cache it had, and whether it found translations there."""
        done = self.run_command(*command, **environment)
        self.assertEqual(done.returncode, 0, done.stderr)
        found = re.findall(r"cache: (the folder|in memory|none).*\n.*\nregions loaded.*?: (\d+)", done.stderr)
        return [(place, loaded != "0") for place, loaded in found]

    def test_programs_with_no_folder_share_memory_that_ends_with_them(self):
        for _ in range(2):
            reports = self.reports(TRANSOM, "--stats", "-L", "root", "/act", *TWICE)
            self.assertEqual(reports[0], ("in memory", False))
            self.assertEqual(reports[-2], ("in memory", True))

    def test_the_statistics_say_why(self):
        for words, reason in [(["--cache", "off"], "none, as it is turned off"),
                              ([], "in memory, as no folder is named"),
                              (["--cache", ACT], "in memory, as .* cannot be used: Not a directory"),
                              (["--cache", "here"], f"the folder {self.folder}/here")]:
            self.assertRegex(self.run_command(TRANSOM, "--stats", *words, ACT).stderr, f"cache: {reason}\n")

    def test_the_guest_notices_nothing(self):
        for program in "close_all_fds", "every_descriptor":
            self.assertEqual(self.lines(PROGRAMS / program), ["ok"])

    def test_it_stays_within_its_limit(self):
        reports = self.reports(TRANSOM, "--stats", "--cache-size", "16K", "-L", "root", "/act", *TWICE)
        self.assertEqual(set(reports), {("in memory", False)})

    @needs_namespaces
    def test_another_root_starts_afresh(self):
        self.put("root/inner/act", ACT)
        words = [TRANSOM, "--stats", "--root", "root", "/act", *TWICE, "chroot", "inner", "exec", "/act", "act"]
        reports = self.reports(*words)
        self.assertEqual([reports[-3], reports[-1]], [("in memory", True), ("in memory", False)])

    @needs_root
    def test_another_user_starts_afresh(self):
        before = [TRANSOM, "--stats", "--root", "root", "/act", *TWICE, "become", "1234", "exec", "/act", "act"]
        self.assertEqual(self.reports(*before)[-1], ("in memory", False))
        self.assertEqual(self.reports(*before, *TWICE)[-2], ("in memory", True))

    @needs_root
    def test_a_build_user_in_a_root_keeps_translations_apart(self):
        words = [TRANSOM, "--stats", "--cache", "cache", "--root", "root",
                 "/act", "become", "1234", "exec", "/act", "act"]
        self.assertEqual([self.reports(*words)[-1] for _ in range(2)], [("the folder", False), ("the folder", True)])
        self.assertEqual({path.stat().st_uid for path in self.folder.glob("cache/other-users/*")}, {1234})
        self.assertEqual(sorted(path.name for path in self.folder.glob("root/*")), ["act", "dev", "proc"])

    @needs_binfmt
    def test_a_container_has_a_cache_and_keeps_no_trace_of_it(self):
        (self.folder / "root/proc").mkdir()
        tool = self.put("root/transom-cache", TRANSOM)
        script = f"""{MOUNT_BINFMT}; {TRANSOM}-binfmt install >/dev/null
                     exec unshare --pid --fork --mount-proc --root=root /act run /act run /transom-cache"""
        lines = self.lines_of(*UNSHARE, "/bin/sh", "-ec", script, PATH="/usr/bin", HOME="/home/me")
        self.assertRegex(" ".join(lines), "^memory: .* images: 1 ")
        self.assertEqual({path for path in self.folder.glob("root/**/*") if path.is_file()}, {self.program, tool})


if __name__ == "__main__":
    main()
