// The system calls that wait for descriptors, each under a signal mask of its own.
#include "linux/abi/guest_access.h"
#include "linux/calls/signal_calls.h"
#include "support/system/signal_mask.h"

namespace transom::os {

i64 sys_ppoll(const Call& call) { return wait_under_mask(call, call.arguments, call[3]); }

// The last argument points to the mask's address and size.
i64 sys_pselect6(const Call& call) {
    using SizedMask = std::array<u64, 2>;
    const auto [address, size] = call[5] ? read_guest<SizedMask>(call[5]).value_or(SizedMask{}) : SizedMask{};
    const std::optional<SignalSet> given = address ? read_guest<SignalSet>(address) : std::nullopt;
    const KernelSignalSet mask{convert_signal_set(given.value_or(0), call.caller, host::kernel)};
    const SizedMask converted{given ? address_of(mask) : address,
                              convert_constants(ArgumentKind::MaskSize, size, call.caller, host::kernel)};
    Arguments arguments = call.arguments;
    if (address) arguments[5] = address_of(converted);
    return wait_under_mask(call, arguments, converted[0]);
}

i64 sys_epoll_pwait(const Call& call) { return wait_under_mask(call, call.arguments, call[4]); }

}  // namespace transom::os
