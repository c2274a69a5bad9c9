// A file kept within reach by a mapping. A descriptor would do, but the guest would see it and could close it.
#pragma once

#include "support/system/file.h"
#include "support/system/pages.h"

namespace transom::os {

class FileImage {
public:
    FileImage() = default;
    explicit FileImage(const File& file);

    explicit operator bool() const { return static_cast<bool>(pages_); }
    u64 address() const { return pages_.start(); }
    bool is_at(const std::string& path) const;
    // A memory file with the same bytes, which survives exec.
    File copy(const char* name) const;

private:
    Pages pages_;
    u64 size_ = 0;
    u64 device_ = 0;
    u64 inode_ = 0;
};

}  // namespace transom::os
