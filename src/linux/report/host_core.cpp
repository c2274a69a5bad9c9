// Only a dump by the kernel sets WCOREDUMP, but it need not get further than creating its file. So the process dies in
// a scratch folder, with no right to write a byte, and leaves a child to remove that folder.
#include "linux/report/host_core.h"

#include <dirent.h>
#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <span>

#include "linux/abi/signal_types.h"
#include "linux/files/proc_text.h"
#include "support/hash.h"
#include "support/system/file.h"
#include "support/system/pages.h"
#include "support/system/signal_mask.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

bool set_limit(int resource, u64 value) {
    const rlimit limit{value, value};
    return system_call(SYS_prlimit64, 0, resource, &limit, nullptr) == 0;
}

// Anywhere else, or in the hands of a program, the kernel's file would be out of reach.
bool kernel_dumps_to_current_folder() {
    const std::string pattern = File::open("/proc/sys/kernel/core_pattern").read_all();
    return !pattern.empty() && !pattern.starts_with('|') && !pattern.starts_with('@') &&
           pattern.find('/') == std::string::npos;
}

// Whoever learns of the death expects the process's locks, ports and pipes to be free.
void let_go_of_files(std::span<const HostMapping> mappings, std::initializer_list<int> kept) {
    const auto own = std::ranges::upper_bound(mappings, reinterpret_cast<u64>(&let_go_of_files), {}, &HostMapping::end);
    for (const HostMapping& mapping : mappings) {
        if (mapping.inode != 0 && mapping.inode != own->inode) system_call(SYS_munmap, mapping.start, mapping.size);
    }
    const int highest = std::max(kept);
    for (int descriptor = 0; descriptor < highest; ++descriptor) {
        if (std::ranges::count(kept, descriptor) == 0) system_call(SYS_close, descriptor);
    }
    system_call(SYS_close_range, highest + 1, ~0U, 0);
}

[[noreturn]] void remove_after_death(const File& process, const File& parent, const std::string& name) {
    pollfd death{process.descriptor(), POLLIN, 0};
    while (system_call(SYS_ppoll, &death, 1, nullptr, nullptr, 0) == -EINTR) continue;

    const File folder = File::open(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, parent.descriptor());
    alignas(dirent64) std::array<char, 1024> buffer;
    const i64 size = system_call(SYS_getdents64, folder.descriptor(), buffer.data(), buffer.size());
    for (i64 at = 0; at < size;) {
        const auto* entry = reinterpret_cast<const dirent64*>(&buffer[at]);
        system_call(SYS_unlinkat, folder.descriptor(), &entry->d_name[0], 0);
        at += entry->d_reclen;
    }
    system_call(SYS_unlinkat, parent.descriptor(), name.c_str(), AT_REMOVEDIR);
    for (;;) system_call(SYS_exit_group, 0);
}

// The child does without the heap, whose lock another thread may hold at the fork.
bool start_remover(const File& parent, const std::string& name) {
    const std::string maps = File::open("/proc/thread-self/maps").read_all();
    const std::vector<HostMapping> mappings = parse_host_mappings(maps);
    const File process(system_call(SYS_pidfd_open, system_call(SYS_getpid), 0));
    std::array<int, 2> ends{};
    if (!process || system_call(SYS_pipe2, ends.data(), 0) != 0) return false;
    const File until_ready(ends[0]);
    const i64 child = system_call(SYS_clone, 0, 0, 0, 0, 0);
    if (child == 0) {
        system_call(SYS_setsid);
        let_go_of_files(mappings, {process.descriptor(), parent.descriptor(), ends[1]});
        system_call(SYS_close, ends[1]);
        remove_after_death(process, parent, name);
    }
    system_call(SYS_close, ends[1]);
    until_ready.read_all();
    return child > 0;
}

bool enter_scratch_folder(const File& parent) {
    const std::string name = fmt::format("transom-{:016x}", random_number());
    if (system_call(SYS_mkdirat, parent.descriptor(), name.c_str(), 0700) != 0) return false;
    if (!start_remover(parent, name)) system_call(SYS_unlinkat, parent.descriptor(), name.c_str(), AT_REMOVEDIR);
    const File folder = File::open(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, parent.descriptor());
    // Other threads may be in the middle of a call with a relative path.
    system_call(SYS_unshare, CLONE_FS);
    return system_call(SYS_fchdir, folder.descriptor()) == 0;
}

}  // namespace

void prevent_host_core(bool borrows_memory) {
    // A limit of 0 would not keep the core from a program that `core_pattern` names.
    constexpr u64 no_core_at_all = 1;
    if (borrows_memory) {
        set_limit(RLIMIT_CORE, no_core_at_all);
    } else {
        system_call(SYS_prctl, PR_SET_DUMPABLE, 0);
    }
}

bool feign_host_core() {
    if (!kernel_dumps_to_current_folder() || !set_limit(RLIMIT_CORE, host_page_size())) return false;
    change_signal_mask(SIG_SETMASK, all_signals);
    for (const char* parent : {"/tmp", "/dev/shm", "."}) {
        if (enter_scratch_folder(File::open(parent, O_PATH | O_DIRECTORY))) return set_limit(RLIMIT_FSIZE, 0);
    }
    return false;
}

}  // namespace transom::os
