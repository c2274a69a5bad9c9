#include "guest/riscv64/vector/operands.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace transom::guest::riscv64 {
namespace {

// Of an operand's elements, beside vtype's.
enum class Width : u8 { Absent, Bit, Same, Double, Half, Quarter, Eighth, Sixteen, Encoded, One, OneDouble, Whole };

struct Row {
    Width destination, first, second;
    u8 rules;
};

constexpr Row rows[] = {
#define SHAPE(name, destination, first, second, rules) {Width::destination, Width::first, Width::second, rules},
#include "guest/riscv64/vector/shapes.inc"
#undef SHAPE
};

constexpr unsigned register_count = 32;
constexpr int largest_group_shift = 3;

class Checker {
public:
    Checker(const VectorInstruction& instruction, VectorType type, const VectorUnit& unit)
        : instruction_(instruction), row_(rows[static_cast<u8>(instruction.shape)]), type_(type), unit_(unit) {}

    std::optional<VectorOperands> operands() {
        const bool has_second_vector = instruction_.source == Source::Vector;
        const VectorOperands found{
            group(row_.destination, instruction_.destination), group(row_.first, instruction_.first),
            group(has_second_vector ? row_.second : Width::Absent, instruction_.second), type_.element_size()};
        const bool is_legal = all_fit_ && fields_fit(found) && writes_apart(found) && reads_apart(found) &&
                              suits_floats(found) && suits_cryptography(found);
        return is_legal ? std::optional(found) : std::nullopt;
    }

private:
    unsigned element_size(Width width) const {
        const unsigned size = type_.element_size();
        switch (width) {
            case Width::Double:
            case Width::OneDouble: return 2 * size;
            case Width::Half: return size / 2;
            case Width::Quarter: return size / 4;
            case Width::Eighth: return size / 8;
            case Width::Sixteen: return 2;
            case Width::Encoded: return instruction_.size;
            case Width::Whole: return instruction_.size ? instruction_.size : size;
            default: return size;
        }
    }

    Group group(Width width, u8 number) {
        if (width == Width::Absent) return {};
        Group found{.number = number, .count = 1, .start = static_cast<u16>(number * unit_.options.register_size)};
        if (width == Width::Bit) return found;
        found.element_size = element_size(width);
        found.has_one_element = width == Width::One || width == Width::OneDouble;
        int shift = type_.group_shift() + std::countr_zero(found.element_size) - std::countr_zero(type_.element_size());
        if (width == Width::Whole) shift = std::countr_zero(instruction_.fields);
        if (found.has_one_element) shift = 0;
        all_fit_ &=
            found.element_size >= 1 && found.element_size <= sizeof(u64) && std::abs(shift) <= largest_group_shift;
        found.count = 1 << std::clamp(shift, 0, largest_group_shift);
        found.is_fraction = shift < 0;
        all_fit_ &= number % found.count == 0;
        return found;
    }

    bool has_segments() const { return row_.destination != Width::Whole && instruction_.fields > 1; }

    Group all_fields(Group data) const {
        if (has_segments()) data.count *= instruction_.fields;
        return data;
    }

    bool fields_fit(const VectorOperands& found) const {
        const Group data = all_fields(found.destination);
        return data.count <= 1 << largest_group_shift && data.number + data.count <= register_count;
    }

    // The overlaps that are allowed are those which do no harm if elements are done in order.
    bool may_overwrite(const Group& destination, const Group& source) const {
        if (!destination.overlaps(source) || destination.has_one_element) return true;
        if ((row_.rules & NeverOverlaps) || has_segments()) return false;
        if (destination.element_size <= source.element_size) return destination.number == source.number;
        return !source.is_fraction && source.number + source.count == destination.number + destination.count;
    }

    bool writes_apart(const VectorOperands& found) const {
        if (instruction_.stores()) return true;
        const Group destination = all_fields(found.destination);
        const bool may_be_v0 = destination.has_one_element || instruction_.shape == Shape::Comparing;
        if (instruction_.uses_v0 && !may_be_v0 && destination.overlaps({.count = 1})) return false;
        return may_overwrite(destination, found.first) && may_overwrite(destination, found.second);
    }

    // Reading a register at two widths is reserved. Compilers have done so all the same, so what QEMU lets pass does
    // here.
    bool reads_apart(const VectorOperands& found) const {
        if ((row_.rules & NeverResumes) || row_.destination == Width::Bit) return true;
        const bool reads_v0 = instruction_.is_masked() || instruction_.operation == Operation::Merge;
        const bool reads_destination =
            fusion_of(instruction_.operation) || (instruction_.stores() && instruction_.shape == Shape::Indexed);
        const std::array sources{found.first, found.second, reads_destination ? found.destination : Group{},
                                 Group{.count = reads_v0}};
        for (size_t i = 1; i < sources.size(); ++i) {
            for (size_t k = 0; k < i; ++k) {
                if (sources[i].overlaps(sources[k]) && sources[i].element_size != sources[k].element_size) return false;
            }
        }
        return true;
    }

    bool suits_floats(const VectorOperands& found) const {
        const bool only_converts = instruction_.operation == Operation::Copy;
        const unsigned least = (only_converts ? unit_.converts_halves : unit_.computes_halves) ? 2 : 4;
        if (instruction_.numbers == Numbers::Float) return found.scalar_size >= least;
        if (instruction_.reads_floats()) return found.first.element_size >= least;
        return !instruction_.gives_floats() || found.destination.element_size >= least;
    }

    bool suits_cryptography(const VectorOperands& found) const {
        using enum Operation;
        const unsigned size = type_.element_size();
        if (is_one_of(instruction_.operation, {CarrylessLow, CarrylessHigh})) return size == 8;
        if (!is_one_of(instruction_.shape, {Shape::Quartets, Shape::QuartetsWithOneKey})) return true;
        if (type_.most_elements(unit_.options.register_size) < 4) return false;
        if (!is_one_of(instruction_.operation, {ShaWords, ShaLowRounds, ShaHighRounds})) return size == 4;
        const bool is_apart = !found.destination.overlaps(found.first) && !found.destination.overlaps(found.second);
        return is_apart && (size == 4 || (size == 8 && unit_.has_sha512));
    }

    const VectorInstruction& instruction_;
    const Row& row_;
    VectorType type_;
    const VectorUnit& unit_;
    bool all_fit_ = true;
};

}  // namespace

bool follows(Shape shape, ShapeRules rule) { return (rows[static_cast<u8>(shape)].rules & rule) != 0; }

VectorUnit VectorUnit::of(const Processor& processor) {
    return {.options = processor.vectors,
            .converts_halves = processor.has(extension::zvfhmin),
            .computes_halves = processor.has(extension::zvfh),
            .has_sha512 = processor.has(extension::zvknhb)};
}

std::optional<VectorOperands> operands_of(const VectorInstruction& instruction, VectorType type,
                                          const VectorUnit& unit) {
    return Checker(instruction, type, unit).operands();
}

}  // namespace transom::guest::riscv64
