// Usage: aarch64_make_cases SEED WORDS_PER_ROW SEQUENCES neoverse-n1|max
// Prints assembly for harness.c: every row alone, then random sequences. For `max`, only what that model adds is alone.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "guest/aarch64/words.h"
#include "support/bits.h"

namespace transom::guest::aarch64 {
namespace {

enum Traits : u8 { UsesMemory = 1, Aligned = 2, NeverFaults = 4, LoadsStructures = 8 };

constexpr u32 clrex = 0xd503'3f5f, add_to_x0 = 0x9100'0400, adr = 0x1000'0000;
constexpr u32 keep_bits_22_to_26 = 0x926a'1000, keep_bits_0_to_27 = 0x9240'6c00;

u32 with_field(u32 word, unsigned high, unsigned low, u32 value) {
    return (word & ~(low_mask(high - low + 1) << low)) | value << low;
}

bool has(unsigned row, std::string_view text) { return syntax_of(row).find(text) != std::string_view::npos; }

bool starts_with_any(unsigned row, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return syntax_of(row).starts_with(start); });
}

bool has_general_destination(unsigned row) {
    return std::ranges::any_of(std::array{"%Rd", "%Sd", "%Wd", "%Xd", "%Zd", "%Ud"},
                               [&](const char* name) { return has(row, name); });
}

bool uses_memory(unsigned row) { return has(row, "%[") || has(row, "[%P") || starts_with_any(row, {"dc ", "ic "}); }

// Their results are the emulator's own choice, or the time. Test programs cover them. To QEMU, `hlt` asks for a
// service.
bool can_be_compared(unsigned row) {
    return !has(row, "%y") && !has(row, "cntvct") && !starts_with_any(row, {"svc", "hlt"});
}
bool always_stops(unsigned row) { return starts_with_any(row, {"brk", "udf", "hvc", "smc", "dcps", "eret", "drps"}); }

class Case {
public:
    // The pointer and the index keep their values throughout, but for write-back.
    explicit Case(std::mt19937& random)
        : random_(random), pointer_(random() % 32), index_((pointer_ + 1 + random() % 30) % 31) {}

    void add(unsigned row, bool is_alone) {
        // Some rows have no word that suits this case's pointer.
        for (unsigned left = 100; left > 0 && !try_to_add(row, random_word(row, random_), is_alone);) --left;
    }

    void print(unsigned number) const {
        fmt::print(".text\n// case {}\n1:\n", number);
        for (const u32 word : words_)
            fmt::print("  .inst {:#010x}  // {}\n", word, to_string(decode(word).value_or(Instruction{}), 0));
        fmt::print("  udf #0\n.data\n.quad 1b\n.byte {}, {}, {}, {}, 0, 0, 0, 0\n", pointer_, index_, traits_,
                   lane_size_);
    }

private:
    bool try_to_add(unsigned row, u32 word, bool is_alone) {
        if (pointer_ == 31 && starts_with_any(row, {"dc ", "ic "})) return false;
        if (!is_alone) word = with_few_registers(row, word);
        if (uses_memory(row)) word = aim_at_memory(row, word);
        // QEMU refuses these unless the fields that they ignore are all ones.
        if (starts_with_any(row, {"smulh", "umulh"})) word |= 31 << 10;
        if (starts_with_any(row, {"stlr", "stllr", "ldar", "ldlar"})) word |= 31 << 16 | 31 << 10;
        if (has(row, "%p")) word = aim_nearby(row, word);
        const std::optional<Instruction> it = decode(word);
        if (!it || it->row != row) return false;
        const auto is_reserved = [&](unsigned number) { return number == pointer_ || number == index_; };
        const bool is_pair = has(row, "%Um");
        const bool may_change_them = (has_general_destination(row) && is_reserved(it->d)) ||
                                     (has(row, "%Za") || has(row, "%Xa,") ? is_reserved(it->a) : false) ||
                                     ((has(row, "%Wm,") || has(row, "%Zm,") || is_pair) && is_reserved(it->m)) ||
                                     (is_pair && is_reserved(it->m + 1));
        const bool writes_back = it->addressing == Addressing::PreIndexed || it->addressing == Addressing::PostIndexed;
        const bool is_exclusive_store = starts_with_any(row, {"st%ox"});
        // The architecture leaves these open.
        if (may_change_them && (!is_alone || writes_back || is_exclusive_store)) return false;
        if (starts_with_any(row, {"ldp", "ldnp", "ld%oxp"}) && it->d == it->a) return false;
        if (is_exclusive_store && (it->m == it->d || it->m == it->a)) return false;

        if (is_exclusive_store) return add_exclusive_store(row, word);
        if (starts_with_any(row, {"br ", "blr ", "ret "})) return add_indirect(word, it->n);
        if (has(row, "msr fpcr")) return add_control_write(word, it->d, keep_bits_22_to_26);
        if (has(row, "msr fpsr")) return add_control_write(word, it->d, keep_bits_0_to_27);
        if (words_.empty() || random_() % 2)
            lane_size_ = std::min<u8>(it->size + (has(row, "%Ln") && random_() % 4 != 0), 3);
        words_.push_back(word);
        has_moved_pointer_ |= writes_back || has(row, "%+");
        if (starts_with_any(row, {"ld%ox"})) words_.push_back(clrex);
        if (has(row, "%p") && pointer_ != 0 && index_ != 0) words_.push_back(add_to_x0);
        if (has(row, "%p") && (pointer_ == 0 || index_ == 0)) words_.push_back(clrex);
        return true;
    }

    // So that an instruction often reads what another has written.
    u32 with_few_registers(unsigned row, u32 word) {
        for (const unsigned low : {0, 5, 16}) {
            const bool is_free = bit_field(pattern_of(row).mask, low + 4, low) == 0;
            if (is_free && (low != 16 || has(row, "m,") || syntax_of(row).ends_with('m')) && random_() % 4 != 0)
                word = with_field(word, low + 4, low, random_() % 4);
        }
        return word;
    }

    u32 aim_at_memory(unsigned row, u32 word) {
        traits_ |= UsesMemory;
        if (starts_with_any(row, {"dc ", "ic "})) {
            traits_ |= NeverFaults;
            return with_field(word, 4, 0, pointer_);
        }
        if (has(row, "%Ad") || has(row, "%Jd") || has(row, "%Fa")) traits_ |= LoadsStructures;
        const Instruction it = decode(word).value_or(Instruction{});
        const bool has_step = has(row, "%+") && it.m != 31;
        if (it.addressing == Addressing::Indexed || has_step) word = with_field(word, 20, 16, index_);
        const bool has_long_offset = has(row, "%[") && bit_field(word, 29, 27) == 7 && bit_field(word, 24, 24);
        if (has_long_offset && random_() % 8 != 0) word = with_field(word, 21, 14, 0);
        return with_field(word, 9, 5, pointer_);
    }

    // Past the next instruction.
    static u32 aim_nearby(unsigned row, u32 word) {
        if (starts_with_any(row, {"b ", "bl "})) return with_field(word, 25, 0, 2);
        return starts_with_any(row, {"tb"}) ? with_field(word, 18, 5, 2) : with_field(word, 23, 5, 2);
    }

    bool add_indirect(u32 word, unsigned target) {
        if (target == 31 || target == pointer_ || target == index_) return false;
        words_.insert(words_.end(), {adr | 3 << 5 | target, word, 0});
        return true;
    }

    // Only the bits that every processor has.
    bool add_control_write(u32 word, unsigned source, u32 masking) {
        if (source == 31) return false;
        words_.insert(words_.end(), {masking | source << 5 | source, word});
        return true;
    }

    // Mostly after its load. Without that, whether a bad address faults is open.
    bool add_exclusive_store(unsigned row, u32 word) {
        if (words_.size() > 1) return true;
        traits_ |= Aligned | NeverFaults;
        const unsigned first = (std::max(pointer_, index_) + 1) % 31, second = (first + 1) % 31;
        const u32 load =
            with_field(with_field(word | 1 << 22 | 31 << 16, 4, 0, first), 14, 10, has(row, "%Za") ? second : 31);
        const bool is_safe = first != pointer_ && second != pointer_;
        const bool has_load = is_safe && random_() % 4 != 0;
        if (has_load) words_.push_back(load);
        if (has_load || !has_moved_pointer_) words_.push_back(word);
        return true;
    }

    std::mt19937& random_;
    unsigned pointer_;
    unsigned index_;
    bool has_moved_pointer_ = false;
    u8 traits_ = 0;
    u8 lane_size_ = 0;
    std::vector<u32> words_;
};

void print_cases(u32 seed, unsigned words_per_row, unsigned sequences, Generation generation) {
    std::mt19937 random(seed);
    const Model model{features_of(generation)}, older{features_of(Generation::NeoverseN1)};
    const bool is_max = generation == Generation::Max;
    // Sequences draw on one of these at a time, so that results and flags feed each other.
    std::array<std::vector<unsigned>, 3> groups;
    unsigned number = 0;
    fmt::print(".data\n.balign 8\n.globl cases, cases_end\ncases:\n");
    for (unsigned row = 0; row < row_count(); ++row) {
        const Instruction sample = decode(random_word(row, random)).value_or(Instruction{});
        // QEMU's `max` has other rules for alignment, more hints and larger blocks.
        if (!can_be_compared(row) || !model.has(sample.feature) || (is_max && (uses_memory(row) || has(row, "hint"))))
            continue;
        for (unsigned i = 0; i < words_per_row && is_max != older.has(sample.feature); ++i) {
            Case alone(random);
            alone.add(row, true);
            alone.print(number++);
        }
        if (always_stops(row)) continue;
        const bool is_vector = has(row, "%V") || has(row, "%F") || has(row, "%A") || has(row, "%J") || has(row, "%E");
        const bool involves_flags =
            has(row, "%c") || starts_with_any(row, {"adds", "subs", "ands", "adc", "sbc", "fcmp"});
        groups[is_vector].push_back(row);
        if (involves_flags || has(row, "nzcv") || !older.has(sample.feature)) groups[2].push_back(row);
    }
    for (unsigned i = 0; i < sequences; ++i) {
        Case sequence(random);
        for (unsigned length = 2 + random() % 10; length > 0; --length) {
            const std::vector<unsigned>& group = groups[random() % 5 == 0 ? random() % 3 : i % 3];
            sequence.add(group[random() % group.size()], false);
        }
        sequence.print(number++);
    }
    fmt::print(".data\ncases_end:\n");
}

}  // namespace
}  // namespace transom::guest::aarch64

int main(int count, char** words) {
    using transom::guest::aarch64::Generation;
    if (count != 5) return 2;
    const Generation generation = std::string_view(words[4]) == "max" ? Generation::Max : Generation::NeoverseN1;
    transom::guest::aarch64::print_cases(std::stoul(words[1]), std::stoul(words[2]), std::stoul(words[3]), generation);
}
