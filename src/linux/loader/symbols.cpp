#include "linux/loader/symbols.h"

#include <fmt/core.h>

#include <algorithm>

#include "linux/files/proc_text.h"
#include "linux/loader/debug_file.h"
#include "linux/loader/elf_file.h"
#include "linux/loader/pe_file.h"
#include "support/demangle.h"
#include "support/output.h"

namespace transom::os {
namespace {

bool names_a_place(const Elf64_Sym& symbol, const std::vector<char>& names) {
    const unsigned type = ELF64_ST_TYPE(symbol.st_info);
    const bool has_place = type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT || type == STT_NOTYPE;
    if (!has_place || symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_ABS) return false;
    // Names that start with a dollar only tell code from data.
    return symbol.st_name < names.size() && names[symbol.st_name] != '\0' && names[symbol.st_name] != '$';
}

}  // namespace

std::vector<Elf64_Shdr> read_sections(const ElfFile& file) {
    return file.read_table<Elf64_Shdr, Elf32_Shdr>(file.header().e_shoff,
                                                   u64{file.header().e_shnum} * file.header().e_shentsize);
}

// A sanitizer's runtime is started from the preinit array, which spares nearly all other programs the search.
bool uses_thread_sanitizer(const ElfFile& program) {
    const auto dynamic = std::ranges::find(program.segments(), PT_DYNAMIC, &Elf64_Phdr::p_type);
    if (dynamic == program.segments().end()) return false;
    const std::vector<Elf64_Dyn> entries =
        program.read_table<Elf64_Dyn, Elf32_Dyn>(dynamic->p_offset, dynamic->p_filesz);
    if (std::ranges::find(entries, DT_PREINIT_ARRAY, &Elf64_Dyn::d_tag) == entries.end()) return false;
    return std::ranges::any_of(read_sections(program), [&](const Elf64_Shdr& section) {
        if (section.sh_type != SHT_STRTAB || !(section.sh_flags & SHF_ALLOC)) return false;
        const std::vector<char> names = program.read_table<char>(section.sh_offset, section.sh_size);
        return std::string_view(names.data(), names.size()).find("__tsan_init") != std::string_view::npos;
    });
}

FileSymbols::FileSymbols(const std::string& path) : path_(escaped(path)) {
    if (const ElfFile file = ElfFile::open(path); !file.error()) {
        segments_ = file.segments();
        if (!read_table(file, SHT_SYMTAB) && !read_table(ElfFile::open(debug_file_of(path)), SHT_SYMTAB)) {
            read_table(file, SHT_DYNSYM);
        }
    } else if (const std::optional<PeFile> image = PeFile::open(path)) {
        read_functions(*image);
    }
    sort();
}

// A debug file keeps the headers of segments that it lacks, and so is no program that could be loaded.
bool FileSymbols::read_table(const ElfFile& file, u32 type) {
    const std::vector<Elf64_Shdr> sections = read_sections(file);
    const auto table = std::ranges::find(sections, type, &Elf64_Shdr::sh_type);
    if (table == sections.end() || table->sh_link >= sections.size()) return false;
    symbols_ = file.read_table<Elf64_Sym, Elf32_Sym>(table->sh_offset, table->sh_size);
    names_ = file.read_table<char>(sections[table->sh_link].sh_offset, sections[table->sh_link].sh_size);
    names_.push_back('\0');
    std::erase_if(symbols_, [&](const Elf64_Sym& symbol) { return !names_a_place(symbol, names_); });
    return !symbols_.empty();
}

void FileSymbols::read_functions(const PeFile& file) {
    segments_.push_back({.p_type = PT_LOAD, .p_filesz = file.image_size(), .p_memsz = file.image_size()});
    for (const PeFile::Function& function : file.functions()) {
        symbols_.push_back({.st_name = static_cast<u32>(names_.size()),
                            .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                            .st_value = function.address,
                            .st_size = function.size});
        names_.insert(names_.end(), function.name.c_str(), function.name.c_str() + function.name.size() + 1);
    }
}

// Of the names of one place, that which a programmer would use comes last, where find() takes it.
void FileSymbols::sort() {
    const auto obscurity = [this](const Elf64_Sym& symbol) {
        const std::string_view name = name_of(symbol);
        return std::tuple(name.find_first_not_of('_'), ELF64_ST_BIND(symbol.st_info) == STB_LOCAL, name.size(), name);
    };
    std::ranges::sort(symbols_, [&](const Elf64_Sym& a, const Elf64_Sym& b) {
        const auto order = std::tie(a.st_value, a.st_size) <=> std::tie(b.st_value, b.st_size);
        return order != 0 ? order < 0 : obscurity(a) > obscurity(b);
    });
}

// In a name from Microsoft's compiler, which starts with a question mark, an @ is part of the name.
std::string_view FileSymbols::name_of(const Elf64_Sym& symbol) const {
    const std::string_view name = &names_[symbol.st_name];
    return name.starts_with('?') ? name : name.substr(0, name.find('@', 1));
}

u64 FileSymbols::linked_address(u64 offset) const {
    for (const Elf64_Phdr& segment : segments_) {
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz) {
            return segment.p_vaddr + (offset - segment.p_offset);
        }
    }
    return offset;
}

const Elf64_Sym* FileSymbols::find(u64 address) const {
    const auto nearest = std::make_reverse_iterator(std::partition_point(
        symbols_.begin(), symbols_.end(), [&](const Elf64_Sym& symbol) { return symbol.st_value <= address; }));
    auto found = std::find_if(nearest, symbols_.rend(), [](const Elf64_Sym& symbol) { return symbol.st_size != 0; });
    if (found == symbols_.rend() || address - found->st_value >= found->st_size) {
        if (found == nearest) return nullptr;
        found = nearest;
    }
    return &*found;
}

std::string FileSymbols::symbol_at(u64 address) const {
    const Elf64_Sym* const symbol = find(address);
    return symbol ? fmt::format("{}+{:#x}", escaped(demangled(name_of(*symbol))), address - symbol->st_value) : "";
}

std::string FileSymbols::name_at(u64 offset) const {
    const u64 address = linked_address(offset);
    const std::string symbol = symbol_at(address);
    return symbol.empty() ? fmt::format("{}+{:#x}", path_.substr(path_.rfind('/') + 1), address) : symbol;
}

std::string FileSymbols::describe(u64 offset) const {
    const u64 address = linked_address(offset);
    const std::string symbol = symbol_at(address);
    return symbol.empty() ? fmt::format("{}+{:#x}", path_, address) : symbol + " in " + path_;
}

std::string describe_file_offset(const std::string& path, u64 offset) { return FileSymbols(path).describe(offset); }

FilePlace place_of_code(u64 address) {
    const std::string maps = File::open("/proc/thread-self/maps").read_all();
    FilePlace place;
    HostMapping head;  // The last mapping of a file's start, which is where an image has its headers.
    for (const HostMapping& mapping : parse_host_mappings(maps)) {
        if (mapping.start > address || !mapping.name.starts_with('/')) continue;
        if (mapping.offset == 0) head = mapping;
        if (address < mapping.end) place = {std::string(mapping.name), mapping.offset + (address - mapping.start)};
    }
    const std::optional<PeFile> image = PeFile::open(std::string(head.name));
    if (image && address - head.start < image->image_size()) return {std::string(head.name), address - head.start};
    return place;
}

std::string describe_address(u64 address) {
    const FilePlace place = place_of_code(address);
    return place.path.empty() ? "" : describe_file_offset(place.path, place.offset);
}

}  // namespace transom::os
