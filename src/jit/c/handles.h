// What the C interface's pointers and numbers stand for, and how its calls turn exceptions into a module's error.
#pragma once

#include <array>
#include <cstdio>
#include <deque>
#include <span>

#include "transom/jit.h"
#include "transom/jit_c.h"

namespace transom::jit {

constexpr const char* out_of_memory = "out of memory";

// Numbers the C++ handles of one kind.
template <typename Handle, typename CHandle>
class Numbering {
public:
    CHandle add(Handle handle) {
        handles_.push_back(handle);
        return {static_cast<std::uint32_t>(handles_.size() - 1)};
    }
    // An unknown number gives an empty handle, which the operation then reports.
    Handle operator[](CHandle handle) const { return handles_[handle.number < handles_.size() ? handle.number : 0]; }

private:
    std::vector<Handle> handles_{1};
};

template <auto last, int c_last>
decltype(last) from_c(int number, const char* kind) {
    static_assert(static_cast<int>(last) == c_last);
    if (number < 0 || number > c_last) throw Error(std::to_string(number) + " is no " + kind);
    return static_cast<decltype(last)>(number);
}

inline Type type_from_c(TransomType type) { return from_c<Type::F64, TRANSOM_F64>(type, "TransomType"); }

inline Signature signature_from_c(const TransomSignature& given) {
    Signature signature{type_from_c(given.result), {}, given.is_variadic != 0};
    for (const TransomType type : std::span(given.parameters, given.parameter_count)) {
        signature.parameters.push_back(type_from_c(type));
    }
    return signature;
}

}  // namespace transom::jit

struct TransomFunction {
    TransomModule* module;
    transom::jit::Function function;
};

struct TransomModule {
    transom::jit::Module module;
    std::deque<TransomFunction> functions;
    transom::jit::Numbering<transom::jit::Value, TransomValue> values;
    transom::jit::Numbering<transom::jit::Variable, TransomVariable> variables;
    transom::jit::Numbering<transom::jit::Block, TransomBlock> blocks;
    transom::jit::Numbering<transom::jit::ModuleData, TransomData> data;
    std::array<char, 512> error{};  // Of a fixed size, as the error may be a lack of memory.
};

namespace transom::jit {

// Gives what `work` does, or zero if it fails or the module has failed before.
template <typename Work>
auto attempt(TransomModule* module, Work work) noexcept -> decltype(work()) {
    try {
        if (module && !module->error[0]) return work();
    } catch (const std::exception& error) {
        const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
        std::snprintf(module->error.data(), module->error.size(), "%s", lacks_memory ? out_of_memory : error.what());
    }
    return decltype(work())();
}

}  // namespace transom::jit
