#include <gtest/gtest.h>

#include "linux/loader/executable.h"

namespace transom::os {
namespace {

using Words = std::vector<std::string>;

TEST(ScriptLine, HasAnInterpreterAndOneArgument) {
    EXPECT_EQ(parse_script_line("#!/bin/sh\necho"), Words{"/bin/sh"});
    EXPECT_EQ(parse_script_line("#!/bin/sh"), Words{"/bin/sh"});
    EXPECT_EQ(parse_script_line("#! \t/bin/env  -S a b \t\nc"), (Words{"/bin/env", "-S a b"}));
}

TEST(ScriptLine, MayCutTheArgumentButNotTheInterpreter) {
    EXPECT_EQ(parse_script_line("#!/x " + std::string(251, 'a')), (Words{"/x", std::string(250, 'a')}));
    EXPECT_EQ(parse_script_line("#!" + std::string(254, 'a')), Words{});
}

TEST(ScriptLine, NeedsAnInterpreter) {
    for (const char* start : {"", "#", "#!", "#!  \n/bin/sh", "\177ELF"}) EXPECT_EQ(parse_script_line(start), Words{});
}

}  // namespace
}  // namespace transom::os
