#include "guest/riscv64/guest.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <forward_list>

#include "guest/riscv64/lifter.h"
#include "guest/riscv64/missing_instructions.h"

namespace transom::guest::riscv64 {
namespace {

using Slots = std::array<ir::SlotInfo, slot_count>;

// A vector's first 16 bytes are named "v8", and the next "v8.1".
constexpr void name_chunk(char* name, unsigned number, unsigned part) {
    *name++ = 'v';
    if (number >= 10) *name++ = static_cast<char>('0' + number / 10);
    *name++ = static_cast<char>('0' + number % 10);
    if (part == 0) return;
    *name++ = '.';
    *name = static_cast<char>('0' + part);
}

constexpr Slots slots_for(unsigned register_size) {
    Slots result{};
    const auto declare = [&](ir::Slot slot, std::string_view name, size_t offset, ir::Type type) {
        result[slot] = {.offset = static_cast<u16>(offset), .type = type};
        std::copy(name.begin(), name.end(), result[slot].name);
    };
    for (unsigned i = 0; i < 32; ++i) {
        if (i != 0) declare(integer_slot(i), integer_names[i], offsetof(State, x) + 8 * i, ir::Type::I64);
        declare(float_slot(i), float_names[i], offsetof(State, f) + 8 * i, ir::Type::F64);
    }
    declare(configuration_slot, "vconfig", offsetof(State, vector.configuration), ir::Type::I64);
    for (unsigned chunk = 0; chunk < chunk_slot_count; ++chunk) {
        const unsigned byte = chunk * chunk_size;
        declare(chunk_slot(chunk), "", offsetof(State, vector.file) + place_in_file(byte), ir::Type::V128);
        name_chunk(result[chunk_slot(chunk)].name, byte / register_size, byte % register_size / chunk_size);
        if (chunk % 2 == 1) result[chunk_slot(chunk - 1)].upper = chunk_slot(chunk);
    }
    return result;
}

// For each size of a vector register. Only the names differ.
constexpr std::array slots{slots_for(16), slots_for(32), slots_for(64), slots_for(longest_vector)};

// In the order in which GCC hands registers out.
constexpr auto ranking = [] {
    constexpr std::array names{"a5",  "a4",  "a0",  "a3",  "a2",  "a1",  "sp",  "s0",  "s1",  "ra",  "s2",  "s3",
                               "a6",  "s4",  "s5",  "a7",  "t1",  "s6",  "s7",  "s8",  "s9",  "s10", "s11", "t3",
                               "t4",  "t5",  "t6",  "t0",  "t2",  "tp",  "gp",  "fa5", "fa4", "fa3", "fa0", "fa2",
                               "fa1", "fs0", "ft0", "fs1", "ft1", "ft2", "fs2", "ft3", "fs3", "ft4", "ft5"};
    std::array<ir::Slot, names.size()> result{};
    for (size_t i = 0; i < names.size(); ++i) {
        while (std::string_view(slots[0][result[i]].name) != names[i]) ++result[i];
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

constexpr ir::StateLayout layout_for(const Processor& processor) {
    const Slots& all = slots[std::countr_zero(processor.vectors.register_size / shortest_vector)];
    return {.slots = std::span(all).first(processor.has(extension::vectors) ? slot_count : scalar_slot_count),
            .usual_slot_count = scalar_slot_count,
            .ranking = ranking,
            .forms = float_forms,
            .pc_offset = offsetof(State, pc),
            .size = sizeof(State),
            .ignored_pc_bits = 1,
            .branches_to_select = true};
}

// Of the first in the set, as the manuals spell it.
std::string name_of(Extensions set) {
    std::string name = extension::descriptions[std::countr_zero(set)].name;
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    return name;
}

class Riscv64 final : public Guest {
public:
    constexpr explicit Riscv64(const Processor& processor) : processor_(processor), layout_(layout_for(processor)) {}

    std::string name() const override {
        if (processor_ == Processor{}) return "riscv64";
        const auto [size, fills_tails, fills_masked] = processor_.vectors;
        return fmt::format("riscv64-{:x}-{}-{:d}{:d}", processor_.extensions, size, fills_tails, fills_masked);
    }

    const ir::StateLayout& layout() const override { return layout_; }

    Flow lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode) const override {
        return lift(builder, pc, bytes, mode, std::nullopt);
    }

    Flow lift_in_context(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode,
                         Context context) const override {
        return lift(builder, pc, bytes, mode, context);
    }

    std::string disassemble(u64 pc, std::span<const u8> bytes) const override {
        const auto instruction = decode(bytes);
        return instruction ? to_string(*instruction, pc) : "(truncated)";
    }

    IllegalInstruction describe_illegal(u64 pc, std::span<const u8> bytes) const override {
        const auto instruction = decode(bytes);
        if (!instruction) return {};
        if (instruction->opcode == Opcode::illegal) return describe_missing(bytes.first(instruction->length));
        const Extensions lacking = needs_of(*instruction).lacking_in(processor_.extensions) |
                                   (extension_of_csr(*instruction) & ~processor_.extensions);
        return {instruction->length, to_string(*instruction, pc),
                lacking ? name_of(lacking) : std::string(extension_of_missing_csr(*instruction))};
    }

    Mode mode(const void* state) const override {
        return std::bit_cast<Mode>(Modes::of(*static_cast<const State*>(state)));
    }

    u16 float_control(const void* state) const override {
        return static_cast<const State*>(state)->frm & float_control::rounding_mask;
    }

    void accrue_float_flags(void* state, u8 flags) const override {
        static_cast<State*>(state)->fflags |= flags & fflags_mask;
    }

private:
    Flow lift(ir::Builder& builder, u64 pc, std::span<const u8> bytes, Mode mode,
              std::optional<Context> context) const {
        auto instruction = decode(bytes);
        if (!instruction) return {.kind = Flow::Kind::Truncated};
        if (needs_of(*instruction).lacking_in(processor_.extensions)) instruction->opcode = Opcode::illegal;
        return Lifter({builder, *instruction, processor_, pc, std::bit_cast<Modes>(mode), context}).lift();
    }

    Processor processor_;
    ir::StateLayout layout_;
};

}  // namespace

const Guest& guest(const Processor& processor) {
    static constexpr Riscv64 usual{Processor{}};
    static constinit std::forward_list<Riscv64>* others = nullptr;
    if (processor == Processor{}) return usual;
    if (!others) others = new std::forward_list<Riscv64>;
    return others->emplace_front(processor);
}

}  // namespace transom::guest::riscv64
