#include "linux/loader/vdso.h"

#include <elf.h>

#include <algorithm>
#include <cstddef>
#include <new>

#include "linux/abi/guest_abi.h"
#include "linux/loader/elf_class.h"
#include "memory/address_space.h"
#include "support/check.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr u32 symbol_limit = 10;

// Debuggers find the symbols and the unwind tables through sections.
enum Section : u16 { Text = 1, Symbols, Strings, Dynamic, UnwindHeader, UnwindFrames, SectionCount };

constexpr u16 symbol_version = 2;

struct Version {
    Elf64_Verdef definition;
    Elf64_Verdaux name;
};

// A function is at the same place in either width.
constexpr u32 functions_offset = 256;

template <typename Elf>
struct Image {
    typename Elf::Header header;
    std::array<typename Elf::Segment, 3> segments;
    alignas(functions_offset) std::array<VdsoFunction, symbol_limit> functions;
    std::array<typename Elf::Dynamic, 10> dynamic;
    struct {
        u32 bucket_count, chain_count, bucket;
        std::array<u32, symbol_limit> chains;
    } hash;
    std::array<typename Elf::Symbol, symbol_limit> symbols;
    std::array<Elf64_Versym, symbol_limit> symbol_versions;
    std::array<Version, symbol_version> versions;  // Go's runtime insists on these.
    std::array<char, 384> strings;
    std::array<u8, 1024> unwind_tables;
    std::array<typename Elf::Section, SectionCount> sections;
};

template <typename Record>
Record segment_at(u32 type, u32 flags, u64 offset, u64 size, u64 alignment) {
    return convert_record<Record>(Elf64_Phdr{type, flags, offset, offset, offset, size, size, alignment});
}

template <typename Elf>
void write_headers(Image<Elf>& image, u16 machine) {
    image.header = make_header<Elf>(ET_DYN, machine, image.segments.size());
    image.header.e_shoff = offsetof(Image<Elf>, sections);
    image.header.e_shentsize = sizeof image.sections[0];
    image.header.e_shnum = SectionCount;
    image.header.e_shstrndx = Strings;
    using Segment = typename Elf::Segment;
    image.segments = {segment_at<Segment>(PT_LOAD, PF_R | PF_X, 0, sizeof image, memory::guest_page_size),
                      segment_at<Segment>(PT_DYNAMIC, PF_R, offsetof(Image<Elf>, dynamic), sizeof image.dynamic, 8)};
    image.dynamic = {{{DT_SONAME, {1}},
                      {DT_HASH, {offsetof(Image<Elf>, hash)}},
                      {DT_SYMTAB, {offsetof(Image<Elf>, symbols)}},
                      {DT_SYMENT, {sizeof image.symbols[0]}},
                      {DT_VERSYM, {offsetof(Image<Elf>, symbol_versions)}},
                      {DT_VERDEF, {offsetof(Image<Elf>, versions)}},
                      {DT_VERDEFNUM, {symbol_version}},
                      {DT_STRTAB, {offsetof(Image<Elf>, strings)}},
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
    explicit StringTable(std::span<char> strings) : strings_(strings) {}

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

constexpr u32 function_offset(u32 index) { return functions_offset + index * sizeof(VdsoFunction); }

// Returns the offset of the restorer.
template <typename Elf>
u64 write_functions(Image<Elf>& image, const Abi& abi, StringTable& strings) {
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
        const std::string_view prefix =
            call_info(id).is_for_vdso || Elf::id == ELFCLASS64 ? abi.traits.vdso_prefix : "__kernel_";
        image.symbols[index] = convert_record<typename Elf::Symbol>(Elf64_Sym{
            strings.add(prefix, name), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), 0, Text, offset, sizeof(VdsoFunction)});
        image.symbol_versions[index] = symbol_version;
        image.hash.chains[index] = index - 1;
        if (id == CallId::rt_sigreturn) restorer = offset;
    }
    image.hash.bucket_count = 1;
    image.hash.chain_count = index + 1;
    image.hash.bucket = index;
    return restorer;
}

UnwindTables describe_frames(const Abi& abi, u32 position) {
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
    return make_unwind_tables(functions, position);
}

template <typename Elf>
void write_sections(Image<Elf>& image, const UnwindTables& tables, StringTable& strings) {
    check(tables.bytes.size() <= image.unwind_tables.size(), "the vDSO's unwind tables do not fit");
    std::ranges::copy(tables.bytes, image.unwind_tables.begin());
    constexpr u64 header = offsetof(Image<Elf>, unwind_tables);
    image.segments.back() = segment_at<typename Elf::Segment>(PT_GNU_EH_FRAME, PF_R, header, tables.header_size, 4);

    const auto add = [&](Section section, std::string_view name, u32 type, u64 offset, u64 size) -> auto& {
        return image.sections[section] = convert_record<typename Elf::Section>(
                   Elf64_Shdr{strings.add(name), type, SHF_ALLOC, offset, offset, size, 0, 0, 1, 0});
    };
    add(Text, ".text", SHT_PROGBITS, function_offset(0), sizeof image.functions).sh_flags |= SHF_EXECINSTR;
    add(Strings, ".dynstr", SHT_STRTAB, offsetof(Image<Elf>, strings), sizeof image.strings);
    add(UnwindHeader, ".eh_frame_hdr", SHT_PROGBITS, header, tables.header_size);
    add(UnwindFrames, ".eh_frame", SHT_PROGBITS, header + tables.header_size, tables.bytes.size() - tables.header_size);
    auto& dynamic = add(Dynamic, ".dynamic", SHT_DYNAMIC, offsetof(Image<Elf>, dynamic), sizeof image.dynamic);
    dynamic.sh_link = Strings;
    dynamic.sh_entsize = sizeof image.dynamic[0];
    auto& symbols = add(Symbols, ".dynsym", SHT_DYNSYM, offsetof(Image<Elf>, symbols),
                        image.hash.chain_count * sizeof image.symbols[0]);
    symbols.sh_link = Strings;
    symbols.sh_info = 1;  // The first global one.
    symbols.sh_entsize = sizeof image.symbols[0];
}

// Returns the offset of the restorer.
template <typename Elf>
u64 write_image(void* page, const Abi& abi) {
    static_assert(sizeof(Image<Elf>) <= memory::guest_page_size && offsetof(Image<Elf>, functions) == functions_offset);
    Image<Elf>& image = *new (page) Image<Elf>{};
    write_headers(image, abi.traits.kernel.elf_machine);
    StringTable strings(image.strings);
    const u64 restorer = write_functions(image, abi, strings);
    write_sections(image, describe_frames(abi, offsetof(Image<Elf>, unwind_tables)), strings);
    return restorer;
}

}  // namespace

Vdso map_vdso(memory::AddressSpace& memory, const Abi& abi) {
    const i64 base = memory.mmap({.size = memory::guest_page_size, .protection = PROT_READ | PROT_WRITE});
    if (is_error(base)) return {};
    const auto write = abi.traits.kernel.is_narrow() ? write_image<NarrowElf> : write_image<WideElf>;
    const u64 restorer = write(reinterpret_cast<void*>(base), abi);
    memory.mprotect(base, memory::guest_page_size, PROT_READ | PROT_EXEC);
    return {static_cast<u64>(base), restorer ? base + restorer : 0};
}

u64 vdso_entry(const Vdso& vdso, const Abi& abi, CallId id) {
    const std::span<const CallId> calls = abi.vdso_calls();
    const u64 index = 1 + (std::find(calls.begin(), calls.end(), id) - calls.begin());
    return vdso.base + function_offset(index);
}

}  // namespace transom::os
