// gdb's vFile packets, by which it reads the guest's program and libraries. Nothing can be written.
#pragma once

#include <map>

#include "linux/files/paths.h"
#include "support/system/file.h"

namespace transom::debug {

class GdbFiles {
public:
    explicit GdbFiles(const os::Paths& paths) : paths_(paths) {}

    // Takes what follows "vFile:".
    std::string answer(std::string_view request);

private:
    std::string open(std::string_view arguments);

    const os::Paths& paths_;
    std::map<u64, File> files_;
};

}  // namespace transom::debug
