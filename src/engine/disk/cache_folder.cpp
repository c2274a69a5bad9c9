#include "engine/disk/cache_folder.h"

#include <dirent.h>
#include <fmt/core.h>
#include <linux/fs.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>

#include "support/hash.h"
#include "support/output.h"
#include "support/system/file_version.h"
#include "support/system/system_call.h"

namespace transom::engine {
namespace {

using namespace std::chrono_literals;
using Kind = CacheFolder::Kind;

constexpr size_t key_digits = 16;
constexpr std::array<std::string_view, 3> suffixes{".image", ".receipt", ".draft"};
// Every writer lists the folder.
constexpr size_t most_files = 2048;
constexpr auto time_between_notes = 60s;
constexpr auto lifetime_of_receipts_and_drafts = 5min;

struct Receipt {
    u64 hash;
    u64 checksum;
};

std::string name_of(Kind kind, u64 key) {
    return fmt::format("{:0{}x}{}", key, key_digits, suffixes[static_cast<u8>(kind)]);
}

std::optional<Kind> kind_of(std::string_view name) {
    if (name.find_first_not_of("0123456789abcdef") != key_digits) return std::nullopt;
    const auto* const suffix = std::ranges::find(suffixes, name.substr(key_digits));
    return suffix == suffixes.end() ? std::nullopt : std::optional(Kind(suffix - suffixes.begin()));
}

std::chrono::nanoseconds age_of(i64 time) {
    return abs(std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds(time));
}

// A crash may have damaged any file without changing its times.
bool has_expired(i64 time) {
    return age_of(time) > lifetime_of_receipts_and_drafts ||
           age_of(time) > std::chrono::steady_clock::now().time_since_epoch();
}

bool is_own(const File& file, struct stat& status, mode_t forbidden) {
    return file && system_call(SYS_fstat, file.descriptor(), &status) == 0 &&
           status.st_uid == system_call(SYS_geteuid) && (status.st_mode & forbidden) == 0;
}

}  // namespace

CacheFolder::Draft::Draft(const CacheFolder& folder, u64 size_limit)
    : folder_(folder.folder_.descriptor()),
      name_(name_of(Kind::Draft, random_number())),
      file_(system_call(SYS_openat, folder_, name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) {
    // Writing past the guest's limit would send it a signal.
    rlimit limit{};
    system_call(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, &limit);
    room_ = std::min<u64>(size_limit, limit.rlim_cur);
    // The guest's umask may have taken even the owner's rights.
    system_call(SYS_fchmod, file_.descriptor(), 0600);
}

CacheFolder::Draft::~Draft() {
    if (file_) system_call(SYS_unlinkat, folder_, name_.c_str(), 0);
}

bool CacheFolder::Draft::write(std::span<const u8> bytes) {
    if (!file_ || bytes.size() > room_) return false;
    room_ -= bytes.size();
    return write_all(file_.descriptor(), {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

// Renaming over a file makes ext4 write the new one out at once, which an exchange does not.
bool CacheFolder::Draft::publish(Kind kind, u64 key) {
    const std::string name = name_of(kind, key);
    const auto rename = [&](int flags) {
        return system_call(SYS_renameat2, folder_, name_.c_str(), folder_, name.c_str(), flags) == 0;
    };
    return rename(RENAME_EXCHANGE) || rename(0);
}

void CacheFolder::create(const std::string& path) {
    if (system_call(SYS_mkdirat, AT_FDCWD, path.c_str(), 0700) != -ENOENT) return;
    for (size_t end = 0; end != std::string::npos;) {
        end = path.find('/', end + 1);
        system_call(SYS_mkdirat, AT_FDCWD, path.substr(0, end).c_str(), 0700);
    }
}

CacheFolder::CacheFolder(const std::string& path) : folder_(File::open(path, O_RDONLY | O_DIRECTORY)) {
    struct stat status{};
    if (folder_ && !is_own(folder_, status, S_IWOTH)) folder_ = File(-EPERM);
}

File CacheFolder::open(Kind kind, u64 key, struct stat& status) const {
    File file = File::open(name_of(kind, key), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY, folder_.descriptor());
    return is_own(file, status, S_IWGRP | S_IWOTH) && S_ISREG(status.st_mode) ? std::move(file) : File();
}

void CacheFolder::note_use(const File& file, const struct stat& status) {
    if (age_of(nanoseconds_of(status.st_mtim)) < time_between_notes) return;
    system_call(SYS_utimensat, file.descriptor(), nullptr, nullptr, 0);
}

std::optional<u64> CacheFolder::read_receipt(u64 subject, u64 version) const {
    struct stat status{};
    Receipt receipt{};
    const bool is_valid = version != 0 && open(Kind::Receipt, subject, status).read_at(0, &receipt, sizeof receipt) &&
                          receipt.checksum == hash_numbers({subject, version, receipt.hash}) &&
                          !has_expired(nanoseconds_of(status.st_mtim));
    return is_valid ? std::optional(receipt.hash) : std::nullopt;
}

void CacheFolder::write_receipt(u64 subject, u64 version, u64 hash) const {
    if (version == 0) return;
    const Receipt receipt{hash, hash_numbers({subject, version, hash})};
    Draft draft(*this, sizeof receipt);
    if (draft.write({reinterpret_cast<const u8*>(&receipt), sizeof receipt})) draft.publish(Kind::Receipt, subject);
}

std::vector<CacheFolder::Item> CacheFolder::list() const {
    const int folder = folder_.descriptor();
    std::vector<Item> items;
    alignas(dirent64) std::array<char, 8192> buffer;
    system_call(SYS_lseek, folder, 0, SEEK_SET);
    for (i64 size = 0; (size = system_call(SYS_getdents64, folder, buffer.data(), buffer.size())) > 0;) {
        for (i64 at = 0; at < size;) {
            const auto* entry = reinterpret_cast<const dirent64*>(&buffer[at]);
            at += entry->d_reclen;
            const char* const name = &entry->d_name[0];
            const std::optional<Kind> kind = kind_of(name);
            struct stat status{};
            if (!kind || system_call(SYS_newfstatat, folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
            items.push_back({name, *kind, static_cast<u64>(status.st_size), nanoseconds_of(status.st_mtim)});
        }
    }
    std::ranges::sort(items, {}, &Item::last_use);
    return items;
}

int CacheFolder::remove(const Item& item) const {
    return static_cast<int>(-system_call(SYS_unlinkat, folder_.descriptor(), item.name.c_str(), 0));
}

void CacheFolder::trim(u64 size_limit) const {
    const std::vector<Item> items = list();
    u64 size = 0;
    size_t count = 0;
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
        if (item->kind != Kind::Image && has_expired(item->last_use)) {
            remove(*item);
            continue;
        }
        size += item->size;
        if (++count > most_files || size > size_limit) remove(*item);
    }
}

}  // namespace transom::engine
