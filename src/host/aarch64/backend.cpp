#include <sys/auxv.h>

#include "codegen/backend_shell.h"
#include "codegen/compiler.h"
#include "host/aarch64/disassembler.h"
#include "host/aarch64/selector.h"

namespace transom::host::aarch64 {
namespace {

using codegen::Relocation;
using Span = Assembler::Span;

constexpr u64 jump_reach = u64{1} << 27;
constexpr u64 page_size = 4096;  // For adrp, whatever the kernel's.

// It puts the guest address that it serves in x16, and compares that.
struct IndirectEntry {
    std::array<u32, 5> check;
    u32 jump_to_next;
    u64 pc;
};

template <char letter>
i64 operand_at(const u8* instruction) {
    return operand<letter>(read_unaligned<u32>(instruction));
}

template <char letter>
u32 with_operand(const u8* instruction, i64 value) {
    constexpr Field field = field_named(letter);
    return (read_unaligned<u32>(instruction) & ~field.mask()) | field.encode(value);
}

// An adrp, then a load, one other instruction and a store.
bool move_counter(u8* code, u64 from, u64 to, u64 shift) {
    const u64 counter =
        align_down(from, page_size) + operand_at<'P'>(code) + operand_at<'p'>(code) + operand_at<'2'>(code + 4);
    const auto distance = static_cast<i64>(align_down(counter + shift, page_size) - align_down(to, page_size));
    write_unaligned(code, encode(Form::adrp, x16, distance, distance));
    for (u8* const access : {code + 4, code + 12}) {
        write_unaligned(access, with_operand<'2'>(access, static_cast<i64>((counter + shift) % page_size)));
    }
    return fits_signed(distance, 33);
}

u8 dwarf_number(Register reg) {
    constexpr u8 v0 = 64;
    return reg < codegen::first_vector_register ? reg : v0 + reg - codegen::first_vector_register;
}

class Backend final : public codegen::BackendShell {
public:
    explicit Backend(Features features)
        : BackendShell(codegen::name_with_features("aarch64", features),
                       {.pointer = sp, .has_guest_address_below = true}),
          as_(features) {}

    codegen::Geometry geometry() const override {
        return {.runtime_size = 4096,
                .exit_stub_size = 2 * instruction_size,
                .indirect_entry_size = sizeof(IndirectEntry),
                .jump_size = instruction_size,
                .code_alignment = 16,
                .guest_reach = u64{3} << 29,
                .jump_reach = jump_reach,
                .abilities = {.carry_flag = true}};
    }

    codegen::Abi abi() const override {
        using codegen::RegisterSet;
        return {.integer_arguments = {0, 1, 2, 3, 4, 5, 6, 7},
                .float_arguments = {32, 33, 34, 35, 36, 37, 38, 39},
                .integer_result = 0,
                .float_result = 32,
                .call_target = jump_target,
                .changed = RegisterSet(0x07ff'00ff'0000'ffff),
                .preserved = RegisterSet(0x0000'ff00'1ff8'0000),
                .temporaries = RegisterSet(0x0700'0000'0000'f000),
                .scratch = RegisterSet(u64{1} << x30),
                .dwarf = {sp, x30, dwarf_number}};
    }

    const codegen::Repertoire& repertoire() const override { return selector_; }

    const codegen::Code& compile(const ir::Function& function, const ir::Liveness& liveness,
                                 codegen::CompileOptions options) override {
        for (const Span span : {Span::Small, Span::Medium, Span::Any}) {
            as_.restart(span);
            selector_.start_function(function, options);
            compiler_.compile(function, liveness, code_);
            selector_.finish_function(code_.exits);
            if (as_.offset() < static_cast<u32>(span)) break;
        }
        code_.bytes = as_.bytes();
        code_.relocations.swap(as_.relocations);
        return code_;
    }

    std::string disassemble(const codegen::Code& code) const override { return aarch64::disassemble(code); }

    // A site is always a b or bl, which the architecture allows to be replaced while another processor runs them.
    void patch_jump(u8* site, const u8* destination) const override {
        std::atomic_ref(*reinterpret_cast<u32*>(site))
            .store(with_operand<'z'>(site, destination - site), std::memory_order_relaxed);
    }

    void write_jump(u8* at, const u8* destination) const override {
        write_unaligned(at, encode(Form::b, destination - at));
    }

    void write_exit_stub(u8* at, const u8* runtime) const override {
        write_unaligned(at, encode(Form::adr, jump_target));
        write_jump(at + instruction_size, runtime + routines_.unlinked_exit);
    }

    void write_indirect_entry(u8* at, u64 pc, bool is_relative) const override {
        IndirectEntry entry{.check = {}, .jump_to_next = encode(Form::b), .pc = pc};
        u32 next = 0;
        const auto add = [&](u32 instruction) { entry.check[next++] = instruction; };
        const auto distance_to = [&](u32 offset) { return offset - next * instruction_size; };
        add(encode(Form::ldr_literal_x, x16, distance_to(offsetof(IndirectEntry, pc))));
        if (is_relative) {
            entry.pc -= reinterpret_cast<u64>(at + instruction_size);
            add(encode(Form::adr, x17));
            add(encode(Form::add, x, x16, x16, x17));
        }
        add(encode(Form::cmp, x, x16, jump_target));
        add(encode(Form::b_if, Flag::Equal, distance_to(sizeof entry)));
        if (!is_relative) add(encode(Form::b, distance_to(offsetof(IndirectEntry, jump_to_next))));
        write_unaligned(at, entry);
    }

    void chain_indirect_entry(u8* entry, const u8* otherwise) const override {
        patch_jump(entry + offsetof(IndirectEntry, jump_to_next), otherwise);
    }

private:
    const codegen::RegisterFile& registers() const override { return register_file; }

    std::span<const u8> write_routines(const ir::StateLayout& layout) override {
        as_.restart(Span::Small);
        routines_ = write_runtime(as_, layout, convention_);
        return as_.bytes();
    }

    bool move_field(u8* field, const Move& move) const override {
        if (move.kind == Relocation::Kind::Counter) return move_counter(field, move.from, move.to, move.shift);
        const i64 distance = operand_at<'z'>(field) + move.change_of_distance();
        if (!fits_signed(distance, std::bit_width(jump_reach))) return false;
        write_unaligned(field, with_operand<'z'>(field, distance));
        return true;
    }

    Assembler as_;
    Selector selector_{as_, routines_, convention_};
    codegen::Compiler compiler_{selector_, selector_.allocator()};
};

}  // namespace

Features Features::detect() {
#if defined(__aarch64__)
    const auto has = [](u64 type, u64 bits) { return (getauxval(type) & bits) == bits; };
    return {.crc = has(AT_HWCAP, HWCAP_CRC32),
            .aes = has(AT_HWCAP, HWCAP_AES | HWCAP_PMULL),
            .lse = has(AT_HWCAP, HWCAP_ATOMICS),
            .lrcpc = has(AT_HWCAP, HWCAP_LRCPC),
            .flagm2 = has(AT_HWCAP2, HWCAP2_FLAGM2)};
#else
    return {};
#endif
}

std::unique_ptr<codegen::Backend> make_backend(Features features, codegen::Purpose) {
    return std::make_unique<Backend>(features);
}

}  // namespace transom::host::aarch64
