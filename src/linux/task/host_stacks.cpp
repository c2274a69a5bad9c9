#include "linux/task/host_stacks.h"

#include <ucontext.h>

#include <new>

#include "linux/abi/signal_types.h"
#include "support/system/guard_page.h"
#include "support/system/system_call.h"

namespace transom::os {

HostStacks* HostStacks::create(Task& owner) {
    const u64 page = host_page_size();
    Pages pages(page + stack_size + signal_stack_size + page);
    if (!pages || !guard_first_page(pages)) return nullptr;
    void* place = reinterpret_cast<void*>(pages.end() - page);
    return new (place) HostStacks(std::move(pages), owner);
}

void HostStacks::destroy() { const Pages unmapped = std::move(pages_); }

Task& HostStacks::owner_of(const void* signal_context) {
    const stack_t& stack = static_cast<const ucontext_t*>(signal_context)->uc_stack;
    return reinterpret_cast<HostStacks*>(static_cast<u8*>(stack.ss_sp) + stack.ss_size)->owner_;
}

void HostStacks::use_for_signals() const {
    const stack_t stack = SignalStack{.base = stack_top(), .flags = 0, .size = signal_stack_size}.for_host();
    system_call(SYS_sigaltstack, &stack, nullptr);
}

}  // namespace transom::os
