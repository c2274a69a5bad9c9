// -L: an absolute path names the file inside the guest's root if there is one, and the host's file otherwise.
#pragma once

#include <string>
#include <string_view>

namespace transom::os {

enum class LastLink : bool { Keep, Follow };

class Paths {
public:
    // `root` is absolute, or empty for none.
    explicit Paths(std::string root = {});
    const std::string& root() const { return root_; }

    // The path to give the host's kernel. Symbolic links inside the root stay inside it, absolute ones too.
    std::string resolve(std::string path, LastLink last_link = LastLink::Follow) const;

private:
    std::string root_;
};

}  // namespace transom::os
