#include "rubi/runtime.h"

#include <err.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstring>
#include <thread>
#include <utility>

namespace languages::rubi {
namespace {

std::span<char> bytes_at(Runtime* runtime, Position position, Word address, std::size_t size) {
    const std::span<char> bytes = runtime->memory.bytes_from(address);
    if (bytes.size() < size) runtime->fail_at_address(position, address + bytes.size());
    return bytes;
}

std::string_view text_at(Runtime* runtime, Position position, Word address, std::size_t longest = SIZE_MAX) {
    const std::span<char> bytes = bytes_at(runtime, position, address, 1);
    const std::size_t length = strnlen(bytes.data(), std::min(bytes.size(), longest));
    if (length < longest) bytes_at(runtime, position, address, length + 1);
    return {bytes.data(), length};
}

FILE*& file_of(Runtime* runtime, Position position, Word handle) {
    if (handle < 1 || handle > std::ssize(runtime->files) || !runtime->files[handle - 1])
        runtime->fail(position, "this is not an open file");
    return runtime->files[handle - 1];
}

std::string formatted(Runtime* runtime, Position position, Word pattern) try {
    return apply_format(
        text_at(runtime, position, pattern), std::exchange(runtime->arguments, {}),
        [&](Word address, std::size_t longest) { return text_at(runtime, position, address, longest); });
} catch (const FormatError& error) {
    runtime->fail(position, error.what());
}

Word new_array(Runtime* runtime, Position position, Word length, Word, Word) {
    if (length < 0) runtime->fail(position, "the length of the array is negative");
    const Memory::Address address = runtime->memory.allocate(std::uint64_t{4} * length);
    if (address == 0) runtime->fail(position, "out of memory: arrays share 4 GiB");
    return static_cast<Word>(address);
}

Word free_array(Runtime* runtime, Position position, Word address, Word, Word) {
    if (address != 0 && !runtime->memory.release(address))
        runtime->fail(position, "this is not an array, or it is free already");
    return 0;
}

Word free_all(Runtime* runtime, Position, Word, Word, Word) { return runtime->memory.release_all(), 0; }

// xorshift128.
Word random_word(Runtime* runtime, Position, Word, Word, Word) {
    const auto [x, y, z, w] = runtime->random_state;
    const std::uint32_t mixed = x ^ x << 11, next = w ^ w >> 19 ^ mixed ^ mixed >> 8;
    runtime->random_state = {y, z, w, next};
    return static_cast<Word>(std::min(next, -next) & INT32_MAX);
}

Word sleep_for(Runtime*, Position, Word milliseconds, Word, Word) {
    std::fflush(stdout);
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
    return 0;
}

Word print_formatted(Runtime* runtime, Position position, Word pattern, Word, Word) {
    const std::string text = formatted(runtime, position, pattern);
    print_text(text.data(), text.size());
    return static_cast<Word>(text.size());
}

Word write_formatted(Runtime* runtime, Position position, Word handle, Word pattern, Word) {
    const std::string text = formatted(runtime, position, pattern);
    const bool is_written = std::fwrite(text.data(), 1, text.size(), file_of(runtime, position, handle)) == text.size();
    return is_written ? static_cast<Word>(text.size()) : -1;
}

Word open_file(Runtime* runtime, Position position, Word path, Word mode, Word) {
    // After a comma, a mode would name a character set.
    const std::string_view letters = text_at(runtime, position, mode);
    FILE* const file = std::fopen(std::string(text_at(runtime, position, path)).c_str(),
                                  std::string(letters.substr(0, letters.find(','))).c_str());
    if (!file) return 0;
    auto place = std::ranges::find(runtime->files, nullptr);
    if (place == runtime->files.end()) place = runtime->files.emplace(place);
    *place = file;
    return static_cast<Word>(place - runtime->files.begin() + 1);
}

Word close_file(Runtime* runtime, Position position, Word handle, Word, Word) {
    return std::fclose(std::exchange(file_of(runtime, position, handle), nullptr));
}

Word read_line(Runtime* runtime, Position position, Word buffer, Word size, Word handle) {
    FILE* const file = file_of(runtime, position, handle);
    if (runtime->is_interactive) std::fflush(stdout);  // It may hold a prompt.
    std::string line;
    for (int byte = 0; byte != '\n' && std::ssize(line) + 1 < size && (byte = getc_unlocked(file)) != EOF;)
        line += static_cast<char>(byte);
    if (line.empty() && size != 1) return 0;
    std::copy_n(line.c_str(), line.size() + 1, bytes_at(runtime, position, buffer, line.size() + 1).begin());
    return buffer;
}

constexpr auto builtins = std::to_array<Builtin>({
    {"Array", 1, false, new_array},
    {"free", 1, false, free_array},
    {"freeLocal", 0, false, free_all},
    {"rand", 0, false, random_word},
    {"sleep", 1, false, sleep_for},
    {"printf", 1, true, print_formatted},
    {"fprintf", 2, true, write_formatted},
    {"fopen", 2, false, open_file},
    {"fclose", 1, false, close_file},
    {"fgets", 3, false, read_line},
});

}  // namespace

Runtime::Runtime(const Source& program, std::size_t global_count)
    : source(program),
      memory(global_count),
      random_state{getpid() * 2654435761U, 362436069, 521288629, 88675123},
      is_interactive(isatty(STDOUT_FILENO)) {}

void Runtime::fail(std::optional<Position> position, const char* message) const {
    std::fflush(nullptr);
    source.report(position, message);
    _exit(EXIT_FAILURE);
}

void Runtime::fail_at_address(std::optional<Position> position, Memory::Address address) const {
    std::array<char, 64> message{};
    std::snprintf(message.data(), message.size(), "wild address: nothing is at %d", static_cast<Word>(address));
    fail(position, message.data());
}

const Builtin* find_builtin(std::string_view name) {
    const auto* const found = std::ranges::find(builtins, name, &Builtin::name);
    return found == builtins.end() ? nullptr : found;
}

void push_word(Runtime* runtime, Word value) { runtime->arguments.emplace_back(value); }
void push_double(Runtime* runtime, double value) { runtime->arguments.emplace_back(value); }

void print_word(Word value) {
    std::array<char, 16> digits{};
    print_text(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
}

void print_double(double value) {
    const std::string text = apply_format("%.15g", std::array{Argument(value)}, {});
    print_text(text.data(), text.size());
}

void print_text(const char* text, std::size_t size) {
    if (fwrite_unlocked(text, 1, size, stdout) != size) err(EXIT_FAILURE, "cannot write the output");
}

Word divide(Runtime* runtime, Position position, Word dividend, Word divisor) {
    if (divisor == 0) runtime->fail(position, "division by zero");
    const std::int64_t quotient = std::int64_t{static_cast<std::uint32_t>(dividend)} / divisor;
    if (!std::in_range<Word>(quotient))
        runtime->fail(position, "the quotient does not fit in a word, as a dividend is unsigned");
    return static_cast<Word>(quotient);
}

}  // namespace languages::rubi
