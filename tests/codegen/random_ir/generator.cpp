// A program is a few functions, each a list of items. Functions call only later ones, and any other way back burns
// fuel.
#include "ir/vector.h"
#include "random_rules.h"
#include "support/system/pages.h"
#include "writer.h"

namespace transom::random_ir {
namespace {

using ir::Condition;
using ir::Helper;
using ir::StopReason;

// Each wipes the registers that a C function may, so that code which counts on one does not get away with it.
#if defined(__mips64)  // GCC 14 cannot wipe its condition codes.
#define WIPES_REGISTERS [[gnu::zero_call_used_regs("all-gpr")]]
#else
#define WIPES_REGISTERS [[gnu::zero_call_used_regs("all")]]
#endif

WIPES_REGISTERS u64 mix(void*, u64 a, u64 b, u64 c, u64) { return (a * 3 + b) * 5 + c; }

WIPES_REGISTERS u64 swap_plain(void* state, u64 a, u64 b, u64 c, u64 d) {
    return std::exchange(static_cast<State*>(state)->plain[a % 4], (b * 3 + c) * 5 + d);
}

WIPES_REGISTERS u64 swap_data(void* state, u64 data, u64 index, u64 value, u64) {
    static_cast<State*>(state)->plain[0]++;
    return std::exchange(reinterpret_cast<u64*>(data)[index % (data_size / sizeof(u64))], value);
}

WIPES_REGISTERS u64 swap_slots(void* state, u64 a, u64 b, u64, u64) {
    auto& slots = static_cast<State*>(state)->slots;
    std::swap(slots[a % slot::data][0], slots[b % slot::data][0]);
    return slots[(a + b) % slot::data][0];
}

constexpr Helper pure_helper{"mix", mix, Helper::Reach::Arguments};
constexpr Helper plain_helper{"swap_plain", swap_plain, Helper::Reach::PlainState};
constexpr Helper data_helper{"swap_data", swap_data, Helper::Reach::PlainState};
constexpr Helper slots_helper{"swap_slots", swap_slots, Helper::Reach::Slots};

class Generator : Writer {
public:
    Generator(Program& program, u64 seed, const Helper& interrupt) : Writer(program, seed), interrupt_(interrupt) {}

    void write_program() {
        starts_ = {program_.code, program_.code + u64{item_size} * (2 + below(one_of({4, 16, 80})))};
        for (unsigned more = below(4); more > 0; --more) {
            starts_.push_back(starts_.back() + u64{item_size} * (2 + below(one_of({3, 20}))));
        }
        for (current_ = 0; current_ + 1 < starts_.size(); ++current_) {
            for (u64 item = starts_[current_]; item < starts_[current_ + 1]; item += item_size) {
                start_instruction(item);
                next_ = item + item_size;
                write_item();
                if (!function_->blocks[0].end) end_instruction(Op::jump, {}, {}, edge_to(next_));
            }
        }
    }

private:
    u64 last_item() const { return starts_[current_ + 1] - item_size; }
    u64 item_between(u64 first, u64 last) { return first + u64{item_size} * below((last - first) / item_size + 1); }
    u64 later_item() { return item_between(next_, std::min(last_item(), next_ + item_size * one_of({1, 2, 8}))); }
    Type any_type() {
        return one_in(float_rarity_) ? one_of({Type::F32, Type::F64, Type::V128, Type::V256}) : integer_type();
    }

    void write_item() {
        may_raise_flags_ = true;
        if (pc_ == last_item()) return write_ending();
        if (current_ == 0 && next_ == last_item()) return write_loop(starts_[0], true);
        const unsigned choice = below(100);
        if (choice < 44) return write_assignments(1 + below(2));
        if (choice < 46) return write_assignments(below(32));
        if (choice < 66) return write_accesses();
        if (choice < 78) return write_branch();
        if (choice < 81) return write_loop(item_between(starts_[current_], pc_), false);
        if (choice < 86) return write_jump();
        switch (below(9)) {
            case 0: return write_atomic();
            case 1: return write_helper_call();
            case 2: return write_plain_access();
            case 3: return write_float_state();
            case 4: return write_payload();
            case 5: return write_wide_division();
            case 6: return write_stop();
            case 7: return write_masked_access();
            default: emit(Op::call_helper, Type::I64, {}, 0, reinterpret_cast<i64>(&interrupt_));
        }
    }

    // All the values are live at once.
    void write_assignments(unsigned count) {
        std::vector<std::pair<Value, Type>> values;
        for (; count > 0; --count) {
            const Type type = any_type();
            values.emplace_back(expression(type, below(4)), type);
        }
        while (!values.empty()) {
            const auto chosen = values.begin() + below(values.size());
            put(chosen->first, chosen->second);
            values.erase(chosen);
        }
    }

    // A multiple of 16 in the first half of a page's data, less the bias, in any of the forms that an address can have.
    ir::Address make_address(i64 bias) {
        const u64 pages = one_in(fault_rarity_) ? below(data_page_count) * host_page_size() : 0;
        if (one_in(5)) return {hand_over(address(program_.data + pages + u64{16} * below(8) - bias))};
        const u8 scale = below(4);
        Value index = hand_over(emit(Op::bit_and, integer(1), number((pages | 0x70) >> scale)));
        if (one_in(4)) index = hand_over(emit(one_of({Op::sign_extend, Op::zero_extend}), Type::I64, {index}, 32));
        if (one_in(6)) index = number(0x40 >> scale);
        const auto base = [&] { return one_in(3) ? address(program_.data) : get(slot::data); };
        if (one_in(4)) return {emit(Op::sub, base(), number(bias)), 0, index, scale};
        const Value offset = hand_over(emit(Op::shl, integer_type(), {index, number(scale)}));
        const Value sum = hand_over(one_in(2) ? emit(Op::add, base(), offset) : emit(Op::add, offset, base()));
        return {hand_over(emit(Op::add, sum, number(-bias)))};
    }

    void write_accesses() {
        may_raise_flags_ = false;
        const i64 bias = one_of<i64>({0, 0, 0, 100, -2000, 0x7fff'0000, -0x7fff'0000});
        const ir::Address at = make_address(bias);
        std::vector<std::pair<Value, Type>> loaded;
        // MIPS repeats an instruction at a misaligned access, so none follows a store that may change what was loaded.
        bool is_repeatable = true;
        for (unsigned count = one_of({1, 1, 1, 2, 4}); count > 0; --count) {
            const Type type = any_type();
            const u8 size = is_integer(type) ? 1 << below(type == Type::I64 ? 4 : 3) : size_of(type);
            const bool is_aligned = !one_in(4);
            const u64 offset = is_aligned ? size * below(3) : below(32);
            const i64 displacement = bias + static_cast<i64>(is_repeatable ? offset : align_down(offset, size));
            const bool stores = one_in(2);
            const ir::Access access{.size = size,
                                    .is_signed = !stores && is_integer(type) && one_in(2),
                                    .aligned = type == Type::V128 && is_aligned && one_in(2),
                                    .ordered = one_in(4),
                                    .scale = at.scale};
            const Value stored = stores ? expression(type, below(2)) : ir::no_value;
            const bool is_fenced = one_in(12);
            const Op op = stores      ? (is_fenced ? Op::store_release : Op::store)
                          : is_fenced ? Op::load_acquire
                                      : Op::load;
            const Value value = emit(op, type, {at.base, at.index, stored}, std::bit_cast<u16>(access), displacement);
            if (!stores) loaded.emplace_back(value, type);
            if (stores && !loaded.empty()) is_repeatable = false;
        }
        may_raise_flags_ = true;
        for (auto [value, type] : loaded) {
            if (is_integer(type) && one_in(3)) {
                value = one_in(2) ? emit(one_of({Op::add, Op::sub, Op::bit_xor, Op::mul}), type, {integer(0), value})
                                  : emit(one_of({Op::sign_extend, Op::zero_extend}), Type::I64, {value}, 8 << below(3));
            }
            put(value, type);
        }
    }

    void write_masked_access() {
        may_raise_flags_ = false;
        const ir::Address at = make_address(0);
        const Type type = one_of({Type::V128, Type::V256});
        const Op op = one_of({Op::load_masked, Op::store_masked, Op::gather});
        ir::Access lanes{.size = one_of<u8>({1, 2, 4, 4, 8, 8}), .ordered = one_in(4), .scale = at.scale};
        const Value mask = floating(type, 1);
        if (op != Op::gather) {
            const Value stored = op == Op::store_masked ? floating(type, 1) : ir::no_value;
            const Value loaded =
                emit(op, type, {at.base, at.index, mask, stored}, std::bit_cast<u16>(lanes), below(32));
            if (!stored) put(loaded, type);
            return;
        }
        lanes = {.size = one_of<u8>({4, 8}), .is_signed = !one_in(4), .scale = static_cast<u8>(below(4))};
        // The indexes are from -8 or from 0 on, and stay within the data.
        const ir::Lane lane = one_of({ir::Lane::I32, ir::Lane::I64});
        const Value small = emit(Op::fand, type, {floating(type, 1), literal(type, ir::splat(lane, 15))});
        const unsigned bias = lanes.is_signed ? 8 : 0;
        const Value indexes = vector(Op::vsub, type, lane, {small, literal(type, ir::splat(lane, bias))});
        const Value base = emit(Op::add, sum_of(at), number(bias << lanes.scale));
        put(emit(op, type, {base, indexes, mask, floating(type, 1)}, std::bit_cast<u16>(lanes), size_of(lane)), type);
    }

    Value sum_of(const ir::Address& parts) {
        return parts.index ? emit(Op::add_scaled, Type::I64, {parts.base, parts.index}, parts.scale) : parts.base;
    }

    void write_vector_exchange(Value at) {
        const auto access = std::bit_cast<u16>(ir::Access{.size = sizeof(u128)});
        const Value expected = one_in(2) ? emit(Op::load, Type::V128, {at}, access) : floating(Type::V128, 0);
        put(emit(Op::compare_exchange_vector, Type::V128, {at, expected, floating(Type::V128, 1)}, access), Type::V128);
    }

    void write_atomic() {
        may_raise_flags_ = false;
        const Value at = sum_of(make_address(0));
        if (one_in(5)) return write_vector_exchange(at);
        const auto access = std::bit_cast<u16>(ir::Access{.size = static_cast<u8>(1 << below(4))});
        if (one_in(3)) emit(Op::fence, Type::I64, {}, 1 + below(ir::fence_order::all));
        if (one_in(3)) {
            const Value expected = one_in(2) ? emit(Op::load, Type::I64, {at}, access) : integer(0);
            return put(emit(Op::compare_exchange, Type::I64, {at, expected, integer(1)}, access), Type::I64);
        }
        const unsigned kind = below(static_cast<unsigned>(ir::AtomicKind::MaxUnsigned) + 1);
        const Value old = emit(Op::atomic, Type::I64, {at, integer(1)}, access, kind);
        if (!one_in(4)) put(old, Type::I64);
    }

    void write_helper_call() {
        const Type type = any_type();
        const Value survivor = expression(type, 1);
        const Helper* const helper = one_of({&pure_helper, &pure_helper, &plain_helper, &data_helper, &slots_helper});
        const Op op = helper == &pure_helper && one_in(2) ? Op::call_helper_if : Op::call_helper;
        const Value first = helper == &data_helper ? get(slot::data) : one_in(2) ? test() : integer(1);
        const Value result =
            emit(op, Type::I64, {first, integer(1), integer(0), integer(0)}, 0, reinterpret_cast<i64>(helper));
        if (!one_in(4)) put(result, Type::I64);
        put(survivor, type);
    }

    Value access_state(u8 size, unsigned offset, Value stored = {}, Value index = {}) {
        const ir::Access access{.size = size, .trusted = true, .scale = static_cast<u8>(index ? 3 : 0)};
        return emit(stored ? Op::store : Op::load, Type::I64, {emit(Op::state_address, Type::I64), index, stored},
                    std::bit_cast<u16>(access), offset);
    }

    void write_plain_access() {
        for (unsigned count = 1 + below(3); count > 0; --count) {
            const Value index = one_in(2) ? emit(Op::bit_and, integer(0), number(3)) : ir::no_value;
            const Value stored = one_in(2) ? integer(1) : ir::no_value;
            const Value value = access_state(1 << below(4), offsetof(State, plain), stored, index);
            if (!stored) put(value, Type::I64);
        }
    }

    // The flags are the saved word ORed with the raised ones, and only that union is defined.
    void write_float_state() {
        if (one_in(3)) {
            const FloatRules& rules = program_.layout.floats;
            const Value bits = integer(0);
            const Value flushes = emit(Op::bit_and, bits, number(float_control::flush_to_zero));
            const Value modes = emit(Op::bit_or, emit(Op::bit_and, bits, number(free_control_bits(rules))),
                                     emit(Op::mul, flushes, number(flushing_factor(rules))));
            const Value traps =
                emit(Op::bit_and, emit(Op::float_control, Type::I64), number(0xff << float_control::traps_shift));
            const Value control = emit(Op::bit_or, modes, traps);
            access_state(8, offsetof(State, float_control), control);
            emit(Op::set_float_control, control);
            return;
        }
        const Value saved = access_state(8, offsetof(State, float_flags));
        const Value raised = emit(Op::bit_and, emit(Op::float_flags, Type::I64), number(float_flag::all));
        put(emit(Op::bit_or, saved, raised), Type::I64);
        const Value kept =
            one_in(2) ? number(0) : emit(Op::bit_and, integer(0), number(float_flag::all & ~program_.traps));
        access_state(8, offsetof(State, float_flags), emit(Op::bit_and, saved, kept));
        emit(Op::set_float_flags, kept);
    }

    // A slot that is undefined for as long as another says so, like the operands of x86's flags.
    void write_payload() {
        if (one_in(3)) {
            const std::array args{get(slot::has_payload), number(0), integer(0), get(slot::payload)};
            return put(emit(Op::select, Type::I64, args, static_cast<u16>(Condition::Equal)), Type::I64);
        }
        const bool has_payload = one_in(2);
        set(slot::payload, has_payload ? integer(2) : emit(Op::undefined, Type::I64));
        set(slot::has_payload, number(has_payload));
    }

    void stop_if(u16 condition, Type type, Value a, Value b) {
        const Value detail = one_in(2) ? integer(1) : number(0);
        emit(Op::stop_if, type, {a, b, detail}, condition, static_cast<i64>(StopReason::Exception));
    }

    void write_wide_division() {
        may_raise_flags_ = false;
        const Value divisor = integer(1);
        const Value high = one_in(4) ? integer(0) : emit(Op::rem_unsigned, integer(0), divisor);
        stop_if(static_cast<u16>(Condition::AboveEqual), Type::I64, high, divisor);
        put(emit(Op::div_wide, Type::I64, {high, integer(0), divisor}), Type::I64);
    }

    void write_stop() {
        may_raise_flags_ = false;
        if (one_in(4)) {
            end_instruction(Op::stop, integer(1), {}, static_cast<i64>(StopReason::SystemCall));
            function_->insts.back().origin = static_cast<i32>(next_ - pc_);
            return;
        }
        const auto [a, b] = comparands(1);
        stop_if(condition(), integer_type(), a, b);
    }

    Value test() {
        const auto [a, b] = comparands(below(3));
        return emit(Op::compare, integer_type(), {a, b}, condition());
    }

    void branch_if(Condition condition, Value a, Value b, u64 target) {
        emit(Op::branch, Type::I64, {a, b}, static_cast<u16>(condition), edge_to(target));
    }

    void branch_at_random(u64 target) {
        if (one_in(4)) return branch_if(Condition::NotEqual, hand_over(test()), number(0), target);
        const auto [a, b] = comparands(below(3));
        if (one_in(5)) put(integer(1), Type::I64);
        emit(Op::branch, integer_type(), {a, b}, condition(), edge_to(target));
    }

    void write_branch() { branch_at_random(later_item()); }

    void write_loop(u64 target, bool burns_all) {
        set(slot::fuel, emit(Op::sub, get(slot::fuel), number(1)));
        if (burns_all) return branch_if(Condition::Greater, get(slot::fuel), number(0), target);
        // Turns at most eight times in a row, to leave fuel for the rest.
        const Value turns = emit(Op::bit_and, get(slot::fuel), number(7));
        const Value left = emit(Op::select, Type::I64, {turns, number(0), number(0), get(slot::fuel)},
                                static_cast<u16>(Condition::Equal));
        branch_if(Condition::LessEqual, left, number(0), next_);
        end_instruction(Op::jump, {}, {}, edge_to(pc_ + 1));
        start_instruction(pc_ + 1);
        one_in(3) ? end_instruction(Op::jump_indirect, address(target)) : branch_at_random(target);
    }

    Value either(u64 one, u64 other) {
        if (one_in(2)) return address(one);
        const auto [a, b] = comparands(1);
        return emit(Op::select, integer_type(), {a, b, address(one), address(other)}, condition());
    }

    void write_jump() {
        const size_t callees = starts_.size() - current_ - 2;
        if (callees == 0 || one_in(4)) {
            const u64 one = later_item();
            return end_instruction(Op::jump_indirect, hand_over(either(one, later_item())));
        }
        const size_t one = current_ + 1 + below(callees);
        const size_t other = current_ + 1 + below(callees);
        const Value target = hand_over(either(starts_[one], starts_[other]));
        // Some returns miss the item that they were expected at.
        const Value link = address(one_in(6) ? later_item() : next_);
        set(slot::links + one, link);
        set(slot::links + other, link);
        end_instruction(Op::call, target, address(next_), edge_to(next_));
    }

    void write_ending() {
        if (current_ > 0) return end_instruction(Op::return_to, get(slot::links + current_));
        end_instruction(Op::stop, number(0), {}, static_cast<i64>(StopReason::Breakpoint));
    }

    const Helper& interrupt_;
    const unsigned fault_rarity_ = one_of({2, 8, 1000});
    std::vector<u64> starts_;  // Of each function, and then the end of the last.
    size_t current_ = 0;
    u64 next_ = 0;  // The item after this one.
};

}  // namespace

Program make_program(u64 seed, u64 code, u64 data, const Helper& interrupt) {
    Program program{.code = code, .data = data};
    Generator(program, seed, interrupt).write_program();
    return program;
}

}  // namespace transom::random_ir
