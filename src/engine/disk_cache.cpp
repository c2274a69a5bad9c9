#include "engine/disk_cache.h"

#include <elf.h>

#include <ctime>

#include "engine/cache_folder.h"
#include "support/hash.h"
#include "support/output.h"
#include "support/system_call.h"

extern "C" const Elf64_Ehdr __ehdr_start;

namespace transom::engine {
namespace {

constexpr size_t piece_size = 256 << 10;
// Rewriting a byte of an image is about this many times cheaper than translating one, over a few runs.
constexpr u64 rewrite_advantage = 128;
constexpr i64 seconds_between_touches = 60;

// The linker's build ID is among the executable's notes.
u64 build_identity() {
    const auto* const base = reinterpret_cast<const u8*>(&__ehdr_start);
    u64 identity = 0;
    for (const Elf64_Phdr& segment :
         std::span(reinterpret_cast<const Elf64_Phdr*>(base + __ehdr_start.e_phoff), __ehdr_start.e_phnum)) {
        if (segment.p_type == PT_NOTE) identity = hash_bytes({base + segment.p_offset, segment.p_filesz}, identity);
    }
    return identity;
}

}  // namespace

DiskCache::DiskCache(std::string folder, u64 size_limit, std::string_view variant)
    : folder_(std::move(folder)),
      size_limit_(size_limit),
      identity_(hash_bytes({reinterpret_cast<const u8*>(variant.data()), variant.size()}, build_identity())) {}

Pages DiskCache::map_image(u64 file) const {
    const File image =
        File::open(folder_ + "/" + cached_file_name(file ^ identity_), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    struct stat status{};
    if (!image || system_call(SYS_fstat, image.descriptor(), &status) != 0 || !is_trusted(status)) return {};
    if (std::time(nullptr) - status.st_mtime > seconds_between_touches) {
        system_call(SYS_utimensat, image.descriptor(), nullptr, nullptr, 0);
    }
    return Pages::of_file(image.descriptor(), status.st_size);
}

const Translation* DiskCache::find(u64 file, u64 position) {
    GuestFile& contents = files_[file];
    if (!std::exchange(contents.is_opened, true)) {
        contents.mapping = map_image(file);
        contents.image = DiskImage(contents.mapping.bytes(), identity_);
    }
    return contents.image.find(position);
}

void DiskCache::add(u64 file, const Translation& translation) {
    GuestFile& contents = files_[file];
    const std::span<const u8> bytes = translation.bytes();
    if (contents.added_size + bytes.size() > size_limit_) return;
    if (contents.added.empty() || contents.added.back().size() + bytes.size() > piece_size) {
        contents.added.emplace_back().reserve(piece_size);
    }
    std::vector<u8>& piece = contents.added.back();
    piece.insert(piece.end(), bytes.begin(), bytes.end());
    seal(std::span(piece).last(bytes.size()));
    contents.added_size += bytes.size();
}

void DiskCache::forget_new() {
    for (auto& [file, contents] : files_) {
        contents.added.clear();
        contents.added_size = 0;
    }
}

void DiskCache::save() {
    File folder;
    for (auto& [file, contents] : files_) {
        const u64 old_size = contents.is_outdated ? 0 : contents.mapping.size();
        if (contents.added_size * rewrite_advantage <= old_size) continue;
        if (!folder) folder = File::open(folder_, O_RDONLY | O_DIRECTORY);
        // A guest that has changed its user leaves the folder alone.
        struct stat status{};
        if (system_call(SYS_fstat, folder.descriptor(), &status) != 0 || status.st_uid != system_call(SYS_geteuid))
            return;
        if (publish(folder, file, contents)) contents.is_outdated = false;
        contents.added.clear();
        contents.added_size = 0;
    }
    if (folder) trim_cache(folder, size_limit_);
}

bool DiskCache::publish(const File& folder, u64 file, const GuestFile& contents) const {
    // Another process may have added to the image since this one opened it.
    const Pages latest = contents.is_outdated ? Pages() : map_image(file);
    std::vector<const Translation*> translations = DiskImage(latest.bytes(), identity_).translations();
    for (const std::vector<u8>& piece : contents.added) {
        for (size_t at = 0; at < piece.size(); at += translations.back()->size()) {
            translations.push_back(reinterpret_cast<const Translation*>(&piece[at]));
        }
    }
    const std::vector<u8> image = DiskImage::build(translations, identity_);
    if (image.size() > size_limit_ || !may_write_file_of(image.size())) return false;

    // What a killed writer leaves behind is named like an image, so it is removed in its turn.
    u64 unique = 0;
    system_call(SYS_getrandom, &unique, sizeof unique, 0);
    const std::string temporary = "new-" + cached_file_name(unique);
    const int place = folder.descriptor();
    const File output(system_call(SYS_openat, place, temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!output) return false;
    const bool is_published =
        system_call(SYS_fchmod, output.descriptor(), 0600) == 0 &&
        write_all(output.descriptor(), {reinterpret_cast<const char*>(image.data()), image.size()}) &&
        system_call(SYS_renameat2, place, temporary.c_str(), place, cached_file_name(file ^ identity_).c_str(), 0) == 0;
    if (!is_published) system_call(SYS_unlinkat, place, temporary.c_str(), 0);
    return is_published;
}

}  // namespace transom::engine
