#include "linux/files/spare_descriptor.h"

#include <sys/stat.h>

#include "support/report.h"
#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::os {

bool names_spare_descriptor(int folder, const std::string& path) {
    const int spare = spare_descriptor;
    if (spare < 0) return false;
    const size_t name_start = path.rfind('/') + 1;
    const std::string name = std::to_string(spare);
    if (std::string_view(path).substr(name_start) != name) return false;

    // A guest's process that this one has forked, or was forked by, hides the same descriptor.
    const std::string parent = path.substr(0, name_start);
    const std::string link = parent + "../fd/" + name;
    struct stat listed{}, own{};
    return !read_link(link, folder).empty() && !read_link(parent + "../root", folder).empty() &&
           system_call(SYS_newfstatat, folder, link.c_str(), &listed, 0) == 0 && is_spare_descriptor(spare) &&
           system_call(SYS_fstat, spare, &own) == 0 && listed.st_dev == own.st_dev && listed.st_ino == own.st_ino;
}

}  // namespace transom::os
