#include "linux/abi/structures.h"

#include <algorithm>
#include <cstring>

#include "support/bits.h"

namespace transom::os {

u64 Field::read(const u8* structure, size_t index) const {
    const u8* const bytes = structure + offset + index * size;
    switch (size) {
        case 1: return is_signed ? read_unaligned<i8>(bytes) : *bytes;
        case 2: return is_signed ? read_unaligned<i16>(bytes) : read_unaligned<u16>(bytes);
        case 4: return is_signed ? i64{read_unaligned<i32>(bytes)} : i64{read_unaligned<u32>(bytes)};
        case 8: return read_unaligned<u64>(bytes);
        default: return 0;
    }
}

void Field::write(u8* structure, u64 value, size_t index) const {
    u8* const bytes = structure + offset + index * size;
    switch (size) {
        case 1: return write_unaligned<u8>(bytes, value);
        case 2: return write_unaligned<u16>(bytes, value);
        case 4: return write_unaligned<u32>(bytes, value);
        case 8: return write_unaligned<u64>(bytes, value);
        default: return;
    }
}

void convert_structure(const Layout& from, const u8* source, const Layout& to, u8* target) {
    std::memset(target, 0, to.size);
    for (size_t field = 0; field < to.fields.size(); ++field) {
        const size_t count = std::min(from.fields[field].count, to.fields[field].count);
        for (size_t i = 0; i < count; ++i) to.fields[field].write(target, from.fields[field].read(source, i), i);
    }
}

}  // namespace transom::os
