#include "linux/loader/pe_file.h"

#include <algorithm>
#include <cstring>

#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr u16 i386_machine = 0x14c, amd64_machine = 0x8664;
constexpr u32 executable_section = 0x2000'0000;

struct DosHeader {
    char magic[2];
    u8 unused[58];
    u32 header_offset;
};

struct Header {
    char magic[4];
    u16 machine, section_count;
    u32 time, symbols_offset, symbol_count;
    u16 options_size, flags;
    u16 options_magic;  // The "optional header" starts here.
    u8 unused[54];
    u32 image_size;
};

struct ExportDirectory {
    u32 unused[5];
    u32 function_count, name_count, functions, names, ordinals;
};

struct [[gnu::packed]] CoffSymbol {
    char short_name[4];  // With the next field, unless it starts with zeros.
    u32 name_offset;
    u32 value;
    u16 section, type;
    u8 storage, auxiliary_count;
};

struct UnwindEntry {
    u32 start, end, rules;
};

std::string string_in(const std::vector<char>& table, u64 offset) {
    if (offset >= table.size()) return {};
    return {&table[offset], strnlen(&table[offset], table.size() - offset)};
}

}  // namespace

template <typename T>
std::vector<T> PeFile::read(u64 offset, u64 count) const {
    std::vector<T> table(offset + count * sizeof(T) <= file_size_ ? count : 0);
    if (!file_.read_at(offset, table.data(), table.size() * sizeof(T))) table.clear();
    return table;
}

template <typename T>
std::vector<T> PeFile::read_mapped(u32 address, u64 count) const {
    const Section* const section = section_at(address);
    return section ? read<T>(u64{section->offset} + (address - section->address), count) : std::vector<T>();
}

const PeFile::Section* PeFile::section_at(u32 address) const {
    const auto found =
        std::ranges::find_if(sections_, [&](const Section& one) { return address - one.address < one.size; });
    return found == sections_.end() ? nullptr : &*found;
}

std::optional<PeFile> PeFile::open(const std::string& path) {
    constexpr u16 wide_options = 0x20b;
    constexpr size_t export_directory = 0, exception_directory = 3;
    PeFile pe;
    pe.file_ = File::open(path, O_RDONLY | O_NONBLOCK);
    DosHeader dos{};
    Header header{};
    if (!pe.file_.read_at(0, &dos, sizeof dos) || std::memcmp(dos.magic, "MZ", 2) != 0) return std::nullopt;
    if (!pe.file_.read_at(dos.header_offset, &header, sizeof header) || std::memcmp(header.magic, "PE\0", 4) != 0) {
        return std::nullopt;
    }
    pe.file_size_ = system_call(SYS_lseek, pe.file_.descriptor(), 0, SEEK_END);
    pe.machine_ = header.machine;
    pe.image_size_ = header.image_size;
    pe.symbols_offset_ = header.symbols_offset;
    pe.symbol_count_ = header.symbol_count;
    const u64 options = dos.header_offset + offsetof(Header, options_magic);
    pe.sections_ = pe.read<Section>(options + header.options_size, header.section_count);
    const u64 directories_offset = options + (header.options_magic == wide_options ? 112 : 96);
    if (const auto directories = pe.read<Directory>(directories_offset, exception_directory + 1);
        !directories.empty()) {
        pe.exports_ = directories[export_directory];
        pe.unwind_entries_ = directories[exception_directory];
    }
    return pe;
}

void PeFile::add_exports(std::vector<Function>& functions) const {
    const auto directory = read_mapped<ExportDirectory>(exports_.address, 1);
    if (directory.empty()) return;
    const auto texts = read_mapped<char>(exports_.address, exports_.size);
    const auto addresses = read_mapped<u32>(directory[0].functions, directory[0].function_count);
    const auto names = read_mapped<u32>(directory[0].names, directory[0].name_count);
    const auto ordinals = read_mapped<u16>(directory[0].ordinals, directory[0].name_count);
    for (size_t i = 0; i < std::min(names.size(), ordinals.size()); ++i) {
        if (ordinals[i] >= addresses.size()) continue;
        const u32 address = addresses[ordinals[i]];
        const bool is_forwarded = address - exports_.address < exports_.size;
        if (!is_forwarded) functions.push_back({string_in(texts, names[i] - exports_.address), address});
    }
}

void PeFile::add_symbols(std::vector<Function>& functions) const {
    constexpr u16 function_type = 0x20;
    const auto symbols = read<CoffSymbol>(symbols_offset_, symbol_count_);
    const u64 texts_offset = symbols_offset_ + symbols.size() * sizeof(CoffSymbol);
    const auto texts_size = read<u32>(texts_offset, 1);
    if (symbols.empty() || texts_size.empty()) return;
    const auto texts = read<char>(texts_offset, texts_size[0]);
    for (size_t i = 0; i < symbols.size(); i += 1 + symbols[i].auxiliary_count) {
        const CoffSymbol& symbol = symbols[i];
        if (symbol.type != function_type || symbol.section == 0 || symbol.section > sections_.size()) continue;
        const auto* const in_place = reinterpret_cast<const char*>(&symbol);
        std::string name = symbol.short_name[0] ? std::string(in_place, strnlen(in_place, offsetof(CoffSymbol, value)))
                                                : string_in(texts, symbol.name_offset);
        if (machine_ == i386_machine && name.starts_with('_')) name.erase(0, 1);
        functions.push_back({std::move(name), sections_[symbol.section - 1].address + symbol.value});
    }
}

// No symbol has a size. The unwinder's table knows where the functions without a name begin.
std::vector<u32> PeFile::boundaries(const std::vector<Function>& functions) const {
    std::vector<u32> places;
    places.reserve(functions.size() + sections_.size());
    for (const Function& function : functions) places.push_back(function.address);
    for (const Section& section : sections_) places.push_back(section.address + section.size);
    const u64 entry_count = machine_ == amd64_machine ? unwind_entries_.size / sizeof(UnwindEntry) : 0;
    for (const UnwindEntry& entry : read_mapped<UnwindEntry>(unwind_entries_.address, entry_count)) {
        places.push_back(entry.start);
    }
    std::ranges::sort(places);
    return places;
}

std::vector<PeFile::Function> PeFile::functions() const {
    std::vector<Function> functions;
    add_exports(functions);
    add_symbols(functions);
    std::erase_if(functions, [this](const Function& function) {
        const Section* const section = section_at(function.address);
        return function.name.empty() || !section || (section->flags & executable_section) == 0;
    });
    const std::vector<u32> places = boundaries(functions);
    for (Function& function : functions) {
        const auto end = std::ranges::upper_bound(places, function.address);
        function.size = end == places.end() ? 0 : *end - function.address;
    }
    return functions;
}

}  // namespace transom::os
