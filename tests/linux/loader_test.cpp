#include "linux/loader/loader.h"

#include <gtest/gtest.h>

#include <cstring>
#include <map>
#include <random>

#include "linux/loader/symbols.h"
#include "support/scratch_folder.h"

extern "C" int function_to_be_named(int value) { return value * 3; }

namespace transom::os {
namespace {

constexpr u64 page = memory::guest_page_size;

// Headers and code in one page, a gap, then 8 bytes of data followed by zeros.
struct SmallProgram {
    Elf64_Ehdr header{.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                      .e_type = ET_DYN,
                      .e_machine = EM_RISCV,
                      .e_entry = 0x40,
                      .e_phoff = sizeof(Elf64_Ehdr),
                      .e_phentsize = sizeof(Elf64_Phdr),
                      .e_phnum = 3};
    Elf64_Phdr code{PT_LOAD, PF_R | PF_X, 0, 0, 0, sizeof(SmallProgram), sizeof(SmallProgram), 16 * page};
    Elf64_Phdr data{PT_LOAD, PF_R | PF_W, 0, 2 * page, 0, 8, 2 * page, page};
    Elf64_Phdr loader{PT_NULL, PF_R, offsetof(SmallProgram, loader_path), 0, 0, 8, 8, 1};
    std::array<char, 8> loader_path{"/ld\n.so"};

    std::string bytes() const { return {reinterpret_cast<const char*>(this), sizeof *this}; }

    SmallProgram fixed_at(u64 address) const {
        SmallProgram program = *this;
        program.header.e_type = ET_EXEC;
        for (u64* field : {&program.header.e_entry, &program.code.p_vaddr, &program.data.p_vaddr}) *field += address;
        return program;
    }
};

class Loader : public testing::Test {
protected:
    LoadedProgram load(memory::AddressSpace& memory, std::string_view contents) const {
        const Invocation invocation{"./name", "", {"first", ""}, {"A=b"}, "machine", {{AT_HWCAP, 5}, {AT_SECURE, 1}}};
        return load_program(memory, ElfFile::open(root.write("/program", contents)), Paths(root.path()), invocation);
    }
    LoadedProgram load(std::string_view contents) { return load(memory, contents); }

    ScratchFolder root;
    memory::AddressSpace memory{memory::CodeModel::Fenced};
};

const char* text_at(u64 address) { return reinterpret_cast<const char*>(address); }

TEST_F(Loader, MapsSegmentsWithTheirAlignmentAndZeros) {
    const LoadedProgram program = load(SmallProgram().bytes());
    ASSERT_EQ(program.error.message, "");
    const u64 base = program.entry - 0x40;
    EXPECT_EQ(base % (16 * page), 0U);
    EXPECT_EQ(memory.mapping_at(base).protection, PROT_READ | PROT_EXEC);
    EXPECT_FALSE(memory.mapping_at(base + page).present);
    EXPECT_EQ(std::string(text_at(base + 2 * page), 2 * page),
              SmallProgram().bytes().substr(0, 8) + std::string(2 * page - 8, '\0'));
    EXPECT_EQ(memory.layout().usage.total - memory.layout().usage.stack, 3 * page);
    EXPECT_EQ(program.executable_path, root.path() + "/program");
}

TEST_F(Loader, BuildsTheStackAsLinuxDoes) {
    SmallProgram dynamic = SmallProgram().fixed_at(0x200000);
    dynamic.loader.p_type = PT_INTERP;
    root.write(dynamic.loader_path.data(), SmallProgram().bytes());
    const LoadedProgram program = load(dynamic.bytes());
    ASSERT_EQ(program.error.message, "");
    EXPECT_EQ(memory.brk(0), 0x204000U);

    EXPECT_EQ(program.stack_pointer % 16, 0U);
    const u64* words = reinterpret_cast<const u64*>(program.stack_pointer);
    EXPECT_EQ(words[0], 2U);
    EXPECT_STREQ(text_at(words[1]), "first");
    EXPECT_STREQ(text_at(words[2]), "");
    EXPECT_STREQ(text_at(words[4]), "A=b");
    EXPECT_EQ(words[3] | words[5], 0U);
    std::map<u64, u64> auxiliary;
    for (words += 6; words[0] != AT_NULL; words += 2) EXPECT_TRUE(auxiliary.emplace(words[0], words[1]).second);
    EXPECT_EQ(auxiliary[AT_ENTRY], 0x200040U);
    EXPECT_EQ(auxiliary[AT_PHDR], 0x200000 + sizeof(Elf64_Ehdr));
    EXPECT_EQ(auxiliary[AT_BASE] + 0x40, program.entry);
    EXPECT_EQ(auxiliary[AT_HWCAP], 5U);
    EXPECT_EQ(auxiliary[AT_SECURE], 1U);
    EXPECT_STREQ(text_at(auxiliary[AT_EXECFN]), "./name");
    EXPECT_STREQ(text_at(auxiliary[AT_PLATFORM]), "machine");
}

TEST_F(Loader, NamesTheCauseOfARefusal) {
    const auto refusal = [&](void (*damage)(SmallProgram&)) {
        SmallProgram program;
        damage(program);
        return load(program.bytes()).error.message;
    };
    EXPECT_EQ(refusal([](SmallProgram& program) { program.header.e_ident[EI_CLASS] = ELFCLASS32; }),
              "unsupported architecture: 32-bit RISC-V");
    EXPECT_EQ(refusal([](SmallProgram& program) { program.header.e_type = ET_REL; }), "an object file, not a program");
    EXPECT_EQ(refusal([](SmallProgram& program) { program.data.p_memsz = 1; }),
              "corrupt ELF file: a segment is larger in the file than in memory");
    EXPECT_EQ(refusal([](SmallProgram& program) { program.loader.p_type = PT_INTERP; }),
              "its dynamic loader /ld\\n.so is missing from " + root.path() + "; use -L to name a root for RISC-V");
    EXPECT_EQ(load("#!/bin/sh\n").error.message, "not an ELF file");
    EXPECT_EQ(ElfFile::open(root.path()).error().message, "Is a directory");
    EXPECT_EQ(ElfFile::open(root.path() + "/absent").error().number, ENOENT);
    for (size_t size = SELFMAG; size < sizeof(SmallProgram); size++) {
        EXPECT_TRUE(load(SmallProgram().bytes().substr(0, size)).error.message.starts_with("truncated ELF file"))
            << size;
    }
}

TEST_F(Loader, SurvivesMutatedFiles) {
    const std::array originals{SmallProgram().bytes(), SmallProgram().fixed_at(0x200000).bytes(),
                               File::open("/bin/true").read_all()};
    const std::array<u64, 7> edges{0, 1, page - 1, u64{1} << 32, u64{1} << 46, u64{1} << 63, ~u64{0}};
    std::mt19937_64 random(1);
    int loaded = 0;
    constexpr int rounds = 4000;
    for (int round = 0; round < rounds; round++) {
        std::string file = originals[round % originals.size()];
        for (u64 count = 1 + random() % 4; count > 0; count--) {
            // The program headers are at the start, the section headers at the end.
            const u64 distance = random() % std::min<u64>(file.size(), 1024);
            const u64 offset = random() % 4 != 0 ? distance : file.size() - 1 - distance;
            if (random() % 2 == 0) {
                file[offset] = static_cast<char>(random());
            } else {
                file.replace(offset / 8 * 8, 8, reinterpret_cast<const char*>(&edges[random() % edges.size()]), 8);
            }
        }
        if (random() % 16 == 0) file.resize(random() % file.size());

        memory::AddressSpace fresh(memory::CodeModel::Fenced);
        const LoadedProgram program = load(fresh, file);
        ASSERT_EQ(program.error.message.empty(), !program.error) << "round " << round;
        ASSERT_EQ(program.error.message.find('\n'), std::string::npos) << "round " << round;
        ASSERT_NE(describe_file_offset(root.path() + "/program", random() % (3 * page)), "");
        loaded += !program.error;
    }
    EXPECT_GT(loaded, rounds / 10);
    EXPECT_LT(loaded, rounds * 9 / 10);
}

TEST(Symbols, NameTheFunctionAndItsFile) {
    EXPECT_EQ(describe_address(reinterpret_cast<u64>(&function_to_be_named) + 2),
              "function_to_be_named+0x2 in " + escaped(read_link("/proc/self/exe")));
    EXPECT_EQ(describe_address(8), "");
}

}  // namespace
}  // namespace transom::os
