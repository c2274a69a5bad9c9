#include "engine/translate/translation.h"

#include "support/bits.h"

namespace transom::engine {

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

u64 code_start(Tier tier, u64 free, const codegen::Geometry& geometry) {
    constexpr u64 hot_alignment = 32;
    return tier == Tier::Hot ? align_up(free + geometry.indirect_entry_size, hot_alignment)
                             : align_up(free, geometry.code_alignment);
}

}  // namespace transom::engine
