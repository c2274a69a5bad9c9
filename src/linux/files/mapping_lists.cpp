#include "linux/files/mapping_lists.h"

#include <fmt/core.h>

#include <map>

#include "linux/files/proc_text.h"
#include "support/bits.h"

namespace transom::os {
namespace {

using memory::Area;
using memory::guest_page_size;

constexpr std::string_view no_device = "00:00";

// One entry of the guest's list: a part of one of the host's, or a range that the translator keeps for itself.
struct Entry {
    HostMapping host;
    Area part;

    bool is_reserved() const { return !part.mapping.present; }
};

// The entries that a host with the guest's page size would have. Each takes its counts from the one at its middle.
std::vector<HostMapping> by_origin(const std::vector<HostMapping>& host,
                                   const std::vector<memory::HostMemory::Origin>& origins) {
    if (origins.empty()) return host;
    const auto entry_at = [&](u64 address) {
        const auto found = std::ranges::upper_bound(host, address, {}, &HostMapping::end);
        return found != host.end() ? *found : HostMapping{.size = 1};
    };
    std::vector<HostMapping> entries;
    for (const auto& [start, end, in_view] : origins) {
        const HostMapping middle = entry_at(start + (end - start) / 2);
        HostMapping& entry = entries.emplace_back(in_view != 0 ? entry_at(in_view) : HostMapping{.device = no_device});
        entry.offset += in_view - entry.start;
        entry.start = start;
        entry.end = end;
        entry.size = middle.size;
        entry.details = middle.details;
    }
    return entries;
}

// The pages that the watch on code has closed are mappings of their own to the host.
bool continues(const Entry& last, const Entry& next) {
    const auto is_writable_code = [](const Area& area) { return area.mapping.writable() && area.mapping.executable(); };
    const HostMapping &first = last.host, &second = next.host;
    const bool has_same_origin = first.name == second.name && first.inode == second.inode &&
                                 (first.inode == 0 || first.start - first.offset == second.start - second.offset);
    return last.part.end == next.part.start && is_writable_code(last.part) && is_writable_code(next.part) &&
           first.is_writable != second.is_writable && has_same_origin && second.details.empty();
}

// One of the host's entries can hold several of the guest's, since the host sees no PROT_EXEC.
std::vector<Entry> guests_entries(const MemoryOutline& outline, const std::vector<HostMapping>& host_entries) {
    const std::vector<Area>& areas = outline.layout.areas;
    std::vector<Entry> entries;
    auto first = areas.begin();
    for (const HostMapping& host : by_origin(host_entries, outline.origins)) {
        while (first != areas.end() && first->end <= host.start) ++first;
        for (auto area = first; area != areas.end() && area->start < host.end;) {
            Area part = *area++;
            while (area != areas.end() && area->start == part.end && area->start < host.end &&
                   area->mapping.protection == part.mapping.protection) {
                part.end = area++->end;
            }
            const Entry entry{host, {std::max(part.start, host.start), std::min(part.end, host.end), part.mapping}};
            if (entries.empty() || !continues(entries.back(), entry)) {
                entries.push_back(entry);
            } else {
                entries.back().part.end = entry.part.end;
                entries.back().host.is_writable = host.is_writable;
            }
        }
    }
    return entries;
}

// What lies between the guest's entries and is not free for it: the translator's mappings, and the room for more.
void add_reserved_entries(std::vector<Entry>& entries, const std::vector<HostMapping>& host,
                          const Landmarks& landmarks) {
    if (entries.empty()) return;
    memory::RangeMap reserved;
    constexpr memory::RangeMap::Value taken = 1;
    const auto mark = [&](u64 start, u64 end, memory::RangeMap::Value value) {
        reserved.set(align_down(start, landmarks.page_size), align_up(end, landmarks.page_size), value);
    };
    for (const HostMapping& mapping : host) mark(mapping.start, mapping.end, taken);
    mark(translator_zone().start, translator_zone().end, taken);
    mark(landmarks.code_cache.start, landmarks.code_cache.end, taken);
    // The guest can have the rest of a larger host page.
    for (const Entry& entry : entries) mark(entry.part.start, entry.part.end, memory::RangeMap::absent);

    std::vector<Entry> all;
    u64 address = 0;
    for (const Entry& entry : entries) {
        while (address < entry.part.start) {
            const memory::RangeMap::Range range = reserved.find(address);
            const u64 end = std::min(range.end, entry.part.start);
            const HostMapping nothing{.device = no_device, .name = "[anon:reserved]", .details = entry.host.details};
            if (range.value == taken) all.push_back({nothing, {address, end}});
            address = end;
        }
        all.push_back(entry);
        address = entry.part.end;
    }
    entries = std::move(all);
}

std::vector<Entry> all_entries(const MemoryOutline& outline, std::string_view host_text) {
    const std::vector<HostMapping> host = parse_host_mappings(host_text);
    std::vector<Entry> entries = guests_entries(outline, host);
    add_reserved_entries(entries, host, outline.landmarks);
    return entries;
}

std::string_view name_of(const MemoryOutline& outline, const Entry& entry) {
    const auto& [host, part] = entry;
    const memory::Layout& layout = outline.layout;
    const auto holds = [&](u64 address) { return address - entry.part.start < entry.part.size(); };
    if (entry.is_reserved()) return host.name;
    if (holds(outline.landmarks.vdso)) return "[vdso]";
    if (host.inode != 0) return host.name;
    if (holds(outline.landmarks.stack_pointer)) return "[stack]";
    const bool has_heap = layout.heap_start != layout.heap_end;
    return has_heap && part.start < layout.heap_end && part.end > layout.heap_start ? "[heap]" : host.name;
}

std::string heading(const Entry& entry, std::string_view name) {
    const auto& [host, part] = entry;
    const memory::Mapping mapping = part.mapping;
    const u64 offset = host.inode != 0 ? host.offset + (part.start - host.start) : 0;
    const std::string columns =
        fmt::format("{:08x}-{:08x} {}{}{}{} {:08x} {} {} ", part.start, part.end,
                    mapping.protection & PROT_READ ? 'r' : '-', mapping.writable() ? 'w' : '-',
                    mapping.executable() ? 'x' : '-', mapping.shared ? 's' : 'p', offset, host.device, host.inode);
    return name.empty() ? columns + '\n' : fmt::format("{:72} {}\n", columns, name);
}

std::string flags_line(const Entry& entry, std::string_view flags) {
    if (entry.is_reserved()) return "VmFlags: nr ";
    for (const std::string_view access : {" rd", " wr"}) {
        if (flags.starts_with(access)) flags.remove_prefix(access.size());
    }
    const memory::Mapping mapping = entry.part.mapping;
    return fmt::format("VmFlags:{}{}{}{}", mapping.protection & PROT_READ ? " rd" : "", mapping.writable() ? " wr" : "",
                       mapping.executable() ? " ex" : "", flags);
}

// The kernel counts per entry, so each part of one gets a share by its size.
u64 kibibytes_of(const Entry& entry, std::string_view name, u64 counted) {
    if (name.ends_with("PageSize")) return counted * 1024 == host_page_size() ? guest_page_size / 1024 : counted;
    if (name == "Size") return entry.part.size() / 1024;
    return entry.is_reserved() ? 0 : static_cast<u64>(u128{counted} * entry.part.size() / entry.host.size);
}

std::string count_line(std::string_view name, std::string_view old_value, u64 kibibytes) {
    return fmt::format("{}: {:{}} kB", name, kibibytes, old_value.size() - 4);
}

std::string details(const Entry& entry) {
    return with_lines_edited(entry.host.details, [&](std::string_view line) {
        const std::string_view name = take_until(line, ':');
        if (name == "VmFlags") return flags_line(entry, line);
        return line.ends_with(" kB") ? count_line(name, line, kibibytes_of(entry, name, leading_number(line))) : "";
    });
}

using Counts = std::map<std::string_view, u64>;

Counts counts_of(const Entry& entry) {
    Counts counts;
    for (std::string_view text = entry.host.details; !text.empty();) {
        std::string_view line = take_until(text, '\n');
        const std::string_view name = take_until(line, ':');
        counts[name] = kibibytes_of(entry, name, leading_number(line));
    }
    // Only the totals have these. Shared memory is on one of the kernel's own mounts, whose files have no name.
    const bool is_shared_memory = entry.host.device.starts_with("00:") && entry.host.name.ends_with(" (deleted)");
    counts["Pss_Anon"] = std::min(counts["Pss"], counts["Anonymous"]);
    counts[is_shared_memory ? "Pss_Shmem" : "Pss_File"] = counts["Pss"] - counts["Pss_Anon"];
    return counts;
}

}  // namespace

Landmarks landmarks_of(const Program& program, const memory::AddressSpace& memory) {
    const memory::AddressPlan& plan = memory.plan();
    const u64 cache_bottom = plan.own_code_bottom != 0 ? plan.own_code_bottom : plan.mapping_top;
    return {program.stack_pointer, program.vdso, {cache_bottom, plan.code_cache_top}, memory.host().page_size()};
}

MemoryOutline outline_of(memory::AddressSpace& memory, const Landmarks& landmarks) {
    return {memory.layout(), landmarks, memory.host().origins()};
}

std::string list_mappings(const MemoryOutline& outline, std::string_view host) {
    std::string text;
    for (const Entry& entry : all_entries(outline, host))
        text += heading(entry, name_of(outline, entry)) + details(entry);
    return text;
}

std::string list_numa_mappings(const MemoryOutline& outline, std::string_view host) {
    const std::vector<Area>& areas = outline.layout.areas;
    std::string text;
    while (!host.empty()) {
        const std::string_view line = take_until(host, '\n');
        const u64 address = leading_number(line, 16);
        const auto area = std::ranges::upper_bound(areas, address, {}, &Area::end);
        if (area != areas.end() && area->start <= address) text.append(line) += '\n';
    }
    return text;
}

std::string roll_up_mappings(const MemoryOutline& outline, std::string_view host_rollup, std::string_view host_smaps) {
    const std::vector<Entry> entries = all_entries(outline, host_smaps);
    if (entries.empty()) return {};
    Counts totals;
    for (const Entry& entry : entries) {
        for (const auto& [name, count] : counts_of(entry)) totals[name] += count;
    }
    take_until(host_rollup, '\n');
    const Entry whole{{.device = no_device}, {entries.front().part.start, entries.back().part.end}};
    return heading(whole, "[rollup]") + with_lines_edited(host_rollup, [&](std::string_view line) {
               const std::string_view name = take_until(line, ':');
               return line.ends_with(" kB") ? count_line(name, line, totals[name]) : "";
           });
}

std::vector<MappedFile> list_mapped_files(const MemoryOutline& outline, std::string_view host_maps) {
    const auto name_for = [](u64 start, u64 end) { return fmt::format("{:x}-{:x}", start, end); };
    std::vector<MappedFile> files;
    for (const Entry& entry : guests_entries(outline, parse_host_mappings(host_maps))) {
        if (entry.host.device == no_device || name_of(outline, entry) == "[vdso]") continue;
        std::string_view bounds = entry.host.bounds;
        const u64 start = leading_number(take_until(bounds, '-'), 16);
        files.push_back({name_for(entry.part.start, entry.part.end), name_for(start, leading_number(bounds, 16))});
    }
    return files;
}

}  // namespace transom::os
