#include "linux/loader/unwind_tables.h"

#include <array>
#include <string_view>

#include "support/bits.h"

namespace transom::os {
namespace {

// How a pointer is encoded: DW_EH_PE_udata4, and DW_EH_PE_sdata4 with DW_EH_PE_pcrel or DW_EH_PE_datarel.
constexpr u8 plain_word = 0x03, from_here = 0x1b, from_header = 0x3b;
// DW_CFA_nop, DW_CFA_def_cfa and DW_CFA_offset_extended_sf.
constexpr u8 no_rule = 0x00, define_frame = 0x0c, saved_at = 0x11;
constexpr u8 version = 1;
constexpr int word_size = 8, offset_unit = 4;

struct Header {
    std::array<u8, 4> format{version, from_here, plain_word, from_header};
    u32 frames;
    u32 count;
};

struct SearchEntry {
    u32 function;
    u32 description;
};

class FrameWriter {
public:
    FrameWriter(std::vector<u8>& bytes, u32 position) : bytes_(bytes), position_(position) {}

    // A CIE, which here holds all the rules, and an FDE. Gives the FDE's offset.
    u32 describe(const UnwoundFunction& function) {
        const u32 common = begin_record();
        add_word(0);
        add_rules(function.rules);
        end_record(common);

        const u32 description = begin_record();
        add_word(offset() - common);
        add_word(function.start - (position_ + offset()));
        add_word(function.size);
        add_number(0);  // Of augmentation bytes.
        end_record(description);
        return description;
    }

    void add_word(u32 word) {
        for (unsigned shift = 0; shift < 32; shift += 8) bytes_.push_back(word >> shift);
    }

private:
    u32 offset() const { return bytes_.size(); }

    // As signed LEB128, which reads the same as unsigned for a number that is not negative.
    void add_number(i64 number) {
        for (; !fits_signed(number, 7); number >>= 7) bytes_.push_back(number | 0x80);
        bytes_.push_back(number & 0x7f);
    }

    u32 begin_record() {
        add_word(0);
        return offset() - sizeof(u32);
    }

    void end_record(u32 start) {
        while ((offset() - start) % word_size != 0) bytes_.push_back(no_rule);
        write_unaligned<u32>(&bytes_[start], offset() - start - sizeof(u32));
    }

    void add_rules(const UnwindRules& rules) {
        bytes_.push_back(version);
        for (const char letter : std::string_view(rules.is_signal_frame ? "zRS" : "zR")) bytes_.push_back(letter);
        bytes_.push_back(0);
        add_number(1);  // The units of code and data offsets.
        add_number(-offset_unit);
        bytes_.push_back(rules.return_address);
        add_number(sizeof from_here);
        bytes_.push_back(from_here);

        bytes_.push_back(define_frame);
        add_number(rules.stack_pointer);
        add_number(rules.frame_size);
        for (const UnwindRules::Saved& saved : rules.saved) {
            bytes_.push_back(saved_at);
            add_number(saved.number);
            add_number(saved.offset / -offset_unit);
        }
    }

    std::vector<u8>& bytes_;
    u32 position_;
};

}  // namespace

UnwindTables make_unwind_tables(std::span<const UnwoundFunction> functions, u32 position) {
    const u32 count = functions.size();
    const u32 header_size = align_up(sizeof(Header) + count * sizeof(SearchEntry), word_size);
    std::vector<u8> bytes(header_size);
    write_unaligned(bytes.data(), Header{.frames = header_size - u32{offsetof(Header, frames)}, .count = count});
    FrameWriter writer(bytes, position);
    for (u32 i = 0; i < count; ++i) {
        const SearchEntry entry{functions[i].start - position, writer.describe(functions[i])};
        write_unaligned(&bytes[sizeof(Header) + i * sizeof entry], entry);
    }
    writer.add_word(0);  // Ends the records.
    return {std::move(bytes), header_size};
}

}  // namespace transom::os
