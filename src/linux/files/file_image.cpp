#include "linux/files/file_image.h"

#include "support/output.h"
#include "support/system/system_call.h"

namespace transom::os {

FileImage::FileImage(const File& file) {
    struct stat status{};
    if (system_call(SYS_fstat, file.descriptor(), &status) != 0) return;
    size_ = status.st_size;
    device_ = status.st_dev;
    inode_ = status.st_ino;
    pages_ = Pages::of_file(file.descriptor(), size_);
}

bool FileImage::is_at(const std::string& path) const {
    struct stat status{};
    return system_call(SYS_newfstatat, AT_FDCWD, path.c_str(), &status, 0) == 0 && status.st_dev == device_ &&
           status.st_ino == inode_;
}

File FileImage::copy(const char* name) const {
    if (!pages_) return File(-ENOENT);
    if (!may_write_file_of(size_)) return File(-EFBIG);
    File copy(system_call(SYS_memfd_create, name, 0));
    const std::string_view bytes(reinterpret_cast<const char*>(pages_.data()), size_);
    return !copy || write_all(copy.descriptor(), bytes) ? std::move(copy) : File(-ENOMEM);
}

}  // namespace transom::os
