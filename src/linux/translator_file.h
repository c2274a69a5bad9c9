// The translator's own executable, which every translated exec runs again. It keeps no descriptor, and a guest may move
// to a root without /proc or a copy of the translator. So before that happens the file is mapped, and from then on it
// is executed from memory.
#pragma once

#include <string>

#include "linux/file_image.h"

namespace transom::os {

class TranslatorFile {
public:
    // `path` is absolute, or empty if it is unknown.
    explicit TranslatorFile(std::string path) : path_(std::move(path)) {}

    const std::string& path() const { return path_; }

    // Call before a change of root.
    void keep_image();
    void keep_image(const File& file);

    // Fails if the translator is out of reach.
    File open_in_file_system() const;
    // A descriptor that survives exec. Fails if no image was kept.
    File copy_of_image() const { return image_.copy("transom"); }

private:
    std::string path_;
    FileImage image_;
};

}  // namespace transom::os
