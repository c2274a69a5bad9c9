// All that a word can address: 4 GiB, of which only the part in use can be touched. Globals lie just below it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>

namespace languages::rubi {

class Memory {
public:
    using Address = std::uint32_t;

    explicit Memory(std::size_t global_count);
    Memory(const Memory&) = delete;
    ~Memory();

    char* base() const { return base_; }
    char* global(std::size_t number) const { return base_ - 8 * (number + 1); }
    // Which address a faulting access went to, if it was one of these.
    std::optional<Address> address_of(const void* pointer) const;
    // From there to the end of what can be touched; empty for a wild address.
    std::span<char> bytes_from(Address address) const;

    // Each gives 0 if there is no room. Text comes before any array, and is never released.
    Address place_text(std::string_view text);
    Address allocate(std::uint64_t size);
    // Fails unless that is the start of a block in use.
    bool release(Address address);
    void release_all();

private:
    Address extend(std::uint64_t size);
    void forget_gap(std::map<Address, Address>::iterator gap);

    std::size_t globals_size_;
    char* base_;
    std::uint64_t top_;                  // Nothing from here on is in use.
    std::uint64_t open_end_;             // Nothing from here on can be touched.
    std::map<Address, Address> blocks_;  // With their sizes, like the gaps.
    std::map<Address, Address> gaps_;
    std::set<std::pair<Address, Address>> gaps_by_size_;
};

}  // namespace languages::rubi
