#include "linux/abi/signal_types.h"

#include <cstring>

#include "linux/abi/conversion.h"

namespace transom::os {
namespace {

// In the order of structures.inc.
constexpr std::array action_fields{&SignalAction::handler, &SignalAction::flags, &SignalAction::restorer,
                                   &SignalAction::mask};

SignalAction converted(SignalAction action, const KernelAbi& from, const KernelAbi& to) {
    action.flags = convert_constants(ArgumentKind::ActionFlags, action.flags, from, to);
    action.mask = convert_signal_set(action.mask, from, to);
    return action;
}

}  // namespace

SignalAction SignalAction::from(const KernelAbi& kernel, const Bytes& bytes) {
    const Layout layout = kernel.layout_of(Structure::Sigaction);
    SignalAction action;
    for (size_t i = 0; i < action_fields.size(); ++i) action.*action_fields[i] = layout.fields[i].read(bytes.data());
    return converted(action, kernel, host::kernel);
}

SignalAction::Bytes SignalAction::bytes_for(const KernelAbi& kernel) const {
    const Layout layout = kernel.layout_of(Structure::Sigaction);
    const SignalAction action = converted(*this, host::kernel, kernel);
    Bytes bytes{};
    for (size_t i = 0; i < action_fields.size(); ++i) layout.fields[i].write(bytes.data(), action.*action_fields[i]);
    return bytes;
}

bool SignalAction::has_restorer(const KernelAbi& kernel) {
    return from(kernel, SignalAction{.restorer = 1}.bytes_for(kernel)).restorer != 0;
}

SignalStack SignalStack::from_host(const stack_t& stack) {
    return {
        .base = reinterpret_cast<u64>(stack.ss_sp), .flags = static_cast<u32>(stack.ss_flags), .size = stack.ss_size};
}

stack_t SignalStack::for_host() const {
    stack_t stack;
    std::memset(&stack, 0, sizeof stack);
    stack.ss_sp = reinterpret_cast<void*>(base);
    stack.ss_flags = static_cast<int>(flags);
    stack.ss_size = size;
    return stack;
}

SignalInfo SignalInfo::from_host(const siginfo_t& info) {
    SignalInfo generic;
    convert(Structure::Siginfo, host::kernel, reinterpret_cast<const u8*>(&info), generic_kernel,
            reinterpret_cast<u8*>(&generic));
    return generic;
}

}  // namespace transom::os
