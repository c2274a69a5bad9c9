// A guest in another process. Each translator keeps a card at a fixed distance from its program headers, and the card
// leads to all that others need. They read it through /proc/PID/mem, so the owner does nothing and may be stopped.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linux/files/mapping_lists.h"
#include "linux/files/program.h"

namespace transom::os {

// Fills in this process's card. Call again whenever the program's description changes.
void introduce_to_others(const Program& program, memory::AddressSpace& memory);

class OtherGuest {
public:
    // Takes the process's folder in /proc, with a final slash. Gives nothing unless this same translator runs a guest
    // there, and the caller may read its memory.
    static std::optional<OtherGuest> at(const std::string& folder, int access = O_RDONLY, int start = AT_FDCWD);

    std::string auxiliary_bytes() const;
    std::optional<MemoryOutline> outline() const;

    // These need write access. The first is for writing where the translator has closed a page.
    int memory_descriptor() const { return memory_.descriptor(); }
    void post_write(u64 start, u64 end) const;
    bool has_unread_news() const;
    // Those that may be in guest code just now.
    std::vector<int> running_threads() const;

    struct Card {
        u64 own_address = 0;
        u64 stamp = 0;
        u64 token = 0;  // Random, to tell one translator from another.
        u64 table = 0;
        u64 heap_start = 0;
        u64 heap_end = 0;
        u64 foreign_writes = 0;
        Landmarks landmarks;
        u64 auxiliary_size = 0;
        std::array<char, Program::most_auxiliary_entries * sizeof(AuxiliaryEntry)> auxiliary{};
    };

private:
    OtherGuest(File folder, File memory, const Card& card)
        : folder_(std::move(folder)), memory_(std::move(memory)), card_(card) {}

    bool has_our_memory() const;
    bool is_known_here_as(int thread) const;

    File folder_;
    File memory_;
    Card card_;
};

}  // namespace transom::os
