#include "host/x86_64/disassembler.h"

#include <Zydis/Zydis.h>
#include <fmt/core.h>

#include "support/bits.h"

namespace transom::host::x86_64 {
namespace {

std::string comment_on(const codegen::Code& code, u64 start, u64 length) {
    constexpr char base_names[][8] = {"guest", "guest", "counter", "runtime"};
    for (const codegen::Relocation relocation : code.relocations) {
        if (relocation.offset - start < length) return base_names[static_cast<u8>(relocation.kind)];
    }
    for (const codegen::Crossing exit : code.exits) {
        if (exit.offset - start < length) return fmt::format("exit to guest {:+#x}", exit.pc);
    }
    return "";
}

}  // namespace

std::string disassemble(const codegen::Code& code, u32 stop_routine) {
    std::string text;
    u64 literals = code.bytes.size();
    for (u64 at = 0; at < literals;) {
        ZydisDisassembledInstruction decoded;
        if (!ZYAN_SUCCESS(
                ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, at, &code.bytes[at], literals - at, &decoded))) {
            text += fmt::format("  {:4x}  (data)\n", at++);
            continue;
        }
        const std::string comment = comment_on(code, at, decoded.info.length);
        text += fmt::format("  {:4x}  {}{}{}\n", at, decoded.text, comment.empty() ? "" : "  ; ", comment);
        at += decoded.info.length;
        for (const ZydisDecodedOperand& operand : std::span(decoded.operands, decoded.info.operand_count_visible)) {
            if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.base == ZYDIS_REGISTER_RIP &&
                comment.empty() && operand.mem.disp.value >= 0 && decoded.info.mnemonic != ZYDIS_MNEMONIC_LEA) {
                literals = std::min(literals, at + operand.mem.disp.value);
            }
        }
        const bool is_stop_stub = decoded.info.mnemonic == ZYDIS_MNEMONIC_CALL && comment == "runtime" &&
                                  at + decoded.info.raw.imm[0].value.s == stop_routine;
        if (is_stop_stub) at += sizeof(u32);
    }
    for (u64 at = literals; at + sizeof(u128) <= code.bytes.size(); at += sizeof(u128)) {
        text += fmt::format("  {:4x}  literal {:#x}\n", at, read_unaligned<u128>(&code.bytes[at]));
    }
    return text;
}

}  // namespace transom::host::x86_64
