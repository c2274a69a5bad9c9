#pragma once

#include <string>

#include "support/types.h"

namespace transom::os {

struct FilePlace {
    std::string path;  // Empty if no file is mapped there.
    u64 offset = 0;
};
FilePlace mapped_place(u64 address);

}  // namespace transom::os
