#include "host/loongarch64/backend.h"

#include <sys/auxv.h>

#include "codegen/backend_shell.h"
#include "host/flagless/backend.h"
#include "host/flagless/short_assembler.h"
#include "host/loongarch64/forms.h"
#include "host/loongarch64/vector_selector.h"

namespace transom::host::loongarch64 {
namespace {

using codegen::RegisterSet;
using flagless::Common;
using flagless::Form;
using flagless::Reg;
using ir::Type;

flagless::Machine describe(Features features) {
    // The ABI keeps r2 and r21 for itself.
    flagless::Machine machine{.name = codegen::name_with_features("loongarch64", features),
                              .instructions = instruction_set(),
                              .common =
                                  {
#define COMMON(name, riscv64, loongarch64) form::loongarch64,
#include "host/flagless/common_forms.inc"
#undef COMMON
                                  },
                              .stack = 3,
                              .first_argument = 4,
                              .first_float_argument = 0,
                              .general = {.pinnable = RegisterSet(0x37df'1ff0), .temporary = RegisterSet(0x0000'e000)},
                              .callee_saved = RegisterSet(0xff00'0000'ffc0'0000),
                              .store_conditional_gives_one = true,
                              .boxes_singles = false,
                              .has_canonical_nans = false,
                              .has_static_rounding = false,
                              .flags_shift = 16,
                              .nan_classes = 0x003,
                              .subnormal_classes = 0x110};
    if (!features.lsx) machine.remove(form::vld, form::xvpermi_q);
    if (!features.lasx) machine.remove(form::xvst, form::xvpermi_q);
    return machine;
}

class Assembler final : public flagless::ShortAssembler {
public:
    using ShortAssembler::ShortAssembler;

    // Each of the hint's low bits exempts one kind of access. Older processors take any hint for a full barrier.
    void fence(unsigned orders) override {
        using namespace ir::fence_order;
        const auto unless = [orders](unsigned wanted, i32 exemption) { return orders & wanted ? 0 : exemption; };
        emit(form::dbar, 0x10 | unless(load_load | load_store, 8) | unless(store_load | store_store, 4) |
                             unless(load_load | store_load, 2) | unless(load_store | store_store, 1));
    }

    void classify(Reg to, Reg value, Type type) override {
        emit(sized(form::fclass_s, type), spare_beside(value), value);
        emit(form::movfr2gr_s, to, spare_beside(value));
    }

    void compare_floats(Reg to, ir::FloatCondition condition, Reg a, Reg b, Type type) override {
        emit(sized(form::fcmp_ceq_s + 2 * static_cast<u8>(condition), type), 0, a, b);
        emit(form::movcf2gr, to);
    }

    void float_to_integer(Reg to, Reg value, Type type, Rounding rounding) override {
        const Form single =
            rounding == Rounding::Current ? Form{form::ftint_l_s} : form::ftintrne_l_s + 2 * static_cast<u8>(rounding);
        emit(sized(single, type), spare_beside(value), value);
        emit(form::movfr2gr_d, to, spare_beside(value));
    }

    void integer_to_float(Reg to, Reg value, Type type, Rounding) override {
        emit(form::movgr2fr_d, to, value);
        emit(sized(form::ffint_s_l, type), to, to);
    }

    // The host has Up and Down the other way round.
    void set_rounding(Reg rounding) override {
        emit(form::srli_d, flagless::second, rounding, 1);
        emit(form::xor_, rounding, rounding, flagless::second);
        emit(form::slli_d, rounding, rounding, 8);
        emit(form::write_rounding, 0, rounding);
    }

    Common immediate_like(u32 word) const override {
        return machine.instructions.matches(form::jirl, word) ? Common::jump_register : Common::addi;
    }

private:
    static Form sized(Form single, Type type) { return single + (type == Type::F64); }
    static Reg spare_beside(Reg value) { return value == 31 ? 30 : 31; }
};

}  // namespace

Features Features::detect() {
#if defined(__loongarch64)
    const u64 capabilities = getauxval(AT_HWCAP);
    return {.lsx = (capabilities & HWCAP_LOONGARCH_LSX) != 0, .lasx = (capabilities & HWCAP_LOONGARCH_LASX) != 0};
#else
    return {};
#endif
}

std::unique_ptr<codegen::Backend> make_backend(Features features, codegen::Purpose purpose) {
    auto as = std::make_unique<Assembler>(describe(features), make_code_buffer(purpose));
    auto selector = features.lsx ? make_vector_selector(*as) : std::make_unique<flagless::Selector>(*as);
    return flagless::make_backend(std::move(as), std::move(selector));
}

}  // namespace transom::host::loongarch64
