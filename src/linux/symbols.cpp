#include "linux/symbols.h"

#include <fmt/format.h>

#include <optional>

#include "linux/elf_file.h"
#include "linux/proc_text.h"
#include "support/output.h"

namespace transom::os {
namespace {

// Empty unless the file holds all of it: the loader never checked the sections.
template <typename T>
std::vector<T> read_table(const ElfFile& file, u64 offset, u64 size) {
    std::vector<T> table(size <= file.size() ? size / sizeof(T) : 0);
    if (!file.file().read_at(offset, table.data(), table.size() * sizeof(T))) table.clear();
    return table;
}

std::optional<u64> linked_address(const ElfFile& file, u64 offset) {
    for (const Elf64_Phdr& segment : file.segments()) {
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz) {
            return segment.p_vaddr + (offset - segment.p_offset);
        }
    }
    return std::nullopt;
}

// The symbol that covers `address`. Failing that, a label without a size, as assembly has, if nothing lies between.
const Elf64_Sym* best_symbol(const std::vector<Elf64_Sym>& symbols, const std::vector<char>& names, u64 address) {
    const Elf64_Sym* nearest = nullptr;
    for (const Elf64_Sym& symbol : symbols) {
        const unsigned type = ELF64_ST_TYPE(symbol.st_info);
        const bool has_place = type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT || type == STT_NOTYPE;
        if (!has_place || symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_ABS) continue;
        // Names that start with a dollar only tell code from data.
        if (symbol.st_name >= names.size() || names[symbol.st_name] == '\0' || names[symbol.st_name] == '$') continue;
        if (symbol.st_value > address) continue;
        if (address - symbol.st_value < symbol.st_size) return &symbol;
        if (nearest == nullptr || symbol.st_value > nearest->st_value) nearest = &symbol;
    }
    return nearest != nullptr && nearest->st_size == 0 ? nearest : nullptr;
}

std::string symbol_at(const ElfFile& file, u64 address) {
    const auto sections =
        read_table<Elf64_Shdr>(file, file.header().e_shoff, file.header().e_shnum * sizeof(Elf64_Shdr));
    for (const u32 type : {SHT_SYMTAB, SHT_DYNSYM}) {
        const auto table = std::find_if(sections.begin(), sections.end(),
                                        [&](const Elf64_Shdr& section) { return section.sh_type == type; });
        if (table == sections.end() || table->sh_link >= sections.size()) continue;
        const auto symbols = read_table<Elf64_Sym>(file, table->sh_offset, table->sh_size);
        auto names = read_table<char>(file, sections[table->sh_link].sh_offset, sections[table->sh_link].sh_size);
        names.push_back('\0');
        if (const Elf64_Sym* symbol = best_symbol(symbols, names, address)) {
            return fmt::format("{}+{:#x}", escaped(&names[symbol->st_name]), address - symbol->st_value);
        }
    }
    return {};
}

}  // namespace

std::string describe_file_offset(const std::string& path, u64 offset) {
    const ElfFile file = ElfFile::open(path);
    const std::optional<u64> address = file.error() ? std::nullopt : linked_address(file, offset);
    const std::string symbol = address ? symbol_at(file, *address) : std::string();
    if (symbol.empty()) return fmt::format("{}+{:#x}", escaped(path), address.value_or(offset));
    return symbol + " in " + escaped(path);
}

std::string describe_address(u64 address) {
    const std::string maps = File::open("/proc/thread-self/maps").read_all();
    for (const HostMapping& mapping : parse_host_mappings(maps)) {
        if (address >= mapping.start && address < mapping.end && mapping.name.starts_with('/')) {
            return describe_file_offset(std::string(mapping.name), mapping.offset + (address - mapping.start));
        }
    }
    return {};
}

}  // namespace transom::os
