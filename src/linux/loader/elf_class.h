// The two widths of ELF. Everything else works with the 64-bit records, and these convert at the edges.
#pragma once

#include <elf.h>

#include <cstring>

#include "support/types.h"

namespace transom::os {

struct WideElf {
    static constexpr u8 id = ELFCLASS64;
    using Word = u64;
    using Header = Elf64_Ehdr;
    using Segment = Elf64_Phdr;
    using Section = Elf64_Shdr;
    using Symbol = Elf64_Sym;
    using Dynamic = Elf64_Dyn;
};

struct NarrowElf {
    static constexpr u8 id = ELFCLASS32;
    using Word = u32;
    using Header = Elf32_Ehdr;
    using Segment = Elf32_Phdr;
    using Section = Elf32_Shdr;
    using Symbol = Elf32_Sym;
    using Dynamic = Elf32_Dyn;
};

// The same kind of record in either width.
template <typename To, typename From>
To convert_record(const From& from) {
    To to{};
#define COPY(field) \
    if constexpr (requires { from.field; }) to.field = from.field;
    // clang-format off
    COPY(e_type) COPY(e_machine) COPY(e_version) COPY(e_entry) COPY(e_phoff) COPY(e_shoff) COPY(e_flags) COPY(e_ehsize)
    COPY(e_phentsize) COPY(e_phnum) COPY(e_shentsize) COPY(e_shnum) COPY(e_shstrndx)
    COPY(p_type) COPY(p_flags) COPY(p_offset) COPY(p_vaddr) COPY(p_paddr) COPY(p_filesz) COPY(p_memsz) COPY(p_align)
    COPY(sh_name) COPY(sh_type) COPY(sh_flags) COPY(sh_addr) COPY(sh_offset) COPY(sh_size) COPY(sh_link) COPY(sh_info)
    COPY(sh_addralign) COPY(sh_entsize)
    COPY(st_name) COPY(st_info) COPY(st_other) COPY(st_shndx) COPY(st_value) COPY(st_size)
    COPY(d_tag) COPY(d_un.d_val)
    // clang-format on
#undef COPY
                        if constexpr (requires { from.e_ident; }) std::memcpy(to.e_ident, from.e_ident, EI_NIDENT);
    return to;
}

// Of a file whose program headers follow it.
template <typename Elf>
typename Elf::Header make_header(u16 type, u16 machine, u16 segment_count) {
    return {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, Elf::id, ELFDATA2LSB, EV_CURRENT},
            .e_type = type,
            .e_machine = machine,
            .e_version = EV_CURRENT,
            .e_phoff = sizeof(typename Elf::Header),
            .e_ehsize = sizeof(typename Elf::Header),
            .e_phentsize = sizeof(typename Elf::Segment),
            .e_phnum = segment_count};
}

}  // namespace transom::os
