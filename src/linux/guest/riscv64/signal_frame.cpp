// The kernel's rt_sigframe for RISC-V: a siginfo, then a ucontext with the integer and D registers. Once a
// thread has used the vector registers, a record of those follows.
#include <algorithm>

#include "linux/abi/guest_access.h"
#include "linux/guest/riscv64/abi.h"
#include "linux/guest/riscv64/vector_record.h"
#include "support/bits.h"

namespace transom::os::riscv64 {
namespace {

constexpr unsigned rounding_mode_shift = 5;

// The last is all zero.
struct Header {
    u32 magic;
    u32 size;  // With the header.

    bool operator==(const Header&) const = default;
};
constexpr u32 vector_magic = 0x5346'5457;

struct FrameRecord {
    VectorRecord state;
    u64 registers;
};

struct Context {
    u64 flags;
    u64 link;
    SignalStack stack;
    SignalSet mask;
    std::array<u64, 16> unused;
    std::array<u64, 32> registers;  // The PC stands in for x0.
    std::array<u64, 32> floats;
    u32 fcsr;
    std::array<u32, 64> room_for_quads;
    u32 reserved;
    Header first_record;
};
static_assert(offsetof(Context, registers) == 176 && sizeof(Context) == 960);

struct Frame {
    SignalInfo info;
    Context context;
};

using Registers = std::array<u8, 32 * guest::riscv64::longest_vector + sizeof(Header)>;

bool write_vectors(const guest::riscv64::VectorState& state, u64 address) {
    Registers registers{};
    state.copy_to(registers.data());
    const FrameRecord record{VectorRecord::of(state), address + sizeof record};
    return write_guest(address, record) == 0 &&
           copy_to_guest(record.registers, registers.data(), 32 * state.register_size + sizeof(Header)) == 0;
}

bool read_vectors(guest::riscv64::VectorState& state, u64 address) {
    Registers registers;
    const auto record = read_guest<FrameRecord>(address);
    if (!record || copy_from_guest(registers.data(), record->registers, 32 * state.register_size)) return false;
    record->state.restore(state);
    state.copy_from(registers.data());
    return true;
}

}  // namespace

std::optional<UnwindRules> LinuxAbi::vdso_unwind_rules(CallId id) const {
    if (id != CallId::rt_sigreturn) return UnwindRules{.stack_pointer = sp, .return_address = ra};
    // DWARF numbers the registers in the order of the context. The PC takes the next number, as it does in GCC.
    constexpr u8 dwarf_pc = 64;
    UnwindRules rules{.stack_pointer = sp,
                      .frame_size = offsetof(Frame, context.registers),
                      .return_address = dwarf_pc,
                      .saved = {{dwarf_pc, 0}},
                      .is_signal_frame = true};
    rules.saved.reserve(dwarf_pc);
    for (u8 number = 1; number < dwarf_pc; ++number) rules.saved.push_back({number, 8 * number});
    return rules;
}

u64 LinuxAbi::place_signal_frame(const void* state, u64 top, const SignalAction& /*action*/) const {
    static_assert(sizeof(Frame) == plain_frame_size);
    static_assert(vector_record_size({}) ==
                  sizeof(Header) + sizeof(FrameRecord) + 32 * Processor{}.vectors.register_size);
    return align_down(top - (of(state).vector.is_as_reset() ? sizeof(Frame) : traits.largest_signal_frame), 16);
}

bool LinuxAbi::push_signal_frame(void* state, const SignalFrame& frame) const {
    State& cpu = of(state);
    Frame image{frame.info,
                {.stack = frame.saved.stack,
                 .mask = frame.saved.mask,
                 .registers = cpu.x,
                 .floats = cpu.f,
                 .fcsr = static_cast<u32>(cpu.frm << rounding_mode_shift | cpu.fflags)}};
    image.context.registers[0] = cpu.pc;
    const bool has_vectors = !cpu.vector.is_as_reset();
    if (has_vectors) image.context.first_record = {vector_magic, static_cast<u32>(vector_record_size(processor_))};
    if (write_guest(frame.address, image)) return false;
    if (has_vectors && !write_vectors(cpu.vector, frame.address + sizeof image)) return false;

    cpu.pc = frame.action.handler & ~u64{1};
    cpu.x[ra] = frame.vdso_restorer;
    cpu.x[sp] = frame.address;
    cpu.x[a0] = frame.info.signal;
    cpu.x[a1] = frame.address + offsetof(Frame, info);
    cpu.x[a2] = frame.address + offsetof(Frame, context);
    cpu.reserved_address = 0;
    return true;
}

std::optional<SavedSignalState> LinuxAbi::pop_signal_frame(void* state) const {
    State& cpu = of(state);
    const auto context = read_guest<Context>(cpu.x[sp] + offsetof(Frame, context));
    if (!context || context->reserved != 0) return std::nullopt;
    if (context->first_record == Header{}) {
        if (!cpu.vector.is_as_reset()) cpu.vector.reset(cpu.vector.register_size);
    } else {
        const u64 record = cpu.x[sp] + sizeof(Frame);
        const Header expected{vector_magic, static_cast<u32>(vector_record_size(processor_))};
        const bool is_last = read_guest<Header>(record + expected.size - sizeof(Header)) == Header{};
        const bool is_valid =
            processor_.has(guest::riscv64::extension::vectors) && context->first_record == expected && is_last;
        if (!is_valid || !read_vectors(cpu.vector, record)) return std::nullopt;
    }
    cpu.x = context->registers;
    cpu.pc = std::exchange(cpu.x[0], 0) & ~u64{1};
    cpu.f = context->floats;
    cpu.fflags = bit_field(context->fcsr, rounding_mode_shift - 1, 0);
    cpu.frm = bit_field(context->fcsr, rounding_mode_shift + 2, rounding_mode_shift);
    cpu.reserved_address = 0;
    return SavedSignalState{context->mask, context->stack};
}

}  // namespace transom::os::riscv64
