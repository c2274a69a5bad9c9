// A system call whose structures may hold tagged pointers, which the host's kernel would refuse. Such a structure is
// replaced by a copy without the tags.
#pragma once

#include <vector>

#include "linux/abi/buffers.h"
#include "memory/address_space.h"

namespace transom::os {

class UntaggedCall {
public:
    UntaggedCall(memory::AddressSpace& memory, const Request& request);
    UntaggedCall(const UntaggedCall&) = delete;
    // Passes on what the kernel has changed in the copies, such as a message's flags.
    ~UntaggedCall();

    const Request& request() const { return request_; }

private:
    struct Copy {
        u64 address;
        std::vector<u8> bytes;
        std::vector<u8> bytes_before;
    };

    // Gives the address to use.
    u64 untag(const Buffer& buffer);

    memory::AddressSpace& memory_;
    Request request_;
    u8 tag_bits_;
    std::vector<Copy> copies_;
};

}  // namespace transom::os
