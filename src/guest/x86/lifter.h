// What every family of instructions lifts with: the decoded instruction, its operands, the flags, and how it ends.
// A Lifter lives for one instruction, and offers it to each family in turn.
#pragma once

#include "guest/guest.h"
#include "guest/x86/decode/decoder.h"
#include "guest/x86/facts.h"
#include "guest/x86/flags/flags.h"

namespace transom::guest::x86 {

namespace mode_bit {
constexpr Mode checked = 1;          // The trap or alignment-check flag is set, or a trap is owed.
constexpr Mode simd_exceptions = 2;  // MXCSR unmasks some.
constexpr Mode x87_doubles = 4;      // The x87 may be in X87Doubles, which SSE has to ask about.
constexpr unsigned code_kind_shift = 3;
}  // namespace mode_bit

// The type that integer arithmetic of `size` bytes is done in.
constexpr ir::Type integer_type(unsigned size) { return size == 8 ? ir::Type::I64 : ir::Type::I32; }

class Lifter {
public:
    Lifter(ir::Builder& builder, u64 address, Mode mode_bits, Model cpu_model)
        : ir(builder),
          flags(builder),
          pc(address),
          mode(mode_bits),
          kind(static_cast<CodeKind>(mode_bits >> mode_bit::code_kind_shift)),
          model(cpu_model) {}

    Flow lift(std::span<const u8> bytes);

    const Operand& operand(unsigned index) const { return instruction.operands[index]; }
    i64 immediate() const { return instruction.immediates[0]; }
    u64 next_pc() const { return pc + instruction.length; }
    bool is_64_bit() const { return kind == CodeKind::Bits64; }
    bool is_segmented() const { return kind == CodeKind::Segmented32 || kind == CodeKind::Segmented16; }
    unsigned word_size() const { return is_64_bit() ? 8 : 4; }

    // Integer operands: general registers, memory and immediates. The bits above an operand's size are unspecified
    // when it is read, and ignored when it is written.
    ir::Value read(const Operand& source);
    ir::Value read_unsigned(const Operand& source) { return ir.zero_extend(read(source), 8 * source.size); }
    ir::Value read_signed(const Operand& source, ir::Type type = ir::Type::I64);
    void write(const Operand& destination, ir::Value value);
    // Keeps the rest of the register for a size of 1 or 2, and clears it for 4.
    void write_gpr(u8 number, unsigned size, ir::Value value);

    // Of the memory operand. It is worked out once, so it stays the same when the instruction changes registers.
    ir::Address address(i32 offset = 0);
    ir::Value address_value() { return ir.address_of(address()); }
    void move_memory_operand(const ir::Address& offset) { address_ = operand_at(offset); }
    // The same without the segment's base and, for a gather, without the index.
    ir::Address effective_address();
    ir::Address stack_offset(i64 offset);

    // An access, as far as its segment cares. With no size, only the base is added.
    struct Use {
        Segment segment;
        unsigned size = 0;
        bool writes = false;
        ir::Value condition = ir::no_value;  // If there is one, the access is made only if this is 1.
    };
    ir::Address wrapped(const ir::Address& offset, unsigned bytes);
    ir::Address in_segment(ir::Address offset, const Use& use);
    // These two first wrap the offset to the instruction's address size.
    ir::Address at_offset(const ir::Address& offset, const Use& use) {
        return in_segment(wrapped(offset, instruction.address_size), use);
    }
    ir::Address operand_at(const ir::Address& offset);
    ir::Value segment_field(Segment segment, unsigned offset, unsigned size = 8);
    ir::Value segment_base(Segment segment) { return segment_field(segment, offsetof(SegmentRegister, base)); }
    // Within the code segment, as a call pushes it.
    ir::Value next_offset();
    // The address for such an offset, which must be valid if the condition holds or there is none.
    ir::Value code_at(ir::Value offset, ir::Value condition = ir::no_value);

    // Ordered accesses to guest memory. An integer load is zero-extended.
    ir::Value load(unsigned size, const ir::Address& from);
    void store(unsigned size, const ir::Address& to, ir::Operand value);

    // These three end the instruction: it raises an exception, is illegal, or may have changed the Mode.
    void raise(Vector vector, u32 error_code = 0);
    void reject() { flow.kind = Flow::Kind::StopAt; }
    void stop_after(ir::StopReason reason, ir::Value detail = ir::no_value);
    // Must come before the instruction's first change to the state.
    void raise_if(ir::Value condition, Vector vector, u32 error_code = 0);

    // In place of the instruction, which is then lifted anew with other facts: those given here if the condition holds,
    // and else `facts`. Both need `has_context`.
    void start_over_if(ir::Value condition, Facts if_true);
    void start_over() { flow.is_prelude = true; }

    ir::Builder& ir;
    Flags flags;
    Instruction instruction;
    Flow flow;
    const u64 pc;
    const Mode mode;
    const CodeKind kind;
    const Model model;
    bool is_narrow_process = false;
    bool has_loaded_segment = false;
    bool has_context = false;
    Facts facts;  // An instruction keeps them true.

private:
    void hand_on_facts();
    void take_owed_trap();
    void owe_trap();
    void follow_segments();
    void check_segment(ir::Value offset, const Use& use);
    void check_alignment(unsigned size, const ir::Address& address);
    // The 32 bits that a load would find, or no_value.
    ir::Value recently_pushed(const ir::Address& address);

    std::optional<ir::Address> address_;
    ir::Value traps_afterwards_ = ir::no_value;
};

// Each family has a table of mnemonics, and returns false for an instruction that is not in it.
bool lift_integer(Lifter& lifter);
bool prepare_x87(Lifter& lifter);  // Only builds the preludes that the families after it need.
bool lift_vector(Lifter& lifter);
bool lift_x87(Lifter& lifter);
bool lift_processor_state(Lifter& lifter);  // cpuid, xgetbv, fxsave, xsave and their kin.

// Begins every x87 or MMX instruction that waits for unmasked exceptions.
void raise_pending_x87_error(Lifter& lifter);

}  // namespace transom::guest::x86
