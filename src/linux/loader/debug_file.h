#pragma once

#include <string>

namespace transom::os {

// The separate file with the symbols and source lines of an ELF file, or empty if none is installed. It is found by
// build id, in the usr/lib/debug of any folder above the file: a guest's root is among those.
std::string debug_file_of(const std::string& path);

}  // namespace transom::os
