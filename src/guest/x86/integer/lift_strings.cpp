// String instructions. One with a repeat prefix does part of its work and then branches to itself, so the registers
// show its progress at any fault or signal. That part is one element, or many for a move or a store.
#include <algorithm>
#include <cstdlib>

#include "guest/x86/integer/integer_lifter.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"

namespace transom::guest::x86 {
namespace {

using ir::Address;
using ir::Value;

constexpr u64 page_size = 4096;
// How many elements may pass before a signal gets its turn.
constexpr u64 bulk_limit = 1 << 16;

u64 rest_of_page(u64 address) { return page_size - address % page_size; }

bool copy_guest(u64 to, u64 from, u64 bytes) {
    return try_copy(reinterpret_cast<void*>(to), reinterpret_cast<const void*>(from), bytes);
}

// One element at a time. Code that knows of the direction flag does that by itself.
u64 go_backward(u64 count, u64 size, const auto& copy_at) {
    u64 done = 0;
    while (done < std::min(count, bulk_limit) && copy_at(-done * size)) ++done;
    return done;
}

// These two give the number of elements that they finished before any fault. Each chunk either stays within its pages
// or is one element, so it happens in full or not at all.
u64 move_elements(void*, u64 to, u64 from, u64 count, u64 stride) {
    const u64 size = std::abs(static_cast<i64>(stride));
    if (size != stride) return go_backward(count, size, [&](u64 at) { return copy_guest(to + at, from + at, size); });
    const u64 total = std::min(count, bulk_limit) * size;
    // Where the two overlap, a chunk may read only what earlier chunks have finished writing.
    const u64 distance = to == from ? page_size : std::min(to - from, from - to);
    u64 done = 0;
    while (done < total) {
        const u64 room = std::min({total - done, distance, rest_of_page(to + done), rest_of_page(from + done)});
        const u64 chunk = std::max(size, align_down(room, size));
        if (!copy_guest(to + done, from + done, chunk)) break;
        done += chunk;
    }
    return done >> std::countr_zero(size);
}

u64 store_elements(void*, u64 to, u64 value, u64 count, u64 stride) {
    const u64 size = std::abs(static_cast<i64>(stride));
    const auto store_one = [&](u64 at) { return try_copy(reinterpret_cast<void*>(to + at), &value, size); };
    if (size != stride) return go_backward(count, size, store_one);
    const u64 total = std::min(count, bulk_limit) * size;
    for (u64 bits = 8 * size; bits < 64; bits *= 2) value = value << bits | (value & low_mask(bits));
    u64 done = 0;
    while (done < total) {
        const u64 chunk = std::max(size, align_down(std::min(total - done, rest_of_page(to + done)), size));
        const bool stored =
            chunk == size ? store_one(done) : try_fill(reinterpret_cast<void*>(to + done), value, chunk);
        if (!stored) break;
        done += chunk;
    }
    return done >> std::countr_zero(size);
}

constexpr ir::Helper move_helper{"rep_movs", move_elements, ir::Helper::Reach::PlainState};
constexpr ir::Helper store_helper{"rep_stos", store_elements, ir::Helper::Reach::PlainState};

}  // namespace

void IntegerLifter::advance(Gpr number, Value amount) {
    const Value sum = ir.add(ir.get(number), amount, integer_type(core.instruction.address_size));
    if (core.instruction.address_size == 2) return core.write_gpr(number, 2, sum);
    // A string instruction with a count of zero leaves even the upper halves alone.
    ir.set(number, core.instruction.address_size == core.word_size() ? sum : ir.select(amount, sum, ir.get(number)));
}

// From one element to the next.
Value IntegerLifter::string_stride() {
    const i64 backward = -i64{size};
    if (core.facts.heading == Heading::Unknown)
        return ir.select(ir.bit_and(control_flags(), rflag::direction), backward, size);
    return ir.constant(core.facts.heading == Heading::Backward ? backward : size);
}

void IntegerLifter::string(StringOperation operation) {
    using enum StringOperation;
    Facts& facts = core.facts;
    if (core.has_context && facts.heading == Heading::Unknown) {
        facts.heading = Heading::Backward;
        core.start_over_if(ir.compare(Condition::AnyBits, control_flags(), rflag::direction), facts);
        facts.heading = Heading::Forward;
        return;
    }
    const Instruction::Repeat repeat = core.instruction.repeat;
    if (repeat == Instruction::Repeat::None) return string_element(operation, ir.constant(1));

    const bool is_watched = (core.mode & mode_bit::checked) != 0 || ir.shows_accesses();
    const bool has_limits = !core.is_64_bit() && (core.is_segmented() || core.instruction.segment != Segment::Ds);
    const bool has_helper =
        (operation == Move || operation == Store) && core.instruction.address_size == core.word_size() && !has_limits;
    if (has_helper && !is_watched && facts.heading != Heading::Backward) {
        string_in_bulk(operation);
    } else {
        const Value count =
            facts.is_repeating ? ir.constant(1) : ir.compare(Condition::NotEqual, string_register(rcx), 0);
        string_element(operation, count);
        advance(rcx, ir.neg(count));
    }
    Value goes_on = ir.compare(Condition::NotEqual, string_register(rcx), 0);
    if (operation == Compare || operation == Scan) {
        const auto code = repeat == Instruction::Repeat::WhileEqual ? ConditionCode::E : ConditionCode::Ne;
        goes_on = ir.bit_and(goes_on, flags.condition(code));
    }
    branch_to(core.pc, goes_on);
    if (core.has_context) core.flow.target_context = Facts{.heading = facts.heading, .is_repeating = true}.context();
}

// The count is 0 or 1.
void IntegerLifter::string_element(StringOperation operation, Value count) {
    using enum StringOperation;
    const bool uses_source = operation != Store && operation != Scan;
    const Value value =
        uses_source
            ? core.load(size,
                        only_if(count, core.at_offset({ir.get(rsi)}, {core.instruction.segment, size, false, count})))
            : ir.get(rax);
    if (operation == Load) {
        write_if(count, {Operand::Kind::Gpr, rax, static_cast<u16>(size)}, value);
    } else if (const Address destination =
                   only_if(count, core.at_offset({ir.get(rdi)}, {Segment::Es, size, operation <= Store, count}));
               operation <= Store) {
        core.store(size, destination, value);
    } else {
        const Value other = core.load(size, destination);
        flags.unless_zero(count, [&] { flags.set(FlagOperation::Compare, size, value, other); });
    }
    const Value distance = ir.select(count, string_stride(), 0);
    if (uses_source) advance(rsi, distance);
    if (operation != Load) advance(rdi, distance);
}

void IntegerLifter::string_in_bulk(StringOperation operation) {
    const bool moves = operation == StringOperation::Move;
    const Value source = moves ? ir.address_of(core.at_offset({ir.get(rsi)}, {core.instruction.segment})) : ir.get(rax);
    const Value count = string_register(rcx);
    const Value stride = string_stride();
    const Value done =
        ir.call_helper(moves ? move_helper : store_helper, {string_register(rdi), source, count, stride});
    // A fault after some progress happens again in the next round, with none.
    ir.stop_if(ir.compare(Condition::Below, done, ir.compare(Condition::NotEqual, count, 0)),
               ir::StopReason::MemoryFault);
    const Value distance = ir.mul(done, stride);
    if (moves) advance(rsi, distance);
    advance(rdi, distance);
    ir.set(rcx, ir.sub(count, done));
}

}  // namespace transom::guest::x86
