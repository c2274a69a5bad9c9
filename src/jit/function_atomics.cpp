// The members of Function that order accesses between threads.
//
// The IR's read-modify-write operations order everything around them. A store is made as one of those, so a load need
// only stay before what follows it.
#include "jit/recorder.h"

namespace transom::jit {
namespace {

static_assert(static_cast<u8>(AtomicOperation::Exchange) == static_cast<u8>(ir::AtomicKind::Swap) &&
              static_cast<u8>(AtomicOperation::Add) == static_cast<u8>(ir::AtomicKind::Add) &&
              static_cast<u8>(AtomicOperation::And) == static_cast<u8>(ir::AtomicKind::And) &&
              static_cast<u8>(AtomicOperation::Or) == static_cast<u8>(ir::AtomicKind::Or) &&
              static_cast<u8>(AtomicOperation::Xor) == static_cast<u8>(ir::AtomicKind::Xor));

Value access_atomically(Recorder recorder, Op op, Memory memory, Value address, std::initializer_list<Operand> operands,
                        AtomicOperation operation = {}) {
    const auto [type, access] = info_of(memory);
    recorder.require(!is_float(type) && !access.is_signed, "it takes only U8, U16, I32 and I64");
    ir::Inst inst{op,
                  ir::Type::I64,
                  std::bit_cast<u16>(access),
                  0,
                  {recorder.local(address, Type::I64)},
                  static_cast<i64>(operation)};
    for (size_t i = 1; const Operand& operand : operands) inst.args[i++] = recorder.local(operand, type);
    return recorder.compute(type, inst);
}

}  // namespace

Value Function::atomic_load(Memory memory, Value address) {
    return access_atomically({*this, __func__}, Op::load_acquire, memory, address, {});
}

void Function::atomic_store(Memory memory, Value address, Operand value) {
    access_atomically({*this, __func__}, Op::atomic, memory, address, {value}, AtomicOperation::Exchange);
}

Value Function::atomic(AtomicOperation operation, Memory memory, Value address, Operand value) {
    return access_atomically({*this, __func__}, Op::atomic, memory, address, {value}, operation);
}

Value Function::compare_exchange(Memory memory, Value address, Operand expected, Operand desired) {
    return access_atomically({*this, __func__}, Op::compare_exchange, memory, address, {expected, desired});
}

void Function::fence() { Recorder(*this, __func__).append({{.op = Op::fence, .options = ir::fence_order::all}}); }

}  // namespace transom::jit
