#include "linux/report/core_contents.h"

#include <elf.h>

#include "linux/abi/guest_access.h"
#include "memory/code_source.h"
#include "support/system/file.h"
#include "support/system/page_map.h"

namespace transom::os {
namespace {

// The bits of /proc/PID/coredump_filter.
constexpr u64 anonymous_private = 1 << 0;
constexpr u64 anonymous_shared = 1 << 1;
constexpr u64 file_private = 1 << 2;
constexpr u64 file_shared = 1 << 3;
constexpr u64 elf_headers = 1 << 4;
constexpr u64 huge_private = 1 << 5;
constexpr u64 huge_shared = 1 << 6;

u64 read_filter() {
    const std::string text = File::open("/proc/self/coredump_filter").read_all();
    return text.empty() ? anonymous_private | anonymous_shared | elf_headers | huge_private : leading_number(text, 16);
}

bool has_flag(const HostMapping& host, std::string_view flag) {
    const size_t flags = host.details.find("VmFlags:");
    return flags != std::string_view::npos && host.details.find(flag, flags) != std::string_view::npos;
}

bool is_changed_copy_of_file(const memory::Area& area) {
    return area.mapping.is_loaded_code || PageMap().may_any_be_private(area.start, area.end);
}

bool starts_with_elf_header(const memory::Area& area) {
    const auto magic = read_guest<std::array<char, SELFMAG>>(area.start);
    return magic && std::string_view(magic->data(), magic->size()) == ELFMAG;
}

u64 dumped_size(const memory::Area& area, const HostMapping& host, u64 filter) {
    const memory::Mapping mapping = area.mapping;
    const auto all_if = [&](u64 kind) { return filter & kind ? area.size() : 0; };
    // The kernel itself marks some memory, such as that of devices and memfd_secret.
    const bool is_withheld = mapping.omitted_from_core || has_flag(host, " dd") || has_flag(host, " io");
    if (is_withheld || !(mapping.protection & PROT_READ)) return 0;
    if (has_flag(host, " ht")) return all_if(mapping.shared ? huge_shared : huge_private);
    // Memory that is shared with no file has a deleted one behind it.
    const bool has_name = mapping.backing && !host.name.ends_with(" (deleted)");
    if (mapping.shared) return all_if(has_name ? file_shared : anonymous_shared);
    if (!mapping.backing) return all_if(anonymous_private);
    if ((filter & file_private) || ((filter & anonymous_private) && is_changed_copy_of_file(area))) return area.size();
    // The first page tells a debugger which file it is.
    return (filter & elf_headers) && starts_with_elf_header(area) ? memory::guest_page_size : 0;
}

}  // namespace

std::vector<CoreSegment> choose_core_segments(std::span<const memory::Area> areas, std::span<const HostMapping> host,
                                              u64 vdso) {
    const u64 filter = read_filter();
    std::vector<CoreSegment> segments;
    for (const memory::Area& area : areas) {
        // The kernel may keep apart what the guest's table has joined.
        for (u64 start = area.start; start < area.end; start = segments.back().area.end) {
            const auto found = std::ranges::upper_bound(host, start, {}, &HostMapping::end);
            const bool is_known = found != host.end() && found->start <= start;
            const memory::Area part{start, is_known ? std::min(area.end, found->end) : area.end, area.mapping};
            const bool is_vdso = vdso - area.start < area.size();
            segments.push_back(
                {part, is_vdso ? part.size() : dumped_size(part, is_known ? *found : HostMapping(), filter)});
        }
    }
    return segments;
}

}  // namespace transom::os
