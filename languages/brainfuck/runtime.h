// What a running program calls: its tape, and its input and output.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace languages::brainfuck {

using Cell = std::uint8_t;

// A ring that code can treat as a line. The pointer stays between low() and high(), where all cells within reach() of
// it lie in one piece. When it leaves, the ring is turned to bring it back to the middle. Beyond both ends are zeros,
// so a scan for one stops without looking where it is.
class Tape {
public:
    // Some programs need far more than the traditional 30,000 cells, and on a ring they would overwrite their own.
    static constexpr std::int64_t usual = std::int64_t{1} << 24;
    static constexpr std::int64_t largest = std::int64_t{1} << 30;

    explicit Tape(std::int64_t size);

    std::int64_t reach() const { return std::min<std::int64_t>((size_ - 1) / 4, 1024); }
    Cell* low() const { return cells_ + reach(); }
    Cell* middle() const { return cells_ + size_ / 2; }
    Cell* high() const { return cells_ + size_ - 1 - reach(); }
    static Cell* recentre(Tape* tape, const Cell* pointer);

private:
    std::int64_t size_;
    std::unique_ptr<Cell, void (*)(void*)> memory_;
    Cell* cells_;
};

enum class AtEnd : std::uint8_t { Keep, Zero, MinusOne };

class Input {
public:
    explicit Input(AtEnd at_end) : at_end_(at_end) {}
    // Gives the cell's new value.
    static int read(Input* input, int cell);

private:
    AtEnd at_end_;
    std::array<Cell, 8192> buffer_{};
    std::int64_t next_ = 0;
    std::int64_t end_ = 0;
};

void write(int cell);

}  // namespace languages::brainfuck
