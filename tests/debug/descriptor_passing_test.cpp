#include "debug/descriptor_passing.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/scratch_folder.h"

namespace transom::debug {
namespace {

void send_from_child(const DescriptorMailbox& mailbox, const File& file) {
    const pid_t child = fork();
    if (child == 0) {
        mailbox.send(file.descriptor());
        _exit(0);
    }
    ASSERT_EQ(waitpid(child, nullptr, 0), child);
}

TEST(DescriptorMailbox, TakesOnlyWhatItsOwnProcessHasSent) {
    const ScratchFolder folder;
    const DescriptorMailbox mailbox;
    send_from_child(mailbox, File::open(folder.write("/other", "other")));
    mailbox.send(File::open(folder.write("/own", "own")).descriptor());
    EXPECT_EQ(mailbox.take().read_all(), "own");
}

TEST(DescriptorMailbox, IsEmptyIfOnlyOthersHaveSent) {
    const ScratchFolder folder;
    const DescriptorMailbox mailbox;
    send_from_child(mailbox, File::open(folder.write("/other", "other")));
    EXPECT_FALSE(mailbox.take());
}

}  // namespace
}  // namespace transom::debug
