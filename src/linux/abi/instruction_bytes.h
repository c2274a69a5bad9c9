#pragma once

#include "guest/guest.h"
#include "linux/abi/guest_access.h"
#include "memory/address_space.h"

namespace transom::os {

// Enough of the guest's memory for any one instruction, as far as it can be read.
class InstructionBytes {
public:
    explicit InstructionBytes(u64 pc) : size_(buffer_.size()) {
        if (copy_from_guest(buffer_.data(), pc, size_) == 0) return;
        size_ = std::min<u64>(size_, memory::guest_page_size - pc % memory::guest_page_size);
        if (copy_from_guest(buffer_.data(), pc, size_) != 0) size_ = 0;
    }

    std::span<const u8> bytes() const { return {buffer_.data(), size_}; }

private:
    std::array<u8, guest::max_instruction_length> buffer_{};
    size_t size_;
};

}  // namespace transom::os
