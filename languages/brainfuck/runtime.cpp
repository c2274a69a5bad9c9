#include "brainfuck/runtime.h"

#include <err.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace languages::brainfuck {

// calloc leaves a large tape untouched until it is used. The last quarter is where cells wait while the ring turns.
Tape::Tape(std::int64_t size) : size_(size), memory_(static_cast<Cell*>(std::calloc(size, 4)), std::free) {
    if (!memory_) throw std::bad_alloc();
    cells_ = memory_.get() + size;
}

Cell* Tape::recentre(Tape* tape, const Cell* pointer) {
    const std::int64_t size = tape->size_;
    const std::int64_t turn = (pointer - tape->middle() + 2 * size) % size;
    Cell* const cells = tape->cells_;
    Cell* const waiting = cells + 2 * size;
    std::copy_n(cells, turn, waiting);
    std::copy_n(waiting, turn, std::shift_left(cells, cells + size, turn));
    return tape->middle();
}

int Input::read(Input* input, int cell) {
    if (input->next_ == input->end_) {
        std::fflush(stdout);  // It may hold a prompt.
        input->next_ = 0;
        input->end_ = ::read(STDIN_FILENO, input->buffer_.data(), input->buffer_.size());
        if (input->end_ < 0) err(EXIT_FAILURE, "cannot read the input");
    }
    if (input->end_ > 0) return input->buffer_[input->next_++];
    return input->at_end_ == AtEnd::Keep ? cell : input->at_end_ == AtEnd::Zero ? 0 : -1;
}

void write(int cell) {
    if (putchar_unlocked(cell) == EOF) err(EXIT_FAILURE, "cannot write the output");
}

}  // namespace languages::brainfuck
