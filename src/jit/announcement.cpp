#include "jit/announcement.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "transom/jit.h"

namespace transom::jit {

// gdb reads this whenever the function below is called, and when it attaches.
struct DebuggersList {
    enum class Change : u32 { None, Added, Removed };

    u32 version = 1;
    Change change = Change::None;
    Announcement::Entry* changed = nullptr;
    Announcement::Entry* first = nullptr;
};

extern "C" {
// Weak, since another compiler in the same program may define them too.
[[gnu::weak]] DebuggersList __jit_debug_descriptor;
[[gnu::weak, gnu::noinline]] void __jit_debug_register_code() { asm volatile("" : : : "memory"); }

// libgcc's, for a whole .eh_frame.
void __register_frame(void* table);
void __deregister_frame(void* table);
}

namespace {

std::mutex list_mutex;

void tell_debugger(DebuggersList::Change change, Announcement::Entry& entry) {
    __jit_debug_descriptor.change = change;
    __jit_debug_descriptor.changed = &entry;
    __jit_debug_register_code();
}

}  // namespace

Announcement::Announcement(SymbolFile file)
    : file_(std::move(file)), entry_{nullptr, nullptr, file_.bytes.data(), file_.bytes.size()} {
    __register_frame(unwind_table());
    const std::scoped_lock lock(list_mutex);
    entry_.next = std::exchange(__jit_debug_descriptor.first, &entry_);
    if (entry_.next) entry_.next->previous = &entry_;
    tell_debugger(DebuggersList::Change::Added, entry_);
}

Announcement::~Announcement() {
    __deregister_frame(unwind_table());
    const std::scoped_lock lock(list_mutex);
    (entry_.previous ? entry_.previous->next : __jit_debug_descriptor.first) = entry_.next;
    if (entry_.next) entry_.next->previous = entry_.previous;
    tell_debugger(DebuggersList::Change::Removed, entry_);
}

void add_to_perf_map(u64 code, std::span<const Symbol> symbols) {
    std::string lines;
    for (const Symbol& symbol : symbols) {
        std::string name(symbol.name);
        std::ranges::replace(name, '\n', ' ');
        lines += fmt::format("{:x} {:x} {}\n", code + symbol.start, symbol.size, name);
    }
    const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    // One write, so that the lines of two threads cannot mix. Only a full disk cuts it short.
    const ssize_t written = file < 0 ? -1 : write(file, lines.data(), lines.size());
    const int error = written < 0 ? errno : ENOSPC;
    if (file >= 0) close(file);
    if (written != std::ssize(lines)) throw Error(fmt::format("cannot write {}: {}", path, std::strerror(error)));
}

}  // namespace transom::jit
