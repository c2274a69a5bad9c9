// Many instructions shift, extend or multiply an operand on the way. If an operand was only just made like that, and
// nothing else wants it, its instruction is taken back and merged into its user.
#include "host/aarch64/selector.h"

namespace transom::host::aarch64 {

using ir::Op;

namespace {

// What a ubfm or sbfm does, or an instruction that one could stand for.
struct Extraction {
    Register source;
    BitRun run;
    bool is_signed;  // Copies of its top bit follow the run, as far as the instruction is wide.
    bool is_wide;
};

std::optional<Extraction> extraction_of(u32 word) {
    const bool is_wide = word >> 31;
    const auto source = static_cast<Register>(operand<'n'>(word));
    if (has_form(word, Form::mov) && !is_wide) {
        return Extraction{static_cast<Register>(operand<'m'>(word)), {0, 32, 0}, false, false};
    }
    if (has_form(word, Form::and_immediate)) {
        const u64 mask = decode_pattern(operand<'l'>(word), is_wide);
        if (!std::has_single_bit(mask + 1)) return std::nullopt;
        return Extraction{source, {0, static_cast<unsigned>(std::countr_one(mask)), 0}, false, is_wide};
    }
    const bool is_signed = has_form(word, Form::sbfm_w + is_wide);
    if (!is_signed && !has_form(word, Form::ubfm_w + is_wide)) return std::nullopt;
    const unsigned turn = operand<'g'>(word);
    const unsigned top = operand<'h'>(word);
    const BitRun run = top >= turn ? BitRun{turn, top - turn + 1, 0} : BitRun{0, top + 1, (is_wide ? 64 : 32) - turn};
    return Extraction{source, run, is_signed, is_wide};
}

}  // namespace

// Whether an exit here could want the value: as a slot's, or to compute a slot or the stop's detail.
bool Selector::is_wanted_on_exit(ir::Value value) const {
    const auto needs = [&](const auto& self, ir::Value held) -> bool {
        if (held == value) return true;
        if (held < value || held >= function_->insts.size() || where(held) != Location{}) return false;
        return std::ranges::any_of(definition(held).args, [&](ir::Value arg) { return self(self, arg); });
    };
    const auto is_source_of = [&](ir::Value held) { return needs(needs, held); };
    const ir::Inst& user = definition(allocator_.current());
    return (user.op == Op::stop_if && is_source_of(user.args[2])) ||
           std::ranges::any_of(allocator_.slot_values(), is_source_of);
}

std::optional<Site> Selector::producer_of(ir::Value value, Register reg) const {
    const ir::Inst& user = definition(allocator_.current());
    const Op op = definition(value).op;
    const bool is_simple =
        is_among(op, {Op::shl, Op::shr, Op::sar, Op::sign_extend, Op::zero_extend, Op::bit_and, Op::mul, Op::select});
    if (!is_simple || !allocator_.dies_here(value) || std::ranges::count(user.args, value) != 1) return std::nullopt;
    const std::optional<Site> site = as_.last_writer(reg);
    return site && (is_pure(user.op) || !is_wanted_on_exit(value)) ? site : std::nullopt;
}

// The form takes a shifted register.
bool Selector::merge_operand(Form form, bool is_wide, Register to, Register a, ir::Value value, Register b) {
    const std::optional<Site> site = producer_of(value, b);
    if (!site) return false;
    const u32 word = as_.at(*site);
    const auto replace = [&](Form merged, auto... operands) {
        as_.erase(*site);
        form == Form::cmp ? as_.emit(merged, is_wide, operands...) : as_.emit(merged, is_wide, to, operands...);
        return true;
    };
    const bool sums = form == Form::add || form == Form::sub;
    if (sums && has_form(word, Form::mul) && (word >> 31 || !is_wide)) {
        return replace(form == Form::add ? Form::madd : Form::msub, operand<'n'>(word), operand<'m'>(word), a);
    }
    const std::optional<Extraction> found = extraction_of(word);
    if (!found) return false;
    const auto [source, run, is_signed, was_wide] = *found;
    const unsigned bits = is_wide ? 64 : 32;
    if (run.low == 0 && run.position + run.width >= bits && run.position < bits) {
        return replace(form, a, source, Shift::Left, run.position);
    }
    if (run.position == 0 && run.low + run.width == bits) {
        return replace(form, a, source, is_signed ? Shift::RightSigned : Shift::Right, run.low);
    }
    const bool extends = run.low == 0 && run.position <= 4 && (run.width == 8 || run.width == 16 || run.width == 32);
    if (!extends || (!sums && form != Form::cmp) || a == zero || (is_signed && is_wide && !was_wide)) return false;
    return replace(form == Form::add   ? Form::add_extended
                   : form == Form::sub ? Form::sub_extended
                                       : Form::cmp_extended,
                   a, source, extension(run.width, is_signed), run.position);
}

bool Selector::merge_either(const ir::Inst& inst, Form form, Register to, Register a, Register b) {
    const bool is_wide = inst.type == ir::Type::I64;
    return merge_operand(form, is_wide, to, a, inst.args[1], b) ||
           (has(inst.op, ir::Commutes) && merge_operand(form, is_wide, to, b, inst.args[0], a));
}

bool Selector::merge_bits(const ir::Inst& inst, Register to, Register a, BitRun taken) {
    const std::optional<Site> site = producer_of(inst.args[0], a);
    if (!site) return false;
    const u32 word = as_.at(*site);
    // Nothing has changed the flags if it is the last instruction.
    if (has_form(word, Form::csel) && *site + instruction_size == as_.offset() && taken.low + taken.position == 0 &&
        taken.width == 32) {
        as_.erase(*site);
        as_.emit(Form::csel, w, to, operand<'n'>(word), operand<'m'>(word), operand<'c'>(word));
        return true;
    }
    const std::optional<Extraction> found = extraction_of(word);
    if (!found) return false;
    const BitRun made = found->run;
    const unsigned start = std::max(made.position, taken.low);
    const unsigned end = std::min(made.position + made.width, taken.low + taken.width);
    if (start >= end || (found->is_signed && end < taken.low + taken.width)) return false;
    const unsigned low = made.low + start - made.position;
    const unsigned position = taken.position + start - taken.low;
    if (low != 0 && position != 0) return false;
    as_.erase(*site);
    as_.emit(Form::ubfm_x, to, found->source, (low - position) % 64, low + end - start - 1);
    return true;
}

}  // namespace transom::host::aarch64
