// Which registers a vector instruction uses under a vtype, and whether it may.
#pragma once

#include "guest/riscv64/vector/instruction.h"

namespace transom::guest::riscv64 {

enum ShapeRules : u8 {
    Elementwise = 1,
    Accesses = 2,
    NeverResumes = 4,   // It is illegal unless vstart is zero.
    NeverOverlaps = 8,  // Its destination is apart from every source.
};

bool follows(Shape shape, ShapeRules rule);

// The registers of one operand.
struct Group {
    u8 number = 0;
    u8 count = 0;         // Zero if there is no such operand.
    u8 element_size = 0;  // Zero for a mask.
    bool is_fraction = false;
    bool has_one_element = false;
    u16 start = 0;  // In the file, in bytes.

    bool overlaps(const Group& other) const {
        return count && other.count && number < other.number + other.count && other.number < number + count;
    }
    unsigned byte_of(unsigned element) const { return start + element * element_size; }
    // For a segment access.
    Group field(unsigned index, unsigned register_size) const {
        Group next = *this;
        next.number += index * count;
        next.start += index * count * register_size;
        return next;
    }
};

struct VectorOperands {
    Group destination;
    Group first;
    Group second;
    unsigned scalar_size = 0;
};

// What of the Processor matters to a vector instruction, in one word.
struct VectorUnit {
    VectorOptions options;
    bool converts_halves = false;
    bool computes_halves = false;
    bool has_sha512 = false;
    bool goes_by_element = false;  // An access stops after one element, for whoever watches it.
    u8 unused = 0;

    static VectorUnit of(const Processor& processor);
};

// Nothing if the instruction is illegal with that type.
std::optional<VectorOperands> operands_of(const VectorInstruction& instruction, VectorType type,
                                          const VectorUnit& unit);

}  // namespace transom::guest::riscv64
