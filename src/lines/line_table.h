// The source line of each address in an ELF file, from its DWARF or that of its separate debug file.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "support/types.h"

namespace transom::lines {

class LineTable {
public:
    // Optimised code has rows that take no room, for lines whose work another line's instructions do.
    struct Row {
        u64 start = 0;
        u64 end = 0;
        const std::string* file = nullptr;
        int line = 0;
    };

    // Empty if the file has no such information.
    explicit LineTable(const std::string& path);

    // By address.
    const std::vector<Row>& rows() const { return rows_; }
    const Row* find(u64 address) const;

private:
    std::set<std::string> files_;
    std::vector<Row> rows_;
};

}  // namespace transom::lines
