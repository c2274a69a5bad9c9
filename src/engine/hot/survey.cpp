#include "engine/hot/survey.h"

#include "support/access/guarded_access.h"

namespace transom::engine {

using Kind = guest::Flow::Kind;
using ir::Op;

namespace {

bool is_cheap(const ir::Inst& inst) {
    const bool is_plain = !does_work(inst.op) || is_in(inst.op, ir::Family::Integer);
    return is_plain && is_integer(inst.type) && !has(inst.op, ir::Divides);
}

}  // namespace

void Survey::start(const ir::StateLayout& layout, u64 pc, guest::Mode mode) {
    reader_.start(pc, mode, CodeReader::Purpose::Compiling);
    ir_.start_function(layout, pc);
    looked_at_.clear();
    index_.clear();
}

void Survey::start_path(u64 pc) {
    path_.clear();
    start_block(pc);
}

void Survey::start_block(u64 pc) {
    ir_.start_function(*scratch_.layout, scratch_.pc);
    ir_.start_block(pc);
}

Survey::Summary Survey::summarize(u64 pc, guest::Context context) {
    // Whether an instruction reads the flags may depend on a register, and another path may bring another value.
    const bool stands_alone = !scratch_.layout->ephemeral.empty();
    if (stands_alone) start_block(pc);
    const size_t first = scratch_.insts.size();
    ir_.take_touched();
    const Step step = lift(pc, context);
    const ir::Builder::Touched touched = ir_.take_touched();
    Summary summary{.pc = pc,
                    .target = step.target,
                    .context = context,
                    .next_context = step.next_context,
                    .target_context = step.target_context,
                    .written = touched.written,
                    .unboxed = touched.unboxed,
                    .kind = step.kind,
                    .length = step.length,
                    .is_prelude = step.is_prelude,
                    .is_direct = step.is_direct,
                    .is_cheap = step.kind == Kind::Next || (step.kind == Kind::Jump && step.is_direct),
                    .flags = fate_of_flags(step, touched)};
    summary.is_cheap &= !reader_.met_volatile_code() && !step.is_prelude;
    const ir::SlotForms& forms = scratch_.layout->forms;
    for (const ir::Inst& inst : std::span(scratch_.insts).subspan(first)) {
        summary.is_cheap &= is_cheap(inst);
        summary.may_stop |= inst.may_stop();
        if (inst.reaches_slots()) summary.flags = Fate::Unknown;
        const ir::Inst& last_step = scratch_[inst.args[0]];
        const bool can_wait = !is_vector(inst.type) || ir_.host().scalars_in_vectors;
        if (inst.op == Op::set && can_wait && (last_step.is(forms.box) || last_step.is(forms.finish))) {
            summary.shaped.add(inst.slot());
        }
    }
    const bool is_indirect = (step.kind == Kind::Jump || step.kind == Kind::Call) && !step.is_direct;
    if (is_indirect) {
        const std::optional<u64> target = stands_alone ? predict_from_whole_stub(pc, context) : predicted_target(step);
        summary.target = target.value_or(summary.target);
        summary.is_predicted = target.has_value();
    }
    path_.push_back({pc, context});
    return summary;
}

std::optional<u64> Survey::predict_from_whole_stub(u64 pc, guest::Context context) {
    constexpr size_t longest_stub = 4;
    start_block(pc);
    for (const Key& before : std::span(path_).last(std::min(path_.size(), longest_stub - 1))) {
        lift(before.pc, before.context);
    }
    return predicted_target(lift(pc, context));
}

// What the variable holds now, if the jump goes through one as a PLT stub does.
std::optional<u64> Survey::predicted_target(const Step& step) {
    const ir::Inst& load = scratch_[step.value];
    if (load.op != Op::load || load.args[1]) return std::nullopt;
    if (load.args[0] && !scratch_.is_code_address(load.args[0])) return std::nullopt;
    u64 target = 0;
    const u64 variable = scratch_[load.args[0]].immediate + load.immediate;
    if (!try_copy(&target, reinterpret_cast<const void*>(variable), load.access().size)) return std::nullopt;
    return can_predict(step.pc, target) ? std::optional(target) : std::nullopt;
}

bool Survey::can_predict(u64 pc, u64 target) {
    const memory::CodePage here = reader_.page(pc);
    const bool is_plausible = here.file && is_in_reach(target) && !(target & scratch_.layout->ignored_pc_bits);
    return is_plausible && reader_.page(target).file_base == here.file_base;
}

Survey::Fate Survey::fate_of_flags(const Step& step, const ir::Builder::Touched& touched) {
    const ir::SlotSet flags = scratch_.layout->ephemeral;
    if (flags.empty() || step.kind > Kind::Return) return Fate::Unknown;
    if (!(touched.read & flags).empty()) return Fate::Read;
    // Only code that was never writable is sure to stay as it is now.
    if (!reader_.page(step.pc).file || !reader_.page(step.pc + step.length - 1).file) return Fate::Unknown;
    return (flags - touched.written).empty() ? Fate::Overwritten : Fate::Kept;
}

const Survey::Summary& Survey::look_at(u64 pc, guest::Context context) {
    u32& number = index_[{pc, context}];
    if (number == 0) {
        path_.clear();
        looked_at_.push_back(summarize(pc, context));
        number = looked_at_.size();
    }
    return looked_at_[number - 1];
}

}  // namespace transom::engine
