#include "x87_statements.h"

#include <bit>
#include <cstring>

#include "support/bits.h"

namespace transom::differential {
namespace {

// The opcodes for a memory operand of each type: the first for arithmetic, and the next for loads and stores.
constexpr u8 of_single = 0xd8, of_int32 = 0xda, of_double = 0xdc, of_int16 = 0xde;
constexpr u16 inexact = 0x20;

u16 usual_control(Random& random) {
    const u16 masks = random.one_in(8) ? random.pick({0x32, 0x32, 0x1f}) : 0x3f;
    const u16 rounding = random.one_in(8) ? random.pick({1, 2, 3, 3}) : 0;
    return masks | 0x40 | random.pick({0, 0, 2, 2, 2, 2, 3}) << 8 | rounding << 10;
}

// Its halves are ordinary singles too. Short fractions make exact results and ties, and the odd exponent is at the edge
// of an integer's range, a single's, or what stays safe in a double.
u64 ordinary_double(Random& random) {
    const u64 sign = random.below(2) << 63;
    if (random.one_in(24)) return sign;
    const i64 edge = random.pick({14, 15, 30, 31, 53, 62, 63, 127, -126, 220, -220, 439, -440});
    const u64 exponent = 1023 + (random.one_in(12) ? edge + random.between(-1, 1) : random.between(-6, 12));
    const u64 single = random.below(2) << 31 | random.between(120, 135) << 23 | random.below(1 << 23);
    const u64 any = random.next() << 32 | single;
    const u64 fraction =
        random.pick<u64>({any, any, any >> 29 << 29, any >> 28 << 28, any >> 46 << 46, ~u64{0} << random.below(40), 0});
    return sign | exponent << 52 | (fraction & low_mask(52));
}

X87Register widened(u64 bits) {
    const auto sign = static_cast<u16>(bits >> 63 << 15);
    if (bits << 1 == 0) return {0, sign};
    return {u64{1} << 63 | bits << 11, static_cast<u16>(sign | (bit_field(bits, 62, 52) + 16383 - 1023))};
}

class StatementWriter {
public:
    StatementWriter(Random& random, CaseBuilder& builder) : random_(random), builder_(builder) {}

    void statement() {
        expression(2);
        switch (random_.below(12)) {
            case 0:
            case 1: return on_memory(random_.pick({of_single, of_double}) + 1, 3);  // fstp
            case 2: return store_integer();
            case 3: return with_control(usual_control(random_) | 0xc00, [&] { store_integer(); });
            case 4: return compare_into_status();
            case 5: return compare_and_move();
            case 6: return on_stack(0xdd, 3, random_.below(3));                            // fstp
            case 7: return random_.one_in(2) ? on_stack(0xdf, 0, 0) : on_memory(0xdb, 7);  // ffreep, fstp m80
            case 8: return;
            default: return on_stack(0xde, arithmetic(), random_.between(1, 2));
        }
    }

private:
    u8 arithmetic() { return random_.pick({0, 1, 4, 5, 6, 7}); }
    u8 memory_type() { return random_.pick({of_single, of_single, of_double, of_double, of_int32, of_int16}); }

    void on_stack(u8 opcode, u8 operation, u64 place) {
        builder_.add(Instruction({.opcode = opcode, .tail = {static_cast<u8>(0xc0 | operation << 3 | place)}}));
    }
    // At an absolute address, which the builder chooses.
    void on_memory(u8 opcode, u8 operation) {
        builder_.add(Instruction({.opcode = opcode, .tail = {static_cast<u8>(operation << 3 | 4), 0x25}}));
    }

    void operand() {
        switch (random_.below(16)) {
            case 0:
            case 1: return on_stack(0xd9, 0, random_.below(2));            // fld
            case 2: return on_stack(0xd9, 5, random_.pick({0, 0, 6, 3}));  // fld1, fldz, fldpi
            case 3: return on_memory(0xdf, 5);                             // fild m64
            default: return on_memory(memory_type() + 1, 0);
        }
    }

    void expression(unsigned depth) {
        if (depth == 0 || random_.one_in(4)) return operand();
        expression(depth - 1);
        switch (random_.below(10)) {
            case 0: return on_stack(0xd9, 4, random_.below(2));         // fchs, fabs
            case 1: on_stack(0xd9, 4, 1); return on_stack(0xd9, 7, 2);  // fsqrt
            case 2: return on_stack(0xd9, 1, random_.below(3));         // fxch
            case 3: return on_stack(random_.pick({0xd8, 0xdc}), arithmetic(), random_.below(3));
            case 4:
            case 5: return on_memory(memory_type(), arithmetic());
            case 6: return on_memory(memory_type() + 1, 2);  // fst, fist
            default: expression(depth - 1); return on_stack(0xde, arithmetic(), 1);
        }
    }

    void store_integer() {
        if (random_.one_in(3)) return random_.one_in(2) ? on_memory(0xdf, 7) : on_memory(0xdd, 1);
        on_memory(random_.pick({of_int32, of_int16}) + 1, random_.pick({3, 3, 1}));  // fistp, fisttp
    }

    void with_control(u16 word, const auto& write) {
        load_control(word);
        write();
        if (!random_.one_in(8)) load_control(usual_control(random_));
    }

    void load_control(u16 word) {
        Instruction store({.opcode = 0xc7, .tail = {0x04, 0x25}});  // mov dword [address], word
        store.patch(3, 64, memory_address | u64{word} << 32);
        builder_.emit(store.code());
        Instruction load({.opcode = 0xd9, .tail = {0x2c, 0x25}});  // fldcw [address]
        load.patch(3, 32, memory_address);
        builder_.emit(load.code());
    }

    void compare_into_status() {
        switch (random_.below(4)) {
            case 0: on_memory(memory_type(), 3); break;          // fcomp, ficomp
            case 1: on_stack(0xdd, 5, random_.below(3)); break;  // fucomp
            case 2: on_stack(0xd9, 4, 4); break;                 // ftst
            default:
                operand();
                on_stack(0xde, 3, 1);
                break;  // fcompp
        }
        random_.one_in(2) ? on_stack(0xdf, 4, 0) : on_memory(0xdd, 7);  // fnstsw
    }

    void compare_and_move() {
        on_stack(0xdb, random_.pick({5, 6}), random_.below(3));                    // fucomi, fcomi
        on_stack(random_.pick({0xda, 0xdb}), random_.below(4), random_.below(3));  // fcmov
        on_stack(0xdd, 3, 1);
    }

    Random& random_;
    CaseBuilder& builder_;
};

}  // namespace

void write_x87_statement(Random& random, CaseBuilder& builder) { StatementWriter(random, builder).statement(); }

void make_x87_ordinary(Snapshot& snapshot, Random& random) {
    FloatImage& image = snapshot.floats;
    image.control = usual_control(random);
    image.status = (random.next() & 0x7f00) | (random.one_in(8) ? 0 : image.control & inexact);
    const unsigned depth = random.pick({0, 2, 2, 2, 3, 3, 6});
    image.tags = std::rotl<u8>(low_mask(depth), image.status >> 11 & 7);
    for (unsigned place = 0; place < depth; ++place) image.stack[place].value = widened(ordinary_double(random));
    if (!random.one_in(8)) image.mxcsr = 0x1f80 | (random.one_in(2) ? inexact : 0);
    for (size_t at = 0; at < sizeof snapshot.memory; at += sizeof(u64)) {
        if (random.one_in(16)) continue;
        const u64 bits = random.one_in(24) ? random.between(-100'000, 100'000) : ordinary_double(random);
        std::memcpy(&snapshot.memory[at], &bits, sizeof bits);
    }
}

}  // namespace transom::differential
