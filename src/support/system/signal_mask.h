#pragma once

#include <array>
#include <csignal>

#include "support/system/system_call.h"

namespace transom {

// As the host's kernel takes a set of signals. Some have more than 64, which no guest can name.
using KernelSignalSet = std::array<u64, _NSIG / 64>;

// Gives the mask as it was.
inline u64 change_signal_mask(int how, u64 signals) {
    const KernelSignalSet given{signals};
    KernelSignalSet previous{};
    system_call(SYS_rt_sigprocmask, how, &given, &previous, sizeof given);
    return previous[0];
}

}  // namespace transom
