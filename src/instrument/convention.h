// How each guest's functions take arguments and return.
#pragma once

#include <array>
#include <string_view>

namespace transom::instrument {

struct Convention {
    std::string_view machine;
    std::string_view stack_pointer;
    std::array<std::string_view, 6> arguments;
    std::string_view result;
    std::string_view link;  // Empty if the return address is on top of the stack.
};

inline constexpr std::array conventions{
    Convention{"riscv64", "sp", {"a0", "a1", "a2", "a3", "a4", "a5"}, "a0", "ra"},
    Convention{"x86_64", "rsp", {"rdi", "rsi", "rdx", "rcx", "r8", "r9"}, "rax", ""},
};

}  // namespace transom::instrument
