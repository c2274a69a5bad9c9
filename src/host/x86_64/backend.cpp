#include <xmmintrin.h>

#include "codegen/backend_shell.h"
#include "codegen/compiler.h"
#include "host/x86_64/disassembler.h"
#include "host/x86_64/leaf_function.h"
#include "host/x86_64/selector.h"
#include "support/bits.h"
#include "support/check.h"

// This header is C only in how it spells bool.
#define _Bool bool
#include <sys/platform/x86.h>

namespace transom::host::x86_64 {
namespace {

using codegen::ControlBlock;

constexpr u32 jump_size = 5;
constexpr std::array<u8, 2> load_rax{0x48, 0xb8};
constexpr std::array<u8, 6> padded_address_to_rax{0x2e, 0x2e, 0x2e, 0x48, 0x8d, 0x05};
constexpr std::array<u8, 7> own_address_to_rdx{0x48, 0x8d, 0x15, 0xf9, 0xff, 0xff, 0xff};
constexpr std::array<u8, 5> compare_rdx_and_jump_if_different{0x48, 0x39, 0xd0, 0x0f, 0x85};
constexpr u32 indirect_entry_size = load_rax.size() + sizeof(u64) + compare_rdx_and_jump_if_different.size() + 4;

constexpr u8 dwarf_return_address = 16;
// Of a general register: a call preserves no others.
u8 dwarf_number(codegen::Register reg) { return reg < 8 ? std::array<u8, 8>{0, 2, 1, 3, 7, 6, 4, 5}[reg] : reg; }

class Backend final : public codegen::BackendShell {
public:
    Backend(Features features, codegen::Purpose purpose)
        : BackendShell(codegen::name_with_features("x86_64", features), {Xbyak::Operand::RSP}),
          buffer_(make_code_buffer(purpose)),
          as_(features, {buffer_.data(), buffer_.size()}) {}

    codegen::Geometry geometry() const override {
        return {.runtime_size = as_.features.avx512 ? 8192U : 4096U,
                .exit_stub_size = own_address_to_rdx.size() + jump_size,
                .indirect_entry_size = indirect_entry_size,
                .jump_size = jump_size,
                .code_alignment = 16,
                .guest_reach = u64{3} << 29,
                .has_store_order = true,
                .abilities = {.carry_flag = true,
                              .x87 = true,
                              .float_traps = as_.features.can_trap_floats(),
                              .scalars_in_vectors = true,
                              .wrapping_addresses = true,
                              .canonicalizes_lanes = as_.features.avx2,
                              .least_masked_store = as_.features.least_masked_size()}};
    }

    codegen::Abi abi() const override {
        using codegen::RegisterSet;
        using enum Xbyak::Operand::Code;
        return {.integer_arguments = {RDI, RSI, RDX, RCX, R8, R9},
                .float_arguments = {32, 33, 34, 35, 36, 37, 38, 39},
                .integer_result = RAX,
                .float_result = 32,
                .call_target = R11,
                .changed = RegisterSet(0x7fff'0000'0fc6),
                .preserved = RegisterSet(0xf028),
                .temporaries = RegisterSet(0x7000'0000'0006),
                .return_address_size = 8,
                .float_count = RAX,
                .dwarf = {dwarf_number(RSP), dwarf_return_address, dwarf_number}};
    }

    const codegen::Repertoire& repertoire() const override { return selector_; }

    const codegen::Code& compile(const ir::Function& function, const ir::Liveness& liveness,
                                 codegen::CompileOptions options) override {
        selector_.start_function(function, options);
        compiler_.compile(function, liveness, code_);
        selector_.finish_function();
        if (const int error = Xbyak::GetError()) internal_error(Xbyak::ConvertErrorToString(error));
        code_.bytes = {as_.getCode(), as_.getSize()};
        code_.relocations.swap(as_.relocations);
        return code_;
    }

    std::string disassemble(const codegen::Code& code) const override {
        return x86_64::disassemble(code, routines_.stop_from_stub);
    }

    void drop_buffer() override { buffer_ = {}; }

    std::optional<u64> registers_of_leaf(u64 function) const override { return x86_64::registers_of_leaf(function); }

    void patch_jump(u8* site, const u8* destination) const override {
        // One store, whatever the alignment.
        asm volatile("movl %1, (%0)" : : "r"(site), "r"(static_cast<i32>(destination - (site + 4))) : "memory");
    }

    void write_jump(u8* at, const u8* destination) const override {
        at[0] = 0xe9;
        patch_jump(at + 1, destination);
    }

    void write_exit_stub(u8* at, const u8* runtime) const override {
        write_unaligned(at, own_address_to_rdx);
        write_jump(at + own_address_to_rdx.size(), runtime + routines_.unlinked_exit);
    }

    void write_indirect_entry(u8* at, u64 pc, bool is_relative) const override {
        if (is_relative) {
            write_unaligned(at, padded_address_to_rax);
            patch_jump(at + padded_address_to_rax.size(), reinterpret_cast<const u8*>(pc));
        } else {
            write_unaligned(at, load_rax);
            write_unaligned(at + load_rax.size(), pc);
        }
        write_unaligned(at + load_rax.size() + sizeof pc, compare_rdx_and_jump_if_different);
    }

    void chain_indirect_entry(u8* entry, const u8* otherwise) const override {
        patch_jump(entry + indirect_entry_size - 4, otherwise);
    }

    void run(ControlBlock& control, const u8* code, u64 pc) const override {
        const u16 usable = as_.features.can_trap_floats() ? 0xffff : (1 << float_control::traps_shift) - 1;
        control.host_float_control = mxcsr_for_control(control.soft_floats.control & usable);
        _mm_setcsr(control.host_float_control);
        enter(control, code, pc);
        const u32 inside = _mm_getcsr();
        if (inside == _MM_MASK_MASK) return;
        // Under other rules a trap is only a doubt, whose flag may not be the guest's.
        const u8 doubts = control.soft_floats.rules == sse_float_rules
                              ? 0
                              : (control.soft_floats.control & usable) >> float_control::traps_shift;
        control.soft_floats.flags |= runtime_[tables_.flags_from_host + (inside & _MM_EXCEPT_MASK)] & ~doubts;
        _mm_setcsr(_MM_MASK_MASK);
    }

private:
    const codegen::RegisterFile& registers() const override { return register_file(as_.features); }

    std::span<const u8> write_routines(const ir::StateLayout& layout) override {
        as_.restart();
        routines_ = write_runtime(as_, layout, convention_, registers().vector.extra);
        tables_ = write_float_tables(as_, layout.floats);
        return {as_.getCode(), as_.getSize()};
    }

    bool move_field(u8* field, const Move& move) const override {
        const i64 distance = read_unaligned<i32>(field) + move.change_of_distance();
        if (!fits_signed(distance, 32)) return false;
        write_unaligned(field, static_cast<i32>(distance));
        return true;
    }

    Pages buffer_;
    Assembler as_;
    FloatTables tables_{};
    Selector selector_{as_, routines_, tables_, convention_};
    codegen::Compiler compiler_{selector_, selector_.allocator()};
};

}  // namespace

// The C library has asked the processor already, and in a virtual machine each question is slow.
Features Features::detect() {
    return {.avx = CPU_FEATURE_ACTIVE(AVX),
            .avx2 = CPU_FEATURE_ACTIVE(AVX) && CPU_FEATURE_ACTIVE(AVX2),
            .avx512 = CPU_FEATURE_ACTIVE(AVX512VL) && CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512DQ),
            .fma = CPU_FEATURE_ACTIVE(AVX) && CPU_FEATURE_ACTIVE(FMA),
            .f16c = CPU_FEATURE_ACTIVE(AVX) && CPU_FEATURE_ACTIVE(F16C),
            .bmi = CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(LZCNT),
            .movbe = CPU_FEATURE_ACTIVE(MOVBE),
            .aes = CPU_FEATURE_ACTIVE(AES) && CPU_FEATURE_ACTIVE(PCLMULQDQ),
            .adx = CPU_FEATURE_ACTIVE(ADX),
            .sha = CPU_FEATURE_ACTIVE(SHA)};
}

Features Features::up_to(unsigned level) const {
    if (level < 3) return {};
    return {.avx = avx, .avx2 = avx2, .fma = fma, .f16c = f16c, .bmi = bmi, .movbe = movbe};
}

std::unique_ptr<codegen::Backend> make_backend(Features features, codegen::Purpose purpose) {
    return std::make_unique<Backend>(features, purpose);
}

}  // namespace transom::host::x86_64
