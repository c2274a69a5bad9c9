#include "rubi/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <system_error>

namespace languages::rubi {
namespace {

constexpr std::uint64_t granule = 1 << 16;  // A multiple of any host's page. The first and the last are guards.
constexpr std::uint64_t extent = (std::uint64_t{1} << 32) + granule;
// A base below 2 GiB fits into an instruction. Any other works too.
constexpr std::uintptr_t preferred_address = 1 << 28;
// A store through a string writes this many bytes beyond its own.
constexpr std::uint64_t overhang = 3;

std::uint64_t round_up(std::uint64_t size, std::uint64_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace

Memory::Memory(std::size_t global_count)
    : globals_size_(round_up(8 * global_count, granule)), top_(granule), open_end_(granule) {
    void* const start = mmap(reinterpret_cast<void*>(preferred_address), globals_size_ + extent, PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED || mprotect(start, globals_size_, PROT_READ | PROT_WRITE) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot reserve 4 GiB of addresses");
    }
    base_ = static_cast<char*>(start) + globals_size_;
}

Memory::~Memory() { munmap(base_ - globals_size_, globals_size_ + extent); }

std::optional<Memory::Address> Memory::address_of(const void* pointer) const {
    const std::uint64_t offset = reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(base_);
    return offset < extent ? std::optional<Address>(offset) : std::nullopt;
}

std::span<char> Memory::bytes_from(Address address) const {
    return address < granule || address >= open_end_ ? std::span<char>()
                                                     : std::span(base_ + address, base_ + open_end_);
}

Memory::Address Memory::extend(std::uint64_t size) {
    const std::uint64_t start = top_, end = round_up(start + size, granule);
    if (end >= extent - granule) return 0;
    std::fill(base_ + start, base_ + std::min(start + size, open_end_), 0);
    if (end > open_end_ && mprotect(base_ + open_end_, end - open_end_, PROT_READ | PROT_WRITE) != 0) return 0;
    open_end_ = std::max(open_end_, end);
    top_ += size;
    return start;
}

Memory::Address Memory::place_text(std::string_view text) {
    const Address address = extend(round_up(text.size() + 1 + overhang, 16));
    if (address != 0) std::ranges::copy(text, base_ + address);
    return address;
}

Memory::Address Memory::allocate(std::uint64_t size) {
    size = round_up(size + overhang, 16);
    if (size >> 32 != 0) return 0;
    Address address = 0;
    if (const auto fitting = gaps_by_size_.lower_bound({size, 0}); fitting != gaps_by_size_.end()) {
        address = fitting->second;
        const Address rest = fitting->first - size;
        forget_gap(gaps_.find(address));
        if (rest != 0) gaps_.emplace(address + size, rest), gaps_by_size_.emplace(rest, address + size);
        std::fill_n(base_ + address, size, 0);
    } else {
        address = extend(size);
    }
    if (address != 0) blocks_.emplace_hint(blocks_.end(), address, size);
    return address;
}

void Memory::forget_gap(std::map<Address, Address>::iterator gap) {
    gaps_by_size_.erase({gap->second, gap->first});
    gaps_.erase(gap);
}

bool Memory::release(Address address) {
    const auto block = blocks_.extract(address);
    if (!block) return false;
    Address end = address + block.mapped();
    if (const auto after = gaps_.find(end); after != gaps_.end()) {
        end += after->second;
        forget_gap(after);
    }
    if (const auto before = std::make_reverse_iterator(gaps_.lower_bound(address));
        before != gaps_.rend() && before->first + before->second == address) {
        address = before->first;
        forget_gap(gaps_.find(address));
    }
    if (end == top_) {
        top_ = address;
    } else {
        gaps_.emplace(address, end - address);
        gaps_by_size_.emplace(end - address, address);
    }
    return true;
}

void Memory::release_all() {
    while (!blocks_.empty()) release(blocks_.rbegin()->first);
}

}  // namespace languages::rubi
