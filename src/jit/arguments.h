#pragma once

#include "codegen/frame.h"

namespace transom::jit {

// Tells where the calling convention puts each argument in turn.
class ArgumentPlacer {
public:
    struct Place {
        codegen::Register reg = codegen::no_register;
        i32 offset = 0;  // On the stack, if it has no register.

        bool is_integer_register() const { return reg < codegen::first_vector_register; }
    };

    explicit ArgumentPlacer(const codegen::Abi& abi) : abi_(abi) {}

    Place next(ir::Type type, bool is_variadic = false) {
        const bool is_float = !is_integer(type);
        if (abi_.counts_arguments_together) integers_ = floats_ = std::max(integers_, floats_);
        if (is_float && floats_ < abi_.float_arguments.size() && !(is_variadic && abi_.floats_go_to_integers)) {
            return {abi_.float_arguments[floats_++]};
        }
        if ((!is_float || abi_.floats_go_to_integers) && integers_ < abi_.integer_arguments.size()) {
            return {abi_.integer_arguments[integers_++]};
        }
        return {.offset = 8 * words_++};
    }

    size_t float_count() const { return floats_; }
    i32 stack_size() const { return 8 * words_; }

private:
    const codegen::Abi& abi_;
    size_t integers_ = 0;
    size_t floats_ = 0;
    i32 words_ = 0;
};

}  // namespace transom::jit
