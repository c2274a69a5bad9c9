// The kernel's rt_sigframe for AArch64: a siginfo, a ucontext that ends in a chain of records, and a frame record that
// lets unwinders pass.
#include "linux/abi/guest_access.h"
#include "linux/guest/aarch64/abi.h"

namespace transom::os::aarch64 {
namespace {

using namespace guest::aarch64;

struct RecordHeader {
    u32 magic;
    u32 size;
};

struct VectorRecord {
    static constexpr u32 magic = 0x4650'8001;

    RecordHeader header{magic, sizeof(VectorRecord)};
    u32 fpsr;
    u32 fpcr;
    std::array<u128, 32> registers;
};

struct SyndromeRecord {
    static constexpr u32 magic = 0x4553'5201;

    RecordHeader header{magic, sizeof(SyndromeRecord)};
    u64 syndrome;
};

struct Context {
    u64 flags;
    u64 link;
    SignalStack stack;
    SignalSet mask;
    std::array<u64, 16> unused;
    u64 fault_address;
    std::array<u64, 32> registers;
    u64 pc;
    u64 status;
    u64 padding;
    std::array<u8, 4096> records;
};
static_assert(offsetof(Context, fault_address) == 176 && sizeof(Context) == 4560);

struct Frame {
    SignalInfo info;
    Context context;
    std::array<u64, 2> callers_frame;
};

// Empty if the chain is broken, or has no vectors or two sets.
std::optional<VectorRecord> find_vectors(std::span<const u8> records) {
    std::optional<VectorRecord> found;
    while (records.size() >= sizeof(RecordHeader)) {
        const auto [magic, size] = read_unaligned<RecordHeader>(records.data());
        if (magic == 0) return size == 0 ? found : std::nullopt;
        if (size < sizeof(RecordHeader) || size > records.size() || size % 16 != 0) break;
        if (magic == VectorRecord::magic && size == sizeof(VectorRecord) && !found) {
            found = read_unaligned<VectorRecord>(records.data());
        } else if (magic != SyndromeRecord::magic) {
            break;
        }
        records = records.subspan(size);
    }
    return std::nullopt;
}

}  // namespace

u64 LinuxAbi::place_signal_frame(const void* /*state*/, u64 top, const SignalAction& /*action*/) const {
    static_assert(sizeof(Frame) + 16 == largest_frame);
    return align_down(top - sizeof(Frame), 16);
}

bool LinuxAbi::push_signal_frame(void* state, const SignalFrame& frame) const {
    State& cpu = of(state);
    Frame image{frame.info,
                {.stack = frame.saved.stack,
                 .mask = frame.saved.mask,
                 .fault_address = frame.trap.address,
                 .registers = cpu.x,
                 .pc = cpu.pc,
                 .status = read_nzcv(cpu)},
                {cpu.x[fp], cpu.x[lr]}};
    u8* const records = image.context.records.data();
    write_unaligned(records,
                    VectorRecord{.fpsr = read_fpsr(cpu), .fpcr = static_cast<u32>(cpu.fpcr), .registers = cpu.v});
    if (frame.trap.error != 0)
        write_unaligned(records + sizeof(VectorRecord), SyndromeRecord{.syndrome = frame.trap.error});
    if (write_guest(frame.address, image)) return false;

    cpu.pc = frame.action.handler;
    cpu.x[0] = frame.info.signal;
    if (frame.action.flags & SA_SIGINFO) {
        cpu.x[1] = frame.address + offsetof(Frame, info);
        cpu.x[2] = frame.address + offsetof(Frame, context);
    }
    cpu.x[fp] = frame.address + offsetof(Frame, callers_frame);
    cpu.x[lr] = frame.action.flags & SignalAction::restorer_flag ? frame.action.restorer : frame.vdso_restorer;
    cpu.x[sp] = frame.address;
    cpu.exclusive_address = 0;
    return true;
}

std::optional<SavedSignalState> LinuxAbi::pop_signal_frame(void* state) const {
    // Another exception level, 32-bit code, or masked interrupts.
    constexpr u64 forbidden_status = 0x3df;
    State& cpu = of(state);
    const auto context = read_guest<Context>(cpu.x[sp] + offsetof(Frame, context));
    if (cpu.x[sp] % 16 != 0 || !context || (context->status & forbidden_status)) return std::nullopt;
    const std::optional<VectorRecord> vectors = find_vectors(context->records);
    if (!vectors) return std::nullopt;
    cpu.x = context->registers;
    cpu.pc = context->pc;
    write_nzcv(cpu, context->status);
    cpu.v = vectors->registers;
    write_fpsr(cpu, vectors->fpsr);
    cpu.fpcr = vectors->fpcr & fpcr::writable;
    cpu.has_met_rare_floats = false;  // Another trap would cost no more than this signal has.
    return SavedSignalState{context->mask, context->stack};
}

}  // namespace transom::os::aarch64
