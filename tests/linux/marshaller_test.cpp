#include "linux/calls/marshaller.h"

#include <gtest/gtest.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <climits>
#include <cstring>

#include "linux/abi/kernels/generic.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using Ranges = std::vector<std::pair<u64, u64>>;

Ranges written_by(CallId id, const Arguments& arguments, const KernelAbi& kernel = x86_64_kernel) {
    const Request request(kernel, id, arguments);
    Ranges ranges;
    for (size_t i = 0; i < arguments.size(); ++i) {
        for_each_written(kernel, buffer_of(request, i),
                         [&](const Buffer& buffer) { ranges.emplace_back(buffer.address, buffer.size); });
    }
    return ranges;
}

TEST(CallTable, HasATypeForEveryParameter) {
    for (size_t id = 0; id < call_count; ++id) {
        const u64 zero = 0;
        Arguments readable;
        readable.fill(address_of(zero));
        const Request request(x86_64_kernel, CallId(id), readable);
        for (size_t i = 0; i < request.arguments.size(); ++i) {
            const Parameter parameter = parameter_of(request, i);
            EXPECT_NE(parameter.kind, ArgumentKind::Varies) << call_info(request.id).name.data();
            if (const std::optional<size_t> counter = counting_argument(parameter, i)) {
                const Parameter count = parameter_of(request, *counter);
                EXPECT_TRUE(count.kind != ArgumentKind::None && !count.is_pointer())
                    << call_info(request.id).name.data();
            }
        }
    }
}

TEST(CallTable, HasRoomForEveryStructure) {
    for (size_t i = 0; i < structure_count; ++i)
        EXPECT_LE(x86_64_kernel.layout_of(Structure(i)).size, largest_structure);
}

TEST(CallTable, DescribesMessagesAsTheCLibraryDoes) {
    EXPECT_EQ(x86_64_kernel.layout_of(Structure::Message).size, sizeof(msghdr));
    EXPECT_EQ(x86_64_kernel.layout_of(Structure::CountedMessage).size, sizeof(mmsghdr));
}

TEST(KernelAbi, KnowsNoCallBeyondItsNumbers) {
    EXPECT_EQ(riscv64_kernel.call_with(1024), CallId::unknown);
    EXPECT_EQ(x86_64_kernel.call_with(~u64{0}), CallId::unknown);
}

TEST(Buffers, HaveTheSizesOfTheCallersAbi) {
    EXPECT_EQ(written_by(CallId::fstat, {0, 4096}), (Ranges{{4096, 144}}));
    EXPECT_EQ(written_by(CallId::fstat, {0, 4096}, riscv64_kernel), (Ranges{{4096, 128}}));
    EXPECT_EQ(written_by(CallId::epoll_wait, {0, 4096, 10}), (Ranges{{4096, 120}}));
    EXPECT_EQ(written_by(CallId::epoll_wait, {0, 4096, ~u64{0}}), (Ranges{{4096, 0}}));
    EXPECT_EQ(written_by(CallId::read, {0, 4096, u64{1} << 32}), (Ranges{{4096, u64{1} << 31}}));
    EXPECT_EQ(written_by(CallId::write, {0, 4096, 10}), Ranges{});
    EXPECT_EQ(written_by(CallId::select, {65, 4096, 0, 8192}), (Ranges{{4096, 16}, {8192, 16}}));
}

TEST(Buffers, FollowCommandsAndPointers) {
    EXPECT_EQ(written_by(CallId::ioctl, {0, TIOCGWINSZ, 4096}), (Ranges{{4096, sizeof(winsize)}}));
    EXPECT_EQ(written_by(CallId::ioctl, {0, TIOCSWINSZ, 4096}), Ranges{});
    const int room = 28;
    EXPECT_EQ(written_by(CallId::accept, {0, 4096, address_of(room)}), (Ranges{{4096, 28}, {address_of(room), 4}}));

    std::array<char, 64> bytes{};
    std::array pieces{iovec{bytes.data(), 3}, iovec{nullptr, 0}, iovec{&bytes[8], 5}};
    const msghdr message{&bytes[16], 12, pieces.data(), pieces.size(), &bytes[32], 24};
    const u64 base = address_of(bytes);
    EXPECT_EQ(
        written_by(CallId::recvmsg, {0, address_of(message)}),
        (Ranges{{address_of(message), sizeof message}, {base + 16, 12}, {base, 3}, {base + 8, 5}, {base + 32, 24}}));
    EXPECT_EQ(written_by(CallId::sendmsg, {0, address_of(message)}), Ranges{});
}

TEST(Marshaller, LeavesAloneWhatBothAbisAgreeOn) {
    EXPECT_FALSE(Marshaller::is_needed({x86_64_kernel, CallId::fstat, {}}));
    EXPECT_FALSE(Marshaller::is_needed({riscv64_kernel, CallId::read, {}}));
    EXPECT_FALSE(Marshaller::is_needed({riscv64_kernel, CallId::openat, {}}));
    EXPECT_TRUE(Marshaller::is_needed({aarch64_kernel, CallId::openat, {}}));
}

TEST(Marshaller, ConvertsWhatTheKernelWrote) {
    std::array<u8, 129> guests;
    guests.fill(0xaa);
    const Request request(riscv64_kernel, CallId::newfstatat, {0, address_of("/"), address_of(guests)});
    const Marshaller marshaller(request);
    ASSERT_EQ(marshaller.finish(system_call_with(SYS_newfstatat, marshaller.arguments())), 0);
    struct stat expected{};
    ASSERT_EQ(stat("/", &expected), 0);
    EXPECT_EQ(read_unaligned<u32>(&guests[16]), expected.st_mode);
    EXPECT_EQ(read_unaligned<u32>(&guests[20]), expected.st_nlink);
    EXPECT_EQ(read_unaligned<i64>(&guests[88]), expected.st_mtime);
    EXPECT_EQ(guests.back(), 0xaa);
}

TEST(Marshaller, ConvertsOnlyTheElementsThatWereFilled) {
    std::array<u64, 6> guests{9, 9, 9, 9, 9, 9};
    const Request request(riscv64_kernel, CallId::epoll_pwait, {0, address_of(guests), 5000});
    const Marshaller marshaller(request);
    EXPECT_LT(marshaller.arguments()[2], 5000U);
    const std::array events{epoll_event{1, {.u64 = 2}}, epoll_event{3, {.u64 = ~u64{0}}}};
    std::memcpy(reinterpret_cast<void*>(marshaller.arguments()[1]), &events, sizeof events);
    EXPECT_EQ(marshaller.finish(2), 2);
    EXPECT_EQ(guests, (std::array<u64, 6>{1, 2, 3, ~u64{0}, 9, 9}));

    const Request too_many(riscv64_kernel, CallId::epoll_pwait, {0, address_of(guests), INT_MAX / 16 + 1});
    EXPECT_EQ(Marshaller(too_many).refusal(), -EINVAL);
}

TEST(Marshaller, ConvertsNumbersAndFlags) {
    using enum ArgumentKind;
    static constexpr KernelAbi other = describe_generic_kernel(0)
                                           .constants({{SocketType, SOCK_STREAM, 2, 0xf},
                                                       {SocketType, SOCK_DGRAM, 1, 0xf},
                                                       {SocketType, SOCK_NONBLOCK, 0x80}})
                                           .abi();
    const Request request(x86_64_kernel, CallId::socket, {AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC});
    const Marshaller marshaller(request, other);
    EXPECT_EQ(marshaller.arguments()[1], u64{2 | 0x80 | SOCK_CLOEXEC});
    EXPECT_EQ(convert_constants(SocketType, SOCK_RAW, x86_64_kernel, other), u64{SOCK_RAW});
}

}  // namespace
}  // namespace transom::os
