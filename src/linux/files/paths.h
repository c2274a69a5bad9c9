// -L: an absolute path names the file inside the guest's root if there is one, and the host's file otherwise.
// A change goes to the file that a read would show, or is refused. docs/files.md gives the rule with examples.
#pragma once

#include <fcntl.h>

#include <string>
#include <string_view>

namespace transom::os {

enum class LastLink : bool { Keep, Follow };

// What a call does with a path.
enum class PathUse {
    Look,
    Change,  // Writes the file or its attributes, perhaps after creating it.
    Name,    // Gives this name to a file.
    Remove,  // Takes this name away.
};

struct Resolved {
    std::string path;  // What to give the host's kernel.
    int refusal = 0;   // An error number, if the call must not be made.
    bool follows_link = false;
};

class Paths {
public:
    // `root` is absolute, or empty for none.
    explicit Paths(std::string root = {});
    // Without symbolic links, as getcwd and /proc give it.
    const std::string& root() const { return root_; }

    // Symbolic links inside the root stay inside it, absolute ones too. A relative path starts at `folder`.
    Resolved resolve(std::string path, LastLink last_link, PathUse use, int folder = AT_FDCWD) const;
    std::string resolve(std::string path, LastLink last_link = LastLink::Follow) const;

    // Whether resolve() would surely leave it as it is.
    bool leaves_alone(std::string_view path, PathUse use) const {
        return root_.empty() || path.empty() || (use == PathUse::Look && !path.starts_with('/'));
    }
    // Where a look finds the file if the root has it and no link is on the way, which is for the caller to make sure
    // of. Empty if that takes more than the text to tell.
    std::string place_without_links(std::string_view path) const;

private:
    size_t size_of_root_in(std::string_view path) const;
    int refusal_of_relative(const std::string& path, LastLink last_link, PathUse use, int folder) const;

    std::string root_as_given_;
    std::string root_;
};

}  // namespace transom::os
