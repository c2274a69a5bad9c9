#include "brainfuck/parser.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace languages::brainfuck {
namespace {

using Kind = Instruction::Kind;

void fold(std::vector<Instruction>& list, Kind kind, int step, std::int64_t period) {
    if (list.empty() || list.back().kind != kind) list.push_back({kind});
    std::int64_t& amount = list.back().amount;
    amount += step;
    if (2 * amount > period) amount -= period;
    if (2 * amount < -period) amount += period;
    if (amount == 0) list.pop_back();
}

std::vector<std::int64_t> cells_of(const std::vector<Instruction>& body) {
    std::vector<std::int64_t> cells;
    const auto note = [&](std::int64_t cell) {
        if (std::ranges::find(cells, cell) == cells.end()) cells.push_back(cell);
    };
    for (const bool takes_own : {false, true}) {
        std::int64_t at = 0;
        for (const Instruction& instruction : body) {
            if (instruction.kind == Kind::Move) at += instruction.amount;
            if (takes_own) note(at);
            for (const std::int64_t cell : instruction.cells) note(at + cell);
            if (cells.size() > most_loop_cells || (instruction.kind == Kind::Loop && instruction.cells.empty()))
                return {};
        }
        if (at != 0) return {};
    }
    note(0);
    return cells;
}

class Parser {
public:
    Parser(std::string_view text, std::int64_t tape_size) : text_(text), tape_size_(tape_size) {}

    // Reads up to the `]` for the `[` at `opening`, or else to the end.
    std::vector<Instruction> list(std::optional<Position> opening) {
        std::vector<Instruction> result;
        while (next_ < text_.size()) {
            const Position position = next_++;
            switch (text_[position]) {
                case '+': fold(result, Kind::Add, 1, 256); break;
                case '-': fold(result, Kind::Add, -1, 256); break;
                case '>': fold(result, Kind::Move, 1, tape_size_); break;
                case '<': fold(result, Kind::Move, -1, tape_size_); break;
                case ',': result.push_back({Kind::Input}); break;
                case '.': result.push_back({Kind::Output}); break;
                case '[': {
                    const Nesting nesting(depth_, position);
                    result.push_back({Kind::Loop, 0, list(position)});
                    result.back().size += size_of(result.back().body);
                    result.back().cells = cells_of(result.back().body);
                    break;
                }
                case ']':
                    if (!opening) throw SourceError(position, "this ']' has no '['");
                    return result;
                default: break;
            }
        }
        if (opening) throw SourceError(*opening, "this '[' has no ']'");
        return result;
    }

private:
    std::string_view text_;
    std::int64_t tape_size_;
    Position next_ = 0;
    unsigned depth_ = 0;
};

}  // namespace

std::size_t size_of(std::span<const Instruction> list) {
    return std::transform_reduce(list.begin(), list.end(), std::size_t{0}, std::plus(),
                                 std::mem_fn(&Instruction::size));
}

std::vector<Instruction> parse(std::string_view text, std::int64_t tape_size) {
    return Parser(text, tape_size).list(std::nullopt);
}

}  // namespace languages::brainfuck
