// transom-lines: gives the results of the tools `coverage` and `profile,lines` by source line.
#include <getopt.h>

#include <filesystem>
#include <iostream>
#include <span>

#include "lines/reports.h"
#include "support/output.h"
#include "support/system/file.h"

namespace transom::lines {
namespace {

// Undoes escaped().
std::string unescaped(std::string_view text) {
    constexpr std::string_view letters = "nrt", meanings = "\n\r\t";
    std::string bytes;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\\' || i + 1 == text.size()) {
            bytes += text[i];
        } else if (text[++i] == 'x') {
            bytes += static_cast<char>(std::strtoul(std::string(text.substr(i + 1, 2)).c_str(), nullptr, 16));
            i += 2;
        } else {
            bytes += letters.find(text[i]) == letters.npos ? text[i] : meanings[letters.find(text[i])];
        }
    }
    return bytes;
}

}  // namespace

std::string file_of_module(std::string_view path, const std::string& root) {
    std::string file = root + unescaped(path);
    if (!path.empty() && !std::filesystem::exists(file)) {
        std::cerr << "transom-lines: " << escaped(file) << " is missing, so its code has no lines\n";
    }
    return file;
}

namespace {

constexpr int bad_usage = 2;
constexpr std::string_view usage = R"(Usage: transom-lines [--root DIR] FILE...
Adds up the files that a tool has written, and prints them by source line:
  those of --tool coverage in lcov's format, for genhtml;
  the .addresses files of --tool profile,lines in callgrind's.

  --root DIR  the program ran under transom --root DIR
)";

std::string contents_of(const char* path) {
    const File file = File::open(path);
    if (!file) throw std::runtime_error(escaped(path) + ": " + std::string(error_text(file.error())));
    return file.read_all();
}

// The first file has been read already, and may be a pipe.
template <typename Report>
std::string report_on(std::span<char*> paths, std::string contents, const std::string& root) {
    Report report;
    for (const char* path : paths) {
        if (path != paths[0]) contents = contents_of(path);
        try {
            if (!contents.starts_with(Report::magic)) {
                throw std::runtime_error(path == paths[0] ? "this is not from --tool coverage, nor an .addresses file"
                                                          : "this is not from the same tool as the first file");
            }
            report.add(contents);
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(escaped(path) + ": " + error.what());
        }
    }
    return report.text(root);
}

int run(int count, char** words) {
    const option options[] = {{"root", required_argument, nullptr, 'r'}, {"help", no_argument, nullptr, 'h'}, {}};
    std::string root;
    for (int found = 0; (found = getopt_long(count, words, "h", options, nullptr)) != -1;) {
        if (found != 'r') {
            (found == 'h' ? std::cout : std::cerr) << usage;
            return found == 'h' ? EXIT_SUCCESS : bad_usage;
        }
        root = std::filesystem::absolute(optarg);
    }
    const std::span paths(words + optind, words + count);
    if (paths.empty()) {
        std::cerr << usage;
        return bad_usage;
    }
    std::string first = contents_of(paths[0]);
    const auto report = first.starts_with(CoverageReport::magic) ? report_on<CoverageReport> : report_on<ProfileReport>;
    std::cout << report(paths, std::move(first), root);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return EXIT_SUCCESS;
}

}  // namespace
}  // namespace transom::lines

int main(int count, char** words) {
    try {
        return transom::lines::run(count, words);
    } catch (const std::exception& error) {
        std::cerr << "transom-lines: " << error.what() << "\n";
        return EXIT_FAILURE;
    }
}
