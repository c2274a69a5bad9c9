#pragma once

#include "host/flagless/encoding.h"

namespace transom::host::mips64 {

namespace form {
enum : flagless::Form {
#define FORM(name, ...) name,
#include "host/mips64/forms.inc"
#undef FORM
    // Sequences, which assembler.cpp writes in place of an instruction that the other machines have.
    first_sequence,
    product = first_sequence,
    high_product,
    high_product_unsigned,
    quotient,
    quotient_unsigned,
    remainder,
    remainder_unsigned,
    trailing_zeros,
    trailing_zeros_32,
    reverse_bytes,
    extract_field,
    insert_field,
    fused_sum_s,
    fused_sum_d,
    fused_difference_s,
    fused_difference_d,
    copy_sign_s,
    copy_sign_d,
    read_all_flags,
    write_all_flags
};
}  // namespace form

flagless::InstructionSet instruction_set();

constexpr bool names_general_register(const flagless::Field& field) {
    return field.spelling[0] == '$' && field.spelling[1] == 0;
}

}  // namespace transom::host::mips64
