// The command line that both compilers have.
#pragma once

#include <chrono>
#include <functional>
#include <span>

#include "common/source.h"
#include "transom/jit.h"

namespace languages {

namespace jit = transom::jit;

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Option {
    const char* name;
    const char* argument;  // Null if it takes none.
    const char* help;
    std::function<void(std::string_view)> apply;
};

// The place of the word among the choices.
std::size_t choose(std::string_view word, std::span<const std::string_view> choices);

class Command {
public:
    Command(const char* name, const char* summary, std::vector<Option> options = {})
        : name_(name), summary_(summary), options_(std::move(options)) {}

    // Hands the named file to `run`, reports whatever that throws, and gives the exit status.
    int main(std::span<char*> arguments, const std::function<void(const Source&)>& run);
    // Compiles as the options say. Gives nothing if they say not to run the program.
    std::optional<jit::Code> compile(const jit::Module& module) const;

private:
    void add_common_options();
    const char* parse(std::span<char*> arguments);
    void print_help() const;

    const char* name_;
    const char* summary_;
    std::vector<Option> options_;
    jit::Options jit_options_;
    std::array<bool, 2> dumps_{};
    bool only_checks_ = false;
    bool shows_time_ = false;
    std::chrono::steady_clock::time_point start_;
};

}  // namespace languages
