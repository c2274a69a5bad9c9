#include "linux/files/translator_file.h"

namespace transom::os {

TranslatorFile::TranslatorFile(std::string path, const File& running) : path_(std::move(path)) {
    image_ = running ? FileImage(running) : FileImage(open_in_file_system());
}

File TranslatorFile::open_in_file_system() const {
    File file = File::open("/proc/self/exe");
    // In another root, the path may name another file.
    const bool has_path = !file && !path_.empty() && (!image_ || image_.is_at(path_));
    return has_path ? File::open(path_) : std::move(file);
}

}  // namespace transom::os
