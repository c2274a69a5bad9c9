#include "memory/redirections.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>

#include "support/access/guarded_access.h"
#include "support/bits.h"

namespace transom::memory {
namespace {

// No guest instruction stores more at once.
constexpr u64 widest_store = 32;

void* pointer(u64 address) { return reinterpret_cast<void*>(address); }
u64 rest_of_page(u64 address) { return guest_page_size - address % guest_page_size; }

template <typename Child>
Child& child_at(std::atomic<Child*>& link) {
    if (!link) link = new Child{};
    return *link;
}

}  // namespace

Redirections::~Redirections() {
    for (const Branch* branch : root_) {
        if (!branch) continue;
        for (const Leaf* leaf : *branch) delete leaf;
        delete branch;
    }
}

void Redirections::set(u64 page, u64 target, int protection) {
    if (protection == PROT_NONE && locate(page, PROT_READ) == page) return;
    const u64 number = page / guest_page_size;
    Branch& branch = child_at(root_.at(number / fan_out / fan_out));
    child_at(branch[number / fan_out % fan_out])[number % fan_out] = target | protection;
}

u64 Redirections::locate(u64 address, int access) const {
    const u64 number = address / guest_page_size;
    if (number >> 3 * level_bits != 0) return address;
    const Branch* const branch = root_[number / fan_out / fan_out].load(std::memory_order_acquire);
    const Leaf* const leaf = branch ? (*branch)[number / fan_out % fan_out].load(std::memory_order_acquire) : nullptr;
    const u64 entry = leaf ? (*leaf)[number % fan_out].load(std::memory_order_acquire) : 0;
    return entry & access ? align_down(entry, guest_page_size) + address % guest_page_size : address;
}

bool Redirections::is_redirected(u64 address, u64 size, int access) const {
    for (u64 done = 0; done < size; done += rest_of_page(address + done)) {
        if (locate(address + done, access) != address + done) return true;
    }
    return false;
}

// A store that is cut in two must not leave its first part behind when the second faults.
bool Redirections::accepts_whole_store(u64 address, u64 size) const {
    const auto is_writable = [&](u64 byte) {
        u128 expected = 0;
        return direct::try_compare_exchange(pointer(locate(byte, PROT_WRITE)), 1, expected, 0);
    };
    const u64 first_part = rest_of_page(address);
    return size <= first_part || size > widest_store || (is_writable(address) && is_writable(address + first_part));
}

bool Redirections::copy(u64 to, u64 from, u64 size) const {
    if (!is_redirected(to, size, PROT_WRITE) && !is_redirected(from, size, PROT_READ)) {
        return direct::try_copy(pointer(to), pointer(from), size);
    }
    if (!accepts_whole_store(to, size)) return false;
    for (u64 done = 0, part = 0; done < size; done += part) {
        part = std::min({size - done, rest_of_page(to + done), rest_of_page(from + done)});
        if (!direct::try_copy(pointer(locate(to + done, PROT_WRITE)), pointer(locate(from + done, PROT_READ)), part)) {
            return false;
        }
    }
    return true;
}

bool Redirections::fill(u64 to, u64 pattern, u64 size) const {
    for (u64 done = 0, part = 0; done < size; done += part) {
        part = std::min(size - done, rest_of_page(to + done));
        const u64 rotated = std::rotr(pattern, static_cast<int>(done % sizeof pattern * 8));
        if (!direct::try_fill(pointer(locate(to + done, PROT_WRITE)), rotated, part)) return false;
    }
    return true;
}

bool Redirections::compare_exchange(u64 address, u64 size, u128& expected, u128 desired) const {
    const u64 first = locate(address, PROT_WRITE);
    if (locate(address + size - 1, PROT_WRITE) == first + size - 1) {
        return direct::try_compare_exchange(pointer(first), size, expected, desired);
    }
    // The two halves are apart on the host, so nothing can make this atomic.
    u128 found = 0;
    if (!accepts_whole_store(address, size) || !copy(reinterpret_cast<u64>(&found), address, size)) return false;
    const bool matches = std::memcmp(&found, &expected, size) == 0;
    expected = found;
    return !matches || copy(address, reinterpret_cast<u64>(&desired), size);
}

}  // namespace transom::memory
