// Appends instructions to a case, and arranges that their operands make sense. A register that must hold something is
// either pinned, which puts the value in the starting state and forbids changing it, or loaded just before.
#pragma once

#include <bitset>
#include <optional>

#include "generator.h"

namespace transom::differential {

namespace gpr {
enum : unsigned { rax, rcx, rdx, rbx, rsp, rbp };
}
using RegisterSet = std::bitset<16>;

constexpr FlagSet x87_conditions = FlagSet{0x4700} << x87_flags_shift;
constexpr FlagSet all_flags = status_flags | x87_conditions;

// Those whose operands or results need more care than a sequence can take.
bool must_stand_alone(const Instruction& instruction);

class CaseBuilder {
public:
    CaseBuilder(Random& random, Placement placement, bool alone);

    // Fails if the instruction does not fit here, or its operands cannot be arranged.
    bool add(Instruction instruction);
    Case finish();

    u64 here() const { return case_.address + case_.code.size(); }
    void emit(std::span<const u8> code);
    void emit(std::initializer_list<u8> code) { emit({code.begin(), code.size()}); }
    void load(unsigned reg, u64 value);
    // Makes the jump that ends at `end`, with a displacement of that many bits, lead here.
    void land(u64 end, unsigned bits);
    // Takes a register away from the instructions that follow, until it is released.
    std::optional<unsigned> reserve(unsigned reg);
    void release(unsigned reg) { reserved_.reset(reg); }

    FlagSet undefined = 0;
    FlagSet may_become_undefined = all_flags;
    bool may_use_stack = true;

private:
    bool fits(const Instruction& instruction) const;
    void account_for(const Instruction& instruction);
    // Gives the value that the register will have, which is another if it is already pinned.
    u64 hold(unsigned reg, u64 value);
    bool require(unsigned reg, u64 value) { return hold(reg, value) == value; }
    bool arrange_registers(Instruction& instruction);
    u64 choose_target(const Instruction& instruction, const ZydisDecodedOperand& operand, bool faulting);
    u64 arrange_index(const Instruction& instruction, const ZydisDecodedOperand& operand);
    bool aim(Instruction& instruction, const ZydisDecodedOperand& operand, u64 target);
    void arrange_memory(const Instruction& instruction, const ZydisDecodedOperand& operand, u64 target);
    void arrange_saved_state(const Instruction& instruction, u64 target);
    void arrange_approximation(const Instruction& instruction);
    bool arrange_jump(Instruction& instruction, std::optional<u64> target);

    Random& random_;
    const bool alone_;
    const unsigned faulting_access_;
    Case case_;
    std::array<std::optional<u64>, 16> pinned_;
    RegisterSet written_;
    RegisterSet reserved_;
};

}  // namespace transom::differential
