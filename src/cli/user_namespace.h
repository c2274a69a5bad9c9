// Gives an ordinary user mounts of their own. Both end the process on failure.
#pragma once

#include <string>

namespace transom::cli {

// Package managers need more users than root. They get the user's subordinate ids where the system grants some.
void become_root_of_user_namespace();
// The caller keeps their ids, and has all capabilities until drop_capabilities().
void stay_self_in_user_namespace();
void drop_capabilities();

// The line of /etc/passwd or /etc/group for that id, without its end; empty if there is none.
std::string account_line(const char* file, unsigned id);

// Fails with errno's text unless the step of entering a root has succeeded.
void require_for_root(bool succeeded, const std::string& action);

}  // namespace transom::cli
