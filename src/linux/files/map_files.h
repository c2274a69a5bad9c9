// The folder /proc/PID/map_files, whose links are named after a guest's mappings. The host's are named after its own.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linux/files/mapping_lists.h"

namespace transom::os {

// Takes the folder's path, with a final slash. Gives nothing unless it describes a guest.
std::optional<std::vector<MappedFile>> mapped_files_in(const std::string& folder, int start);

// The host's path for what may be one of those links. Costs no system call unless its name has their form.
std::string path_of_mapped_file(int start, std::string path);

// Whether a last component could be an entry of such a folder.
bool is_name_of_range(std::string_view name);

}  // namespace transom::os
