// The host opens the real file, which settles permissions and errors. Its text is then edited where it would show the
// translator, and the descriptor is replaced by a sealed memory file that holds the result.
#include "linux/files/proc_self.h"

#include <elf.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/statfs.h>
#include <unistd.h>
#include <charconv>

#include "linux/abi/guest_abi.h"
#include "linux/files/mapped_place.h"
#include "linux/files/other_guest.h"
#include "linux/files/proc_text.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"
#include "support/output.h"
#include "support/system/system_call.h"
#include "support/system/task_status.h"

namespace transom::os {
namespace {

using memory::guest_page_size;

constexpr unsigned resident_field = 24;
constexpr unsigned start_of_code_field = 26;

// What a name means in one of this process's folders, and in any other.
struct Name {
    std::string_view text;
    ProcFile own = ProcFile::None;
    ProcFile others = ProcFile::None;
};

constexpr auto names = [] {
    using enum ProcFile;
    return std::to_array<Name>({
        {"arch", Arch, Arch},
        {"auxv", Auxv, OthersAuxv},
        {"cmdline", Cmdline},
        {"cpuinfo", Cpuinfo, Cpuinfo},
        {"environ", Environ},
        {"exe", Exe, OthersExe},
        {"limits", Limits},
        {"map_files", MapFiles, MapFiles},
        {"maps", Maps, OthersMaps},
        {"mem", Mem, OthersMem},
        {"numa_maps", NumaMaps, OthersNumaMaps},
        {"osrelease", Osrelease, Osrelease},
        {"smaps", Smaps, OthersSmaps},
        {"smaps_rollup", SmapsRollup, OthersSmapsRollup},
        {"stat", Stat},
        {"statm", Statm},
        {"status", Status},
    });
}();

Name name_of(std::string_view text) {
    if (text == "map_files/") text.remove_suffix(1);
    const auto* const found = std::ranges::find(names, text, &Name::text);
    return found != names.end() ? *found : Name{};
}

// The file of this process that has the same name, if `file` is another's.
ProcFile own_counterpart(ProcFile file) {
    const auto* const found = std::ranges::find(names, file, &Name::others);
    return found != names.end() && found->own != file ? found->own : ProcFile::None;
}

constexpr bool has_view(ProcFile file) {
    using enum ProcFile;
    return file != None && !is_link(file) && file != Mem && file != OthersMem && file != MapFiles;
}

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

// Closes the host's file first, as another may be needed and there may be no descriptor to spare.
std::string text_about_mappings(ProcFile file, const MemoryOutline& outline, const std::string& path, File host) {
    const std::string text = File(std::move(host)).read_all();
    if (file == ProcFile::NumaMaps) return list_numa_mappings(outline, text);
    if (file != ProcFile::SmapsRollup) return list_mappings(outline, text);
    return roll_up_mappings(outline, text, File::open(folder_of(path) + "smaps").read_all());
}

constexpr bool is_about_system(ProcFile file) {
    return file == ProcFile::Arch || file == ProcFile::Cpuinfo || file == ProcFile::Osrelease;
}

// Whether a folder of /proc describes a task of this process. The ids are those of that mount's own PID namespace.
bool is_own_task_folder(const File& folder) {
    const std::string stat = File::open("stat", O_RDONLY, folder.descriptor()).read_all();
    const std::string task = "self/task/" + std::to_string(leading_number(stat));
    const auto leads_to_task = [&](const char* mount) {
        return system_call(SYS_faccessat, folder.descriptor(), (mount + task).c_str(), F_OK) == 0;
    };
    const bool is_thread_folder = system_call(SYS_faccessat, folder.descriptor(), "task", F_OK) != 0;
    return leads_to_task(is_thread_folder ? "../../../" : "../");
}

// The commonest spellings, which need no closer look. Every view is renewed by the second.
bool is_usual_own_folder(const std::string& path) {
    return path == "/proc/self/" || (path.starts_with("/proc/") && path == "/proc/" + read_link("/proc/self") + '/');
}

std::pair<u64, u64> identity_of(int folder, const std::string& path) {
    struct stat status{};
    system_call(SYS_newfstatat, folder, path.c_str(), &status, 0);
    return {status.st_dev, status.st_ino};
}

bool is_separator(char letter) { return letter == ' ' || letter == '\n'; }

struct Field {
    unsigned number;
    u64 value;
};

// `text` is one line of words, of which the first has the number `first`. The fields are in order.
std::string with_fields_replaced(std::string_view text, unsigned first, std::span<const Field> fields) {
    std::string result;
    result.reserve(text.size() + fields.size() * std::numeric_limits<u64>::digits10);
    const char* kept = text.data();
    for (unsigned number = first; !text.empty() && !fields.empty(); number++) {
        const std::string_view word = text.substr(0, std::ranges::find_if(text, is_separator) - text.begin());
        text.remove_prefix(std::min(word.size() + 1, text.size()));
        if (fields.front().number != number) continue;
        const fmt::format_int digits(fields.front().value);
        result.append(std::exchange(kept, word.end()), word.begin()).append(digits.data(), digits.size());
        fields = fields.subspan(1);
    }
    return result.append(kept, text.end());
}

std::string guest_bytes(Extent extent) {
    std::string bytes(extent.end - extent.start, '\0');
    return try_copy(bytes.data(), reinterpret_cast<void*>(extent.start), bytes.size()) ? bytes : std::string();
}

class GuestView {
public:
    explicit GuestView(const ProcSubject& subject)
        : subject_(subject), program_(subject.program), layout_(subject.memory.totals()) {}

    std::string text_of(ProcFile file, const std::string& path, File host) const {
        switch (file) {
            case ProcFile::Arch: return std::string(subject_.abi.traits.machine) + '\n';
            case ProcFile::Auxv: return auxv();
            case ProcFile::Cmdline: return cmdline();
            case ProcFile::Cpuinfo: return cpuinfo(host.read_all());
            case ProcFile::Environ: return guest_bytes(program_.environment);
            case ProcFile::Limits: return limits(host.read_all());
            case ProcFile::Osrelease:
                return subject_.kernel_release.empty() ? host.read_all() : std::string(subject_.kernel_release) + '\n';
            case ProcFile::Stat: return stat(host.read_all());
            case ProcFile::Statm: return statm(host.read_all());
            case ProcFile::Status: return status(host.read_all());
            default:
                // Pages that the watch on code has closed would show as mappings of their own.
                subject_.memory.open_code();
                return text_about_mappings(file, outline(), path, std::move(host));
        }
    }

private:
    MemoryOutline outline() const { return outline_of(subject_.memory, landmarks_of(program_, subject_.memory)); }

    std::string auxv() const { return program_.auxiliary_bytes(); }

    // A program that writes a title over its arguments may run on into its environment.
    std::string cmdline() const {
        std::string text = guest_bytes(program_.arguments);
        if (text.empty() || text.back() == '\0') return text;
        text += guest_bytes(program_.environment);
        const size_t end = text.find('\0');
        return end == std::string::npos ? text : text.substr(0, end + 1);
    }

    std::string cpuinfo(std::string_view host) const {
        std::string text;
        while (!host.empty()) {
            std::string_view line = take_until(host, '\n');
            if (!take_until(line, ':').starts_with("processor")) continue;
            const unsigned number = leading_number(line);
            text += fmt::format("processor\t: {}\n{}\n", number,
                                subject_.abi.describe_processor(number, subject_.memory.plan().ceiling));
        }
        return text;
    }

    std::string limits(std::string_view host) const {
        const auto shown = [](u64 value) { return value == RLIM_INFINITY ? "unlimited" : std::to_string(value); };
        return with_lines_edited(host, [&](std::string_view line) {
            for (const auto& [name, limit] : {std::pair{"Max address space", subject_.address_space_limit},
                                              std::pair{"Max data size", subject_.data_limit}}) {
                if (!line.starts_with(name)) continue;
                return fmt::format("{:25} {:20} {:20} {:10}", name, shown(limit.rlim_cur), shown(limit.rlim_max),
                                   "bytes");
            }
            return std::string();
        });
    }

    u64 program_code_size() const {
        const u64 size =
            align_up(program_.code.end, guest_page_size) - align_down(program_.code.start, guest_page_size);
        return std::min(size, layout_.usage.code);
    }

    // Only the calling task's signal mask is known. The host's differs from any other's in fault signals at most.
    static bool is_calling_task(std::string_view id) {
        return leading_number(id) == static_cast<u64>(system_call(SYS_gettid));
    }

    // The numbers are those of proc_pid_stat(5).
    std::string stat(std::string_view host) const {
        constexpr u64 old_signals = 0x7fffffff;
        const std::string_view numbers = stat_fields(host);
        const u64 resident = leading_number(stat_field(host, resident_field)) * host_page_size() / guest_page_size;
        const u64 blocked = is_calling_task(host) ? subject_.blocked_signals : leading_number(stat_field(host, 32));
        const auto fields = std::to_array<Field>({
            {23, layout_.usage.total},
            {resident_field, resident},
            {start_of_code_field, program_.code.start},
            {27, program_.code.end},
            {28, program_.stack_pointer},
            {32, blocked & old_signals},
            {33, subject_.ignored_signals & old_signals},
            {34, subject_.caught_signals & old_signals},
            {45, program_.data.start},
            {46, program_.data.end},
            {47, layout_.heap_start},
            {48, program_.arguments.start},
            {49, program_.arguments.end},
            {50, program_.environment.start},
            {51, program_.environment.end},
        });
        host.remove_suffix(numbers.size());
        return std::string(host) + with_fields_replaced(numbers, state_field, fields);
    }

    std::string statm(std::string_view host) const {
        const memory::Usage& usage = layout_.usage;
        std::string_view words = host;
        take_until(words, ' ');
        const u64 resident = leading_number(take_until(words, ' ')) * host_page_size();
        const u64 shared = leading_number(words) * host_page_size();
        return with_fields_replaced(host, 1,
                                    std::to_array<Field>({{1, usage.total / guest_page_size},
                                                          {2, resident / guest_page_size},
                                                          {3, shared / guest_page_size},
                                                          {4, program_code_size() / guest_page_size},
                                                          {6, (usage.data + usage.stack) / guest_page_size}}));
    }

    std::string status(std::string_view host) const {
        bool own = false;
        return with_lines_edited(host, [&](std::string_view line) {
            const std::string_view name = take_until(line, ':');
            const auto size = [&](u64 bytes) { return fmt::format("{}:\t{:8} kB", name, bytes / 1024); };
            const auto signals = [&](u64 set) { return fmt::format("{}:\t{:016x}", name, set); };
            if (name == "Pid") own = is_calling_task(line);
            if (name == "VmPeak") return size(layout_.peak_total);
            if (name == "VmSize") return size(layout_.usage.total);
            if (name == "VmData") return size(layout_.usage.data);
            if (name == "VmStk") return size(layout_.usage.stack);
            if (name == "VmExe") return size(program_code_size());
            if (name == "VmLib") return size(layout_.usage.code - program_code_size());
            if (name == "SigBlk" && own) return signals(subject_.blocked_signals);
            if (name == "SigIgn") return signals(subject_.ignored_signals);
            if (name == "SigCgt") return signals(subject_.caught_signals);
            if (name != "SigBlk" && name != "SigPnd" && name != "ShdPnd") return std::string();
            // The host may have more signals, and other numbers for them.
            u64 set = 0;
            std::from_chars(line.end() - std::min<size_t>(line.size(), 16), line.end(), set, 16);
            return signals(convert_signal_set(set, host::kernel, generic_kernel));
        });
    }

    const ProcSubject& subject_;
    const Program& program_;
    memory::Layout layout_;
};

// Takes the host's file, unless it gives nothing. Then that is about a process which is no guest, or is out of reach.
std::optional<std::string> text_for(ProcFile file, const std::string& path, File& host, const ProcSubject& subject) {
    const ProcFile counterpart = own_counterpart(file);
    if (counterpart == ProcFile::None) return GuestView(subject).text_of(file, path, std::move(host));
    const std::optional<OtherGuest> guest = OtherGuest::at(folder_of(path));
    if (guest && counterpart == ProcFile::Auxv) {
        host = File();
        return guest->auxiliary_bytes();
    }
    const std::optional<MemoryOutline> outline = guest ? guest->outline() : std::nullopt;
    return outline ? std::optional(text_about_mappings(counterpart, *outline, path, std::move(host))) : std::nullopt;
}

constexpr int all_seals = F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL;
constinit std::atomic<bool> has_made_views = false;

// It cannot seek, but no limit on the size of files applies to it.
File pipe_holding(std::string_view text) {
    std::array<int, 2> ends{};
    if (const i64 error = system_call(SYS_pipe2, ends.data(), O_CLOEXEC | O_NONBLOCK)) return File(error);
    File reader(ends[0]);
    const File writer(ends[1]);
    system_call(SYS_fcntl, writer.descriptor(), F_SETPIPE_SZ, text.size());
    return write_all(writer.descriptor(), text) ? std::move(reader) : File(-ENOMEM);
}

// The memory file is named after the real one, which is all that refreshing it needs. It is closed by exec.
File make_view(const std::string& path, std::string_view text) {
    if (!may_write_file_of(text.size())) return pipe_holding(text);
    File view(system_call(SYS_memfd_create, path.c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!view) return view;
    if (!write_all(view.descriptor(), text)) return File(-ENOMEM);
    system_call(SYS_fcntl, view.descriptor(), F_ADD_SEALS, all_seals);
    system_call(SYS_fchmod, view.descriptor(), 0444);
    if (const File read_only = File::open("/proc/thread-self/fd/" + std::to_string(view.descriptor()))) {
        system_call(SYS_dup3, read_only.descriptor(), view.descriptor(), O_CLOEXEC);
    } else {
        system_call(SYS_lseek, view.descriptor(), 0, SEEK_SET);
    }
    has_made_views = true;
    return view;
}

// 0 for any other kind.
u64 identity_of_memory_file(int descriptor) {
    struct stat status{};
    system_call(SYS_fstat, descriptor, &status);
    return S_ISREG(status.st_mode) && status.st_nlink == 0 ? memory::identity_of(status) : 0;
}

bool holds(int view, std::string_view text) {
    std::string held(text.size() + 1, '\0');
    const i64 size = system_call(SYS_pread64, view, held.data(), held.size(), 0);
    return std::cmp_equal(size, text.size()) && held.starts_with(text);
}

}  // namespace

ProcFile identify_proc_file(int folder, const std::string& path) {
    const size_t name_start = path.size() > 1 ? path.rfind('/', path.size() - 2) + 1 : 0;
    const auto [text, file, others] = name_of(std::string_view(path).substr(name_start));
    if (file == ProcFile::None) return file;

    const std::string parent_path = path.substr(0, name_start);
    if (is_usual_own_folder(parent_path)) return is_about_system(file) ? ProcFile::None : file;
    const File parent = File::open(parent_path + '.', O_PATH, folder);
    struct statfs status{};
    if (system_call(SYS_fstatfs, parent.descriptor(), &status) != 0 || status.f_type != PROC_SUPER_MAGIC) {
        return ProcFile::None;
    }
    return file == others || is_own_task_folder(parent) ? file : others;
}

bool is_name_of_proc_file(std::string_view name) { return name_of(name).own != ProcFile::None; }

std::string program_name(const Program& program) {
    const bool has_moved = !program.file.is_at(program.executable_path);
    const std::string name = has_moved ? mapped_place(program.file.address()).path : "";
    return name.empty() ? program.executable_path : name;
}

// Each translator has told the kernel where its guest's code starts.
std::string others_program_name(int folder, const std::string& path) {
    if (identity_of(folder, path) != identity_of(AT_FDCWD, "/proc/thread-self/exe")) return {};
    const std::string process = folder_of(path);
    const std::string stat = File::open(process + "stat", O_RDONLY, folder).read_all();
    const u64 code = leading_number(stat_field(stat, start_of_code_field));
    const std::string maps = File::open(process + "maps", O_RDONLY, folder).read_all();
    for (const HostMapping& mapping : parse_host_mappings(maps)) {
        if (code >= mapping.start && code < mapping.end) return std::string(mapping.name);
    }
    return {};
}

i64 substitute_proc_file(ProcFile file, int descriptor, int flags, const ProcSubject& subject, ViewOrigin& latest) {
    if ((flags & O_PATH) != 0) return descriptor;
    const bool writes = (flags & O_ACCMODE) != O_RDONLY;
    if (file == ProcFile::Mem && writes) subject.memory.all_became_writable();
    if (!has_view(file) || writes) return descriptor;

    // The real file is closed first, so that the view gets its descriptor, which may be the last.
    const std::string path = path_of_descriptor(descriptor);
    File host(descriptor);
    const std::optional<std::string> text = text_for(file, path, host, subject);
    if (!text) return host.release();
    File view = make_view(path, *text);
    if (view && !(flags & O_CLOEXEC)) system_call(SYS_fcntl, view.descriptor(), F_SETFD, 0);
    latest = {file, path, identity_of_memory_file(view.descriptor())};
    return view.release();
}

std::string path_behind_link(std::string_view link) {
    constexpr std::string_view prefix = "/memfd:", suffix = " (deleted)";
    if (!link.starts_with("/memfd:/") || !link.ends_with(suffix)) return {};
    const std::string_view path = link.substr(prefix.size(), link.size() - prefix.size() - suffix.size());
    return has_view(name_of(path.substr(path.rfind('/') + 1)).own) ? std::string(path) : "";
}

std::optional<ViewOrigin> origin_of_view(int descriptor, const ViewOrigin& latest) {
    if (!has_made_views || system_call(SYS_fcntl, descriptor, F_GET_SEALS) != all_seals) return std::nullopt;
    if (latest.identity != 0 && latest.identity == identity_of_memory_file(descriptor)) return latest;
    std::string path = path_behind_link(path_of_descriptor(descriptor));
    if (path.empty()) return std::nullopt;
    const ProcFile file = identify_proc_file(AT_FDCWD, path);
    return ViewOrigin{file, std::move(path)};
}

void refresh_view(int descriptor, const ViewOrigin& origin, const ProcSubject& subject) {
    const auto& [file, path, identity] = origin;
    File host = has_view(file) ? File::open(path) : File();
    if (!host) return;
    std::optional<std::string> text = text_for(file, path, host, subject);
    if (!text) text = host.read_all();
    // Making a view costs more than all the rest, and the first read mostly comes before anything has changed.
    if (holds(descriptor, *text)) return;
    const File view = make_view(path, *text);
    const int flags = system_call(SYS_fcntl, descriptor, F_GETFD) == FD_CLOEXEC ? O_CLOEXEC : 0;
    if (view) system_call(SYS_dup3, view.descriptor(), descriptor, flags);
}

}  // namespace transom::os
