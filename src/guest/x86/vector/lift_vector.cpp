#include "guest/x86/vector/vector_lifter.h"

#include <algorithm>

namespace transom::guest::x86 {
namespace {

using ir::Type;
using Kind = Operand::Kind;

constexpr unsigned top_and_tags = offsetof(State, x87.words.top);
static_assert(offsetof(X87Words, valid) == offsetof(X87Words, top) + 1);

constexpr unsigned mmx_offset(unsigned number) { return offsetof(State, x87.registers) + number * sizeof(X87Register); }

constexpr Type type_of_size(unsigned size) {
    if (size >= 16) return size == 32 ? Type::V256 : Type::V128;
    return size == 8 ? Type::F64 : Type::F32;
}

}  // namespace

bool lift_vector(Lifter& lifter) { return VectorLifter(lifter).lift(); }

VectorLifter::VectorLifter(Lifter& lifter)
    : lifter_(lifter),
      ir_(lifter.ir),
      is_vex_(lifter.instruction.vector_size != 0),
      alignment_(is_vex_ ? Alignment::Any : Alignment::Natural) {
    for (const Operand& each : lifter.instruction.operands) {
        if (each.kind == Kind::Ymm || each.size == 32) type_ = Type::V256;
        is_mmx_ |= each.kind == Kind::Mmx;
    }
}

bool VectorLifter::lift() {
    using enum Alignment;
    using enum Shape;
    using enum ir::AesStep;
    using enum ir::Lane;
    using enum ir::Op;
    using enum ir::ShaStep;
    using enum Rounding;
    const bool waits = is_mmx_ || lifter_.instruction.mnemonic == ZYDIS_MNEMONIC_EMMS;
    // Only x87 instructions make an error pending, so one check serves a run of MMX.
    if (waits && !recall_x87_field(top_and_tags, 2)) raise_pending_x87_error(lifter_);
    switch (lifter_.instruction.mnemonic) {
#define ONLY(name, ...) \
    case ZYDIS_MNEMONIC_##name: __VA_ARGS__; break;
#define BOTH(name, ...) \
    case ZYDIS_MNEMONIC_V##name: ONLY(name, __VA_ARGS__)
#include "guest/x86/vector/vector_instructions.inc"
#undef BOTH
#undef ONLY
        default: return false;
    }
    if (is_mmx_) enter_mmx_state(0xff);
    return true;
}

void VectorLifter::enter_mmx_state(u8 valid) { set_x87_word(top_and_tags, valid << 8); }

void VectorLifter::set_x87_word(unsigned offset, u16 word) {
    if (ir_.constant_of(recall_x87_field(offset, 2)) != word) ir_.store_state(Type::I64, 2, offset, word);
}

// What this block has lately stored in a field or loaded from it, or no_value. The MMX registers are not slots, because
// the x87's helpers would then have to store and reload all slots.
ir::Value VectorLifter::recall_x87_field(unsigned offset, unsigned size) const {
    constexpr u32 reach = 200;
    const ir::Function& function = ir_.function();
    const u32 end = function.insts.size();
    const u32 first = std::max(function.blocks.back().begin, end - std::min(end, reach - 1));
    for (u32 i = end; i-- > first;) {
        const ir::Inst& inst = function[i];
        if (inst.op == Op::call_helper) break;
        if ((inst.op != Op::load && inst.op != Op::store) || !inst.access().trusted) continue;
        if (inst.immediate == offset && inst.access().size == size)
            return inst.op == Op::load ? Value{i} : inst.args[2];
        if (inst.op == Op::store && inst.immediate < offset + size && offset < inst.immediate + inst.access().size)
            break;
    }
    return ir::no_value;
}

ir::Value VectorLifter::read(const Operand& source) {
    switch (source.kind) {
        case Kind::Xmm: return ir_.get(slot::xmm(source.number));
        case Kind::Ymm: return ir_.get_whole(slot::xmm(source.number));
        case Kind::Mmx: {
            const Value known = recall_x87_field(mmx_offset(source.number), 8);
            return known ? known : ir_.load_state(Type::F64, 8, mmx_offset(source.number));
        }
        case Kind::Memory:
            if (source.size >= 4) return load(source.size);
            [[fallthrough]];
        default: return ir_.emit(Op::from_bits, type_of_size(source.size), {lifter_.read(source)});
    }
}

void VectorLifter::write(const Operand& destination, Value value) {
    const u8 number = destination.number;
    switch (destination.kind) {
        case Kind::Xmm:
            ir_.set(slot::xmm(number), value);
            if (is_vex_) ir_.set_upper(slot::xmm(number), ir_.float_constant(Type::V128, 0));
            return;
        case Kind::Ymm: return ir_.set_whole(slot::xmm(number), value);
        case Kind::Mmx:
            ir_.store_state(Type::F64, 8, mmx_offset(number), value);
            return set_x87_word(mmx_offset(number) + offsetof(X87Register, sign_exponent), 0xffff);
        case Kind::Memory: return store(destination.size, value);
        default: return lifter_.write(destination, ir_.emit(Op::bits_of, type_of_size(destination.size), {value}));
    }
}

ir::Access VectorLifter::access(unsigned size) const {
    return {.aligned = alignment_ == Alignment::Natural && size >= 16, .ordered = true};
}

ir::Value VectorLifter::load(unsigned size) { return ir_.load(type_of_size(size), access(size), lifter_.address()); }

void VectorLifter::store(unsigned size, Value value) {
    ir_.store(type_of_size(size), access(size), lifter_.address(), value);
}

// Faults as a store to the byte would, for an instruction that must know before it changes anything.
void VectorLifter::try_store(const ir::Address& byte) { ir_.atomic(ir::AtomicKind::Add, 1, ir_.address_of(byte), 0); }

ir::Value VectorLifter::keep_lanes(Lane lane, Value a, unsigned kept) {
    const u128 mask = ir::vector_of(lane, [&](unsigned n) { return -u64{kept >> n & 1}; });
    return ~mask == 0 ? a : bitwise(Op::fand, a, constant(mask));
}

ir::Value VectorLifter::alternate_lanes(Lane lane, Value a, Value b, unsigned start) {
    return shuffle(lane, a, b, [&](unsigned n) { return 2 * n + start; });
}

ir::Value VectorLifter::high_quadword(Value a) {
    return shuffle(Lane::I32, a, a, [](unsigned n) { return n + 2; });
}

}  // namespace transom::guest::x86
