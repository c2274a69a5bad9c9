// In a file of its own, so that only a tool that calls write_memory links it, and pays for it.
#include "instrument/session.h"
#include "support/access/guarded_access.h"

namespace transom::tool {
namespace {

[[maybe_unused]] const bool is_announced = instrument::Session::tool_writes_memory = true;

}  // namespace

bool write_memory(uint64_t address, std::span<const std::byte> from) {
    return try_copy(reinterpret_cast<void*>(address), from.data(), from.size());
}

}  // namespace transom::tool
