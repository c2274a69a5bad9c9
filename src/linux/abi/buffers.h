// The one walker over a system call's arguments. From their types it finds the memory that the kernel will touch: where
// it is, how large, and whether it is read or written. Tracing, the watch on code, large pages and conversion use it.
#pragma once

#include <sys/uio.h>

#include <optional>
#include <vector>

#include "linux/abi/commands.h"
#include "support/bits.h"

namespace transom::os {

constexpr u64 without_tag(u64 address, unsigned tag_bits = 8) { return sign_extend(address, 64 - tag_bits); }
// From the arguments that Linux takes them on: addresses if the request has tag_bits, and the pages of any program.
void remove_tags(Request& request, unsigned tag_bits);

struct Buffer {
    Parameter type;
    u64 address = 0;  // For an argument that is no pointer, its value.
    u64 count = 0;
    u64 size = 0;

    bool is_memory() const { return type.is_pointer() && address != 0; }
    // Otherwise the size is only a bound, which may reach far past the real end.
    bool is_exact() const { return type.kind == ArgumentKind::Array || type.kind == ArgumentKind::Futex; }
};

Buffer buffer_of(const Request& request, size_t index);

// One that another points to, as an iovec does.
struct InnerBuffer : Buffer {
    u64 pointer_offset;  // In the outer buffer.
};

// How many bytes of a buffer the kernel reads for pointers.
u64 inner_buffers_reach(const KernelAbi& kernel, const Buffer& outer);
// Leaves out null pointers, and all from the first unreadable element on.
std::vector<InnerBuffer> inner_buffers(const KernelAbi& kernel, const Buffer& outer);

// Visits a buffer if the kernel may write it, and likewise all that it leads to.
template <typename Visitor>
void for_each_written(const KernelAbi& kernel, const Buffer& buffer, const Visitor& visit) {
    if (!buffer.is_memory()) return;
    if (is_written(buffer.type.direction)) visit(buffer);
    if (!is_written(buffer.type.payload)) return;
    for (const InnerBuffer& inner : inner_buffers(kernel, buffer)) for_each_written(kernel, inner, visit);
}

// An array of iovecs in the host's layout. Nothing if it cannot be read.
std::optional<std::vector<iovec>> read_vector(const KernelAbi& caller, u64 address, u64 count);

// The argument that holds the count of the array at `index`, if one does.
std::optional<size_t> counting_argument(const Parameter& array, size_t index);

}  // namespace transom::os
