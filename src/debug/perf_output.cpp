// No descriptor may stay open while the guest runs, so each record opens its file anew.
#include "debug/perf_output.h"

#include <elf.h>
#include <fmt/core.h>

#include <chrono>

#include "support/output.h"
#include "support/system/file.h"
#include "support/system/pages.h"
#include "support/system/system_call.h"

extern "C" const Elf64_Ehdr __ehdr_start;

namespace transom::debug {
namespace {

// The clock of `perf record -k mono`.
u64 now() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

struct DumpHeader {
    u32 magic = 0x4a69'5444;
    u32 version = 1;
    u32 size = sizeof(DumpHeader);
    u32 machine = __ehdr_start.e_machine;
    u32 padding = 0;
    u32 process;
    u64 time = now();
    u64 flags = 0;
};

// Its name and its code follow.
struct CodeLoadRecord {
    u32 kind = 0;
    u32 size;
    u64 time = now();
    u32 process;
    u32 thread;
    u64 mapped_address;
    u64 code_address;
    u64 code_size;
    u64 index;
};

File open_output(const std::string& path, int flags) {
    flags |= O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC;
    return File(system_call(SYS_openat, AT_FDCWD, path.c_str(), flags, 0600));
}

}  // namespace

void PerfOutput::code_added(const Added& added) {
    const i64 process = system_call(SYS_getpid);
    const bool is_first = std::exchange(process_, process) != process;
    const int flags = is_first && !std::exchange(continues_, false) ? O_TRUNC : 0;
    const std::string name = name_of(added);
    if (formats_.map) {
        write_all(open_output(fmt::format("/tmp/perf-{}.map", process), flags).descriptor(),
                  fmt::format("{:x} {:x} {}\n", reinterpret_cast<u64>(added.code.data()), added.code.size(), name));
    }
    if (!formats_.dump_folder.empty()) write_dump(added, name, process, is_first, flags);
}

std::string PerfOutput::name_of(const Added& added) {
    std::string place = "anonymous";
    if (const u64 file = added.page.file) {
        auto found = symbols_.find(file);
        if (found == symbols_.end()) {
            os::FilePlace start = os::place_of_code(added.page.mapping_start);
            if (start.path.empty()) start = os::mapped_place(added.page.mapping_bytes);
            const u64 shift = start.offset - (added.page.mapping_start - added.page.file_base);
            found = symbols_.emplace(file, NamedFile{os::FileSymbols(start.path), shift}).first;
        }
        place = found->second.symbols.name_at(added.pc - added.page.file_base + found->second.shift);
    }
    return fmt::format("{} [{}] {:#x}", place, added.is_hot ? "hot" : "cold", added.pc);
}

void PerfOutput::write_dump(const Added& added, const std::string& name, i64 process, bool is_first, int flags) {
    const File file = open_output(fmt::format("{}/jit-{}.dump", formats_.dump_folder, process), flags);
    const i64 end = system_call(SYS_lseek, file.descriptor(), 0, SEEK_END);
    // perf finds the file by seeing it mapped for execution.
    if (is_first) Pages(host_page_size()).replace(0, host_page_size(), PROT_READ | PROT_EXEC, file.descriptor());

    const auto address = reinterpret_cast<u64>(added.code.data());
    const CodeLoadRecord record{.size = static_cast<u32>(sizeof record + name.size() + 1 + added.code.size()),
                                .process = static_cast<u32>(process),
                                .thread = static_cast<u32>(system_call(SYS_gettid)),
                                .mapped_address = address,
                                .code_address = address,
                                .code_size = added.code.size(),
                                .index = static_cast<u64>(end)};
    if (end == 0) write_all(file.descriptor(), bytes_of(DumpHeader{.process = record.process, .time = record.time}));
    std::string bytes(bytes_of(record));
    bytes.append(name.c_str(), name.size() + 1).append(added.code.begin(), added.code.end());
    write_all(file.descriptor(), bytes);
}

}  // namespace transom::debug
