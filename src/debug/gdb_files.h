// gdb's vFile packets, by which it reads the guest's program and libraries. Nothing can be written.
#pragma once

#include <map>

#include "linux/task/process.h"
#include "support/system/file.h"

namespace transom::debug {

class GdbFiles {
public:
    explicit GdbFiles(os::Process& process) : process_(process) {}

    // Takes what follows "vFile:".
    std::string answer(std::string_view request);

private:
    std::string open(std::string_view arguments);
    std::string read_link(std::string_view arguments) const;
    File open_as_guest(const std::string& path) const;

    os::Process& process_;
    std::map<u64, File> files_;
};

}  // namespace transom::debug
