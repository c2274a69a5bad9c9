// For profilers and debuggers, which need to know what each piece of host code stands for.
#pragma once

#include <span>

#include "memory/code_source.h"

namespace transom::engine {

class CodeListener {
public:
    struct Added {
        std::span<const u8> code;
        u64 pc;
        memory::CodePage page;
        bool is_hot;
    };

    // Called with the memory's lock held.
    virtual void code_added(const Added& added) = 0;

protected:
    ~CodeListener() = default;
};

}  // namespace transom::engine
