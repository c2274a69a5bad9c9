#include "guest/riscv64/guest.h"

#include <algorithm>
#include <cstddef>

#include "guest/riscv64/lifter.h"
#include "guest/riscv64/missing_instructions.h"

namespace transom::guest::riscv64 {
namespace {

constexpr auto slots = [] {
    std::array<ir::SlotInfo, slot_count> result{};
    const auto declare = [&](ir::Slot slot, std::string_view name, size_t offset, ir::Type type) {
        result[slot] = {.offset = static_cast<u16>(offset), .type = type};
        std::copy(name.begin(), name.end(), result[slot].name);
    };
    for (unsigned i = 0; i < 32; ++i) {
        if (i != 0) declare(integer_slot(i), integer_names[i], offsetof(State, x) + 8 * i, ir::Type::I64);
        declare(float_slot(i), float_names[i], offsetof(State, f) + 8 * i, ir::Type::F64);
    }
    return result;
}();

// In the order in which GCC hands registers out.
constexpr auto ranking = [] {
    constexpr std::array names{"a5",  "a4",  "a0",  "a3",  "a2",  "a1",  "sp",  "s0",  "s1",  "ra",  "s2",  "s3",
                               "a6",  "s4",  "s5",  "a7",  "t1",  "s6",  "s7",  "s8",  "s9",  "s10", "s11", "t3",
                               "t4",  "t5",  "t6",  "t0",  "t2",  "tp",  "gp",  "fa5", "fa4", "fa3", "fa0", "fa2",
                               "fa1", "fs0", "ft0", "fs1", "ft1", "ft2", "fs2", "ft3", "fs3", "ft4", "ft5"};
    std::array<ir::Slot, names.size()> result{};
    for (size_t i = 0; i < names.size(); ++i) {
        while (std::string_view(slots[result[i]].name) != names[i]) ++result[i];
    }
    return result;
}();

// A single lies below 32 one bits.
ir::Value is_no_box(ir::Builder& ir, ir::Value value) {
    const ir::Value upper_half = ir.shr(ir.emit(ir::Op::bits_of, ir::Type::F64, {value}), 32);
    return ir.compare(ir::Condition::NotEqual, upper_half, -1, ir::Type::I32);
}

constexpr ir::SlotForms float_forms{.finish = {ir::Op::canonicalize},
                                    .box = {ir::Op::nan_box},
                                    .unbox = ir::Op::nan_unbox,
                                    .narrow = ir::Type::F32,
                                    .is_no_box = is_no_box};

constexpr ir::StateLayout state_layout{.slots = slots,
                                       .ranking = ranking,
                                       .forms = float_forms,
                                       .pc_offset = offsetof(State, pc),
                                       .size = sizeof(State),
                                       .ignored_pc_bits = 1,
                                       .branches_to_select = true};

// Each extension's rows are together in the table.
Extensions extension_of(Opcode opcode) {
    if (opcode < Opcode::sh1add || opcode > Opcode::czero_nez) return 0;
    return opcode < Opcode::andn ? zba : opcode < Opcode::bclr ? zbb : opcode < Opcode::czero_eqz ? zbs : zicond;
}

std::string_view name_of(Extensions extension) {
    switch (extension) {
        case zba: return "Zba";
        case zbb: return "Zbb";
        case zbs: return "Zbs";
        case zicond: return "Zicond";
        default: return {};
    }
}

class Riscv64 final : public Guest {
public:
    Extensions extensions = 0;

    std::string name() const override {
        return extensions == all_extensions ? "riscv64" : "riscv64-" + std::to_string(extensions);
    }

    const ir::StateLayout& layout() const override { return state_layout; }

    Flow lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode) const override {
        auto instruction = decode(bytes);
        if (!instruction) return {.kind = Flow::Kind::Truncated};
        if (extension_of(instruction->opcode) & ~extensions) instruction->opcode = Opcode::illegal;
        return Lifter(builder, *instruction, pc, mode).lift();
    }

    std::string disassemble(u64 pc, std::span<const u8> bytes) const override {
        const auto instruction = decode(bytes);
        return instruction ? to_string(*instruction, pc) : "(truncated)";
    }

    IllegalInstruction describe_illegal(u64 pc, std::span<const u8> bytes) const override {
        const auto instruction = decode(bytes);
        if (!instruction) return {};
        if (instruction->opcode == Opcode::illegal) return describe_missing(bytes.first(instruction->length));
        const Extensions turned_off = extension_of(instruction->opcode) & ~extensions;
        return {instruction->length, to_string(*instruction, pc),
                turned_off ? name_of(turned_off) : extension_of_missing_csr(*instruction)};
    }

    Mode mode(const void* state) const override { return mode_for(static_cast<const State*>(state)->frm); }

    u16 float_control(const void* state) const override {
        return static_cast<const State*>(state)->frm & float_control::rounding_mask;
    }

    void accrue_float_flags(void* state, u8 flags) const override {
        static_cast<State*>(state)->fflags |= flags & fflags_mask;
    }
};

}  // namespace

const Guest& guest(Extensions extensions) {
    static constexpr auto instances = [] {
        std::array<Riscv64, all_extensions + 1> all{};
        for (Extensions set = 0; set <= all_extensions; ++set) all[set].extensions = set;
        return all;
    }();
    return instances[extensions];
}

}  // namespace transom::guest::riscv64
