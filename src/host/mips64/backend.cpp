#include "host/mips64/backend.h"

#include <sys/auxv.h>

#include "codegen/backend_shell.h"
#include "host/flagless/backend.h"
#include "host/mips64/selector.h"

namespace transom::host::mips64 {
namespace {

using codegen::RegisterSet;

auto common_forms(Features features) {
    decltype(flagless::Machine::common) forms;
    forms.fill(flagless::no_form);
#define COMMON(name, own, needs_msa) \
    forms[static_cast<u8>(Common::name)] = (needs_msa) && !features.msa ? flagless::no_form : Form{form::own};
#include "host/mips64/common_forms.inc"
#undef COMMON
    return forms;
}

flagless::Machine describe(Features features) {
    return {.name = codegen::name_with_features("mips64", features),
            .instructions = instruction_set(),
            .common = common_forms(features),
            .stack = stack,
            .first_argument = 4,
            .first_float_argument = 12,
            .integer_result = 2,
            .float_result = 0,
            .return_address = return_address,
            .general = {.pinnable = RegisterSet(0x01ff'0ff4), .temporary = RegisterSet(0x0000'f000)},
            .callee_saved = RegisterSet(0xff00'0000'48ff'0000),
            .store_conditional_gives_one = true,
            .boxes_singles = false,
            .has_canonical_nans = false,
            .has_static_rounding = false,
            .flags_shift = 2,
            .nan_classes = features.msa ? u16{0x003} : u16{0x900},
            .subnormal_classes = features.msa ? u16{0x110} : u16{0x001},
            .illegal_instruction = 0x0417'0000,
            .delay_slot = 4,
            .needs_extended_words = true,
            .branches_on_order = false,
            .fences_reservations = true,  // Loongson 3 needs it.
            .may_misread_nans = true,
            .traps_misaligned = true,
            .counts_arguments_together = true,
            .true_number = renumbered};
}

}  // namespace

// A processor without MSA may take its instructions for others, so trying one tells nothing.
Features Features::detect() {
#if defined(__mips64)
    constexpr u64 has_msa = 2;
    return {.msa = (getauxval(AT_HWCAP) & has_msa) != 0};
#else
    return {};
#endif
}

std::unique_ptr<codegen::Backend> make_backend(Features features, codegen::Purpose purpose) {
    auto as = std::make_unique<Assembler>(describe(features), make_code_buffer(purpose));
    auto selector = make_selector(*as);
    return flagless::make_backend(std::move(as), std::move(selector));
}

}  // namespace transom::host::mips64
