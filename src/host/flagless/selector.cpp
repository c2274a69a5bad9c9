#include "host/flagless/selector.h"

namespace transom::host::flagless {

using codegen::first_vector_register;
using codegen::Relocation;
using ir::Op;
using ir::Type;
using enum Common;

void Selector::start_function(const ir::Function& function, codegen::CompileOptions options) {
    codegen::Selector::start_function(function, options);
    as_.restart();
    start_block(false);
}

void Selector::start_block(bool) {
    as_.note_join();
    forget_vectors();
}

bool Selector::is_near(u64 guest_address) const {
    return options_.guest_is_near && fits_signed(static_cast<i64>(guest_address - function_->pc), 29);
}

void Selector::load_literal(Reg to, const ir::Inst& literal) {
    const auto distance = static_cast<i64>(literal.immediate - function_->pc);
    if (literal.op == Op::state_address) {
        as_.add_number(to, as_.state_base, as_.state_distance, to);
    } else if (literal.op != Op::address) {
        as_.load_number(to, literal.immediate);
    } else if (is_near(literal.immediate)) {
        as_.relocated(addi, to, to, Relocation::Kind::GuestNear, distance);
    } else {
        as_.load_far_address(to, distance);
    }
}

void Selector::load_vector_literal(Reg to, u128 bits, Type type) {
    if (type == Type::V128 && as_.has_whole_vectors()) return as_.literal(vector_load, to, scratch, bits);
    const auto load_half = [&](Reg reg, u64 half) {
        if (half == 0) return as_.emit(sized(float_from_bits, type), reg, zero);
        as_.literal(sized(float_load, type), reg, scratch, half);
    };
    load_half(to, static_cast<u64>(bits));
    if (type == Type::V128) load_half(to + upper_half, static_cast<u64>(bits >> 64));
}

Reg Selector::in_register(Location from, Reg temporary) {
    if (from.is_register()) return from.index;
    if (from.is_literal() && constant_of(ir::Value{from.index}) == 0) return zero;
    move(Location::in_register(temporary), from, Type::I64);
    return temporary;
}

void Selector::move(Location to, Location from, Type type) {
    if (to == from) return;
    if (to.is_cell()) return store_in_state(offset_of(to), from, type);
    if (from.is_cell()) return load_from_state(to.index, offset_of(from), type);
    if (is_integer(type)) {
        return from.is_literal() ? load_literal(to.index, (*function_)[from.index]) : as_.copy(to.index, from.index);
    }
    const Reg target = to.index - first_vector_register, source = from.index - first_vector_register;
    if (from.is_literal()) return load_vector_literal(target, bits_of_literal(ir::Value{from.index}), type);
    if (type == Type::V128 && as_.has_whole_vectors()) return as_.emit(vector_or, target, source, source);
    as_.copy_float(target, source);
    if (type == Type::V128) as_.copy_float(target + upper_half, source + upper_half);
}

void Selector::load_from_state(codegen::Register to, i32 offset, Type type) {
    if (is_integer(type)) return as_.access_state(ld, to, offset);
    transfer_float(as_, false, to - first_vector_register, offset, type);
}

void Selector::store_in_state(i32 offset, Location from, Type type) {
    if (is_integer(type)) return as_.access_state(sd, in_register(from, scratch), offset);
    if (from.is_register()) return transfer_float(as_, true, from.index - first_vector_register, offset, type);
    for (i32 part = 0; part < static_cast<i32>(size_of(type)); part += 8) {
        if (from.is_literal()) {
            store_number(offset + part, static_cast<u64>(bits_of_literal(ir::Value{from.index}) >> 8 * part));
        } else {
            as_.access_state(ld, scratch, offset_of(from) + part);
            as_.access_state(sd, scratch, offset + part);
        }
    }
}

void Selector::store_number(i32 offset, u64 number) {
    if (number != 0) as_.load_number(scratch, static_cast<i64>(number));
    as_.access_state(sd, number == 0 ? zero : scratch, offset);
}

void Selector::on_rare(Test test, std::function<void()> emit) {
    add_slow_path(as_.jump_later(test), std::move(emit));
    as_.note_join();
}

void Selector::resolve_doubts(const ir::Inst& inst, Reg result) {
    if (doubts_.empty()) return;
    const codegen::Register to = !inst.gives_value()  ? codegen::no_register
                                 : inst.gives_float() ? result + first_vector_register
                                                      : result;
    const codegen::Site last = doubts_.back();
    doubts_.pop_back();
    add_slow_path(last, [this, others = std::exchange(doubts_, {}), evaluate = evaluation(inst, to)] {
        for (const codegen::Site site : others) bind(site, offset());
        evaluate();
    });
    as_.note_join();
    forget_vectors();
}

}  // namespace transom::host::flagless
