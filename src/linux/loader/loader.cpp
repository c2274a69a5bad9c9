// A position-independent program goes where any mapping does, next to its libraries and the code cache. Its
// heap starts far away, as Linux arranges for a static-pie, where there is room to grow.
#include "linux/loader/loader.h"

#include <sys/auxv.h>
#include <sys/prctl.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "linux/loader/initial_stack.h"
#include "support/bits.h"
#include "support/output.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using memory::guest_page_size;

constexpr int fixed_anonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;

u64 page_start(u64 address) { return align_down(address, guest_page_size); }
u64 page_end(u64 address) { return align_up(address, guest_page_size); }
bool is_loaded(const Elf64_Phdr& segment) { return segment.p_type == PT_LOAD && segment.p_memsz != 0; }

int protection_of(const Elf64_Phdr& segment) {
    return (segment.p_flags & PF_R ? PROT_READ : 0) | (segment.p_flags & PF_W ? PROT_WRITE : 0) |
           (segment.p_flags & PF_X ? PROT_EXEC : 0);
}

// One ELF file in memory.
class Image {
public:
    Image(memory::AddressSpace& memory, const ElfFile& file, const memory::Limits& limits)
        : memory_(memory), file_(file), limits_(limits) {}

    LoadError load() {
        u64 alignment = guest_page_size;
        for (const Elf64_Phdr& segment : file_.segments()) {
            if (!is_loaded(segment)) continue;
            span_.start = std::min(span_.start, page_start(segment.p_vaddr));
            span_.end = std::max(span_.end, page_end(segment.p_vaddr + segment.p_memsz));
            if (std::has_single_bit(segment.p_align)) alignment = std::max(alignment, segment.p_align);
        }
        const i64 result = map_all(is_fixed() ? guest_page_size : alignment);
        if (!is_error(result)) return {};
        const std::string_view cause = result == -EEXIST ? "their addresses are in use" : error_text(-result);
        return {ENOMEM, "cannot map its segments: " + std::string(cause)};
    }

    bool is_fixed() const { return file_.header().e_type == ET_EXEC; }
    u64 bias() const { return bias_; }
    u64 entry() const { return bias_ + file_.header().e_entry; }
    u64 end() const { return bias_ + span_.end; }

    u64 segment_table() const {
        const u64 offset = file_.header().e_phoff;
        for (const Elf64_Phdr& segment : file_.segments()) {
            if (is_loaded(segment) && offset - segment.p_offset < segment.p_filesz) {
                return bias_ + segment.p_vaddr + (offset - segment.p_offset);
            }
        }
        return bias_;
    }

    // The bounds that /proc/self/stat shows.
    void measure(Extent& code, Extent& data) const {
        code = {~u64{0}, 0};
        for (const Elf64_Phdr& segment : file_.segments()) {
            if (!is_loaded(segment)) continue;
            const u64 start = bias_ + segment.p_vaddr;
            const u64 end = start + segment.p_filesz;
            if (segment.p_flags & PF_X) code = {std::min(code.start, start), std::max(code.end, end)};
            data = {std::max(data.start, start), std::max(data.end, end)};
        }
    }

private:
    // Reserves the whole span, maps the segments over it and gives back what lies between them.
    i64 map_all(u64 alignment) {
        const u64 size = span_.end - span_.start + (alignment - guest_page_size);
        const int placement = is_fixed() ? MAP_FIXED_NOREPLACE : 0;
        // An inaccessible page would keep us from writing the rest of a larger host page.
        const int protection = memory_.host().page_size() > guest_page_size ? PROT_READ | PROT_WRITE : PROT_NONE;
        const i64 reserved = memory_.mmap(
            {is_fixed() ? span_.start : 0, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement});
        if (is_error(reserved)) return reserved;
        bias_ = align_up(reserved - span_.start, alignment);

        std::vector<Extent> used;
        for (const Elf64_Phdr& segment : file_.segments()) {
            if (!is_loaded(segment)) continue;
            const u64 start = bias_ + segment.p_vaddr;
            if (const i64 result = map_segment(segment, start); is_error(result)) return result;
            used.push_back({page_start(start), page_end(start + segment.p_memsz)});
        }
        used.push_back({reserved + size, reserved + size});
        std::sort(used.begin(), used.end(), [](Extent left, Extent right) { return left.start < right.start; });
        u64 unused = reserved;
        for (const Extent& extent : used) {
            if (unused < extent.start) memory_.munmap(unused, extent.start - unused, memory::Strictness::Lenient);
            unused = std::max(unused, extent.end);
        }
        return 0;
    }

    i64 map_segment(const Elf64_Phdr& segment, u64 start) {
        const int protection = protection_of(segment);
        const u64 file_end = start + segment.p_filesz;
        u64 mapped_end = page_start(start);
        if (segment.p_filesz != 0) {
            const i64 result = memory_.mmap({mapped_end, file_end - mapped_end, protection, MAP_PRIVATE | MAP_FIXED,
                                             file_.file().descriptor(), page_start(segment.p_offset)},
                                            limits_);
            if (is_error(result)) return result;
            mapped_end = page_end(file_end);
            if (segment.p_memsz > segment.p_filesz && (protection & PROT_WRITE) != 0) {
                std::memset(reinterpret_cast<void*>(file_end), 0, mapped_end - file_end);
            }
        }
        const u64 end = page_end(start + segment.p_memsz);
        if (end == mapped_end) return 0;
        return memory_.mmap({mapped_end, end - mapped_end, protection | PROT_READ | PROT_WRITE, fixed_anonymous},
                            limits_);
    }

    memory::AddressSpace& memory_;
    const ElfFile& file_;
    const memory::Limits& limits_;
    Extent span_{~u64{0}, 0};
    u64 bias_ = 0;
};

LoadError blame_interpreter(const ElfFile& program, int number, const std::string& cause) {
    return {number, "its dynamic loader " + escaped(program.interpreter()) + cause};
}

LoadError judge_interpreter(const ElfFile& program, const ElfFile& interpreter, const Paths& paths) {
    const LoadError& error = interpreter.error();
    if (error.number == ENOENT) {
        std::string where = paths.root().empty() ? "" : " from " + escaped(paths.root());
        if (!where.empty() && !File::open(paths.root(), O_PATH)) where += ", which does not exist";
        return blame_interpreter(
            program, ENOENT, " is missing" + where + "; use -L to name a root for " + machine_name(program.machine()));
    }
    if (error)
        return blame_interpreter(program, error.number == ENOEXEC ? ELIBBAD : error.number, ": " + error.message);
    if (interpreter.machine() == program.machine()) return {};
    return blame_interpreter(program, ELIBBAD, " is for " + machine_name(interpreter.machine()));
}

bool wants_executable_stack(const ElfFile& file) {
    return std::any_of(file.segments().begin(), file.segments().end(), [](const Elf64_Phdr& segment) {
        return segment.p_type == PT_GNU_STACK && (segment.p_flags & PF_X) != 0;
    });
}

std::vector<AuxiliaryEntry> auxiliary_entries(const ElfFile& file, const Image& image, u64 interpreter_base,
                                              const Invocation& invocation) {
    std::vector<AuxiliaryEntry> entries{
        {AT_PAGESZ, guest_page_size},      {AT_PHDR, image.segment_table()}, {AT_PHENT, file.header().e_phentsize},
        {AT_PHNUM, file.header().e_phnum}, {AT_BASE, interpreter_base},      {AT_FLAGS, 0},
        {AT_ENTRY, image.entry()},
    };
    for (const u64 type : {AT_CLKTCK, AT_UID, AT_EUID, AT_GID, AT_EGID, AT_SECURE}) {
        entries.push_back({type, getauxval(type)});
    }
    for (const AuxiliaryEntry& given : invocation.auxiliary) {
        std::erase_if(entries, [&](const AuxiliaryEntry& entry) { return entry.type == given.type; });
    }
    entries.insert(entries.begin(), invocation.auxiliary.begin(), invocation.auxiliary.end());
    return entries;
}

LoadError load(memory::AddressSpace& memory, const ElfFile& file, const Paths& paths, const Invocation& invocation,
               LoadedProgram& program) {
    if (file.error()) return file.error();
    Image image(memory, file, invocation.limits);
    if (LoadError error = image.load()) return error;
    image.measure(program.code, program.data);
    program.entry = image.entry();
    program.word_size = file.is_narrow() ? sizeof(u32) : sizeof(u64);
    memory.start_heap(image.is_fixed() ? image.end() : memory.plan().heap_start);

    u64 interpreter_base = 0;
    if (!file.interpreter().empty()) {
        const ElfFile interpreter = ElfFile::open(paths.resolve(file.interpreter()));
        if (LoadError error = judge_interpreter(file, interpreter, paths)) return error;
        Image loader(memory, interpreter, invocation.limits);
        if (const LoadError error = loader.load()) return blame_interpreter(file, error.number, ": " + error.message);
        program.entry = loader.entry();
        interpreter_base = loader.bias();
    }

    program.auxiliary = auxiliary_entries(file, image, interpreter_base, invocation);
    return build_initial_stack(memory, invocation, wants_executable_stack(file) || file.reading_implies_executing(),
                               program);
}

}  // namespace

LoadError check_interpreter(const ElfFile& program, const Paths& paths) {
    if (program.interpreter().empty()) return {};
    return judge_interpreter(program, ElfFile::open(paths.resolve(program.interpreter())), paths);
}

LoadedProgram load_program(memory::AddressSpace& memory, const ElfFile& program, const Paths& paths,
                           const Invocation& invocation) {
    LoadedProgram loaded;
    loaded.error = load(memory, program, paths, invocation, loaded);
    loaded.executable_path = path_of_descriptor(program.file().descriptor());
    if (loaded.executable_path.empty()) loaded.executable_path = invocation.executable_path;
    loaded.file = FileImage(program.file());
    return loaded;
}

void announce_program(Program& program, u64 code_in_file_mapping, std::string_view name) {
    system_call(SYS_prctl, PR_SET_NAME, std::string(name.substr(name.rfind('/') + 1)).c_str());
    program.announced_code = {code_in_file_mapping, code_in_file_mapping + (program.code.end - program.code.start)};
    announce_extents(program);
}

i64 announce_extents(const Program& program, int program_file) {
    const u64 host_break = system_call(SYS_brk, 0);
    prctl_mm_map map{};
    map.start_code = program.announced_code.start;
    map.end_code = program.announced_code.end;
    map.start_data = program.data.start;
    map.end_data = program.data.end;
    map.start_brk = map.brk = host_break;
    map.start_stack = program.stack_pointer;
    map.arg_start = program.arguments.start;
    map.arg_end = program.arguments.end;
    map.env_start = program.environment.start;
    map.env_end = program.environment.end;
    map.exe_fd = program_file;
    // Only kernels built for checkpoint and restore have this call; the guest's own view does not depend on it.
    return system_call(SYS_prctl, PR_SET_MM, PR_SET_MM_MAP, &map, sizeof map, 0);
}

}  // namespace transom::os
