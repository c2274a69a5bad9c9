// Where the lines of -strace and -d go.
#pragma once

#include <string>
#include <string_view>

namespace transom {

struct Log {
    std::string path;            // Absolute, or empty for the reports. "%d" in it stands for the process's id,
    bool is_per_thread = false;  // or else for the thread's.

    std::string own_path() const;
    // In one write, so that the lines of several tasks do not mix.
    void write(std::string_view text) const;
};

}  // namespace transom
