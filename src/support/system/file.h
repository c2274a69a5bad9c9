// A descriptor that closes itself. The guest shares the descriptor table, so none may outlive a system call.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <string>
#include <utility>
#include <vector>

#include "support/types.h"

namespace transom {

class File {
public:
    // Takes the result of a system call: a descriptor or a negated error number.
    explicit File(i64 result = -1) : descriptor_(static_cast<int>(result)) {}
    static File open(const std::string& path, int flags = O_RDONLY, int directory = AT_FDCWD);

    File(File&& other) noexcept : descriptor_(other.release()) {}
    File& operator=(File&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        return *this;
    }
    ~File();

    explicit operator bool() const { return descriptor_ >= 0; }
    int descriptor() const { return descriptor_; }
    // The positive error number, if opening failed.
    int error() const { return -descriptor_; }
    int release() { return std::exchange(descriptor_, -1); }

    // Everything from the current position on, up to the first error.
    std::string read_all() const;
    // False unless all of it could be read.
    bool read_at(u64 offset, void* buffer, u64 size) const;

private:
    int descriptor_;
};

// Whether RLIMIT_FSIZE allows a file of this size, even one in memory. Writing past it would raise SIGXFSZ.
bool may_write_file_of(u64 size);

// Whether RLIMIT_NOFILE keeps the kernel from handing out this number.
bool is_beyond_descriptor_limit(int descriptor);

// What a folder holds, in the kernel's order, with "." and "..".
std::vector<std::string> names_in(const File& folder);

// The target of a symbolic link; empty if `path` is none.
std::string read_link(const std::string& path, int directory = AT_FDCWD);

// What /proc calls the file behind a descriptor; empty without /proc.
std::string path_of_descriptor(int descriptor);

}  // namespace transom
