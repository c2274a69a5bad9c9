// The files in /proc that list a guest's mappings. Each is the host's own list, cut to what the guest has.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "linux/files/program.h"
#include "memory/address_space.h"

namespace transom::os {

struct Landmarks {
    u64 stack_pointer = 0;
    u64 vdso = 0;
    Extent code_cache;  // The room that is kept for it.
    u64 page_size = 0;  // The host's, or what is pretended.
};

Landmarks landmarks_of(const Program& program, const memory::AddressSpace& memory);

struct MemoryOutline {
    memory::Layout layout;
    Landmarks landmarks;
    std::vector<memory::HostMemory::Origin> origins;
};

MemoryOutline outline_of(memory::AddressSpace& memory, const Landmarks& landmarks);

// From the host's `maps` this makes the guest's, and likewise from `smaps`.
std::string list_mappings(const MemoryOutline& outline, std::string_view host);
std::string list_numa_mappings(const MemoryOutline& outline, std::string_view host);
// The host's `smaps_rollup` says which totals there are.
std::string roll_up_mappings(const MemoryOutline& outline, std::string_view host_rollup, std::string_view host_smaps);

// An entry of `map_files`.
struct MappedFile {
    std::string name;
    std::string host_name;
};
std::vector<MappedFile> list_mapped_files(const MemoryOutline& outline, std::string_view host_maps);

}  // namespace transom::os
