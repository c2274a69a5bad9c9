// Vector operations on integers, and all those that are a single instruction.
#include "host/x86_64/vector_selector.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Op;
using ir::Type;

namespace {

constexpr unsigned key(Op op, ir::Lane lane) { return static_cast<u8>(op) << 3 | static_cast<u8>(lane); }

// A unary form ignores `a`, and a later one has no SSE.
std::optional<VectorForm> form_of(Op op, ir::Lane lane, const Features& features) {
    using Xbyak::Operand;
    using Xbyak::Xmm;
    switch (key(op, lane)) {
#define BINARY(op, lane, name) \
    case key(Op::op, ir::Lane::lane): return VECTOR_FORM(name);
#define UNARY(op, lane, name)                                                                     \
    case key(Op::op, ir::Lane::lane):                                                             \
        return VectorForm{[](Assembler& as, const Xmm& to, const Operand& b) { as.name(to, b); }, \
                          [](Assembler& as, const Xmm& to, const Xmm&, const Operand& b) { as.v##name(to, b); }};
#define LATER(feature, op, lane, name)              \
    case key(Op::op, ir::Lane::lane):               \
        if (!features.feature) return std::nullopt; \
        return VectorForm{nullptr,                  \
                          [](Assembler& as, const Xmm& to, const Xmm& a, const Operand& b) { as.name(to, a, b); }};
#include "host/x86_64/vector_forms.inc"
#undef LATER
#undef UNARY
#undef BINARY
        default: return is_float(lane) ? form_of(op, as_integer(lane), features) : std::nullopt;
    }
}

}  // namespace

// Whether all the instructions that may be chosen for it can name xmm16 to xmm31.
bool Selector::reaches_extras(const ir::Inst& inst) {
    using enum ir::Family;
    const Op op = inst.op;
    const Rounding rounding = inst.float_options().rounding;
    switch (family_of(op)) {
        case FloatArithmetic: return op != Op::fround;
        case FloatInteger:
            return op == Op::int_to_float || rounding == Rounding::Current || rounding == Rounding::TowardZero;
        case FloatBits: return op != Op::nan_unbox && op != Op::canonicalize;
        case VectorArithmetic: return !is_among(op, {Op::vapply_sign, Op::vequal, Op::vgreater});
        case VectorMove:
            return op == Op::vshuffle ? !inst.args[1] : !is_among(op, {Op::vselect, Op::vpermute, Op::vinsert_low});
        case VectorToInteger: return op == Op::vextract;
        case VectorFloat:
            if (has(op, ir::LowLane)) return reaches_extras(scalar_part(inst));
            return is_among(op, {Op::vfma_alternating, Op::vfloat_to_int, Op::vint_to_float, Op::vfloat_to_half,
                                 Op::vhalf_to_float});
        case VectorLong:
        case VectorPairwise:
        case VectorAcross:
        case VectorWhole: return false;
        case Memory: return !has(op, ir::Optional);
        case VectorSpecial: return op == Op::vsum_differences;
        case Nothing:
        case Literal:
        case State:
        case Integer:
        case FloatOrder:
        case FloatState:
        case Bitwise:
        case VectorShift:
        case VectorWidening:
        case VectorResize:
        case Helper:
        case Check:
        case Control:
        case Draft:
        case X87:
        case Procedure: return true;
    }
    return false;
}

bool Selector::has_code_for(const ir::Function& function, const ir::Inst& inst) const {
    const Features& features = as_.features;
    if (inst.type == Type::V256 && !features.avx2) return false;
    // Most corrections for other rules know only 128 bits, and of binary16 only the conversions.
    if (has(inst.op, ir::RaisesFlags) && function.layout->floats != sse_float_rules) {
        const FloatRules& rules = function.layout->floats;
        const bool is_correct =
            can_correct_halves(function, inst) || needs_no_look(rules, inst) || fuses_canonically(rules, inst);
        return is_correct && VectorSelector::has_code_for(inst, features);
    }
    switch (inst.op) {
        case Op::load_acquire:
        case Op::store_release: return false;
        case Op::load_masked:
        case Op::store_masked: return features.avx2 && inst.access().size >= features.least_masked_size();
        case Op::gather: return features.avx2 && inst.access().size >= 4 && inst.access().is_signed;
        default: break;
    }
    const bool is_for_vector_selector = is_vector(inst.op) || is_in(inst.op, ir::Family::FloatArithmetic);
    return !is_for_vector_selector || VectorSelector::has_code_for(inst, features);
}

bool VectorSelector::has_code_for(const ir::Inst& inst, const Features& features) {
    if (has(inst.op, ir::RaisesFlags)) return has_float_code_for(inst, features);
    if (is_in(inst.op, ir::Family::VectorWhole)) return can_cross_halves(inst);
    const unsigned size = size_of(lane_of(inst));
    switch (inst.op) {
        case Op::vextend_signed:
        case Op::vextend_unsigned:
        case Op::vshuffle:
        case Op::vslide:
        case Op::vinsert:
        case Op::vextract:
        case Op::vtest:
        case Op::vsum_sliding_differences:
        case Op::vmatch_strings: return true;
        // SSE's own blends want their mask in xmm0.
        case Op::vselect: return features.avx && size != 2;
        case Op::vpermute: return size == 8 ? features.avx : size == 4 && features.avx2;
        case Op::vinsert_low:
        case Op::vkeep_low: return size >= 4;
        case Op::vsigns: return size != 2;
        case Op::vmul_carryless:
        case Op::vaes: return features.aes && inst.type == Type::V128;
        case Op::vsha: return features.sha;
        default: return is_vector(inst.type) && form_of(inst.op, lane_of(inst), features);
    }
}

bool Selector::select_vector(const ir::Inst& inst) {
    if (needs_correction(inst)) return select_corrected(inst);
    if (!VectorSelector::has_code_for(inst, as_.features)) return false;
    // Few vector instructions change the flags.
    flags_ = flags_before_;
    VectorSelector(*this, inst).select();
    return true;
}

void VectorSelector::select() {
    if (has(inst_.op, ir::RaisesFlags)) return floating();
    if (is_in(inst_.op, ir::Family::VectorWhole)) return cross_halves();
    const auto [first, second, third, fourth] = inst_.args;
    switch (inst_.op) {
        case Op::vshl:
        case Op::vshr:
        case Op::vsar: return shift();
        case Op::vextend_signed:
        case Op::vextend_unsigned: return extend();
        case Op::vselect: return choose();
        case Op::vshuffle: return shuffle();
        case Op::vslide: return slide();
        case Op::vpermute: return size_of(lane_) == 8 ? permute_quadwords() : single_instruction();
        case Op::vinsert_low: {
            const auto [to, a, b] = binary(first, second);
            WITH_IMMEDIATE(as_, blendps, to, a, b, size_of(lane_) == 4 ? 1 : 3);
            break;
        }
        case Op::vkeep_low: return keep_low();
        case Op::vinsert: return insert();
        case Op::vextract: return extract();
        case Op::vsigns: return signs();
        case Op::vtest: return test();
        case Op::vsum_sliding_differences: {
            const auto [to, a, b] = binary(first, second);
            WITH_IMMEDIATE(as_, mpsadbw, to, a, b, inst_.immediate);
            break;
        }
        case Op::vmul_carryless: {
            const auto [to, a, b] = binary(first, second);
            WITH_IMMEDIATE(as_, pclmulqdq, to, a, b, inst_.immediate);
            break;
        }
        case Op::vaes: return aes();
        case Op::vsha: return sha();
        case Op::vmatch_strings: match_strings(); break;
        default: return single_instruction();
    }
}

// An instruction reads 16 bytes, which a scalar does not have in memory.
void VectorSelector::use_anywhere(Value value) {
    const ir::Inst& definition = selector_.definition(value);
    if (is_vector(definition.type) || definition.op == Op::float_constant) {
        selector_.allocator_.use_anywhere(value);
    } else {
        selector_.use_vector(value);
    }
}

Xbyak::Xmm VectorSelector::result() {
    return Selector::sized(selector_.vector_result(), resizing_of(inst_).narrows() ? Type::V128 : inst_.type);
}

VectorSelector::Unary VectorSelector::unary(Value a) {
    const Xmm operand = use(a);
    return {result(), operand};
}

VectorSelector::Binary VectorSelector::binary(Value a, Value b) {
    const bool is_better_second = !selector_.where(a).is_register() || a == selector_.loaded_.value;
    if (has(inst_.op, ir::Commutes) && is_better_second) std::swap(a, b);
    const Xmm first = use(a);
    use_anywhere(b);
    const Xmm to = result();
    second_ = b;
    return {to, first, source(b)};
}

Source VectorSelector::take_back_load(const Source& second) {
    const unsigned size = has(inst_.op, ir::LowLane) ? size_of(lane_) : size_of(inst_.type);
    return selector_.take_back_load(second_, size, second);
}

bool VectorSelector::is_zero(Value value) const {
    const ir::Inst& definition = selector_.definition(value);
    return definition.op == Op::float_constant && selector_.function_->literals[definition.immediate] == 0;
}

void VectorSelector::single_instruction() {
    const auto form = form_of(inst_.op, lane_, as_.features);
    if (inst_.args[1]) {
        const auto [to, a, b] = binary(inst_.args[0], inst_.args[1]);
        as_.vector(*form, to, a, take_back_load(b));
    } else {
        const auto [to, a] = unary(inst_.args[0]);
        as_.vector(*form, to, to, a);
    }
}

void VectorSelector::shift() {
    const auto form = form_of(inst_.op, lane_, as_.features);
    const auto number = selector_.constant_of(inst_.args[1]);
    if (!number) {
        const Xbyak::Reg64 count = selector_.use(inst_.args[1]);
        const auto [to, a] = unary(inst_.args[0]);
        SSE_OR_AVX(as_, movq, xmm15, count);
        as_.vector(*form, to, a, xmm15);
        return;
    }
    const auto [to, a] = unary(inst_.args[0]);
    const u8 count = std::min<u64>(*number, bits_in(lane_));
    if (!as_.features.avx) as_.copy(to, a);
#define SHIFT(op, lane, name) \
    case key(Op::op, Lane::lane): as_.features.avx ? as_.v##name(to, a, count) : as_.name(to, count); break;
    switch (key(inst_.op, as_integer(lane_))) {
        // clang-format off
        SHIFT(vshl, I16, psllw) SHIFT(vshl, I32, pslld) SHIFT(vshl, I64, psllq)
        SHIFT(vshr, I16, psrlw) SHIFT(vshr, I32, psrld) SHIFT(vshr, I64, psrlq)
        SHIFT(vsar, I16, psraw) SHIFT(vsar, I32, psrad)
        default: break;
        // clang-format on
    }
#undef SHIFT
}

void VectorSelector::extend() {
    const auto [to, in_register] = unary(inst_.args[0]);
    const ir::Resizing sizes = resizing_of(inst_);
    const Source a = selector_.take_back_load(inst_.args[0], size_of(inst_.type) * sizes.from / sizes.to, in_register);
    const bool is_signed = inst_.op == Op::vextend_signed;
#define EXTEND(sizes) is_signed ? SSE_OR_AVX(as_, pmovsx##sizes, to, a) : SSE_OR_AVX(as_, pmovzx##sizes, to, a)
    switch (10 * size_of(lane_) + size_of(static_cast<Lane>(inst_.immediate))) {
        case 12: EXTEND(bw); break;
        case 14: EXTEND(bd); break;
        case 18: EXTEND(bq); break;
        case 24: EXTEND(wd); break;
        case 28: EXTEND(wq); break;
        default: EXTEND(dq); break;
    }
#undef EXTEND
}

void VectorSelector::choose() {
    const Xmm signs = use(inst_.args[2]);
    const auto [to, a, b] = binary(inst_.args[0], inst_.args[1]);
    if (size_of(lane_) == 1) return as_.vpblendvb(to, a, b, signs);
    size_of(lane_) == 4 ? as_.vblendvps(to, a, b, signs) : as_.vblendvpd(to, a, b, signs);
}

void VectorSelector::keep_low() {
    const ir::Inst& origin = selector_.definition(inst_.args[0]);
    const auto [to, a] = unary(inst_.args[0]);
    // These leave zeros above their result, and so does reloading it.
    const bool clears = origin.op == Op::load || origin.op == Op::from_bits || origin.op == Op::int_to_float;
    if (clears && size_of(origin.type) == size_of(lane_)) return as_.copy(to, a);
    if (size_of(lane_) == 8) return SSE_OR_AVX(as_, movq, to, a);
    WITH_IMMEDIATE(as_, insertps, to, a, a, 0b1110);
}

void VectorSelector::insert() {
    const Xbyak::Reg64 value = selector_.use(inst_.args[1]);
    const auto [to, a] = unary(inst_.args[0]);
    const u8 position = inst_.immediate;
    if (!as_.features.avx) as_.copy(to, a);
#define INSERT(name, from) as_.features.avx ? as_.v##name(to, a, from, position) : as_.name(to, from, position)
    switch (size_of(lane_)) {
        case 1: return INSERT(pinsrb, value.cvt32());
        case 2: return INSERT(pinsrw, value.cvt32());
        case 4: return INSERT(pinsrd, value.cvt32());
        default: return INSERT(pinsrq, value);
    }
#undef INSERT
}

void VectorSelector::extract() {
    const Xmm a = selector_.use_vector(inst_.args[0]);
    const Xbyak::Reg64 to = selector_.result();
    const u8 position = inst_.immediate;
    switch (size_of(lane_)) {
        case 1: return SSE_OR_AVX(as_, pextrb, to.cvt32(), a, position);
        case 2: return SSE_OR_AVX(as_, pextrw, to.cvt32(), a, position);
        case 4:
            return position ? SSE_OR_AVX(as_, pextrd, to.cvt32(), a, position) : SSE_OR_AVX(as_, movd, to.cvt32(), a);
        default: return position ? SSE_OR_AVX(as_, pextrq, to, a, position) : SSE_OR_AVX(as_, movq, to, a);
    }
}

void VectorSelector::signs() {
    const Xmm a = use(inst_.args[0]);
    const Xbyak::Reg32 to = selector_.result().cvt32();
    switch (size_of(lane_)) {
        case 1: SSE_OR_AVX(as_, pmovmskb, to, a); break;
        case 4: SSE_OR_AVX(as_, movmskps, to, a); break;
        default: SSE_OR_AVX(as_, movmskpd, to, a); break;
    }
}

void VectorSelector::test() {
    const Xmm a = use(inst_.args[0]);
    use_anywhere(inst_.args[1]);
    const Xbyak::Reg32 to = selector_.result().cvt32();
    SSE_OR_AVX(as_, ptest, a, source(inst_.args[1]));
    as_.set_if(Flag::NotEqual, al);
    as_.movzx(to, al);
    selector_.flags_ = {selector_.allocator_.current(), Type::I64, Selector::KnownFlags::Kind::Boolean, Flag::NotEqual};
}

void VectorSelector::aes() {
    using enum ir::AesStep;
    const auto step = static_cast<ir::AesStep>(inst_.immediate);
    if (step == UnmixColumns) {
        const auto [to, a] = unary(inst_.args[0]);
        SSE_OR_AVX(as_, aesimc, to, a);
        return;
    }
    const auto [to, a, round_key] = binary(inst_.args[0], inst_.args[1]);
    const VectorForm form = step == Encrypt       ? VECTOR_FORM(aesenc)
                            : step == EncryptLast ? VECTOR_FORM(aesenclast)
                            : step == Decrypt     ? VECTOR_FORM(aesdec)
                                                  : VECTOR_FORM(aesdeclast);
    as_.vector(form, to, a, round_key);
}

// These have no AVX forms.
void VectorSelector::sha() {
    using enum ir::ShaStep;
    // Some processors run them slowly while any upper half is in use.
    if (as_.features.avx2 && !selector_.uses_wide_vectors() && !std::exchange(selector_.has_clean_uppers_, true))
        as_.vzeroupper();
    const auto step = static_cast<ir::ShaStep>(inst_.immediate);
    if (step == Sha256Rounds) {
        sha256_rounds();
        return;
    }
    const auto [to, a, second] = binary(inst_.args[0], inst_.args[1]);
    const Source b = as_.make_two_address(to, a, second);
    switch (step) {
        case Sha1AddE: as_.sha1nexte(to, b); break;
        case Sha1StartWords: as_.sha1msg1(to, b); break;
        case Sha1FinishWords: as_.sha1msg2(to, b); break;
        case Sha256StartWords: as_.sha256msg1(to, b); break;
        case Sha256FinishWords: as_.sha256msg2(to, b); break;
        default: as_.sha1rnds4(to, b, static_cast<u8>(step) - static_cast<u8>(Sha1Rounds0)); break;
    }
}

// For a borrowed register, which may hold a value of any width.
void VectorSelector::copy_whole(const Xmm& to, const Xmm& from) {
    if (to != from && selector_.uses_wide_vectors()) {
        as_.vmovaps(Xbyak::Ymm(to.getIdx()), Xbyak::Ymm(from.getIdx()));
    } else {
        as_.copy(to, from);
    }
}

// The instruction takes its words in xmm0, where an x86 guest usually has them already.
void VectorSelector::sha256_rounds() {
    const Xmm words = selector_.use_vector(inst_.args[2]);
    const bool borrows_xmm0 = words != xmm0;
    const Xmm saved = borrows_xmm0 ? Selector::vector_register(selector_.allocator_.temporary(true)) : xmm0;
    const auto [to, a, b] = binary(inst_.args[0], inst_.args[1]);
    const bool would_lose_operand = to == xmm0 || to == words || (b.is(to) && to != a);
    const Xmm work = would_lose_operand ? xmm15 : to;
    as_.copy(work, a);
    copy_whole(saved, xmm0);
    as_.copy(xmm0, words);
    as_.sha256rnds2(work, b.is(xmm0) ? Source(saved) : b);
    copy_whole(xmm0, saved);
    as_.copy(to, work);
}

// The instructions take the lengths in eax and edx, and give their result in xmm0.
void VectorSelector::match_strings() {
    const auto [first, second, first_length, second_length] = inst_.args;
    if (first_length) selector_.allocator_.clobber(rdx.getIdx());
    const Xmm a = selector_.use_vector(first);
    const Xmm b = selector_.use_vector(second);
    selector_.use_anywhere(inst_);
    const Xbyak::Reg32 to = selector_.result().cvt32();
    copy_whole(xmm15, xmm0);
    if (first_length) {
        selector_.copy(rdx, second_length);
        selector_.copy(rax, first_length);
        SSE_OR_AVX(as_, pcmpestrm, a, b, inst_.immediate & ir::string_match::all);
    } else {
        SSE_OR_AVX(as_, pcmpistrm, a, b, inst_.immediate);
    }
    SSE_OR_AVX(as_, movd, to, xmm0);
    copy_whole(xmm0, xmm15);
    selector_.flags_ = {};
}

}  // namespace transom::host::x86_64
