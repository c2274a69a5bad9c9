#include "cli/windows_program.h"

#include <unistd.h>

#include <algorithm>

#include "cli/failure.h"
#include "linux/abi/guest_abi.h"
#include "support/output.h"

namespace transom::cli {
namespace {

// Debian's, then the usual places of Wine's own builds.
constexpr std::array wine_paths{"/usr/lib/wine/wine64",        "/usr/lib/wine/wine",    "/usr/bin/wine64",
                                "/opt/wine-stable/bin/wine64", "/usr/local/bin/wine64", "/opt/wine-stable/bin/wine",
                                "/usr/local/bin/wine",         "/usr/bin/wine"};

struct PeHeader {
    std::array<char, 4> signature;
    u16 machine;
    u16 section_count;
    std::array<u32, 3> unused;
    u16 optional_size;
    u16 characteristics;
};

struct PeSection {
    std::array<u32, 4> unused;
    u32 size;
    u32 offset;
    std::array<u32, 4> also_unused;
};

// Empty if it is a whole x86 program.
std::string_view problem_with(const File& file) {
    constexpr u64 header_pointer = 0x3c;
    constexpr u16 x86 = 0x14c, x86_64 = 0x8664, is_library = 0x2000;
    constexpr std::array<u16, 4> arm{0x1c0, 0x1c4, 0xaa64, 0xa641};
    constexpr std::string_view corrupt = "corrupt or truncated Windows program";
    u32 start = 0;
    PeHeader header{};
    if (!file.read_at(header_pointer, &start, sizeof start) || !file.read_at(start, &header, sizeof header) ||
        header.signature != std::array{'P', 'E', '\0', '\0'}) {
        return "a DOS or 16-bit program, or a corrupt Windows program";
    }
    if (std::ranges::count(arm, header.machine) > 0) return "Windows programs for Arm are not supported";
    if (header.machine != x86_64 && header.machine != x86) return "a Windows program for an unsupported architecture";
    if (header.characteristics & is_library) return "a Windows library, not a program";
    std::vector<PeSection> sections(header.section_count);
    const u64 table = u64{start} + sizeof header + header.optional_size;
    if (sections.empty() || !file.read_at(table, sections.data(), sections.size() * sizeof(PeSection))) return corrupt;
    // The last section's padding is often left out.
    constexpr u64 most_padding = 511;
    const auto is_cut_short = [&](const PeSection& section) {
        u8 byte = 0;
        return section.size > most_padding &&
               !file.read_at(u64{section.offset} + section.size - most_padding - 1, &byte, 1);
    };
    return std::ranges::any_of(sections, is_cut_short) ? corrupt : "";
}

const char* find_wine(const os::Paths& paths) {
    for (const char* path : wine_paths) {
        const std::string resolved = paths.resolve(path);
        const os::ElfFile file = os::ElfFile::open(resolved);
        if (resolved.starts_with(paths.root()) && !file.error() && os::can_run(EM_X86_64, file.machine())) return path;
    }
    return nullptr;
}

// Wine makes it, in silence.
void announce_new_prefix(const CommandLine& line) {
    std::string prefix(variable_of(line, "WINEPREFIX"));
    if (prefix.empty()) prefix = std::string(variable_of(line, "HOME")) + "/.wine";
    if (access((prefix + "/drive_c").c_str(), F_OK) == 0) return;
    write_all(standard_error, "transom: making the Wine prefix " + escaped(prefix) + ", which can take a minute\n");
}

}  // namespace

bool is_windows_program(const File& file) {
    std::array<char, 2> magic{};
    return file.read_at(0, magic.data(), magic.size()) && magic == std::array{'M', 'Z'};
}

void hand_over_to_wine(CommandLine& line, const File& program, const std::string& host_path) {
    const auto refuse = [&](std::string_view cause) {
        fail(ExitCode::CannotRun, escaped(line.program) + ": " + std::string(cause));
    };
    if (const std::string_view problem = problem_with(program); !problem.empty()) refuse(problem);
    const char* const wine = find_wine(os::Paths(line.settings.library_root));
    if (!wine)
        refuse(
            "no Wine for x86 found; make a root with `scripts/sysroot x86_64 DIR wine fonts-wine wow64` or "
            "`scripts/sysroot i686 DIR wine wine32`, and name it with -L");
    announce_new_prefix(line);

    // To Wine, a relative path would be a name to search for.
    static const std::string path = absolute_path(host_path);
    line.arguments[0] = path;
    line.arguments.insert(line.arguments.begin(), wine);
    line.program = wine;
}

}  // namespace transom::cli
