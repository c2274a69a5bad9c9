#include "host/riscv64/backend.h"

#include "codegen/backend_shell.h"
#include "host/flagless/backend.h"
#include "host/flagless/short_assembler.h"
#include "host/riscv64/forms.h"
#include "host/riscv64/vector_selector.h"

namespace transom::host::riscv64 {
namespace {

using codegen::RegisterSet;
using flagless::Common;
using flagless::Form;
using flagless::Reg;
using flagless::zero;
using ir::Type;

constexpr Reg stack = 2;

flagless::Machine describe(Features features) {
    // gp and tp are left alone, for signal handlers. x8 to x15 have the most compressed forms.
    flagless::Machine machine{.name = codegen::name_with_features("riscv64", features),
                              .instructions = instruction_set(),
                              .common =
                                  {
#define COMMON(name, riscv64, loongarch64) form::riscv64,
#include "host/flagless/common_forms.inc"
#undef COMMON
                                  },
                              .stack = stack,
                              .first_argument = 10,
                              .first_float_argument = 10,
                              .general = {.pinnable = RegisterSet(0x37ff'7f00), .temporary = RegisterSet(0x0000'80e0)},
                              .callee_saved = RegisterSet(0x0ffc'0300'0ffc'0300),
                              .store_conditional_gives_one = false,
                              .boxes_singles = true,
                              .has_canonical_nans = true,
                              .has_static_rounding = true,
                              .flags_shift = 0,
                              .nan_classes = 0x300,
                              .subnormal_classes = 0x024};
    if (!features.zba) machine.remove(form::add_uw, form::slli_uw);
    if (!features.zbb) machine.remove(form::andn, form::orc_b);
    if (!features.zbc) machine.remove(form::clmul, form::clmulh);
    if (!features.zbs) machine.remove(form::bseti, form::bexti);
    if (!features.zicond) machine.remove(form::czero_eqz, form::czero_nez);
    return machine;
}

class Assembler final : public flagless::ShortAssembler {
public:
    using ShortAssembler::ShortAssembler;

    void fence(unsigned orders) override {
        using namespace ir::fence_order;
        constexpr i32 reads = 2, writes = 1;
        const i32 before =
            (orders & (load_load | load_store) ? reads : 0) | (orders & (store_load | store_store) ? writes : 0);
        const i32 after =
            (orders & (load_load | store_load) ? reads : 0) | (orders & (load_store | store_store) ? writes : 0);
        if (orders != 0) emit(form::fence, before, after);
    }

    void classify(Reg to, Reg value, Type type) override { emit(sized(form::fclass_s, type), to, value); }

    void compare_floats(Reg to, ir::FloatCondition condition, Reg a, Reg b, Type type) override {
        emit(sized(form::feq_s + 2 * static_cast<u8>(condition), type), to, a, b);
    }

    void float_to_integer(Reg to, Reg value, Type type, Rounding rounding) override {
        emit(sized(form::fcvt_l_s, type), to, value, 0, 0, static_cast<u8>(rounding));
    }

    void integer_to_float(Reg to, Reg value, Type type, Rounding rounding) override {
        emit(sized(form::fcvt_s_l, type), to, value, 0, 0, static_cast<u8>(rounding));
    }

    void set_rounding(Reg rounding) override { emit(form::fsrm, 0, rounding); }

    void write(Form form, const flagless::Operands& operands) override {
        if (!compress(form, operands)) write_whole(form, operands);
    }

    bool compress(Form form, const flagless::Operands& operands) {
        const i32 to = operands[0], a = operands[1], b = operands[2];
        const auto in_place = [&](Form shorter) { return to == a && attempt(shorter, to, a, b); };
        const auto either_way = [&](Form shorter) {
            return in_place(shorter) || (to == b && attempt(shorter, to, b, a));
        };
        switch (form) {
            case form::addi:
                return a == zero ? attempt(form::c_li, to, a, b)
                       : b == 0  ? attempt(form::c_mv, to, to, a)
                                 : in_place(form::c_addi);
            case form::addiw: return in_place(form::c_addiw);
            case form::slli: return in_place(form::c_slli);
            case form::srli: return in_place(form::c_srli);
            case form::srai: return in_place(form::c_srai);
            case form::andi: return in_place(form::c_andi);
            case form::sub: return in_place(form::c_sub);
            case form::subw: return in_place(form::c_subw);
            case form::add: return either_way(form::c_add);
            case form::addw: return either_way(form::c_addw);
            case form::and_: return either_way(form::c_and);
            case form::or_: return either_way(form::c_or);
            case form::xor_: return either_way(form::c_xor);
            case form::lw: return attempt(form::c_lw, to, a, b);
            case form::sw: return attempt(form::c_sw, to, a, b);
            case form::ld: return attempt(a == stack ? form::c_ldsp : form::c_ld, to, a, b);
            case form::sd: return attempt(a == stack ? form::c_sdsp : form::c_sd, to, a, b);
            case form::jalr:
                return b == 0 && to <= flagless::link && attempt(to == zero ? form::c_jr : form::c_jalr, to, a, b);
            default: return false;
        }
    }

    void align(u32 alignment) override {
        while (offset() % alignment != 0) attempt(form::c_nop, 0, 0, 0);
    }

    // Stores have opcodes of their own, which differ only in the bit for floats.
    Common immediate_like(u32 word) const override { return (word & 0x7b) == 0x23 ? Common::sd : Common::addi; }

private:
    static Form sized(Form single, Type type) { return single + (type == Type::F64); }

    bool attempt(Form form, i32 to, i32 a, i32 b) {
        if (!machine.instructions.fits(form, {to, a, b})) return false;
        append(static_cast<u16>(machine.instructions.encode(form, {to, a, b})));
        return true;
    }
};

}  // namespace

std::unique_ptr<codegen::Backend> make_backend(Features features, codegen::Purpose purpose) {
    auto as = std::make_unique<Assembler>(describe(features), make_code_buffer(purpose));
    auto selector = features.vectors ? make_vector_selector(*as) : std::make_unique<flagless::Selector>(*as);
    return flagless::make_backend(std::move(as), std::move(selector));
}

}  // namespace transom::host::riscv64
