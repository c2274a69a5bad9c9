// The loop that examples/bytecode compiles, in plain C.
#include <stdint.h>

enum { HALT, PUSH, GET, SET, ADD, SUB, MUL, AND, XOR, SHIFT, JUMP, JUMP_IF };

int64_t loop(const int8_t* next, int64_t n) {
    uint64_t registers[8] = {n}, stack[64], *top = stack;
    for (;;) {
        switch ((uint8_t)*next++) {
            case HALT: return top[-1];
            case PUSH: *top++ = *next++; break;
            case GET: *top++ = registers[*next++]; break;
            case SET: registers[*next++] = *--top; break;
            case ADD: --top, top[-1] += *top; break;
            case SUB: --top, top[-1] -= *top; break;
            case MUL: --top, top[-1] *= *top; break;
            case AND: --top, top[-1] &= *top; break;
            case XOR: --top, top[-1] ^= *top; break;
            case SHIFT: --top, top[-1] >>= *top & 63; break;
            case JUMP: next += 1 + *next; break;
            case JUMP_IF: next += *--top ? 1 + *next : 1; break;
            default: return -1;
        }
    }
}
