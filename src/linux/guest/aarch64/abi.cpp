#include "linux/guest/aarch64/abi.h"

#include <sys/prctl.h>

#include <bit>

#include "linux/abi/buffers.h"
#include "linux/calls/syscall.h"
#include "linux/task/task.h"

namespace transom::os::aarch64 {
namespace {

bool has_tag(u64 address) { return without_tag(address) != address; }

// The exception syndrome, which a signal's frame shows.
namespace syndrome {
constexpr u64 instruction_abort = 0x8200'0000, misaligned_pc = 0x8a00'0000, data_abort = 0x9200'0000;
constexpr u64 no_page = 0x07, no_permission = 0x0f, misaligned = 0x21, by_write = 0x40;
}  // namespace syndrome

Fault abort_for(const Fault& access, u64 kind) {
    // An x86 host reports an address beyond its address space as a fault of another kind.
    const int code = access.code == SI_KERNEL ? SEGV_MAPERR : access.code;
    const u64 status = access.signal == SIGSEGV && code == SEGV_ACCERR ? syndrome::no_permission : syndrome::no_page;
    return {access.signal, code, access.address, {.error = kind | status, .address = access.address}};
}

}  // namespace

const Abi& linux_abi() {
    static constexpr LinuxAbi abi{Model{}};
    return abi;
}

FunctionConvention LinuxAbi::function_convention() const {
    return {"sp", {"x0", "x1", "x2", "x3", "x4", "x5"}, "x0", "x30"};
}

std::span<const CallId> LinuxAbi::vdso_calls() const {
    static constexpr std::array calls{CallId::rt_sigreturn, CallId::vdso_clock_gettime, CallId::vdso_gettimeofday,
                                      CallId::vdso_clock_getres};
    return calls;
}

VdsoFunction LinuxAbi::vdso_function(u32 call_number) const {
    constexpr u32 move_to_x8 = 0xd280'0008, svc = 0xd400'0001, ret = 0xd65f'03c0;
    return std::bit_cast<VdsoFunction>(std::array<u32, 4>{move_to_x8 | call_number << 5, svc, ret, 0});
}

// Unwinders know a signal frame by the restorer's first two instructions, and disagree on any other way to describe it.
std::optional<UnwindRules> LinuxAbi::vdso_unwind_rules(CallId id) const {
    if (id == CallId::rt_sigreturn) return std::nullopt;
    return UnwindRules{.stack_pointer = sp, .return_address = lr};
}

void LinuxAbi::start_program(void* state, u64 entry, u64 stack_pointer) const {
    of(state).pc = entry;
    of(state).x[sp] = stack_pointer;
}

Request LinuxAbi::read_call(const void* state) const {
    const auto& x = of(state).x;
    Request request(aarch64_kernel, static_cast<u32>(x[call_number_register]), {x[0], x[1], x[2], x[3], x[4], x[5]});
    request.tag_bits = of(state).passes_tags_to_calls ? 8 : 0;
    if (std::ranges::any_of(request.arguments, has_tag)) remove_tags(request, 8);
    return request;
}

CallRegisters LinuxAbi::call_registers(void* state) const {
    u64* const x = of(state).x.data();
    return {aarch64_kernel, x + call_number_register, {x, x + 1, x + 2, x + 3, x + 4, x + 5}, x, true, x + 7};
}

// The options of prctl that are Arm's own.
i64 LinuxAbi::own_call(const Call& call) const {
    u8& passes_tags = of(call.task.state()).passes_tags_to_calls;
    if (call[2] != 0 || call[3] != 0 || call[4] != 0) return -EINVAL;
    if (call.integer(0) == PR_GET_TAGGED_ADDR_CTRL && call[1] == 0) return passes_tags;
    if (call.integer(0) != PR_SET_TAGGED_ADDR_CTRL || call[1] > PR_TAGGED_ADDR_ENABLE) return -EINVAL;
    passes_tags = call[1];
    return 0;
}

// The first tag that a task uses is a fault to most hosts, and an x86 host does not even say at which address.
bool LinuxAbi::absorb_fault(void* state, const ir::Stop& stop, const Fault& access, const Vdso& /*vdso*/) const {
    State& cpu = of(state);
    if (stop.reason == ir::StopReason::FloatTrap) return !std::exchange(cpu.has_met_rare_floats, true);
    if (stop.reason == ir::StopReason::FetchFault && has_tag(cpu.pc)) {
        cpu.pc = without_tag(cpu.pc);
        return true;
    }
    const bool may_be_tag =
        stop.reason == ir::StopReason::MemoryFault && (access.code == SI_KERNEL || has_tag(access.address));
    return may_be_tag && !std::exchange(cpu.uses_tags, true);
}

Fault LinuxAbi::fault_for(void* state, const ir::Stop& stop, const Fault& access) const {
    using namespace syndrome;
    const u64 pc = of(state).pc;
    switch (stop.reason) {
        case ir::StopReason::MemoryFault: return abort_for(access, data_abort | (access.is_write ? by_write : 0));
        case ir::StopReason::FetchFault: return abort_for(access, instruction_abort);
        case ir::StopReason::Breakpoint: return {SIGTRAP, TRAP_BRKPT, pc};
        case ir::StopReason::MisalignedAccess: {
            const u64 address = without_tag(stop.detail);
            return {SIGBUS,
                    BUS_ADRALN,
                    address,
                    {.error = pc % 4 != 0 ? misaligned_pc : data_abort | misaligned, .address = address}};
        }
        default: return {SIGILL, ILL_ILLOPC, pc};
    }
}

}  // namespace transom::os::aarch64
