// Reads a program as a tree in which runs are folded.
#pragma once

#include <span>
#include <vector>

#include "common/source.h"

namespace languages::brainfuck {

constexpr std::size_t most_loop_cells = 8;

struct Instruction {
    enum class Kind : std::uint8_t { Add, Move, Input, Output, Loop };
    Kind kind;
    std::int64_t amount = 0;  // Never a whole turn of a cell or of the tape, and the shorter way round.
    std::vector<Instruction> body;
    std::size_t size = 1;  // Counts the instructions within it too.
    // All that a loop touches, as distances from its own cell, those of inner loops first.
    // Empty if they are too many, or differ from round to round.
    std::vector<std::int64_t> cells;
};

std::size_t size_of(std::span<const Instruction> list);
std::vector<Instruction> parse(std::string_view text, std::int64_t tape_size);

}  // namespace languages::brainfuck
