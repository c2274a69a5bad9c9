#include "guest/x86/faulting_access.h"

#include <Zydis/Decoder.h>
#include <Zydis/Register.h>

#include <algorithm>

#include "guest/x86/decode/decoder.h"
#include "support/bits.h"

namespace transom::guest::x86 {
namespace {

bool is_written(const ZydisDecodedOperand& operand) { return operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE; }

bool is_access(const ZydisDecodedOperand& operand) {
    return operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.type != ZYDIS_MEMOP_TYPE_AGEN;
}

bool uses_stack_segment(const ZydisDecodedOperandMem& memory) {
    const bool is_overridden = memory.segment == ZYDIS_REGISTER_FS || memory.segment == ZYDIS_REGISTER_GS;
    return !is_overridden && (memory.base == ZYDIS_REGISTER_RSP || memory.base == ZYDIS_REGISTER_RBP);
}

// Only 64-bit registers can take an address out of the canonical range.
bool is_canonical(const ZydisDecodedOperand& operand, const State& state) {
    const auto value_of = [&](ZydisRegister name) {
        return ZydisRegisterGetClass(name) == ZYDIS_REGCLASS_GPR64 ? state.gpr[ZydisRegisterGetId(name)] : 0;
    };
    const ZydisDecodedOperandMem& memory = operand.mem;
    const u64 size = operand.size / 8;
    u64 address = value_of(memory.base) + value_of(memory.index) * memory.scale + memory.disp.value;
    if (memory.segment == ZYDIS_REGISTER_FS) address += state[Segment::Fs].base;
    if (memory.segment == ZYDIS_REGISTER_GS) address += state[Segment::Gs].base;
    const bool is_pushed =
        operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN && is_written(operand) && uses_stack_segment(memory);
    if (is_pushed) address -= size;
    return fits_signed(address, 48) && fits_signed(address + size - 1, 48);
}

}  // namespace

AccessTraits describe_access(std::span<const u8> bytes, const State& state) {
    const ZydisDecoder decoder = decoder_for(Level::Max, state.code_kind);
    ZydisDecodedInstruction decoded;
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> all;
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes.data(), bytes.size(), &decoded, all.data()))) return {};
    const std::span accesses(all.begin(), std::remove_if(all.begin(), all.begin() + decoded.operand_count,
                                                         [](const auto& operand) { return !is_access(operand); }));
    // There are at most two, and one that is read comes first.
    if (accesses.size() == 2 && is_written(accesses[0])) std::swap(accesses[0], accesses[1]);
    const auto stray =
        std::ranges::find_if(accesses, [&](const auto& operand) { return !is_canonical(operand, state); });
    // With a nesting level, enter also reads the outer frames. arpl may not write at all.
    const bool reads_first = decoded.mnemonic == ZYDIS_MNEMONIC_ENTER || decoded.mnemonic == ZYDIS_MNEMONIC_ARPL;
    return {.only_writes = !accesses.empty() && is_written(accesses[0]) && !reads_first,
            .is_stack_fault = stray != accesses.end() && uses_stack_segment(stray->mem)};
}

}  // namespace transom::guest::x86
