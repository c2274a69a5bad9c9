#include "linux/report/core_file.h"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <mutex>

#include "linux/abi/conversion.h"
#include "linux/abi/register_format.h"
#include "linux/host/host.h"
#include "linux/loader/elf_class.h"
#include "linux/report/core_contents.h"
#include "linux/report/host_core.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"
#include "support/output.h"
#include "support/system/page_map.h"
#include "support/system/resource_limit.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using memory::guest_page_size;

// The general registers follow, and then a word that says that there are floating-point ones.
template <typename Word>
struct ThreadStatus {
    i32 signal_number;
    std::array<i32, 2> unused;
    i32 current_signal;
    Word pending;
    Word blocked;
    i32 thread;
    std::array<i32, 3> relatives;
    std::array<Word, 8> times;
};

template <typename Word>
struct ProcessInfo {
    using Id = std::conditional_t<sizeof(Word) == 4, u16, u32>;

    std::array<Word, 2> state;
    Id user;
    Id group;
    i32 process;
    std::array<i32, 3> relatives;
    std::array<char, 16> name;
    std::array<char, 80> arguments;
};

// A program may well abort because it has run out of them.
void allow_more_descriptors() {
    rlimit limit{};
    system_call(SYS_prlimit64, 0, RLIMIT_NOFILE, nullptr, &limit);
    limit.rlim_cur = limit.rlim_max;
    system_call(SYS_prlimit64, 0, RLIMIT_NOFILE, &limit, nullptr);
}

template <typename Elf>
class CoreWriter {
    using Word = typename Elf::Word;
    using Segment = typename Elf::Segment;

public:
    CoreWriter(Task& task, const siginfo_t& info)
        : task_(task),
          info_(SignalInfo::from_host(info)),
          segments_(choose_core_segments(task.process.memory.layout().areas, host_mappings_, task.process.vdso.base)) {
        // Beyond this the header cannot count them.
        segments_.resize(std::min<size_t>(segments_.size(), PN_XNUM - 2));
    }

    bool write(const std::string& path) {
        add_notes();
        system_call(SYS_unlinkat, AT_FDCWD, path.c_str(), 0);
        file_ = File(system_call(SYS_openat, AT_FDCWD, path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600));
        if (!file_) return false;

        const u64 notes_offset = sizeof(typename Elf::Header) + (segments_.size() + 1) * sizeof(Segment);
        std::string head(
            bytes_of(make_header<Elf>(ET_CORE, task_.abi.traits.kernel.elf_machine, segments_.size() + 1)));
        head += bytes_of(convert_record<Segment>(
            Elf64_Phdr{.p_type = PT_NOTE, .p_offset = notes_offset, .p_filesz = notes_.size()}));
        u64 offset = align_up(notes_offset + notes_.size(), guest_page_size);
        for (const auto& [area, size] : segments_) {
            const memory::Mapping mapping = area.mapping;
            const u32 flags = (mapping.protection & PROT_READ ? PF_R : 0) | (mapping.writable() ? PF_W : 0) |
                              (mapping.executable() ? PF_X : 0);
            head += bytes_of(convert_record<Segment>(
                Elf64_Phdr{PT_LOAD, flags, offset, area.start, 0, size, area.size(), guest_page_size}));
            copy_pages(area, size, std::exchange(offset, offset + size));
        }
        write_at(0, head + notes_);
        system_call(SYS_ftruncate, file_.descriptor(), std::min(offset, limit_));
        return true;
    }

private:
    void add_note(u32 type, std::string_view content, std::string_view owner = "CORE") {
        notes_ += bytes_of(Elf64_Nhdr{static_cast<u32>(owner.size() + 1), static_cast<u32>(content.size()), type});
        notes_.append(owner).resize(align_up(notes_.size() + 1, 4));
        notes_.append(content).resize(align_up(notes_.size(), 4));
    }

    void add_thread(Task& thread, const RegisterFormat& format) {
        const std::string image = format.save(thread.state());
        const SignalSet blocked = convert_signal_set(thread.signals.mask(), host::kernel, generic_kernel);
        const ThreadStatus<Word> status{.signal_number = info_.signal,
                                        .current_signal = info_.signal,
                                        .blocked = static_cast<Word>(blocked),
                                        .thread = thread.id};
        add_note(NT_PRSTATUS,
                 std::string(bytes_of(status)).append(image, 0, format.general_size).append(bytes_of(Word{1})));
        for (const auto& note : format.other_notes)
            add_note(note.type, image.substr(note.offset, note.size), note.owner);
    }

    void add_notes() {
        const Program& program = task_.process.program;
        const RegisterFormat format = task_.abi.register_format();
        add_thread(task_, format);
        std::array<u8, sizeof info_> info;
        convert(Structure::Siginfo, generic_kernel, reinterpret_cast<const u8*>(&info_), task_.abi.traits.kernel,
                info.data());
        add_note(NT_SIGINFO, bytes_of(info));
        add_note(NT_PRPSINFO, bytes_of(process_info()));
        add_note(NT_AUXV, program.auxiliary_bytes());
        add_files();
        const std::lock_guard lock(task_.process.task_lock);
        for (Task* other : task_.process.tasks.all()) {
            if (other != &task_ && &other->group == &task_.group) add_thread(*other, format);
        }
    }

    ProcessInfo<Word> process_info() const {
        using Id = typename ProcessInfo<Word>::Id;
        ProcessInfo<Word> info{.user = static_cast<Id>(system_call(SYS_getuid)),
                               .group = static_cast<Id>(system_call(SYS_getgid)),
                               .process = static_cast<i32>(system_call(SYS_getpid))};
        system_call(SYS_prctl, PR_GET_NAME, info.name.data());
        const Extent words = task_.process.program.arguments;
        const size_t size = std::min(words.end - words.start, info.arguments.size()) - 1;
        if (try_copy(info.arguments.data(), reinterpret_cast<const void*>(words.start), size)) {
            std::replace(info.arguments.begin(), info.arguments.begin() + size, '\0', ' ');
        }
        return info;
    }

    void add_files() {
        std::string ranges;
        std::string names;
        u64 count = 0;
        for (const HostMapping& mapping : host_mappings_) {
            if (!mapping.name.starts_with('/') || !task_.process.memory.mapping_at(mapping.start).present) continue;
            ranges +=
                pack_words(std::array{mapping.start, mapping.end, mapping.offset / guest_page_size}, sizeof(Word));
            names.append(mapping.name).push_back('\0');
            ++count;
        }
        add_note(NT_FILE, pack_words(std::array{count, guest_page_size}, sizeof(Word)) + ranges + names);
    }

    // Pages of zeros become holes. Those that were never touched are not even read, as there may be terabytes.
    void copy_pages(const memory::Area& area, u64 size, u64 offset) {
        const bool is_private_memory = !area.mapping.backing && !area.mapping.shared;
        std::array<char, guest_page_size> page;
        for (u64 done = 0; done < size && offset + done < limit_; done += page.size()) {
            if (is_private_memory && !page_map_.may_be_private(area.start + done)) continue;
            if (try_copy(page.data(), reinterpret_cast<const void*>(area.start + done), page.size()) &&
                std::ranges::count(page, 0) != std::ssize(page)) {
                write_at(offset + done, bytes_of(page));
            }
        }
    }

    void write_at(u64 offset, std::string_view bytes) const {
        bytes = bytes.substr(0, limit_ - offset);
        system_call(SYS_pwrite64, file_.descriptor(), bytes.data(), bytes.size(), offset);
    }

    Task& task_;
    const SignalInfo info_;
    const std::string smaps_ = File::open("/proc/thread-self/smaps").read_all();
    const std::vector<HostMapping> host_mappings_ = parse_host_mappings(smaps_);
    std::vector<CoreSegment> segments_;
    const u64 limit_ = std::min(soft_limit_of(RLIMIT_CORE), soft_limit_of(RLIMIT_FSIZE));
    PageMap page_map_;
    File file_;
    std::string notes_;
};

bool write_core(Task& task, const siginfo_t& info) {
    if (soft_limit_of(RLIMIT_CORE) < guest_page_size || system_call(SYS_prctl, PR_GET_DUMPABLE) != 1) return false;
    // The owner of borrowed memory lives on.
    if (!task.group.borrows_memory) task.process.tasks.freeze(task);
    allow_more_descriptors();
    const std::string path = "core." + std::to_string(system_call(SYS_getpid));
    return task.abi.traits.kernel.is_narrow() ? CoreWriter<NarrowElf>(task, info).write(path)
                                              : CoreWriter<WideElf>(task, info).write(path);
}

}  // namespace

void dump_core(Task& task, const siginfo_t& info) {
    if (!(signal_bit(info.si_signo) & dumping_signals)) return;
    if (!write_core(task, info) || !feign_host_core()) prevent_host_core(task.group.borrows_memory);
}

}  // namespace transom::os
