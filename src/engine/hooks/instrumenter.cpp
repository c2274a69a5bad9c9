// In the header, these would make the compiler guess at every call that the guest is an Instrumenter.
#include "engine/hooks/instrumenter.h"

namespace transom::engine {

std::string Instrumenter::name() const { return guest_.name(); }
const ir::StateLayout& Instrumenter::layout() const { return layout_; }

guest::Flow Instrumenter::lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, guest::Mode mode) const {
    return guest_.lift(builder, pc, bytes, mode);
}

std::string Instrumenter::disassemble(u64 pc, std::span<const u8> bytes) const { return guest_.disassemble(pc, bytes); }
guest::Mode Instrumenter::mode(const void* state) const { return guest_.mode(state); }
u16 Instrumenter::float_control(const void* state) const { return guest_.float_control(state); }
void Instrumenter::accrue_float_flags(void* state, u8 flags) const { guest_.accrue_float_flags(state, flags); }

}  // namespace transom::engine
