// Names for guest code addresses, from the symbol tables of the files mapped there.
#pragma once

#include <string>

#include "support/types.h"

namespace transom::os {

// Such as "main+0x1c in /usr/bin/true", or "/usr/bin/true+0x2f1c" without a symbol; escaped. Empty if no file is mapped
// there. Reads the file each time.
std::string describe_address(u64 address);
std::string describe_file_offset(const std::string& path, u64 offset);

}  // namespace transom::os
