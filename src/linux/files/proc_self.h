// The files in /proc that would describe the translator, rewritten to describe the guest.
#pragma once

#include <sys/resource.h>

#include <optional>
#include <string>
#include <string_view>

#include "linux/files/program.h"
#include "memory/address_space.h"

namespace transom::os {

class Abi;

enum class ProcFile : u8 {
    None,
    Exe,  // A link, which HostPath deals with.
    Arch,
    Auxv,
    Cmdline,
    Cpuinfo,
    Environ,
    Limits,
    MapFiles,  // A folder, of any process.
    Maps,
    Mem,
    NumaMaps,
    Osrelease,
    Smaps,
    SmapsRollup,
    Stat,
    Statm,
    Status,
    // Those of another process, which may or may not be a guest.
    OthersAuxv,
    OthersExe,
    OthersMaps,
    OthersMem,
    OthersNumaMaps,
    OthersSmaps,
    OthersSmapsRollup,
};

constexpr bool is_link(ProcFile file) { return file == ProcFile::Exe || file == ProcFile::OthersExe; }

// Which of them `path` names, by any spelling. Costs no system call unless the last component is one of their names.
ProcFile identify_proc_file(int folder, const std::string& path);

// Whether a last component could be one of them.
bool is_name_of_proc_file(std::string_view name);

// What the link `exe` says. The file may have been renamed or deleted since it started, or left behind in another root.
std::string program_name(const Program& program);
// The same for another process, given the path of its link. Empty unless this translator runs that process.
std::string others_program_name(int folder, const std::string& path);

// What the files are made from.
struct ProcSubject {
    memory::AddressSpace& memory;
    const Program& program;
    const Abi& abi;
    std::string_view kernel_release;  // Empty for the host's.
    rlimit address_space_limit{RLIM_INFINITY, RLIM_INFINITY};
    rlimit data_limit{RLIM_INFINITY, RLIM_INFINITY};
    // Signal sets, as the guest believes them to be.
    u64 blocked_signals = 0;
    u64 ignored_signals = 0;
    u64 caught_signals = 0;
};

// What a view shows.
struct ViewOrigin {
    ProcFile file = ProcFile::None;
    std::string path;
    u64 identity = 0;  // Of the view, if it is known.
};

// Takes a descriptor that the host opened with `flags` for one of the files but the links, and puts the guest's view
// of that file in its place. Returns the descriptor or a negated error number.
i64 substitute_proc_file(ProcFile file, int descriptor, int flags, const ProcSubject& subject, ViewOrigin& latest);

// A view is a snapshot, but a program may keep the file open and expect news whenever it reads from the start.
// Nothing if the descriptor is no view. It is mostly the task's latest, which saves asking /proc about it.
std::optional<ViewOrigin> origin_of_view(int descriptor, const ViewOrigin& latest);
// The path of a view, given what a link in /proc/PID/fd says. Empty for any other file.
std::string path_behind_link(std::string_view link);
void refresh_view(int descriptor, const ViewOrigin& origin, const ProcSubject& subject);

}  // namespace transom::os
