#include "ir/passes/liveness.h"

#include <algorithm>

namespace transom::ir {
namespace {

// An exit that is taken less often than this puts slots in their places by itself, out of line. That costs it a jump,
// and spares the other way the stores.
constexpr float worth_persisting = 0.45F;

SlotSet overwritten_on_entry(const Function& function, const Block& block) {
    SlotSet overwritten = block.dead;
    SlotSet read;
    for (u32 i = block.begin; i < block.end; ++i) {
        const Inst& inst = function[i];
        if (inst.may_stop() || inst.reaches_slots() || has(inst.op, HasEdge)) break;
        if (inst.op == Op::get) read.add(inst.slot());
        if (inst.op == Op::set && !read.contains(inst.slot())) overwritten.add(inst.slot());
    }
    return overwritten;
}

// Walks one block backwards.
class BlockScan {
public:
    BlockScan(Function& function, Liveness& liveness, BlockId id, u8 max_deferral_depth)
        : function_(function),
          liveness_(liveness),
          insts_(function.insts.data()),
          values_(liveness.values.data()),
          entries_(liveness.entries.data() + id * liveness.slot_count),
          block_(function.blocks[id]),
          slots_(SlotSet::below(liveness.slot_count)),
          max_deferral_depth_(max_deferral_depth) {}

    void run() {
        const u32 begin = block_.begin, last = block_.end - 1;
        // The block's last instruction observes nearly every slot.
        const Inst& ending = insts_[last];
        observed_ = ending.op == Op::jump               ? liveness_.observed_by(function_.edge_of(ending))
                    : is_in(ending.op, Family::Control) ? SlotSet::all()
                                                        : SlotSet();
        std::fill_n(entries_, liveness_.slot_count, EntryUsage{.end = last});
        for (const Slot slot : slots_ - observed_) entries_[slot].end = 0;
        for (u32 i = last + 1; i-- > begin;) {
            Inst& inst = insts_[i];
            Usage& usage = values_[i];
            if (inst.op == Op::set) {
                visit_set(i, inst);
            } else if (inst.op != Op::get && !is_in(inst.op, Family::Nothing, Family::Literal)) {
                visit_operation(i, inst, usage);
            } else if (inst.op == Op::get && usage.end != 0) {
                visit_get(i, inst.slot(), usage);
            } else {
                inst.op = usage.end == 0 ? Op::nop : inst.op;
            }
            usage.next_exit = next_exit_;
        }
    }

private:
    void observe(u32 position, SlotSet slots, bool likely) {
        for (const Slot slot : (slots & slots_) - observed_) entries_[slot].end = position;
        observed_ = observed_ | slots;
        if (likely) {
            persistent_ = persistent_ | slots;
            if (!is_branch(insts_[position].op)) inevitable_ = inevitable_ | slots;
            next_exit_ = position;
        }
    }

    void visit_set(u32 position, Inst& set) {
        const Slot slot = set.slot();
        if (!observed_.contains(slot)) {
            set = {};
            return;
        }
        Usage& usage = values_[set.args[0]];
        usage.end = std::max(usage.end, entries_[slot].end);
        // The side exits of a loop that keeps its vectors whole are the place to split them.
        const bool splits = insts_[set.args[0]].op == Op::vupper;
        const bool persists = (splits ? inevitable_ : persistent_).contains(slot);
        const bool is_ephemeral = function_.layout->ephemeral.contains(slot);
        if (!is_ephemeral && (persists || !usage.persists)) usage.destination = position;
        usage.persists |= persists;
        values_[position].persists = persists;
        observed_.remove(slot);
        persistent_.remove(slot);
        inevitable_.remove(slot);
        entries_[slot].end = 0;
    }

    void visit_get(u32 position, Slot slot, Usage& usage) {
        usage.end = std::max(usage.end, entries_[slot].end);
        entries_[slot].first_use = usage.first_use;
        entries_[slot].end = observed_.contains(slot) ? entries_[slot].end : position;
        observed_.add(slot);
    }

    void visit_operation(u32 position, Inst& inst, Usage& usage) {
        const Op op = inst.op;
        if (has(op, Effect)) {
            if ((has(op, EndsBlock) && op != Op::stop) || op == Op::pass) usage.destination = position;
            use_operands(position, inst, usage, false);
            visit_effect(position, inst);
        } else if (usage.end == 0) {
            inst = {};
        } else if (usage.first_use == never && can_defer(op, usage)) {
            usage.deferred = true;
            use_operands(position, inst, usage, true);
        } else {
            use_operands(position, inst, usage, false);
        }
    }

    bool can_defer(Op op, const Usage& usage) const {
        const bool can_wait = is_pure(op) || (op == Op::frelation && usage.end < next_float_change_);
        return can_wait && does_work(op) && !usage.persists && usage.deferral_depth < max_deferral_depth_;
    }

    void visit_effect(u32 position, const Inst& inst) {
        if (is_branch(inst.op) || inst.op == Op::jump) {
            const Edge& edge = function_.edge_of(inst);
            observe(position, liveness_.observed_by(edge), inst.op == Op::jump || edge.probability >= worth_persisting);
        } else if (has(inst.op, EndsBlock) && is_in(inst.op, Family::Control)) {
            observe(position, SlotSet::all(), true);
        } else if (inst.reaches_slots()) {
            observed_ = persistent_ = inevitable_ = {};
            observe(position, SlotSet::all(), true);
        } else if (inst.may_stop()) {
            observe(position, SlotSet::all(), false);
        } else if (changes_float_environment(inst.op)) {
            next_float_change_ = position;
        }
    }

    [[gnu::always_inline]] void use_operands(u32 position, const Inst& inst, Usage& usage, bool is_deferred) {
        const u32 needed_until = is_deferred ? usage.end : position;
        const auto [a, b, c, d] = inst.args;
        usage.next_uses = {values_[a].first_use, values_[b].first_use, values_[c].first_use, values_[d].first_use};
        if (usage.destination && a && (values_[a].last_operand_use | values_[a].destination) == 0 &&
            insts_[a].gives_float() == inst.gives_float()) {
            values_[a].destination = usage.destination;
        }
        // The extension that split_extensions has made needs the slot's register while its operand is still in use.
        if (inst.op == Op::zero_extend && inst.options == 32 && insts_[a].type == Type::I32 && !is_deferred &&
            values_[a].last_operand_use != 0 && !values_[a].persists) {
            values_[a].destination = 0;
        }
        const auto use = [&](Value arg, bool only_if_observed) {
            if (!arg) return;
            Usage& operand = values_[arg];
            operand.end = std::max(operand.end, needed_until);
            operand.last_operand_use = std::max(operand.last_operand_use, needed_until);
            if (only_if_observed) {
                operand.deferral_depth = std::max<u8>(operand.deferral_depth, usage.deferral_depth + 1);
            } else {
                operand.first_use = position;
            }
        };
        use(a, is_deferred);
        use(b, is_deferred);
        use(c, is_deferred || inst.op == Op::stop_if);
        use(d, is_deferred);
    }

    Function& function_;
    Liveness& liveness_;
    // Through the vectors, each store of a byte would make the compiler load these again.
    Inst* const insts_;
    Usage* const values_;
    EntryUsage* const entries_;
    const Block& block_;
    const SlotSet slots_;
    const u8 max_deferral_depth_;
    SlotSet observed_;    // Before their next set.
    SlotSet persistent_;  // Likewise, by a likely exit.
    SlotSet inevitable_;  // Likewise, by one that is not a side exit.
    u32 next_exit_ = 0;
    u32 next_float_change_ = never;
};

}  // namespace

void analyze_liveness(Function& function, Liveness& liveness, u8 max_deferral_depth) {
    static constexpr Usage unused;  // Copying a temporary that was only just put together would stall the processor.
    liveness.values.assign(function.insts.size(), unused);
    liveness.slot_count = function.slot_count();
    liveness.entries.resize(std::max(liveness.entries.size(), function.blocks.size() * liveness.slot_count));
    liveness.overwritten.clear();
    for (const Block& block : function.blocks) liveness.overwritten.push_back(overwritten_on_entry(function, block));
    for (BlockId id = 0; id < function.blocks.size(); ++id) BlockScan(function, liveness, id, max_deferral_depth).run();
}

}  // namespace transom::ir
