// --root: a private mount namespace whose root is the guest's, inside a user namespace if that takes one.
#pragma once

#include <string>

namespace transom::cli {

// Ends the process on failure. Changes `cache_folder` to the path that leads to it from inside, or empties it.
void enter_root(const std::string& root, std::string& cache_folder);

}  // namespace transom::cli
