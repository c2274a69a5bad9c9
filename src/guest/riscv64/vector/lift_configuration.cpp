// vsetvli and its kin, and the vector extension's control and status registers.
#include "guest/riscv64/vector/lifter.h"

namespace transom::guest::riscv64 {
namespace {

constexpr unsigned rounding_offset = offsetof(State, vector.rounding);
constexpr unsigned saturated_offset = offsetof(State, vector.saturation) + 1;

u64 configuration_for(void*, u64 vtype, u64 length, u64 register_size, u64) {
    return std::bit_cast<u64>(VectorConfiguration::of(vtype, length, register_size));
}
constexpr ir::Helper configuration_helper{"vsetvl", configuration_for, ir::Helper::Reach::Arguments};

}  // namespace

bool VectorLifter::refuses() {
    if (request_.modes.vectors_are_off) stop_at(StopReason::IllegalInstruction);
    return request_.modes.vectors_are_off;
}

void VectorLifter::configure(VectorType type, Operand length) {
    VectorFacts known = facts_.without_configuration();
    known.stage = VectorFacts::type_is_known;
    known.type = type.bits;
    known.length = facts_.length;
    if (length.is_number) known.set_length({static_cast<unsigned>(length.number), true});
    go_on_with(known);
    ir_.set(configuration_slot, ir_.bit_or(length, u64{type.bits} << VectorConfiguration::type_shift));
    set_rd(length);
}

void VectorLifter::configure_by_helper(Operand vtype) {
    const Operand wanted = instruction_.rs1 != 0 ? Operand(rs1()) : instruction_.rd != 0 ? Operand(-1) : length();
    ir_.set(configuration_slot, ir_.call_helper(configuration_helper, {vtype, wanted, register_size()}));
    set_rd(length());
    go_on_with(facts_.without_configuration());
}

// The usual lengths each get code of their own, in which they are constants.
void VectorLifter::configure_by_register(VectorType type) {
    const Value wanted = instruction_.rs1 != 0 ? rs1() : length();
    const unsigned most = type.most_elements(register_size());
    if (!request_.context)
        return configure(type, ir_.select(ir_.compare(Condition::Below, wanted, most), wanted, most));
    const KnownLength guess = guessed_length(type);
    if (facts_.is_cleared || is_last_guess(guess, type)) {
        facts_.set_length(guess);
        return configure(type, guess.is_exact ? Operand(guess.count) : wanted);
    }
    const unsigned wrong_guesses = facts_.wrong_guesses;
    facts_ = facts_.without_configuration();
    facts_.wrong_guesses = wrong_guesses;
    VectorFacts if_right = facts_;
    if_right.is_cleared = 1;
    test_guess(wanted, guess, if_right);
}

void VectorLifter::vsetvli() {
    if (refuses()) return;
    if (!VectorType::is_legal(imm())) return configure_by_helper(imm());
    const VectorType type{static_cast<u8>(imm())};
    const unsigned most = type.most_elements(register_size());
    if (instruction_.rs1 != 0) return configure_by_register(type);
    if (instruction_.rd != 0) return configure(type, most);

    // It keeps the length, as far as that fits.
    const std::optional<KnownLength> known = facts_.known_length();
    if (known && known->is_exact) return configure(type, std::min(known->count, most));
    if (known && known->count <= most) return configure(type, length());
    configure_by_register(type);
}

void VectorLifter::vsetivli() {
    if (refuses()) return;
    const auto found = VectorConfiguration::of(imm(), instruction_.rs1, register_size());
    if (!found.is_illegal) return configure({found.type}, found.length);
    ir_.set(configuration_slot, std::bit_cast<u64>(found));
    set_rd(0);
    go_on_with(facts_.without_configuration());
}

void VectorLifter::vsetvl() {
    if (!refuses()) configure_by_helper(rs2());
}

ir::Value VectorLifter::read_csr() {
    const auto byte = [&](unsigned offset) { return ir_.load_state(Type::I64, 1, offset); };
    switch (imm()) {
        case csr::vstart: return start();
        case csr::vxsat: return byte(saturated_offset);
        case csr::vxrm: return byte(rounding_offset);
        case csr::vcsr:
            return ir_.address_of({.base = byte(saturated_offset), .index = byte(rounding_offset), .scale = 1});
        case csr::vl: {
            const std::optional<KnownLength> known = facts_.known_length();
            return known && known->is_exact ? ir_.constant(known->count) : length();
        }
        case csr::vlenb: return ir_.constant(register_size());
        default: {
            const Value type = ir_.zero_extend(ir_.shr(configuration(), VectorConfiguration::type_shift), 8);
            return ir_.bit_or(type, ir_.shl(ir_.shr(configuration(), VectorConfiguration::illegal_shift), 63));
        }
    }
}

void VectorLifter::write_csr(Value written) {
    if (imm() == csr::vstart) {
        const Value start = ir_.shl(ir_.bit_and(written, 8 * register_size() - 1), VectorConfiguration::start_shift);
        ir_.set(configuration_slot, ir_.bit_or(ir_.zero_extend(configuration(), 32), start));
        return go_on_with(facts_.without_configuration());
    }
    if (imm() != csr::vxrm) ir_.store_state(Type::I64, 1, saturated_offset, ir_.bit_and(written, 1));
    if (imm() == csr::vxsat) return;
    const Value rounding = ir_.bit_and(ir_.shr(written, imm() == csr::vcsr ? 1 : 0), 3);
    ir_.store_state(Type::I64, 1, rounding_offset, rounding);
    const bool is_known = instruction_.opcode == Opcode::csrrwi;
    facts_.rounding_bits_known = is_known ? 2 : 0;
    facts_.rounding = is_known ? ir_.constant_of(rounding).value_or(0) : 0;
    go_on_with(facts_);
}

}  // namespace transom::guest::riscv64
