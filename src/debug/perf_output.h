// Tells Linux's perf what translated code stands for, in the two formats that it reads.
#pragma once

#include <map>
#include <string>

#include "engine/hooks/code_listener.h"
#include "linux/loader/symbols.h"

namespace transom::debug {

class PerfOutput final : public engine::CodeListener {
public:
    struct Formats {
        bool map = false;         // /tmp/perf-PID.map, which names code.
        std::string dump_folder;  // For jit-PID.dump, which holds the code too. Absolute, or empty.
    };

    // After a guest's exec, the process's files are continued.
    PerfOutput(Formats formats, bool continues) : formats_(std::move(formats)), continues_(continues) {}

    void code_added(const Added& added) override;

private:
    struct NamedFile {
        os::FileSymbols symbols;
        u64 shift;  // From an offset in the file to one in its image, for a PE file.
    };

    std::string name_of(const Added& added);
    void write_dump(const Added& added, const std::string& name, i64 process, bool is_first, int flags);

    const Formats formats_;
    bool continues_;
    i64 process_ = 0;
    std::map<u64, NamedFile> symbols_;  // By CodePage::file.
};

}  // namespace transom::debug
