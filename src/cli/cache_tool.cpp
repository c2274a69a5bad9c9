#include "cli/cache_tool.h"

#include <fmt/core.h>
#include <fts.h>
#include <unistd.h>

#include <algorithm>

#include "cli/cache_filling.h"
#include "cli/failure.h"
#include "engine/disk/cache_folder.h"
#include "support/output.h"

namespace transom::cli {
namespace {

using engine::CacheFolder;

constexpr std::string_view help =
    "Usage: transom-cache [OPTION...] [show | clear | fill PATH...]\n"
    "Manages the translations that Transom keeps between runs.\n\n"
    "  show                      print the folder, its size and its limit (the default)\n"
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
    const std::string_view cause =
        folder.error() == EPERM ? "it is another user's, or anybody can write to it" : error_text(folder.error());
    fail(ExitCode::Failed, fmt::format("cannot use {}: {}", quoted(path), cause));
}

void show(const engine::Options& options) {
    u64 size = 0;
    u64 images = 0;
    for (const CacheFolder::Item& item : open_folder(options.cache_folder).list()) {
        size += item.size;
        images += item.kind == CacheFolder::Kind::Image;
    }
    print(fmt::format("folder: {}\nimages: {}\nsize: {}\nlimit: {}\n", escaped(options.cache_folder), images,
                      size_text(size), size_text(options.cache_size_limit)));
}

void clear(const engine::Options& options) {
    const CacheFolder folder = open_folder(options.cache_folder);
    u64 size = 0;
    for (const CacheFolder::Item& item : folder.list()) {
        if (const int error = folder.remove(item); error != 0 && error != ENOENT) {
            fail(ExitCode::Failed, fmt::format("cannot remove {}: {}", quoted(item.name), error_text(error)));
        }
        size += item.size;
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

void fill(const CommandLine& line, std::span<char*> paths) {
    if (line.settings.engine.interpret) fail(ExitCode::BadUsage, "fill: the interpreter keeps no translations");
    const std::vector<std::string> files = guest_files_in(paths);
    CacheFolder::create(line.settings.engine.cache_folder);
    open_folder(line.settings.engine.cache_folder);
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

bool is_cache_tool(const char* first_word) {
    const std::string_view path = first_word ? first_word : "";
    return path.substr(path.rfind('/') + 1) == "transom-cache";
}

void run_cache_tool(std::span<char*> words) {
    if (std::ranges::any_of(words, [](std::string_view word) { return word == "--help" || word == "-h"; })) {
        print(help);
        _exit(0);
    }
    const auto [line, command, operands] = parse_tool_command_line(words);
    const engine::Options& options = line.settings.engine;
    const bool is_known = command.empty() || command == "show" || command == "clear" || command == "fill";
    if (!is_known) fail(ExitCode::BadUsage, "unknown command " + quoted(command) + "; see transom-cache --help");
    if (command == "fill" && operands.empty()) fail(ExitCode::BadUsage, "fill: no file or folder given");
    if (command != "fill" && !operands.empty()) fail(ExitCode::BadUsage, "unexpected word " + quoted(operands[0]));
    if (options.cache_folder.empty()) fail(ExitCode::Failed, "the cache is off; name a folder with --cache");

    command == "fill" ? fill(line, operands) : command == "clear" ? clear(options) : show(options);
    _exit(0);
}

}  // namespace transom::cli
