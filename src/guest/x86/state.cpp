#include "guest/x86/state.h"

#include <string_view>

#include "guest/x86/flags/flag_recipe.h"
#include "guest/x86/segments.h"

namespace transom::guest::x86 {
namespace {

constexpr ir::SlotInfo describe(std::string_view name, size_t offset, ir::Type type, int number = -1) {
    ir::SlotInfo info{.offset = static_cast<u16>(offset), .type = type};
    char* end = info.name + name.copy(info.name, name.size());
    if (number >= 10) *end++ = '1';
    if (number >= 0) *end = static_cast<char>('0' + number % 10);
    return info;
}

static_assert(offsetof(State, xmm) % sizeof(XmmHome) == 0, "a whole vector should not straddle cache lines");

constexpr auto slots = [] {
    using enum ir::Type;
    constexpr std::array old_names{"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"};
    std::array<ir::SlotInfo, slot::count> table{};
    for (int i = 0; i < 16; ++i) {
        const size_t offset = offsetof(State, gpr) + 8 * i;
        table[i] = i < 8 ? describe(old_names[i], offset, I64) : describe("r", offset, I64, i);
        table[slot::xmm(i)] = describe("xmm", offsetof(State, xmm) + sizeof(XmmHome) * i, V128, i);
        table[slot::xmm(i)].upper = slot::ymm_high(i);
        table[slot::ymm_high(i)] = describe("ymmh", offsetof(State, ymm_high) + 16 * i, V128, i);
    }
    table[slot::flag_recipe] = describe("recipe", offsetof(State, flags.recipe), I64);
    table[slot::flag_a] = describe("flag_a", offsetof(State, flags.a), I64);
    table[slot::flag_b] = describe("flag_b", offsetof(State, flags.b), I64);
    table[slot::flag_stepped] = describe("stepped", offsetof(State, flags.stepped), I64);
    table[slot::x87_last_opcode] = describe("fop", offsetof(State, x87.last_opcode), I64);
    table[slot::x87_last_instruction] = describe("fip", offsetof(State, x87.last_instruction), I64);
    table[slot::x87_last_operand] = describe("fdp", offsetof(State, x87.last_operand), I64);
    table[slot::x87_level] = describe("flevel", offsetof(State, x87_doubles.level), I64);
    table[slot::x87_rounding] = describe("fround", offsetof(State, x87_doubles.rounding), I64);
    for (int i = 0; i < 2; ++i) {
        table[slot::x87_rounded(i)] = describe("farg", offsetof(State, x87_doubles.rounded) + 8 * i, F64, i);
    }
    for (int i = 0; i < 8; ++i) {
        table[slot::x87_stack(i)] = describe("fstack", offsetof(State, x87_doubles.stack) + 8 * i, F64, i);
    }
    return table;
}();

constexpr auto ranking = [] {
    std::array<ir::Slot, 36> order{rax, rsp, rdx, rbx, rdi, rsi, rcx, rbp, r12, r14, r13, r15, r8, r9, r10, r11};
    for (unsigned i = 0; i < 16; ++i) order[16 + i] = slot::xmm(i);
    for (unsigned i = 0; i < 4; ++i) order[32 + i] = slot::flag_recipe + i;
    return order;
}();

// 32-bit code has only eight registers, which leaves room for the flags and for what the x87 notes at each instruction.
constexpr auto narrow_ranking = [] {
    std::array<ir::Slot, 15 + 16> order{rax,
                                        rsp,
                                        rdx,
                                        rbx,
                                        rdi,
                                        rsi,
                                        rcx,
                                        rbp,
                                        slot::flag_recipe,
                                        slot::flag_a,
                                        slot::flag_b,
                                        slot::flag_stepped,
                                        slot::x87_last_opcode,
                                        slot::x87_last_instruction,
                                        slot::x87_last_operand};
    for (unsigned i = 0; i < 16; ++i) order[15 + i] = slot::xmm(i);
    return order;
}();

constexpr ir::StateLayout layout{.slots = slots,
                                 .ranking = ranking,
                                 .ephemeral = ir::SlotSet(u64{0xf} << slot::flag_recipe),
                                 .pc_offset = offsetof(State, pc),
                                 .size = sizeof(State),
                                 .floats = sse_float_rules};

constexpr ir::StateLayout narrow_layout = [] {
    ir::StateLayout narrow = layout;
    narrow.ranking = narrow_ranking;
    return narrow;
}();

}  // namespace

const ir::StateLayout& state_layout(bool is_narrow_process) { return is_narrow_process ? narrow_layout : layout; }

void reset(State& state, bool is_narrow) {
    state = {};
    state.mxcsr = 0x1f80;
    state.x87.control = 0x37f;
    state.is_narrow_process = is_narrow;
    load_or_clear(state, Segment::Ss, user_data_selector);
    for (const Segment segment : {Segment::Ds, Segment::Es})
        load_or_clear(state, segment, is_narrow ? user_data_selector : 0);
    enter_code_segment(state, is_narrow ? code_32_selector : user_code_selector, 0);
}

u64 read_rflags(const State& state) { return status_flags(state.flags) | state.control_flags | rflag::always_set; }

void write_rflags(State& state, u64 rflags) {
    state.flags = {.a = rflags & rflag::status};
    state.control_flags = rflags & rflag::control;
    state.owes_trap = false;
}

}  // namespace transom::guest::x86
