// The program that a process runs, as /proc describes it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "linux/abi/process_image.h"
#include "linux/files/file_image.h"

namespace transom::os {

struct Extent {
    u64 start = 0;
    u64 end = 0;
};

// As words of that size.
inline std::string pack_words(std::span<const u64> words, size_t size) {
    std::string bytes;
    for (const u64& word : words) bytes.append(reinterpret_cast<const char*>(&word), size);
    return bytes;
}

struct Program {
    static constexpr size_t most_auxiliary_entries = 40;

    std::string auxiliary_bytes() const {
        std::string bytes;
        for (const auto& [type, value] : auxiliary) bytes += pack_words(std::array{type, value}, word_size);
        return bytes;
    }

    size_t word_size = sizeof(u64);
    u64 stack_pointer = 0;
    u64 vdso = 0;
    std::string executable_path;  // Absolute, on the host, as it was at the start.
    FileImage file;
    Extent code;
    Extent announced_code;  // Where the host's kernel has been told that it is: in a mapping of its file.
    Extent data;
    Extent arguments;
    Extent environment;
    std::vector<AuxiliaryEntry> auxiliary;
};

}  // namespace transom::os
