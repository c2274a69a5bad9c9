// What the guest has mapped: protection and backing of every page, and the totals that resource limits apply to.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <string>
#include <vector>

#include "memory/range_map.h"

namespace transom::memory {

// One value of the range map. All zero where the guest has nothing.
struct Mapping {
    u64 present : 1 = 0;
    u64 protection : 3 = 0;  // The guest's PROT_READ, PROT_WRITE and PROT_EXEC.
    u64 shared : 1 = 0;
    u64 grows_down : 1 = 0;
    u64 once_writable : 1 = 0;
    u64 aliased : 1 = 0;  // May change other than by the guest's stores to these addresses.
    u64 dropped_by_fork : 1 = 0;
    u64 wiped_by_fork : 1 = 0;
    u64 is_loaded_code : 1 = 0;  // Was written by a loader in the guest, and once_writable counts from then.
    u64 omitted_from_core : 1 = 0;
    u64 has_run : 1 = 0;            // Is kept up only where is_loaded_code depends on it.
    u64 has_fault_handler : 1 = 0;  // Is registered with a userfaultfd.
    u64 backing : 50 = 0;

    bool writable() const { return (protection & PROT_WRITE) != 0; }
    bool executable() const { return (protection & PROT_EXEC) != 0; }
    // Either it has translations, or the disk cache would vouch for it if it became executable.
    bool may_be_taken_for_code() const { return executable() || (backing != 0 && !once_writable && !aliased); }
    bool is_data() const { return writable() && !shared && !grows_down; }
    // The host never executes guest pages, but the translator must read the code in them.
    int host_protection() const { return (protection & ~PROT_EXEC) | (executable() ? PROT_READ : 0); }
};

// The file or System V segment behind a mapping.
struct Backing {
    u64 file = 0;          // A hash of device and inode.
    u64 base = 0;          // The address that offset 0 would have.
    u64 segment_size = 0;  // For System V segments only.
    u64 version = 0;       // For files only.
};

struct Area {
    u64 start = 0;
    u64 end = 0;
    Mapping mapping;

    u64 size() const { return end - start; }
};

// In bytes.
struct Usage {
    u64 total = 0;
    u64 data = 0;
    u64 stack = 0;
    u64 code = 0;
};

// Above every address that a kernel gives to programs.
constexpr u64 address_limit = u64{1} << 57;

class MappingTable {
public:
    // The whole area or gap that holds `address`.
    Area find(u64 address);
    void set(const Area& area);
    std::optional<u64> first_gap(u64 low, u64 high, u64 size);

    // Visits the areas and gaps between `start` and `end`, cut to fit. The visitor may change what it is shown.
    template <typename Visitor>
    void for_each(u64 start, u64 end, Visitor visit) {
        while (start < end) {
            Area area = find(start);
            area.start = start;
            start = area.end = std::min(area.end, end);
            visit(area);
        }
    }

    // The index is for a Mapping that is set next, and lives as long as any page refers to it.
    u64 add_backing(const Backing& backing);
    Backing backing(Mapping mapping) const { return backings_[mapping.backing].backing; }

    const Usage& usage() const { return usage_; }
    Usage usage_between(u64 start, u64 end);

    // For another process that runs this translator: where its table is, and what that holds.
    u64 address_for_others() const { return ranges_.address_for_others(); }
    static std::optional<std::vector<Area>> areas_of_other(u64 address, const RangeMap::Reader& read);

    // Call if a task was killed while it changed the table.
    void repair();

    // Appends one line for each operation on the range map to a file.
    void start_trace(std::string path) { trace_path_ = std::move(path); }
    void flush_trace();
    void abandon_trace() { trace_path_ = trace_ = {}; }

private:
    struct CountedBacking {
        Backing backing;
        u64 mapped_bytes = 0;
    };

    void trace(std::string_view operation, std::initializer_list<u64> operands);

    RangeMap ranges_;
    DurableArray<CountedBacking> backings_{1};  // Index 0 stands for anonymous memory.
    std::vector<u64> free_backings_;
    Usage usage_;
    std::string trace_path_;
    std::string trace_;
};

}  // namespace transom::memory
