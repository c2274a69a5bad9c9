// On a host that has an x87, the guest's is lent to it, and each instruction is translated to itself. So the status
// word, the tags and the state at a fault are the processor's own.
//
// The unit is lent by the first instruction that computes, and comes back when the guest stops or an instruction wants
// it in the state, as MMX and fxsave do. While an exception is unmasked, each instruction that waits comes after an
// fwait, where the host's trap is expected.
#include "guest/x86/x87/lift_x87.h"
#include "guest/x86/x87/x87_host.h"
#include "guest/x86/x87/x87_words.h"

namespace transom::guest::x86 {
namespace {

using ir::Condition;
using ir::Helper;
using ir::Op;
using ir::Type;
using ir::Value;

u64 lend(void* state, u64, u64, u64, u64) {
    x87::lend_to_host(static_cast<State*>(state)->x87);
    return 0;
}

u64 take_back(void* state, u64, u64, u64, u64) {
    x87::take_from_host(static_cast<State*>(state)->x87);
    return 0;
}

constexpr Helper lend_helper{"lend_x87", lend, Helper::Reach::PlainState};
constexpr Helper take_back_helper{"take_back_x87", take_back, Helper::Reach::PlainState};

// The place that is asked for should be the likely one, since the cold tier goes straight on with it.
void ask_for(Lifter& lifter, X87Place place, X87Fact if_there, X87Fact otherwise) {
    const Value found = lifter.ir.load_state(Type::I64, sizeof place, offsetof(State, x87.place));
    lifter.facts.x87 = otherwise;
    lifter.start_over_if(lifter.ir.compare(Condition::NotEqual, found, static_cast<u8>(place)), lifter.facts);
    lifter.facts.x87 = if_there;
}

u16 name_of(const Instruction& instruction) { return instruction.opcode << 8 | instruction.modrm; }

void load_control_on_host(Lifter& lifter) {
    ir::Builder& ir = lifter.ir;
    raise_pending_x87_error(lifter);
    const Value control =
        ir.bit_or(ir.bit_and(lifter.read(lifter.operand(0)), x87::writable_control), x87::fixed_control);
    constexpr unsigned offset = offsetof(State, x87.control);
    ir.store_state(Type::I64, 2, offset, control);
    ir.transfer_x87(Op::x87_load, {.size = 2, .trusted = true}, {ir.emit(Op::state_address, Type::I64), offset},
                    name_of(lifter.instruction));
    const Value unmasks = ir.compare(Condition::AnyBits, ir.bit_not(control), x87::status::exceptions);
    const Value place = ir.select(unmasks, static_cast<u8>(X87Place::HostWatched), static_cast<u8>(X87Place::Host));
    ir.store_state(Type::I64, sizeof(X87Place), offsetof(State, x87.place), place);
    lifter.facts.x87 = X87Fact::Unknown;
}

}  // namespace

bool x87::prepare_on_host(Lifter& lifter, Need need) {
    using enum X87Fact;
    if (need == Need::Nothing || need == Need::SseFlags) return false;
    switch (lifter.facts.x87) {
        case Unknown:
            if (need == Need::InState) {
                ask_for(lifter, X87Place::State, InState, NotInState);
            } else {
                ask_for(lifter, X87Place::Host, OnHost, NotOnHost);
            }
            return true;
        case NotOnHost: ask_for(lifter, X87Place::State, InState, OnHostWatched); return true;
        case InState:
        case StaysInState:
            if (need != Need::Quickest) return false;
            lifter.ir.call_helper(lend_helper);
            ask_for(lifter, X87Place::Host, OnHost, OnHostWatched);
            return true;
        case OnHost:
        case OnHostWatched:
            if (need != Need::InState) return false;
            break;
        case NotInState:
        case InDoubles: break;
    }
    lifter.ir.call_helper(take_back_helper);
    lifter.facts.x87 = InState;
    lifter.start_over();
    return true;
}

void x87::execute_on_host(Lifter& lifter, Command command) {
    ir::Builder& ir = lifter.ir;
    const Operation operation = command.operation;
    const u16 name = name_of(lifter.instruction);
    if (command.data != Data::None) {
        ir.transfer_x87(stores(operation) ? Op::x87_store : Op::x87_load, {.size = command.size}, lifter.address(),
                        name);
    } else if (operation == Operation::MoveIf) {
        ir.move_x87_if(move_condition(lifter), command.source);
    } else if (sets_flags(operation)) {
        lifter.flags.set_raw(ir.emit(Op::x87_relate, Type::I64, {}, 0, name));
    } else {
        ir.emit(Op::x87_execute, Type::I64, {}, 0, name);
    }
}

bool x87::control_host(Lifter& lifter) {
    ir::Builder& ir = lifter.ir;
    switch (lifter.instruction.mnemonic) {
        case ZYDIS_MNEMONIC_FLDCW: load_control_on_host(lifter); break;
        case ZYDIS_MNEMONIC_FNSTSW: lifter.write(lifter.operand(0), ir.emit(Op::x87_status, Type::I64)); break;
        case ZYDIS_MNEMONIC_FNCLEX: ir.emit(Op::x87_execute, Type::I64, {}, 0, name_of(lifter.instruction)); break;
        default: return false;
    }
    return true;
}

}  // namespace transom::guest::x86
