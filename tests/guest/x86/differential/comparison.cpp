#include "comparison.h"

#include <algorithm>
#include <bit>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "support/bits.h"

namespace transom::differential {
namespace {

constexpr u64 stack_trap = 12;
constexpr u64 protection_trap = 13;
constexpr u64 page_fault_trap = 14;
constexpr u64 x87_trap = 16;
constexpr u64 simd_trap = 19;
constexpr u32 mxcsr_flags = 0x3f;
constexpr u32 mxcsr_out_of_range = 0x18;
constexpr u32 mxcsr_inexact = 0x20;
constexpr u16 x87_underflow = 0x10;
constexpr u16 x87_cancelling = 0x19;  // Invalid, overflow and underflow.
constexpr u16 x87_stack_fault = 0x40;
constexpr u16 x87_pending = 0x8080;
constexpr u16 x87_c1 = 0x200;
constexpr u16 x87_top = 0x3800;
constexpr u16 x87_rounding = 0xc00;

struct Field {
    std::string name;
    size_t offset;
    size_t size;

    u128 read(const Snapshot& snapshot) const {
        u128 value = 0;
        std::memcpy(&value, reinterpret_cast<const u8*>(&snapshot) + offset, size);
        return value;
    }

    std::string show(const Snapshot& snapshot) const {
        std::string text;
        for (size_t i = size; i-- > 0;) {
            char digits[3];
            std::snprintf(digits, sizeof digits, "%02x", static_cast<u8>(read(snapshot) >> 8 * i));
            text += digits;
            if (i % 4 == 0 && i != 0) text += '_';
        }
        return text;
    }
};

std::string hex(u64 value) {
    char text[20];
    std::snprintf(text, sizeof text, "%lx", value);
    return text;
}

std::vector<Field> list_fields() {
#define FIELD(name, member) \
    Field { name, offsetof(Snapshot, member), sizeof(Snapshot::member) }
    std::vector<Field> fields{
        FIELD("signal", signal),     FIELD("si_code", signal_code),   FIELD("trapno", trap_number),
        FIELD("err", error_code),    FIELD("si_addr", fault_address), FIELD("rip", pc),
        FIELD("rflags", flags),      FIELD("mxcsr", floats.mxcsr),    FIELD("fcw", floats.control),
        FIELD("fsw", floats.status), FIELD("ftw", floats.tags)};
#undef FIELD
    for (unsigned i = 0; i < 16; ++i) {
        const std::string number = std::to_string(i);
        fields.push_back({ZydisRegisterGetString(ZydisRegisterEncode(ZYDIS_REGCLASS_GPR64, i)),
                          offsetof(Snapshot, registers) + 8 * i, 8});
        fields.push_back({"xmm" + number, offsetof(Snapshot, floats.xmm) + 16 * i, 16});
        fields.push_back({"ymm" + number + ".high", offsetof(Snapshot, floats.ymm_high) + 16 * i, 16});
        if (i < 8) fields.push_back({"st" + number, offsetof(Snapshot, floats.stack) + 16 * i, 10});
    }
    for (size_t at = 0; at < sizeof Snapshot::memory; at += 16)
        fields.push_back({"[" + hex(memory_address + at) + "]", offsetof(Snapshot, memory) + at, 16});
    return fields;
}

const std::vector<Field> fields = list_fields();

// Each side may be 1.5 * 2^-12 from the truth, and so on either side of the smallest normal number.
bool is_close_reciprocal(u32 a, u32 b) {
    constexpr u32 tolerance = 3 << 12, sign = 1U << 31, smallest = 1 << 23, infinity = 0xff << 23;
    const u32 low = std::min(a & ~sign, b & ~sign), high = std::max(a & ~sign, b & ~sign);
    return ((a ^ b) & sign) == 0 && high < infinity && high - (low == 0 ? smallest : low) <= tolerance;
}

u16 exponent_of(X87Register value) { return value.sign_exponent & low_mask(15); }

bool is_within(int ulps, X87Register a, X87Register b) {
    const auto rank = [](X87Register value) {
        return i128{value.sign_exponent} << 63 | (value.significand & low_mask(63));
    };
    const i128 distance = rank(a) - rank(b);
    return distance != 0 && distance >= -ulps && distance <= ulps;
}

template <typename Bits, Bits quiet_nan>
bool are_quiet_nans(Bits a, Bits b) {
    return (a & b & quiet_nan) == quiet_nan;
}

void ignore(auto& value, u64 wanted, u64 bits) { value ^= (value ^ wanted) & bits; }

template <typename Bits>
void forgive_lanes(bool (*are_alike)(Bits, Bits), const FloatImage& expected, FloatImage& actual) {
    for (const size_t half : {offsetof(FloatImage, xmm), offsetof(FloatImage, ymm_high)}) {
        for (size_t at = half; at < half + sizeof expected.xmm; at += sizeof(Bits)) {
            u8* lane = reinterpret_cast<u8*>(&actual) + at;
            const auto wanted = read_unaligned<Bits>(reinterpret_cast<const u8*>(&expected) + at);
            if (are_alike(wanted, read_unaligned<Bits>(lane))) write_unaligned(lane, wanted);
        }
    }
}

// Intel promises an error below 1 ulp when rounding to nearest, and otherwise below 1.5.
void forgive_transcendental(const FloatImage& expected, FloatImage& actual) {
    // C1 tells which way the result was rounded.
    ignore(actual.status, expected.status, x87_c1);
    const int ulps = expected.control & x87_rounding ? 2 : 1;
    for (unsigned i = 0; i < 8; ++i) {
        const X87Register wanted = expected.stack[i].value, got = actual.stack[i].value;
        if (!is_within(ulps, wanted, got)) continue;
        if (exponent_of(wanted) == 0 || exponent_of(got) == 0) ignore(actual.status, expected.status, x87_underflow);
        actual.stack[i] = expected.stack[i];
    }
}

void forgive_approximation(Precision precision, const FloatImage& expected, FloatImage& actual) {
    switch (precision) {
        case Precision::Exact: return;
        case Precision::Reciprocal: return forgive_lanes(is_close_reciprocal, expected, actual);
        case Precision::Transcendental: return forgive_transcendental(expected, actual);
        case Precision::DotOfSingles: return forgive_lanes(are_quiet_nans<u32, 0x7fc0'0000>, expected, actual);
        case Precision::DotOfDoubles: return forgive_lanes(are_quiet_nans<u64, u64{0x7ff8} << 48>, expected, actual);
    }
}

// The registers must still agree by their physical numbers.
void forgive_stack_reset(const FloatImage& expected, FloatImage& actual) {
    const auto top = [](const FloatImage& image) { return (image.status & x87_top) >> std::countr_zero(x87_top); };
    if (top(expected) != 0 && top(actual) != 0) return;
    std::ranges::rotate(actual.stack, actual.stack + ((top(expected) - top(actual)) & 7));
    ignore(actual.status, expected.status, x87_top);
    if (expected.tags == 0xff || actual.tags == 0xff) actual.tags = expected.tags;
}

void ignore_signal(const Snapshot& expected, Snapshot& actual) {
    for (const auto detail : {&Snapshot::signal, &Snapshot::signal_code, &Snapshot::trap_number, &Snapshot::error_code,
                              &Snapshot::fault_address})
        actual.*detail = expected.*detail;
}

// The manuals leave it to the processor whether an access that runs past 4 GiB violates a limit of 4 GiB. If it does
// not, it faults in the last page, which is never mapped.
bool may_be_limit_of_flat_segment(const Snapshot& expected, const Snapshot& actual) {
    constexpr u64 limit = low_mask(32), widest_operand = 32;
    const bool is_past_limit = expected.trap_number == stack_trap || expected.trap_number == protection_trap;
    return is_32_bit && !is_segmented && is_past_limit && actual.trap_number == page_fault_trap &&
           limit - actual.fault_address < widest_operand - 1;
}

// The manuals leave the order of the exceptions that executing one instruction raises to the processor.
void forgive_signal(const Case::Point& point, const Snapshot& expected, Snapshot& actual) {
    if (expected.trap_number == page_fault_trap) {
        // Whether the page was present is the kernel's business.
        ignore(actual.error_code, expected.error_code, 1);
        if (point.is_masked) ignore(actual.fault_address, expected.fault_address, 31);
    }
    if (point.has_vector_on_stack && expected.trap_number == protection_trap && actual.trap_number == stack_trap)
        ignore_signal(expected, actual);
    if (may_be_limit_of_flat_segment(expected, actual)) ignore_signal(expected, actual);
    if (point.repeats_narrowly) {
        for (const unsigned pointer : {6, 7})
            if (expected.registers[pointer] >> 32 == 0) actual.registers[pointer] &= low_mask(32);
    }
    if (point.uses_mmx && expected.trap_number != x87_trap) forgive_stack_reset(expected.floats, actual.floats);
    if (point.rounds_to_memory && (expected.signal == SIGSEGV || actual.signal == SIGSEGV)) {
        ignore(actual.floats.mxcsr, expected.floats.mxcsr, mxcsr_flags);
        if (expected.trap_number == simd_trap) ignore_signal(expected, actual);
    }
    // A known difference, listed in the docs: the inexact flag that comes with an unmasked overflow or underflow.
    const u32 unmasked = expected.floats.mxcsr & ~(expected.floats.mxcsr >> 7);
    if (expected.trap_number == simd_trap && (unmasked & mxcsr_out_of_range))
        ignore(actual.floats.mxcsr, expected.floats.mxcsr, mxcsr_inexact);
}

// The processor has only noted the exception, where Transom has faulted before noting it.
void forgive_cancelled_store(const Snapshot& expected, Snapshot& actual) {
    const bool was_cancelled = expected.floats.status & ~expected.floats.control & x87_cancelling;
    const bool has_faulted = actual.signal == SIGSEGV || actual.signal == SIGBUS;
    if (expected.signal != 0 || !was_cancelled || !has_faulted) return;
    ignore_signal(expected, actual);
    actual.pc = expected.pc;
    ignore(actual.flags, expected.flags, ZYDIS_CPUFLAG_RF);
    ignore(actual.floats.status, expected.floats.status, x87_cancelling | x87_stack_fault | x87_pending | x87_c1);
}

// Transom has noted an underflow, and scaled the number up for its handler.
void forgive_tiny_remainder(const FloatImage& expected, FloatImage& actual) {
    const bool only_transom_underflows = actual.status & ~expected.status & ~expected.control & x87_underflow;
    const bool is_by_infinity = exponent_of(expected.stack[1].value) == low_mask(15);
    if (!only_transom_underflows || !is_by_infinity || exponent_of(expected.stack[0].value) != 0) return;
    ignore(actual.status, expected.status, x87_underflow | x87_pending);
    actual.stack[0] = expected.stack[0];
}

// The actual result, with all that may differ taken from the expected one.
Snapshot forgive(const Case& tested, const Snapshot& expected, const Snapshot& result) {
    Snapshot actual = result;
    if (tested.intel_difference == IntelDifference::CancelledStore) forgive_cancelled_store(expected, actual);
    if (tested.intel_difference == IntelDifference::TinyRemainder)
        forgive_tiny_remainder(expected.floats, actual.floats);
    const auto found = expected.signal != 0 ? tested.points.find(expected.pc) : tested.points.end();
    const Case::Point& point = found != tested.points.end() ? found->second : tested.points.rbegin()->second;
    ignore(actual.flags, expected.flags, point.undefined & status_flags);
    ignore(actual.floats.status, expected.floats.status, point.undefined >> x87_flags_shift);
    if (expected.signal != 0) forgive_signal(point, expected, actual);
    for (const auto& [address, bits] : tested.unspecified_bits)
        ignore(actual.memory[address - memory_address], expected.memory[address - memory_address], bits);
    forgive_approximation(tested.precision, expected.floats, actual.floats);
    return actual;
}

}  // namespace

std::string differences(const Case& tested, const Snapshot& start, const Snapshot& expected, const Snapshot& actual) {
    const Snapshot forgiven = forgive(tested, expected, actual);
    std::string text;
    for (const Field& field : fields) {
        const auto bytes = [&](const Snapshot& snapshot) {
            return reinterpret_cast<const u8*>(&snapshot) + field.offset;
        };
        if (std::memcmp(bytes(expected), bytes(forgiven), field.size) == 0) continue;
        text += "    " + field.name + ": CPU " + field.show(expected) + ", Transom " + field.show(forgiven) +
                ", at first " + field.show(start) + "\n";
        // After another signal, everything else differs too.
        if (field.name == "signal") break;
    }
    return text.empty() || expected.signal == 0 ? text : text + "    at a signal from " + hex(expected.pc) + "\n";
}

std::string describe(const Case& tested, const Snapshot& start) {
    std::string listing;
    for (std::span<const u8> code = tested.code; code.size() > Case::exit_size;) {
        const u64 address = tested.address + tested.code.size() - code.size();
        listing += "    " + hex(address) + " " + disassemble(code, address) + "\n";
    }
    const auto names = [&](const std::string& word) { return listing.find(word) != std::string::npos; };
    const bool uses_x87 = names(" f") || names(" mm");
    std::string inputs;
    for (const Field& field : fields) {
        const std::string& name = field.name;
        bool wanted = name == "rflags" || (name == "mxcsr" && names("mm"));
        if (name[0] == 'r' && name != "rip")
            wanted |=
                name[1] <= '9' ? names(name) : names(name.substr(1)) || names(name.substr(1, 1) + "l") || name == "rax";
        if (name[0] == 'x') wanted |= names(name.substr(1) + ",") || names(name.substr(1) + "\n");
        if (name[0] == 'y') wanted |= names(name.substr(0, name.find('.')));
        if (name[0] == 'f' || name.starts_with("st"))
            wanted |= uses_x87 && (name < "st2" || names(name) || names(" mm"));
        if (name[0] == '[')
            for (const auto& [first, end] : tested.operands)
                wanted |= first < snapshot_address + field.offset + field.size && snapshot_address + field.offset < end;
        if (wanted) inputs += " " + name + "=" + field.show(start);
    }
    return listing + "    from" + inputs + "\n";
}

}  // namespace transom::differential
