#include "linux/files/paths.h"

#include <gtest/gtest.h>

#include "support/scratch_folder.h"

namespace transom::os {
namespace {

class PathsInRoot : public testing::Test {
protected:
    void SetUp() override {
        root.write("/usr/lib/guest-only/libc.so", "");
        root.write("/dev/null", "");
        root.write("/tmp/kept", "");
        root.link("/lib", "usr/lib");
        root.link("/etc/absolute", "/lib/guest-only/libc.so");
        root.link("/etc/climbing", "../../../../lib");
        root.link("/etc/loop", "/etc/loop");
        root.link("/etc/mounts", "../proc/self/mounts");
    }

    ScratchFolder root;
    Paths paths{root.path() + "/"};
    std::string libc = root.path() + "/usr/lib/guest-only/libc.so";
};

TEST_F(PathsInRoot, LinksStayInside) {
    for (const char* path : {"/lib/guest-only/libc.so", "/etc/absolute", "/etc/climbing/guest-only/libc.so",
                             "//../lib/./../lib//guest-only/libc.so"}) {
        EXPECT_EQ(paths.resolve(path), libc) << path;
    }
    EXPECT_EQ(paths.resolve(root.path() + "/etc/absolute"), libc);
}

TEST_F(PathsInRoot, TheLastLinkCanBeTheSubject) {
    EXPECT_EQ(paths.resolve("/etc/absolute", LastLink::Keep), root.path() + "/etc/absolute");
    EXPECT_EQ(paths.resolve("/lib/", LastLink::Keep), root.path() + "/usr/lib/");
}

TEST_F(PathsInRoot, WhatTheRootLacksIsTheHosts) {
    for (const char* path : {"/etc/passwd", "/no/such/file", "lib", "", "/dev/null", "/tmp", "/tmp/new"}) {
        EXPECT_EQ(paths.resolve(path), path);
    }
    EXPECT_EQ(paths.resolve("/etc/mounts"), "/proc/self/mounts");
    EXPECT_EQ(paths.resolve("/tmp/kept"), root.path() + "/tmp/kept");
    EXPECT_EQ(Paths().resolve("/lib"), "/lib");
}

TEST_F(PathsInRoot, OnlyAPlainPathHasAPlaceByItsText) {
    EXPECT_EQ(paths.place_without_links("/usr/lib/guest-only/libc.so"), libc);
    EXPECT_EQ(paths.place_without_links(libc), libc);
    for (const char* path : {"", "lib", "/", "/usr/", "/usr/../dev/null", "//dev/null", "/dev/null", "/proc", "/tmp"}) {
        EXPECT_EQ(paths.place_without_links(path), "") << path;
    }
    EXPECT_EQ(Paths().place_without_links("/lib"), "");
}

TEST_F(PathsInRoot, NewFilesGoWhereTheirFolderIs) {
    EXPECT_EQ(paths.resolve("/usr/lib/guest-only/new", LastLink::Keep, PathUse::Name).path,
              root.path() + "/usr/lib/guest-only/new");
}

TEST_F(PathsInRoot, TheKernelReportsMisuse) {
    EXPECT_EQ(File::open(paths.resolve("/etc/absolute/")).error(), ENOTDIR);
    EXPECT_EQ(File::open(paths.resolve("/etc/absolute/x")).error(), ENOTDIR);
    EXPECT_EQ(paths.resolve("/etc/loop", LastLink::Follow, PathUse::Look).refusal, ELOOP);
}

}  // namespace
}  // namespace transom::os
