#include "guest/aarch64/guest.h"

#include "guest/aarch64/lifter.h"
#include "support/bits.h"

namespace transom::guest::aarch64 {
namespace {

std::optional<Instruction> decode(std::span<const u8> bytes) {
    return bytes.size() < instruction_size ? std::nullopt : aarch64::decode(read_unaligned<u32>(bytes.data()));
}

}  // namespace

std::string Aarch64Guest::name() const {
    return "aarch64-" + std::to_string(model.features) + "-" + std::to_string(model.part);
}

const ir::StateLayout& Aarch64Guest::layout() const { return state_layout(); }

Flow Aarch64Guest::lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode) const {
    Flow stop{.kind = Flow::Kind::StopAt, .length = instruction_size};
    if (pc % instruction_size != 0 && !bytes.empty()) {
        stop.length = 1;
        stop.reason = ir::StopReason::MisalignedAccess;
        stop.value = builder.address(pc);
        return stop;
    }
    if (bytes.size() < instruction_size) return {.kind = Flow::Kind::Truncated};
    const std::optional<Instruction> instruction = decode(bytes);
    if (!instruction || instruction->missing_feature(model)) return stop;
    return Lifter(builder, *instruction, pc, mode, model).lift();
}

std::string Aarch64Guest::disassemble(u64 pc, std::span<const u8> bytes) const {
    const std::optional<Instruction> instruction = decode(bytes);
    return instruction ? to_string(*instruction, pc) : "(illegal)";
}

IllegalInstruction Aarch64Guest::describe_illegal(u64 pc, std::span<const u8> bytes) const {
    if (bytes.size() < instruction_size) return {};
    if (const std::optional<Instruction> instruction = decode(bytes)) {
        return {instruction_size, to_string(*instruction, pc),
                std::string(name_of(instruction->missing_feature(model).value_or(Feature::Base)))};
    }
    // Each of these two has a whole class of the encoding to itself.
    const u32 word = read_unaligned<u32>(bytes.data());
    const u64 group = bit_field(word, 28, 25);
    const bool is_sme = group == 0 && word >> 31;
    return {.length = instruction_size, .extension = group == 2 ? "sve" : is_sme ? "sme" : ""};
}

Mode Aarch64Guest::mode(const void* state) const {
    const State& cpu = *static_cast<const State*>(state);
    return (cpu.uses_tags ? mode::removes_tags : 0) | static_cast<Mode>(float_mode_of(cpu)) << mode::float_shift;
}

u16 Aarch64Guest::float_control(const void* state) const {
    const State& cpu = *static_cast<const State*>(state);
    return fpcr::control(cpu.fpcr) | traps_of(float_mode_of(cpu));
}

void Aarch64Guest::accrue_float_flags(void* state, u8 flags) const { static_cast<State*>(state)->float_flags |= flags; }

}  // namespace transom::guest::aarch64
