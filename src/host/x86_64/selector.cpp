#include "host/x86_64/selector.h"

#include "support/bits.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using codegen::Relocation;
using ir::Op;
using ir::Type;
using ir::Value;

namespace {

constexpr codegen::RegisterSet registers(u64 mask, codegen::Register first = 0) {
    return codegen::RegisterSet(mask << first);
}

// rcx and rdx are temporaries because shifts, division and indirect jumps want them.
constexpr codegen::RegisterFile registers_with(u64 extra_vectors) {
    return {.general = {.pinnable = registers(0xffc8), .temporary = registers(0x0006)},
            .vector = {.pinnable = registers(0x0fff, codegen::first_vector_register),
                       .temporary = registers(0x7000, codegen::first_vector_register),
                       .extra = registers(extra_vectors, codegen::first_vector_register)},
            .jump_target = Xbyak::Operand::RDX};
}

}  // namespace

const codegen::RegisterFile& register_file(const Features& features) {
    static constexpr std::array files{registers_with(0), registers_with(0xffff'0000)};
    return files[features.avx512];
}

void Selector::start_function(const ir::Function& function, codegen::CompileOptions options) {
    codegen::Selector::start_function(function, options);
    flags_ = {};
    cleared_ = {};
    loaded_ = {};
    uses_wide_vectors_.reset();
    as_.restart();
}

void Selector::finish_function() {
    flags_ = {};
    write_rare_cases();
    as_.place_literals();
}

void Selector::start_operation(const ir::Inst& inst) {
    flags_before_ = std::exchange(flags_, {});
    // The basic operations write their result with the one instruction that can trap.
    if (inst.may_trap() && !has(inst.op, ir::Basic)) allocator_.keep_result_apart();
    if (!is_in(inst.op, ir::Family::Integer) && !reaches_extras(inst)) allocator_.avoid(allocator_.file().vector.extra);
}

std::optional<i32> Selector::immediate_of(Value value, Type type) const {
    const auto number = constant_of(value);
    if (!number || (type == Type::I64 && !fits_signed(*number, 32))) return std::nullopt;
    return static_cast<i32>(*number);
}

Source Selector::source(Value value, unsigned bits) {
    const Location from = where(value);
    if (from.is_cell()) return Xbyak::AddressFrame(bits)[home_of(from)];
    return in_register(value).changeBit(static_cast<int>(bits));
}

Xbyak::Reg64 Selector::in_register(Value value) {
    if (const Location from = where(value); from.is_register()) return Reg64(static_cast<int>(from.index));
    copy(rax, value);
    return rax;
}

Source Selector::vector_source(Value value, Type read_as) {
    const Location from = where(value);
    if (from.is_register()) return sized(vector_register(from.index), read_as);
    if (from.is_cell()) return ptr[home_of(from)];
    const u128 bits = bits_of_literal(value);
    return read_as == Type::V256 ? as_.literal(bits, bits) : as_.literal(bits);
}

bool Selector::uses_wide_vectors() {
    if (!uses_wide_vectors_) {
        uses_wide_vectors_ =
            std::ranges::any_of(function_->insts, [](const ir::Inst& inst) { return inst.type == Type::V256; }) ||
            std::ranges::any_of(function_->blocks, [](const ir::Block& block) { return !block.whole.empty(); });
    }
    return *uses_wide_vectors_;
}

bool Selector::is_near(u64 guest_address) const {
    return options_.guest_is_near && fits_signed(static_cast<i64>(guest_address - function_->pc), 29);
}

void Selector::load_literal(const Reg64& to, const ir::Inst& literal) {
    const auto distance = static_cast<i64>(literal.immediate - function_->pc);
    if (literal.op == Op::state_address) {
        as_.lea(to, ptr[as_.state(0)]);
    } else if (literal.op != Op::address) {
        as_.mov(to, literal.immediate);  // Not xor, as moves leave the flags alone.
    } else if (is_near(literal.immediate)) {
        as_.encode(Opcode::LoadAddress, 64, to.getIdx(), {static_cast<i32>(distance), Memory::code_start});
        as_.relocate_last(Relocation::Kind::GuestNear);
    } else {
        as_.db(0x48 | to.getIdx() >> 3);  // Xbyak would shorten the immediate.
        as_.db(0xb8 | (to.getIdx() & 7));
        as_.dq(distance);
        as_.relocate_last(Relocation::Kind::GuestFar);
    }
}

void Selector::load_vector(const Xmm& to, const Xbyak::Address& from, Type type) {
    if (type == Type::F32) return SSE_OR_AVX(as_, movss, to, from);
    if (type == Type::F64) return SSE_OR_AVX(as_, movsd, to, from);
    SSE_OR_AVX(as_, movups, sized(to, type), from);
}

void Selector::store_vector(const Xbyak::Address& to, const Xmm& from, Type type) {
    if (type == Type::F32) return SSE_OR_AVX(as_, movss, to, from);
    if (type == Type::F64) return SSE_OR_AVX(as_, movsd, to, from);
    SSE_OR_AVX(as_, movups, to, sized(from, type));
}

void Selector::store(Memory to, Location from, Type type) {
    const codegen::Register scratch = is_integer(type) ? 0 : codegen::first_vector_register + 15;
    if (from.is_literal()) {
        if (const auto number = immediate_of(static_cast<Value>(from.index), Type::I64)) {
            as_.encode(Opcode::StoreNumber, 64, 0, to);
            return as_.put_word(*number);
        }
    }
    if (!from.is_register()) move(Location::in_register(scratch), from, type);
    const codegen::Register reg = from.is_register() ? from.index : scratch;
    is_integer(type) ? as_.encode(Opcode::Store, 64, reg, to)
                     : store_vector(as_.operand(to, 0), vector_register(reg), type);
}

// These come in runs, as when a guest clears the upper halves of all its registers.
void Selector::clear_vector(i32 offset) {
    if (cleared_.end != as_.offset()) {
        as_.vector(VECTOR_FORM(xorps), xmm15, xmm15, xmm15);
    } else if (as_.features.avx && cleared_.neighbour == offset) {
        as_.setSize(cleared_.start);
        as_.vmovups(ptr[as_.state(offset - i32{sizeof(u128)})], ymm15);
        cleared_ = {.end = as_.offset()};
        return;
    }
    const u32 start = as_.offset();
    store_vector(ptr[as_.state(offset)], xmm15, Type::V128);
    cleared_ = {start, as_.offset(), offset + i32{sizeof(u128)}};
}

void Selector::move(Location to, Location from, Type type) {
    if (to == from) return;
    if (to.is_cell()) {
        const bool clears = type == Type::V128 && from.is_literal() &&
                            (*function_)[from.index].op == Op::float_constant &&
                            function_->literals[(*function_)[from.index].immediate] == 0;
        const i32 offset = offset_of(to);
        return clears ? clear_vector(offset) : store(as_.in_state(offset), from, type);
    }
    if (is_integer(type)) {
        if (from.is_register()) return as_.copy_register(to.index, from.index);
        if (from.is_literal()) return load_literal(Reg64(static_cast<int>(to.index)), (*function_)[from.index]);
        return as_.encode(Opcode::Load, 64, to.index, as_.in_state(offset_of(from)));
    }
    const Xmm reg = sized(vector_register(to.index), type);
    if (from.is_register()) return as_.copy(reg, sized(vector_register(from.index), type));
    if (from.is_cell()) return load_vector(reg, ptr[home_of(from)], type);
    const u128 bits = function_->literals[(*function_)[from.index].immediate];
    if (bits != 0) return as_.copy(reg, type == Type::V256 ? as_.literal(bits, bits) : as_.literal(bits));
    const Xmm low = sized(reg, Type::V128);
    as_.vector(VECTOR_FORM(xorps), low, low, low);
}

void Selector::on_rare(Flag flag, std::function<void()> emit) { add_slow_path(as_.jump_later(flag), std::move(emit)); }

void Selector::either(Flag flag, const std::function<void()>& if_set, const std::function<void()>& otherwise) {
    const u32 is_clear = as_.jump_later(negate(flag));
    if_set();
    const u32 end = as_.jump_later({});
    as_.bind(is_clear, as_.offset());
    otherwise();
    as_.bind(end, as_.offset());
}

void Selector::load_from_state(codegen::Register to, i32 offset, Type type) {
    const Xbyak::Address from = ptr[as_.state(offset)];
    is_integer(type) ? as_.mov(Reg64(to), from) : load_vector(vector_register(to), from, type);
}

void Selector::store_number(i32 offset, u64 number) {
    if (fits_signed(static_cast<i64>(number), 32)) return as_.mov(qword[as_.state(offset)], number);
    as_.mov(rax, number);
    as_.mov(qword[as_.state(offset)], rax);
}

void Selector::evaluate_if(Flag flag, const ir::Inst& inst, const Xbyak::Reg& result) {
    on_rare(flag, evaluation(inst, result.getIdx() + (result.isXMM() ? codegen::first_vector_register : 0)));
}

}  // namespace transom::host::x86_64
