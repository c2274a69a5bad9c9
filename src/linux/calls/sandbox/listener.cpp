#include "linux/calls/sandbox/listener.h"

#include <algorithm>

#include "linux/abi/guest_access.h"
#include "linux/signals/sent_faults.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// The number has a mark in its top byte, then the guest's place in all_abis(), and then the guest's own number.
constexpr u32 mark = 0x2a00'0000, mark_bits = 0xff00'0000;
constexpr unsigned number_width = 20;

// The result that stands for SECCOMP_USER_NOTIF_FLAG_CONTINUE, which would have the host make the marked call.
constexpr i64 make_the_call = call_postponed + 1;

constexpr std::array<sock_filter, 5> notifying_filter{{
    BPF_STMT(BPF_LD | BPF_ABS, offsetof(seccomp_data, nr)),
    BPF_STMT(BPF_ALU | BPF_AND | BPF_K, mark_bits),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, mark, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
}};

u32 audit_architecture_of(const Abi* abi) { return abi->traits.kernel.audit_architecture(); }

}  // namespace

std::span<const sock_filter> stand_in_filter(bool has_listener) {
    return has_listener ? std::span<const sock_filter>(notifying_filter) : std::span(notifying_filter).last(1);
}

std::optional<i64> ask_supervisor(Task& task, const seccomp_data& call) {
    const std::vector<const Abi*> abis = all_abis();
    const u32 guest = std::ranges::find(abis, call.arch, audit_architecture_of) - abis.begin();
    // No architecture has a call with a number that does not fit.
    if (!fits_signed(call.nr, number_width)) return -ENOSYS;
    const u32 number = mark | guest << number_width | (call.nr & ((1U << number_width) - 1));
    const i64 result = call_host(task, CallId::unknown, number, std::bit_cast<Arguments>(call.args));
    return result == make_the_call ? std::nullopt : std::optional(result);
}

i64 receive_notification(const Call& call) {
    if (const i64 error = forward(call)) return error;
    const u64 place = call[2] + offsetof(seccomp_notif, data);
    seccomp_data data = read_guest<seccomp_data>(place).value_or(seccomp_data{});
    const std::vector<const Abi*> abis = all_abis();
    const size_t guest = (data.nr & ~mark_bits) >> number_width;
    if ((data.nr & mark_bits) != mark || guest >= abis.size()) return 0;
    data.nr = static_cast<i32>(static_cast<u32>(data.nr) << (32 - number_width)) >> (32 - number_width);
    data.arch = audit_architecture_of(abis[guest]);
    data.instruction_pointer = 0;
    return write_guest(place, data);
}

i64 send_response(const Call& call) {
    std::optional<seccomp_notif_resp> response = read_guest<seccomp_notif_resp>(call[2]);
    if (!response) return forward(call);
    if (response->flags == SECCOMP_USER_NOTIF_FLAG_CONTINUE && response->val == 0 && response->error == 0) {
        response = seccomp_notif_resp{.id = response->id, .val = make_the_call};
    } else if (response->error < 0) {
        response->error =
            -static_cast<i32>(convert_constants(ArgumentKind::Error, -i64{response->error}, call.caller, host::kernel));
    }
    return call.to_host({call[0], call[1], address_of(*response)});
}

}  // namespace transom::os
