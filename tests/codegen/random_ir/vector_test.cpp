// Every vector operation, lowered and compiled for this host, gives what it means: on every lane type and width,
// wherever its operands are and however they overlap, and with or without the host's optional features.
#include <gtest/gtest.h>

#include <cmath>

#include "host/native.h"
#include "ir/builder.h"
#include "ir/vector_forms.h"
#include "ir/wide.h"
#include "random_rules.h"
#include "seeds.h"
#include "support/edge_floats.h"
#include "support/system/pages.h"

namespace transom::host {
namespace {

using ir::Lane;
using ir::Op;
using ir::Type;

// The first three slots of each kind are pinned to registers.
constexpr unsigned slots_per_kind = 4;
struct State {
    std::array<ir::Wide, slots_per_kind> vectors;  // Their upper halves are the compiler's.
    std::array<u64, slots_per_kind> integers;
    u64 pc;
    std::array<u128, 3> fillers;
    std::array<u128, slots_per_kind> uppers;
};
constexpr auto slots = [] {
    std::array<ir::SlotInfo, 3 * slots_per_kind> all{};
    for (unsigned n = 0; n < slots_per_kind; ++n) {
        const ir::Slot upper = 2 * slots_per_kind + n;
        all[n] = {"vector", static_cast<u16>(n * sizeof(ir::Wide)), Type::V128, upper};
        all[slots_per_kind + n] = {"integer", static_cast<u16>(offsetof(State, integers) + n * sizeof(u64)), Type::I64};
        all[upper] = {"upper", static_cast<u16>(offsetof(State, uppers) + n * sizeof(u128)), Type::V128};
    }
    return all;
}();
constexpr std::array<ir::Slot, 6> ranking{0, 1, 2, 4, 5, 6};
constexpr ir::StateLayout layout{
    .slots = slots, .ranking = ranking, .pc_offset = offsetof(State, pc), .size = sizeof(State)};

enum class Rules : u8 { Sse, Arm, Random };

// Has only what the lowering pass cannot do without, so that every expansion is tried on every host.
class WeakestHost final : public codegen::Repertoire {
public:
    explicit WeakestHost(bool has_vector_registers) : has_vector_registers_(has_vector_registers) {}

    bool has_code_for(const ir::Function& function, const ir::Inst& inst) const override {
        if (inst.type != Type::V128) return false;
        if (inst.op == Op::vsigns) return size_of(lane_of(inst)) != 2;
        const bool is_logical_shift = inst.op == Op::vshl || inst.op == Op::vshr;
        return is_logical_shift && lane_of(inst) != Lane::I8 && function[inst.args[1]].op == Op::constant;
    }
    bool has_vector_registers() const override { return has_vector_registers_; }

private:
    bool has_vector_registers_;
};

class VectorOperations : public testing::TestWithParam<std::tuple<bool, Rules>> {
protected:
    std::optional<WeakestHost> weakest_;

    void repeat(const ir::VectorForm& form, u64 usual_rounds) {
        for (u64 left = random_ir::Seeds::chosen().rounds(usual_rounds); left > 0 && !HasFailure(); --left) check(form);
    }

    void check(const ir::VectorForm& form) {
        const Rules choice = std::get<Rules>(GetParam());
        layout_.floats = choice == Rules::Sse   ? sse_float_rules
                         : choice == Rules::Arm ? arm_float_rules
                                                : random_ir::random_rules(random_.bits());
        if (std::exchange(started_with_, layout_.floats) != layout_.floats) backend_->start(layout_, memory_.data());
        const ir::Inst inst = make_instruction(form);
        compile(inst);
        for (int round = 0; round < 8 && !HasFailure(); ++round) run(inst);
    }

private:
    static constexpr unsigned literal = ~0U;  // In place of a slot.
    static constexpr u64 code_offset = 8192;

    unsigned below(unsigned limit) { return random_.bits() % limit; }

    // Mostly near a blend or a shuffle of whole words, as those have instructions of their own.
    u64 make_pattern(Lane lane, Type type) {
        if (type == Type::V256 && count_of(lane) < 16) {
            const u64 low = make_pattern(lane, Type::V128);
            return low | (below(2) ? low : make_pattern(lane, Type::V128)) << 4 * count_of(lane);
        }
        const unsigned count = count_of(lane);
        const unsigned sources = count == 16 ? 1 : 1 + below(2);
        const unsigned free_lanes = below(2) ? ~0U : below(2) ? 1 << below(count) : 15 << 4 * below(2);
        const bool blends = below(2);
        return below(16) == 0 ? 0 : ir::shuffle_pattern(lane, [&](unsigned n) {
            if (free_lanes >> n & 1) return below(4) ? (n & ~3U) + below(std::min(4U, count)) : below(sources * count);
            return blends ? n + count * below(sources) : n;
        });
    }

    i64 make_immediate(Op op, Lane lane, Type type) {
        switch (op) {
            case Op::fmin:
            case Op::fmax: return layout_.floats.extremum == FloatRules::Extremum::SecondUnlessBeaten ? 0 : below(2);
            case Op::vlow_fma:
            case Op::fma: return below(4);
            case Op::vfma_alternating: return below(2) * ir::fma_negate::addend;
            case Op::vextend_signed:
            case Op::vextend_unsigned: return static_cast<u8>(lane) + 1 + below(3 - static_cast<u8>(lane));
            case Op::vshuffle: return static_cast<i64>(make_pattern(lane, type));
            case Op::vshuffle_whole:
                return below(2) ? 0x1010 + 0x22 * below(4) + 0x2200 * below(4)
                                : below(0x10000) & (below(2) ? 0x7777 : 0x3333);
            case Op::vslide: return 1 + below(15);
            case Op::vinsert:
            case Op::vextract: return below(count_of(lane));
            case Op::vlow_compare:
            case Op::vfcompare: return below(16);
            case Op::vsum_sliding_differences: return below(type == Type::V256 ? 64 : 8);
            case Op::vmul_carryless: return below(32) & 0x11;
            case Op::vaes: return below(5);
            case Op::vsha: return below(static_cast<u8>(ir::ShaStep::Sha256Rounds) + 1);
            case Op::vmatch_strings: return below(128);
            default: return 0;
        }
    }

    // Also chooses where its operands are. Its args only tell which it has.
    ir::Inst make_instruction(const ir::VectorForm& form) {
        const auto [op, lane, type] = form;
        ir::FloatOptions options{.signaling = below(2) == 0, .lane = lane};
        if (below(4) == 0 && !is_estimate(op)) options.rounding = static_cast<Rounding>(below(5));
        ir::Inst inst{op, type, std::bit_cast<u16>(options), 0, {}, make_immediate(op, lane, type)};
        size_t count = std::strlen(info(op).operands);
        if (op == Op::vmatch_strings && !(inst.immediate & ir::string_match::has_lengths)) count = 2;
        if (op == Op::vshuffle_whole && !(inst.immediate & 0x4444)) count = 1;
        for (size_t i = 0; i < count; ++i) {
            const bool is_integer = std::tolower(info(op).operands[i]) == 'i';
            inst.args[i] = static_cast<ir::Value>(1);
            places_[i] = below(8) == 0 ? literal : below(slots_per_kind) + (is_integer ? slots_per_kind : 0);
            literals_[i] = is_integer ? make_integer(inst) : below(2) ? 0 : make_vector(inst);
        }
        if (op == Op::vlow_fma && below(4) != 0) {
            const unsigned same = 1 + below(3);
            if (places_[same] != literal) places_[0] = places_[same];
        }
        destination_ = below(slots_per_kind) + (inst.gives_float() ? 0 : slots_per_kind);
        return inst;
    }

    u64 make_integer(const ir::Inst& inst) {
        if (inst.op == Op::vmatch_strings) return below(inst.immediate & ir::string_match::wide ? 9 : 17);
        return below(2) ? below(66) : random_.integer();
    }

    u128 make_vector(const ir::Inst& inst) {
        const Op op = has(inst.op, ir::LowLane) ? scalar_of(inst.op) : inst.op;
        Lane lane = lane_of(inst);
        if (op == Op::fconvert) lane = lane == Lane::F32 ? Lane::F64 : Lane::F32;
        if (op == Op::vhalf_to_float) lane = Lane::I16;
        if (op == Op::vmatch_strings && below(2)) {
            // Long strings of few letters.
            const unsigned length = below(20);
            const unsigned letters = 1 + below(3);
            lane = inst.immediate & ir::string_match::wide ? Lane::I16 : Lane::I8;
            return ir::vector_of(lane, [&](unsigned n) { return n == length ? 0 : 0x7f7f + below(letters); });
        }
        if (op == Op::vfloat_to_half && below(2)) {
            // Around the range of binary16, and often close to a tie.
            return ir::vector_of(lane, [&](unsigned) {
                return below(2) << 31 | (0x3870'0000 + below(0xf20'0000)) >> 12 << 12 | below(2) * below(0x1000);
            });
        }
        const unsigned few = below(3) == 0 ? 4 : 0;
        return ir::vector_of(lane, [&](unsigned) -> u64 {
            if (lane == Lane::F16) return random_.next(soft_float::binary16);
            if (is_float(lane)) return random_.next(lane == Lane::F32 ? soft_float::binary32 : soft_float::binary64);
            return few ? below(few) : below(4) == 0 ? (u64{1} << (bits_in(lane) - 1)) - below(2) : random_.integer();
        });
    }

    void compile(const ir::Inst& inst) {
        ir::Builder builder(function_);
        builder.start_function(layout_, 0);
        function_.may_flush = below(2);
        builder.start_block(0);
        // With the first temporaries taken, the host's other registers come into use, if it has any.
        const auto filler_offset = [](size_t n) { return offsetof(State, fillers) + n * sizeof(u128); };
        std::vector<ir::Value> fillers(below(2) * task_.state.fillers.size());
        for (size_t n = 0; n < fillers.size(); ++n) fillers[n] = builder.load_state(Type::V128, 16, filler_offset(n));
        const bool reads_wide = inst.type == Type::V256 || inst.op == Op::vupper;
        const auto read = [&](ir::Slot slot) {
            const bool is_loaded = !fillers.empty() && slot < slots_per_kind - 1;
            const ir::Value low =
                is_loaded ? builder.load_state(Type::V128, 16, slots[slot].offset) : builder.get(slot);
            return reads_wide && slot < slots_per_kind ? builder.join(low, builder.get(slots[slot].upper)) : low;
        };
        std::array<ir::Operand, 4> operands;
        for (size_t i = 0; i < operands.size() && inst.args[i]; ++i) {
            const bool is_integer = std::tolower(info(inst.op).operands[i]) == 'i';
            operands[i] = places_[i] != literal ? read(places_[i])
                          : is_integer          ? builder.constant(static_cast<i64>(literals_[i]))
                                       : builder.float_constant(reads_wide ? Type::V256 : Type::V128, literals_[i]);
        }
        ir::Value result = builder.emit(inst.op, inst.type, operands, inst.options, inst.immediate);
        if (inst.type == Type::F16) {
            const ir::Value bits = builder.emit(Op::bits_of, Type::F16, {result});
            result = builder.vector(Op::vkeep_low, Lane::I16, {builder.emit(Op::from_bits, Type::F16, {bits})});
        }
        gives_wide(inst) ? builder.set_whole(destination_, result) : builder.set(destination_, result);
        for (size_t n = 0; n < fillers.size(); ++n) builder.store_state(Type::V128, 16, filler_offset(n), fillers[n]);
        builder.end_block(Op::stop, {}, static_cast<i64>(ir::StopReason::Breakpoint));
        if (weakest_) lower(function_, *weakest_);
        lower(function_, backend_->repertoire());
        analyze_liveness(function_, liveness_);
        const codegen::Code& code = backend_->compile(function_, liveness_, {});
        std::memcpy(memory_.data() + code_offset, code.bytes.data(), code.bytes.size());
        ASSERT_TRUE(backend_->relocate(memory_.data() + code_offset, code.relocations, {},
                                       {.code = memory_.start() + code_offset, .runtime = memory_.start()}));
        backend_->publish_code(memory_.data(), code_offset + code.bytes.size());
        code_ = &code;
    }

    void run(const ir::Inst& inst) {
        State& state = task_.state;
        for (ir::Wide& vector : state.vectors) vector.low = make_vector(inst);
        for (u128& upper : state.uppers) upper = make_vector(inst);
        for (u64& integer : state.integers) integer = make_integer(inst);
        ir::WideOperands operands{};
        for (size_t i = 0; i < operands.size() && inst.args[i]; ++i) {
            operands[i] = places_[i] == literal ? ir::Wide{literals_[i], literals_[i]} : slot_value(state, places_[i]);
        }
        const State before = state;
        const unsigned control = below(function_.may_flush ? 16 : float_control::rounding_mask + 1);
        FloatEnvironment expected{.control = random_ir::random_control(layout_.floats, control),
                                  .rules = layout_.floats};
        task_.control.soft_floats = expected;
        ir::Wide result = evaluate_wide(inst, operands, expected);
        if (!gives_wide(inst)) result.upper = slot_value(before, destination_).upper;

        task_.control.return_stack = backend_->empty_return_stack(memory_.data() + memory_.size());
        backend_->run(task_.control, memory_.data() + code_offset, 0);

        const auto context = [&] {
            return testing::Message() << info(inst.op).name << " of " << bits_in(inst.type) << " bits, options "
                                      << std::hex << inst.options << " immediate " << inst.immediate << " control "
                                      << +expected.control << ' ' << testing::PrintToString(operands) << '\n'
                                      << backend_->disassemble(*code_);
        };
        EXPECT_EQ(task_.control.soft_floats.flags, expected.flags) << context();
        for (unsigned slot = 0; slot < 2 * slots_per_kind; ++slot) {
            const ir::Wide found = slot_value(state, slot);
            if (slot == destination_ && is_estimate(inst.op)) {
                EXPECT_TRUE(is_close(found.low, result.low) && is_close(found.upper, result.upper)) << context();
            } else {
                EXPECT_EQ(found, slot == destination_ ? result : slot_value(before, slot)) << context();
            }
        }
    }

    static bool gives_wide(const ir::Inst& inst) { return inst.type == Type::V256 && inst.gives_float(); }

    static ir::Wide slot_value(const State& state, unsigned slot) {
        if (slot >= slots_per_kind) return {state.integers[slot - slots_per_kind]};
        return {state.vectors[slot].low, state.uppers[slot]};
    }

    // Next to the smallest normal number, an estimate may fall on either side of being flushed.
    static bool is_close(u128 found, u128 exact) {
        const auto a = std::bit_cast<std::array<float, 4>>(found);
        const auto b = std::bit_cast<std::array<float, 4>>(exact);
        return std::equal(a.begin(), a.end(), b.begin(), [](float x, float y) {
            return std::bit_cast<u32>(x) == std::bit_cast<u32>(y) ||
                   std::abs(x - y) <= std::abs(y) * 0x1.9p-12 + 0x1p-126;
        });
    }

    struct Task {
        codegen::ControlBlock control;
        State state;
    };

    std::unique_ptr<codegen::Backend> backend_ =
        make_native_backend(std::get<bool>(GetParam()) ? Level::All : Level::V2);
    Pages memory_{8 * code_offset, PROT_READ | PROT_WRITE | PROT_EXEC};
    ir::StateLayout layout_ = layout;
    std::optional<FloatRules> started_with_;
    Task task_{};
    EdgeFloats random_;
    ir::Function function_;
    ir::Liveness liveness_;
    const codegen::Code* code_ = nullptr;
    std::array<unsigned, 4> places_{};
    ir::Operands literals_{};
    unsigned destination_ = 0;
};

TEST_P(VectorOperations, AgreeWithTheirMeaning) {
    for (const ir::VectorForm& form : ir::all_vector_forms()) {
        if (std::get<Rules>(GetParam()) != Rules::Sse && !has(form.op, ir::RaisesFlags)) continue;
        const bool has_many_cases = is_among(
            form.op, {Op::vshuffle, Op::vlow_compare, Op::vfcompare, Op::vmatch_strings, Op::vfloat_to_half, Op::vsha});
        repeat(form, has_many_cases ? 400 : 30);
    }
}

TEST_P(VectorOperations, AgreeWhenAllAreExpanded) {
    weakest_.emplace(std::get<bool>(GetParam()));
    for (const ir::VectorForm& form : ir::all_vector_forms()) {
        if (!has(form.op, ir::Optional) || form.type != Type::V128) continue;
        if (std::get<Rules>(GetParam()) != Rules::Sse && !has(form.op, ir::RaisesFlags)) continue;
        repeat(form, form.op == Op::vmatch_strings ? 400 : 20);
    }
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutFeatures, VectorOperations,
                         testing::Combine(testing::Bool(), testing::Values(Rules::Sse, Rules::Arm, Rules::Random)));

}  // namespace
}  // namespace transom::host
