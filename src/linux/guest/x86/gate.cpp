#include "linux/guest/x86/gate.h"

#include <fcntl.h>

#include "linux/abi/commands.h"
#include "linux/abi/guest_access.h"
#include "linux/abi/signal_types.h"
#include "memory/code_source.h"

namespace transom::os::x86 {
namespace {

using Words = std::array<u32, 6>;

bool is_signed(ArgumentKind kind) {
    using enum ArgumentKind;
    return kind == Int || kind == Fd || kind == Folder || kind == Offset || kind == Clock;
}

// In the large calls, an offset takes two registers.
Request widen(const KernelAbi& kernel, CallId id, const Words& words) {
    Request request(kernel, id, {});
    for (size_t from = 0, to = 0; from < words.size(); ++from, ++to) {
        const ArgumentKind kind = call_info(id).parameters[to].kind;
        u64& argument = request.arguments[to];
        argument = is_signed(kind) ? static_cast<i32>(words[from]) : i64{words[from]};
        if (kind == ArgumentKind::Offset && &kernel == &i686_large_kernel && from + 1 < words.size()) {
            argument = words[from] | u64{words[from + 1]} << 32;
            ++from;
        }
    }
    return request;
}

Request with_words_at(const KernelAbi& kernel, CallId id, u64 address, size_t count) {
    Words words{};
    if (copy_from_guest(words.data(), address, count * sizeof(u32))) return {kernel, CallId::unreadable, {}};
    return widen(kernel, id, words);
}

Request socket_call(const Words& words) {
    using enum CallId;
    constexpr std::array<std::pair<CallId, u8>, 20> calls{
        {{socket, 3},     {bind, 3},    {connect, 3},  {listen, 2},  {accept, 3},   {getsockname, 3}, {getpeername, 3},
         {socketpair, 4}, {sendto, 4},  {recvfrom, 4}, {sendto, 6},  {recvfrom, 6}, {shutdown, 2},    {setsockopt, 5},
         {getsockopt, 5}, {sendmsg, 3}, {recvmsg, 3},  {accept4, 4}, {recvmmsg, 5}, {sendmmsg, 4}}};
    if (words[0] - 1 >= calls.size()) return widen(i686_kernel, socketcall, words);
    const auto [id, count] = calls[words[0] - 1];
    return with_words_at(i686_kernel, id, words[1], count);
}

// It chooses the only layouts that are still in use.
constexpr u32 ipc_64 = 0x100;

Request ipc_call(const Words& words) {
    using enum CallId;
    const auto [call, first, second, third, pointer, fifth] = words;
    const auto make = [](CallId id, const Words& given) { return widen(i686_kernel, id, given); };
    switch (call & 0xffff) {
        case 1: return make(semop, {first, pointer, second});
        case 2: return make(semget, {first, second, third});
        case 3: {
            const std::optional<u32> value = read_guest<u32>(pointer);
            return make(value ? semctl : unreadable, {first, second, third & ~ipc_64, value.value_or(0)});
        }
        case 4: return make(semtimedop, {first, pointer, second, fifth});
        case 11: return make(msgsnd, {first, pointer, second, third});
        case 12: {
            // Version 0 has the message and its type in memory.
            std::array<u32, 2> pair{pointer, fifth};
            const bool is_read = call >> 16 != 0 || copy_from_guest(&pair, pointer, sizeof pair) == 0;
            return make(is_read ? msgrcv : unreadable, {first, pair[0], second, pair[1], third});
        }
        case 13: return make(msgget, {first, second});
        case 14: return make(msgctl, {first, second & ~ipc_64, pointer});
        case 22: return make(shmdt, {pointer});
        case 23: return make(shmget, {first, second, third});
        case 24: return make(shmctl, {first, second & ~ipc_64, pointer});
        default: return make(ipc, words);
    }
}

// fcntl64 has commands of its own for the large lock, and takes the small one too.
Request large_fcntl(Words words) {
    constexpr u32 first_small = 5, first_large = 12, count = 3;
    if (words[1] - first_small < count) return widen(i686_kernel, CallId::fcntl, words);
    if (words[1] - first_large < count) words[1] -= first_large - first_small;
    return widen(i686_large_kernel, CallId::fcntl, words);
}

Request large_call(CallId id, const Words& words) {
    const KernelAbi& kernel = i686_large_kernel;
    switch (id) {
        case CallId::fcntl: return large_fcntl(words);
        case CallId::statfs:
        case CallId::fstatfs: return widen(kernel, id, {words[0], words[2]});
        // The table has two offsets here, of which a 64-bit caller uses one.
        case CallId::preadv2:
        case CallId::pwritev2: {
            Request request = widen(kernel, id, {words[0], words[1], words[2], words[3], words[4]});
            request.arguments[5] = words[5];
            return request;
        }
        default: return widen(kernel, id, words);
    }
}

Request oldest_call(CallId id, Words words) {
    const KernelAbi& kernel = i686_oldest_kernel;
    switch (id) {
        case CallId::mmap: return with_words_at(kernel, id, words[0], 6);
        case CallId::select: return with_words_at(kernel, id, words[0], 5);
        case CallId::fadvise64:
            return widen(i686_large_kernel, id, {words[0], words[1], words[2], words[3], 0, words[4]});
        case CallId::umount2: return widen(kernel, id, {words[0]});
        case CallId::wait4: return widen(kernel, id, {words[0], words[1], words[2]});
        case CallId::rt_sigpending: return widen(kernel, id, {words[0], sizeof(u32)});
        case CallId::rt_sigaction:
        case CallId::rt_sigprocmask: return widen(kernel, id, {words[0], words[1], words[2], sizeof(SignalSet)});
        case CallId::getrlimit:
        case CallId::getgroups:
        case CallId::setgroups: return widen(kernel, id, words);
        default: break;
    }
    // In the rest, every int is an id.
    for (size_t i = 0; i < words.size(); ++i) {
        const u16 short_id = words[i];
        if (call_info(id).parameters[i].kind == ArgumentKind::Int) words[i] = short_id == 0xffff ? ~u32{0} : short_id;
    }
    return widen(kernel, id, words);
}

Request usual_call(u32 number, Words words) {
    const CallId id = i686_kernel.call_with(number);
    if (id == CallId::socketcall) return socket_call(words);
    if (id == CallId::ipc) return ipc_call(words);
    if (id == CallId::semctl) words[2] &= ~ipc_64;
    if (id == CallId::msgctl || id == CallId::shmctl) words[1] &= ~ipc_64;
    const bool has_long_mask = id == CallId::fanotify_mark;
    Request request =
        widen(i686_kernel, id, has_long_mask ? Words{words[0], words[1], words[2], words[4], words[5]} : words);
    request.number = number;
    if (has_long_mask) request.arguments[2] |= u64{words[3]} << 32;
    if (id == CallId::mmap) request.arguments[5] = words[5] * memory::guest_page_size;
    return request;
}

}  // namespace

Request read_gate_call(const guest::x86::State& state) {
    using namespace guest::x86;
    const u32 number = state.gpr[rax];
    Words words{};
    for (size_t i = 0; const Gpr source : {rbx, rcx, rdx, rsi, rdi, rbp}) words[i++] = state.gpr[source];
    // The vDSO's functions leave their arguments on the stack.
    if (call_info(i686_kernel.call_with(number)).is_for_vdso)
        copy_from_guest(words.data(), static_cast<u32>(state.gpr[rsp] + sizeof(u32)), 2 * sizeof(u32));
    if (const CallId id = i686_large_kernel.call_with(number); id != CallId::unknown) return large_call(id, words);
    if (const CallId id = i686_oldest_kernel.call_with(number); id != CallId::unknown) return oldest_call(id, words);
    return usual_call(number, words);
}

}  // namespace transom::os::x86
