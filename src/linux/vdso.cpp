#include "linux/vdso.h"

#include <elf.h>

#include <algorithm>
#include <cstddef>
#include <new>

#include "linux/guest/abi.h"
#include "memory/address_space.h"
#include "support/system_call.h"

namespace transom::os {
namespace {

constexpr u32 symbol_limit = 8;
constexpr u16 text_section = 1;

constexpr u16 symbol_version = 2;

struct Version {
    Elf64_Verdef definition;
    Elf64_Verdaux name;
};

struct Image {
    Elf64_Ehdr header;
    std::array<Elf64_Phdr, 2> segments;
    std::array<Elf64_Dyn, 10> dynamic;
    struct {
        u32 bucket_count, chain_count, bucket;
        std::array<u32, symbol_limit> chains;
    } hash;
    std::array<Elf64_Sym, symbol_limit> symbols;
    std::array<Elf64_Versym, symbol_limit> symbol_versions;
    std::array<Version, symbol_version> versions;  // Go's runtime insists on these.
    std::array<char, 256> strings;
    alignas(16) std::array<VdsoFunction, symbol_limit> functions;
};

void write_headers(Image& image, u16 machine) {
    image.header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                    .e_type = ET_DYN,
                    .e_machine = machine,
                    .e_version = EV_CURRENT,
                    .e_phoff = offsetof(Image, segments),
                    .e_ehsize = sizeof(Elf64_Ehdr),
                    .e_phentsize = sizeof(Elf64_Phdr),
                    .e_phnum = 2,
                    .e_shentsize = sizeof(Elf64_Shdr)};
    constexpr u64 dynamic = offsetof(Image, dynamic);
    image.segments = {{{PT_LOAD, PF_R | PF_X, 0, 0, 0, sizeof image, sizeof image, memory::guest_page_size},
                       {PT_DYNAMIC, PF_R, dynamic, dynamic, dynamic, sizeof image.dynamic, sizeof image.dynamic, 8}}};
    image.dynamic = {{{DT_SONAME, {1}},
                      {DT_HASH, {offsetof(Image, hash)}},
                      {DT_SYMTAB, {offsetof(Image, symbols)}},
                      {DT_SYMENT, {sizeof(Elf64_Sym)}},
                      {DT_VERSYM, {offsetof(Image, symbol_versions)}},
                      {DT_VERDEF, {offsetof(Image, versions)}},
                      {DT_VERDEFNUM, {symbol_version}},
                      {DT_STRTAB, {offsetof(Image, strings)}},
                      {DT_STRSZ, {sizeof image.strings}}}};
}

// The first version stands for the file itself.
Version version(u16 index, std::string_view name, u32 name_offset) {
    u32 hash = 0;
    for (const char letter : name) {
        hash = (hash << 4) + letter;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    const bool is_file = index != symbol_version;
    return {{VER_DEF_CURRENT, static_cast<u16>(is_file ? VER_FLG_BASE : 0), index, 1, hash, offsetof(Version, name),
             is_file ? u32{sizeof(Version)} : 0},
            {name_offset, 0}};
}

// Returns the offset of the restorer.
u64 write_functions(Image& image, const Abi& abi) {
    u32 strings_size = 1;
    const auto add_text = [&](std::string_view text) {
        strings_size += text.copy(&image.strings[strings_size], text.size());
    };
    constexpr std::string_view file_name = "linux-vdso.so.1";
    image.versions[0] = version(1, file_name, strings_size);
    add_text(file_name);
    image.versions[1] = version(symbol_version, abi.traits.vdso_version, ++strings_size);
    add_text(abi.traits.vdso_version);
    u64 restorer = 0;
    u32 index = 0;
    for (const CallId id : abi.vdso_calls()) {
        const std::string_view name = call_info(id).name.data();
        const u64 offset = offsetof(Image, functions) + ++index * sizeof(VdsoFunction);
        image.functions[index] = abi.vdso_function(call_info(id).number(abi.traits.dialect));
        image.symbols[index] = {++strings_size,      ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), 0, text_section, offset,
                                sizeof(VdsoFunction)};
        add_text(name.starts_with("vdso_") ? "__" : "__vdso_");
        add_text(name);
        image.symbol_versions[index] = symbol_version;
        image.hash.chains[index] = index - 1;
        if (id == CallId::rt_sigreturn) restorer = offset;
    }
    image.hash.bucket_count = 1;
    image.hash.chain_count = index + 1;
    image.hash.bucket = index;
    return restorer;
}

}  // namespace

Vdso map_vdso(memory::AddressSpace& memory, const Abi& abi) {
    static_assert(sizeof(Image) <= memory::guest_page_size);
    const i64 base = memory.mmap({.size = memory::guest_page_size, .protection = PROT_READ | PROT_WRITE});
    if (is_error(base)) return {};
    Image& image = *new (reinterpret_cast<void*>(base)) Image{};
    write_headers(image, abi.traits.elf_machine);
    const u64 restorer = write_functions(image, abi);
    memory.mprotect(base, memory::guest_page_size, PROT_READ | PROT_EXEC);
    return {static_cast<u64>(base), restorer ? base + restorer : 0};
}

u64 vdso_entry(const Vdso& vdso, const Abi& abi, CallId id) {
    const std::span<const CallId> calls = abi.vdso_calls();
    const u64 index = 1 + (std::find(calls.begin(), calls.end(), id) - calls.begin());
    return vdso.base + offsetof(Image, functions) + index * sizeof(VdsoFunction);
}

}  // namespace transom::os
