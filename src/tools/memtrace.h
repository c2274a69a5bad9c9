// A memory trace is its magic line and then chunks. A chunk is a thread's id, a count and that many accesses. An access
// is its PC's distance from the last one in the chunk, `size << 2 | writes << 1 | reads`, and its address's distance.
// All are LEB128 numbers, the distances after zigzag coding.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace transom::tools {

// Gives `print` one line of text for each access, in batches. False if the trace is not one, or is cut short.
bool print_memtrace(std::span<const std::uint8_t> trace, const std::function<void(std::string_view)>& print);

}  // namespace transom::tools
