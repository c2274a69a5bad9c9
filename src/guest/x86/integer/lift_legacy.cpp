// Instructions that 64-bit code has lost: decimal arithmetic, pusha and popa, and two checks.
#include <bit>

#include "guest/x86/integer/integer_lifter.h"

namespace transom::guest::x86 {
namespace {

using ir::Value;

// Of AX, with the status flags above it. The undefined ones describe AL, or are clear.
u64 outcome(u8 high, u8 low, bool carry = false, bool adjust = false) {
    const u64 flags = (carry ? rflag::carry : 0) | (adjust ? rflag::adjust : 0) | (low == 0 ? rflag::zero : 0) |
                      (low & rflag::sign) | (std::popcount(low) % 2 == 0 ? rflag::parity : 0);
    return flags << 16 | high << 8 | low;
}

u64 adjust_decimal(void*, u64 mnemonic, u64 accumulator, u64 flags, u64 base) {
    const u8 low = accumulator, high = accumulator >> 8;
    const bool digit_overflows = (low & 15) > 9 || (flags & rflag::adjust);
    const bool pair_overflows = low > 0x99 || (flags & rflag::carry);
    const int correction = (digit_overflows ? 6 : 0) + (pair_overflows ? 0x60 : 0);
    const auto unpacked = [&](int step) {
        const u16 moved = accumulator + (digit_overflows ? step : 0);
        return outcome(moved >> 8, moved & 15, digit_overflows, digit_overflows);
    };
    switch (mnemonic) {
        case ZYDIS_MNEMONIC_DAA: return outcome(high, low + correction, pair_overflows, digit_overflows);
        case ZYDIS_MNEMONIC_DAS:
            return outcome(high, low - correction, pair_overflows || (digit_overflows && low < 6), digit_overflows);
        case ZYDIS_MNEMONIC_AAA: return unpacked(0x106);
        case ZYDIS_MNEMONIC_AAS: return unpacked(-0x106);
        case ZYDIS_MNEMONIC_AAM: return outcome(low / base, low % base);
        default: return outcome(0, low + high * base);
    }
}

constexpr ir::Helper decimal_helper{"adjust_decimal", adjust_decimal, ir::Helper::Reach::PlainState};

}  // namespace

void IntegerLifter::decimal() {
    const ZydisMnemonic mnemonic = core.instruction.mnemonic;
    const u8 base = core.immediate();
    if (mnemonic == ZYDIS_MNEMONIC_AAM && base == 0) return core.raise(Vector::DivideError);
    const bool reads_flags = mnemonic != ZYDIS_MNEMONIC_AAM && mnemonic != ZYDIS_MNEMONIC_AAD;
    const Value result = ir.call_helper(
        decimal_helper, {static_cast<u32>(mnemonic), ir.get(rax), reads_flags ? flags.raw() : ir.constant(0), base});
    core.write_gpr(rax, 2, result);
    flags.set_raw(ir.shr(result, 16));
}

void IntegerLifter::push_all() {
    const i64 word = size;
    for (u8 number = rax; number <= rdi; ++number) store_stack(-word * (number + 1), size, ir.get(number));
    adjust_stack(-8 * word);
}

void IntegerLifter::pop_all() {
    const i64 word = size;
    std::array<Value, 8> values;
    for (u8 number = rax; number <= rdi; ++number) values[number] = load_stack(word * (rdi - number), size);
    adjust_stack(8 * word);
    for (u8 number = rax; number <= rdi; ++number) {
        if (number != rsp) core.write_gpr(number, size, values[number]);
    }
}

void IntegerLifter::check_bounds() {
    const Value index = core.read_signed(first);
    const Value lowest = ir.sign_extend(core.load(size, core.address()), bits);
    const Value highest = ir.sign_extend(core.load(size, core.address(size)), bits);
    core.raise_if(ir.bit_or(ir.compare(Condition::Less, index, lowest), ir.compare(Condition::Less, highest, index)),
                  Vector::BoundRange);
}

// A trap, so the stop belongs to the next instruction.
void IntegerLifter::trap_on_overflow() {
    const Value overflows = flags.condition(ConditionCode::O);
    ir.set_origin(core.next_pc());
    core.raise_if(overflows, Vector::Overflow);
}

}  // namespace transom::guest::x86
