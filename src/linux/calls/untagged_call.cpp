#include "linux/calls/untagged_call.h"

#include <utility>

#include "linux/abi/guest_access.h"
#include "support/system/system_call.h"

namespace transom::os {

UntaggedCall::UntaggedCall(memory::AddressSpace& memory, const Request& request)
    : memory_(memory), request_(request), tag_bits_(std::exchange(request_.tag_bits, 0)) {
    for (size_t i = 0; i < request.arguments.size(); ++i) {
        if (const Buffer buffer = buffer_of(request, i); buffer.is_memory()) request_.arguments[i] = untag(buffer);
    }
}

UntaggedCall::~UntaggedCall() {
    for (const Copy& copy : copies_) {
        for (size_t i = 0; i < copy.bytes.size(); ++i) {
            if (copy.bytes[i] == copy.bytes_before[i]) continue;
            memory_.prepare_write(copy.address + i, 1);
            write_guest(copy.address + i, copy.bytes[i]);
        }
    }
}

u64 UntaggedCall::untag(const Buffer& buffer) {
    std::vector<u8> bytes;
    for (InnerBuffer inner : inner_buffers(request_.kernel, buffer)) {
        const u64 given = std::exchange(inner.address, without_tag(inner.address, tag_bits_));
        const u64 address = untag(inner);
        if (address == given) continue;
        if (bytes.empty()) {
            bytes.resize(inner_buffers_reach(request_.kernel, buffer));
            if (copy_from_guest(bytes.data(), buffer.address, bytes.size())) return buffer.address;
        }
        write_unaligned(&bytes[inner.pointer_offset], address);
    }
    if (bytes.empty()) return buffer.address;
    return to_register(copies_.emplace_back(Copy{buffer.address, bytes, bytes}).bytes.data());
}

}  // namespace transom::os
