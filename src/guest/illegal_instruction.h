#pragma once

#include <string>

namespace transom::guest {

// What a guest can say about an instruction that it has refused.
struct IllegalInstruction {
    size_t length = 0;        // If it is no instruction at all, as many bytes as could belong to one.
    std::string text{};       // Empty if it is unknown.
    std::string extension{};  // The one that the processor lacks, if that is why.
};

}  // namespace transom::guest
