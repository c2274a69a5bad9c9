#include "guest/riscv64/vector/machine.h"

#include <utility>

#include "guest/riscv64/vector/cryptography.h"
#include "ir/evaluate.h"

namespace transom::guest::riscv64 {
namespace {

u64 run_vector_instruction(void* state, u64 instruction, u64 unit, u64 scalar, u64 stride) {
    VectorMachine machine(*static_cast<State*>(state), std::bit_cast<VectorInstruction>(instruction),
                          std::bit_cast<VectorUnit>(unit), scalar, stride);
    return static_cast<u64>(machine.run());
}

// For cryptography.h: works out at once what the lifter would build.
struct Evaluator {
    using Vector = u128;

    static u128 literal(u128 bits) { return bits; }
    static u128 count(unsigned number) { return number; }
    static u128 apply(ir::Op op, ir::Lane lane, std::array<u128, 3> operands, i64 immediate = 0) {
        FloatEnvironment unused;
        const auto options = std::bit_cast<u16>(ir::FloatOptions{.lane = lane});
        return ir::evaluate({.op = op, .type = ir::Type::V128, .options = options, .immediate = immediate},
                            {operands[0], operands[1], operands[2]}, unused);
    }
};

}  // namespace

constexpr ir::Helper vector_helper{"vector_instruction", run_vector_instruction, ir::Helper::Reach::Slots};

VectorMachine::VectorMachine(State& cpu, const VectorInstruction& instruction, const VectorUnit& unit, u64 scalar,
                             u64 stride)
    : cpu_(cpu), instruction_(instruction), unit_(unit), scalar_(scalar), stride_(stride) {}

u64 VectorMachine::get(const Group& group, unsigned n) const {
    const u8* const place = at(group.byte_of(n));
    switch (group.element_size) {
        case 0: return *at(group.start + n / 8) >> n % 8 & 1;
        case 1: return *place;
        case 2: return read_unaligned<u16>(place);
        case 4: return read_unaligned<u32>(place);
        default: return read_unaligned<u64>(place);
    }
}

void VectorMachine::put(const Group& group, unsigned n, u64 value) const {
    u8* const place = at(group.element_size ? group.byte_of(n) : group.start + n / 8);
    switch (group.element_size) {
        case 0: *place = (*place & ~(1 << n % 8)) | (value & 1) << n % 8; break;
        case 1: *place = value; break;
        case 2: write_unaligned<u16>(place, value); break;
        case 4: write_unaligned<u32>(place, value); break;
        default: write_unaligned(place, value);
    }
}

u64 VectorMachine::second_at(unsigned n) const {
    if (instruction_.source == Source::Vector) return get(operands_.second, n);
    const u64 element = low_mask(8 * operands_.scalar_size);
    const bool lacks_box = instruction_.source == Source::FloatRegister && (scalar_ | element) != ~u64{0};
    return lacks_box ? canonical_nan(operands_.scalar_size) : scalar_ & element;
}

void VectorMachine::fill_masked(const Group& group, unsigned n) const {
    if (unit_.options.fills_masked && (configuration_.type & VectorType::masked_are_agnostic)) put(group, n, ~u64{0});
}

// The tail of a mask is always agnostic.
void VectorMachine::fill_tail(const Group& group, unsigned from) const {
    const bool is_agnostic = group.element_size == 0 || (configuration_.type & VectorType::tail_is_agnostic);
    if (!unit_.options.fills_tails || !is_agnostic) return;
    const unsigned size = group.count * unit_.options.register_size;
    const unsigned end = group.element_size ? size / group.element_size : 8 * size;
    for (unsigned n = from; n < end; ++n) put(group, n, ~u64{0});
}

void VectorMachine::compute(unsigned first, const auto& make) {
    for (unsigned n = first; n < length_; ++n) {
        if (is_active(n)) {
            put(destination_, n, make(n));
        } else {
            fill_masked(destination_, n);
        }
    }
    fill_tail(destination_, length_);
}

bool VectorMachine::is_legal() {
    const Shape shape = instruction_.shape;
    if (configuration_.is_illegal && shape != Shape::WholeAccess) return false;
    if (start_ != 0 && follows(shape, NeverResumes)) return false;
    const bool has_quartets = is_one_of(shape, {Shape::Quartets, Shape::QuartetsWithOneKey});
    if (has_quartets && (start_ | length_) % 4 != 0) return false;
    const std::optional<VectorOperands> found = operands_of(instruction_, {configuration_.type}, unit_);
    if (found) operands_ = *found;
    return found.has_value();
}

VectorOutcome VectorMachine::run() {
    if (!is_legal()) return VectorOutcome::Illegal;
    const Shape shape = instruction_.shape;
    if (shape == Shape::WholeMove || shape == Shape::WholeAccess) {
        length_ = destination_.count * unit_.options.register_size / destination_.element_size;
    }
    if (follows(shape, Accesses)) return access_memory();
    if (start_ < length_ || destination_.count == 0) execute();
    configuration_.start = 0;
    cpu_.fflags |= floats_.flags();
    return VectorOutcome::Done;
}

void VectorMachine::execute() {
    const u64 most = VectorType{configuration_.type}.most_elements(unit_.options.register_size);
    const auto first_or_zero = [&](u64 n) { return n < most ? get(first_, n) : 0; };
    switch (instruction_.shape) {
        case Shape::Reducing:
        case Shape::ReducingWide: return reduce();
        case Shape::MaskToScalar: return count_mask();
        case Shape::MaskScan: return scan_mask();
        case Shape::Counting: {
            u64 count = 0;
            return compute(0, [&](unsigned n) { return std::exchange(count, count + get(first_, n)); });
        }
        case Shape::Numbering: return compute(start_, [](unsigned n) { return n; });
        case Shape::ToScalar: return move_to_scalar();
        case Shape::FromScalar: return put(destination_, 0, second_at(0));
        case Shape::WholeMove: return compute(start_, [&](unsigned n) { return get(first_, n); });
        case Shape::SlideUp:
            return compute(std::clamp<u64>(scalar_, start_, length_),
                           [&](unsigned n) { return get(first_, n - scalar_); });
        case Shape::SlideDown:
            return compute(start_, [&](unsigned n) { return first_or_zero(n + std::min(scalar_, most)); });
        case Shape::SlideOneUp:
            return compute(start_, [&](unsigned n) { return n == 0 ? second_at(n) : get(first_, n - 1); });
        case Shape::SlideOneDown:
            return compute(start_, [&](unsigned n) { return n + 1 == length_ ? second_at(n) : get(first_, n + 1); });
        case Shape::Gathering:
        case Shape::GatheringBy16:
            return compute(start_, [&](unsigned n) {
                return first_or_zero(instruction_.source == Source::Vector ? second_at(n) : scalar_);
            });
        case Shape::Compressing: return compress();
        case Shape::Quartets:
        case Shape::QuartetsWithOneKey: return apply_to_quartets();
        default:
            return compute(start_, [&](unsigned n) {
                const u64 first = first_.count ? get(first_, n) : 0;
                return element_result(first, second_at(n), get(destination_, n), instruction_.uses_v0 && v0(n));
            });
    }
}

// Sums of floats are in order, also where they need not be.
void VectorMachine::reduce() {
    u64 total = second_at(0);
    for (unsigned n = 0; n < length_; ++n) {
        if (is_active(n)) total = element_result(get(first_, n), total, 0, false);
    }
    put(destination_, 0, total);
    fill_tail(destination_, 1);
}

void VectorMachine::scan_mask() {
    bool has_found = false;
    compute(0, [&](unsigned n) {
        const bool is_past = has_found;
        has_found |= get(first_, n) != 0;
        if (instruction_.operation == Operation::OnlyFirst) return has_found && !is_past;
        return instruction_.operation == Operation::UpToFirst ? !is_past : !has_found;
    });
}

void VectorMachine::count_mask() {
    u64 count = 0;
    u64 first_set = ~u64{0};
    for (unsigned n = length_; n-- > 0;) {
        if (!is_active(n) || !get(first_, n)) continue;
        ++count;
        first_set = n;
    }
    if (instruction_.destination == 0) return;
    cpu_.x[instruction_.destination] = instruction_.operation == Operation::Popcount ? count : first_set;
}

void VectorMachine::compress() {
    unsigned kept = 0;
    for (unsigned n = 0; n < length_; ++n) {
        if (second_at(n)) put(destination_, kept++, get(first_, n));
    }
    fill_tail(destination_, kept);
}

void VectorMachine::move_to_scalar() {
    const unsigned bits = 8 * first_.element_size;
    if (instruction_.numbers == Numbers::Float) {
        cpu_.f[instruction_.destination] = get(first_, 0) | ~low_mask(bits);
    } else if (instruction_.destination != 0) {
        cpu_.x[instruction_.destination] = sign_extend(get(first_, 0), bits);
    }
}

void VectorMachine::apply_to_quartets() {
    for (unsigned n = start_; n < length_; n += 4) {
        if (destination_.element_size == sizeof(u64)) {
            const auto words = [&](const Group& group) {
                return std::array{get(group, n), get(group, n + 1), get(group, n + 2), get(group, n + 3)};
            };
            const auto result =
                sha512_step(instruction_.operation, words(destination_), words(first_), words(operands_.second));
            for (unsigned k = 0; k < 4; ++k) put(destination_, n + k, result[k]);
            continue;
        }
        const auto quartet = [&](const Group& group) {
            return read_unaligned<u128>(at(group.byte_of(group.has_one_element ? 0 : n)));
        };
        const u128 result = Cryptography(Evaluator{})
                                .step(instruction_.operation, quartet(destination_), quartet(first_),
                                      quartet(operands_.second), scalar_);
        write_unaligned(at(destination_.byte_of(n)), result);
    }
    fill_tail(destination_, length_);
}

}  // namespace transom::guest::riscv64
