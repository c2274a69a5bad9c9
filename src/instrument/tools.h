// The tools of a process, and which of them is running. All of this needs the lock.
#pragma once

#include <deque>

#include "instrument/output_file.h"
#include "transom/tool.h"

namespace transom::instrument {

class Tools {
public:
    struct Entry {
        std::unique_ptr<tool::Tool> tool;
        OutputFile output;
        bool is_instrumenting = true;
    };

    // False if the executable has no tool for these options.
    bool add(std::string_view options);
    bool are_several() const { return entries_.size() > 1; }
    size_t size() const { return entries_.size(); }

    // The one whose code was called last. With a single tool, this needs no lock.
    Entry& active() { return entries_[active_]; }
    u8 active_number() const { return active_; }
    void activate(u8 number) { active_ = number; }
    template <typename Visit>
    void for_each(Visit visit) {
        for (size_t number = 0; number < entries_.size(); ++number) {
            activate(number);
            visit(active());
        }
    }

    // A thread has one buffer and one pointer for all tools, so these end the process if a second tool wants either.
    void claim_buffers();
    void start_thread(tool::Context& thread);
    void deliver_buffer(tool::Thread& thread, std::span<const u64> words);

private:
    std::deque<Entry> entries_;
    u8 active_ = 0;
    std::optional<u8> appender_;
};

}  // namespace transom::instrument
