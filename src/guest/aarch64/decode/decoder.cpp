#include "guest/aarch64/decode/decoder.h"

#include "guest/aarch64/decode/encoding.h"

namespace transom::guest::aarch64 {
namespace {

// The class, and the bits that best tell the vector instructions apart.
constexpr unsigned key(u32 word) {
    return bit_field(word, 29, 24) << 3 | bit_field(word, 21, 21) << 2 | bit_field(word, 11, 10);
}

constexpr DecodeIndex<encodings, 32, key> row_index;

// The shapes that a vector instruction may have: one bit for each size of lane in 64 bits, in 128, and alone.
enum Shapes : u16 {
    B = 0x011,
    H = 0x022,
    S = 0x044,
    D = 0x080,
    OneD = 0x008,
    FourS = 0x040,
    HalfBHS = 0x007,
    HS = H | S,
    BHS = B | HS,
    HSD = HS | D,
    BHSD = BHS | D,
    ScalarD = 0x800,
    ScalarHS = 0x600,
    ScalarBHS = 0x700,
    ScalarHSD = 0xe00,
    Scalars = 0xf00,
};

// Runs a row's condition, which may complete the instruction.
class Refiner {
public:
    explicit Refiner(Instruction& instruction) : it_(instruction) {}

    bool accepts() {
        using enum Addressing;
        constexpr int first_row = __COUNTER__ + 1;
        switch (it_.row) {
#define INSTRUCTION(syntax, encoding, condition, ...) \
    case __COUNTER__ - first_row: it_.feature = Feature::FEATURE; return condition;
#include "guest/aarch64/table/instructions.inc"
#undef INSTRUCTION
            default: return false;
        }
    }

private:
    bool is_wide() const { return it_.is_wide; }
    unsigned size() const { return it_.size; }
    unsigned option() const { return it_.option; }
    unsigned amount() const { return it_.amount; }

    // General registers

    bool fits_width() const { return is_wide() || amount() < 32; }
    bool is_bit_field() const { return option() == is_wide() && fits_width() && (is_wide() || it_.immediate < 32); }
    bool has_bit_mask() const { return bit_mask(it_.immediate, is_wide()) != 0; }
    bool has_even_registers() const { return it_.d % 2 == 0 && it_.m % 2 == 0; }

    bool shifts_by_twelve() {
        it_.amount *= 12;
        return true;
    }

    // Addresses

    bool addressed(Addressing how) {
        it_.addressing = how;
        return true;
    }

    bool scaled(Addressing how) {
        it_.immediate *= 1 << size();
        return addressed(how);
    }

    // The index is a word or a whole register.
    bool has_index() { return (option() & 2) != 0 && addressed(Addressing::Indexed); }

    // For structures, the immediate is the number of bytes that they take.
    bool whole_registers(unsigned shapes) {
        it_.immediate = (is_wide() ? 16 : 8) * (it_.amount + 1);
        return has(shapes);
    }

    bool one_lane() {
        it_.immediate = (it_.amount + 1) << size();
        return at_index(is_wide() * (8U >> size()) + option());
    }

    // Lanes

    bool has(unsigned shapes) const {
        if (it_.is_scalar && !is_wide()) return false;
        return shapes >> (size() + (it_.is_scalar ? 8 : is_wide() ? 4 : 0)) & 1;
    }

    bool at_index(unsigned index) {
        it_.index = index;
        return true;
    }

    bool names_lane(unsigned shapes) {
        it_.size = std::countr_zero(static_cast<u32>(it_.immediate));
        return size() <= 3 && has(shapes) && at_index(it_.immediate >> (size() + 1));
    }

    // Of 16 bits, it takes the highest bit of the register's number for its index.
    bool has_element() {
        it_.has_element = true;
        if (size() == 3) return option() % 2 == 0 && at_index(option() / 2);
        if (size() == 2) return at_index(option());
        it_.index = option() << 1 | it_.m >> 4;
        it_.m &= 15;
        return true;
    }

    // A pair of lanes, within the operation's own width.
    bool has_complex_element() {
        it_.has_element = true;
        if (size() == 2) return option() % 2 == 0 && at_index(option() / 2);
        return (is_wide() || option() < 2) && at_index(option());
    }

    // The highest set bit of the immediate gives the size, and the rest the count.
    bool shifts_left(unsigned shapes) {
        if (it_.immediate < 8) return false;
        it_.size = std::bit_width(static_cast<u32>(it_.immediate)) - 4;
        it_.amount = it_.immediate - (8 << size());
        return has(shapes);
    }

    bool shifts_right(unsigned shapes) {
        if (!shifts_left(shapes)) return false;
        it_.amount = (8 << size()) - amount();
        return true;
    }

    bool shifts_ones_in() {
        it_.amount += 8;
        return true;
    }

    bool is_scalar_unless_wide() {
        it_.is_scalar = !is_wide();
        return true;
    }

    // Floats

    bool is_float() {
        it_.needs_half_precision = size() == 1;
        return true;
    }

    // The field has 0 for single precision, 1 for double and 3 for half.
    static u8 size_of_type(unsigned type) { return type ^ 2; }

    bool float_type() {
        it_.size = size_of_type(size());
        it_.is_scalar = true;
        return size() != 0 && is_float();
    }

    // The option becomes the result's size. Converting halves is part of the base.
    bool changes_precision() {
        it_.option = size_of_type(option());
        const bool is_allocated = float_type() && option() != 0 && option() != size();
        it_.needs_half_precision = false;
        return is_allocated;
    }

    bool has_fixed_point() {
        it_.amount = 64 - amount();
        return float_type() && (is_wide() || amount() <= 32);
    }

    bool moves_whole_float() { return float_type() && (size() == 1 || is_wide() == (size() == 3)); }

    Instruction& it_;
};

Instruction extract_fields(unsigned row, u32 word) {
    const Encoding& encoding = encodings[row];
    return {.row = static_cast<u16>(row),
            .d = static_cast<u8>(encoding.get<Fields::Rd>(word)),
            .n = static_cast<u8>(encoding.get<Fields::Rn>(word)),
            .m = static_cast<u8>(encoding.get<Fields::Rm>(word)),
            .a = static_cast<u8>(encoding.get<Fields::Ra>(word)),
            .is_wide = encoding.get<Fields::Wide>(word) != 0,
            .is_scalar = encoding.get<Fields::Scalar>(word) != 0,
            .is_unsigned = encoding.get<Fields::Unsigned>(word) != 0,
            .size = static_cast<u8>(encoding.get<Fields::Size>(word)),
            .option = static_cast<u8>(encoding.get<Fields::Option>(word)),
            .amount = static_cast<u8>(encoding.get<Fields::Amount>(word)),
            .immediate = encoding.get<Fields::Immediate>(word)};
}

}  // namespace

std::optional<Instruction> decode(u32 word) {
    Instruction instruction;
    const auto accepts = [&](unsigned row) {
        instruction = extract_fields(row, word);
        return Refiner(instruction).accepts();
    };
    return row_index.find(word, accepts) ? std::optional(instruction) : std::nullopt;
}

unsigned row_count() { return std::size(encodings); }
Pattern pattern_of(unsigned row) { return {encodings[row].mask, encodings[row].match}; }

// A run of ones, rotated within an element of 2 to 64 bits, which is repeated.
u64 bit_mask(u32 immediate, bool is_wide) {
    const u32 is_whole = bit_field(immediate, 12, 12);
    const u32 width = std::bit_floor(is_whole << 6 | (~immediate & 63));
    if (width < 2 || (is_whole && !is_wide)) return 0;
    const u32 ones = (immediate & (width - 1)) + 1;
    if (ones == width) return 0;
    const u64 repeated = low_mask(ones) * (~u64{0} / low_mask(width));
    return std::rotr(repeated, static_cast<int>(bit_field(immediate, 11, 6))) & low_mask(is_wide ? 64 : 32);
}

// A sign, three bits of exponent and four of fraction.
u64 float_immediate(u32 immediate, unsigned size) {
    const unsigned width = 8U << size;
    const unsigned exponent_bits = size == 1 ? 5 : size == 2 ? 8 : 11;
    const u64 exponent = (u64{1} << (exponent_bits - 1)) + sign_extend(bit_field(immediate, 6, 4), 3);
    return bit_field(immediate, 7, 7) << (width - 1) | (exponent << 4 | (immediate & 15))
                                                           << (width - exponent_bits - 5);
}

u64 byte_mask(u32 immediate) {
    u64 mask = 0;
    for (unsigned i = 0; i < 8; ++i) mask |= (immediate >> i & 1) * (u64{0xff} << (8 * i));
    return mask;
}

}  // namespace transom::guest::aarch64
