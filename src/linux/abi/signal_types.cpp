#include "linux/abi/signal_types.h"

namespace transom::os {
namespace {

// In the order of structures.inc.
constexpr std::array action_fields{&SignalAction::handler, &SignalAction::flags, &SignalAction::restorer,
                                   &SignalAction::mask};

}  // namespace

SignalAction SignalAction::from(const KernelAbi& kernel, const Bytes& bytes) {
    const Layout layout = kernel.layout_of(Structure::Sigaction);
    SignalAction action;
    for (size_t i = 0; i < action_fields.size(); ++i) action.*action_fields[i] = layout.fields[i].read(bytes.data());
    return action;
}

SignalAction::Bytes SignalAction::bytes_for(const KernelAbi& kernel) const {
    const Layout layout = kernel.layout_of(Structure::Sigaction);
    Bytes bytes{};
    for (size_t i = 0; i < action_fields.size(); ++i) layout.fields[i].write(bytes.data(), this->*action_fields[i]);
    return bytes;
}

bool SignalAction::has_restorer(const KernelAbi& kernel) {
    return from(kernel, SignalAction{.restorer = 1}.bytes_for(kernel)).restorer != 0;
}

}  // namespace transom::os
