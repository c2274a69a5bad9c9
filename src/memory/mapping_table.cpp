#include "memory/mapping_table.h"

#include <bit>
#include <charconv>

#include "support/access/shared_exchange.h"
#include "support/output.h"
#include "support/system/file.h"

namespace transom::memory {
namespace {

// A negative size takes away.
void count(Usage& usage, Mapping mapping, u64 size) {
    if (mapping.present) usage.total += size;
    if (mapping.is_data()) usage.data += size;
    if (mapping.grows_down) usage.stack += size;
    if (mapping.executable() && !mapping.writable() && !mapping.grows_down) usage.code += size;
}

}  // namespace

Area MappingTable::find(u64 address) {
    trace("find", {address});
    const RangeMap::Range range = ranges_.find(address);
    return {range.start, range.end, std::bit_cast<Mapping>(range.value)};
}

void MappingTable::set(const Area& area) {
    backings_[area.mapping.backing].mapped_bytes += area.size();
    count(usage_, area.mapping, area.size());
    for_each(area.start, area.end, [&](const Area& old) {
        count(usage_, old.mapping, -old.size());
        if (host_splits_exchanges && old.mapping.shared != area.mapping.shared) shared_ranges.flip(old.start, old.end);
        const u64 index = old.mapping.backing;
        backings_[index].mapped_bytes -= old.size();
        if (index != 0 && backings_[index].mapped_bytes == 0) free_backings_.push_back(index);
    });
    const auto value = std::bit_cast<RangeMap::Value>(area.mapping);
    trace("set", {area.start, area.end, value});
    ranges_.set(area.start, area.end, value);
}

std::optional<u64> MappingTable::first_gap(u64 low, u64 high, u64 size) {
    trace("gap", {low, high, size});
    return ranges_.first_gap(low, high, size);
}

u64 MappingTable::add_backing(const Backing& backing) {
    if (free_backings_.empty()) {
        backings_.push_back({backing});
        return backings_.size() - 1;
    }
    const u64 index = free_backings_.back();
    free_backings_.pop_back();
    backings_[index] = {backing};
    return index;
}

Usage MappingTable::usage_between(u64 start, u64 end) {
    Usage usage;
    for_each(start, end, [&](const Area& area) { count(usage, area.mapping, area.size()); });
    return usage;
}

std::optional<std::vector<Area>> MappingTable::areas_of_other(u64 address, const RangeMap::Reader& read) {
    const auto ranges = RangeMap::ranges_of_other(address, read);
    if (!ranges) return std::nullopt;
    std::vector<Area> areas;
    for (const auto& [start, end, value] : *ranges) areas.push_back({start, end, std::bit_cast<Mapping>(value)});
    return areas;
}

void MappingTable::repair() {
    abandon(trace_);
    abandon(free_backings_);
    ranges_.repair();
    usage_ = usage_between(0, address_limit);
    for (CountedBacking& entry : backings_) entry.mapped_bytes = 0;
    for_each(0, address_limit, [&](const Area& area) { backings_[area.mapping.backing].mapped_bytes += area.size(); });
    for (u64 index = 1; index < backings_.size(); ++index) {
        if (backings_[index].mapped_bytes == 0) free_backings_.push_back(index);
    }
}

void MappingTable::trace(std::string_view operation, std::initializer_list<u64> operands) {
    if (trace_path_.empty()) return;
    trace_ += operation;
    for (const u64 operand : operands) {
        std::array<char, 17> text{' '};
        trace_.append(text.begin(), std::to_chars(text.begin() + 1, text.end(), operand, 16).ptr);
    }
    trace_ += '\n';
    constexpr size_t batch_size = 64 << 10;
    if (trace_.size() >= batch_size) flush_trace();
}

void MappingTable::flush_trace() {
    if (trace_.empty()) return;
    write_all(File::open(trace_path_, O_WRONLY | O_CREAT | O_APPEND).descriptor(), trace_);
    trace_.clear();
}

}  // namespace transom::memory
