// Prints each block or instruction as it is reached, and if asked the general registers.
#include <algorithm>
#include <variant>

#include "support/durable_map.h"
#include "tools/built_in.h"

namespace transom::tools {
namespace {

using namespace tool;

constexpr size_t registers_in_line = 4;

std::vector<std::string> general_register_names() {
    std::string_view list = "sp";
    if (guest_architecture() == "riscv64") {
        list = "ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6";
    } else if (guest_architecture() == "x86_64") {
        list = "rax rbx rcx rdx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15";
    } else if (guest_architecture() == "i686") {
        list = "rax rbx rcx rdx rsi rdi rbp rsp";
    }
    std::vector<std::string> names;
    while (find_register("x" + std::to_string(names.size()))) names.push_back("x" + std::to_string(names.size()));
    for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
        end = list.find(' ', start);
        names.emplace_back(list.substr(start, end - start));
    }
    return names;
}

class Trace final : public Tool {
public:
    explicit Trace(const Options& options) : shows_instructions_(std::ranges::count(options, "instructions") != 0) {
        if (std::ranges::count(options, "registers") == 0) return;
        for (std::string& name : general_register_names()) {
            if (const std::optional<Register> which = find_register(name)) registers_.emplace_back(name, *which);
        }
    }

    void on_block(Block& block) override {
        for (Instruction& instruction : shows_instructions_ ? block.instructions : block.instructions.first(1)) {
            const std::string what =
                shows_instructions_ ? instruction.disassembly() : function_name(instruction.address);
            const auto& line =
                lines_.find_or_add(hex(instruction.address) + " " + what, [] { return std::monostate(); });
            instruction.before<print>(this, &line.first);
        }
    }

    static void print(Context& thread, const Trace* trace, const std::string* line) {
        std::string text = std::to_string(thread.id) + " " + *line;
        for (size_t count = 0; const auto& [name, which] : trace->registers_) {
            text += (count++ % registers_in_line == 0 ? "\n  " : " ") + name + "=" + hex(thread.get(which));
        }
        write(text + "\n");
    }

private:
    bool shows_instructions_;
    std::vector<std::pair<std::string, Register>> registers_;
    DurableMap<std::string, std::monostate> lines_;
};

}  // namespace

std::unique_ptr<Tool> make_trace(const Options& options) { return std::make_unique<Trace>(options); }

}  // namespace transom::tools
