// What a running program calls. Each function that can fail is told the position of its call.
#pragma once

#include <array>
#include <cstdio>

#include "rubi/format.h"
#include "rubi/memory.h"

namespace languages::rubi {

struct Runtime {
    Runtime(const Source& program, std::size_t global_count);
    // Reports an error, after the output so far, and ends the process.
    [[noreturn]] void fail(std::optional<Position> position, const char* message) const;
    [[noreturn]] void fail_at_address(std::optional<Position> position, Memory::Address address) const;

    const Source& source;
    Memory memory;
    std::vector<Argument> arguments;  // For the next format.
    std::vector<FILE*> files;         // A handle counts these from 1.
    std::array<std::uint32_t, 4> random_state;
    bool is_interactive;
};

struct Builtin {
    std::string_view name;
    std::size_t arity;
    bool has_format;  // Any further arguments are pushed.
    Word (*function)(Runtime* runtime, Position position, Word a, Word b, Word c);
};

const Builtin* find_builtin(std::string_view name);

void push_word(Runtime* runtime, Word value);
void push_double(Runtime* runtime, double value);
void print_word(Word value);
void print_double(double value);
void print_text(const char* text, std::size_t size);
// For any divisor.
Word divide(Runtime* runtime, Position position, Word dividend, Word divisor);

}  // namespace languages::rubi
