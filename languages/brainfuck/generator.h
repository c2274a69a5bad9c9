#pragma once

#include "brainfuck/parser.h"
#include "brainfuck/runtime.h"
#include "transom/jit.h"

namespace languages::brainfuck {

// Takes the pointer and the tape's low and high, and gives the pointer afterwards.
using Main = Cell*(Cell*, Cell*, Cell*);

// Adds the function "main".
void generate(const std::vector<Instruction>& program, Tape& tape, Input& input, transom::jit::Module& module);

}  // namespace languages::brainfuck
