#include "jit/storage.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "jit/arguments.h"

namespace transom::jit {
namespace {

using codegen::no_register;
using codegen::Register;
using codegen::RegisterSet;

// In memory accesses: a register that calls change is stored and loaded around each, and any other once.
constexpr float crossing_cost = 2;
constexpr float preserving_cost = 2.5F;
constexpr RegisterSet general_registers(0xffff'ffff);
constexpr i32 usual_spill_count = 6;

Register last_of(RegisterSet registers) {
    Register last = no_register;
    for (const Register reg : registers) last = reg;
    return last;
}

// Of the locals that compete for slots. Its fixed size keeps the analysis linear.
class CandidateSet {
public:
    static constexpr u32 capacity = 256;

    bool contains(u32 member) const { return words_[member / 64].contains(member % 64); }
    void add(u32 member) { words_[member / 64].add(member % 64); }
    void remove(u32 member) { words_[member / 64].remove(member % 64); }
    void operator|=(const CandidateSet& other) {
        std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or());
    }
    bool meets(const CandidateSet& other) const {
        return !std::ranges::equal(words_, other.words_, [](Word a, Word b) { return (a & b).empty(); });
    }
    void for_each(auto visit) const {
        for (u32 i = 0; i < words_.size(); ++i) {
            for (const u32 bit : words_[i]) visit(64 * i + bit);
        }
    }
    bool operator==(const CandidateSet&) const = default;

private:
    using Word = BitSet<u64>;
    std::array<Word, capacity / 64> words_;
};

// Of a local, or of all that share a slot.
struct Demand {
    CandidateSet members;
    CandidateSet conflicts;  // Those that are alive where a member is written.
    float uses = 0;
    float crossings = 0;  // Of calls.
    bool is_float = false;
    Register arrives_in = no_register;
};

class Planner {
public:
    Planner(const Body& body, std::span<Trace> traces, const codegen::Abi& abi)
        : body_(body), traces_(traces), abi_(abi), rank_(body.locals.size(), unshared), live_(traces.size()) {
        storage_.places.resize(body.locals.size());
    }

    Storage run(bool uses_slots) {
        rank_shared_locals(uses_slots ? CandidateSet::capacity : 0);
        while (update_liveness()) {
        }
        for (Trace& trace : traces_) measure(trace);
        note_parameters();
        share_slots();
        assign_registers();
        lay_out();
        return std::move(storage_);
    }

private:
    static constexpr u32 unshared = ~u32{0};
    bool is_candidate(Local local) const { return rank_[local] < demands_.size(); }
    static bool has_edge(const Step& step) { return step.op == Op::fork || step.op == Op::jump; }

    void rank_shared_locals(size_t most_candidates) {
        std::vector<float> uses(body_.locals.size());
        std::vector<const Trace*> written_in(body_.locals.size());
        for (const Trace& trace : traces_) {
            for (const Step& step : trace.steps) {
                for (const Local arg : step.args) {
                    if (!arg || body_.is_constant(arg)) continue;
                    uses[arg] += trace.weight;
                    if (written_in[arg] != &trace && std::exchange(rank_[arg], 0) == unshared) shared_.push_back(arg);
                }
                uses[step.result] += trace.weight;
                written_in[step.result] = &trace;
                uses_floats_ |= !is_integer(step.type);
            }
        }
        std::ranges::stable_sort(shared_, std::greater(), [&](Local local) { return uses[local]; });
        for (u32 rank = 0; const Local local : shared_) {
            if (rank < most_candidates) {
                demands_.push_back({.uses = uses[local], .is_float = is_float(body_.locals[local].type)});
                demands_.back().members.add(rank);
            }
            rank_[local] = rank++;
        }
    }

    CandidateSet live_after(const Trace& trace) const {
        CandidateSet live;
        for (const u32 target : trace.table) live |= live_[target];
        return live;
    }

    void step_back(const Step& step, CandidateSet& live) const {
        if (has_edge(step)) live |= live_[step.immediate];
        if (is_candidate(step.result)) live.remove(rank_[step.result]);
        for (const Local arg : step.args) {
            if (is_candidate(arg)) live.add(rank_[arg]);
        }
    }

    bool update_liveness() {
        bool has_changed = false;
        for (size_t i = traces_.size(); i-- > 0;) {
            CandidateSet live = live_after(traces_[i]);
            for (const Step& step : traces_[i].steps | std::views::reverse) step_back(step, live);
            has_changed |= std::exchange(live_[i], live) != live;
        }
        return has_changed;
    }

    void measure(Trace& trace) {
        CandidateSet live = live_after(trace);
        CandidateSet wanted_elsewhere = live;
        for (TraceStep& step : trace.steps | std::views::reverse) {
            const u32 rank = rank_[step.result];
            step.is_kept = rank != unshared;
            if (has_edge(step)) wanted_elsewhere |= live_[step.immediate];
            if (is_candidate(step.result)) {
                step.is_kept = wanted_elsewhere.contains(rank);
                wanted_elsewhere.remove(rank);
                live.remove(rank);
                if (step.is_kept) demands_[rank].conflicts |= live;
            }
            if (step.op == Op::invoke) live.for_each([&](u32 other) { demands_[other].crossings += trace.weight; });
            step_back(step, live);
        }
    }

    void note_parameters() {
        std::vector<Register> registers(1);
        ArgumentPlacer placer(abi_);
        for (const Type type : body_.signature.parameters) registers.push_back(placer.next(ir_type(type)).reg);
        for (const Step& step : traces_[0].steps) {
            const Local source = step.op == Op::copy ? step.args[0] : step.result;
            if (source < registers.size() && is_candidate(step.result))
                demands_[rank_[step.result]].arrives_in = registers[source];
        }
    }

    void share_slots() {
        for (u32 rank = 0; const Demand& local : demands_) {
            auto slot = std::ranges::find_if(slots_, [&](const Demand& other) {
                return other.is_float == local.is_float && !other.members.meets(local.conflicts) &&
                       !other.conflicts.meets(local.members);
            });
            if (slot == slots_.end() && slots_.size() < ir::max_slots)
                slot = slots_.insert(slot, {.is_float = local.is_float});
            if (slot != slots_.end()) {
                slot->members |= local.members;
                slot->conflicts |= local.conflicts;
                slot->uses += local.uses;
                slot->crossings += local.crossings;
                slot->arrives_in = std::min(slot->arrives_in, local.arrives_in);
                storage_.places[shared_[rank]].slot = slot - slots_.begin();
            }
            ++rank;
        }
        for (size_t i = 0; i < traces_.size(); ++i) {
            live_[i].for_each([&](u32 rank) {
                const ir::Slot slot = storage_.places[shared_[rank]].slot;
                if (slot != codegen::no_slot) traces_[i].live.add(slot);
            });
        }
    }

    Register cheapest_register(const Demand& slot, RegisterSet free) const {
        free = slot.is_float ? free - general_registers : free & general_registers;
        const RegisterSet changed = free & abi_.changed, preserved = free & abi_.preserved;
        const float in_changed = changed.empty() ? slot.uses : crossing_cost * slot.crossings;
        if (!preserved.empty() && preserving_cost < std::min(in_changed, slot.uses)) return *preserved;
        if (in_changed >= slot.uses) return no_register;
        if (slot.arrives_in != no_register && changed.contains(slot.arrives_in)) return slot.arrives_in;
        // The first ones carry arguments.
        return last_of(changed);
    }

    void assign_registers() {
        std::vector<ir::Slot> order(slots_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(), [&](ir::Slot slot) { return slots_[slot].uses; });
        codegen::Frame& frame = storage_.frame;
        const RegisterSet pinnable = (abi_.changed | abi_.preserved) - abi_.temporaries;
        for (const ir::Slot slot : order) {
            const Register reg = cheapest_register(slots_[slot], pinnable - frame.convention.occupied());
            if (reg != no_register) frame.convention.assign(slot, reg);
        }
        const RegisterSet pinned = frame.convention.occupied(), others = abi_.changed - pinned;
        frame.abi = &abi_;
        frame.registers = {{pinned & general_registers, others & general_registers},
                           {pinned - general_registers, others - general_registers},
                           // RISC-V takes a jump through the first for a return.
                           last_of(abi_.temporaries & general_registers)};
        frame.saved = (pinned & abi_.preserved) | (uses_floats_ ? abi_.scratch : abi_.scratch & general_registers);
    }

    i32 size_of_outgoing_arguments() const {
        i32 size = 0;
        for (const Trace& trace : traces_) {
            std::optional<ArgumentPlacer> placer;
            for (const Step& step : trace.steps) {
                if (step.op != Op::argument) {
                    placer.reset();
                    continue;
                }
                if (!placer) placer.emplace(abi_);
                placer->next(step.type, step.options);
                size = std::max(size, placer->stack_size());
            }
        }
        return size;
    }

    void lay_out() {
        i32 end = size_of_outgoing_arguments();
        for (const Demand& slot : slots_) {
            ir::SlotInfo info{.offset = static_cast<u16>(end), .type = slot.is_float ? ir::Type::F64 : ir::Type::I64};
            fmt::format_to_n(info.name, sizeof info.name - 1, "s{}", storage_.slots.size());
            storage_.slots.push_back(info);
            end += 8;
        }
        for (const Local local : shared_) {
            if (storage_.places[local].slot == codegen::no_slot)
                storage_.places[local].offset = std::exchange(end, end + 8);
        }
        // At offset 0 an area's address would be a literal, and no host compares two of those without a control block.
        storage_.stack_areas = static_cast<i32>(align_up(end + 1, 16));
        if (body_.stack_size > 0) end = storage_.stack_areas + static_cast<i32>(body_.stack_size);
        if (end > i32{max_frame_size} + 4096) body_.fail("its variables make the frame larger than max_frame_size");
        storage_.frame.first_spill = end;
        storage_.frame.spill_count = usual_spill_count;
    }

    const Body& body_;
    std::span<Trace> traces_;
    const codegen::Abi& abi_;
    std::vector<Local> shared_;  // Busiest first.
    std::vector<u32> rank_;      // Of each local, in that list.
    std::vector<Demand> demands_;
    std::vector<CandidateSet> live_;  // On entry to each trace.
    std::vector<Demand> slots_;
    bool uses_floats_ = false;
    Storage storage_;
};

}  // namespace

Storage assign_storage(const Body& body, std::span<Trace> traces, const codegen::Abi& abi, bool uses_slots) {
    return Planner(body, traces, abi).run(uses_slots);
}

}  // namespace transom::jit
