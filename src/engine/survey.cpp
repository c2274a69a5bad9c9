#include "engine/survey.h"

namespace transom::engine {

using Kind = guest::Flow::Kind;
using ir::Op;

namespace {

bool is_cheap(const ir::Inst& inst) {
    const bool divides = inst.op >= Op::div_signed && inst.op <= Op::div_wide;
    return inst.op <= Op::select && is_integer(inst.type) && !divides;
}

}  // namespace

void Survey::start(const ir::StateLayout& layout, u64 pc, guest::Mode mode) {
    reader_.start(pc, mode);
    ir_.start_function(layout, pc);
    looked_at_.clear();
    index_.clear();
}

void Survey::start_path(u64 pc) {
    ir_.start_function(*scratch_.layout, scratch_.pc);
    ir_.start_block(pc);
}

Survey::Summary Survey::summarize(u64 pc) {
    // Whether an instruction reads the flags may depend on a register, and another path may bring another value.
    if (!scratch_.layout->ephemeral.empty()) start_path(pc);
    const size_t first = scratch_.insts.size();
    ir_.take_touched();
    const Step step = lift(pc);
    const ir::Builder::Touched touched = ir_.take_touched();
    Summary summary{.pc = pc,
                    .target = step.target,
                    .written = touched.written,
                    .singles = touched.singles,
                    .kind = step.kind,
                    .length = step.length,
                    .is_direct = step.is_direct,
                    .is_cheap = step.kind == Kind::Next || (step.kind == Kind::Jump && step.is_direct),
                    .flags = fate_of_flags(step, touched)};
    summary.is_cheap &= !reader_.met_volatile_code();
    for (const ir::Inst& inst : std::span(scratch_.insts).subspan(first)) {
        summary.is_cheap &= is_cheap(inst);
        summary.may_stop |= inst.may_stop();
        if (inst.reaches_slots()) summary.flags = Fate::Unknown;
        const Op last_step = scratch_[inst.args[0]].op;
        if (inst.op == Op::set && (last_step == Op::nan_box || last_step == Op::canonicalize)) {
            summary.shaped.add(inst.slot());
        }
    }
    return summary;
}

Survey::Fate Survey::fate_of_flags(const Step& step, const ir::Builder::Touched& touched) {
    const ir::SlotSet flags = scratch_.layout->ephemeral;
    if (flags.empty() || step.kind > Kind::Return) return Fate::Unknown;
    if (!(touched.read & flags).empty()) return Fate::Read;
    // Only code that was never writable is sure to stay as it is now.
    if (!reader_.page(step.pc).file || !reader_.page(step.next() - 1).file) return Fate::Unknown;
    return (flags - touched.written).empty() ? Fate::Overwritten : Fate::Kept;
}

const Survey::Summary& Survey::look_at(u64 pc) {
    u32& number = index_[pc];
    if (number == 0) {
        looked_at_.push_back(summarize(pc));
        number = looked_at_.size();
    }
    return looked_at_[number - 1];
}

}  // namespace transom::engine
