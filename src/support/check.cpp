#include "support/check.h"

#include <csignal>

#include "support/report.h"
#include "support/system/signal_mask.h"
#include "support/system/system_call.h"

namespace transom {

void internal_error(std::string_view message) {
    report("transom: internal error: ");
    report(message);
    report("\n");

    // Like abort(), which needs thread-local state. The guest may have caught or blocked the signal.
    const std::array<u64, 4> default_action{};
    system_call(SYS_rt_sigaction, SIGABRT, default_action.data(), nullptr, sizeof(KernelSignalSet));
    change_signal_mask(SIG_UNBLOCK, u64{1} << (SIGABRT - 1));
    system_call(SYS_tgkill, system_call(SYS_getpid), system_call(SYS_gettid), SIGABRT);
    for (;;) system_call(SYS_exit_group, 128 + SIGABRT);
}

}  // namespace transom
