#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "support/output.h"
#include "support/system/file.h"

namespace transom {

// A fresh folder that goes away with all that is in it.
class ScratchFolder {
public:
    ScratchFolder() : path_(std::filesystem::canonical(testing::TempDir()) / "transom-XXXXXX") {
        EXPECT_NE(mkdtemp(path_.data()), nullptr);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ~ScratchFolder() { std::filesystem::remove_all(path_); }

    const std::string& path() const { return path_; }

    // `name` starts with a slash. Both make missing folders and return the whole path.
    std::string write(const std::string& name, std::string_view contents) const {
        EXPECT_TRUE(write_all(File::open(prepared(name), O_WRONLY | O_CREAT).descriptor(), contents));
        return path_ + name;
    }
    std::string link(const std::string& name, const std::string& target) const {
        std::filesystem::create_symlink(target, prepared(name));
        return path_ + name;
    }

private:
    std::string prepared(const std::string& name) const {
        std::filesystem::create_directories(std::filesystem::path(path_ + name).parent_path());
        std::filesystem::remove(path_ + name);
        return path_ + name;
    }

    std::string path_;
};

}  // namespace transom
