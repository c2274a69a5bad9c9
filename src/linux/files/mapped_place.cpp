#include "linux/files/mapped_place.h"

#include "linux/files/proc_text.h"
#include "support/system/file.h"

namespace transom::os {

FilePlace mapped_place(u64 address) {
    const std::string maps = File::open("/proc/thread-self/maps").read_all();
    for (const HostMapping& mapping : parse_host_mappings(maps)) {
        if (address >= mapping.start && address < mapping.end && mapping.name.starts_with('/')) {
            return {std::string(mapping.name), mapping.offset + (address - mapping.start)};
        }
    }
    return {};
}

}  // namespace transom::os
