// Fills in the syntax of a row. A % and a capital is a register, whose field the next letter names (d, n, m or a);
// spell_register() lists the kinds. Any other character after a % is a number or a name; see spell_other().
#include <fmt/core.h>

#include <array>
#include <bit>

#include "guest/aarch64/decode/decoder.h"
#include "support/bits.h"

namespace transom::guest::aarch64 {
namespace {

// Arrays rather than pointers, which would each need a relocation at every start.
constexpr char syntaxes[][36] = {
#define INSTRUCTION(syntax, ...) syntax,
#include "guest/aarch64/table/instructions.inc"
#undef INSTRUCTION
};

constexpr std::string_view lane_letters = "bhsdq";

std::string_view nth_word(std::string_view words, size_t width, size_t index) {
    return words.substr(index * (width + 1), width);
}

std::string general(unsigned number, bool is_wide, bool may_be_sp = false) {
    if (number != 31) return fmt::format("{}{}", is_wide ? 'x' : 'w', number);
    if (may_be_sp) return is_wide ? "sp" : "wsp";
    return is_wide ? "xzr" : "wzr";
}

std::string scalar(unsigned number, unsigned size) { return fmt::format("{}{}", lane_letters[size], number); }

std::string vector(unsigned number, unsigned size, unsigned bytes) {
    return fmt::format("v{}.{}{}", number % 32, bytes >> size, lane_letters[size]);
}

std::string any_lane(unsigned number, unsigned size) { return fmt::format("v{}.{}", number % 32, lane_letters[size]); }

class Speller {
public:
    Speller(const Instruction& instruction, u64 pc) : it_(instruction), pc_(pc) {}

    std::string spell_register(char kind, char field) const {
        const unsigned number = field == 'd' ? it_.d : field == 'n' ? it_.n : field == 'm' ? it_.m : it_.a;
        const unsigned size = it_.size;
        const unsigned bytes = it_.is_wide ? 16 : 8;
        switch (kind) {
            case 'R': return general(number, it_.is_wide);
            case 'S': return general(number, it_.is_wide, true);
            case 'W': return general(number, false);
            case 'X': return general(number, true);
            case 'P': return general(number, true, true);
            case 'Z': return general(number, size == 3);  // Wide enough for a lane or an access.
            case 'U': return general(number, size == 3) + ", " + general(number + 1, size == 3);
            case 'F': return scalar(number, size);
            case 'G': return scalar(number, size + 1);
            case 'K': return scalar(number, it_.option);
            case 'Q': return scalar(number, 4);
            case 'V': return it_.is_scalar ? scalar(number, size) : vector(number, size, bytes);
            case 'L': return it_.is_scalar ? scalar(number, size + 1) : vector(number, size + 1, 16);
            case 'N': return vector(number, size + 1, bytes);
            case 'T': return vector(number, size, 2U << size);
            case 'C': return vector(number, 0, bytes);
            case 'D': return fmt::format("{}[{}]", vector(number, 0, 4), it_.index);
            case 'E': return fmt::format("{}[{}]", any_lane(number, size), it_.index);
            case 'I': return fmt::format("{}[{}]", any_lane(number, size), it_.amount >> size);
            case 'A': return list([&](unsigned i) { return vector(number + i, size, bytes); });
            case 'B': return list([&](unsigned i) { return vector(number + i, 0, 16); });
            default:
                return fmt::format("{}[{}]", list([&](unsigned i) { return any_lane(number + i, size); }), it_.index);
        }
    }

    std::string spell_other(char kind) const {
        switch (kind) {
            case 'i': return std::to_string(it_.immediate);
            case 'a': return std::to_string(it_.amount);
            case 'b': return std::to_string(8 << it_.size);
            case 'k': return std::to_string(it_.amount + 1);
            case 'n': return std::to_string(it_.d);
            case 'r': return std::to_string(90 * it_.amount);
            case 'm': return fmt::format("{:#x}", bit_mask(it_.immediate, it_.is_wide));
            case 'x': return fmt::format("{:#x}", byte_mask(it_.immediate));
            case 'f': return float_text();
            case 'p': return fmt::format("{:#x}", pc_ + it_.immediate);
            case 'g': return fmt::format("{:#x}", align_down(pc_, 4096) + i64{it_.immediate} * 4096);
            case 'c': return std::string(nth_word("eq ne hs lo mi pl vs vc hi ls ge lt gt le al nv", 2, it_.option));
            case 's': return fmt::format("{} #{}", nth_word("lsl lsr asr ror", 3, it_.option), it_.amount);
            case 'e': return fmt::format("{} #{}", extended(it_.is_wide), it_.amount);
            case 'u': return it_.is_unsigned ? "u" : "s";
            case '2': return it_.is_wide && !it_.is_scalar ? "2" : "";
            case 'z': return it_.size < 2 ? std::string(1, lane_letters[it_.size]) : "";
            case 'w': return std::string(nth_word("b h w x", 1, it_.size));
            case 'o': return std::string(it_.option & 2 ? "a" : "") + (it_.option & 1 ? "l" : "");
            case '+': return it_.m == 31 ? fmt::format("#{}", it_.immediate) : general(it_.m, true);
            case 'y': return system_register();
            default: return address();
        }
    }

private:
    template <typename Item>
    std::string list(Item item) const {
        std::string text = "{" + item(0);
        for (unsigned i = 1; i <= it_.amount; ++i) text += ", " + item(i);
        return text + "}";
    }

    std::string extended(bool may_be_wide) const {
        const std::string_view how = nth_word("uxtb uxth uxtw uxtx sxtb sxth sxtw sxtx", 4, it_.option);
        return fmt::format("{}, {}", general(it_.m, may_be_wide && it_.option % 4 == 3), how);
    }

    std::string address() const {
        const std::string base = general(it_.n, true, true);
        if (it_.addressing == Addressing::PostIndexed) return fmt::format("[{}], #{}", base, it_.immediate);
        if (it_.addressing == Addressing::PreIndexed) return fmt::format("[{}, #{}]!", base, it_.immediate);
        if (it_.addressing != Addressing::Indexed) return fmt::format("[{}, #{}]", base, it_.immediate);
        constexpr unsigned whole_register = 3;
        if (it_.option == whole_register && it_.amount == 0) return fmt::format("[{}, {}]", base, general(it_.m, true));
        const std::string index = it_.option == whole_register ? general(it_.m, true) + ", lsl" : extended(true);
        return it_.amount == 0 ? fmt::format("[{}, {}]", base, index)
                               : fmt::format("[{}, {} #{}]", base, index, it_.size);
    }

    // In integers, as the guest's rounding mode may be in force. Each is a multiple of 2^-7.
    std::string float_text() const {
        constexpr u64 ten_to_the_seventh = 10'000'000;
        const u64 scaled = (16 + (it_.immediate & 15)) * (ten_to_the_seventh >> 7)
                           << (bit_field(it_.immediate, 6, 4) ^ 4);
        return fmt::format("{}{}.{:07}", it_.immediate >> 7 ? "-" : "", scaled / ten_to_the_seventh,
                           scaled % ten_to_the_seventh);
    }

    std::string system_register() const {
        const auto part = [&](unsigned high, unsigned low) { return bit_field(it_.immediate, high, low); };
        return fmt::format("s{}_{}_c{}_c{}_{}", part(15, 14), part(13, 11), part(10, 7), part(6, 3), part(2, 0));
    }

    const Instruction& it_;
    u64 pc_;
};

}  // namespace

std::string_view syntax_of(unsigned row) { return syntaxes[row]; }

std::string to_string(const Instruction& instruction, u64 pc) {
    const Speller speller(instruction, pc);
    const std::string_view syntax = syntax_of(instruction.row);
    std::string text;
    for (size_t i = 0; i < syntax.size(); ++i) {
        if (syntax[i] != '%') {
            text += syntax[i];
        } else if (const char kind = syntax[++i]; kind >= 'A' && kind <= 'Z') {
            text += speller.spell_register(kind, syntax[++i]);
        } else {
            text += speller.spell_other(kind);
        }
    }
    return text;
}

}  // namespace transom::guest::aarch64
