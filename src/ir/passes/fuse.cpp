#include "ir/passes/fuse.h"

#include <algorithm>
#include <optional>

#include "ir/folding.h"
#include "ir/wide.h"
#include "support/bits.h"

namespace transom::ir {
namespace {

constexpr i64 largest_scale = 3;

// base + (index << scale) + displacement
struct Sum {
    Value base = no_value;
    Value index = no_value;
    unsigned scale = 0;
    i64 displacement = 0;
};

class Fuser {
public:
    Fuser(Function& function, const Liveness& liveness, HostAbilities host)
        : function_(function), liveness_(liveness), host_(host), wanted_bits_(function.insts.size()) {
        for (u32 i = function.insts.size(); i-- > 0;) {
            for (size_t position = 0; position < function[i].args.size(); ++position) {
                const Value operand = function[i].args[position];
                if (operand)
                    wanted_bits_[operand] = std::max<u8>(wanted_bits_[operand], bits_wanted(function[i], position));
            }
        }
    }

    void visit(Inst& inst) {
        if (inst.op == Op::set || inst.op == Op::nop) return;
        narrow_comparison(inst);
        for (size_t i = 0; i < inst.args.size(); ++i) {
            while (inst.args[i] && can_look_through(inst, i)) {
                const Inst& operand = function_[inst.args[i]];
                inst.args[i] = operand.args[operand.op == Op::insert_low ? 1 : 0];
            }
        }
        if (is_transfer(inst.op)) fuse_address(inst);
        if (inst.op == Op::add || inst.op == Op::add_scaled) fuse_sum(inst);
        if (inst.op == Op::branch || inst.op == Op::select || inst.op == Op::compare || inst.op == Op::stop_if) {
            fuse_test(inst);
        }
        if (inst.op == Op::branch) fuse_float_test(inst);
        if (changes_float_environment(inst.op)) last_float_change_ = &inst;
        if (inst.op == Op::fsignal) last_signal_ = &inst;
    }

private:
    // A value that must be computed anyway is best used as it is, so that its operands can die.
    bool is_fleeting(Value value) const { return !liveness_.values[value].persists; }

    std::optional<i64> constant_of(Value value) const {
        return function_[value].op == Op::constant ? std::optional(function_[value].immediate) : std::nullopt;
    }

    // Where the low bits of a result depend on the operand's low bits alone, no more are wanted of it than of the
    // result.
    unsigned bits_wanted(const Inst& inst, size_t position) const {
        const unsigned read = bits_read(function_, inst, position);
        const bool passes_on = has(inst.op, Modular) || (inst.op == Op::shl && position == 0) ||
                               (inst.op == Op::select && position >= 2) || inst.op == Op::insert_low;
        return passes_on ? std::min<unsigned>(read, wanted_bits_[&inst - function_.insts.data()]) : read;
    }

    bool can_look_through(const Inst& user, size_t position) const {
        const Inst& operand = function_[user.args[position]];
        if (!is_fleeting(user.args[position])) return false;
        switch (operand.op) {
            case Op::zero_extend:
                if (unsigned_width(function_, operand.args[0]) <= operand.options) return true;
                [[fallthrough]];
            case Op::sign_extend:
            case Op::insert_low: return bits_wanted(user, position) <= operand.options;
            case Op::nan_box: return reads_single(user);
            case Op::canonicalize:
                if (is_vector(operand.type)) return ignores_payloads_of(user, lane_of(operand));
                return ignores_payloads(user) && reads_single(user) == (operand.type == Type::F32);
            default: return false;
        }
    }

    bool ignores_payloads(const Inst& user) const {
        const FloatRules& rules = function_.layout->floats;
        return has(user.op, RaisesFlags) && is_scalar(user.type) && rules.has_canonical_nans() &&
               rules.extremum != FloatRules::Extremum::SecondUnlessBeaten;
    }

    // Only rules with canonical NaNs make them so in a step of their own.
    static bool ignores_payloads_of(const Inst& user, Lane lane) {
        const bool reads_floats = has(user.op, RaisesFlags) && user.op != Op::vint_to_float && !has(user.op, LowLane);
        return reads_floats && is_vector(user.type) && resizing_of(user).from == size_of(lane);
    }

    static bool reads_single(const Inst& user) {
        if (user.op == Op::fconvert) return user.type == Type::F64;
        return user.op == Op::nan_box || (user.type == Type::F32 && user.op != Op::nan_unbox);
    }

    // Comparing two values that are extended alike needs only their low halves.
    void narrow_comparison(Inst& inst) const {
        const bool compares = inst.op == Op::branch || inst.op == Op::compare || inst.op == Op::select;
        if (!compares || inst.type != Type::I64) return;
        const auto is_spare_extension = [&](Value value) {
            return function_[value].op == Op::sign_extend && function_[value].options == 32 && is_fleeting(value);
        };
        if ((is_spare_extension(inst.args[0]) || is_spare_extension(inst.args[1])) &&
            signed_width(function_, inst.args[0]) <= 32 && signed_width(function_, inst.args[1]) <= 32) {
            inst.type = Type::I32;
        }
    }

    // `(a & b) == 0` and `(a ^ b) == 0` each take one comparison.
    void fuse_test(Inst& inst) const {
        const Inst& first = function_[inst.args[0]];
        if (inst.condition() > Condition::NotEqual || constant_of(inst.args[1]) != 0 || !is_fleeting(inst.args[0]))
            return;
        if (first.op != Op::bit_and && first.op != Op::bit_xor && first.op != Op::sub) return;
        if (first.op == Op::bit_and) {
            inst.options =
                static_cast<u16>(inst.condition() == Condition::Equal ? Condition::NoBits : Condition::AnyBits);
        }
        if (first.type == Type::I32) inst.type = Type::I32;
        inst.args[0] = first.args[0];
        inst.args[1] = first.args[1];
    }

    void fuse_float_test(Inst& branch) const {
        const Inst& relation = function_[branch.args[0]];
        if (relation.op != Op::frelation || &relation < last_float_change_ || branch.condition() < Condition::NoBits)
            return;
        using enum FloatTest;
        constexpr std::array tests{EqualOrUnordered, LessOrUnordered, NotGreater, Unordered};
        const auto* const test =
            std::ranges::find(tests, constant_of(branch.args[1]).value_or(0), float_relation::bits_for);
        if (test == tests.end()) return;
        branch.op = Op::branch_floats;
        branch.options = static_cast<u16>(branch.condition() == Condition::AnyBits ? *test : negate(*test));
        branch.type = relation.type;
        branch.args[0] = relation.args[0];
        branch.args[1] = relation.args[1];
        // The flags that a comparison raises do not depend on its order, and a host can then make one for both.
        auto& signaled = last_signal_->args;
        if (signaled[0] == branch.args[1] && signaled[1] == branch.args[0]) std::swap(signaled[0], signaled[1]);
    }

    std::optional<Sum> as_sum(Value value, Type type) const {
        const Inst& inst = function_[value];
        if (!value || !is_fleeting(value) || (inst.type != type && inst.type != Type::I64)) return std::nullopt;
        return as_sum(inst);
    }

    std::optional<Sum> as_sum(const Inst& inst) const {
        const auto number = constant_of(inst.args[1]);
        if (inst.op == Op::add && number) {
            return fits_signed(*number, 32) ? std::optional(Sum{inst.args[0], no_value, 0, *number}) : std::nullopt;
        }
        if (inst.op == Op::add) return Sum{inst.args[0], inst.args[1]};
        if (inst.op == Op::add_scaled && !inst.args[0] && inst.options == 0) {
            return Sum{inst.args[1], no_value, 0, inst.immediate};
        }
        if (inst.op == Op::add_scaled) return Sum{inst.args[0], inst.args[1], inst.options, inst.immediate};
        if (inst.op == Op::shl && number && *number >= 0 && *number <= largest_scale) {
            return Sum{no_value, inst.args[0], static_cast<unsigned>(*number)};
        }
        return std::nullopt;
    }

    // Replaces one term by its own terms, if the whole still fits an address.
    bool expand(Sum& sum, Type type) const {
        if (const auto inner = as_sum(sum.base, type);
            inner && fits_signed(sum.displacement + inner->displacement, 32)) {
            const i64 displacement = sum.displacement + inner->displacement;
            if (!inner->index) return sum = {inner->base, sum.index, sum.scale, displacement}, true;
            if (!sum.index) return sum = {inner->base, inner->index, inner->scale, displacement}, true;
            if (!inner->base && sum.scale == 0)
                return sum = {sum.index, inner->index, inner->scale, displacement}, true;
        }
        const auto inner = as_sum(sum.index, type);
        if (!inner) return false;
        const i64 displacement = sum.displacement + inner->displacement * (1 << sum.scale);
        if (!fits_signed(displacement, 32)) return false;
        if (!inner->index) return sum = {sum.base, inner->base, sum.scale, displacement}, true;
        if (inner->base || sum.scale + inner->scale > largest_scale) return false;
        return sum = {sum.base, inner->index, sum.scale + inner->scale, displacement}, true;
    }

    void fuse_address(Inst& inst) const {
        Access access = inst.access();
        Sum sum{inst.args[0], inst.args[1], access.scale, inst.immediate};
        const bool is_one_value = sum.base && !sum.index && sum.displacement == 0;
        access.wraps = host_.wrapping_addresses && is_one_value && function_[sum.base].type == Type::I32 &&
                       as_sum(sum.base, Type::I32);
        while (expand(sum, access.wraps ? Type::I32 : Type::I64)) {
        }
        access.scale = sum.scale;
        inst.args[0] = sum.base;
        inst.args[1] = sum.index;
        inst.options = std::bit_cast<u16>(access);
        inst.immediate = sum.displacement;
    }

    void fuse_sum(Inst& inst) const {
        auto sum = as_sum(inst);
        if (!sum || !expand(*sum, inst.type)) return;
        while (expand(*sum, inst.type)) {
        }
        if (!sum->index) std::swap(sum->base, sum->index);
        inst.op = Op::add_scaled;
        inst.args = {sum->base, sum->index};
        inst.options = sum->scale;
        inst.immediate = sum->displacement;
    }

    Function& function_;
    const Liveness& liveness_;
    const HostAbilities host_;
    std::vector<u8> wanted_bits_;
    const Inst* last_float_change_ = function_.insts.data();
    Inst* last_signal_ = function_.insts.data();
};

}  // namespace

void fuse(Function& function, const Liveness& liveness, HostAbilities host) {
    Fuser fuser(function, liveness, host);
    for (Inst& inst : function.insts) fuser.visit(inst);
}

}  // namespace transom::ir
