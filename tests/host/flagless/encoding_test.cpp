// Each row of these machines' forms.inc is what llvm-mc makes of its syntax.
#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <regex>
#include <set>

#include "host/loongarch64/forms.h"
#include "host/mips64/forms.h"
#include "host/riscv64/forms.h"
#include "support/scratch_folder.h"

namespace transom::host::flagless {
namespace {

// Some instructions demand that their registers differ, or that a field's ends are in order.
bool is_allowed(const InstructionSet& set, Form form, const Operands& operands) {
    const Encoding& encoding = set.forms[form];
    std::set<i32> registers;
    for (const u8 row : encoding.used_rows()) {
        const std::string_view prefix = set.fields[row].spelling;
        const i32 value = operands[set.fields[row].operand];
        if ((prefix == "v" && value == 0) || (!prefix.empty() && !registers.insert(value).second)) return false;
        // The register after a wide source is part of it.
        if (prefix == "v" && !registers.insert(value ^ 1).second) return false;
    }
    const std::string_view syntax = encoding.syntax;
    if ((syntax.starts_with("bstr") || syntax.starts_with("dins")) && operands[3] < operands[2]) return false;
    if (syntax.starts_with("dext") && operands[2] + operands[3] > 64) return false;
    if (syntax.starts_with("jalr $") && operands[1] == 31) return false;
    return set.fits(form, operands) && set.spell(form, operands).find('?') == std::string::npos;
}

// An assembler wants a field's width, where the instruction holds its last bit.
std::string with_width(const std::string& text) {
    static const std::regex range(R"((\d+)\.\.(\d+))");
    std::smatch ends;
    if (text.find("..") == std::string::npos || !std::regex_search(text, ends, range)) return text;
    return ends.prefix().str() + ends[1].str() + ", " + std::to_string(std::stoi(ends[2]) - std::stoi(ends[1]) + 1);
}

void check_forms(const InstructionSet& set, const std::string& options, bool can_compress, const char* opening = "") {
    std::mt19937 random(1);
    std::vector<std::pair<std::string, u32>> lines;
    const ScratchFolder folder;
    const std::string source = folder.path() + "/forms.s", listing = folder.path() + "/forms.txt";
    std::ofstream assembly(source);
    assembly << opening;
    for (Form form = 0; form < set.forms.size(); ++form) {
        const Encoding& encoding = set.forms[form];
        ASSERT_EQ(encoding.bits & encoding.variable, 0) << encoding.syntax;
        if (can_compress) assembly << (encoding.size == 2 ? ".option rvc\n" : ".option norvc\n");
        for (int count = 0; count < 24;) {
            const Operands operands = set.decode(form, random());
            if (!is_allowed(set, form, operands)) continue;
            // With a zero, this is a hint to llvm-mc.
            if (std::string_view(encoding.syntax).starts_with("c.addi ") && operands[2] == 0) continue;
            const u32 word = set.encode(form, operands);
            ASSERT_EQ(set.decode(form, word), operands) << encoding.syntax;
            assembly << lines.emplace_back(with_width(set.spell(form, operands)), word).first << '\n';
            ++count;
        }
    }
    assembly.close();
    ASSERT_EQ(std::system(("llvm-mc-19 -no-warn -show-encoding " + options + " " + source + " -o " + listing).c_str()),
              0);

    std::ifstream file(listing);
    size_t count = 0;
    for (std::string line; std::getline(file, line);) {
        const size_t start = line.find("encoding: [");
        if (start == std::string::npos) continue;
        u32 wanted = 0;
        for (size_t at = start + 11, shift = 0; at < line.size(); at += 5, shift += 8) {
            wanted |= std::stoul(line.substr(at), nullptr, 16) << shift;
        }
        const auto& [text, word] = lines.at(count++);
        EXPECT_EQ(word, wanted) << text << " is" << line;
    }
    EXPECT_EQ(count, lines.size());
}

TEST(FlaglessEncoding, EveryRiscvFormMatchesTheAssembler) {
    check_forms(riscv64::instruction_set(), "-triple=riscv64 -mattr=+m,+a,+d,+c,+v,+zba,+zbb,+zbc,+zbs,+zicond", true);
}

TEST(FlaglessEncoding, EveryLoongArchFormMatchesTheAssembler) {
    check_forms(loongarch64::instruction_set(), "-triple=loongarch64 -mattr=+d,+lsx,+lasx", false);
}

TEST(FlaglessEncoding, EveryMipsFormMatchesTheAssembler) {
    check_forms(mips64::instruction_set(), "-triple=mips64el-linux-gnuabi64 -mcpu=mips64r2 -mattr=+msa", false,
                ".set noreorder\n.set noat\n");
}

}  // namespace
}  // namespace transom::host::flagless
