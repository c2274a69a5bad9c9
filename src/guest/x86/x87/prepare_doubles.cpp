// The preludes that find out whether the x87's stack is in doubles and how deep it is, and that move it there and back.
#include "guest/x86/vector/mxcsr.h"
#include "guest/x86/x87/lift_x87.h"
#include "guest/x86/x87/x87_doubles.h"
#include "guest/x86/x87/x87_words.h"

namespace transom::guest::x86::x87 {
namespace {

using ir::Condition;
using ir::Helper;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr unsigned stack_size = 8;

u64 try_doubles(void* opaque, u64 float_flags, u64, u64, u64) {
    auto& state = *static_cast<State*>(opaque);
    if (state.x87_doubles.refusals > 0) {
        --state.x87_doubles.refusals;
    } else if (suits_doubles(state)) {
        state.mxcsr |= mxcsr_flags_of(float_flags);
        move_to_doubles(state);
    }
    return 0;
}

u64 leave_doubles(void* state, u64, u64, u64, u64) {
    take_from_doubles(*static_cast<State*>(state));
    return 0;
}

constexpr Helper try_doubles_helper{"try_doubles", try_doubles, Helper::Reach::Slots};
constexpr Helper leave_doubles_helper{"leave_doubles", leave_doubles, Helper::Reach::Slots};

// What a command asks of a stack of doubles.
struct Demand {
    unsigned least_depth = 0;
    bool pushes = false;
    bool rounds = false;  // So it needs an X87Setting.
};

std::optional<Demand> demand_of(Command command) {
    using enum Operation;
    if (command.size > sizeof(u64)) return std::nullopt;
    const unsigned deepest = std::max(command.source, command.destination) + 1;
    switch (command.operation) {
        case Load: return Demand{.least_depth = command.data == Data::None ? deepest : 0, .pushes = true};
        case LoadConstant:
            if (command.source != constant_one && command.source != constant_zero) return std::nullopt;
            return Demand{.pushes = true};
        case Store: {
            const bool is_exact =
                command.data == Data::None || (command.data == Data::Float && command.size == sizeof(u64));
            return Demand{.least_depth = deepest, .rounds = !is_exact};
        }
        case StoreTruncated:
        case Exchange:
        case MoveIf:
        case Compare:
        case CompareQuietly:
        case Relate:
        case RelateQuietly: return Demand{.least_depth = deepest};
        case Negate:
        case Absolute:
        case CompareWithZero: return Demand{.least_depth = 1};
        case SquareRoot: return Demand{.least_depth = 1, .rounds = true};
        case Free:
            if (command.source != 0 || command.pops == 0) return std::nullopt;
            return Demand{.least_depth = 1};
        default:
            if (!is_arithmetic(command.operation)) return std::nullopt;
            return Demand{.least_depth = deepest, .rounds = true};
    }
}

Value control_word(Lifter& lifter) { return lifter.ir.load_state(Type::I64, 2, offsetof(State, x87.control)); }

Value is_alone(ir::Builder& ir) {
    const Value place = ir.load_state(Type::I64, sizeof(X87Place), offsetof(State, x87.place));
    return ir.compare(Condition::Equal, place, static_cast<u8>(X87Place::DoublesAlone));
}

// Only then does the task enter the mode, so that no other pays for it.
void want_doubles_if_narrow(Lifter& lifter) {
    const Value is_narrow = lifter.ir.compare(Condition::NoBits, control_word(lifter), control::full_precision);
    lifter.ir.store_state(Type::I64, 1, offsetof(State, x87_doubles.is_wanted), is_narrow);
    lifter.ir.stop_if(is_narrow, ir::StopReason::Redispatch);
    lifter.facts.x87 = X87Fact::StaysInState;
}

void ask_whether_in_doubles(Lifter& lifter, X87Fact otherwise) {
    lifter.facts.x87 = otherwise;
    lifter.start_over_if(lifter.ir.compare(Condition::Equal, lifter.ir.get(slot::x87_level), 0), lifter.facts);
    lifter.facts.x87 = X87Fact::NotInState;
}

// From the least depth up, since a call finds the stack empty and returns one value at most.
void ask_for_depth(Lifter& lifter) {
    Facts& facts = lifter.facts;
    Facts deeper = facts;
    if (++deeper.x87_depth == stack_size) deeper.x87 = X87Fact::InDoubles;
    lifter.start_over_if(lifter.ir.compare(Condition::NotEqual, lifter.ir.get(slot::x87_level), facts.x87_depth + 1),
                         deeper);
    facts.x87 = X87Fact::InDoubles;
}

void ask_for_setting(Lifter& lifter, u16 precision, X87Setting if_so, X87Setting otherwise) {
    const Value found =
        lifter.ir.bit_and(control_word(lifter), control::precision | control::rounding | status::inexact);
    lifter.facts.x87_setting = otherwise;
    lifter.start_over_if(lifter.ir.compare(Condition::NotEqual, found, precision | status::inexact), lifter.facts);
    lifter.facts.x87_setting = if_so;
}

void take_back(Lifter& lifter, X87Fact afterwards) {
    ir::Builder& ir = lifter.ir;
    ir.emit(Op::set_float_flags, Type::I64, {ir.select(is_alone(ir), 0, ir.emit(Op::float_flags, Type::I64))});
    ir.call_helper(leave_doubles_helper);
    lifter.facts = Facts{.heading = lifter.facts.heading, .x87 = afterwards};
    lifter.start_over();
}

bool is_in_state(Facts facts) { return facts.x87 == X87Fact::InState || facts.x87 == X87Fact::StaysInState; }

bool bring_to_state(Lifter& lifter, X87Fact afterwards) {
    if (is_in_state(lifter.facts)) return false;
    if (lifter.facts.x87 == X87Fact::Unknown) {
        ask_whether_in_doubles(lifter, afterwards);
    } else {
        take_back(lifter, afterwards);
    }
    return true;
}

bool prepare_for_sse(Lifter& lifter) {
    Facts& facts = lifter.facts;
    if (facts.suits_sse || is_in_state(facts)) return false;
    if (facts.x87 == X87Fact::NotInState) return bring_to_state(lifter, X87Fact::InState);
    lifter.start_over_if(is_alone(lifter.ir), Facts{.heading = facts.heading, .x87 = X87Fact::NotInState});
    facts.suits_sse = true;
    return true;
}

// Gives false once the stack is known to be in the state, or in doubles at some depth.
bool find_stack(Lifter& lifter) {
    if (lifter.facts.x87 == X87Fact::Unknown) {
        ask_whether_in_doubles(lifter, X87Fact::InState);
    } else if (lifter.facts.x87 == X87Fact::NotInState) {
        ask_for_depth(lifter);
    }
    return lifter.flow.is_prelude;
}

bool prepare_for_command(Lifter& lifter, Command command) {
    using enum X87Setting;
    Facts& facts = lifter.facts;
    const std::optional<Demand> demand = demand_of(command);
    if (!demand) return bring_to_state(lifter, X87Fact::StaysInState);
    if (find_stack(lifter)) return true;
    if (facts.x87 == X87Fact::StaysInState) return false;
    if (facts.x87 == X87Fact::InState) {
        lifter.ir.call_helper(try_doubles_helper, {lifter.ir.emit(Op::float_flags, Type::I64)});
        facts.suits_sse = false;
        ask_whether_in_doubles(lifter, X87Fact::StaysInState);
        return true;
    }

    const bool faults_on_stack =
        facts.x87_depth < demand->least_depth || (demand->pushes && facts.x87_depth == stack_size);
    // Compilers round toward zero only to convert to an integer.
    const bool converts_to_integer = command.operation == Operation::Store && command.data == Data::Integer;
    const bool lacks_rounding = demand->rounds && facts.x87_setting == Other && !converts_to_integer;
    if (faults_on_stack || lacks_rounding) return bring_to_state(lifter, X87Fact::StaysInState);
    if (demand->rounds && facts.x87_setting == Unknown) {
        ask_for_setting(lifter, control::double_precision, Double, NotDouble);
    } else if (demand->rounds && facts.x87_setting == NotDouble) {
        ask_for_setting(lifter, control::single_precision, Single, Other);
    }
    return lifter.flow.is_prelude;
}

}  // namespace

bool prepare_doubles(Lifter& lifter, Need need) {
    // The host's arithmetic would then trap on behalf of SSE.
    if (lifter.mode & mode_bit::simd_exceptions) return false;
    if (!(lifter.mode & mode_bit::x87_doubles)) {
        const bool calculates = need == Need::Quickest && is_arithmetic(command_of(lifter.instruction)->operation);
        if (calculates && lifter.facts.x87 == X87Fact::Unknown) want_doubles_if_narrow(lifter);
        return false;
    }
    const ZydisMnemonic mnemonic = lifter.instruction.mnemonic;
    // These may undo what suits_doubles() has found.
    if (mnemonic == ZYDIS_MNEMONIC_FNCLEX || mnemonic == ZYDIS_MNEMONIC_LDMXCSR ||
        mnemonic == ZYDIS_MNEMONIC_VLDMXCSR) {
        need = Need::InState;
    }
    switch (need) {
        case Need::Nothing: break;
        case Need::SseFlags: return prepare_for_sse(lifter);
        case Need::InState: return bring_to_state(lifter, X87Fact::InState);
        case Need::AnyPlace: return find_stack(lifter);
        case Need::Quickest: return prepare_for_command(lifter, *command_of(lifter.instruction));
    }
    return false;
}

}  // namespace transom::guest::x86::x87
