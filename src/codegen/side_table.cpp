#include "codegen/side_table.h"

#include "support/bits.h"
#include "support/check.h"

namespace transom::codegen {
namespace {

// Lower bytes name a slot, or at the start of an expression a register.
enum Tag : u8 { EndOfRecord = ir::max_slots, Detail, InCell, Constant, GuestAddress, FloatConstant, Operation };
static_assert(cell_count <= 256, "a cell is named by one byte");

constexpr u8 behind_its_code = 0x80;  // Beside a StopReason.

class Reader {
public:
    Reader(std::span<const u8> bytes, u64 pc, const ir::StateLayout& layout, ControlBlock& control)
        : next_(bytes.data()), end_(next_ + bytes.size()), pc_(pc), layout_(layout), control_(control) {}

    u8 byte() { return *next_++; }

    i64 number() {
        u64 zigzag = 0;
        for (unsigned shift = 0;; shift += 7) {
            const u8 piece = byte();
            zigzag |= u64{piece & 0x7fU} << shift;
            if (piece < 0x80) return static_cast<i64>((zigzag >> 1) ^ -(zigzag & 1));
        }
    }

    struct Header {
        i64 origin;
        ir::StopReason reason;
    };

    Header seek(u32 host_offset) {
        for (i64 offset = number();; offset += number()) {
            const i64 origin = number();
            const u8 reason = byte();
            const bool is_found = reason & behind_its_code ? offset > host_offset : offset == host_offset;
            if (is_found) return {origin, static_cast<ir::StopReason>(reason & ~behind_its_code)};
            while (byte() != EndOfRecord) expression(false);
            check(next_ < end_, "generated code stopped where no side table expects it");
        }
    }

    ir::Wide expression(bool is_wanted) {
        switch (const u8 tag = byte()) {
            case InCell: return cell(byte());
            case Constant: return {static_cast<u64>(number())};
            case GuestAddress: return {pc_ + number()};
            case FloatConstant: {
                const u64 low = number();
                const u128 bits = low | u128{static_cast<u64>(number())} << 64;
                return {bits, bits};
            }
            case Operation: return operation(is_wanted);
            default: return in_register(tag);
        }
    }

    ir::Wide in_register(Register reg) const {
        const HostRegisters& registers = control_.captured;
        if (reg < first_vector_register) return {registers.general[reg]};
        return {registers.vector[reg - first_vector_register], control_.captured_uppers[reg - first_vector_register]};
    }

private:
    ir::Wide cell(Cell cell) const {
        ir::Wide value;
        const size_t size = cell < ir::max_slots ? size_of(layout_.slots[cell].type_for(ir::Type::V256)) : sizeof value;
        std::memcpy(static_cast<void*>(&value), static_cast<const u8*>(control_.state()) + offset_of(cell, layout_),
                    size);
        return value;
    }

    ir::Wide operation(bool is_wanted) {
        const ir::Inst inst{.op = static_cast<ir::Op>(byte()),
                            .type = static_cast<ir::Type>(byte()),
                            .options = static_cast<u16>(number()),
                            .immediate = number()};
        ir::WideOperands operands{};
        for (const u8 index : BitSet<u8>(byte())) operands[index] = expression(is_wanted);
        return is_wanted ? evaluate_wide(inst, operands, control_.soft_floats) : ir::Wide{};
    }

    const u8* next_;
    const u8* end_;
    u64 pc_;
    const ir::StateLayout& layout_;
    ControlBlock& control_;
};

}  // namespace

void SideTableWriter::add_number(i64 number) {
    u64 zigzag = static_cast<u64>(number) << 1 ^ static_cast<u64>(number >> 63);
    for (; zigzag >= 0x80; zigzag >>= 7) bytes_.push_back(zigzag | 0x80);
    bytes_.push_back(zigzag);
}

void SideTableWriter::begin(u32 host_offset, i32 origin, ir::StopReason reason, bool is_behind) {
    add_number(host_offset - previous_offset_);
    previous_offset_ = host_offset;
    add_number(origin);
    bytes_.push_back(static_cast<u8>(reason) | (is_behind ? behind_its_code : 0));
}

void SideTableWriter::add_detail() { bytes_.push_back(Detail); }
void SideTableWriter::end() { bytes_.push_back(EndOfRecord); }

void SideTableWriter::add_location(Location location) {
    if (location.is_cell()) bytes_.push_back(InCell);
    bytes_.push_back(location.index);
}

void SideTableWriter::add_operation(const ir::Function& function, const ir::Inst& inst) {
    if (inst.op == ir::Op::constant || inst.op == ir::Op::undefined) {
        bytes_.push_back(Constant);
        add_number(inst.immediate);
    } else if (inst.op == ir::Op::address) {
        bytes_.push_back(GuestAddress);
        add_number(static_cast<i64>(inst.immediate - function.pc));
    } else if (inst.op == ir::Op::float_constant) {
        bytes_.push_back(FloatConstant);
        add_number(static_cast<i64>(function.literals[inst.immediate]));
        add_number(static_cast<i64>(function.literals[inst.immediate] >> 64));
    } else {
        bytes_.insert(bytes_.end(), {Operation, static_cast<u8>(inst.op), static_cast<u8>(inst.type)});
        add_number(inst.options);
        add_number(inst.immediate);
        u8 present = 0;
        for (size_t i = 0; i < inst.args.size(); ++i) present |= (inst.args[i] ? 1 : 0) << i;
        bytes_.push_back(present);
    }
}

ir::Stop restore_state(std::span<const u8> side_table, u32 host_offset, u64 pc, const ir::StateLayout& layout,
                       const Assignment& convention, ControlBlock& control) {
    Reader reader(side_table, pc, layout, control);
    const auto [origin, reason] = reader.seek(host_offset);
    const u64 guest_pc = pc + origin;
    ir::Stop stop{.reason = reason};

    // Expressions read the slots' homes, so none is written until all are known.
    std::array<u128, ir::max_slots> values;
    ir::SlotSet changed = convention.residents();
    for (const ir::Slot slot : changed) values[slot] = reader.in_register(convention.register_of(slot)).low;
    for (u8 tag = reader.byte(); tag != EndOfRecord; tag = reader.byte()) {
        if (tag == Detail) {
            stop.detail = reader.expression(true).low;
        } else {
            values[tag] = reader.expression(true).low;
            changed.add(tag);
        }
    }
    auto* const state = static_cast<u8*>(control.state());
    for (const ir::Slot slot : changed) {
        std::memcpy(state + layout.slots[slot].offset, &values[slot], size_of(layout.slots[slot].type));
    }
    write_unaligned(state + layout.pc_offset, guest_pc);
    return stop;
}

}  // namespace transom::codegen
