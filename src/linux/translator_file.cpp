#include "linux/translator_file.h"

namespace transom::os {

void TranslatorFile::keep_image() {
    if (!image_) keep_image(open_in_file_system());
}

void TranslatorFile::keep_image(const File& file) {
    image_ = FileImage(file);
    if (image_) path_.clear();  // In another root it would name another file.
}

File TranslatorFile::open_in_file_system() const {
    File file = File::open("/proc/self/exe");
    return file || path_.empty() ? std::move(file) : File::open(path_);
}

}  // namespace transom::os
