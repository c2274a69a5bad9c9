// The first record holds at every function's entry, and one for each function follows. Their rules count from the base
// of the frame: where the caller's stack pointer was before the call.
#include "jit/unwind_table.h"

#include <utility>

namespace transom::jit {
namespace {

// DWARF's call frame instructions.
enum class Rule : u8 {
    Nothing = 0x00,
    Advance = 0x04,     // By a distance of four bytes.
    SavedAt = 0x05,     // A register, and its distance from the base in steps.
    AsOnEntry = 0x06,   // A register.
    Base = 0x0c,        // A register, and the base's distance from it.
    BaseOffset = 0x0e,  // A new distance.
};

constexpr i32 step = -8;

}  // namespace

UnwindTable::UnwindTable(const codegen::Abi& abi) {
    constexpr u8 version = 1, no_extensions = 0, code_step = 1, signed_step = step & 0x7f;
    start_record(0);
    put(std::array{version, no_extensions, code_step, signed_step, abi.dwarf.return_address});
    put(Rule::Base);
    put_varying(abi.dwarf.stack_pointer);
    put_varying(abi.return_address_size);
    if (abi.return_address_size > 0) {
        put(Rule::SavedAt);
        put_varying(abi.dwarf.return_address);
        put_varying(-abi.return_address_size / step);
    }
    end_record();
}

void UnwindTable::add(u64 start, u64 size, const codegen::Frame& frame) {
    const codegen::Abi& abi = *frame.abi;
    const u32 back_to_first_record = bytes_.size() + sizeof(u32);
    start_record(back_to_first_record);
    starts_.push_back(bytes_.size());
    put(start);
    put(size);
    for (codegen::Frame::Stage before{}; const codegen::Frame::Stage& stage : frame.stages) {
        put(Rule::Advance);
        put(stage.start - before.start);
        put(Rule::BaseOffset);
        put_varying(stage.depth + abi.return_address_size);
        if (std::exchange(before, stage).has_saved == stage.has_saved) continue;
        for (i32 distance = -abi.return_address_size; const codegen::Register reg : frame.saved) {
            distance += step;
            put(stage.has_saved ? Rule::SavedAt : Rule::AsOnEntry);
            put_varying(abi.dwarf.of_saved(reg));
            if (stage.has_saved) put_varying(distance / step);
        }
    }
    end_record();
}

std::vector<u8> UnwindTable::finish(u64 address) && {
    for (const size_t at : starts_) write_unaligned(&bytes_[at], read_unaligned<u64>(&bytes_[at]) + address);
    put(u32{0});  // A record of no length ends the table.
    return std::move(bytes_);
}

template <typename Number>
void UnwindTable::put(Number number) {
    bytes_.resize(bytes_.size() + sizeof number);
    write_unaligned(&bytes_[bytes_.size() - sizeof number], number);
}

// As unsigned LEB128.
void UnwindTable::put_varying(u64 number) {
    for (; number >= 0x80; number >>= 7) bytes_.push_back(number | 0x80);
    bytes_.push_back(number);
}

void UnwindTable::start_record(u32 identifier) {
    record_ = bytes_.size();
    put(u32{0});
    put(identifier);
}

void UnwindTable::end_record() {
    bytes_.resize(align_up(bytes_.size(), sizeof(u64)), static_cast<u8>(Rule::Nothing));
    write_unaligned<u32>(&bytes_[record_], bytes_.size() - record_ - sizeof(u32));
}

}  // namespace transom::jit
