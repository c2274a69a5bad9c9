// Accesses to the lanes that a mask picks, and the exchange of a whole vector.
#include "host/x86_64/selector.h"
#include "ir/masked.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Op;
using ir::Type;

void Selector::select_masked(const ir::Inst& inst) {
    const bool loads = inst.op == Op::load_masked;
    use_address(inst);
    const Xmm mask = sized(use_vector(inst.args[2]), inst.type);
    const Xmm value = sized(loads ? vector_result() : use_vector(inst.args[3]), inst.type);
    if (inst.access().size < 4) inst.access().size == 1 ? as_.vpmovb2m(k1, mask) : as_.vpmovw2m(k1, mask);
    const Memory memory = memory_of(inst);
    const Xbyak::Address lanes = as_.operand(memory, 0);
    if (inst.access().size == 1) {
        loads ? as_.vmovdqu8(value | k1 | T_z, lanes) : as_.vmovdqu8(lanes | k1, value);
    } else if (inst.access().size == 2) {
        loads ? as_.vmovdqu16(value | k1 | T_z, lanes) : as_.vmovdqu16(lanes | k1, value);
    } else if (inst.access().size == 4) {
        loads ? as_.vpmaskmovd(value, mask, lanes) : as_.vpmaskmovd(lanes, mask, value);
    } else {
        loads ? as_.vpmaskmovq(value, mask, lanes) : as_.vpmaskmovq(lanes, mask, value);
    }
    relocate_if_near(memory);
    flags_ = flags_before_;
}

// The instruction changes its mask and its destination lane by lane, even if it then faults, so it gets copies.
void Selector::select_gather(const ir::Inst& inst) {
    const auto [start, index_vector, mask_vector, others] = inst.args;
    const unsigned count = masked_lane_count(inst);
    const Type data_type = type_for(count, masked_lane(inst));
    const Reg64 base = use(start);
    const Xmm indexes = sized(use_vector(index_vector), type_for(count, ir::integer_lane(inst.immediate)));
    allocator_.use_anywhere(mask_vector);
    allocator_.use_anywhere(others);
    const Xmm gathered = sized(vector_register(allocator_.temporary(true)), data_type);
    const Xmm to = sized(vector_result(), data_type);
    const Xmm mask = sized(xmm15, data_type);
    as_.copy(mask, vector_source(mask_vector, data_type));
    as_.copy(gathered, vector_source(others, data_type));

    allocator_.record_stop(ir::StopReason::MemoryFault);
    const Xbyak::Address lanes = ptr[base + indexes * (1 << inst.access().scale)];
    if (inst.access().size == 4) {
        inst.immediate == 4 ? as_.vpgatherdd(gathered, lanes, mask) : as_.vpgatherqd(gathered, lanes, mask);
    } else {
        inst.immediate == 4 ? as_.vpgatherdq(gathered, lanes, mask) : as_.vpgatherqq(gathered, lanes, mask);
    }
    as_.copy(to, gathered);
    flags_ = flags_before_;
}

// The instruction compares with rdx:rax, and stores rcx:rbx.
void Selector::select_vector_exchange(const ir::Inst& inst) {
    for (const Reg64& reg : {rbx, rcx, rdx}) allocator_.clobber(reg.getIdx());
    const Reg64 address = use(inst.args[0]);
    const Xmm expected = use_vector(inst.args[1]);
    const Xmm desired = use_vector(inst.args[2]);
    const Xmm to = vector_result();
    for (const auto& [vector, low, high] : {std::tuple{expected, rax, rdx}, std::tuple{desired, rbx, rcx}}) {
        SSE_OR_AVX(as_, movq, low, vector);
        SSE_OR_AVX(as_, pextrq, high, vector, 1);
    }
    allocator_.record_stop(ir::StopReason::MemoryFault);
    as_.lock();
    as_.cmpxchg16b(ptr[address]);
    SSE_OR_AVX(as_, movq, to, rax);
    as_.features.avx ? as_.vpinsrq(to, to, rdx, 1) : as_.pinsrq(to, rdx, 1);
}

}  // namespace transom::host::x86_64
