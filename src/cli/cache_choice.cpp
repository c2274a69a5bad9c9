#include "cli/cache_choice.h"

#include <fmt/core.h>
#include <sys/auxv.h>

#include <cerrno>
#include <cstdlib>

#include "cli/failure.h"
#include "engine/disk/cache_folder.h"
#include "support/output.h"
#include "support/system/memory_cache.h"

namespace transom::cli {
namespace {

using engine::CacheFolder;
using engine::CachePlace;
using enum CachePlace::Kind;

std::string default_cache_folder() {
    const char* folder = secure_getenv("XDG_CACHE_HOME");
    if (folder && folder[0] == '/') return std::string(folder) + "/transom";
    const char* home = secure_getenv("HOME");
    return home && home[0] == '/' ? std::string(home) + "/.cache/transom" : "";
}

std::string_view why_never(const CommandLine& line) {
    const engine::Options& options = line.settings.engine;
    if (getauxval(AT_SECURE)) return "the program has gained privileges";
    if (line.cache == "off") return "it is turned off";
    if (options.interpret) return "the interpreter makes no translations";
    if (options.dumps()) return "translations are being printed";
    return options.instrumenter ? "a tool or gdb changes the translations" : "";
}

std::string_view why_no_memory(int error) {
    if (error == EMFILE) return "the limit on descriptors is too low";
    return error == EFBIG ? "there is a limit on the size of files" : error_text(error);
}

CachePlace find_place(const CommandLine& line) {
    if (const std::string_view reason = why_never(line); !reason.empty()) return {.remark = std::string(reason)};
    std::string remark = "no folder is named";
    if (!line.cache_folder.empty()) {
        const CacheFolder own(line.cache_folder);
        if (own) return {OwnFolder, line.cache_folder};
        if (!line.common_cache_folder.empty() && CacheFolder(line.common_cache_folder, true))
            return {CommonFolder, line.common_cache_folder};
        remark = fmt::format("{} cannot be used: {}", quoted(line.cache_folder), describe_folder_error(own.error()));
    }
    const int error = memory_cache::is_open() || memory_cache::borrow() ? 0 : memory_cache::create();
    if (error == 0) return {.kind = Memory, .remark = remark};
    return {.remark = fmt::format("{}, and memory cannot be used: {}", remark, why_no_memory(error))};
}

}  // namespace

// In a container or a chroot, a folder that was not made for the cache would end up in the user's image.
void choose_cache_folder(CommandLine& line) {
    // Such a run would have got its variables from the guest, had the kernel started it.
    if (const char* named = secure_getenv("TRANSOM_CACHE"); line.is_resumed && !line.cache && named && *named)
        line.cache = named;
    if (getauxval(AT_SECURE) || line.cache == "off") return;
    if (line.cache) {
        line.cache_folder = absolute_path(*line.cache);
    } else if (line.was_started_by_user()) {
        line.cache_folder = default_cache_folder();
    }
}

void settle_cache(CommandLine& line) {
    line.settings.engine.cache = find_place(line);
    if (line.cache == "off") line.pass_on("--cache", "off");
    if (!line.cache_folder.empty()) line.pass_on("--cache", line.cache_folder);
    if (!line.common_cache_folder.empty()) line.pass_on("--resume-common-cache", line.common_cache_folder);
}

std::string describe_folder_error(int error) {
    return std::string(error == EPERM ? "it is another user's, or anybody can write to it" : error_text(error));
}

}  // namespace transom::cli
