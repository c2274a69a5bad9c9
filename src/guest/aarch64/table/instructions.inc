// Every instruction: INSTRUCTION(syntax, encoding, condition, meaning). The first row that accepts a word wins.
//
// guest/decode_table.h describes the encodings, and decode/encoding.h names their fields. `condition` is run by the
// decoder's Refiner: it rejects the reserved forms and works out sizes and indexes. `meaning` is run by the Lifter.
// decode/disassembler.cpp explains the % signs of the syntax. FEATURE names what the rows below it need.
//
// Most rows come from a format: a macro that holds what a class of instructions has in common.
// clang-format off

#define FEATURE Base
#include "guest/aarch64/table/integer.inc"
#include "guest/aarch64/table/memory.inc"
#include "guest/aarch64/table/float.inc"
#include "guest/aarch64/table/vector_integer.inc"
#include "guest/aarch64/table/vector_float.inc"
#include "guest/aarch64/table/vector_move.inc"
#undef FEATURE
#include "guest/aarch64/table/extensions.inc"
// Its last rows take whatever is left of the system instructions.
#define FEATURE Base
#include "guest/aarch64/table/control.inc"
#undef FEATURE
