#include "linux/loader/debug_file.h"

#include <fmt/core.h>

#include "linux/loader/elf_file.h"
#include "support/bits.h"

namespace transom::os {
namespace {

// In hexadecimal, or empty.
std::string build_id_of(const ElfFile& file) {
    for (const Elf64_Phdr& segment : file.segments()) {
        if (segment.p_type != PT_NOTE) continue;
        const std::vector<u8> notes = file.read_table<u8>(segment.p_offset, segment.p_filesz);
        const u64 alignment = segment.p_align == 8 ? 8 : 4;
        for (u64 next = 0; next + sizeof(Elf64_Nhdr) <= notes.size();) {
            const auto note = read_unaligned<Elf64_Nhdr>(&notes[next]);
            const u64 name = next + sizeof note;
            const u64 contents = align_up(name + note.n_namesz, alignment);
            if (contents + note.n_descsz > notes.size()) break;
            next = align_up(contents + note.n_descsz, alignment);
            const bool is_gnus = note.n_namesz == sizeof ELF_NOTE_GNU &&
                                 std::memcmp(&notes[name], ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0;
            if (!is_gnus || note.n_type != NT_GNU_BUILD_ID) continue;
            std::string id;
            for (u64 i = 0; i < note.n_descsz; ++i) id += fmt::format("{:02x}", notes[contents + i]);
            return id;
        }
    }
    return {};
}

}  // namespace

std::string debug_file_of(const std::string& path) {
    const ElfFile file = ElfFile::open(path);
    const std::string id = file.error() ? "" : build_id_of(file);
    if (id.empty()) return {};
    for (std::string folder = path; folder.find('/') != std::string::npos;) {
        folder.resize(folder.rfind('/'));
        std::string found =
            fmt::format("{}/usr/lib/debug/.build-id/{}/{}.debug", folder, id.substr(0, 2), id.substr(2));
        if (File::open(found)) return found;
    }
    return {};
}

}  // namespace transom::os
