// The passes over a Body, in the order in which they run.
#pragma once

#include "jit/body.h"

namespace transom::jit {

// In definitions.cpp. The first throws if the description is unfinished, or uses a value where it may not exist.
void verify(const Body& body);
// Turns the addresses of the module's data into constants.
void place_data(Body& body, std::span<u8* const> addresses);
// Replaces what is set once by its value, works out steps and branches on constants, and drops what cannot be reached.
void propagate(Body& body);
// Makes explicit that variables start at zero.
void clear_variables(Body& body);

// In inlining.cpp. Callees holds, by number, those of a module's functions that are small.
using Callees = std::span<const std::optional<Body>>;
bool may_become_small(const Body& described);
bool is_small(const Body& body);
// Gives whether there was a call worth replacing.
bool inline_calls(Body& body, Callees callees);

// In branches.cpp.
void turn_branches_into_selections(Body& body);
// After this, a value may be computed in several places.
void copy_short_blocks(Body& body);
// Skips empty blocks, drops unreachable ones, and puts the cold ones last.
void arrange_blocks(Body& body);
std::vector<u32> count_arrivals(const Body& body);

}  // namespace transom::jit
