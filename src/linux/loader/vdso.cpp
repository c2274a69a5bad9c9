#include "linux/loader/vdso.h"

#include <elf.h>

#include <algorithm>
#include <cstddef>
#include <new>

#include "linux/abi/guest_abi.h"
#include "memory/address_space.h"
#include "support/check.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr u32 symbol_limit = 8;

// Debuggers find the symbols and the unwind tables through sections.
enum Section : u16 { Text = 1, Symbols, Strings, Dynamic, UnwindHeader, UnwindFrames, SectionCount };

constexpr u16 symbol_version = 2;

struct Version {
    Elf64_Verdef definition;
    Elf64_Verdaux name;
};

struct Image {
    Elf64_Ehdr header;
    std::array<Elf64_Phdr, 3> segments;
    std::array<Elf64_Dyn, 10> dynamic;
    struct {
        u32 bucket_count, chain_count, bucket;
        std::array<u32, symbol_limit> chains;
    } hash;
    std::array<Elf64_Sym, symbol_limit> symbols;
    std::array<Elf64_Versym, symbol_limit> symbol_versions;
    std::array<Version, symbol_version> versions;  // Go's runtime insists on these.
    std::array<char, 320> strings;
    alignas(16) std::array<VdsoFunction, symbol_limit> functions;
    std::array<u8, 1024> unwind_tables;
    std::array<Elf64_Shdr, SectionCount> sections;
};

void write_headers(Image& image, u16 machine) {
    image.header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                    .e_type = ET_DYN,
                    .e_machine = machine,
                    .e_version = EV_CURRENT,
                    .e_phoff = offsetof(Image, segments),
                    .e_shoff = offsetof(Image, sections),
                    .e_ehsize = sizeof(Elf64_Ehdr),
                    .e_phentsize = sizeof(Elf64_Phdr),
                    .e_phnum = std::tuple_size_v<decltype(Image::segments)>,
                    .e_shentsize = sizeof(Elf64_Shdr),
                    .e_shnum = SectionCount,
                    .e_shstrndx = Strings};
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

class StringTable {
public:
    explicit StringTable(Image& image) : strings_(image.strings) {}

    // Gives the string's offset.
    u32 add(std::string_view text, std::string_view rest = {}) {
        const u32 start = size_;
        check(start + text.size() + rest.size() < strings_.size(), "the vDSO's names do not fit");
        for (const std::string_view part : {text, rest}) size_ += part.copy(&strings_[size_], part.size());
        ++size_;
        return start;
    }

private:
    std::span<char> strings_;
    u32 size_ = 1;
};

constexpr u32 function_offset(u32 index) { return offsetof(Image, functions) + index * sizeof(VdsoFunction); }

// Returns the offset of the restorer.
u64 write_functions(Image& image, const Abi& abi, StringTable& strings) {
    constexpr std::string_view file_name = "linux-vdso.so.1";
    image.versions[0] = version(1, file_name, strings.add(file_name));
    image.versions[1] = version(symbol_version, abi.traits.vdso_version, strings.add(abi.traits.vdso_version));
    u64 restorer = 0;
    u32 index = 0;
    for (const CallId id : abi.vdso_calls()) {
        std::string_view name = call_info(id).name.data();
        if (call_info(id).is_for_vdso) name.remove_prefix(name.find('_') + 1);
        const u64 offset = function_offset(++index);
        image.functions[index] = abi.vdso_function(abi.traits.kernel.number_of(id));
        image.symbols[index] = {strings.add(abi.traits.vdso_prefix, name),
                                ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                                0,
                                Text,
                                offset,
                                sizeof(VdsoFunction)};
        image.symbol_versions[index] = symbol_version;
        image.hash.chains[index] = index - 1;
        if (id == CallId::rt_sigreturn) restorer = offset;
    }
    image.hash.bucket_count = 1;
    image.hash.chain_count = index + 1;
    image.hash.bucket = index;
    return restorer;
}

UnwindTables describe_frames(const Abi& abi) {
    constexpr u32 padding = 4;
    std::vector<UnwoundFunction> functions;
    u32 index = 0;
    for (const CallId id : abi.vdso_calls()) {
        const u32 start = function_offset(++index);
        std::optional<UnwindRules> rules = abi.vdso_unwind_rules(id);
        if (!rules) continue;
        // A handler returns to the very start of the restorer, and unwinders look up the byte before a return address.
        const u32 lead = rules->is_signal_frame ? padding : 0;
        const u32 size = lead + sizeof(VdsoFunction) - padding;
        functions.push_back({start - lead, size, std::move(*rules)});
    }
    return make_unwind_tables(functions, offsetof(Image, unwind_tables));
}

void write_sections(Image& image, const UnwindTables& tables, StringTable& strings) {
    check(tables.bytes.size() <= image.unwind_tables.size(), "the vDSO's unwind tables do not fit");
    std::ranges::copy(tables.bytes, image.unwind_tables.begin());
    constexpr u64 header = offsetof(Image, unwind_tables);
    image.segments.back() = {PT_GNU_EH_FRAME, PF_R, header, header, header, tables.header_size, tables.header_size, 4};

    const auto add = [&](Section section, std::string_view name, u32 type, u64 offset, u64 size) -> Elf64_Shdr& {
        return image.sections[section] = {strings.add(name), type, SHF_ALLOC, offset, offset, size, 0, 0, 1, 0};
    };
    add(Text, ".text", SHT_PROGBITS, function_offset(0), sizeof image.functions).sh_flags |= SHF_EXECINSTR;
    add(Strings, ".dynstr", SHT_STRTAB, offsetof(Image, strings), sizeof image.strings);
    add(UnwindHeader, ".eh_frame_hdr", SHT_PROGBITS, header, tables.header_size);
    add(UnwindFrames, ".eh_frame", SHT_PROGBITS, header + tables.header_size, tables.bytes.size() - tables.header_size);
    Elf64_Shdr& dynamic = add(Dynamic, ".dynamic", SHT_DYNAMIC, offsetof(Image, dynamic), sizeof image.dynamic);
    dynamic.sh_link = Strings;
    dynamic.sh_entsize = sizeof(Elf64_Dyn);
    Elf64_Shdr& symbols =
        add(Symbols, ".dynsym", SHT_DYNSYM, offsetof(Image, symbols), image.hash.chain_count * sizeof(Elf64_Sym));
    symbols.sh_link = Strings;
    symbols.sh_info = 1;  // The first global one.
    symbols.sh_entsize = sizeof(Elf64_Sym);
}

}  // namespace

Vdso map_vdso(memory::AddressSpace& memory, const Abi& abi) {
    static_assert(sizeof(Image) <= memory::guest_page_size);
    const i64 base = memory.mmap({.size = memory::guest_page_size, .protection = PROT_READ | PROT_WRITE});
    if (is_error(base)) return {};
    Image& image = *new (reinterpret_cast<void*>(base)) Image{};
    write_headers(image, abi.traits.kernel.elf_machine);
    StringTable strings(image);
    const u64 restorer = write_functions(image, abi, strings);
    write_sections(image, describe_frames(abi), strings);
    memory.mprotect(base, memory::guest_page_size, PROT_READ | PROT_EXEC);
    return {static_cast<u64>(base), restorer ? base + restorer : 0};
}

u64 vdso_entry(const Vdso& vdso, const Abi& abi, CallId id) {
    const std::span<const CallId> calls = abi.vdso_calls();
    const u64 index = 1 + (std::find(calls.begin(), calls.end(), id) - calls.begin());
    return vdso.base + function_offset(index);
}

}  // namespace transom::os
