#include "common/command.h"

#include <getopt.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ranges>
#include <system_error>

namespace languages {
namespace {

constexpr std::array<std::string_view, 2> dump_names{"ir", "host"};
// In the order of their bits.
constexpr std::array<std::string_view, 7> optimisation_names{"constants", "inlining", "selection", "rotation",
                                                             "registers", "division", "addressing"};
static_assert(1 << (optimisation_names.size() - 1) == jit::Addressing);

void for_each_choice(std::string_view list, std::span<const std::string_view> choices, auto take) {
    for (const auto word : list | std::views::split(',')) take(choose({word.begin(), word.end()}, choices));
}

}  // namespace

std::size_t choose(std::string_view word, std::span<const std::string_view> choices) {
    if (const auto found = std::ranges::find(choices, word); found != choices.end()) return found - choices.begin();
    std::string message = "'" + std::string(word) + "' is not one of:";
    for (const std::string_view choice : choices) (message += ' ') += choice;
    throw UsageError(message);
}

void Command::add_common_options() {
    const auto dump = [this](std::string_view list) {
        for_each_choice(list, dump_names, [this](std::size_t i) { dumps_[i] = true; });
    };
    const auto leave_out = [this](std::string_view list) {
        for_each_choice(list, optimisation_names, [this](std::size_t i) { jit_options_.without |= 1U << i; });
    };
    options_.insert(
        options_.end(),
        {{"interpret", nullptr, "run the program in an interpreter", [this](auto) { jit_options_.interpret = true; }},
         {"dump", "ir,host", "list the IR, the machine code or both on standard error", dump},
         {"check", nullptr, "compile the program, but do not run it", [this](auto) { only_checks_ = true; }},
         {"time", nullptr, "tell how long compiling took", [this](auto) { shows_time_ = true; }},
         {"without", "LIST", "leave out: constants,inlining,selection,rotation,registers,division,addressing",
          leave_out},
         {"help", nullptr, "show this help", [this](auto) { print_help(), std::exit(EXIT_SUCCESS); }},
         {"version", nullptr, "show the version",
          [this](auto) { std::printf("%s (Transom) " TRANSOM_VERSION "\n", name_), std::exit(EXIT_SUCCESS); }}});
}

void Command::print_help() const {
    std::printf("Usage: %s [OPTION...] FILE\n%s\n\n", name_, summary_);
    for (const Option& each : options_) {
        const std::string form = each.name + (each.argument ? std::string(" ") + each.argument : "");
        std::printf("  --%-14s %s\n", form.c_str(), each.help);
    }
}

const char* Command::parse(std::span<char*> arguments) {
    add_common_options();
    std::vector<option> table;
    table.reserve(options_.size() + 1);
    for (const Option& each : options_) table.push_back({each.name, each.argument ? required_argument : no_argument});
    table.emplace_back();
    const int count = static_cast<int>(arguments.size());
    for (int index = 0, status = 0; (status = getopt_long(count, arguments.data(), "", table.data(), &index)) != -1;) {
        if (status != 0) throw UsageError("the options are wrong");
        options_[index].apply(optarg ? optarg : "");
    }
    if (optind + 1 != count) throw UsageError("name one file to run");
    return arguments[optind];
}

int Command::main(std::span<char*> arguments, const std::function<void(const Source&)>& run) {
    std::optional<Source> source;
    try {
        const char* const path = parse(arguments);
        start_ = std::chrono::steady_clock::now();
        run(source.emplace(path));
        if (std::fflush(nullptr) != 0 || std::ferror(stdout)) {
            throw std::system_error(errno, std::generic_category(), "cannot write the output");
        }
        return EXIT_SUCCESS;
    } catch (const UsageError& error) {
        std::fprintf(stderr, "%s: %s\nTry '%s --help'.\n", name_, error.what(), name_);
        return 2;
    } catch (const SourceError& error) {
        source->report(error.position, error.what());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", name_, error.what());
    }
    return EXIT_FAILURE;
}

std::optional<jit::Code> Command::compile(const jit::Module& module) const {
    std::array<std::string, 2> listings;
    jit::Options options = jit_options_;
    if (dumps_[0]) options.ir = &listings[0];
    if (dumps_[1]) options.host_code = &listings[1];
    jit::Code code = module.compile(options);
    const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start_;
    for (std::size_t i = 0; i < dumps_.size(); ++i) {
        if (dumps_[i]) std::fprintf(stderr, "%s:\n%s", std::string(dump_names[i]).c_str(), listings[i].c_str());
    }
    if (shows_time_) std::fprintf(stderr, "microseconds compiling: %.0f\n", taken.count());
    return only_checks_ ? std::nullopt : std::optional(std::move(code));
}

}  // namespace languages
