// Notices when translated code changes without any change of mapping. Only pages that were once writable, or are
// aliased, can do that. Each is either closed, so that the first store faults, or open.
//
// A guest with instruction fences starts with open pages. They have a copy, and a fence reports the bytes that differ
// from it. It compares only the lines that have been read as code, which in the pages of a guest's own compiler are a
// minority. Pages that stay the same for long are closed, so a fence costs only as much as was recently written.
//
// A coherent guest starts with closed pages, and a store discards the page's translations. While stores keep coming the
// page stays open, and its translations check their own bytes.
#pragma once

#include <bitset>
#include <map>
#include <memory>
#include <vector>

#include "memory/code_source.h"
#include "memory/host_memory.h"
#include "memory/mapping_table.h"
#include "support/bit_set.h"

namespace transom::memory {

class CodeWatcher {
public:
    CodeWatcher(CodeModel model, MappingTable& table, HostMemory& host) : model_(model), table_(table), host_(host) {}
    void set_observer(CodeObserver* observer) { observer_ = observer; }
    bool ask_to_vacate(const Area& area) { return observer_ && observer_->vacate(area.start, area.end); }

    CodePage::Kind watch(u64 address, Mapping mapping);
    void note_code(u64 address, u64 size);
    void synchronize();
    bool is_watching(const Area& area) const { return pages_.lower_bound(area.start) != pages_.lower_bound(area.end); }

    // A guest store to a writable mapping has faulted. Returns whether the page is open now.
    bool admit_store(u64 address);
    // Opens the area's closed pages. Returns whether there were any.
    bool open_all(const Area& area);
    // Discards the translations of an executable area and stops watching it.
    void forget(const Area& area);
    // Forgets all code without opening any page. Call if a task was killed with the memory's lock held.
    void repair();

private:
    using Word = u32;
    static constexpr size_t words_per_page = guest_page_size / sizeof(Word);
    static constexpr size_t words_per_line = code_line_size / sizeof(Word);
    using Words = std::array<Word, words_per_page>;
    using Lines = BitSet<u64>;
    static_assert(Lines::capacity * code_line_size == guest_page_size);

    struct Copy {
        Words words{};
        std::bitset<words_per_page> changed;  // Since the last fence.
        Lines changed_lines;
    };

    struct Page {
        u64 address = 0;
        Lines code;
        bool closed = false;
        u8 faults = 0;
        u32 quiet_fences = 0;
        u64 open_until = 0;  // In nanoseconds of the monotonic clock.
        std::unique_ptr<Copy> copy;
    };

    bool close(Page& page);
    bool open(Page& page);
    bool allow_stores(u64 address, bool allowed);
    void take_copy(Page& page);
    static void compare(Page& page, Lines lines);
    static void compare_run(Page& page, unsigned first_line, unsigned count);
    void report_changes(Page& page);
    void report(u64 start, u64 end);

    CodeModel model_;
    MappingTable& table_;
    HostMemory& host_;
    CodeObserver* observer_ = nullptr;
    std::map<u64, Page> pages_;
    std::vector<Page*> copied_pages_;
};

}  // namespace transom::memory
