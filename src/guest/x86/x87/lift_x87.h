// What the ways of lifting an x87 instruction share. Which one serves depends on the X87Place that the context knows.
#pragma once

#include <optional>

#include "guest/x86/lifter.h"
#include "guest/x86/x87/x87_unit.h"

namespace transom::guest::x86::x87 {

// For any but the control instructions.
std::optional<Command> command_of(const Instruction& instruction);
ir::Value move_condition(Lifter& lifter);

// What an instruction needs of the X87Place. Each way of lifting has a function that builds a prelude towards that, or
// else gives false.
enum class Need : u8 {
    Nothing,
    SseFlags,  // That the host's flags be SSE's own.
    InState,
    AnyPlace,  // To know it.
    Quickest,
};
bool prepare_on_host(Lifter& lifter, Need need);
bool prepare_doubles(Lifter& lifter, Need need);

inline bool is_on_host(const Lifter& lifter) {
    return lifter.facts.x87 == X87Fact::OnHost || lifter.facts.x87 == X87Fact::OnHostWatched;
}
void execute_on_host(Lifter& lifter, Command command);
void execute_in_doubles(Lifter& lifter, Command command);
// For the control instructions; false for one that does not depend on the place.
bool control_host(Lifter& lifter);
bool control_doubles(Lifter& lifter);

}  // namespace transom::guest::x86::x87
