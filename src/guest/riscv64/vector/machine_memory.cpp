// Vector loads and stores, in order, so that vstart can name the element that faulted.
#include "guest/riscv64/vector/machine.h"
#include "support/access/guarded_access.h"

namespace transom::guest::riscv64 {

u64 VectorMachine::address_of(unsigned n) const {
    u64 offset = u64{n} * destination_.element_size;
    if (instruction_.shape != Shape::WholeAccess) offset *= instruction_.fields;
    if (instruction_.shape == Shape::Strided) offset = n * stride_;
    if (instruction_.shape == Shape::Indexed) offset = get(first_, n);
    return sign_extend(scalar_ + offset, 64 - cpu_.masked_pointer_bits);
}

// A store that faults has written nothing.
bool VectorMachine::transfer(u64 address, u8* bytes, unsigned size) const {
    auto* const memory = reinterpret_cast<u8*>(address);
    if (!instruction_.stores()) return try_copy(bytes, memory, size);
    const u64 rest_of_page = page_size - address % page_size;
    const auto is_writable = [](u8* byte) {
        u128 expected = 0;
        return try_compare_exchange(byte, 1, expected, 0);
    };
    if (size > rest_of_page && !(is_writable(memory) && is_writable(memory + rest_of_page))) return false;
    return try_copy(memory, bytes, size);
}

// The usual case in one piece. If that faults, the elements are tried one by one.
bool VectorMachine::transfer_all() {
    const bool has_segments = instruction_.fields > 1 && instruction_.shape != Shape::WholeAccess;
    const bool is_scattered =
        is_one_of(instruction_.shape, {Shape::Strided, Shape::Indexed}) || instruction_.is_masked();
    if (has_segments || is_scattered || start_ != 0 || unit_.goes_by_element) return false;
    const unsigned size = length_ * destination_.element_size;
    std::array<u8, VectorState::largest_group> bytes;
    for (unsigned done = 0; done < size; done += chunk_size)
        std::memcpy(&bytes[done], at(destination_.start + done), chunk_size);
    if (!transfer(address_of(0), bytes.data(), size)) return false;
    for (unsigned done = 0; done < size; done += chunk_size)
        std::memcpy(at(destination_.start + done), &bytes[done], chunk_size);
    return true;
}

bool VectorMachine::transfer_element(unsigned n) {
    const unsigned size = destination_.element_size;
    const unsigned fields = instruction_.shape == Shape::WholeAccess ? 1 : instruction_.fields;
    const u64 address = address_of(n);
    // A segment that such a load stops at is left as it was.
    std::array<u8, 8 * sizeof(u64)> segment;
    const bool must_be_whole = instruction_.shape == Shape::UpToFault && fields > 1 && n > 0 && is_active(n);
    if (must_be_whole && !transfer(address, segment.data(), fields * size)) return false;
    for (unsigned index = 0; index < fields; ++index) {
        const Group field = destination_.field(index, unit_.options.register_size);
        u64 element = get(field, n);
        if (!is_active(n)) {
            if (!instruction_.stores()) fill_masked(field, n);
        } else if (transfer(address + index * size, reinterpret_cast<u8*>(&element), size)) {
            put(field, n, element);
        } else {
            return false;
        }
    }
    return true;
}

VectorOutcome VectorMachine::access_memory() {
    cpu_.vector.fault_is_exact = false;
    const bool is_mask = instruction_.shape == Shape::MaskAccess;
    if (is_mask) {
        length_ = (length_ + 7) / 8;
        operands_.destination.element_size = 1;
    }
    const bool has_body = start_ < length_;
    for (unsigned n = has_body && transfer_all() ? length_ : start_; n < length_; ++n) {
        configuration_.start = n;
        if (unit_.goes_by_element && n > start_) return VectorOutcome::Unfinished;
        if (transfer_element(n)) continue;
        if (instruction_.shape != Shape::UpToFault || n == 0) {
            cpu_.vector.fault_is_exact = true;
            return VectorOutcome::Faulted;
        }
        configuration_.length = length_ = n;
    }
    configuration_.start = 0;
    if (!has_body || instruction_.stores() || instruction_.shape == Shape::WholeAccess) return VectorOutcome::Done;
    if (is_mask) {
        operands_.destination.element_size = 0;
        length_ *= 8;
    }
    for (unsigned index = 0; index < instruction_.fields; ++index) {
        fill_tail(destination_.field(index, unit_.options.register_size), length_);
    }
    return VectorOutcome::Done;
}

}  // namespace transom::guest::riscv64
