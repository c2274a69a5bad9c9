#include "guest/riscv64/vector/lifter.h"

#include "guest/riscv64/vector/inline_lifter.h"
#include "guest/riscv64/vector/machine.h"

namespace transom::guest::riscv64 {
namespace {

// Whether its accesses are not one run of bytes whose size vl gives.
bool is_scattered(const VectorInstruction& vector) {
    return vector.uses_v0 || is_one_of(vector.shape, {Shape::Strided, Shape::Indexed, Shape::UpToFault});
}

}  // namespace

void VectorLifter::lift(VectorInstruction vector) {
    vector.destination = instruction_.rd;
    vector.first = instruction_.rs2;
    vector.second = instruction_.rs1;
    vector.fields = instruction_.rs3 + 1;
    vector.uses_v0 = instruction_.is_masked;
    const bool uses_floats = vector.reads_floats() || vector.gives_floats();
    if (uses_floats && request_.modes.rounding == RoundingMode::Reserved)
        return stop_at(StopReason::IllegalInstruction);
    if (refuses()) return;

    go_on_with(facts_);
    const bool may_be_inline = request_.context && !facts_.needs_helper &&
                               !(uses_floats && request_.modes.rounding == RoundingMode::NearestAway);
    if (!may_be_inline || !(asks_about_state(vector) || lifts_inline(vector))) call_helper(vector);
}

// The cold tier goes straight on where the condition is false, so that should be the usual case.
void VectorLifter::ask(Value condition, VectorFacts if_true, VectorFacts if_false) {
    flow_.kind = Flow::Kind::Branch;
    flow_.is_prelude = true;
    flow_.value = condition;
    flow_.target = request_.pc;
    flow_.target_context = if_true.context();
    flow_.next_context = if_false.context();
}

bool VectorLifter::asks_about_state(const VectorInstruction& vector) {
    if (vector.shape == Shape::WholeAccess) return asks_about_type(VectorFacts::starts_at_zero);
    if (vector.shape == Shape::WholeMove) return asks_about_type(VectorFacts::type_is_legal);
    if (asks_about_type(VectorFacts::type_is_known)) return true;
    return asks_about_length() || (vector.rounds_fixed() && asks_about_rounding());
}

bool VectorLifter::asks_about_length() {
    if (facts_.known_length()) return false;
    const VectorType type{static_cast<u8>(facts_.type)};
    const KnownLength guess = guessed_length(type);
    VectorFacts if_right = facts_.lasting();
    if_right.set_length(guess);
    if (is_last_guess(guess, type)) {
        go_on_with(facts_ = if_right);
        return false;
    }
    test_guess(length(), guess, if_right);
    return true;
}

bool VectorLifter::asks_about_type(unsigned wanted_stage) {
    if (facts_.stage >= wanted_stage) return false;
    VectorFacts if_clear = facts_;
    VectorFacts if_set = facts_;
    ++if_clear.stage;
    u64 bits =
        facts_.stage == 0 ? ~low_mask(VectorConfiguration::start_shift) : 1 << VectorConfiguration::illegal_shift;
    if (facts_.stage < VectorFacts::type_is_legal) {
        if_set.needs_helper = 1;
    } else {
        const unsigned bit = 1 << (facts_.stage - VectorFacts::type_is_legal);
        bits = bit << VectorConfiguration::type_shift;
        ++if_set.stage;
        if_set.type |= bit;
    }
    ask(ir_.compare(Condition::AnyBits, configuration(), bits), if_set, if_clear);
    return true;
}

bool VectorLifter::asks_about_rounding() {
    if (facts_.rounding_bits_known == 2) return false;
    const unsigned bit = 1 << facts_.rounding_bits_known;
    VectorFacts if_clear = facts_;
    ++if_clear.rounding_bits_known;
    VectorFacts if_set = if_clear;
    if_set.rounding |= bit;
    ask(ir_.compare(Condition::AnyBits, ir_.load_state(Type::I64, 1, offsetof(State, vector.rounding)), bit), if_set,
        if_clear);
    return true;
}

// First the most, then half and a quarter of it, which code that was written for the shortest vectors asks for, and
// none. Then a length within one of the IR's vectors: compilers copy short strings through groups of eight registers.
KnownLength VectorLifter::guessed_length(VectorType type) const {
    const unsigned most = type.most_elements(register_size());
    const unsigned fractions = std::min<unsigned>(3, std::bit_width(most));
    const unsigned guesses = facts_.wrong_guesses;
    if (guesses <= fractions) return {guesses < fractions ? most >> guesses : 0, true};
    return {guesses == fractions + 1 ? std::min(most, widest_vector / type.element_size()) : most, false};
}

bool VectorLifter::is_last_guess(KnownLength guess, VectorType type) const {
    return !guess.is_exact && guess.count == type.most_elements(register_size());
}

void VectorLifter::test_guess(Value length, KnownLength guess, VectorFacts if_right) {
    VectorFacts if_wrong = facts_;
    ++if_wrong.wrong_guesses;
    const Condition differs = facts_.wrong_guesses == 0 ? Condition::Below : Condition::NotEqual;
    ask(ir_.compare(guess.is_exact ? differs : Condition::AboveEqual, length, guess.count), if_wrong, if_right);
}

bool VectorLifter::lifts_inline(const VectorInstruction& vector) {
    const bool is_whole = is_one_of(vector.shape, {Shape::WholeAccess, Shape::WholeMove});
    const VectorType type{static_cast<u8>(is_whole ? 0 : facts_.type)};
    const std::optional<VectorOperands> operands = operands_of(vector, type, VectorUnit::of(request_.processor));
    if (!operands) return false;
    InlineLifter lifter(request_, flow_, vector, *operands, facts_);
    if (!lifter.can_lift()) return false;
    // Reading more than is wanted is quickest, and safe while that stays within a page.
    if (const unsigned size = lifter.size_read_in_excess(); size != 0 && !facts_.is_cleared) {
        VectorFacts if_crossing = facts_;
        VectorFacts if_within = facts_;
        if_crossing.needs_helper = if_within.is_cleared = 1;
        ask(ir_.compare(Condition::Above, ir_.bit_and(rs1(), page_size - 1), page_size - size), if_crossing, if_within);
    } else {
        lifter.lift();
    }
    return true;
}

// Without a context, a scattered access is a branch to itself, so that a tool can watch it one element at a time.
void VectorLifter::call_helper(const VectorInstruction& vector) {
    const bool accesses = follows(vector.shape, Accesses);
    const bool repeats = accesses && !request_.context && is_scattered(vector);
    VectorUnit unit = VectorUnit::of(request_.processor);
    unit.goes_by_element = repeats && ir_.shows_accesses();
    if (accesses && ir_.shows_accesses()) repeats ? show_element(vector) : show_run(vector);

    Operand scalar = imm();
    if (vector.source == Source::Integer) scalar = rs1();
    if (vector.source == Source::FloatRegister)
        scalar = ir_.emit(Op::bits_of, Type::F64, {float_register(instruction_.rs1, Type::F64)});
    const Operand stride = vector.shape == Shape::Strided ? Operand(rs2()) : 0;
    const Value outcome =
        ir_.call_helper(vector_helper, {std::bit_cast<u64>(vector), std::bit_cast<u64>(unit), scalar, stride});
    const auto was = [&](VectorOutcome which) {
        return ir_.compare(Condition::Equal, outcome, static_cast<u8>(which));
    };
    ir_.stop_if(was(VectorOutcome::Illegal), StopReason::IllegalInstruction);
    if (accesses) ir_.stop_if(was(VectorOutcome::Faulted), StopReason::MemoryFault);

    if (vector.shape == Shape::UpToFault) {
        facts_.length = VectorFacts::unknown_length;
        go_on_with(facts_);
    }
    if (!repeats) return;
    flow_.kind = Flow::Kind::Branch;
    flow_.value = was(VectorOutcome::Unfinished);
    flow_.target = request_.pc;
}

}  // namespace transom::guest::riscv64
