#include "memory/code_watcher.h"

#include <ctime>
#include <utility>

#include "support/access/guarded_access.h"

namespace transom::memory {
namespace {

// Closing a page and taking a fault on it cost about as much as this many comparisons.
constexpr u32 quiet_fences_before_closing = 128;

// From this fault on, a coherent guest's page stays open for a time that doubles with each further one.
constexpr u8 faults_before_staying_open = 3;
constexpr u8 most_counted_faults = 24;
constexpr u64 open_nanoseconds = 100'000;

u64 now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * u64{1'000'000'000} + time.tv_nsec;
}

}  // namespace

CodePage::Kind CodeWatcher::watch(u64 address, Mapping mapping) {
    if (!mapping.once_writable && !mapping.aliased) return CodePage::Kind::Watched;
    if (model_ == CodeModel::Coherent && mapping.aliased) return CodePage::Kind::Volatile;

    Page& page = pages_[address];
    page.address = address;
    if (page.closed) return CodePage::Kind::Watched;
    if (model_ == CodeModel::Coherent) {
        const bool busy = mapping.writable() && page.open_until != 0 && now() < page.open_until;
        return !busy && close(page) ? CodePage::Kind::Watched : CodePage::Kind::Volatile;
    }
    if (page.copy) {
        // The new translation will see today's bytes, which must count as changed even if they are changed back.
        compare(page);
    } else if (mapping.writable() || !close(page)) {
        take_copy(page);
    }
    return CodePage::Kind::Watched;
}

void CodeWatcher::synchronize() {
    std::erase_if(copied_pages_, [&](Page* page) {
        // Closing comes first, so that no store slips in after the last comparison.
        if (++page->quiet_fences == quiet_fences_before_closing) close(*page);
        compare(*page);
        report_changes(*page);
        if (page->closed) page->copy.reset();
        return page->closed;
    });
}

bool CodeWatcher::admit_store(u64 address) {
    const auto found = pages_.find(address);
    if (found == pages_.end() || !found->second.closed) return allow_stores(address, true);
    Page& page = found->second;
    page.faults = std::min<u8>(page.faults + 1, most_counted_faults);
    if (!open(page)) return false;
    if (model_ == CodeModel::Coherent && page.faults >= faults_before_staying_open) {
        page.open_until = now() + (open_nanoseconds << page.faults);
    }
    return true;
}

bool CodeWatcher::open_all(const Area& area) {
    bool opened = false;
    for (auto page = pages_.lower_bound(area.start); page != pages_.end() && page->first < area.end; ++page) {
        if (page->second.closed) opened |= open(page->second);
    }
    return opened;
}

void CodeWatcher::forget(const Area& area) {
    if (!area.mapping.executable()) return;
    const auto first = pages_.lower_bound(area.start);
    const auto last = pages_.lower_bound(area.end);
    if (first != last) {
        std::erase_if(copied_pages_, [&](Page* page) { return page->address - area.start < area.size(); });
        pages_.erase(first, last);
    }
    report(area.start, area.end);
}

void CodeWatcher::repair() {
    abandon(pages_);
    abandon(copied_pages_);
    if (observer_ != nullptr) observer_->repair();
}

bool CodeWatcher::close(Page& page) {
    page.closed = !table_.find(page.address).mapping.aliased && allow_stores(page.address, false);
    return page.closed;
}

bool CodeWatcher::open(Page& page) {
    if (model_ == CodeModel::Coherent) {
        report(page.address, page.address + guest_page_size);
    } else {
        take_copy(page);
    }
    page.closed = false;
    return allow_stores(page.address, true);
}

bool CodeWatcher::allow_stores(u64 address, bool allowed) {
    const Mapping mapping = table_.find(address).mapping;
    const int protection = mapping.host_protection() & ~(allowed ? 0 : PROT_WRITE);
    return !mapping.writable() || host_.protect_code(address, protection);
}

void CodeWatcher::take_copy(Page& page) {
    page.copy = std::make_unique<Copy>();
    page.quiet_fences = 0;
    copied_pages_.push_back(&page);
    if (!try_copy(&page.copy->words, reinterpret_cast<void*>(page.address), guest_page_size)) page.copy->words = {};
}

void CodeWatcher::compare(Page& page) {
    Copy& copy = *page.copy;
    Words current;
    // A file may have shrunk under its mapping.
    if (!try_copy(&current, reinterpret_cast<void*>(page.address), guest_page_size)) current = {};
    const auto is_same = [&](size_t first, size_t count) {
        return std::equal(current.data() + first, current.data() + first + count, copy.words.data() + first);
    };
    constexpr size_t stride = 16;
    // Mostly one place has changed at most, which halving finds in few comparisons.
    for (size_t first = 0; !is_same(first, words_per_page - first); first += stride) {
        for (size_t reach = is_same(first, stride) ? words_per_page / 2 : 0; reach >= stride; reach /= 2) {
            if (first + reach < words_per_page && is_same(first, reach)) first += reach;
        }
        for (size_t word = first; word < first + stride; word++) {
            if (std::exchange(copy.words[word], current[word]) != current[word]) copy.changed[word] = true;
        }
        copy.first_changed = std::min(copy.first_changed, first);
        copy.end_of_changed = std::max(copy.end_of_changed, first + stride);
    }
}

void CodeWatcher::report_changes(Page& page) {
    Copy& copy = *page.copy;
    if (copy.end_of_changed == 0) return;
    for (size_t word = copy.first_changed; word < copy.end_of_changed; word++) {
        const size_t first = word;
        while (word < words_per_page && copy.changed[word]) word++;
        if (word != first) report(page.address + first * sizeof(Word), page.address + word * sizeof(Word));
    }
    copy.changed.reset();
    copy.first_changed = words_per_page;
    copy.end_of_changed = 0;
    page.quiet_fences = 0;
}

void CodeWatcher::report(u64 start, u64 end) {
    if (observer_ != nullptr) observer_->code_changed(start, end);
}

}  // namespace transom::memory
