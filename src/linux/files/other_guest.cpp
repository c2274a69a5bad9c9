#include "linux/files/other_guest.h"

#include <sys/auxv.h>
#include <sys/uio.h>

#include <chrono>

#include "linux/files/proc_text.h"
#include "memory/foreign_writes.h"
#include "support/bits.h"
#include "support/hash.h"
#include "support/system/system_call.h"
#include "support/system/task_status.h"

namespace transom::os {
namespace {

using memory::ForeignWrites;

constinit OtherGuest::Card own_card;
constinit memory::AddressSpace* own_memory = nullptr;

u64 distance_to_card() { return to_register(&own_card) - getauxval(AT_PHDR); }

// Another build of the translator is all but sure to have another.
u64 stamp() {
    return hash_numbers({distance_to_card(), to_register(&stamp) - getauxval(AT_PHDR), sizeof(memory::AddressSpace)});
}

u64 program_headers_of(const File& folder) {
    const std::string bytes = File::open("auxv", O_RDONLY, folder.descriptor()).read_all();
    for (size_t at = 0; at + sizeof(AuxiliaryEntry) <= bytes.size(); at += sizeof(AuxiliaryEntry)) {
        const auto entry = read_unaligned<AuxiliaryEntry>(&bytes[at]);
        if (entry.type == AT_PHDR) return entry.value;
    }
    return 0;
}

}  // namespace

void introduce_to_others(const Program& program, memory::AddressSpace& memory) {
    own_memory = &memory;
    const auto [table, heap_start, heap_end] = memory.addresses_for_others();
    own_card.token = hash_numbers({getauxval(AT_RANDOM), table});
    own_card.table = table;
    own_card.heap_start = heap_start;
    own_card.heap_end = heap_end;
    own_card.foreign_writes = to_register(&memory::foreign_writes);
    own_card.landmarks = landmarks_of(program, memory);
    own_card.auxiliary_size = program.auxiliary_bytes().copy(own_card.auxiliary.data(), own_card.auxiliary.size());
    own_card.stamp = stamp();
    keep_stores_in_order();
    own_card.own_address = to_register(&own_card);
}

std::optional<OtherGuest> OtherGuest::at(const std::string& folder, int access, int start) {
    File process = File::open(folder + '.', O_PATH, start);
    if (!process) return std::nullopt;
    const u64 address = program_headers_of(process) + distance_to_card();
    File memory = File::open("mem", access, process.descriptor());
    Card card;
    if (!memory.read_at(address, &card, sizeof card) || card.own_address != address || card.stamp != stamp())
        return std::nullopt;
    return OtherGuest(std::move(process), std::move(memory), card);
}

std::string OtherGuest::auxiliary_bytes() const {
    return {card_.auxiliary.data(), std::min<size_t>(card_.auxiliary_size, card_.auxiliary.size())};
}

// A fork has the same card, but not what has been stored since.
bool OtherGuest::has_our_memory() const {
    const u64 fresh = hash_numbers({to_register(system_call(SYS_gettid)),
                                    to_register(std::chrono::steady_clock::now().time_since_epoch().count())});
    u64 found = 0;
    return memory_.read_at(to_register(&fresh), &found, sizeof found) && found == fresh;
}

std::optional<MemoryOutline> OtherGuest::outline() const {
    if (has_our_memory()) return outline_of(*own_memory, own_card.landmarks);
    const auto read = [&](u64 address, void* into, size_t size) { return memory_.read_at(address, into, size); };
    auto areas = memory::MappingTable::areas_of_other(card_.table, read);
    MemoryOutline outline{.landmarks = card_.landmarks};
    if (!areas || !read(card_.heap_start, &outline.layout.heap_start, sizeof(u64)) ||
        !read(card_.heap_end, &outline.layout.heap_end, sizeof(u64))) {
        return std::nullopt;
    }
    outline.layout.areas = std::move(*areas);
    return outline;
}

void OtherGuest::post_write(u64 start, u64 end) const {
    const auto set = [&](u64 offset) {
        constexpr u8 yes = 1;
        system_call(SYS_pwrite64, memory_.descriptor(), &yes, sizeof yes, card_.foreign_writes + offset);
    };
    start = align_down(start, memory::guest_page_size);
    end = std::min(end, start + ForeignWrites::page_count * memory::guest_page_size);
    for (u64 page = start; page < end; page += memory::guest_page_size)
        set(offsetof(ForeignWrites, is_written) + ForeignWrites::place_of(page));
    set(offsetof(ForeignWrites, has_news));
}

bool OtherGuest::has_unread_news() const {
    u8 has_news = 0;
    return memory_.read_at(card_.foreign_writes + offsetof(ForeignWrites, has_news), &has_news, 1) && has_news != 0;
}

// The folder may belong to another PID namespace, whose numbers mean other processes here.
bool OtherGuest::is_known_here_as(int thread) const {
    u64 token = 0;
    const iovec here{&token, sizeof token};
    const iovec there{reinterpret_cast<void*>(card_.own_address + offsetof(Card, token)), sizeof token};
    return system_call(SYS_process_vm_readv, thread, &here, 1, &there, 1, 0) > 0 && token == card_.token;
}

std::vector<int> OtherGuest::running_threads() const {
    File tasks = File::open("task", O_RDONLY | O_DIRECTORY, folder_.descriptor());
    // Then the folder is a thread's.
    if (!tasks) tasks = File::open("..", O_RDONLY | O_DIRECTORY, folder_.descriptor());
    std::vector<int> threads;
    for (const std::string& name : names_in(tasks)) {
        const auto thread = static_cast<int>(leading_number(name));
        const std::string stat = thread != 0 ? File::open(name + "/stat", O_RDONLY, tasks.descriptor()).read_all() : "";
        if (has_state_among(stat, "R") && is_known_here_as(thread)) threads.push_back(thread);
    }
    return threads;
}

}  // namespace transom::os
