#include "linux/report/strace.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/un.h>

#include <fmt/core.h>
#include <csignal>

namespace transom::os {
namespace {

std::string describe_call(CallId id, const Arguments& arguments, i64 result) {
    return describe_call(Request(x86_64_kernel, id, arguments), result);
}

TEST(Strace, DecodesFlagsAndEscapesStrings) {
    EXPECT_EQ(describe_call(CallId::openat, {u64(AT_FDCWD), address_of("a\n\"b"), O_RDWR | O_CREAT | 8, 0644}, 3),
              R"(openat(AT_FDCWD, "a\n\"b", O_RDWR|O_CREAT|0x8, 0644))");
    EXPECT_EQ(describe_call(CallId::mmap, {0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, ~u64{0}, 0}, 0),
              "mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE|MAP_ANONYMOUS, -1, 0)");
}

TEST(Strace, ShowsWhatWasReadAndCutsLongBuffers) {
    const std::string text(40, 'x');
    const u64 address = address_of(text[0]);
    EXPECT_EQ(describe_call(CallId::read, {0, address, 40}, 2), R"(read(0, "xx", 40))");
    EXPECT_EQ(describe_call(CallId::write, {1, address, 40}, 40), "write(1, \"" + text.substr(8) + "\"..., 40)");
}

TEST(Strace, NamesConstants) {
    EXPECT_EQ(describe_call(CallId::socket, {AF_INET6, SOCK_SEQPACKET | SOCK_CLOEXEC, 0}, 3),
              "socket(AF_INET6, SOCK_SEQPACKET|SOCK_CLOEXEC, 0)");
    EXPECT_EQ(describe_call(CallId::lseek, {3, 0, SEEK_SET}, 0), "lseek(3, 0, SEEK_SET)");
    EXPECT_EQ(describe_call(CallId::fcntl, {3, 999}, 0), "fcntl(3, 0x3e7, NULL)");
    EXPECT_EQ(describe_call(CallId::access, {0, R_OK | X_OK}, 0), "access(NULL, R_OK|X_OK)");
    EXPECT_EQ(describe_call(CallId::wait4, {1}, 0), "wait4(1, NULL, 0, NULL)");
    EXPECT_EQ(describe_call(CallId::open, {0, O_WRONLY | O_SYNC}, 0), "open(NULL, O_WRONLY|O_SYNC, 0)");
}

TEST(Strace, ShowsStructures) {
    const sockaddr_in internet{AF_INET, htons(8080), {htonl(INADDR_LOOPBACK)}};
    const sockaddr_in6 newer{AF_INET6, htons(53), 0, IN6ADDR_LOOPBACK_INIT};
    const sockaddr_un local{AF_UNIX, "/run/a\n"};
    EXPECT_EQ(describe_call(CallId::bind, {3, address_of(internet), 16}, 0), "bind(3, {AF_INET, 127.0.0.1:8080}, 16)");
    EXPECT_EQ(describe_call(CallId::bind, {3, address_of(newer), 28}, 0),
              "bind(3, {AF_INET6, [0:0:0:0:0:0:0:1]:53}, 28)");
    EXPECT_EQ(describe_call(CallId::bind, {3, address_of(local), 110}, 0), R"(bind(3, {AF_UNIX, "/run/a\n"}, 110))");
    const rlimit limit{8, RLIM_INFINITY};
    EXPECT_EQ(describe_call(CallId::setrlimit, {RLIMIT_NOFILE, address_of(limit)}, 0),
              "setrlimit(RLIMIT_NOFILE, {8, unlimited})");
    const std::array<u64, 4> pieces{address_of("ab"), 2, address_of("c"), 1};
    EXPECT_EQ(describe_call(CallId::writev, {1, address_of(pieces), 2}, 3), R"(writev(1, ["ab", "c"], 2))");
}

TEST(Strace, ShowsArgumentsButNotTheEnvironment) {
    const std::array<u64, 3> list{address_of("a"), address_of("b c"), 0};
    EXPECT_EQ(describe_call(CallId::execve, {address_of("/x"), address_of(list), address_of(list)}, 0),
              fmt::format(R"(execve("/x", ["a", "b c"], {:#x}))", address_of(list)));
}

TEST(Strace, NamesSignals) {
    const u64 set = 1 << (SIGINT - 1) | u64{1} << 33;
    EXPECT_EQ(describe_call(CallId::rt_sigsuspend, {address_of(set), 8}, 0), "rt_sigsuspend([SIGINT SIGRT_2], 8)");
}

}  // namespace
}  // namespace transom::os
