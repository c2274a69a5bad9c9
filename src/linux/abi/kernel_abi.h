// One architecture's way of calling Linux: its call numbers, its layouts of structures and its values of constants.
// The same description serves a guest and a host. kernels/ has one for each architecture.
#pragma once

#include "linux/abi/call_table.h"

namespace transom::os {

// A constant whose value is not the generic one.
struct Constant {
    ArgumentKind kind = ArgumentKind::None;
    u32 generic = 0;
    u32 own = 0;
    u32 field = 0;  // The bits that hold the number; 0 for a flag.
};

struct KernelAbi {
    static constexpr size_t number_limit = 1088;
    static constexpr size_t field_limit = 288;
    static constexpr size_t constant_limit = 400;

    CallId call_with(u64 number) const {
        return number - first_number < number_limit ? calls[number - first_number] : CallId::unknown;
    }
    // Negative if the ABI lacks the call.
    i64 number_of(CallId id) const { return numbers[static_cast<size_t>(id)]; }

    constexpr Layout layout_of(Structure structure) const {
        const auto index = static_cast<size_t>(structure);
        return {sizes[index], {fields.data() + first_fields[index], fields.data() + first_fields[index + 1]}};
    }

    constexpr std::span<const Constant> constants_of(ArgumentKind kind) const {
        const auto [first, end] = constants_by_kind[static_cast<u8>(family_of(kind))];
        return {constants.data() + first, constants.data() + end};
    }
    bool is_narrow() const { return word_size == 4; }
    // As seccomp and ptrace name it. Every guest is little-endian.
    u32 audit_architecture() const { return elf_machine | (is_narrow() ? 0x4000'0000 : 0xc000'0000); }
    bool has_own(ArgumentKind kind) const { return own_kinds & set_of(kind); }

    u16 elf_machine = 0;
    u16 first_number = 0;
    u8 word_size = 8;                    // Of a long and of a pointer.
    bool clone_takes_tls_first = false;  // Before the child's tid word.
    // Where it departs from the generic ABI.
    KindSet own_kinds = 0;
    StructureSet own_structures = 0;

    std::array<CallId, number_limit> calls{};
    std::array<i16, call_count> numbers{};
    std::array<u16, structure_count> sizes{};
    std::array<u16, structure_count + 1> first_fields{};
    std::array<Field, field_limit> fields{};
    std::array<std::array<u16, 2>, 8 * sizeof(KindSet)> constants_by_kind{};
    std::array<Constant, constant_limit> constants{};
};

extern const KernelAbi generic_kernel, aarch64_kernel, loongarch64_kernel, mips64_kernel, riscv64_kernel, x86_64_kernel;
// With 32-bit times and file offsets; with 64-bit ones; and with 16-bit user ids and 32 signals.
extern const KernelAbi i686_kernel, i686_large_kernel, i686_oldest_kernel;

namespace host {
// The translator works in its terms throughout, so that the C library's names for constants are right.
extern const KernelAbi& kernel;
}  // namespace host

// A number or flags of some kind, in another ABI's values.
u64 convert_constants(ArgumentKind kind, u64 value, const KernelAbi& from, const KernelAbi& to);
u64 convert_signal_set(u64 set, const KernelAbi& from, const KernelAbi& to);
// The host's O_LARGEFILE, which a 64-bit C library defines as 0.
inline u64 large_file_flag() {
    return convert_constants(ArgumentKind::OpenFlags, 0100000, generic_kernel, host::kernel);
}

// A system call in the terms of one ABI.
struct Request {
    const KernelAbi& kernel;
    CallId id;
    u64 number;
    Arguments arguments;
    u8 tag_bits = 0;  // The kernel ignores so many at the top of the pointers inside structures.

    Request(const KernelAbi& abi, u64 call_number, const Arguments& given)
        : kernel(abi), id(abi.call_with(call_number)), number(call_number), arguments(given) {}
    Request(const KernelAbi& abi, CallId call, const Arguments& given)
        : kernel(abi), id(call), number(abi.number_of(call)), arguments(given) {}
};

}  // namespace transom::os
