#pragma once

#include "brainfuck/parser.h"
#include "brainfuck/runtime.h"
#include "transom/jit.h"

namespace languages::brainfuck {

// Takes the tape's middle, low and high.
using Main = void(Cell*, Cell*, Cell*);

// Adds the function "main".
void generate(const std::vector<Instruction>& program, Tape& tape, Input& input, transom::jit::Module& module);

}  // namespace languages::brainfuck
