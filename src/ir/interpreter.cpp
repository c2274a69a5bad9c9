#include "ir/interpreter.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "ir/masked.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"
#include "support/check.h"

namespace transom::ir {
namespace {

u64 combine(AtomicKind kind, unsigned bits, u64 old, u64 operand) {
    const bool is_less = sign_extend(old, bits) < sign_extend(operand, bits);
    const bool is_below = old < (operand & low_mask(bits));
    switch (kind) {
        case AtomicKind::Swap: return operand;
        case AtomicKind::Add: return old + operand;
        case AtomicKind::And: return old & operand;
        case AtomicKind::Or: return old | operand;
        case AtomicKind::Xor: return old ^ operand;
        case AtomicKind::MinSigned: return is_less ? old : operand;
        case AtomicKind::MaxSigned: return is_less ? operand : old;
        case AtomicKind::MinUnsigned: return is_below ? old : operand;
        default: return is_below ? operand : old;
    }
}

class Run {
public:
    Run(const Function& function, std::span<Wide> values, void* state, FloatEnvironment& environment)
        : function_(function), values_(values), state_(static_cast<u8*>(state)), environment_(environment) {}

    Stop to_end() {
        for (position_ = function_.blocks[0].begin; !stop_;) {
            const Inst& inst = function_[position_];
            Wide& result = values_[position_++];
            for (size_t i = 0; i < operands_.size(); ++i) operands_[i] = values_[inst.args[i]].low;
            if (is_in(inst.op, Family::Memory)) {
                result = access_memory(inst);
            } else if (inst.may_trap()) {
                result = execute_or_trap(inst);
            } else if (inst.type == Type::V256 || inst.op == Op::vupper) {
                result = execute_wide(inst);
            } else {
                result.low = execute(inst);
            }
        }
        return *stop_;
    }

private:
    u128 execute(const Inst& inst) {
        const auto& [a, b, c, d] = operands_;
        switch (inst.op) {
            case Op::constant:
            case Op::address:
            case Op::undefined: return static_cast<u64>(inst.immediate);
            case Op::float_constant: return function_.literals[inst.immediate];
            case Op::get:
                return inst.type == Type::V128 ? read_unaligned<u128>(home(inst)) : read_unaligned<u64>(home(inst));
            case Op::set:
                inst.type == Type::V128 ? write_unaligned(home(inst), a) : write_unaligned<u64>(home(inst), a);
                break;
            case Op::state_address: return reinterpret_cast<u64>(state_);
            case Op::float_flags: return environment_.flags;
            case Op::float_control: return environment_.control;
            case Op::set_float_flags: environment_.flags = a; break;
            case Op::set_float_control: environment_.control = a; break;
            case Op::call_helper: return inst.helper().function(state_, a, b, c, d);
            case Op::call_helper_if: return a ? inst.helper().function(state_, b, c, d, 0) : b;
            case Op::stop_if:
                if (holds(inst.condition(), inst.type, a, b)) stop_at(inst, static_cast<StopReason>(inst.immediate), c);
                break;
            case Op::verify_code: verify_code(inst); break;
            case Op::branch:
                if (holds(inst.condition(), inst.type, a, b)) inst.args[2] ? leave(c) : follow(function_.edge_of(inst));
                break;
            case Op::jump: follow(function_.edge_of(inst)); break;
            case Op::call:
            case Op::jump_indirect:
            case Op::return_to: leave(a); break;
            case Op::stop: stop_at(inst, static_cast<StopReason>(inst.immediate), a); break;
            case Op::nop:
            case Op::poll:
            case Op::count_entry:
            case Op::count:
            case Op::count_changes: break;
            default: return evaluate(inst, operands_, environment_);
        }
        return 0;
    }

    u8* home(const Inst& inst) const { return state_ + function_.layout->slots[inst.slot()].offset; }

    const Wide& operand(const Inst& inst, size_t position) const { return values_[inst.args[position]]; }

    Wide execute_wide(const Inst& inst) {
        if (inst.op == Op::float_constant)
            return {function_.literals[inst.immediate], function_.literals[inst.immediate]};
        return evaluate_wide(inst, {operand(inst, 0), operand(inst, 1), operand(inst, 2), operand(inst, 3)},
                             environment_);
    }

    Wide execute_or_trap(const Inst& inst) {
        const u8 earlier_flags = std::exchange(environment_.flags, 0);
        const Wide result = execute_wide(inst);
        if (has_trapped(environment_, earlier_flags)) stop_at(inst, StopReason::FloatTrap, 0);
        return result;
    }

    Wide access_memory(const Inst& inst) {
        switch (inst.op) {
            case Op::load:
            case Op::load_acquire: return transfer(inst, nullptr);
            case Op::store: return transfer(inst, &operand(inst, 2));
            case Op::store_release: transfer(inst, &operand(inst, 2)); [[fallthrough]];
            case Op::fence: __atomic_thread_fence(__ATOMIC_SEQ_CST); return {};
            case Op::load_masked:
            case Op::gather: return load_lanes(inst);
            case Op::store_masked: store_lanes(inst); return {};
            case Op::atomic:
            case Op::compare_exchange: return {exchange(inst)};
            case Op::compare_exchange_vector: {
                const auto address = static_cast<u64>(operands_[0]);
                u128 found = operands_[1];
                if (!try_compare_exchange(reinterpret_cast<void*>(address), sizeof found, found, operands_[2])) {
                    stop_at(inst, StopReason::MemoryFault, address);
                }
                return {found};
            }
            default: internal_error("only lowered code has this operation");
        }
    }

    u64 address_of(const Inst& inst) const {
        return operands_[0] + (operands_[1] << inst.access().scale) + inst.immediate;
    }

    Wide transfer(const Inst& inst, const Wide* stored) {
        const Access access = inst.access();
        const u64 address = address_of(inst);
        Wide loaded;
        if (access.aligned && address % access.size != 0) {
            stop_at(inst, StopReason::MisalignedAccess, address);
        } else if (!(stored ? try_store(address, stored, access.size)
                            : try_copy(&loaded, reinterpret_cast<void*>(address), access.size))) {
            stop_at(inst, StopReason::MemoryFault, address);
        }
        if (access.is_signed) loaded.low = sign_extend(loaded.low, 8 * access.size) & low_mask(bits_in(inst.type));
        return loaded;
    }

    bool picks_lane(const Inst& inst, unsigned n) const {
        return operand(inst, 2).at(masked_lane(inst), n) >> (bits_in(masked_lane(inst)) - 1) != 0;
    }

    u64 address_of_lane(const Inst& inst, unsigned n) const {
        const Access access = inst.access();
        if (inst.op != Op::gather) return address_of(inst) + n * access.size;
        const u64 index = operand(inst, 1).at(integer_lane(inst.immediate), n);
        return operands_[0] +
               ((access.is_signed ? static_cast<u64>(sign_extend(index, 8 * inst.immediate)) : index) << access.scale);
    }

    Wide load_lanes(const Inst& inst) {
        Wide loaded;
        for (unsigned n = 0; n < masked_lane_count(inst) && !stop_; ++n) {
            u64 element = inst.op == Op::gather ? operand(inst, 3).at(masked_lane(inst), n) : 0;
            const u64 address = address_of_lane(inst, n);
            if (picks_lane(inst, n) && !try_copy(&element, reinterpret_cast<void*>(address), inst.access().size)) {
                stop_at(inst, StopReason::MemoryFault, address);
            }
            loaded.put(masked_lane(inst), n, element);
        }
        return loaded;
    }

    // Every lane is tried before any is changed.
    void store_lanes(const Inst& inst) {
        const unsigned size = inst.access().size;
        for (const bool only_tries : {true, false}) {
            for (unsigned n = 0; n < masked_lane_count(inst) && !stop_; ++n) {
                if (!picks_lane(inst, n)) continue;
                const u64 address = address_of_lane(inst, n);
                const u64 element = operand(inst, 3).at(masked_lane(inst), n);
                const bool succeeds =
                    only_tries
                        ? is_writable(address) && is_writable(std::max(address, align_down(address + size - 1, size)))
                        : try_copy(reinterpret_cast<void*>(address), &element, size);
                if (!succeeds) stop_at(inst, StopReason::MemoryFault, address);
            }
        }
    }

    static bool is_writable(u64 byte) {
        u128 expected = 0;
        return try_compare_exchange(reinterpret_cast<void*>(byte), 1, expected, 0);
    }

    static bool try_store(u64 address, const Wide* value, unsigned size) {
        // The host may store piece by piece, so both pages are tried first.
        constexpr u64 smallest_page = 4096;
        const u64 next_page = align_up(address + 1, smallest_page);
        if (size > next_page - address && !(is_writable(address) && is_writable(next_page))) return false;
        return try_copy(reinterpret_cast<void*>(address), value, size);
    }

    u128 exchange(const Inst& inst) {
        const unsigned size = inst.access().size;
        const u64 mask = low_mask(8 * size);
        const bool is_given_both = inst.op == Op::compare_exchange;
        auto* const memory = reinterpret_cast<void*>(static_cast<u64>(operands_[0]));
        for (u128 found = is_given_both ? operands_[1] & mask : 0;;) {
            const u128 expected = found;
            const u64 desired = is_given_both
                                    ? static_cast<u64>(operands_[2])
                                    : combine(static_cast<AtomicKind>(inst.immediate), 8 * size, found, operands_[1]);
            if (!try_compare_exchange(memory, size, found, desired & mask))
                stop_at(inst, StopReason::MemoryFault, operands_[0]);
            found &= mask;
            if (stop_ || is_given_both || found == expected) return found;
        }
    }

    void verify_code(const Inst& inst) {
        const CheckedCode& code = function_.checked_code[inst.immediate];
        std::vector<u8> now(code.bytes.size());
        if (!try_copy(now.data(), reinterpret_cast<const void*>(code.address), now.size()) || now != code.bytes) {
            stop_at(inst, StopReason::StaleCode, 0);
        }
    }

    void follow(const Edge& edge) {
        if (edge.block == no_block) return leave(edge.pc);
        position_ = function_.blocks[edge.block].begin;
    }

    void leave(u64 pc) {
        write_unaligned(state_ + function_.layout->pc_offset, pc & ~u64{function_.layout->ignored_pc_bits});
        stop_ = {StopReason::Redispatch};
    }

    void stop_at(const Inst& inst, StopReason reason, u64 detail) {
        leave(function_.origin_of(inst));
        stop_ = {reason, detail};
    }

    const Function& function_;
    std::span<Wide> values_;
    u8* state_;
    FloatEnvironment& environment_;
    u32 position_ = 0;
    Operands operands_{};
    std::optional<Stop> stop_;
};

}  // namespace

Stop Interpreter::run(const Function& function, void* state, FloatEnvironment& environment) {
    values_.resize(std::max(values_.size(), function.insts.size()));
    return Run(function, values_, state, environment).to_end();
}

}  // namespace transom::ir
