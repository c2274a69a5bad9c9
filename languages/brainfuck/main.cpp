#include <charconv>

#include "brainfuck/generator.h"
#include "common/command.h"

using namespace languages;
using namespace languages::brainfuck;

int main(int argc, char** argv) {
    std::int64_t tape_size = Tape::usual;
    AtEnd at_end = AtEnd::Keep;
    const auto set_tape = [&](std::string_view text) {
        const auto [end, error] = std::from_chars(text.begin(), text.end(), tape_size);
        if (error != std::errc() || end != text.end() || tape_size < 1 || tape_size > Tape::largest) {
            throw UsageError("--tape takes a number from 1 to " + std::to_string(Tape::largest));
        }
    };
    const auto set_end = [&](std::string_view word) {
        at_end = static_cast<AtEnd>(choose(word, std::array<std::string_view, 3>{"keep", "0", "-1"}));
    };
    Command command(
        "brainfuck", "Compiles a Brainfuck program and runs it, on a circular tape of 8-bit cells.",
        {{"tape", "CELLS", "the size of the tape (default: 16777216)", set_tape},
         {"eof", "VALUE", "what reading past the end leaves in the cell: keep (default), 0 or -1", set_end}});

    return command.main({argv, argv + argc}, [&](const Source& source) {
        Tape tape(tape_size);
        Input input(at_end);
        jit::Module module;
        generate(parse(source.text(), tape_size), tape, input, module);
        if (const auto code = command.compile(module)) code->get<Main>("main")(tape.middle(), tape.low(), tape.high());
    });
}
