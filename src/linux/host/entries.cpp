// The C++ side of each host's entries.S.
#include "linux/host/host.h"

using transom::i64;
using transom::u64;

extern "C" {
i64 transom_windowed_call(const void* attention, u64 number, const u64* arguments, i64 postponed);
i64 transom_clone_and_call(u64 number, const u64* arguments, void (*entry)(void*), void* argument);
[[noreturn]] void transom_leave_stack_and_exit(void* flag, u64 number, int status);
extern const char transom_window_start[], transom_window_end[], transom_window_closed[];
}

namespace transom::os::host {

i64 windowed_call(const std::atomic<bool>& attention, u64 number, const Arguments& arguments) {
    return transom_windowed_call(&attention, number, arguments.data(), call_postponed);
}

// To restart an interrupted call the kernel steps back onto the instruction, which is inside the window too.
void close_window(void* context) {
    const u64 pc = context_pc(context);
    if (pc >= reinterpret_cast<u64>(transom_window_start) && pc < reinterpret_cast<u64>(transom_window_end)) {
        set_context_pc(context, reinterpret_cast<u64>(transom_window_closed));
    }
}

i64 clone_and_call(u64 number, const Arguments& arguments, void (*entry)(void*), void* argument) {
    return transom_clone_and_call(number, arguments.data(), entry, argument);
}

void leave_stack_and_exit(std::atomic<bool>& stack_is_free, u64 number, int status) {
    transom_leave_stack_and_exit(&stack_is_free, number, status);
}

}  // namespace transom::os::host
