#include "support/output.h"

#include <gtest/gtest.h>

namespace transom {
namespace {

TEST(Output, EscapesWhatCouldEndALineOrSteerATerminal) {
    EXPECT_EQ(escaped("a \"b\"\\\n\r\t\x1b[0m\x7f"), R"(a \"b\"\\\n\r\t\x1b[0m\x7f)");
    EXPECT_EQ(escaped(std::string_view("\0", 1)), R"(\x00)");
    EXPECT_EQ(escaped("\xc2\x9b"), R"(\xc2\x9b)");
}

TEST(Output, KeepsOnlyWellFormedUtf8) {
    EXPECT_EQ(escaped("é € 😀"), "é € 😀");
    EXPECT_EQ(escaped("\xff \xc0\xaf \xed\xa0\x80 \xe2\x82"), R"(\xff \xc0\xaf \xed\xa0\x80 \xe2\x82)");
}

}  // namespace
}  // namespace transom
