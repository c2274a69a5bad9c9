// Where the code cache's memory comes from.
//
// Ordinarily it is one private mapping that is both writable and executable. Where the host refuses that, all but the
// counters is replaced by the executable one of two views of shared memory. A fork would share that too, so the child
// is given a copy.
#include <fmt/core.h>

#include <cerrno>

#include "engine/cache/code_cache.h"
#include "support/output.h"
#include "support/refusal.h"
#include "support/system/system_call.h"

namespace transom::engine {
namespace {

constexpr std::string_view purpose = "the code cache";

}  // namespace

bool CodeCache::map_memory(u64 size, u64 records_size) {
    memory_ = Pages(size, PROT_READ | PROT_WRITE, Pages::Placement::NearGuest);
    if (!memory_) give_up_for_lack_of(size, purpose);
    records_ = Pages(records_size);
    if (!records_) give_up_for_lack_of(records_size, purpose);
    return memory_.protect(0, size, PROT_READ | PROT_WRITE | PROT_EXEC);
}

void CodeCache::split_into_views() {
    TwinViews views = copy_of_code();
    if (views.error == ENOMEM) give_up_for_lack_of(counters_.start - memory_.data(), purpose);
    if (!views) {
        give_up(fmt::format("the host forbids making executable memory ({}); only --interpret can do without",
                            error_text(views.error)));
    }
    move_to(std::move(views));
}

TwinViews CodeCache::copy_of_code() const {
    TwinViews views(counters_.start - memory_.data(), Pages::Placement::Apart);
    if (!views) return views;
    const auto copy = [&](const void* start, u64 size) {
        std::memcpy(views.writable.data() + (static_cast<const u8*>(start) - memory_.data()), start, size);
    };
    copy(runtime(), geometry_.runtime_size);
    copy(tables_, sizeof tables_->miss_code);
    copy(tables_ + 1, (table_count_ - 1) * sizeof *tables_);
    copy(exit_stubs_.start, stub_of(exit_count_) - exit_stubs_.start);
    for (const Area& area : {indirect_entries_, tiers_[0].code, tiers_[1].code})
        copy(area.start, area.next - area.start);
    return views;
}

// The kernel brings the instruction cache up to date when it first maps a page for execution.
void CodeCache::move_to(TwinViews views) {
    const u64 size = views.executable.size();
    const i64 result =
        system_call(SYS_mremap, views.executable.release(), size, size, MREMAP_MAYMOVE | MREMAP_FIXED, memory_.data());
    if (is_error(result)) give_up("the limit on mappings (vm.max_map_count) leaves no room for the code cache");
    writable_view_ = std::move(views.writable);
    distance_to_writable_ = writable_view_.start() - memory_.start();
}

bool CodeCache::begin_fork() {
    if (!has_two_views()) return true;
    if (TwinViews views = copy_of_code()) childs_views_ = std::move(views);
    return static_cast<bool>(childs_views_);
}

void CodeCache::end_fork(bool is_child) {
    TwinViews views = std::exchange(childs_views_, {});
    if (is_child && has_two_views()) move_to(std::move(views));
}

}  // namespace transom::engine
