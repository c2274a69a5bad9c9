#include "linux/task/sandbox/filter.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/bits.h"

namespace transom::os {
namespace {

// Linux limits a chain's instructions, and charges a few more for each filter.
constexpr size_t most_in_chain = 32768, charge_for_filter = 4;

bool is_valid_arithmetic(const sock_filter& instruction) {
    const bool has_constant = BPF_SRC(instruction.code) == BPF_K;
    switch (BPF_OP(instruction.code)) {
        case BPF_ADD:
        case BPF_SUB:
        case BPF_MUL:
        case BPF_AND:
        case BPF_OR:
        case BPF_XOR: return true;
        case BPF_DIV: return !has_constant || instruction.k != 0;
        case BPF_LSH:
        case BPF_RSH: return !has_constant || instruction.k < 32;
        case BPF_NEG: return has_constant;
        default: return false;
    }
}

bool is_valid_jump(const sock_filter& jump, size_t following) {
    if (jump.code == (BPF_JMP | BPF_JA)) return jump.k < following;
    const int test = BPF_OP(jump.code);
    const bool is_known = test == BPF_JEQ || test == BPF_JGT || test == BPF_JGE || test == BPF_JSET;
    return is_known && jump.jt < following && jump.jf < following;
}

bool is_valid_instruction(const sock_filter& instruction, size_t following) {
    if (instruction.code > 0xff) return false;
    if (BPF_CLASS(instruction.code) == BPF_ALU) return is_valid_arithmetic(instruction);
    if (BPF_CLASS(instruction.code) == BPF_JMP) return is_valid_jump(instruction, following);
    switch (instruction.code) {
        case BPF_LD | BPF_ABS: return instruction.k < sizeof(seccomp_data) && instruction.k % sizeof(u32) == 0;
        case BPF_LD | BPF_MEM:
        case BPF_LDX | BPF_MEM:
        case BPF_ST:
        case BPF_STX: return instruction.k < BPF_MEMWORDS;
        case BPF_LD:
        case BPF_LDX:
        case BPF_LD | BPF_LEN:
        case BPF_LDX | BPF_LEN:
        case BPF_MISC | BPF_TAX:
        case BPF_MISC | BPF_TXA:
        case BPF_RET | BPF_K:
        case BPF_RET | BPF_A: return true;
        default: return false;
    }
}

// Jumps only go forward, so one pass finds the cells that some way to an instruction leaves unwritten.
bool writes_cells_before_reading(std::span<const sock_filter> program) {
    std::vector<u16> unwritten(program.size() + 1);
    unwritten[0] = 0xffff;
    for (size_t i = 0; i < program.size(); ++i) {
        const auto [code, if_true, if_false, operand] = program[i];
        const bool reads = code == (BPF_LD | BPF_MEM) || code == (BPF_LDX | BPF_MEM);
        if (reads && (unwritten[i] >> operand & 1)) return false;
        const u16 after = code == BPF_ST || code == BPF_STX ? unwritten[i] & ~(1U << operand) : unwritten[i];
        if (code == (BPF_JMP | BPF_JA)) {
            unwritten[i + 1 + operand] |= after;
        } else if (BPF_CLASS(code) == BPF_JMP) {
            unwritten[i + 1 + if_true] |= after;
            unwritten[i + 1 + if_false] |= after;
        } else {
            unwritten[i + 1] |= after;
        }
    }
    return true;
}

u32 calculate(int operation, u32 a, u32 b) {
    switch (operation) {
        case BPF_ADD: return a + b;
        case BPF_SUB: return a - b;
        case BPF_MUL: return a * b;
        case BPF_DIV: return a / b;
        case BPF_AND: return a & b;
        case BPF_OR: return a | b;
        case BPF_XOR: return a ^ b;
        case BPF_LSH: return a << b % 32;
        case BPF_RSH: return a >> b % 32;
        default: return -a;
    }
}

u32 distance_of(const sock_filter& jump, u32 a, u32 b) {
    switch (BPF_OP(jump.code)) {
        case BPF_JEQ: return a == b ? jump.jt : jump.jf;
        case BPF_JGT: return a > b ? jump.jt : jump.jf;
        case BPF_JGE: return a >= b ? jump.jt : jump.jf;
        case BPF_JSET: return a & b ? jump.jt : jump.jf;
        default: return jump.k;
    }
}

u32 load(const sock_filter& instruction, const seccomp_data& call, std::span<const u32> cells) {
    switch (BPF_MODE(instruction.code)) {
        case BPF_ABS: return read_unaligned<u32>(reinterpret_cast<const u8*>(&call) + instruction.k);
        case BPF_MEM: return cells[instruction.k];
        case BPF_LEN: return sizeof call;
        default: return instruction.k;
    }
}

}  // namespace

bool Filter::is_valid() const {
    if (program.empty() || program.size() > BPF_MAXINSNS || BPF_CLASS(program.back().code) != BPF_RET) return false;
    for (size_t i = 0; i < program.size(); ++i) {
        if (!is_valid_instruction(program[i], program.size() - i - 1)) return false;
    }
    return writes_cells_before_reading(program);
}

u32 Filter::run(const seccomp_data& call) const {
    u32 a = 0, x = 0;
    std::array<u32, BPF_MEMWORDS> cells{};
    for (size_t i = 0;; ++i) {
        const sock_filter& instruction = program[i];
        const u16 code = instruction.code;
        const u32 operand = BPF_SRC(code) == BPF_X ? x : instruction.k;
        switch (BPF_CLASS(code)) {
            case BPF_LD: a = load(instruction, call, cells); break;
            case BPF_LDX: x = load(instruction, call, cells); break;
            case BPF_ST: cells[instruction.k] = a; break;
            case BPF_STX: cells[instruction.k] = x; break;
            case BPF_ALU:
                if (BPF_OP(code) == BPF_DIV && operand == 0) return SECCOMP_RET_KILL_THREAD;
                a = calculate(BPF_OP(code), a, operand);
                break;
            case BPF_JMP: i += distance_of(instruction, a, operand); break;
            case BPF_MISC: a = x = BPF_MISCOP(code) == BPF_TAX ? a : x; break;
            default: return BPF_RVAL(code) == BPF_A ? a : instruction.k;
        }
    }
}

FilterChain::FilterChain(const FilterChain& other) : newest_(other.newest_) {
    if (newest_) ++newest_->users;
}

FilterChain& FilterChain::operator=(FilterChain other) {
    std::swap(newest_, other.newest_);
    return *this;
}

FilterChain::~FilterChain() {
    while (newest_ && --newest_->users == 0) delete std::exchange(newest_, newest_->older);
}

void FilterChain::add(Filter filter) { newest_ = new Link{std::move(filter), newest_, length() + 1}; }

bool FilterChain::has_room_for(const Filter& filter) const {
    size_t total = filter.program.size();
    for (const Link* link = newest_; link; link = link->older) total += link->filter.program.size() + charge_for_filter;
    return total <= most_in_chain;
}

std::vector<const Filter*> FilterChain::filters() const {
    std::vector<const Filter*> all;
    for (const Link* link = newest_; link; link = link->older) all.push_back(&link->filter);
    std::ranges::reverse(all);
    return all;
}

// The lowest action wins, as a signed number, and among equals the newest filter.
FilterChain::Verdict FilterChain::judge(const seccomp_data& call) const {
    Verdict verdict;
    bool has_passed_listener = false;
    for (const Link* link = newest_; link; link = link->older) {
        const u32 answer = link->filter.run(call);
        const u32 action = answer & SECCOMP_RET_ACTION_FULL;
        if (static_cast<i32>(action) < static_cast<i32>(verdict.action))
            verdict = {action, static_cast<u16>(answer), link->filter.has_listener && !has_passed_listener};
        has_passed_listener |= link->filter.has_listener;
    }
    return verdict;
}

}  // namespace transom::os
