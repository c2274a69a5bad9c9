// Moves only change an offset from the pointer, and cells are kept as values, until a loop needs them in place.
#include "brainfuck/generator.h"

#include <map>
#include <utility>

namespace languages::brainfuck {
namespace {

using namespace transom::jit;
using Kind = Instruction::Kind;
using Offset = std::int64_t;

constexpr std::size_t most_held_cells = 10;

class Generator {
public:
    Generator(Function function, Tape& tape, Input& input) : f_(function), tape_(tape), input_(input) {}

    void program(const std::vector<Instruction>& instructions) {
        f_.set(pointer_, f_.parameter(0));
        list(instructions);
        f_.ret();
    }

private:
    // Only its low 8 bits count.
    struct HeldCell {
        Value value;
        bool is_changed;
    };

    void list(const std::vector<Instruction>& instructions) {
        for (const Instruction& instruction : instructions) {
            switch (instruction.kind) {
                case Kind::Add: change(offset_, f_.add(cell(offset_), instruction.amount)); break;
                case Kind::Input: change(offset_, f_.call(Input::read, {f_.pointer(&input_), cell(offset_)})); break;
                case Kind::Output: f_.call(write, {cell(offset_)}); break;
                case Kind::Move:
                    offset_ += instruction.amount;
                    if (std::abs(offset_) > tape_.reach()) move_pointer_until_offset_is(0);
                    break;
                case Kind::Loop:
                    if (std::abs(offset_) > tape_.reach() / 2) move_pointer_until_offset_is(0);
                    if (!scan(instruction.body) && !multiply(instruction.body)) loop(instruction.body);
                    held_[offset_].value = f_.constant(Type::I32, 0);
                    break;
            }
        }
    }

    void loop(const std::vector<Instruction>& body) {
        const Offset head = offset_;
        const Block round = f_.block(), done = f_.block();
        const auto test = [&] {
            f_.set(tested_, cell(offset_));
            move_pointer_until_offset_is(head);
            f_.branch(f_.bit_and(f_.get(tested_), 0xff), round, done);
        };
        test();
        f_.start(round);
        held_[head] = {f_.get(tested_), false};
        list(body);
        test();
        f_.start(done);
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
            if (instruction.kind == Kind::Add) {
                gains[at] += instruction.amount;
            } else if (instruction.kind != Kind::Move || std::abs(at += instruction.amount) > tape_.reach()) {
                return false;
            }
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
        return held_[offset].value = f_.load(Memory::U8, f_.get(pointer_), offset);
    }

    void change(Offset offset, Value value) { held_[offset] = {value, true}; }

    void write_back() {
        for (const auto& [offset, held] : std::exchange(held_, {})) {
            if (held.is_changed) f_.store(Memory::U8, f_.get(pointer_), held.value, offset);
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

    Function f_;
    Tape& tape_;
    Input& input_;
    const Variable pointer_ = f_.variable(Type::I64);
    const Variable tested_ = f_.variable(Type::I32);  // Saves a loop from loading its own cell again.
    Offset offset_ = 0;                               // Of the current cell, from the pointer.
    std::map<Offset, HeldCell> held_;
};

}  // namespace

void generate(const std::vector<Instruction>& program, Tape& tape, Input& input, Module& module) {
    Generator(module.function("main", Signature::of(static_cast<Main*>(nullptr))), tape, input).program(program);
}

}  // namespace languages::brainfuck
