// The random numbers that the translator gives a guest in the kernel's or the processor's place.
#pragma once

#include "support/types.h"

namespace transom {

// Makes them the same in every run.
void seed_guest_random(u64 seed);
bool is_guest_random_seeded();
// Gives 0 if there is none to be had.
u64 guest_random();

}  // namespace transom
