// The program that a process runs, as /proc describes it.
#pragma once

#include <string>
#include <vector>

#include "linux/abi/process_image.h"
#include "linux/files/file_image.h"

namespace transom::os {

struct Extent {
    u64 start = 0;
    u64 end = 0;
};

struct Program {
    u64 stack_pointer = 0;
    std::string executable_path;  // Absolute, on the host, as it was at the start.
    FileImage file;
    Extent code;
    Extent data;
    Extent arguments;
    Extent environment;
    std::vector<AuxiliaryEntry> auxiliary;
};

}  // namespace transom::os
