// Chooses the addresses of mappings that leave the choice to the kernel, whose own would ignore the guest's layout.
//
// It knows the guest's mappings. It learns of the translator's when one is in the way.
#pragma once

#include <cerrno>
#include <functional>

#include "memory/address_plan.h"
#include "memory/gap_tree.h"
#include "memory/mapping_table.h"

namespace transom::memory {

class Placer {
public:
    Placer(const AddressPlan& plan, MappingTable& table, u64 page_size);

    // Call for each area that is mapped or unmapped.
    void note(const Area& area);

    // Calls `attempt(address)` on free ranges, from the top down, while it fails with EEXIST. Gives its last result.
    template <typename Attempt>
    i64 place(u64 size, u64 alignment, Attempt attempt) {
        for (const bool is_last_pass : {false, true}) {
            // Some of the translator's mappings may have gone since they were met.
            if (is_last_pass) start_afresh();
            while (const std::optional<u64> address = candidate(size, alignment)) {
                const i64 result = attempt(*address);
                if (result != -EEXIST) return result;
                avoid_obstacle(*address, *address + size);
            }
        }
        return -ENOMEM;
    }
    // For a mapping that only the kernel may place, as `attempt` has it do. Makes it choose among the guest's
    // addresses.
    i64 steer_kernel(u64 size, const std::function<i64()>& attempt) const;
    // An address at which nothing is mapped, for the calls that cannot be told to replace nothing.
    i64 find_room(u64 size);

    // What the kernel would align such a mapping to, so that huge pages can back it.
    u64 alignment_for(u64 size, bool is_file) const;

    // Forgets all but what the table says.
    void start_afresh();

private:
    std::optional<u64> candidate(u64 size, u64 alignment) const;
    void avoid_obstacle(u64 start, u64 end);

    const AddressPlan& plan_;
    MappingTable& table_;
    const u64 page_size_;
    GapTree gaps_;
};

}  // namespace transom::memory
