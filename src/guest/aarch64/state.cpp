#include "guest/aarch64/state.h"

#include <cstddef>

#include "guest/aarch64/integer/flags.h"

namespace transom::guest::aarch64 {
namespace {

constexpr ir::SlotInfo numbered(char letter, unsigned number, size_t offset, ir::Type type) {
    ir::SlotInfo info{.name = {letter}, .offset = static_cast<u16>(offset), .type = type};
    if (number >= 10) info.name[1] = static_cast<char>('0' + number / 10);
    info.name[number >= 10 ? 2 : 1] = static_cast<char>('0' + number % 10);
    return info;
}

constexpr auto slots = [] {
    using enum ir::Type;
    std::array<ir::SlotInfo, slot::count> all{};
    for (unsigned i = 0; i < 32; ++i) {
        all[slot::x(i)] = numbered('x', i, offsetof(State, x) + i * sizeof(u64), I64);
        all[slot::v(i)] = numbered('v', i, offsetof(State, v) + i * sizeof(u128), V128);
    }
    all[slot::x(stack_register)] = {"sp", offsetof(State, x) + stack_register * sizeof(u64), I64};
    all[slot::flag_tag] = {"flags", offsetof(State, flag_tag), I64};
    all[slot::flag_a] = {"flag_a", offsetof(State, flag_a), I64};
    all[slot::flag_b] = {"flag_b", offsetof(State, flag_b), I64};
    all[slot::saturation] = {"qc", offsetof(State, saturation), V128};
    return all;
}();

// By how much compilers use them. GCC hands out vector registers from the top down, and Clang from the bottom up.
constexpr auto ranking = [] {
    constexpr std::array general{0, 1,  2, 3,  19, 31, 20, 4,  21, 30, 22, 23, 5,  29, 6,  8,
                                 7, 24, 9, 25, 26, 27, 28, 10, 11, 12, 16, 17, 13, 14, 15, 18};
    constexpr std::array vector{0,  31, 30, 1,  29, 2,  28, 3,  27, 26, 4,  15, 25, 5, 14,
                                24, 6,  7,  23, 8,  22, 16, 21, 17, 20, 18, 19, 13, 9};
    std::array<ir::Slot, general.size() + vector.size()> all{};
    for (size_t i = 0; i < general.size(); ++i) all[i] = slot::x(general[i]);
    for (size_t i = 0; i < vector.size(); ++i) all[general.size() + i] = slot::v(vector[i]);
    return all;
}();

constexpr ir::SlotSet flag_slots = [] {
    ir::SlotSet set;
    for (const ir::Slot each : {slot::flag_tag, slot::flag_a, slot::flag_b}) set.add(each);
    return set;
}();

// A scalar result clears the rest of its register.
constexpr ir::SlotForms scalar_forms{.finish = {ir::Op::vkeep_low, ir::Lane::I64},
                                     .box = {ir::Op::vkeep_low, ir::Lane::I32}};

constexpr ir::StateLayout layout{.slots = slots,
                                 .ranking = ranking,
                                 .ephemeral = flag_slots,
                                 .forms = scalar_forms,
                                 .pc_offset = offsetof(State, pc),
                                 .size = sizeof(State),
                                 .floats = arm_float_rules};

}  // namespace

const ir::StateLayout& state_layout() { return layout; }

u32 read_nzcv(const State& state) { return evaluate_flags(state.flag_tag, state.flag_a, state.flag_b) << nzcv::shift; }
void write_nzcv(State& state, u32 value) { state.flag_tag = value >> nzcv::shift; }

u32 read_fpsr(const State& state) {
    u32 value = u32{state.saturation != 0} << fpsr::saturation_position;
    for (size_t i = 0; i < fpsr::positions.size(); ++i) value |= (state.float_flags >> i & 1) << fpsr::positions[i];
    return value;
}

void write_fpsr(State& state, u32 value) {
    state.saturation = value >> fpsr::saturation_position & 1;
    state.float_flags = 0;
    for (size_t i = 0; i < fpsr::positions.size(); ++i) state.float_flags |= (value >> fpsr::positions[i] & 1) << i;
}

}  // namespace transom::guest::aarch64
