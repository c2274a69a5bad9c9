#include "host/x86_64/leaf_function.h"

#include <Zydis/Zydis.h>

#include <algorithm>
#include <span>
#include <vector>

namespace transom::host::x86_64 {
namespace {

constexpr size_t max_instructions = 64;

// Gives false for a register that a leaf must not touch.
bool note(ZydisRegister reg, u64& registers) {
    const ZydisRegisterClass kind = ZydisRegisterGetClass(reg);
    if (reg == ZYDIS_REGISTER_NONE || kind == ZYDIS_REGCLASS_IP || kind == ZYDIS_REGCLASS_FLAGS) return true;
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    if (ZydisRegisterGetClass(whole) != ZYDIS_REGCLASS_GPR64) return false;
    registers |= u64{1} << ZydisRegisterGetId(whole);
    return whole != ZYDIS_REGISTER_RSP && whole != ZYDIS_REGISTER_RBP;
}

bool note(const ZydisDecodedOperand& operand, u64& registers) {
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) return note(operand.reg.value, registers);
    return operand.type != ZYDIS_OPERAND_TYPE_MEMORY ||
           (note(operand.mem.base, registers) && note(operand.mem.index, registers));
}

}  // namespace

std::optional<u64> registers_of_leaf(u64 function) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    u64 registers = 0;
    std::vector<u64> reached{function};
    const auto reach = [&](u64 address) {
        if (std::ranges::count(reached, address) == 0) reached.push_back(address);
    };
    for (size_t i = 0; i < reached.size(); ++i) {
        ZydisDecodedInstruction instruction;
        ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
        const auto* const bytes = reinterpret_cast<const void*>(reached[i]);
        if (i == max_instructions || !ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, ZYDIS_MAX_INSTRUCTION_LENGTH,
                                                                          &instruction, operands))) {
            return std::nullopt;
        }
        if (instruction.mnemonic == ZYDIS_MNEMONIC_RET) continue;
        // These change vector state without naming it.
        if (instruction.attributes & (ZYDIS_ATTRIB_XMM_STATE_CW | ZYDIS_ATTRIB_FPU_STATE_CW)) return std::nullopt;
        for (const ZydisDecodedOperand& operand : std::span(operands, instruction.operand_count)) {
            if (!note(operand, registers)) return std::nullopt;
        }
        const u64 next = reached[i] + instruction.length;
        if (instruction.meta.branch_type != ZYDIS_BRANCH_TYPE_NONE) {
            if (operands[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE) return std::nullopt;
            reach(next + operands[0].imm.value.s);
        }
        if (instruction.mnemonic != ZYDIS_MNEMONIC_JMP) reach(next);
    }
    return registers;
}

}  // namespace transom::host::x86_64
