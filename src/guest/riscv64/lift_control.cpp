// Jumps, branches, traps and the control and status registers.
#include <cstddef>
#include <ctime>

#include "guest/riscv64/guest.h"
#include "guest/riscv64/lifter.h"
#include "support/system/system_call.h"

namespace transom::guest::riscv64 {
namespace {

constexpr unsigned frm_shift = 5;
constexpr u8 frm_mask = 7;

// The ISA's hints for return address prediction name t0 too, but OpenJDK uses that for plain jumps, and each of those
// would empty the return stack.
constexpr bool is_link_register(u8 number) { return number == 1; }

u64 read_time(void*, u64, u64, u64, u64) {
    static_assert(timer_frequency == 1'000'000'000);
    timespec now{};
    system_call(SYS_clock_gettime, CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * timer_frequency + now.tv_nsec;
}
constexpr ir::Helper time_helper{"read_time", read_time, ir::Helper::Reach::PlainState};

}  // namespace

void Lifter::jal() { jump_and_link(ir_.address(request_.pc + imm())); }

void Lifter::jalr() {
    jump_and_link(ir_.add(rs1(), imm()));
    if (instruction_.rd == 0 && is_link_register(instruction_.rs1)) flow_.kind = Flow::Kind::Return;
}

void Lifter::jump_and_link(Value target) {
    if (instruction_.rd) set_rd(ir_.address(next_pc()));
    flow_.kind = is_link_register(instruction_.rd) ? Flow::Kind::Call : Flow::Kind::Jump;
    flow_.value = target;
}

void Lifter::branch(Condition condition) {
    const Value first = rs1();
    flow_.kind = Flow::Kind::Branch;
    flow_.value = ir_.compare(condition, first, rs2());
    flow_.target = request_.pc + imm();
}

void Lifter::stop_after(StopReason reason) {
    flow_.kind = Flow::Kind::StopAfter;
    flow_.reason = reason;
}

void Lifter::ecall() {
    ir_.store_state(Type::I64, 8, offsetof(State, reserved_address), 0);
    stop_after(StopReason::SystemCall);
}

void Lifter::csr(CsrAccess access, Operand source) {
    constexpr i64 first_read_only = 0xc00;
    const bool writes = access == CsrAccess::Write || instruction_.rs1 != 0;
    const Extensions owner = extension_of_csr(instruction_);
    const bool is_there =
        request_.processor.has(owner) && !(owner == extension::vectors && request_.modes.vectors_are_off);
    const Value old = is_there && !(writes && imm() >= first_read_only) ? read_csr() : ir::no_value;
    if (!old) return stop_at(StopReason::IllegalInstruction);
    set_rd(old);
    if (!writes) return;
    write_csr(access == CsrAccess::Write ? ir_.add(source, 0)
              : access == CsrAccess::Set ? ir_.bit_or(old, source)
                                         : ir_.and_not(old, source));
}

// Gives nothing if there is no such register.
ir::Value Lifter::read_csr() {
    const i64 number = imm();
    if (number >= csr::fflags && number <= csr::fcsr) return read_float_csr();
    if (number >= csr::cycle && number <= csr::instret) return ir_.call_helper(time_helper);
    const Extensions owner = extension_of_csr(instruction_);
    if (owner == extension::zihpm) return ir_.constant(0);
    return owner == extension::vectors ? vector_lifter().read_csr() : ir::no_value;
}

void Lifter::write_csr(Value written) {
    const i64 number = imm();
    if (number > csr::fcsr) return vector_lifter().write_csr(written);
    if (number != csr::frm) write_fflags(ir_.bit_and(written, fflags_mask));
    if (number != csr::fflags) write_frm(ir_.bit_and(ir_.shr(written, number == csr::fcsr ? frm_shift : 0), frm_mask));
}

ir::Value Lifter::read_float_csr() {
    const auto frm = [&] { return ir_.load_state(Type::I64, 8, offsetof(State, frm)); };
    if (imm() == csr::frm) return frm();
    const Value raised = ir_.bit_and(ir_.emit(Op::float_flags, Type::I64), fflags_mask);
    const Value flags = ir_.bit_or(raised, ir_.load_state(Type::I64, 8, offsetof(State, fflags)));
    return imm() == csr::fflags ? flags : ir_.bit_or(flags, ir_.shl(frm(), frm_shift));
}

void Lifter::write_fflags(Value flags) {
    ir_.store_state(Type::I64, 8, offsetof(State, fflags), flags);
    ir_.emit(Op::set_float_flags, Type::I64, {flags});
}

void Lifter::write_frm(Value frm) {
    ir_.store_state(Type::I64, 8, offsetof(State, frm), frm);
    ir_.emit(Op::set_float_control, Type::I64, {ir_.bit_and(frm, float_control::rounding_mask)});
    constexpr auto nearest_away = static_cast<u8>(Rounding::NearestAway);
    const RoundingMode mode = request_.modes.rounding;
    const Condition leaves_mode = mode == RoundingMode::Host          ? Condition::AboveEqual
                                  : mode == RoundingMode::NearestAway ? Condition::NotEqual
                                                                      : Condition::BelowEqual;
    // This instruction is complete, so the stop belongs to the next.
    ir_.set_origin(next_pc());
    ir_.stop_if(ir_.compare(leaves_mode, frm, nearest_away), StopReason::Redispatch);
}

}  // namespace transom::guest::riscv64
