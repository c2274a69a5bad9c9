// Operands for the differential test: mostly the edges of their type, where mistakes live, and otherwise random.
#pragma once

#include <span>

#include "random.h"
#include "snapshot.h"

namespace transom::differential {

enum class Element : u8 { I8, I16, I32, I64, F16, F32, F64, F80, Decimal, Text };

constexpr u64 status_flags = 0x8d5;
constexpr u64 direction_flag = 0x400;

u64 random_integer(Random& random, unsigned bits);
void fill(Random& random, std::span<u8> bytes, Element element);
X87Register random_x87_register(Random& random);
u32 random_mxcsr(Random& random);
void randomize(Random& random, FloatImage& image, Element element);
// Most vector lanes hold the given kind of element.
Snapshot random_snapshot(Random& random, Element element);

}  // namespace transom::differential
