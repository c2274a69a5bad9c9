// One table gives each option's name, variable, help and meaning.
#pragma once

#include "cli/command_line.h"
#include "cli/value.h"

namespace transom::cli {

struct Option {
    // Paths are passed on once they are absolute, and so count as FirstProgram.
    enum Scope : u8 { FirstProgram, Inherited };

    std::string_view name;
    std::string_view value_name;  // Empty for a flag.
    const char* variable;
    Scope scope;
    std::string_view help;  // Empty for one that --help leaves out.
    void (*apply)(CommandLine& line, const Value& value);

    std::string_view word() const { return name.substr(name.find_first_not_of('-')); }
};

std::span<const Option> all_options();

// The entry must last.
void set_variable(CommandLine& line, std::string_view entry);

}  // namespace transom::cli
