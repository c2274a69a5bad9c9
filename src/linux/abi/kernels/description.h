// Puts a KernelAbi together at compile time. It starts with the generic structures and constants, and no calls.
#pragma once

#include <initializer_list>

#include "linux/abi/kernel_abi.h"
#include "linux/abi/structure_description.h"

namespace transom::os {

class KernelDescription {
public:
    // Calls with consecutive numbers. `unknown` fills a gap.
    struct Run {
        size_t first;
        std::initializer_list<CallId> calls;
    };

    constexpr explicit KernelDescription(u16 elf_machine) {
        abi_.elf_machine = elf_machine;
        abi_.numbers.fill(-1);
        for (size_t i = 0; i < structure_count; ++i) {
            abi_.first_fields[i + 1] = abi_.first_fields[i] + field_index(Structure(i), "");
            lay_out(Structure(i), description_of(Structure(i)), 8, 8);
        }
    }

    constexpr KernelDescription& calls(std::initializer_list<Run> runs) {
        for (const Run& run : runs) {
            size_t number = run.first;
            for (const CallId id : run.calls) {
                abi_.calls[number] = id;
                if (id != CallId::unknown) abi_.numbers[static_cast<size_t>(id)] = static_cast<i16>(number);
                ++number;
            }
        }
        return *this;
    }

    // An alignment of 1 packs it.
    constexpr KernelDescription& structure(Structure which, std::string_view fields, size_t alignment = 8) {
        lay_out(which, fields, abi_.word_size, std::min<size_t>(alignment, abi_.word_size));
        return converted(which);
    }

    constexpr KernelDescription& converted(Structure which) {
        abi_.own_structures |= set_of(which);
        return *this;
    }

    // Longs and pointers have 32 bits, and nothing is aligned further.
    constexpr KernelDescription& narrow() {
        const KernelAbi wide = abi_;
        abi_.word_size = 4;
        for (size_t i = 0; i < structure_count; ++i) {
            lay_out(Structure(i), description_of(Structure(i)), 4, 4);
            const Layout before = wide.layout_of(Structure(i)), now = abi_.layout_of(Structure(i));
            if (before.size != now.size || !std::ranges::equal(before.fields, now.fields)) converted(Structure(i));
        }
        return *this;
    }

    constexpr KernelDescription& as_in_64_bits(Structure which) {
        lay_out(which, description_of(which), 8, 8);
        abi_.own_structures &= ~set_of(which);
        return *this;
    }

    constexpr KernelDescription& constants(std::initializer_list<Constant> list) {
        for (const Constant& constant : list) add(constant);
        return *this;
    }

    // For numbers and single flags. Whatever has a value that one of them takes over gets one that they have left, so
    // that a value with no meaning never gains one.
    constexpr KernelDescription& exchanged_constants(std::initializer_list<Constant> list) {
        const auto find = [&](const Constant& like, u32 Constant::* side, u32 value) {
            const Constant* found = nullptr;
            for (const Constant& constant : abi_.constants_of(like.kind)) {
                if (constant.*side == value && constant.field == like.field) found = &constant;
            }
            return found;
        };
        for (const Constant *first = list.begin(), *end = first; first != list.end(); first = end) {
            while (end != list.end() && end->kind == first->kind) add(*end++);
            for (const Constant& constant : std::span(first, end)) {
                if (find(constant, &Constant::generic, constant.own)) continue;
                u32 left = constant.generic;
                while (const Constant* heir = find(constant, &Constant::own, left)) left = heir->generic;
                add({constant.kind, constant.own, left, constant.field});
            }
        }
        return *this;
    }

    // Adds this to every call's number.
    constexpr KernelDescription& numbered_from(u16 first) {
        abi_.first_number = first;
        for (i16& number : abi_.numbers) number = static_cast<i16>(number < 0 ? number : number + first);
        return *this;
    }

    constexpr KernelDescription& clone_takes_tls_first() {
        abi_.clone_takes_tls_first = true;
        return *this;
    }

    constexpr KernelAbi abi() const { return abi_; }

private:
    // The constants of one kind must come together.
    constexpr void add(const Constant& constant) {
        auto& [first, end] = abi_.constants_by_kind[static_cast<u8>(constant.kind)];
        if (first == end) first = constant_count_;
        abi_.constants[constant_count_] = constant;
        end = ++constant_count_;
        abi_.own_kinds |= set_of(constant.kind);
    }

    constexpr void lay_out(Structure which, std::string_view description, u8 long_size, size_t greatest_alignment) {
        const auto index = static_cast<size_t>(which);
        const std::span fields(abi_.fields.begin() + abi_.first_fields[index],
                               abi_.fields.begin() + abi_.first_fields[index + 1]);
        std::ranges::fill(fields, Field{});
        abi_.sizes[index] = lay_out_fields(
            description, long_size, greatest_alignment,
            [&](std::string_view name, const Field& field) { fields[field_index(which, name)] = field; });
    }

    KernelAbi abi_;
    u16 constant_count_ = 0;
};

}  // namespace transom::os
