// A function is a flat array of instructions in SSA form, cut into blocks. A block has one entry and any number of
// exits; its values stay inside it, and slots carry data from one block to the next.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "ir/operation.h"
#include "ir/state_layout.h"
#include "ir/stop.h"

namespace transom::ir {

// An instruction's index, which also names its result.
enum Value : u32 { no_value = 0 };

// A function below this address is only ever run where it was built.
constexpr u64 fixed_address_limit = u64{1} << 31;

// What code takes for granted about the guest's state, in a form of the front end's choosing. 0 is nothing.
using Context = u32;

using BlockId = u32;
constexpr BlockId no_block = ~BlockId{0};
using LoopId = u32;
constexpr LoopId no_loop = ~LoopId{0};

struct Inst {
    Op op = Op::nop;
    Type type = Type::I64;
    u16 options = 0;
    i32 origin = 0;  // The guest instruction that this came from, relative to Function::pc.
    std::array<Value, 4> args{};
    i64 immediate = 0;

    Slot slot() const { return options; }
    Condition condition() const { return static_cast<Condition>(options); }
    FloatTest float_test() const { return static_cast<FloatTest>(options); }
    Access access() const { return std::bit_cast<Access>(options); }
    FloatOptions float_options() const { return std::bit_cast<FloatOptions>(options); }
    const Helper& helper() const { return *reinterpret_cast<const Helper*>(immediate); }

    bool is(SlotForms::Step step) const {
        return op == step.op && (step.lane ? float_options().lane == step.lane : !is_vector(type));
    }
    bool gives_value() const { return info(op).result[0] != 0; }
    bool gives_float() const { return info(op).result[0] == '*' ? !is_integer(type) : info(op).result[0] == 'f'; }
    bool may_trap() const { return has(op, RaisesFlags) && float_options().traps; }
    bool may_stop() const {
        if (!has(op, MayStop)) return may_trap();
        return !(access().trusted && (is_transfer(op) || op == Op::atomic || op == Op::compare_exchange));
    }
    bool reaches_slots() const { return op == Op::call_helper && helper().reach == Helper::Reach::Slots; }
};

constexpr float likely_threshold = 0.1F;

struct Edge {
    u64 pc = 0;  // The guest address that it leads to.
    Context context = 0;
    BlockId block = no_block;  // Where that is in this function; no_block leaves the function.
    float probability = 0.5F;  // Of being taken, once its instruction is reached.
    bool polls = false;
};

struct Block {
    u32 begin = 0;
    u32 end = 0;
    u64 pc = 0;
    Context context = 0;
    u32 first_edge = 0;
    LoopId loop = no_loop;  // The innermost, once ControlFlow has looked.
    float frequency = 1;
    bool is_entry = false;  // Other functions may jump here.
    SlotSet dead;           // Those that nothing reads before they are next set, if the front end knows.
    SlotSet whole;          // Those that hold a V256 on entry, in place of their upper slots.
};

struct Loop {
    BlockId header = no_block;  // Every cycle passes through the header of some loop.
    LoopId parent = no_loop;
};

// Guest bytes as they were when they were lifted.
struct CheckedCode {
    u64 address = 0;
    std::vector<u8> bytes;
};

struct Function {
    const StateLayout* layout = nullptr;
    u64 pc = 0;
    std::vector<Inst> insts;
    std::vector<Block> blocks;  // In the order of their instructions; the first is the entry at `pc`.
    std::vector<Edge> edges;    // Likewise.
    std::vector<Loop> loops;    // Inner ones first.
    std::vector<u128> literals;
    std::vector<CheckedCode> checked_code;
    bool may_flush = true;  // Otherwise the control word asks for no flushing while any float operation here runs.
    // The control word makes invalid operations and underflows trap, and the guest only runs such an instruction again
    // without traps. So a host may also trap wherever else its result could differ from the guest's.
    bool traps_in_doubt = false;
    bool uses_rare_slots = false;

    // The slots past this count stay in their homes.
    unsigned slot_count() const {
        return std::min<unsigned>(layout->slots.size(), uses_rare_slots ? max_slots : layout->usual_slot_count);
    }

    Inst& operator[](u32 index) { return insts[index]; }
    const Inst& operator[](u32 index) const { return insts[index]; }
    const Edge& edge_of(const Inst& inst) const { return edges[inst.immediate]; }
    std::span<Edge> edges_of(BlockId id) { return {edges.data() + blocks[id].first_edge, edge_count(id)}; }
    std::span<const Edge> edges_of(BlockId id) const { return {edges.data() + blocks[id].first_edge, edge_count(id)}; }
    size_t edge_count(BlockId id) const {
        return (id + 1 < blocks.size() ? blocks[id + 1].first_edge : edges.size()) - blocks[id].first_edge;
    }
    bool is_loop_header(BlockId id) const { return blocks[id].loop != no_loop && loops[blocks[id].loop].header == id; }
    // Visits the loops that a jump from inside `from` leaves, innermost first.
    template <typename Visit>
    void for_each_loop_left(LoopId from, BlockId to, Visit visit) const {
        LoopId reached = to == no_block ? no_loop : blocks[to].loop;
        for (; from != no_loop; from = loops[from].parent) {
            while (reached < from) reached = loops[reached].parent;
            if (reached == from) return;
            visit(from);
        }
    }
    // Whether the value is a known guest address that moves with this function.
    bool is_code_address(Value value) const {
        return insts[value].op == (pc < fixed_address_limit ? Op::constant : Op::address);
    }
    u64 origin_of(const Inst& inst) const { return pc + inst.origin; }
};

}  // namespace transom::ir
