// The options of prctl that are RISC-V's own: whether vectors may be used, and pointer masking.
#include <linux/prctl.h>

#include "guest/riscv64/mode.h"
#include "linux/calls/syscall.h"
#include "linux/guest/riscv64/abi.h"
#include "linux/task/task.h"

namespace transom::os::riscv64 {
namespace {

namespace extension = guest::riscv64::extension;

enum Option { SetVectorControl = 69, GetVectorControl = 70, SetFlushContext = 71 };

// A control word has one of these for now, one for the next program, and whether that goes on to those after it.
enum VectorUse : u8 { Default, Off, On };
constexpr unsigned next_shift = 2, inherits = 16;

constexpr unsigned mask_length_shift = 24;

i64 set_vector_control(State& cpu, u64 control) {
    const u64 now = bit_field(control, 1, 0);
    if (control >= 2 * inherits || now > On || bit_field(control, 3, next_shift) > On) return -EINVAL;
    if (now == Off && !cpu.vectors_are_off) return -EPERM;
    if (now == On) cpu.vectors_are_off = false;
    cpu.vectors_after_exec = control - now;
    return 0;
}

// The length is the least that the program needs.
i64 set_pointer_masking(State& cpu, u64 control) {
    const u64 wanted = control >> mask_length_shift;
    const bool passes_tags = control & PR_TAGGED_ADDR_ENABLE;
    const auto& lengths = guest::riscv64::Modes::pointer_masks;
    const bool has_unknown_bits = bit_field(control, mask_length_shift - 1, 1) != 0;
    if (has_unknown_bits || wanted > lengths.back() || (passes_tags && wanted == 0)) return -EINVAL;
    cpu.masked_pointer_bits = *std::ranges::lower_bound(lengths, wanted);
    cpu.passes_tags_to_calls = passes_tags;
    return 0;
}

}  // namespace

bool LinuxAbi::starts_with_vectors() const {
    return processor_.has(extension::vectors) && bit_field(vector_control_, 3, next_shift) != Off;
}

void LinuxAbi::start_vector_control(State& cpu) const {
    cpu.vectors_are_off = processor_.has(extension::vectors) && !starts_with_vectors();
    cpu.vectors_after_exec = vector_control_ & inherits ? vector_control_ : 0;
}

std::string LinuxAbi::properties_after_exec(const void* state) const {
    const u8 control = of(state).vectors_after_exec;
    if (control == vector_control_) return {};
    return "," + std::string(vector_control_property) + "=" + std::to_string(control);
}

i64 LinuxAbi::control_process(const Call& call) const {
    State& cpu = of(call.task.state());
    const bool has_vectors = processor_.has(extension::vectors);
    const bool can_mask = processor_.has(extension::supm) && (call[2] | call[3] | call[4]) == 0;
    switch (call.integer(0)) {
        case SetVectorControl: return has_vectors ? set_vector_control(cpu, call[1]) : -EINVAL;
        case GetVectorControl: return has_vectors ? cpu.vectors_after_exec | (cpu.vectors_are_off ? Off : On) : -EINVAL;
        case PR_SET_TAGGED_ADDR_CTRL: return can_mask ? set_pointer_masking(cpu, call[1]) : -EINVAL;
        case PR_GET_TAGGED_ADDR_CTRL:
            return can_mask && call[1] == 0 ? cpu.masked_pointer_bits << mask_length_shift | cpu.passes_tags_to_calls
                                            : -EINVAL;
        // A fence.i is always enough here, wherever the thread runs next.
        case SetFlushContext: return call[1] <= 1 && call[2] <= 1 ? 0 : -EINVAL;
        default: return -EINVAL;
    }
}

}  // namespace transom::os::riscv64
