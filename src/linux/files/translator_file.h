// The translator's own executable, which every translated exec runs again. It keeps no descriptor, and a guest may lose
// both /proc and the file's path at any time, even by another process's doing. So the file is mapped at the start, and
// is executed from memory once no name reaches it.
#pragma once

#include <string>

#include "linux/files/file_image.h"

namespace transom::os {

class TranslatorFile {
public:
    // For a translator that the kernel can always start again, so that no image is needed.
    TranslatorFile() = default;
    // `path` is absolute, or empty if it is unknown. `running` is open if the translator was started from memory.
    TranslatorFile(std::string path, const File& running);

    const std::string& path() const { return path_; }

    // Fails if the translator is out of reach.
    File open_in_file_system() const;
    // A descriptor that survives exec. Fails if no image was kept.
    File copy_of_image() const { return image_.copy("transom"); }

private:
    std::string path_;
    FileImage image_;
};

}  // namespace transom::os
