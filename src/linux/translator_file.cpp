#include "linux/translator_file.h"

#include "support/output.h"
#include "support/system_call.h"

namespace transom::os {

void TranslatorFile::keep_image() {
    if (!image_) keep_image(open_in_file_system());
}

void TranslatorFile::keep_image(const File& file) {
    const i64 size = system_call(SYS_lseek, file.descriptor(), 0, SEEK_END);
    if (size <= 0) return;
    image_ = Pages::of_file(file.descriptor(), size);
    image_size_ = size;
    path_.clear();  // In another root it would name another file.
}

File TranslatorFile::open_in_file_system() const {
    File file = File::open("/proc/self/exe");
    return file || path_.empty() ? std::move(file) : File::open(path_);
}

File TranslatorFile::copy_of_image() const {
    if (!image_) return File(-ENOENT);
    File copy(system_call(SYS_memfd_create, "transom", 0));
    const std::string_view bytes(reinterpret_cast<const char*>(image_.data()), image_size_);
    return !copy || write_all(copy.descriptor(), bytes) ? std::move(copy) : File(-ENOMEM);
}

}  // namespace transom::os
