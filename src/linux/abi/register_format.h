// A guest's registers as debuggers see them: one image in Linux's layouts, which core files hold in pieces and gdb's
// protocol names one by one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/types.h"

namespace transom::os {

struct RegisterFormat {
    struct Register {
        std::string name;
        std::string_view type;  // In gdb's target descriptions.
        size_t offset;
        size_t size;
        size_t padded_size = size;
    };
    struct Feature {
        std::string_view name;
        std::string types;  // XML.
        std::vector<Register> registers;
    };
    struct Note {
        std::string_view owner;
        u32 type;
        size_t offset;
        size_t size;
    };

    // The flags that arithmetic sets, in their places in the guest's register. Both are null if it has none.
    struct StatusFlags {
        u64 (*read)(const void* state) = nullptr;
        void (*write)(void* state, u64 flags) = nullptr;
    };

    std::string_view architecture;
    bool watches_before_access;  // As gdb expects of the hardware.
    std::vector<Feature> features;
    size_t general_size;  // The image starts with these registers, as in NT_PRSTATUS.
    std::vector<Note> other_notes;
    std::string (*save)(const void* state);
    // False if the image is not one that the processor could hold.
    bool (*restore)(void* state, std::string_view image);
    StatusFlags status_flags{};
    // Of the general register in which a tracer sees the number of the present system call, if there is one.
    std::optional<size_t> call_number_offset{};
};

}  // namespace transom::os
