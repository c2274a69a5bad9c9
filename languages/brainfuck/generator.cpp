// Moves only change an offset from the pointer, and cells are kept as values, until a loop needs them in place.
// A loop that stays on a few cells keeps them in variables.
#include "brainfuck/generator.h"

#include <map>
#include <utility>

namespace languages::brainfuck {
namespace {

using namespace transom::jit;
using Kind = Instruction::Kind;
using Offset = std::int64_t;

constexpr std::size_t most_held_cells = 10;
// In instructions. A larger program is compiled in parts, which takes far less memory.
constexpr std::size_t largest_part = 10'000;

struct Context {
    Tape& tape;
    Input& input;
    Module& module;
    unsigned parts = 0;
};

class Generator {
public:
    Generator(Context& context, const std::string& name)
        : context_(context), f_(context.module.function(name, Signature::of(static_cast<Main*>(nullptr)))) {
        std::ranges::generate(carriers_, [&] { return f_.variable(Type::I32); });
        std::ranges::generate(cell_variables_, [&] { return f_.variable(Type::I32); });
    }

    Function generate(std::span<const Instruction> instructions) {
        f_.set(pointer_, f_.parameter(0));
        list(instructions);
        move_pointer_until_offset_is(0);
        f_.ret(f_.get(pointer_));
        return f_;
    }

private:
    // Only its low 8 bits count.
    struct HeldCell {
        Value value;
        bool is_changed;
    };

    void list(std::span<const Instruction> rest) {
        if (size_of(rest) <= largest_part) return in_place(rest);
        while (!rest.empty()) {
            std::size_t count = 1;
            for (std::size_t size = rest[0].size; count < rest.size() && (size += rest[count].size) <= largest_part;)
                ++count;
            count == 1 ? in_place(rest.first(1)) : call_part(rest.first(count));
            rest = rest.subspan(count);
        }
    }

    void call_part(std::span<const Instruction> instructions) {
        move_pointer_until_offset_is(0);
        const Function part = Generator(context_, "part " + std::to_string(++context_.parts)).generate(instructions);
        f_.set(pointer_, f_.call(part, {f_.get(pointer_), f_.parameter(1), f_.parameter(2)}));
    }

    void in_place(std::span<const Instruction> instructions) {
        for (const Instruction& instruction : instructions) {
            switch (instruction.kind) {
                case Kind::Add: change(offset_, f_.add(cell(offset_), instruction.amount)); break;
                case Kind::Input:
                    change(offset_, f_.call(Input::read, {f_.pointer(&context_.input), cell(offset_)}));
                    break;
                case Kind::Output: f_.call(write, {cell(offset_)}); break;
                case Kind::Move:
                    offset_ += instruction.amount;
                    if (std::abs(offset_) > tape_.reach()) move_pointer_until_offset_is(0);
                    break;
                case Kind::Loop:
                    if (variables_.empty() && std::abs(offset_) > tape_.reach() / 2) move_pointer_until_offset_is(0);
                    if (!scan(instruction.body) && !multiply(instruction.body)) loop(instruction);
                    held_[offset_].value = f_.constant(Type::I32, 0);
                    break;
            }
        }
    }

    void loop(const Instruction& loop) {
        const Offset head = offset_;
        const bool takes_variables =
            variables_.empty() && !loop.cells.empty() && loop.size <= largest_part && are_in_reach(loop.cells);
        const std::vector<Offset> carried =
            takes_variables || !variables_.empty() ? std::vector<Offset>{0} : carried_by(loop);
        const Block round = f_.block(), done = f_.block();
        const Block before = takes_variables ? f_.block() : round, after = takes_variables ? f_.block() : done;
        test(head, carried, before, done);
        if (takes_variables) f_.start(before), load_variables(loop.cells);
        f_.start(round);
        if (variables_.empty()) hold(carried);
        list(loop.body);
        test(head, carried, round, after);
        if (takes_variables) f_.start(after), store_variables();
        f_.start(done);
        hold(carried);
    }

    bool are_in_reach(const std::vector<Offset>& distances) const {
        return std::ranges::all_of(distances, [&](Offset each) { return std::abs(offset_ + each) <= tape_.reach(); });
    }

    // The cells that a loop need not load: its own, and those at hand that it visits first.
    std::vector<Offset> carried_by(const Instruction& loop) const {
        std::vector<Offset> carried{0};
        Offset at = 0;
        for (const Instruction& instruction : loop.body) {
            if (instruction.kind == Kind::Loop || carried.size() == carriers_.size()) break;
            if (instruction.kind != Kind::Move) continue;
            at += instruction.amount;
            if (held_.contains(offset_ + at) && std::ranges::count(carried, at) == 0) carried.push_back(at);
        }
        return carried;
    }

    void test(Offset head, const std::vector<Offset>& carried, Block unless_zero, Block if_zero) {
        if (!are_in_reach(carried)) move_pointer_until_offset_is(head);
        for (std::size_t i = 0; i < carried.size(); ++i) f_.set(carriers_[i], cell(offset_ + carried[i]));
        move_pointer_until_offset_is(head);
        f_.branch(f_.bit_and(f_.get(carriers_[0]), 0xff), unless_zero, if_zero);
    }

    void hold(const std::vector<Offset>& carried) {
        for (std::size_t i = 0; i < carried.size(); ++i) held_[offset_ + carried[i]] = {f_.get(carriers_[i]), false};
    }

    void load_variables(const std::vector<Offset>& cells) {
        for (const Offset distance : cells) {
            const Variable variable = cell_variables_[variables_.size()];
            f_.set(variable,
                   distance == 0 ? f_.get(carriers_[0]) : f_.load(Memory::U8, f_.get(pointer_), offset_ + distance));
            variables_[offset_ + distance] = variable;
        }
    }

    void store_variables() {
        for (const auto& [offset, variable] : std::exchange(variables_, {}))
            f_.store(Memory::U8, f_.get(pointer_), f_.get(variable), offset);
    }

    // A loop that only moves.
    bool scan(const std::vector<Instruction>& body) {
        if (body.size() != 1 || body[0].kind != Kind::Move) return false;
        write_back();
        const Block look = f_.block(), step = f_.block(), found = f_.block();
        f_.start(look);
        f_.branch(f_.load(Memory::U8, f_.get(pointer_), offset_), step, found);
        f_.start(step);
        f_.set(pointer_, f_.add(f_.get(pointer_), body[0].amount));
        f_.jump(look);
        f_.start(found);
        keep_pointer_inside(body[0].amount, look);
        return true;
    }

    // A loop that only adds, ends where it began, and steps its own cell by an odd amount. Each other cell then gains a
    // multiple of that one: this covers clearing and moving too.
    bool multiply(const std::vector<Instruction>& body) {
        std::map<Offset, Cell> gains;
        Offset at = offset_;
        for (const Instruction& instruction : body) {
            if (instruction.kind == Kind::Add) gains[at] += instruction.amount;
            if (instruction.kind == Kind::Move) at += instruction.amount;
            if (instruction.kind > Kind::Move || std::abs(at) > tape_.reach()) return false;
        }
        const Cell step = gains[offset_];
        if (at != offset_ || step % 2 == 0) return false;
        Cell rounds_for_one = 1;
        while (static_cast<Cell>(1 + rounds_for_one * step) != 0) rounds_for_one += 2;

        gains.erase(offset_);
        const Value count = gains.empty() ? Value() : cell(offset_);
        for (const auto& [target, gain] : gains) {
            const auto factor = static_cast<std::int8_t>(gain * rounds_for_one);
            const Value old = cell(target), product = f_.mul(count, std::abs(factor));
            change(target, factor < 0 ? f_.sub(old, product) : f_.add(old, product));
        }
        change(offset_, f_.constant(Type::I32, 0));
        return true;
    }

    Value cell(Offset offset) {
        if (const auto found = held_.find(offset); found != held_.end()) return found->second.value;
        if (held_.size() >= most_held_cells) write_back();
        return held_[offset].value =
                   variables_.empty() ? f_.load(Memory::U8, f_.get(pointer_), offset) : f_.get(variables_.at(offset));
    }

    void change(Offset offset, Value value) { held_[offset] = {value, true}; }

    void write_back() {
        for (const auto& [offset, held] : std::exchange(held_, {})) {
            if (!held.is_changed) continue;
            variables_.empty() ? f_.store(Memory::U8, f_.get(pointer_), held.value, offset)
                               : f_.set(variables_.at(offset), held.value);
        }
    }

    void move_pointer_until_offset_is(Offset wanted) {
        write_back();
        const Offset distance = std::exchange(offset_, wanted) - wanted;
        if (distance == 0) return;
        f_.set(pointer_, f_.add(f_.get(pointer_), distance));
        keep_pointer_inside(distance);
    }

    void keep_pointer_inside(Offset direction, std::optional<Block> after_turning = std::nullopt) {
        const Block outside = f_.block(Heat::Cold), inside = f_.block();
        f_.branch(direction < 0 ? f_.compare(Condition::Below, f_.get(pointer_), f_.parameter(1))
                                : f_.compare(Condition::Above, f_.get(pointer_), f_.parameter(2)),
                  outside, inside);
        f_.start(outside);
        f_.set(pointer_, f_.call(Tape::recentre, {f_.pointer(&tape_), f_.get(pointer_)}));
        f_.jump(after_turning.value_or(inside));
        f_.start(inside);
    }

    Context& context_;
    Tape& tape_ = context_.tape;
    Function f_;
    const Variable pointer_ = f_.variable(Type::I64);
    Offset offset_ = 0;  // Of the current cell, from the pointer.
    std::map<Offset, HeldCell> held_;
    std::array<Variable, 3> carriers_;  // Take cells across the test of a loop.
    std::array<Variable, most_loop_cells> cell_variables_;
    std::map<Offset, Variable> variables_;  // Either none, or all that the current loop touches.
};

}  // namespace

void generate(const std::vector<Instruction>& program, Tape& tape, Input& input, Module& module) {
    Context context{tape, input, module};
    Generator(context, "main").generate(program);
}

}  // namespace languages::brainfuck
