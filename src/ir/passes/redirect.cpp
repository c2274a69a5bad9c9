#include "ir/passes/redirect.h"

#include <utility>

#include "ir/passes/rewriter.h"
#include "support/access/guarded_access.h"

namespace transom::ir {
namespace {

constexpr Helper locate_helper{
    "locate", [](void*, u64 address, u64 size, u64 writes, u64) { return locate_access(address, size, writes != 0); },
    Helper::Reach::PlainState};

// Appends the call, and makes the access use its result.
void redirect(Inst& inst, Rewriter& rewriter) {
    const auto append = [&](Op op, std::array<Value, 4> args, i64 immediate, u16 options = 0) {
        return rewriter.append({op, Type::I64, options, 0, args, immediate});
    };
    Access access = inst.access();
    Value address = inst.args[0];
    if (is_transfer(inst.op)) {
        const Value index = std::exchange(inst.args[1], no_value);
        const i64 displacement = std::exchange(inst.immediate, 0);
        if (index) {
            address = append(Op::add_scaled, {address, index}, displacement, access.scale);
        } else {
            address = address ? append(Op::add_scaled, {no_value, address}, displacement)
                              : append(Op::constant, {}, displacement);
        }
        access.scale = 0;
        inst.options = std::bit_cast<u16>(access);
    }
    const Value size = append(Op::constant, {}, access.size);
    const Value writes = append(Op::constant, {}, has(inst.op, WritesMemory));
    inst.args[0] = append(Op::call_helper, {address, size, writes}, reinterpret_cast<i64>(&locate_helper));
}

}  // namespace

void redirect_accesses(Function& function, const std::set<u64>& instructions) {
    if (instructions.empty()) return;
    Rewriter rewriter(function);
    rewriter.rewrite_all([&](Inst inst) {
        const bool is_access = is_transfer(inst.op) || inst.op == Op::atomic || inst.op == Op::compare_exchange;
        if (is_access && inst.may_stop() && instructions.contains(function.origin_of(inst))) redirect(inst, rewriter);
        return rewriter.append(inst);
    });
}

}  // namespace transom::ir
