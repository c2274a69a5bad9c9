#include "engine/translate/translation.h"

#include "support/bits.h"

namespace transom::engine {
namespace {

constexpr u64 part_alignment = 4;

template <typename Parts, typename Visitor>
void for_each_part(Parts& parts, Visitor visit) {
    size_t index = 0;
    const auto visit_all = [&](auto&... each) { (visit(index++, each), ...); };
    visit_all(parts.spans, parts.entries, parts.exits, parts.branches, parts.side_table, parts.relocations, parts.code);
}

}  // namespace

void Translation::assemble(Translation header, const Parts& parts, std::vector<u8>& bytes) {
    for_each_part(parts, [&](size_t index, auto part) { header.part_sizes[index] = part.size_bytes(); });
    size_t next = bytes.size();
    bytes.resize(next + header.size());
    write_unaligned(&bytes[next], header);
    next += sizeof header;
    for_each_part(parts, [&](size_t, auto part) {
        if (!part.empty()) std::memcpy(&bytes[next], part.data(), part.size_bytes());
        next += align_up(part.size_bytes(), part_alignment);
    });
}

Translation::Parts Translation::parts() const {
    Parts parts;
    const auto* next = reinterpret_cast<const u8*>(this + 1);
    for_each_part(parts, [&]<typename T>(size_t index, std::span<T>& part) {
        part = {reinterpret_cast<T*>(next), part_sizes[index] / sizeof(T)};
        next += align_up(part_sizes[index], part_alignment);
    });
    return parts;
}

u64 Translation::size(size_t parts) const {
    u64 total = sizeof *this;
    for (size_t i = 0; i < parts; ++i) total += align_up(part_sizes[i], part_alignment);
    return align_up(total, alignof(Translation));
}

u64 code_start(Tier tier, u64 free, const codegen::Geometry& geometry) {
    constexpr u64 hot_alignment = 32;
    return tier == Tier::Hot ? align_up(free + geometry.indirect_entry_size, hot_alignment)
                             : align_up(free, geometry.code_alignment);
}

}  // namespace transom::engine
