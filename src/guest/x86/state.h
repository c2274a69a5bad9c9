// The registers of an x86 task, and which of them are slots.
#pragma once

#include <array>

#include "ir/state_layout.h"
#include "support/types.h"

namespace transom::guest::x86 {

// In encoding order. A general register's number is also its slot.
enum Gpr : u8 { rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15 };

namespace rflag {
constexpr u32 carry = 1 << 0;
constexpr u32 parity = 1 << 2;
constexpr u32 adjust = 1 << 4;
constexpr u32 zero = 1 << 6;
constexpr u32 sign = 1 << 7;
constexpr u32 trap = 1 << 8;
constexpr u32 direction = 1 << 10;
constexpr u32 overflow = 1 << 11;
constexpr u32 nested_task = 1 << 14;
constexpr u32 resume = 1 << 16;
constexpr u32 alignment_check = 1 << 18;
constexpr u32 identification = 1 << 21;

constexpr u32 status = carry | parity | adjust | zero | sign | overflow;
constexpr u32 control = trap | direction | nested_task | alignment_check | identification;
constexpr u32 checks = trap | alignment_check;
constexpr u32 always_set = 0x202;  // The reserved bit 1, and interrupts enabled.
}  // namespace rflag

// The status flags, as the operation that last set them; flag_recipe.h has the format. All zero is all clear.
struct LazyFlags {
    u64 recipe;
    u64 a;
    u64 b;
    u64 stepped;
};

// Also an MMX register, which is the significand.
struct X87Register {
    u64 significand;
    u16 sign_exponent;
};

// What nearly every x87 instruction changes, small enough to be copied at once.
struct alignas(4) X87Words {
    u16 status;  // Without the top of the stack.
    u8 top;
    u8 valid;  // One bit for each physical register that is not empty.

    // A place is counted from the top of the stack.
    constexpr unsigned physical(unsigned place) const { return (top + place) & 7; }
    constexpr bool is_empty(unsigned place) const { return (valid >> physical(place) & 1) == 0; }
    constexpr void fill(unsigned place) { valid |= 1 << physical(place); }
    constexpr void free(unsigned place) { valid &= ~(1 << physical(place)); }
    constexpr void pop() {
        free(0);
        top = physical(1);
    }
};

// Where the registers and the words are. They are in the state whenever the guest is stopped.
enum class X87Place : u8 {
    State,
    Host,          // In the host's own x87,
    HostWatched,   // and some exception is unmasked.
    Doubles,       // In X87Doubles,
    DoublesAlone,  // and the host's inexact flag is not SSE's.
};

struct X87State {
    std::array<X87Register, 8> registers;  // By physical number.
    X87Words words;
    u16 control;
    X87Place place;
    u64 last_opcode;
    u64 last_instruction;
    u64 last_operand;
    X87Register outgoing;     // A value on its way to memory,
    X87Words outgoing_words;  // and the words once it has arrived.
};

struct XmmHome {
    u128 bits;
    u128 room;  // See ir::SlotInfo::upper.
};

// The x87's stack while all its values are doubles; x87_doubles.h explains it.
struct X87Doubles {
    std::array<u64, 8> stack;    // From the bottom up.
    u64 level;                   // One more than the depth of the stack, or 0 while it is in the X87State.
    u64 rounding;                // The last x87::RoundingStep,
    std::array<u64, 2> rounded;  // and its operands.
    u8 refusals;                 // Until the next attempt to use it.
    bool is_wanted;              // The task has done arithmetic at less than the full precision.
};

enum class Segment : u8 { Es, Cs, Ss, Ds, Fs, Gs };

// With what the processor has kept of its descriptor. A null one has no valid offsets.
struct SegmentRegister {
    u64 base = 0;
    u64 start = 0;  // Of the valid offsets.
    u64 end = 0;
    u32 offset_mask = 0;  // Of 16 or 32 bits, for the stack and for code.
    u16 selector = 0;
    bool can_read = false;
    bool can_write = false;
};

// What the segment registers make of the code. In Flat32 only FS and GS can have a base or a limit.
enum class CodeKind : u8 { Bits64, Flat32, Segmented32, Segmented16 };

struct State {
    SegmentRegister& operator[](Segment segment) { return segments[static_cast<u8>(segment)]; }
    const SegmentRegister& operator[](Segment segment) const { return segments[static_cast<u8>(segment)]; }

    std::array<u64, 16> gpr;
    LazyFlags flags;
    u64 pc;          // With the code segment's base.
    u64 scratch;     // Takes an access that is not to be made, as when a string's count is zero.
    bool owes_trap;  // The last instruction began under the trap flag.
    CodeKind code_kind;
    bool came_by_gate;       // The last system call was int 0x80.
    bool is_narrow_process;  // It began as 32-bit. Outside 64-bit code, its registers then have no upper halves.
    u32 unused;
    u32 control_flags;  // The rflag::control bits.
    u32 mxcsr;
    std::array<XmmHome, 16> xmm;
    std::array<u128, 16> ymm_high;
    X87State x87;
    X87Doubles x87_doubles;
    std::array<SegmentRegister, 6> segments;
    std::array<u64, 3> thread_descriptors;
};

constexpr unsigned segment_offset(Segment segment) {
    return offsetof(State, segments) + static_cast<u8>(segment) * sizeof(SegmentRegister);
}

namespace slot {
constexpr ir::Slot flag_recipe = 16;
constexpr ir::Slot flag_a = 17;
constexpr ir::Slot flag_b = 18;
constexpr ir::Slot flag_stepped = 19;
constexpr ir::Slot xmm(unsigned number) { return 20 + number; }
constexpr ir::Slot ymm_high(unsigned number) { return 36 + number; }
constexpr ir::Slot x87_last_opcode = 52;
constexpr ir::Slot x87_last_instruction = 53;
constexpr ir::Slot x87_last_operand = 54;
constexpr ir::Slot x87_level = 55;
constexpr ir::Slot x87_rounding = 56;
constexpr ir::Slot x87_rounded(unsigned index) { return 57 + index; }
constexpr ir::Slot x87_stack(unsigned height) { return 59 + height; }
constexpr unsigned count = 67;
}  // namespace slot

const ir::StateLayout& state_layout(bool is_narrow_process);

// Gives every register the value that it has when a program starts.
void reset(State& state, bool is_narrow = false);

u64 read_rflags(const State& state);
// Changes the bits that user code may change, and forgets a trap that was owed.
void write_rflags(State& state, u64 rflags);

// The processor's exception numbers, which Linux reports as the trap number.
enum class Vector : u8 {
    DivideError = 0,
    Debug = 1,
    Breakpoint = 3,
    Overflow = 4,
    BoundRange = 5,
    InvalidOpcode = 6,  // Is reported as StopReason::IllegalInstruction.
    SegmentNotPresent = 11,
    StackFault = 12,
    GeneralProtection = 13,  // StopReason::MisalignedAccess is one too, with error code 0.
    PageFault = 14,          // Is reported as StopReason::MemoryFault or FetchFault.
    X87Error = 16,
    AlignmentCheck = 17,
    SimdError = 19,
};

// The detail of StopReason::Exception. The PC is what the processor would report: past the instruction for a trap.
constexpr u64 exception_detail(Vector vector, u32 error_code = 0) {
    return static_cast<u8>(vector) | u64{error_code} << 8;
}
// Stands in for the error code of Vector::Debug, which has none, when the trap flag is the cause.
constexpr u32 after_step = 1;
constexpr Vector vector_of(u64 detail) { return static_cast<Vector>(detail & 0xff); }
constexpr u32 error_code_of(u64 detail) { return detail >> 8; }

}  // namespace transom::guest::x86
