// x87 instructions become their memory accesses and a call to the helpers of x87_unit.h.
#include "guest/x86/lifter.h"
#include "guest/x86/x87/x87_unit.h"
#include "guest/x86/x87/x87_words.h"

namespace transom::guest::x86 {
namespace {

using ir::Helper;
using ir::Type;
using ir::Value;
using x87::Command;
using x87::Data;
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
constexpr Helper initialize_helper{"fninit", initialize, Helper::Reach::PlainState};

std::optional<Command> find_command(ZydisMnemonic mnemonic) {
    switch (mnemonic) {
#define X87(name, action, contents, count) \
    case ZYDIS_MNEMONIC_##name: return Command{.operation = Operation::action, .data = Data::contents, .pops = count};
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

Value move_condition(Lifter& lifter) {
    using enum ConditionCode;
    constexpr std::array codes{B, E, Be, P, Ae, Ne, A, Np};
    return lifter.flags.condition(codes[(lifter.instruction.opcode & 1) << 2 | (lifter.instruction.modrm >> 3 & 3)]);
}

void note_operand(Lifter& lifter) {
    lifter.ir.store_state(Type::I64, 8, offsetof(State, x87.last_operand), lifter.address_value());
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
    note_operand(lifter);
    const Value words = ir.load_state(Type::I64, sizeof(X87Words), offsetof(State, x87.outgoing_words));
    ir.store_state(Type::I64, sizeof(X87Words), offsetof(State, x87.words), words);
}

void execute(Lifter& lifter, Command command) {
    const Operation operation = command.operation;
    ir::Operand low = 0, high = 0;
    if (command.data != Data::None) {
        if (operation == Operation::Store || operation == Operation::StoreTruncated) return store(lifter, command);
        low = lifter.load(std::min<u8>(command.size, 8), lifter.address());
        if (command.size > 8) high = lifter.load(2, lifter.address(8));
        note_operand(lifter);
    }
    if (operation == Operation::MoveIf) low = move_condition(lifter);
    const Value result = lifter.ir.call_helper(helper_for(command), {std::bit_cast<u64>(command), low, high});
    if (operation == Operation::Relate || operation == Operation::RelateQuietly) lifter.flags.set_raw(result);
}

bool lift_control(Lifter& lifter) {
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

void raise_pending_x87_error(Lifter& lifter) {
    const Value word = lifter.ir.load_state(Type::I64, 2, offsetof(State, x87.words.status));
    lifter.raise_if(lifter.ir.bit_and(word, x87::status::pending), Vector::X87Error);
}

bool lift_x87(Lifter& lifter) {
    std::optional<Command> command = find_command(lifter.instruction.mnemonic);
    if (!command) return lift_control(lifter);
    add_operands(*command, lifter.instruction);
    raise_pending_x87_error(lifter);
    execute(lifter, *command);
    const Instruction& instruction = lifter.instruction;
    lifter.ir.store_state(Type::I64, 2, offsetof(State, x87.last_opcode),
                          (instruction.opcode & 7) << 8 | instruction.modrm);
    lifter.ir.store_state(Type::I64, 8, offsetof(State, x87.last_instruction), lifter.ir.address(lifter.pc));
    return true;
}

}  // namespace transom::guest::x86
