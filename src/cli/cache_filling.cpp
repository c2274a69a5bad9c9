// Code is found by following direct jumps and calls, and by reading on wherever a region ends. What is mistaken for
// code is never entered, and what is missed is translated when it first runs.
#include "cli/cache_filling.h"

#include <algorithm>

#include "cli/cpu_option.h"
#include "cli/failure.h"
#include "codegen/backend.h"
#include "guest/guest.h"
#include "linux/loader/symbols.h"
#include "linux/task/quick_calls.h"
#include "support/bits.h"
#include "support/system/system_call.h"

namespace transom::cli {
namespace {

using memory::guest_page_size;

// More would not fit in one image.
constexpr u64 most_regions = 300'000;

// What is known of a segment's code, by distance from its first page.
struct Layout {
    std::vector<bool> is_waiting;  // Code that has not been translated from here.
    std::vector<u64> starts;
};

Layout survey(const std::string& path, const os::ElfFile& file, const Elf64_Phdr& segment) {
    const u64 first = align_down(segment.p_vaddr, guest_page_size);
    const u64 size = segment.p_vaddr + segment.p_filesz - first;
    Layout layout{std::vector<bool>(size), {file.header().e_entry - first}};
    const auto add_code = [&](u64 address, u64 length) {
        if (address - first >= size) return;
        layout.starts.push_back(address - first);
        std::fill_n(layout.is_waiting.begin() + static_cast<i64>(address - first),
                    std::min(length, first + size - address), true);
    };
    const std::vector<Elf64_Shdr> sections = os::read_sections(file);
    for (const Elf64_Shdr& section : sections) {
        if (section.sh_flags & SHF_EXECINSTR) add_code(section.sh_addr, section.sh_size);
    }
    if (sections.empty()) add_code(segment.p_vaddr, segment.p_filesz);
    const os::FileSymbols symbols(path);
    for (const Elf64_Sym& symbol : symbols.all()) layout.starts.push_back(symbol.st_value - first);
    std::ranges::reverse(layout.starts);
    return layout;
}

// As a loader would.
i64 map_segment(memory::AddressSpace& memory, const os::ElfFile& file, const Elf64_Phdr& segment, u64 size) {
    const bool is_fixed = file.header().e_type == ET_EXEC;
    return memory.mmap({is_fixed ? align_down(segment.p_vaddr, guest_page_size) : 0, size, PROT_READ | PROT_EXEC,
                        MAP_PRIVATE | (is_fixed ? MAP_FIXED_NOREPLACE : 0), file.file().descriptor(),
                        align_down(segment.p_offset, guest_page_size)});
}

guest::Mode first_mode(engine::Engine& engine, const os::Abi& abi) {
    engine::Cpu cpu(engine);
    abi.start_program(cpu.state(), 0, 0);
    return abi.guest().mode(cpu.state());
}

}  // namespace

std::string why_not_guest_file(const std::string& path) {
    const os::ElfFile file = os::ElfFile::open(path);
    if (file.error()) return file.error().message;
    return os::find_abi(file.machine()) ? "" : "unsupported architecture: " + os::machine_name(file.machine());
}

FillResult fill_cache_with(const CommandLine& line, const std::string& path,
                           const std::function<void(unsigned percent)>& report_progress) {
    const os::ElfFile file = os::ElfFile::open(path);
    if (file.error() || !os::find_abi(file.machine())) return {.is_saved = false};
    const auto [abi, problem] = choose_cpu(*os::find_abi(file.machine()), line.cpu);
    if (!problem.empty()) fail(ExitCode::BadUsage, "-cpu: " + problem);
    engine::Options options = line.settings.engine;
    options.saves_everything = true;
    options.quick_calls = os::quick_calls_of(*abi);
    const auto backend = choose_backend(line);
    const memory::AddressBounds narrow{.ceiling = abi->traits.address_ceiling};
    memory::AddressSpace memory(abi->traits.code_model, 0, file.is_narrow() ? narrow : memory::AddressBounds{});
    options.lowest_image_address = memory.plan().own_code_bottom;
    engine::Engine engine(abi->guest(), backend.get(), memory, options);
    const guest::Mode mode = first_mode(engine, *abi);

    FillResult result;
    for (const Elf64_Phdr& segment : file.segments()) {
        if (segment.p_type != PT_LOAD || (segment.p_flags & (PF_X | PF_W)) != PF_X || segment.p_filesz == 0) continue;
        auto [is_waiting, starts] = survey(path, file, segment);
        const i64 base = map_segment(memory, file, segment, is_waiting.size());
        if (is_error(base)) return {.is_saved = false};
        // Most regions start after a jump, a branch or a call.
        constexpr u64 typical_spacing = 14;
        const u64 expected = std::min<u64>(std::ranges::count(is_waiting, true) / typical_spacing + 1, most_regions);
        while (!starts.empty() && result.is_whole) {
            const u64 offset = starts.back();
            starts.pop_back();
            if (offset >= is_waiting.size() || !is_waiting[offset]) continue;
            is_waiting[offset] = false;
            for (const u64 next : engine.translate_ahead(base + offset, mode)) starts.push_back(next - base);
            result.is_whole = ++result.regions < most_regions;
            if (result.regions % 2048 == 0) report_progress(std::min<u64>(100 * result.regions / expected, 99));
        }
    }
    result.is_saved = engine.save_translations();
    return result;
}

}  // namespace transom::cli
