// Finds critical sections in lifted code, before they first run.
#include <cstring>
#include <utility>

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
// Enough for the thread pointer plus an offset that is read through a global offset table.
constexpr unsigned deepest_expression = 4;
// A thread's own variables lie about its area, and one of them may point to it.
constexpr u64 thread_storage_reach = 64 << 10;
// An abort handler that is written beside its section has its signature within so many bytes of the store.
constexpr u64 signature_behind = 256, signature_ahead = 768;

// What a value may be worked out from.
enum class Basis : u8 {
    Constants,
    State,  // Exact for the first instruction, and otherwise a guess.
};

class SectionFinder {
public:
    SectionFinder(const ir::Function& function, memory::CodeSource& memory, const void* state, RseqArea area)
        : function_(function), memory_(memory), state_(area ? static_cast<const u8*>(state) : nullptr), area_(area) {}

    // Every store of every translation comes to these, so the cheap tests go first.
    static bool could_store_address(const ir::Inst& inst) {
        return inst.op == Op::store && inst.access().size >= sizeof(u32) && is_integer(inst.type) &&
               !inst.access().trusted;
    }

    std::optional<CriticalSection> section_after(const ir::Inst& store) const {
        if (!is_known_without_state(store.args[2])) return std::nullopt;
        std::optional<CriticalSection> section = section_at(stored_by(store, Basis::Constants).value_or(0));
        if (!section) return std::nullopt;
        section->store = function_.origin_of(store);
        const bool is_plausible =
            section->start - section->store <= longest_approach && section->end - section->start <= longest_section;
        return is_plausible || is_to_area(store) ? section : std::nullopt;
    }

    bool is_suspect(const ir::Inst& store) {
        if (!state_ || is_literal(store.args[2])) return false;
        return is_to_area(store) || is_near_signature(function_.origin_of(store));
    }

    bool is_to_area(const ir::Inst& store) const {
        return state_ && address_of(store, deepest_expression, Basis::State) == area_.address_of_pointer();
    }

    std::optional<u64> stored_by(const ir::Inst& store, Basis basis) const {
        return value_of(store.args[2], deepest_expression, basis);
    }

    bool leaves_pointer_unset(const ir::Inst& store) const {
        const std::optional<u64> address = address_of(store, deepest_expression, Basis::State);
        return (address && address != area_.address_of_pointer()) || stored_by(store, Basis::State) == 0U;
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

    std::optional<CriticalSection> section_at(u64 descriptor) const {
        const bool may_be_one =
            descriptor != 0 && descriptor % descriptor_size == 0 && memory_.is_ready_to_read(descriptor);
        return may_be_one ? CriticalSection::described_at(descriptor) : std::nullopt;
    }

    bool is_near_signature(u64 pc) {
        const u64 start = align_down(pc, signature_behind) - signature_behind;
        if (std::exchange(searched_, start) != start) has_signature_ = finds_signature_from(start);
        return has_signature_;
    }

    bool finds_signature_from(u64 start) const {
        constexpr u64 size = signature_behind + signature_ahead;
        std::array<u8, size + sizeof(u32)> code{};
        for (u64 done = 0, part = 0; done < size; done += part) {
            part = std::min(size - done, memory::guest_page_size - (start + done) % memory::guest_page_size);
            if (memory_.is_ready_to_read(start + done))
                std::ignore = try_copy(&code[done], reinterpret_cast<const void*>(start + done), part);
        }
        // Without branches, so that the compiler compares many places at once.
        const auto wanted = std::bit_cast<std::array<u8, sizeof(u32)>>(area_.signature);
        u8 least_difference = 0xff;
        for (u64 i = 0; i < size; ++i) {
            const u8 difference = (code[i] ^ wanted[0]) | (code[i + 1] ^ wanted[1]) | (code[i + 2] ^ wanted[2]) |
                                  (code[i + 3] ^ wanted[3]);
            least_difference = std::min(least_difference, difference);
        }
        return least_difference == 0;
    }

    std::optional<u64> value_of(ir::Value value, unsigned depth, Basis basis) const {
        if (value == ir::no_value) return 0;
        const ir::Inst& inst = function_[value];
        if (inst.op == Op::constant || inst.op == Op::address) return inst.immediate;
        if (depth == 0) return std::nullopt;
        const std::optional<u64> whole = compute(inst, depth - 1, basis);
        return whole && inst.type == ir::Type::I32 ? static_cast<u32>(*whole) : whole;
    }

    std::optional<u64> compute(const ir::Inst& inst, unsigned depth, Basis basis) const {
        if (inst.op == Op::get && basis == Basis::State)
            return read_unaligned<u64>(state_ + function_.layout->slots[inst.slot()].offset);
        if (inst.op == Op::load) return load(inst, depth, basis);
        if (inst.op != Op::add && inst.op != Op::zero_extend) return std::nullopt;
        const std::optional<u64> first = value_of(inst.args[0], depth, basis);
        if (!first) return std::nullopt;
        if (inst.op == Op::zero_extend) return *first & low_mask(inst.options);
        const std::optional<u64> second = value_of(inst.args[1], depth, basis);
        return second ? std::optional(*first + *second) : std::nullopt;
    }

    std::optional<u64> address_of(const ir::Inst& access, unsigned depth, Basis basis) const {
        const std::optional<u64> base = value_of(access.args[0], depth, basis);
        const std::optional<u64> index = base ? value_of(access.args[1], depth, basis) : std::nullopt;
        if (!base || !index) return std::nullopt;
        return *base + (*index << access.access().scale) + access.immediate;
    }

    std::optional<u64> load(const ir::Inst& inst, unsigned depth, Basis basis) const {
        const u64 size = inst.access().size;
        u64 loaded = 0;
        if (size > sizeof loaded) return std::nullopt;
        if (function_[inst.args[0]].op == Op::state_address) {
            if (basis != Basis::State || inst.args[1] != ir::no_value) return std::nullopt;
            std::memcpy(&loaded, state_ + inst.immediate, size);
            return loaded;
        }
        const std::optional<u64> address = address_of(inst, depth, basis);
        if (!address || *address % size != 0) return std::nullopt;
        // Further in, the guess is too poor to pay for following every pointer.
        const bool is_near_entry = static_cast<u64>(inst.origin) <= longest_approach;
        const bool is_of_thread = *address - area_.address + thread_storage_reach < 2 * thread_storage_reach;
        if (!is_near_entry && !is_of_thread && !address_of(inst, depth, Basis::Constants)) return std::nullopt;
        const bool is_read =
            memory_.is_ready_to_read(*address) && try_copy(&loaded, reinterpret_cast<const void*>(*address), size);
        return is_read ? std::optional(loaded) : std::nullopt;
    }

    const ir::Function& function_;
    memory::CodeSource& memory_;
    const u8* const state_;
    const RseqArea area_;
    std::optional<u64> searched_;  // Where the latest search for the signature began.
    bool has_signature_ = false;
};

}  // namespace

Findings find_sections(const ir::Function& function, memory::CodeSource& memory, const void* state, RseqArea area) {
    SectionFinder finder(function, memory, state, area);
    Findings findings;
    for (const ir::Inst& inst : function.insts) {
        if (!SectionFinder::could_store_address(inst)) continue;
        if (const std::optional<CriticalSection> section = finder.section_after(inst)) {
            findings.sections.push_back(*section);
        } else if (finder.is_suspect(inst)) {
            findings.suspects.push_back(function.origin_of(inst));
        }
    }
    return findings;
}

std::optional<u64> pointer_set_by(const ir::Function& store, memory::CodeSource& memory, const void* state,
                                  RseqArea area) {
    const SectionFinder finder(store, memory, state, area);
    for (const ir::Inst& inst : store.insts) {
        if (SectionFinder::could_store_address(inst) && finder.is_to_area(inst))
            return finder.stored_by(inst, Basis::State).value_or(0);
    }
    return std::nullopt;
}

bool has_left_pointer_unset(const ir::Function& store, memory::CodeSource& memory, const void* state, RseqArea area) {
    // Then the state is no longer what the instruction saw.
    if (std::ranges::count(store.insts, Op::set, &ir::Inst::op) != 0) return false;
    const auto found = std::ranges::find(store.insts, Op::store, &ir::Inst::op);
    return found != store.insts.end() && SectionFinder(store, memory, state, area).leaves_pointer_unset(*found);
}

}  // namespace transom::engine
