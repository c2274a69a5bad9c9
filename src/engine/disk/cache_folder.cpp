#include "engine/disk/cache_folder.h"

#include <fmt/core.h>
#include <linux/fs.h>

#include <algorithm>

#include "support/hash.h"
#include "support/output.h"
#include "support/system/file_version.h"
#include "support/system/resource_limit.h"
#include "support/system/system_call.h"

namespace transom::engine {
namespace {

using Kind = CacheFolder::Kind;

constexpr size_t key_digits = 16;
constexpr std::array<std::string_view, 3> suffixes{".image", ".receipt", ".draft"};
// Every writer lists the folder.
constexpr size_t most_files = 2048;

std::optional<Kind> kind_of(std::string_view name) {
    if (name.find_first_not_of("0123456789abcdef") != key_digits) return std::nullopt;
    const auto* const suffix = std::ranges::find(suffixes, name.substr(key_digits));
    return suffix == suffixes.end() ? std::nullopt : std::optional(Kind(suffix - suffixes.begin()));
}

bool is_own(const File& file, struct stat& status, mode_t forbidden) {
    return file && system_call(SYS_fstat, file.descriptor(), &status) == 0 &&
           status.st_uid == system_call(SYS_geteuid) && (status.st_mode & forbidden) == 0;
}

}  // namespace

void CacheFolder::create(const std::string& path) {
    if (system_call(SYS_mkdirat, AT_FDCWD, path.c_str(), 0700) != -ENOENT) return;
    for (size_t end = 0; end != std::string::npos;) {
        end = path.find('/', end + 1);
        system_call(SYS_mkdirat, AT_FDCWD, path.substr(0, end).c_str(), 0700);
    }
}

CacheFolder::CacheFolder(const std::string& path, bool is_common) : folder_(File::open(path, O_RDONLY | O_DIRECTORY)) {
    struct stat status{};
    const bool is_private = is_own(folder_, status, S_IWOTH);
    if (folder_ && !(is_common ? (status.st_mode & S_ISVTX) != 0 : is_private)) folder_ = File(-EPERM);
    if (is_common) salt_ = hash_numbers({static_cast<u64>(system_call(SYS_geteuid))});
}

std::string CacheFolder::name_of(Kind kind, u64 key) const {
    return fmt::format("{:0{}x}{}", key ^ salt_, key_digits, suffixes[static_cast<u8>(kind)]);
}

File CacheFolder::open(Kind kind, u64 key, struct stat& status) const {
    File file = File::open(name_of(kind, key), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY, folder_.descriptor());
    return is_own(file, status, S_IWGRP | S_IWOTH) && S_ISREG(status.st_mode) ? std::move(file) : File();
}

// The file takes its name only once it is complete.
bool CacheFolder::write(Kind kind, u64 key, u64 size_limit, const std::function<bool(const Writer&)>& fill) const {
    const int folder = folder_.descriptor();
    const std::string draft = name_of(Kind::Draft, random_number());
    const File file(system_call(SYS_openat, folder, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!file) return false;
    // The guest's umask may have taken even the owner's rights.
    system_call(SYS_fchmod, file.descriptor(), 0600);
    // Writing past the guest's limit would send it a signal.
    u64 room = std::min(size_limit, soft_limit_of(RLIMIT_FSIZE));
    const auto append = [&](std::span<const u8> piece) {
        if (piece.size() > room) return false;
        room -= piece.size();
        return write_all(file.descriptor(), {reinterpret_cast<const char*>(piece.data()), piece.size()});
    };
    // Renaming over a file makes ext4 write the new one out at once, which an exchange does not.
    const auto rename = [&, name = name_of(kind, key)](int flags) {
        return system_call(SYS_renameat2, folder, draft.c_str(), folder, name.c_str(), flags) == 0;
    };
    const bool is_written = fill(append) && (rename(RENAME_EXCHANGE) || rename(0));
    remove(draft);
    return is_written;
}

CacheStore::Image CacheFolder::open_image(u64 key) const {
    struct stat status{};
    File file = open(Kind::Image, key, status);
    if (!file) return {};
    if (is_due_for_note(nanoseconds_of(status.st_mtim)))
        system_call(SYS_utimensat, file.descriptor(), nullptr, nullptr, 0);
    return {.file = std::move(file), .size = static_cast<u64>(status.st_size), .version = version_of(status)};
}

bool CacheFolder::write_image(u64 key, u64 size_limit, const std::function<bool(const Writer&)>& fill) const {
    return write(Kind::Image, key, size_limit, fill);
}

CacheStore::Receipt CacheFolder::load_receipt(u64 subject) const {
    struct stat status{};
    Receipt receipt;
    const bool is_read = open(Kind::Receipt, subject, status).read_at(0, &receipt, sizeof receipt);
    return is_read && !has_expired(nanoseconds_of(status.st_mtim)) ? receipt : Receipt{};
}

void CacheFolder::store_receipt(u64 subject, const Receipt& receipt) const {
    write(Kind::Receipt, subject, sizeof receipt,
          [&](const Writer& append) { return append({reinterpret_cast<const u8*>(&receipt), sizeof receipt}); });
}

std::vector<CacheFolder::Item> CacheFolder::list() const {
    const int folder = folder_.descriptor();
    std::vector<Item> items;
    for (std::string& name : names_in(folder_)) {
        const std::optional<Kind> kind = kind_of(name);
        struct stat status{};
        if (!kind || system_call(SYS_newfstatat, folder, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
        items.push_back({std::move(name), *kind, static_cast<u64>(status.st_size), nanoseconds_of(status.st_mtim)});
    }
    std::ranges::sort(items, {}, &Item::last_use);
    return items;
}

int CacheFolder::remove(const std::string& name) const {
    return static_cast<int>(-system_call(SYS_unlinkat, folder_.descriptor(), name.c_str(), 0));
}

CacheStore::Usage CacheFolder::usage() const {
    Usage usage;
    for (const Item& item : list()) {
        usage.bytes += item.size;
        usage.images += item.kind == Kind::Image;
    }
    return usage;
}

void CacheFolder::trim(u64 size_limit) const {
    const std::vector<Item> items = list();
    u64 size = 0;
    size_t count = 0;
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
        if (item->kind != Kind::Image && has_expired(item->last_use)) {
            remove(item->name);
            continue;
        }
        size += item->size;
        if (++count > most_files || size > size_limit) remove(item->name);
    }
}

int CacheFolder::clear() const {
    for (const Item& item : list()) {
        if (const int error = remove(item.name); error != 0 && error != ENOENT) return error;
    }
    return 0;
}

}  // namespace transom::engine
