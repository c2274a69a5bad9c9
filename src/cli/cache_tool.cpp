#include "cli/cache_tool.h"

#include <fmt/core.h>
#include <fts.h>
#include <unistd.h>

#include <algorithm>

#include "cli/cache_choice.h"
#include "cli/cache_filling.h"
#include "cli/failure.h"
#include "engine/disk/cache_folder.h"
#include "engine/disk/memory_store.h"
#include "support/output.h"
#include "support/system/memory_cache.h"

namespace transom::cli {
namespace {

using engine::CacheFolder;

constexpr std::string_view help =
    "Usage: transom-cache [OPTION...] [show | clear | fill PATH...]\n"
    "Manages the translations that Transom keeps between runs.\n\n"
    "  show                      print which cache is in use, its size and its limit (the default)\n"
    "  clear                     remove all translations\n"
    "  fill PATH...              translate programs and libraries, or all in a folder\n\n"
    "  --cache DIR               the folder [TRANSOM_CACHE]\n"
    "  --cache-size SIZE         its limit [TRANSOM_CACHE_SIZE]\n\n"
    "Give fill the same options of transom, such as -cpu, that the programs will run with.\n";

void print(std::string_view text) {
    if (!write_all(standard_output, text)) fail(ExitCode::Failed, "cannot write to standard output");
}

std::string size_text(u64 size) { return fmt::format("{:.1f} MiB", static_cast<double>(size) / (1 << 20)); }

// One that does not exist yet is as good as empty.
CacheFolder open_folder(const std::string& path) {
    CacheFolder folder(path);
    if (folder || folder.error() == ENOENT) return folder;
    fail(ExitCode::Failed, fmt::format("cannot use {}: {}; programs keep their translations in memory instead",
                                       quoted(path), describe_folder_error(folder.error())));
}

CacheFolder common_folder_in(const std::string& path) {
    return CacheFolder(fmt::format("{}/{}", path, CacheFolder::common_name), true);
}

void print_usage(std::string_view place, engine::CacheStore::Usage usage, u64 limit) {
    print(fmt::format("{}\nimages: {}\nsize: {}\nlimit: {}\n", place, usage.images, size_text(usage.bytes),
                      size_text(limit)));
}

void show(const CommandLine& line) {
    const u64 limit = line.settings.engine.cache_size_limit;
    print_usage("folder: " + escaped(line.cache_folder), open_folder(line.cache_folder).usage(), limit);
    if (const engine::CacheStore::Usage usage = common_folder_in(line.cache_folder).usage(); usage.images != 0)
        print_usage("\nfor the other users of --root: " + std::string(CacheFolder::common_name), usage, limit);
}

// Gives false unless the programs around this one have such a cache.
bool show_memory(const CommandLine& line) {
    memory_cache::inherit();
    if (line.cache || !(memory_cache::is_open() || memory_cache::borrow())) return false;
    print_usage("memory: shared by the programs of this container or root, until they end",
                engine::MemoryStore().usage(), engine::MemoryStore::bounded(line.settings.engine.cache_size_limit));
    return true;
}

void clear(const std::string& path) {
    u64 size = 0;
    for (const CacheFolder& folder : {open_folder(path), common_folder_in(path)}) {
        size += folder.usage().bytes;
        if (const int error = folder.clear())
            fail(ExitCode::Failed, fmt::format("cannot remove a file from {}: {}", quoted(path), error_text(error)));
    }
    print(fmt::format("removed {}\n", size_text(size)));
}

// A path that was named must be a guest's file or a folder, in which other files and links are passed over.
std::vector<std::string> guest_files_in(std::span<char*> paths) {
    std::vector<std::string> files;
    FTS* const walk = fts_open(paths.data(), FTS_COMFOLLOW | FTS_PHYSICAL | FTS_NOCHDIR, nullptr);
    if (!walk) fail(ExitCode::Failed, "fill: " + std::string(error_text(errno)));
    while (const FTSENT* entry = fts_read(walk)) {
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP) continue;
        const std::string problem = entry->fts_info == FTS_F ? why_not_guest_file(entry->fts_path)
                                    : entry->fts_errno != 0  ? std::string(error_text(entry->fts_errno))
                                                             : "not a regular file";
        if (problem.empty()) files.emplace_back(entry->fts_path);
        if (!problem.empty() && entry->fts_level == 0)
            fail(ExitCode::Failed, escaped(entry->fts_path) + ": " + problem);
    }
    fts_close(walk);
    return files;
}

void fill(CommandLine line, std::span<char*> paths) {
    if (line.settings.engine.interpret) fail(ExitCode::BadUsage, "fill: the interpreter keeps no translations");
    const std::vector<std::string> files = guest_files_in(paths);
    CacheFolder::create(line.cache_folder);
    open_folder(line.cache_folder);
    line.settings.engine.cache = {engine::CachePlace::Kind::OwnFolder, line.cache_folder};
    const bool has_terminal = isatty(standard_error);
    bool has_failed = false;
    for (size_t i = 0; i < files.size(); ++i) {
        const std::string title = fmt::format("[{}/{}] {}: ", i + 1, files.size(), escaped(files[i]));
        const FillResult result = fill_cache_with(line, files[i], [&](unsigned percent) {
            if (has_terminal) write_all(standard_error, fmt::format("[{}/{}] {}%\r", i + 1, files.size(), percent));
        });
        has_failed |= !result.is_saved;
        print(result.is_saved
                  ? fmt::format("{}{} regions{}\n", title, result.regions, result.is_whole ? "" : ", the most that fit")
                  : title + "not saved\n");
    }
    if (has_failed) fail(ExitCode::Failed, "some translations were not saved; check the free space and --cache-size");
}

}  // namespace

void run_cache_tool(std::span<char*> words) {
    if (std::ranges::any_of(words, [](std::string_view word) { return word == "--help" || word == "-h"; })) {
        print(help);
        _exit(0);
    }
    const auto [line, command, operands] = parse_tool_command_line(words);
    const bool is_known = command.empty() || command == "show" || command == "clear" || command == "fill";
    if (!is_known) fail(ExitCode::BadUsage, "unknown command " + quoted(command) + "; see transom-cache --help");
    if (command == "fill" && operands.empty()) fail(ExitCode::BadUsage, "fill: no file or folder given");
    if (command != "fill" && !operands.empty()) fail(ExitCode::BadUsage, "unexpected word " + quoted(operands[0]));
    if ((command.empty() || command == "show") && show_memory(line)) _exit(0);
    if (line.cache_folder.empty()) {
        fail(ExitCode::Failed, fmt::format("{}; name a folder with --cache",
                                           line.cache ? "the cache is off" : "there is no HOME for a cache to be in"));
    }

    command == "fill" ? fill(line, operands) : command == "clear" ? clear(line.cache_folder) : show(line);
    _exit(0);
}

}  // namespace transom::cli
