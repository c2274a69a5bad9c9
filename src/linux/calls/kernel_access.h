// Lets the kernel reach a system call's buffers where the host's pages are larger than the guest's, and one of them
// refuses what the guest's page allows. Such a host page is lent to the kernel. Where that would show it the wrong
// bytes, or hide a fault, the kernel is given another address: where the bytes really are, or that of a copy.
#pragma once

#include <vector>

#include "linux/abi/buffers.h"
#include "memory/address_space.h"
#include "support/system/pages.h"

namespace transom::os {

class KernelAccess {
public:
    // Does nothing on a host with the guest's page size.
    explicit KernelAccess(memory::AddressSpace& memory) : memory_(memory), pages_(memory.large_pages()) {}
    KernelAccess(const KernelAccess&) = delete;
    // Takes back the pages, and passes on what the kernel has changed in the copies.
    ~KernelAccess();

    Arguments for_call(const Request& request);
    // A 32-bit word that the kernel may write. Gives the address to use.
    u64 for_word(u64 address);
    // The kernel writes some of a task's words after its last instruction, so those pages are never taken back.
    void for_exit();

private:
    struct Loan {
        u64 address;
        u64 size;
        int access;
    };

    struct Copy {
        u64 address;
        Pages pages;
        u8* bytes;
        std::vector<u8> original;  // Empty unless the kernel may write.
    };

    // These give the address to use.
    u64 for_buffer(const KernelAbi& kernel, const Buffer& buffer);
    u64 expose(u64 address, u64 size, int access, bool is_exact = true);
    u64 copy_of(u64 address, u64 size, int access);
    u64 permitted_size(u64 address, u64 size, int access) const;
    int access_for(Direction direction, u64 address) const;

    memory::AddressSpace& memory_;
    memory::LargePages* const pages_;
    std::vector<u64> futex_words_;
    std::vector<Loan> loans_;
    std::vector<Copy> copies_;
};

}  // namespace transom::os
