#include "linux/files/map_files.h"

#include <algorithm>

#include "linux/files/other_guest.h"

namespace transom::os {

bool is_name_of_range(std::string_view name) {
    constexpr size_t shortest = std::size("1000-2000") - 1;
    return name.size() >= shortest && name.ends_with("000") && name.find("000-") != std::string_view::npos &&
           name.find_first_not_of("0123456789abcdef-") == std::string_view::npos;
}

std::optional<std::vector<MappedFile>> mapped_files_in(const std::string& folder, int start) {
    const std::string name = path_of_descriptor(File::open(folder + '.', O_PATH, start).descriptor());
    if (!name.ends_with("/map_files")) return std::nullopt;
    const std::optional<OtherGuest> guest = OtherGuest::at(folder + "../", O_RDONLY, start);
    const std::optional<MemoryOutline> outline = guest ? guest->outline() : std::nullopt;
    if (!outline) return std::nullopt;
    return list_mapped_files(*outline, File::open(folder + "../maps", O_RDONLY, start).read_all());
}

std::string path_of_mapped_file(int start, std::string path) {
    const size_t name_start = path.rfind('/') + 1;
    const std::string_view name = std::string_view(path).substr(name_start);
    if (!is_name_of_range(name)) return path;
    const std::string folder = path.substr(0, name_start);
    const auto files = mapped_files_in(folder, start);
    if (!files) return path;
    const auto found = std::ranges::find(*files, name, &MappedFile::name);
    return folder + (found != files->end() ? found->host_name : "0-0");
}

}  // namespace transom::os
