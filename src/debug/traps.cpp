#include "debug/traps.h"

#include <algorithm>

#include "engine/engine.h"

namespace transom::debug {

using ir::Value;

Traps::Traps(const guest::Guest& guest) : Instrumenter(guest) { layout_.size += sizeof(u64); }

void Traps::install(const TrapSet& wanted, engine::Engine& engine) {
    std::vector<u64> changed;
    std::ranges::set_symmetric_difference(wanted.breakpoints, installed_.breakpoints, std::back_inserter(changed));
    if (wanted.watchpoints != installed_.watchpoints) engine.forget_code(0, ~u64{0});
    for (const u64 address : changed) {
        if (address != ~u64{0}) engine.forget_code(address, address + 1);
    }
    installed_ = wanted;
}

guest::Flow Traps::lift_block(ir::Builder& builder, u64 pc, std::span<const u8> bytes, guest::Mode mode,
                              const memory::CodePage& /*page*/, Extent extent) {
    if (extent != Extent::Retry && installed_.breakpoints.contains(pc)) {
        return {.kind = guest::Flow::Kind::StopAt, .length = 1, .reason = ir::StopReason::Tool};
    }
    if (installed_.watchpoints.empty()) return guest_.lift(builder, pc, bytes, mode);
    check_watchpoints(builder, pc, bytes, mode);
    std::vector<engine::AccessFinder::Access> one_by_one;
    builder.show_accesses_in(&one_by_one);
    const guest::Flow flow = guest_.lift(builder, pc, bytes, mode);
    builder.show_accesses_in(nullptr);
    return flow;
}

void Traps::check_watchpoints(ir::Builder& ir, u64 pc, std::span<const u8> bytes, guest::Mode mode) {
    // Not a member, which a task that is killed in here would leave half changed.
    engine::WatchChecker checker(guest_);
    for (u64 detail = 0; const Value is_hit : checker.build_hits(ir, installed_.watchpoints, pc, bytes, mode)) {
        const Value is_passing = ir.load_state(ir::Type::I64, 1, guest_.layout().size);
        ir.stop_if(ir.and_not(is_hit, is_passing), ir::StopReason::Tool, ++detail);
    }
}

}  // namespace transom::debug
