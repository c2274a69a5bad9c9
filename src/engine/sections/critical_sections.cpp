#include "engine/sections/critical_sections.h"

#include <mutex>

#include "support/access/guarded_access.h"

namespace transom::engine {
namespace {

// In `struct rseq`, which is the same in every ABI.
constexpr u64 processor_offset = 4, pointer_offset = 8, concurrency_id_offset = 24;

struct Descriptor {
    u32 version;
    u32 flags;
    u64 start;
    u64 size;
    u64 abort;
};

template <typename T>
std::optional<T> read(u64 address) {
    T value;
    return try_copy(&value, reinterpret_cast<const void*>(address), sizeof value) ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<CriticalSection> CriticalSection::described_at(u64 descriptor) {
    const std::optional<Descriptor> given = read<Descriptor>(descriptor);
    if (!given || given->version != 0) return std::nullopt;
    const CriticalSection section{descriptor, given->start, given->start + given->size, given->abort};
    if (section.end <= section.start || section.covers(section.abort)) return std::nullopt;
    return section;
}

u64 RseqArea::address_of_pointer() const { return address + pointer_offset; }
u64 RseqArea::pointer() const { return address != 0 ? read<u64>(address_of_pointer()).value_or(0) : 0; }

// If the area is gone, the host's kernel ends the process.
void RseqArea::set_pointer(u64 descriptor) const {
    std::ignore = try_copy(reinterpret_cast<void*>(address_of_pointer()), &descriptor, sizeof descriptor);
}

bool RseqArea::has_signed(const CriticalSection& section) const {
    return read<u32>(section.abort - sizeof signature) == signature;
}

const CriticalSection* KnownSections::at(u64 pc) const {
    const auto next = by_end_.upper_bound(pc);
    return next != by_end_.end() && next->second.covers(pc) ? &next->second : nullptr;
}

u64 KnownSections::distance_from(u64 pc) const {
    const auto section = by_end_.upper_bound(pc);
    const auto suspect = suspects_.lower_bound(pc);
    return std::min(section != by_end_.end() ? std::max(section->second.start, pc) - pc : ~u64{0},
                    suspect != suspects_.end() ? suspect->first - pc : ~u64{0});
}

bool KnownSections::add(const CriticalSection& section) {
    const auto next = by_end_.upper_bound(section.start);
    if (next != by_end_.end() && next->second.start < section.end) return false;
    by_end_[section.end] = section;
    return true;
}

void KnownSections::judge(u64 pc, bool sets_pointer) {
    bool& has_set_pointer = suspects_[pc];
    has_set_pointer |= sets_pointer;
    if (has_set_pointer) return;
    suspects_.erase(pc);
    harmless_.insert(pc);
}

void KnownSections::forget_stores(u64 start, u64 end) {
    suspects_.erase(suspects_.lower_bound(start), suspects_.lower_bound(end));
    harmless_.erase(harmless_.lower_bound(start), harmless_.lower_bound(end));
}

Turns::Turn::Turn(Turns& turns, RseqArea area) {
    const auto place_in = [&](Places& places, u64 offset) {
        return &places[read<u32>(area.address + offset).value_or(0) % places.size()];
    };
    ticket_.places = {place_in(turns.processors_, processor_offset),
                      place_in(turns.concurrency_ids_, concurrency_id_offset)};
    for (size_t i = 0; i < ticket_.places.size(); ++i) {
        ticket_.places[i]->mutex.lock();
        ticket_.numbers[i] = ++ticket_.places[i]->turns_taken;
    }
}

Turns::Turn::~Turn() {
    for (Place* const place : ticket_.places) place->mutex.unlock();
}

bool Turns::Turn::follows(const Ticket& last) const {
    return ticket_.places == last.places && ticket_.numbers == std::array{last.numbers[0] + 1, last.numbers[1] + 1};
}

void Turns::interrupt_all() {
    for (Place& place : processors_) {
        const std::lock_guard lock(place.mutex);
        ++place.turns_taken;
    }
}

void Turns::recover_locks() {
    for (Places* const places : {&processors_, &concurrency_ids_}) {
        for (Place& place : *places) const std::lock_guard visit(place.mutex);
    }
}

}  // namespace transom::engine
