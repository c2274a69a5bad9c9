#include "support/system/page_map.h"

#include "support/bits.h"
#include "support/system/pages.h"

namespace transom {
namespace {

constexpr u64 present = u64{1} << 63;
constexpr u64 swapped = u64{1} << 62;
constexpr u64 of_file = u64{1} << 61;

}  // namespace

bool PageMap::may_be_private(u64 address) {
    const u64 page = address / host_page_size();
    const u64 batch = page / entries_.size();
    if (std::exchange(batch_, batch) != batch) {
        entries_.fill(present);
        file_.read_at(batch * sizeof entries_, &entries_, sizeof entries_);
    }
    const u64 entry = entries_[page % entries_.size()];
    return (entry & (present | swapped)) && !(entry & of_file);
}

bool PageMap::may_any_be_private(u64 start, u64 end) {
    for (u64 page = align_down(start, host_page_size()); page < end; page += host_page_size()) {
        if (may_be_private(page)) return true;
    }
    return false;
}

}  // namespace transom
