#include <fmt/core.h>

#include <algorithm>

#include "host/flagless/assembler.h"

namespace transom::host::flagless {
namespace {

// Of the forms that match, the one with the most fixed bits.
Form form_of(const InstructionSet& set, u32 word) {
    Form best = no_form;
    for (Form form = 0; form < set.forms.size(); ++form) {
        if (!set.matches(form, word) || !set.fits(form, set.decode(form, word))) continue;
        if (best == no_form || std::popcount(set.forms[form].variable) < std::popcount(set.forms[best].variable)) {
            best = form;
        }
    }
    return best;
}

}  // namespace

std::string disassemble(const Assembler& as, const codegen::Code& code, u32 data_start) {
    constexpr char base_names[][8] = {"guest", "guest", "counter", "runtime"};
    const InstructionSet& set = as.machine.instructions;
    std::string text;
    for (u32 at = 0; at < data_start;) {
        if (const auto exit = std::ranges::find(code.exits, at, &codegen::Crossing::offset); exit != code.exits.end()) {
            text += fmt::format("  {:4x}  exit to guest {:+#x}\n", at, exit->pc);
            const u32 slot = as.machine.delay_slot ? read_unaligned<u32>(&code.bytes[at + sizeof slot]) : 0;
            if (const Form form = slot ? form_of(set, slot) : no_form; form != no_form) {
                text += fmt::format("  {:4x}  {}\n", at + sizeof slot, set.spell(form, set.decode(form, slot)));
            }
            at += as.sizes.patchable_jump;
            continue;
        }
        u32 word = 0;
        std::memcpy(&word, &code.bytes[at], std::min<u32>(sizeof word, data_start - at));
        const Form form = form_of(set, word);
        if (form == no_form) return text + fmt::format("  {:4x}  (unknown)\n", at);
        const Operands operands = set.decode(form, word);
        text += fmt::format("  {:4x}  {}", at, set.spell(form, operands));
        if (form >= as.form_of(Common::beq) && form <= as.form_of(Common::call)) {
            text += fmt::format("  ; to {:x}", at + as.machine.delay_slot + operands[2]);
        }
        for (const codegen::Relocation relocation : code.relocations) {
            if (at - relocation.offset < 8U + 2 * as.machine.delay_slot)
                text += fmt::format("  ; {}", base_names[static_cast<u8>(relocation.kind)]);
        }
        text += '\n';
        at += set.forms[form].size;
    }
    for (u64 at = align_up(data_start, sizeof(u64)); at < code.bytes.size(); at += sizeof(u64)) {
        text += fmt::format("  {:4x}  literal {:#x}\n", at, read_unaligned<u64>(&code.bytes[at]));
    }
    return text;
}

}  // namespace transom::host::flagless
