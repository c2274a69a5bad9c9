#include "linux/files/busy_text.h"

#include <gtest/gtest.h>

#include "support/scratch_folder.h"

namespace transom::os {
namespace {

// Guests come to this only on kernels before 6.14.
TEST(BusyText, AWriterIsNoticed) {
    const ScratchFolder folder;
    const std::string path = folder.write("/program", "text");
    const File reader = File::open(path);
    // Without permission to execute, only a lease can tell.
    for (const mode_t mode : {0700, 0600}) {
        ASSERT_EQ(chmod(path.c_str(), mode), 0);
        EXPECT_FALSE(is_open_for_writing(reader));
        const File writer = File::open(path, O_WRONLY);
        EXPECT_TRUE(is_open_for_writing(reader));
    }
}

}  // namespace
}  // namespace transom::os
