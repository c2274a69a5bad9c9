#include "linux/calls/syscall.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/un.h>

#include <csignal>
#include <fstream>
#include <sstream>

#include "linux/loader/executable.h"
#include "linux/report/strace.h"

namespace transom::os {
namespace {

using Words = std::vector<std::string>;

// Checks the table against the numbers that a kernel header defines, and returns how many it had to compare.
int compare_with_header(Dialect dialect, const char* path) {
    std::ifstream header(path);
    int compared = 0;
    for (std::string line; std::getline(header, line);) {
        std::string directive, macro;
        u64 number = 0;
        if (!(std::istringstream(line) >> directive >> macro >> number) || !macro.starts_with("__NR_")) continue;
        const CallId id = find_call(dialect, number);
        // The generic header has a second name for this number, for 32-bit architectures.
        if (id == CallId::unknown || macro == "__NR_sync_file_range2" || macro == "__NR_syscalls") continue;
        EXPECT_EQ("__NR_" + std::string(call_info(id).name.data()), macro);
        ++compared;
    }
    return compared;
}

TEST(SyscallTable, HasTheKernelsNumbers) {
    EXPECT_GT(compare_with_header(Dialect::Generic, "/usr/include/asm-generic/unistd.h"), 280);
    EXPECT_GT(compare_with_header(Dialect::X86, "/usr/include/x86_64-linux-gnu/asm/unistd_64.h"), 330);
}

TEST(SyscallTable, KnowsNoCallBeyondItsNumbers) {
    EXPECT_EQ(find_call(Dialect::Generic, 1024), CallId::unknown);
    EXPECT_EQ(find_call(Dialect::X86, ~u64{0}), CallId::unknown);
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

TEST(Strace, NamesSignals) {
    const u64 set = 1 << (SIGINT - 1) | u64{1} << 33;
    EXPECT_EQ(describe_call(CallId::rt_sigsuspend, {address_of(set), 8}, 0), "rt_sigsuspend([SIGINT SIGRT_2], 8)");
}

TEST(ScriptLine, HasAnInterpreterAndOneArgument) {
    EXPECT_EQ(parse_script_line("#!/bin/sh\necho"), Words{"/bin/sh"});
    EXPECT_EQ(parse_script_line("#!/bin/sh"), Words{"/bin/sh"});
    EXPECT_EQ(parse_script_line("#! \t/bin/env  -S a b \t\nc"), (Words{"/bin/env", "-S a b"}));
}

TEST(ScriptLine, MayCutTheArgumentButNotTheInterpreter) {
    EXPECT_EQ(parse_script_line("#!/x " + std::string(251, 'a')), (Words{"/x", std::string(250, 'a')}));
    EXPECT_EQ(parse_script_line("#!" + std::string(254, 'a')), Words{});
}

TEST(ScriptLine, NeedsAnInterpreter) {
    for (const char* start : {"", "#", "#!", "#!  \n/bin/sh", "\177ELF"}) EXPECT_EQ(parse_script_line(start), Words{});
}

}  // namespace
}  // namespace transom::os
