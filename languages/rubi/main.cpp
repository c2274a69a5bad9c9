#include <malloc.h>

#include "common/command.h"
#include "rubi/checker.h"
#include "rubi/faults.h"
#include "rubi/generator.h"
#include "rubi/parser.h"

using namespace languages;
using namespace languages::rubi;

int main(int argc, char** argv) {
    mallopt(M_ARENA_MAX, 1);  // The heap of a second thread would grow by a system call for each page.
    Command command("rubi", "Compiles a rubi program and runs it.");
    const auto run = [&](const Source& source) {
        Program program = parse(source.text());
        check(program);
        Runtime runtime(source, program.globals.size());
        transom::jit::Module module;
        generate(program, runtime, module);
        if (const auto code = command.compile(module)) run_guarded(code->get<void()>(main_name), *code, runtime);
    };
    return with_large_stack([&] { return command.main({argv, argv + argc}, run); });
}
