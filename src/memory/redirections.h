// Where the bytes of a guest page can be reached while the host refuses them at their own address, and accesses that
// go there. Reading takes no lock.
#pragma once

#include <array>
#include <atomic>

#include "memory/code_source.h"

namespace transom::memory {

class Redirections {
public:
    Redirections() = default;
    Redirections(const Redirections&) = delete;
    ~Redirections();

    // Accesses that `protection` allows go to `target`. PROT_NONE ends that. One writer at a time.
    void set(u64 page, u64 target, int protection);

    // The address itself, unless its page is redirected for this kind of access.
    u64 locate(u64 address, int access) const;

    // As in support/access/guarded_access.h. What the guest may not do goes to the guest's address, and faults there.
    bool copy(u64 to, u64 from, u64 size) const;
    bool fill(u64 to, u64 pattern, u64 size) const;
    bool compare_exchange(u64 address, u64 size, u128& expected, u128 desired) const;

private:
    static constexpr unsigned level_bits = 12;
    static constexpr u64 fan_out = u64{1} << level_bits;

    // Nodes stay until the end, so a reader can never hold a stale one.
    template <typename Entry>
    using Node = std::array<std::atomic<Entry>, fan_out>;
    using Leaf = Node<u64>;  // A target and its protection.
    using Branch = Node<Leaf*>;

    bool is_redirected(u64 address, u64 size, int access) const;
    bool accepts_whole_store(u64 address, u64 size) const;

    Node<Branch*> root_{};
};

}  // namespace transom::memory
