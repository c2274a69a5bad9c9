// While the x87 is in the state, its instructions become their memory accesses and a call to the helpers of x87_unit.h.
#include "guest/x86/x87/lift_x87.h"

#include "guest/x86/x87/x87_words.h"

namespace transom::guest::x86 {
namespace {

using ir::Helper;
using ir::Type;
using ir::Value;
using x87::Command;
using x87::Data;
using x87::Need;
using x87::Operation;

u64 load_control(void* state, u64 control, u64, u64, u64) {
    X87State& unit = static_cast<State*>(state)->x87;
    x87::load_words(unit, control, x87::status_word(unit));
    return 0;
}

u64 initialize(void* state, u64, u64, u64, u64) {
    x87::initialize(static_cast<State*>(state)->x87);
    return 0;
}

constexpr Helper prepare_store_helper{"x87_prepare_store", x87::prepare_store, Helper::Reach::PlainState};
constexpr Helper load_control_helper{"fldcw", load_control, Helper::Reach::PlainState};
constexpr Helper initialize_helper{"fninit", initialize, Helper::Reach::Slots};

std::optional<Command> find_command(ZydisMnemonic mnemonic) {
    switch (mnemonic) {
#define X87(name, action, contents, count) \
    case ZYDIS_MNEMONIC_##name: return Command{.operation = Operation::action, .data = Data::contents, .pops = count};
#include <algorithm>
#include "guest/x86/x87/x87_instructions.inc"
#undef X87
        default: return std::nullopt;
    }
}

// Zydis shows the top of the stack for some instructions and not for others, so the encoding is the better guide.
void add_operands(Command& command, const Instruction& instruction) {
    if (instruction.operands[0].is_memory()) {
        command.size = instruction.operands[0].size;
        return;
    }
    command.data = Data::None;
    const bool into_other =
        command.operation == Operation::Store || (is_arithmetic(command.operation) && instruction.opcode != 0xd8);
    (into_other ? command.destination : command.source) = instruction.modrm & 7;
}

Need need_of(const Instruction& instruction) {
    switch (instruction.mnemonic) {
#define X87(name, ...) case ZYDIS_MNEMONIC_##name:
#include "guest/x86/x87/x87_instructions.inc"
#undef X87
        return Need::Quickest;
        case ZYDIS_MNEMONIC_FWAIT:
        case ZYDIS_MNEMONIC_FLDCW:
        case ZYDIS_MNEMONIC_FNSTSW:
        case ZYDIS_MNEMONIC_FNCLEX: return Need::AnyPlace;
        case ZYDIS_MNEMONIC_FNSTCW: return Need::Nothing;
        case ZYDIS_MNEMONIC_EMMS:
        case ZYDIS_MNEMONIC_FNINIT:
        case ZYDIS_MNEMONIC_FNSTENV:
        case ZYDIS_MNEMONIC_FLDENV:
        case ZYDIS_MNEMONIC_FNSAVE:
        case ZYDIS_MNEMONIC_FRSTOR:
        case ZYDIS_MNEMONIC_FXSAVE:
        case ZYDIS_MNEMONIC_FXSAVE64:
        case ZYDIS_MNEMONIC_FXRSTOR:
        case ZYDIS_MNEMONIC_FXRSTOR64:
        case ZYDIS_MNEMONIC_XSAVE:
        case ZYDIS_MNEMONIC_XSAVE64:
        case ZYDIS_MNEMONIC_XRSTOR:
        case ZYDIS_MNEMONIC_XRSTOR64: return Need::InState;
        default: break;
    }
    const bool is_mmx = std::ranges::count(instruction.operands, Operand::Kind::Mmx, &Operand::kind) > 0;
    return is_mmx ? Need::InState : Need::SseFlags;
}

void store(Lifter& lifter, Command command) {
    ir::Builder& ir = lifter.ir;
    ir.call_helper(prepare_store_helper, {std::bit_cast<u64>(command), lifter.address_value()});
    if (command.size > 8) {
        // Rewriting the first part tries its pages, so that a fault in either part comes before any change.
        ir.show_access({lifter.address(), command.size, false, true});
        lifter.store(8, lifter.address(), lifter.load(8, lifter.address()));
        lifter.store(2, lifter.address(8), ir.load_state(Type::I64, 2, offsetof(State, x87.outgoing.sign_exponent)));
    }
    lifter.store(std::min<u8>(command.size, 8), lifter.address(),
                 ir.load_state(Type::I64, 8, offsetof(State, x87.outgoing.significand)));
    const Value words = ir.load_state(Type::I64, sizeof(X87Words), offsetof(State, x87.outgoing_words));
    ir.store_state(Type::I64, sizeof(X87Words), offsetof(State, x87.words), words);
}

void execute(Lifter& lifter, Command command) {
    const Operation operation = command.operation;
    ir::Operand low = 0, high = 0;
    if (command.data != Data::None) {
        if (stores(operation)) return store(lifter, command);
        low = lifter.load(std::min<u8>(command.size, 8), lifter.address());
        if (command.size > 8) high = lifter.load(2, lifter.address(8));
    }
    if (operation == Operation::MoveIf) low = x87::move_condition(lifter);
    const Value result = lifter.ir.call_helper(helper_for(command), {std::bit_cast<u64>(command), low, high});
    if (sets_flags(operation)) lifter.flags.set_raw(result);
}

bool lift_control(Lifter& lifter) {
    if (x87::is_on_host(lifter) && x87::control_host(lifter)) return true;
    if (lifter.facts.x87 == X87Fact::InDoubles && x87::control_doubles(lifter)) return true;
    ir::Builder& ir = lifter.ir;
    const auto word = [&](unsigned offset) { return ir.load_state(Type::I64, 2, offset); };
    switch (lifter.instruction.mnemonic) {
        case ZYDIS_MNEMONIC_FWAIT: raise_pending_x87_error(lifter); break;
        case ZYDIS_MNEMONIC_FNINIT: ir.call_helper(initialize_helper); break;
        case ZYDIS_MNEMONIC_FLDCW:
            raise_pending_x87_error(lifter);
            ir.call_helper(load_control_helper, {lifter.read(lifter.operand(0))});
            break;
        case ZYDIS_MNEMONIC_FNSTCW: lifter.write(lifter.operand(0), word(offsetof(State, x87.control))); break;
        case ZYDIS_MNEMONIC_FNSTSW: {
            const Value top =
                ir.shl(ir.load_state(Type::I64, 1, offsetof(State, x87.words.top)), x87::status::top_shift);
            lifter.write(lifter.operand(0), ir.bit_or(word(offsetof(State, x87.words.status)), top));
            break;
        }
        case ZYDIS_MNEMONIC_FNCLEX: {
            using namespace x87::status;
            ir.store_state(Type::I64, 2, offsetof(State, x87.words.status),
                           ir.bit_and(word(offsetof(State, x87.words.status)), c0 | c1 | c2 | c3));
            break;
        }
        case ZYDIS_MNEMONIC_FENI8087_NOP:
        case ZYDIS_MNEMONIC_FDISI8087_NOP:
        case ZYDIS_MNEMONIC_FSETPM287_NOP: break;
        default: return false;
    }
    return true;
}

}  // namespace

Value x87::move_condition(Lifter& lifter) {
    using enum ConditionCode;
    constexpr std::array codes{B, E, Be, P, Ae, Ne, A, Np};
    return lifter.flags.condition(codes[(lifter.instruction.opcode & 1) << 2 | (lifter.instruction.modrm >> 3 & 3)]);
}

std::optional<Command> x87::command_of(const Instruction& instruction) {
    std::optional<Command> command = find_command(instruction.mnemonic);
    if (command) add_operands(*command, instruction);
    return command;
}

void raise_pending_x87_error(Lifter& lifter) {
    ir::Builder& ir = lifter.ir;
    const X87Fact fact = lifter.facts.x87;
    if (fact == X87Fact::OnHostWatched) {
        ir.emit(ir::Op::x87_wait, Type::I64, {exception_detail(Vector::X87Error)});
    } else if (fact != X87Fact::OnHost && fact != X87Fact::InDoubles) {
        const Value word = ir.load_state(Type::I64, 2, offsetof(State, x87.words.status));
        lifter.raise_if(ir.bit_and(word, x87::status::pending), Vector::X87Error);
    }
}

bool prepare_x87(Lifter& lifter) {
    if (!lifter.has_context) return false;
    const Need need = need_of(lifter.instruction);
    return lifter.ir.host().x87 ? x87::prepare_on_host(lifter, need) : x87::prepare_doubles(lifter, need);
}

bool lift_x87(Lifter& lifter) {
    ir::Builder& ir = lifter.ir;
    const Instruction& instruction = lifter.instruction;
    const std::optional<Command> command = x87::command_of(instruction);
    if (!command) return lift_control(lifter);
    raise_pending_x87_error(lifter);
    if (x87::is_on_host(lifter)) {
        x87::execute_on_host(lifter, *command);
    } else if (lifter.facts.x87 == X87Fact::InDoubles) {
        x87::execute_in_doubles(lifter, *command);
    } else {
        execute(lifter, *command);
    }
    if (command->data != Data::None) ir.set(slot::x87_last_operand, lifter.address_value());
    ir.set(slot::x87_last_opcode, (instruction.opcode & 7) << 8 | instruction.modrm);
    ir.set(slot::x87_last_instruction, ir.address(lifter.pc));
    return true;
}

}  // namespace transom::guest::x86
