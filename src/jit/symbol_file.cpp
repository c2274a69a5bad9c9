#include "jit/symbol_file.h"

#include <elf.h>

#include <array>
#include <string>

#include "support/bits.h"

// The linker's name for the header of the program or library that this is part of.
extern "C" [[gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;

namespace transom::jit {
namespace {

enum Section : u16 { None, Text, UnwindTable, Symbols, Names, SectionCount };

}  // namespace

SymbolFile::SymbolFile(std::span<const u8> code, std::span<const Symbol> symbols, std::span<const u8> unwind_table)
    : bytes(sizeof(Elf64_Ehdr)) {
    std::string names(1, '\0');
    const auto add_name = [&](std::string_view name) {
        const auto start = static_cast<u32>(names.size());
        names.append(name).push_back('\0');
        return start;
    };
    const auto append = [this](const auto& items) {
        const size_t start = align_up(bytes.size(), sizeof(u64));
        const auto* const first = reinterpret_cast<const u8*>(items.data());
        bytes.resize(start);
        bytes.insert(bytes.end(), first, first + items.size() * sizeof *items.data());
        return start;
    };

    const auto address = reinterpret_cast<u64>(code.data());
    std::vector<Elf64_Sym> table(1);
    for (const auto& [name, start, size] : symbols) {
        table.push_back({.st_name = add_name(name),
                         .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                         .st_shndx = Text,
                         .st_value = address + start,
                         .st_size = size});
    }

    unwind_table_offset = append(unwind_table);
    std::array<Elf64_Shdr, SectionCount> sections{};
    sections[Text] = {.sh_name = add_name(".text"),
                      .sh_type = SHT_NOBITS,
                      .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                      .sh_addr = address,
                      .sh_size = code.size()};
    sections[UnwindTable] = {.sh_name = add_name(".eh_frame"),
                             .sh_type = SHT_PROGBITS,
                             .sh_offset = unwind_table_offset,
                             .sh_size = unwind_table.size()};
    sections[Symbols] = {.sh_name = add_name(".symtab"),
                         .sh_type = SHT_SYMTAB,
                         .sh_offset = append(table),
                         .sh_size = table.size() * sizeof(Elf64_Sym),
                         .sh_link = Names,
                         .sh_info = 1,  // The first symbol that is not local.
                         .sh_entsize = sizeof(Elf64_Sym)};
    sections[Names] = {
        .sh_name = add_name(".strtab"), .sh_type = SHT_STRTAB, .sh_offset = append(names), .sh_size = names.size()};

    Elf64_Ehdr header = __ehdr_start;  // For the machine and its ABI.
    header.e_type = ET_EXEC;
    header.e_entry = header.e_phoff = header.e_phnum = 0;
    header.e_shoff = append(sections);
    header.e_shentsize = sizeof(Elf64_Shdr);
    header.e_shnum = SectionCount;
    header.e_shstrndx = Names;
    write_unaligned(bytes.data(), header);
}

}  // namespace transom::jit
