// Finds critical sections in lifted code, before they first run.
#include "engine/sections/critical_sections.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"

namespace transom::engine {
namespace {

using ir::Op;

constexpr u64 descriptor_size = 32;  // And its alignment.
// The store should be the last instruction before the section. Some programs put a few in between.
constexpr u64 longest_approach = 64;
// Longer code than this is taken for a coincidence, until it is seen to run as a section.
constexpr u64 longest_section = 4096;
// Enough for an address that is put together from parts and then loaded from.
constexpr unsigned deepest_expression = 3;

class SectionFinder {
public:
    SectionFinder(const ir::Function& function, memory::CodeSource& memory, const void* state, RseqArea area)
        : function_(function), memory_(memory), state_(area ? static_cast<const u8*>(state) : nullptr), area_(area) {}

    // Every store of every translation comes here, so the cheap tests go first.
    std::optional<CriticalSection> section_after(const ir::Inst& store) const {
        if (store.access().size < sizeof(u32) || !is_integer(store.type)) return std::nullopt;
        const bool is_fixed = is_known_without_state(store.args[2]);
        if (!is_fixed && !is_to_area(store)) return std::nullopt;
        const u64 descriptor = value_of(store.args[2], deepest_expression, !is_fixed).value_or(0);
        if (descriptor == 0 || descriptor % descriptor_size != 0 || !memory_.is_ready_to_read(descriptor))
            return std::nullopt;
        std::optional<CriticalSection> section = CriticalSection::described_at(descriptor);
        if (!section) return std::nullopt;
        section->store = function_.origin_of(store);
        const bool is_plausible =
            section->start - section->store <= longest_approach && section->end - section->start <= longest_section;
        return is_plausible || is_to_area(store) ? section : std::nullopt;
    }

    bool leaves_pointer_unset(const ir::Inst& store) const {
        const std::optional<u64> address = address_of(store, deepest_expression, true);
        return (address && address != area_.address_of_pointer()) ||
               value_of(store.args[2], deepest_expression, true) == 0U;
    }

private:
    bool is_literal(ir::Value value) const {
        return value == ir::no_value || is_among(function_[value].op, {Op::constant, Op::address});
    }

    // A constant, or what a global offset table may hold.
    bool is_known_without_state(ir::Value value) const {
        const ir::Inst& inst = function_[value];
        return is_literal(value) || (inst.op == Op::load && is_literal(inst.args[0]) && is_literal(inst.args[1]));
    }

    bool is_to_area(const ir::Inst& store) const {
        const bool is_near_entry = static_cast<u64>(store.origin) <= longest_approach;
        return state_ && is_near_entry && address_of(store, deepest_expression, true) == area_.address_of_pointer();
    }

    std::optional<u64> value_of(ir::Value value, unsigned depth, bool may_use_state) const {
        if (value == ir::no_value) return 0;
        const ir::Inst& inst = function_[value];
        if (inst.op == Op::constant || inst.op == Op::address) return inst.immediate;
        if (depth == 0) return std::nullopt;
        const std::optional<u64> whole = compute(value, depth - 1, may_use_state);
        return whole && inst.type == ir::Type::I32 ? static_cast<u32>(*whole) : whole;
    }

    std::optional<u64> compute(ir::Value value, unsigned depth, bool may_use_state) const {
        const ir::Inst& inst = function_[value];
        if (inst.op == Op::get && may_use_state && value < function_.blocks.front().end)
            return read_unaligned<u64>(state_ + function_.layout->slots[inst.slot()].offset);
        if (inst.op == Op::load) return load(inst, depth, may_use_state);
        if (inst.op != Op::add && inst.op != Op::zero_extend) return std::nullopt;
        const std::optional<u64> first = value_of(inst.args[0], depth, may_use_state);
        if (!first) return std::nullopt;
        if (inst.op == Op::zero_extend) return *first & low_mask(inst.options);
        const std::optional<u64> second = value_of(inst.args[1], depth, may_use_state);
        return second ? std::optional(*first + *second) : std::nullopt;
    }

    std::optional<u64> address_of(const ir::Inst& access, unsigned depth, bool may_use_state) const {
        const std::optional<u64> base = value_of(access.args[0], depth, may_use_state);
        const std::optional<u64> index = base ? value_of(access.args[1], depth, may_use_state) : std::nullopt;
        if (!base || !index) return std::nullopt;
        return *base + (*index << access.access().scale) + access.immediate;
    }

    std::optional<u64> load(const ir::Inst& inst, unsigned depth, bool may_use_state) const {
        const std::optional<u64> address = address_of(inst, depth, may_use_state);
        const u64 size = inst.access().size;
        u64 loaded = 0;
        if (!address || size > sizeof loaded || *address % size != 0 || !memory_.is_ready_to_read(*address) ||
            !try_copy(&loaded, reinterpret_cast<const void*>(*address), size)) {
            return std::nullopt;
        }
        return loaded;
    }

    const ir::Function& function_;
    memory::CodeSource& memory_;
    const u8* const state_;
    const RseqArea area_;
};

}  // namespace

std::vector<CriticalSection> sections_entered_by(const ir::Function& function, memory::CodeSource& memory,
                                                 const void* state, RseqArea area) {
    const SectionFinder finder(function, memory, state, area);
    std::vector<CriticalSection> sections;
    for (const ir::Inst& inst : function.insts) {
        if (inst.op != Op::store) continue;
        if (const std::optional<CriticalSection> section = finder.section_after(inst)) sections.push_back(*section);
    }
    return sections;
}

bool has_left_pointer_unset(const ir::Function& store, memory::CodeSource& memory, const void* state, RseqArea area) {
    // Then the state is no longer what the instruction saw.
    if (std::ranges::count(store.insts, Op::set, &ir::Inst::op) != 0) return false;
    const auto found = std::ranges::find(store.insts, Op::store, &ir::Inst::op);
    return found != store.insts.end() && SectionFinder(store, memory, state, area).leaves_pointer_unset(*found);
}

}  // namespace transom::engine
