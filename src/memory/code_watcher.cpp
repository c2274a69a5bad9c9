#include "memory/code_watcher.h"

#include <cstring>
#include <ctime>
#include <utility>

#include "support/access/guarded_access.h"
#include "support/bits.h"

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
        compare(page, Lines::all());
    } else if (mapping.writable() || !close(page)) {
        take_copy(page);
    }
    return CodePage::Kind::Watched;
}

void CodeWatcher::note_code(u64 address, u64 size) {
    if (model_ == CodeModel::Coherent) return;
    const u64 offset = address % guest_page_size;
    const auto found = pages_.find(address - offset);
    if (found == pages_.end()) return;
    const u64 end = align_up(std::min(offset + size, guest_page_size), code_line_size);
    Lines& code = found->second.code;
    code = code | (Lines::below(end / code_line_size) - Lines::below(offset / code_line_size));
}

void CodeWatcher::synchronize() {
    std::erase_if(copied_pages_, [&](Page* page) {
        // Closing comes first, so that no store slips in after the last comparison.
        if (++page->quiet_fences == quiet_fences_before_closing) close(*page);
        compare(*page, page->code);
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

void CodeWatcher::compare(Page& page, Lines lines) {
    while (!lines.empty()) {
        const u8 first = *lines;
        const Lines later_gaps = Lines::all() - Lines::below(first) - lines;
        const unsigned end = later_gaps.empty() ? Lines::capacity : *later_gaps;
        compare_run(page, first, end - first);
        lines = lines - Lines::below(end);
    }
}

// Brings the copy up to date, and notes the changes to code.
void CodeWatcher::compare_run(Page& page, unsigned first_line, unsigned count) {
    Copy& copy = *page.copy;
    Words current;
    const auto is_same = [&](unsigned line, unsigned lines) {
        const size_t word = line * words_per_line;
        return std::memcmp(&current[word], &copy.words[word], lines * code_line_size) == 0;
    };
    const auto* const memory = reinterpret_cast<const void*>(page.address + first_line * code_line_size);
    // A file may have shrunk under its mapping.
    if (!try_copy(&current[first_line * words_per_line], memory, count * code_line_size)) current = {};
    if (is_same(first_line, count)) return;
    for (const u8 line : Lines::run(first_line, count)) {
        if (is_same(line, 1)) continue;
        const bool is_code = page.code.contains(line);
        if (is_code) copy.changed_lines.add(line);
        for (size_t word = line * words_per_line; word < (line + 1) * words_per_line; word++) {
            if (std::exchange(copy.words[word], current[word]) != current[word] && is_code) copy.changed[word] = true;
        }
    }
}

void CodeWatcher::report_changes(Page& page) {
    Copy& copy = *page.copy;
    if (copy.changed_lines.empty()) return;
    size_t word = 0;
    for (const u8 line : copy.changed_lines) {
        for (word = std::max(word, line * words_per_line); word < (line + 1) * words_per_line; word++) {
            const size_t first = word;
            while (word < words_per_page && copy.changed[word]) word++;
            if (word != first) report(page.address + first * sizeof(Word), page.address + word * sizeof(Word));
        }
    }
    copy.changed.reset();
    copy.changed_lines = {};
    page.quiet_fences = 0;
}

void CodeWatcher::report(u64 start, u64 end) {
    if (observer_ != nullptr) observer_->code_changed(start, end);
}

}  // namespace transom::memory
