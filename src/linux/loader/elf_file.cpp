#include "linux/loader/elf_file.h"

#include <algorithm>
#include <climits>
#include <cstring>

#include "memory/code_source.h"
#include "memory/mapping_table.h"
#include "support/bits.h"
#include "support/output.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr u64 largest_segment_table = 65536;

LoadError not_runnable(std::string cause) { return {ENOEXEC, std::move(cause)}; }
LoadError corrupt(const char* detail) { return not_runnable(std::string("corrupt ELF file: ") + detail); }
LoadError truncated(const char* part) {
    return not_runnable(std::string("truncated ELF file: it ends before the end of ") + part);
}

const char* describe_other_file(std::string_view start) {
    using namespace std::string_view_literals;
    if (start.empty()) return "not an ELF file: it is empty";
    if (start.starts_with("\xef\xbb\xbf#!")) return "a byte order mark comes before #!; save the script without one";
    if (start.starts_with("\xff\xfe#\0!\0"sv) || start.starts_with("\xfe\xff\0#\0!"sv)) {
        return "a byte order mark comes before #!, and the script is in UTF-16; save it as UTF-8 without one";
    }
    return "not an ELF file";
}

LoadError check_loadable(const Elf64_Phdr& segment, u64 file_size) {
    if (segment.p_filesz > segment.p_memsz) return corrupt("a segment is larger in the file than in memory");
    if (segment.p_vaddr >= memory::address_limit || segment.p_memsz >= memory::address_limit) {
        return corrupt("a segment lies beyond the address space");
    }
    if (segment.p_filesz == 0) return {};
    if (segment.p_offset > file_size || segment.p_filesz > file_size - segment.p_offset) return truncated("a segment");
    if ((segment.p_vaddr - segment.p_offset) % memory::guest_page_size != 0) {
        return corrupt("a segment's address and offset are not aligned alike");
    }
    return {};
}

}  // namespace

// Opening a FIFO would wait for a writer.
ElfFile ElfFile::open(const std::string& host_path) { return ElfFile(File::open(host_path, O_RDONLY | O_NONBLOCK)); }

ElfFile::ElfFile(File file) : file_(std::move(file)) {
    error_ = read_header();
    if (!error_) error_ = read_segments();
}

LoadError ElfFile::read_header() {
    struct stat status{};
    const int error = file_ ? -system_call(SYS_fstat, file_.descriptor(), &status) : file_.error();
    if (error != 0) return {error, std::string(error_text(error))};
    if (S_ISDIR(status.st_mode)) return {EACCES, std::string(error_text(EISDIR))};
    if (!S_ISREG(status.st_mode)) return {EACCES, "not a regular file"};
    size_ = status.st_size;

    if (!file_.read_at(0, &header_, std::min<u64>(size_, sizeof header_))) return {EIO, "cannot be read"};
    if (std::memcmp(header_.e_ident, ELFMAG, SELFMAG) != 0) {
        return not_runnable(describe_other_file(bytes_of(header_).substr(0, size_)));
    }
    const bool big_endian = header_.e_ident[EI_DATA] == ELFDATA2MSB;
    machine_ = big_endian ? __builtin_bswap16(header_.e_machine) : header_.e_machine;
    if (size_ < (is_narrow() ? sizeof(Elf32_Ehdr) : sizeof header_)) return truncated("its header");
    if (is_narrow()) header_ = convert_record<Elf64_Ehdr>(read_unaligned<Elf32_Ehdr>(&header_));
    if (is_narrow() && machine_ != EM_386) {
        return not_runnable("unsupported architecture: 32-bit " + machine_name(machine_));
    }
    if (big_endian) return not_runnable("unsupported architecture: big-endian " + machine_name(machine_));
    if (header_.e_ident[EI_CLASS] != (machine_ == EM_386 ? ELFCLASS32 : ELFCLASS64))
        return corrupt("its class is wrong");
    if (header_.e_type == ET_REL) return not_runnable("an object file, not a program");
    if (header_.e_type == ET_CORE) return not_runnable("a core dump, not a program");
    if (header_.e_type != ET_EXEC && header_.e_type != ET_DYN) return corrupt("its type is unknown");
    return {};
}

LoadError ElfFile::read_segments() {
    const u64 table_size = u64{header_.e_phnum} * header_.e_phentsize;
    if (header_.e_phentsize != (is_narrow() ? sizeof(Elf32_Phdr) : sizeof(Elf64_Phdr)))
        return corrupt("its program headers have the wrong size");
    if (table_size > largest_segment_table) return corrupt("its program headers take more than 64 KiB");
    segments_ = read_table<Elf64_Phdr, Elf32_Phdr>(header_.e_phoff, table_size);
    if (segments_.size() != header_.e_phnum) return truncated("its program headers");

    bool loads_something = false;
    for (const Elf64_Phdr& segment : segments_) {
        LoadError error;
        if (segment.p_type == PT_LOAD) error = check_loadable(segment, size_);
        if (segment.p_type == PT_INTERP && interpreter_.empty()) error = read_interpreter(segment);
        if (error) return error;
        loads_something |= segment.p_type == PT_LOAD && segment.p_memsz != 0;
    }
    return loads_something ? LoadError() : corrupt("it has nothing to load");
}

LoadError ElfFile::read_interpreter(const Elf64_Phdr& segment) {
    if (segment.p_filesz < 2 || segment.p_filesz > PATH_MAX) return corrupt("its dynamic loader's path has a bad size");
    std::string text(segment.p_filesz, '\0');
    if (!file_.read_at(segment.p_offset, text.data(), text.size())) return truncated("its dynamic loader's path");
    if (text.front() == '\0' || text.back() != '\0') return corrupt("its dynamic loader's path is malformed");
    interpreter_ = text.substr(0, text.find('\0'));
    return {};
}

bool ElfFile::reading_implies_executing() const {
    return is_narrow() && std::ranges::count(segments_, PT_GNU_STACK, &Elf64_Phdr::p_type) == 0;
}

std::string machine_name(u16 machine) {
    switch (machine) {
        case EM_386: return "x86";
        case EM_X86_64: return "x86-64";
        case EM_ARM: return "Arm";
        case EM_AARCH64: return "AArch64";
        case EM_RISCV: return "RISC-V";
        case EM_LOONGARCH: return "LoongArch";
        case EM_MIPS: return "MIPS";
        case EM_PPC:
        case EM_PPC64: return "PowerPC";
        case EM_S390: return "s390";
        case EM_SPARC:
        case EM_SPARCV9: return "SPARC";
        default: return "ELF machine " + std::to_string(machine);
    }
}

}  // namespace transom::os
