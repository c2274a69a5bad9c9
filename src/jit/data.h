// A module's data: as it was declared, and the copy that a Code owns.
#pragma once

#include <algorithm>
#include <vector>

#include "support/bits.h"
#include "support/system/pages.h"

namespace transom::jit {

struct DeclaredData {
    u64 size;
    std::vector<u8> initial;  // Empty for zeros.
    bool is_constant;

    // Keeps the next one aligned, and at another address.
    u64 room() const { return align_up(std::max<u64>(size, 1), 16); }
};

class DataCopy {
public:
    DataCopy() = default;
    explicit DataCopy(std::span<const DeclaredData> declared);

    std::span<u8* const> addresses() const { return addresses_; }

private:
    Pages place(std::span<const DeclaredData> declared, bool is_constant);

    std::vector<u8*> addresses_;
    Pages variables_;
    Pages constants_;
};

}  // namespace transom::jit
