#include "linux/files/hidden_descriptors.h"

#include <sys/stat.h>

#include <algorithm>

#include "linux/files/proc_text.h"
#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::os {

bool is_hidden(int descriptor) {
    return (descriptor == memory_cache::descriptor && memory_cache::is_open()) || is_spare_descriptor(descriptor);
}

std::vector<int> hidden_descriptors() {
    std::vector<int> numbers;
    for (const int number : {memory_cache::descriptor, spare_descriptor.load()}) {
        if (is_hidden(number) && std::ranges::count(numbers, number) == 0) numbers.push_back(number);
    }
    std::ranges::sort(numbers);
    return numbers;
}

bool names_hidden_descriptor(int folder, const std::string& path) {
    if (!may_have_hidden_descriptors()) return false;
    const size_t name_start = path.rfind('/') + 1;
    const std::string name = path.substr(name_start);
    const int number = static_cast<int>(leading_number(name));
    if (!is_hidden(number) || name != std::to_string(number)) return false;

    // A guest's process that this one has forked, or was forked by, hides the same descriptor.
    const std::string parent = path.substr(0, name_start);
    const std::string link = parent + "../fd/" + name;
    struct stat listed{}, own{};
    return !read_link(link, folder).empty() && !read_link(parent + "../root", folder).empty() &&
           system_call(SYS_newfstatat, folder, link.c_str(), &listed, 0) == 0 &&
           system_call(SYS_fstat, number, &own) == 0 && listed.st_dev == own.st_dev && listed.st_ino == own.st_ino;
}

}  // namespace transom::os
