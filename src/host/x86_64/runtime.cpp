// This host's steps of the routines that all translated code shares.
#include "codegen/location.h"
#include "host/x86_64/assembler.h"
#include "support/bits.h"

namespace transom::host::x86_64 {
namespace {

using namespace Xbyak::util;
using codegen::RegisterSet;

constexpr int register_count = 16;
constexpr std::array callee_saved{rbx, rbp, r12, r13, r14, r15};
// But for rax: rcx, rdx, rsi, rdi, r8 to r11, and all vectors.
constexpr RegisterSet caller_saved(0xffff'ffff'0000'0fc6);

// By their bit in MXCSR.
constexpr std::array host_flags{float_flag::invalid,  float_flag::denormal_operand, float_flag::divide_by_zero,
                                float_flag::overflow, float_flag::underflow,        float_flag::inexact};

class RuntimeWriter final : public codegen::RuntimeWriter {
public:
    RuntimeWriter(Assembler& as, const ir::StateLayout& layout, const codegen::Assignment& convention,
                  RegisterSet extras)
        : codegen::RuntimeWriter(layout, convention, extras), as_(as) {}

private:
    u32 offset() const override { return as_.offset(); }
    int vector_count() const { return as_.features.avx512 ? 32 : 16; }

    void transfer_slot(bool stores, codegen::Register reg, const ir::SlotInfo& slot) override {
        const Xbyak::Address home = ptr[as_.state(slot.offset)];
        const Xbyak::Xmm vector(reg % codegen::first_vector_register);
        if (reg < codegen::first_vector_register) {
            stores ? as_.mov(home, Xbyak::Reg64(reg)) : as_.mov(Xbyak::Reg64(reg), home);
        } else if (slot.type == ir::Type::V128) {
            stores ? SSE_OR_AVX(as_, movups, home, vector) : SSE_OR_AVX(as_, movups, vector, home);
        } else {
            stores ? SSE_OR_AVX(as_, movsd, home, vector) : SSE_OR_AVX(as_, movsd, vector, home);
        }
    }

    void write_enter() override {
        for (const Xbyak::Reg64& reg : callee_saved) as_.push(reg);
        as_.push(rax);  // Aligns the stack for helpers.
        as_.lea(rbp, ptr[rdi + Assembler::state_bias]);
        as_.mov(qword[CONTROL(as_, translator_stack)], rsp);
        as_.mov(rsp, qword[CONTROL(as_, return_stack)]);
        as_.mov(rax, rsi);
        transfer_pinned(false);
        as_.test(rax, rax);
        const u32 no_code = as_.jump_later(Flag::Equal);
        as_.jmp(rax);
        as_.bind(no_code, as_.offset());
        as_.jump_through_table(false);
    }

    // The reason is in al.
    void write_leave() override {
        end_wide_vectors();
        as_.mov(byte[CONTROL(as_, stop.reason)], al);
        as_.mov(qword[CONTROL(as_, stop.detail)], rdx);
        as_.mov(qword[CONTROL(as_, return_stack)], rsp);
        as_.mov(rsp, qword[CONTROL(as_, translator_stack)]);
        as_.pop(rax);
        for (auto reg = callee_saved.rbegin(); reg != callee_saved.rend(); ++reg) as_.pop(*reg);
        as_.ret();
    }

    void restore_bottom_frame() override {
        as_.sub(rsp, 8);
        as_.mov(rdx, qword[rsp + 8]);
    }

    // A stub calls this, and goes on with its distance from the instruction that the side table describes.
    void note_stub_key() override {
        as_.pop(rax);
        as_.mov(qword[CONTROL(as_, captured.pc)], rax);
        as_.mov(eax, dword[rax]);
        as_.sub(qword[CONTROL(as_, captured.pc)], rax);
    }

    void capture_registers() override {
        for (int i = 0; i < register_count; ++i) {
            as_.mov(qword[CONTROL(as_, captured.general) + i * sizeof(u64)], Xbyak::Reg64(i));
        }
        for (int i = 0; i < vector_count(); ++i) {
            SSE_OR_AVX(as_, movups, ptr[CONTROL(as_, captured.vector) + i * sizeof(u128)], Xbyak::Xmm(i));
            if (!as_.features.avx2) continue;
            const Xbyak::Address upper = ptr[CONTROL(as_, captured_uppers) + i * sizeof(u128)];
            i < register_count ? as_.vextractf128(upper, Xbyak::Ymm(i), 1) : as_.vextractf32x4(upper, Xbyak::Ymm(i), 1);
        }
    }

    // After any 256-bit instruction, the SSE code of C++ would be slow.
    void end_wide_vectors() {
        if (as_.features.avx) as_.vzeroupper();
    }

    void jump_with_reason(ir::StopReason reason, u32 routine) override {
        as_.mov(eax, static_cast<u8>(reason));
        as_.jump_back({}, routine);
    }

    void write_call_helper(RegisterSet kept) override { write_call_keeping(kept, ir::Type::V128); }

    void write_call_helper_wide() override {
        if (as_.features.avx2) write_call_keeping(RegisterSet::all(), ir::Type::V256);
    }

    // Takes a helper's offset in rax and its arguments in the control block. Changes rax and the flags.
    void write_call_keeping(RegisterSet kept, ir::Type type) {
        const RegisterSet saved =
            kept & caller_saved & RegisterSet(low_mask(codegen::first_vector_register + vector_count()));
        const auto transfer = [&](bool stores) {
            for (size_t offset = 0; const codegen::Register reg : saved) {
                const Xbyak::Address cell = ptr[rsp + std::exchange(offset, offset + size_of(type))];
                const Xbyak::Xmm vector(reg % codegen::first_vector_register);
                if (reg < codegen::first_vector_register) {
                    stores ? as_.mov(cell, Xbyak::Reg64(reg)) : as_.mov(Xbyak::Reg64(reg), cell);
                } else if (type == ir::Type::V256) {
                    const Xbyak::Ymm whole(vector.getIdx());
                    stores ? as_.vmovups(cell, whole) : as_.vmovups(whole, cell);
                } else {
                    stores ? SSE_OR_AVX(as_, movaps, cell, vector) : SSE_OR_AVX(as_, movaps, vector, cell);
                }
            }
        };
        as_.mov(qword[CONTROL(as_, return_stack)], rsp);
        as_.mov(rsp, qword[CONTROL(as_, translator_stack)]);
        as_.sub(rsp, saved.size() * size_of(type));
        transfer(true);
        end_wide_vectors();
        as_.add(rax, qword[CONTROL(as_, first_helper)]);
        as_.lea(rdi, ptr[as_.state(0)]);
        for (size_t i = 0; const Xbyak::Reg64& reg : {rsi, rdx, rcx, r8}) {
            as_.mov(reg, qword[CONTROL(as_, operands) + i++ * sizeof(u128)]);
        }
        as_.call(rax);
        transfer(false);
        as_.mov(rsp, qword[CONTROL(as_, return_stack)]);
        as_.ret();
    }

    Assembler& as_;
};

}  // namespace

codegen::Routines write_runtime(Assembler& as, const ir::StateLayout& layout, const codegen::Assignment& convention,
                                RegisterSet extras) {
    return RuntimeWriter(as, layout, convention, extras).write();
}

FloatTables write_float_tables(Assembler& as, const FloatRules& rules) {
    const bool reports_denormals = rules.denormals == FloatRules::Denormals::Reported;
    const u8 meaningful = reports_denormals ? float_flag::all : float_flag::all & ~float_flag::denormal_operand;
    constexpr unsigned flag_sets = 1 << host_flags.size();
    std::array<u8, flag_sets> to_host{};
    FloatTables tables{.flags_from_host = as.offset()};
    for (unsigned bits = 0; bits < flag_sets; ++bits) {
        as.db(flags_from_mxcsr(bits) & meaningful);
        to_host[flags_from_mxcsr(bits)] = bits;
    }
    tables.flags_to_host = as.offset();
    as.db(to_host.data(), to_host.size());
    tables.control_to_host = as.offset();
    for (u8 control = 0; control < 16; ++control) as.dd(mxcsr_for_control(control));
    return tables;
}

u8 flags_from_mxcsr(u32 mxcsr) {
    u8 flags = 0;
    for (size_t bit = 0; bit < host_flags.size(); ++bit) flags |= (mxcsr >> bit & 1) * host_flags[bit];
    return flags;
}

u32 mxcsr_for_control(u16 control) {
    constexpr unsigned masks_shift = 7;
    u32 masks = 0x3f << masks_shift;
    const u8 traps = control >> float_control::traps_shift;
    for (size_t bit = 0; traps != 0 && bit < host_flags.size(); ++bit) {
        if (traps & host_flags[bit]) masks &= ~(1 << (masks_shift + bit));
    }
    constexpr std::array<u32, 4> roundings{0, 3 << 13, 1 << 13, 2 << 13};
    return masks | roundings[control & float_control::rounding_mask] |
           (control & float_control::flush_to_zero ? 1 << 15 : 0) |
           (control & float_control::denormals_are_zero ? 1 << 6 : 0);
}

}  // namespace transom::host::x86_64
