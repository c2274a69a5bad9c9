#include "host/aarch64/selector.h"

namespace transom::host::aarch64 {

using ir::Op;
using ir::Type;

namespace {

constexpr codegen::RegisterSet registers(Register first, Register last) {
    return codegen::RegisterSet(low_mask(last + 1) & ~low_mask(first));
}
constexpr Register v0 = codegen::first_vector_register;

}  // namespace

constinit const codegen::RegisterFile register_file{
    .general = {.pinnable = registers(0, 8) | registers(18, 28), .temporary = registers(9, 15)},
    .vector = {.pinnable = registers(v0, v0 + 20), .temporary = registers(v0 + 21, v0 + 26)},
    .jump_target = jump_target};

void Selector::start_function(const ir::Function& function, codegen::CompileOptions options) {
    codegen::Selector::start_function(function, options);
    start_block(false);
}

void Selector::finish_function(std::span<codegen::Crossing> exits) {
    // A conditional jump neither reaches far enough nor may be patched while it runs.
    for (codegen::Crossing& exit : exits) {
        if (has_form(as_.at(exit.offset), Form::b) || has_form(as_.at(exit.offset), Form::bl)) continue;
        as_.bind_here(exit.offset);
        exit.offset = as_.jump_later();
    }
    write_rare_cases();
    as_.place_literals();
}

void Selector::start_operation(const ir::Inst&) { flags_before_ = std::exchange(flags_, {}); }

Selector::Registers Selector::use_all(const ir::Inst& inst) {
    Registers registers{};
    for (size_t i = 0; i < registers.size(); ++i) {
        if (inst.args[i]) registers[i] = use(inst.args[i]);
    }
    return registers;
}

void Selector::load_literal(Register to, const ir::Inst& literal) {
    switch (literal.op) {
        case Op::state_address: return as_.add_constant(x, to, state_start_.base, state_start_.offset);
        case Op::address: return as_.load_guest_address(to, static_cast<i64>(literal.immediate - function_->pc));
        case Op::float_constant: return as_.load_vector_constant(to, function_->literals[literal.immediate]);
        default: return as_.load_constant(to, literal.immediate);
    }
}

Register Selector::in_register(Location from, Type type) {
    if (from.is_register()) return from.index;
    const Register scratch = is_integer(type) ? x16 : v31;
    move(Location::in_register(scratch), from, type);
    return scratch;
}

void Selector::move(Location to, Location from, Type type) {
    if (to == from) return;
    if (to.is_cell()) return store_in_state(offset_of(to), from, type);
    if (from.is_register()) return as_.copy(to.index, from.index);
    if (from.is_cell()) return load_from_state(to.index, offset_of(from), type);
    const ir::Inst& literal = (*function_)[from.index];
    if (literal.op != Op::undefined) load_literal(to.index, literal);
}

void Selector::load_from_state(Register to, i32 offset, Type type) {
    as_.access(load_form(type, is_integer(type) ? 8 : size_of(type)), to, in_state(offset));
}

void Selector::store_in_state(i32 offset, Location from, Type type) {
    // These come in runs, as when a guest clears the upper halves of all its registers.
    const auto value = static_cast<ir::Value>(from.index);
    if (from.is_literal() && definition(value).op == Op::float_constant && bits_of_literal(value) == 0) {
        if (cleared_until_ != as_.offset()) as_.emit(Form::vzero, v31);
        as_.access(store_form(type, size_of(type)), v31, in_state(offset));
        cleared_until_ = as_.offset();
        return;
    }
    const bool is_zero = from.is_literal() && constant_of(value) == 0;
    const Register reg = is_zero ? zero : in_register(from, type);
    as_.access(store_form(type, is_integer(type) ? 8 : size_of(type)), reg, in_state(offset));
}

void Selector::store_number(i32 offset, u64 number) {
    if (number != 0) as_.load_constant(x16, number);
    as_.access(Form::str_x, number != 0 ? x16 : zero, in_state(offset));
}

}  // namespace transom::host::aarch64
