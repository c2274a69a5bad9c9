// A guest that exists only for testing. Each of its instructions is a function of one block, in IR that nothing has
// simplified: the interpreter runs that as it stands, and the engine gets a copy that has been through the builder.
#pragma once

#include <map>

#include "guest/guest.h"

namespace transom::random_ir {

namespace slot {
// Random code writes to the first four groups alone.
constexpr ir::Slot integers = 0, ephemeral = 20, floats = 24, vectors = 56;
constexpr ir::Slot data = 70;   // Points to the data pages.
constexpr ir::Slot fuel = 71;   // Every backward branch burns some, so a program ends.
constexpr ir::Slot links = 72;  // One for each function.
constexpr ir::Slot has_payload = 76, payload = 77;
constexpr ir::Slot uppers = 78;  // Of the vectors.
constexpr unsigned count = uppers + data - vectors;
}  // namespace slot

struct State {
    std::array<std::array<u64, 4>, slot::count> slots;  // The last two words of each are the compiler's.
    std::array<u64, 4> plain;
    u64 float_flags;
    u64 float_control;
    u64 pc;
};

const ir::StateLayout& state_layout();

// The data is a writable page, a read-only one and two that cannot be accessed. Only the start of each is used.
constexpr unsigned data_page_count = 4;
constexpr unsigned data_size = 256;

// Jumps go to the start of an item, and so does a guest that skips an instruction that stopped it. An item's last
// instruction fills it, and the others are one byte long.
constexpr unsigned item_size = 16;

struct Program {
    u64 code = 0;
    u64 data = 0;
    ir::StateLayout layout = state_layout();  // With float rules of its own.
    u8 traps = 0;                             // The float flags that stop it.
    std::map<u64, ir::Function> instructions;

    // Turns an item into one that does nothing, unless the program needs it in order to end.
    bool try_emptying(u64 item);
};

// Programs end with StopReason::Breakpoint. They call `interrupt` now and then.
Program make_program(u64 seed, u64 code, u64 data, const ir::Helper& interrupt);

class Guest final : public guest::Guest {
public:
    explicit Guest(const Program& program) : program_(program) {}

    std::string name() const override { return "random"; }
    const ir::StateLayout& layout() const override { return program_.layout; }
    guest::Flow lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, guest::Mode mode) const override;
    std::string disassemble(u64 pc, std::span<const u8> bytes) const override;
    guest::Mode mode(const void*) const override { return 0; }
    u16 float_control(const void* state) const override { return static_cast<const State*>(state)->float_control; }
    void accrue_float_flags(void* state, u8 flags) const override { static_cast<State*>(state)->float_flags |= flags; }

private:
    const Program& program_;
};

}  // namespace transom::random_ir
