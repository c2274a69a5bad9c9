// Which integer and vector operations each host still leaves wholly to evaluate(), against
// tests/host/HOST/evaluated.txt. A call of it costs a hundred instructions or more. TRANSOM_UPDATE=1 rewrites the
// lists.
#include <fstream>
#include <set>
#include <sstream>

#include "host/aarch64/backend.h"
#include "host/loongarch64/backend.h"
#include "host/mips64/backend.h"
#include "host/riscv64/backend.h"
#include "host/x86_64/backend.h"
#include "ir/small_function.h"
#include "ir/vector_forms.h"
#include "support/system/pages.h"

namespace transom::host {
namespace {

using ir::Op;
using ir::Type;

struct Variant {
    std::string name;
    i64 immediate = 0;
};

// The immediates that make a difference.
std::vector<Variant> variants_of(Op op) {
    using namespace ir::string_match;
    switch (op) {
        case Op::vextend_signed:
        case Op::vextend_unsigned: return {{"", static_cast<i64>(ir::Lane::I64)}};
        case Op::vslide: return {{"", 1}};
        case Op::vlow_compare:
        case Op::vfcompare: return {{"", ir::float_order::less}, {"", ir::float_order::greater}};
        case Op::vmatch_strings:
            return {{" any", any}, {" ranges", ranges}, {" each", each}, {" substring", substring}};
        default: return {{}};
    }
}

class Evaluated : public ir::SmallFunction {
protected:
    static constexpr ir::StateLayout sse_layout = [] {
        ir::StateLayout copy = layout;
        copy.floats = sse_float_rules;
        return copy;
    }();

    // Adds a section to the list.
    void survey(const std::string& title, const std::unique_ptr<codegen::Backend>& backend) {
        const Pages runtime(backend->geometry().runtime_size);
        backend->start(sse_layout, runtime.data());
        std::set<std::string> found;
        for (const Op op : ir::all_operations) {
            const bool needs_carry_flag = is_among(op, {Op::add_carry, Op::sub_borrow, Op::carry_out, Op::borrow_out});
            if (!is_in(op, ir::Family::Integer) || needs_carry_flag) continue;
            const bool takes_width = is_among(op, {Op::sign_extend, Op::zero_extend, Op::insert_low, Op::crc32c});
            if (is_evaluated(*backend, {op, Type::I64, static_cast<u16>(takes_width ? 8 : 0)}))
                found.insert(info(op).name);
        }
        for (const auto& [op, lane, type] : ir::all_vector_forms()) {
            const auto options = std::bit_cast<u16>(ir::FloatOptions{.lane = lane});
            for (const Variant& variant : variants_of(op)) {
                if (!is_evaluated(*backend, {op, type, options, 0, {}, variant.immediate})) continue;
                found.insert(info(op).name + variant.name + (is_float(lane) ? " f" : " i") +
                             std::to_string(bits_in(lane)));
            }
        }
        list_ += title + ":\n";
        for (const std::string& line : found) list_ += "  " + line + "\n";
    }

    void expect_listed(const std::string& host) const {
        const std::string path = PROJECT_FOLDER "/tests/host/" + host + "/evaluated.txt";
        if (std::getenv("TRANSOM_UPDATE")) std::ofstream(path) << list_;
        std::stringstream listed;
        listed << std::ifstream(path).rdbuf();
        EXPECT_EQ(listed.str(), list_);
    }

private:
    bool is_evaluated(codegen::Backend& backend, const ir::Inst& inst) {
        start(pc);
        function.layout = &sse_layout;
        const ir::Value narrow = ir.get(slot_v);
        const bool reads_wide = inst.type == Type::V256 || inst.op == Op::vupper;
        std::array<ir::Operand, 4> operands;
        const std::string_view kinds = info(inst.op).operands;
        for (size_t i = 0; i < kinds.size() && kinds[i] != 'I'; ++i) {
            if (kinds[i] == 'i') {
                operands[i] = i == 0 ? a : b;
            } else {
                // A scalar form takes its other lanes from its first operand.
                const ir::Value low =
                    i < 2 && inst.op == Op::vlow_fma ? narrow : ir.load_state(Type::V128, 16, offsetof(State, v));
                operands[i] = reads_wide ? ir.join(low, narrow) : low;
            }
        }
        if (inst.op == Op::add_scaled) operands = {a, b};
        ir.set(inst.gives_float() ? slot_v : slot_a,
               ir.emit(inst.op, inst.type, operands, inst.options, inst.immediate));
        ir.end_block(Op::stop, {}, static_cast<i64>(ir::StopReason::Breakpoint));
        lower(function, backend.repertoire());
        ir::Liveness liveness;
        analyze_liveness(function, liveness);
        unsigned evaluations = 0;
        backend.compile(function, liveness, {.evaluations = &evaluations});
        return evaluations != 0;
    }

    std::string list_;
};

TEST_F(Evaluated, OnX86) {
    survey("x86-64-v2", x86_64::make_backend({}));
    survey("x86-64-v3", x86_64::make_backend({.avx = true, .avx2 = true, .fma = true, .f16c = true, .bmi = true}));
    expect_listed("x86_64");
}

TEST_F(Evaluated, OnAArch64) {
    survey("ARMv8.0", aarch64::make_backend({}));
    survey("With CRC and AES", aarch64::make_backend({.crc = true, .aes = true}));
    expect_listed("aarch64");
}

TEST_F(Evaluated, OnRiscV) {
    survey("RV64GC", riscv64::make_backend({}));
    survey("With Zba, Zbb, Zbc, Zbs and V",
           riscv64::make_backend({.zba = true, .zbb = true, .zbc = true, .zbs = true, .vectors = true}));
    expect_listed("riscv64");
}

TEST_F(Evaluated, OnLoongArch) {
    survey("LA64", loongarch64::make_backend({}));
    survey("With LSX", loongarch64::make_backend({.lsx = true}));
    expect_listed("loongarch64");
}

TEST_F(Evaluated, OnMips) {
    survey("MIPS64r2", mips64::make_backend({}));
    survey("With MSA", mips64::make_backend({.msa = true}));
    expect_listed("mips64");
}

}  // namespace
}  // namespace transom::host
