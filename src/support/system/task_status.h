// Reading the line of /proc/PID/stat. Its fields have the numbers of proc_pid_stat(5).
#pragma once

#include <algorithm>
#include <string_view>

namespace transom {

constexpr unsigned state_field = 3;

// From the state on. The name before that may have any character in it.
inline std::string_view stat_fields(std::string_view line) {
    return line.substr(std::min(line.rfind(')') + 2, line.size()));
}

// The line from that field on.
inline std::string_view stat_field(std::string_view line, unsigned number) {
    std::string_view rest = stat_fields(line);
    for (unsigned at = state_field; at < number && !rest.empty(); rest.remove_prefix(1)) at += rest.front() == ' ';
    return rest;
}

// Whether the task's state is one of these letters.
inline bool has_state_among(std::string_view line, std::string_view states) {
    return stat_fields(line).find_first_of(states) == 0;
}

}  // namespace transom
