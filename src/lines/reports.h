// Each report takes in files that a tool has written, adds them up, and gives them again by source line. Bad input
// throws std::runtime_error.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/types.h"

namespace transom::lines {

// Where a module's file is, given its path with a tool's escapes and the root that it ran in.
std::string file_of_module(std::string_view path, const std::string& root);

// From drcov to lcov.
class CoverageReport {
public:
    static constexpr std::string_view magic = "DRCOV VERSION: 2\n";

    void add(std::string_view drcov);
    std::string text(const std::string& root) const;

    struct Block {
        u32 offset;
        u16 size;
        u16 module;
    };

private:
    std::map<std::string, std::vector<Block>> blocks_;  // By module.
};

// From callgrind's format with addresses to the same with files, functions and lines.
class ProfileReport {
public:
    static constexpr std::string_view magic = "# callgrind format\nversion: 1\ncreator: transom\npositions: instr\n";

    void add(std::string_view addresses);
    std::string text(const std::string& root) const;

private:
    std::map<std::string, std::map<u64, u64>> costs_;  // By module and address.
};

}  // namespace transom::lines
