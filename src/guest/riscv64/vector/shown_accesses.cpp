// Tells a tool or a debugger what the helper is about to access. Each access has a fixed size, and one that does not
// take place has the address 0.
#include "guest/riscv64/vector/lifter.h"

namespace transom::guest::riscv64 {

// As pieces whose sizes are the powers of two that make up the run's.
void VectorLifter::show_run(const VectorInstruction& vector) {
    const bool is_whole = vector.shape == Shape::WholeAccess;
    const unsigned step = is_whole ? vector.size : vector.size * vector.fields;
    const unsigned longest = register_size() * (is_whole ? vector.fields : vector.shape == Shape::MaskAccess ? 1 : 8);
    Value end = is_whole ? ir_.constant(longest / step) : length();
    if (vector.shape == Shape::MaskAccess) end = ir_.shr(ir_.add(end, 7), 3);
    const Value elements = ir_.select(ir_.compare(Condition::Below, start(), end), ir_.sub(end, start()), 0);
    const Value size = ir_.mul(elements, step);
    const Value first = without_tag(ir_.add(rs1(), ir_.mul(start(), step)));
    for (u16 piece = longest; piece >= vector.size; piece /= 2) {
        const Value address = ir_.add(first, ir_.bit_and(size, -2 * i64{piece}));
        ir_.show_access({{ir_.select(ir_.bit_and(size, piece), address, 0)}, piece, !vector.stores(), vector.stores()});
    }
}

ir::Value VectorLifter::load_from_file(Value byte, unsigned size) {
    byte = ir_.bit_and(byte, 32 * register_size() - 1);
    const Value in_upper_half =
        ir_.add(ir_.bit_and(ir_.shr(byte, 1), -i64{chunk_size}), ir_.bit_and(byte, chunk_size - 1));
    const Value in_pair = ir_.select(ir_.bit_and(byte, chunk_size), ir_.add(in_upper_half, paired_size), byte);
    const Value place = ir_.select(ir_.compare(Condition::Below, byte, paired_size), in_pair,
                                   ir_.add(byte, place_in_file(paired_size) - paired_size));
    return ir_.load_state(Type::I64, size, offsetof(State, vector.file), place);
}

// The one that vstart names. An indexed access has one for each size that vtype may give its elements.
void VectorLifter::show_element(const VectorInstruction& vector) {
    const Value number = start();
    Value takes_place = ir_.compare(Condition::Below, number, length());
    if (vector.uses_v0)
        takes_place = ir_.bit_and(takes_place, ir_.shr(load_from_file(ir_.shr(number, 3), 1), ir_.bit_and(number, 7)));
    const bool is_indexed = vector.shape == Shape::Indexed;
    const Value offset =
        is_indexed ? load_from_file(ir_.add(ir_.mul(number, vector.size), vector.first * register_size()), vector.size)
                   : ir_.mul(number, vector.shape == Shape::Strided ? Operand(rs2()) : vector.size * vector.fields);
    const Value address = ir_.select(takes_place, without_tag(ir_.add(rs1(), offset)), 0);
    const auto show = [&](Value where, unsigned size) {
        ir_.show_access({{where}, static_cast<u16>(size * vector.fields), !vector.stores(), vector.stores()});
    };
    if (!is_indexed) return show(address, vector.size);
    const Value size_shift = ir_.bit_and(ir_.shr(configuration(), VectorConfiguration::type_shift + 3), 3);
    for (unsigned shift = 0; shift < 4; ++shift)
        show(ir_.select(ir_.compare(Condition::Equal, size_shift, shift), address, 0), 1 << shift);
}

}  // namespace transom::guest::riscv64
