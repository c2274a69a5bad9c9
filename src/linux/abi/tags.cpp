// Pointers whose top bits the processor ignores.
#include <algorithm>

#include "linux/abi/buffers.h"

namespace transom::os {
namespace {

// These only name pages, so Linux takes a tag on their first argument from any program.
bool always_takes_tag(CallId id) {
    using enum CallId;
    constexpr std::array calls{munmap,  mremap, mprotect, pkey_mprotect, madvise, msync,
                               mincore, mlock,  mlock2,   munlock,       mbind,   mseal};
    return std::ranges::find(calls, id) != calls.end();
}

}  // namespace

void remove_tags(Request& request, unsigned tag_bits) {
    for (size_t i = 0; i < request.arguments.size(); ++i) {
        u64& argument = request.arguments[i];
        const u64 untagged = without_tag(argument, tag_bits);
        if (untagged == argument) continue;
        const Parameter parameter = parameter_of(request, i);
        const bool is_address = parameter.is_pointer() && parameter.kind != ArgumentKind::Opaque;
        const bool may_be_address = parameter.kind == ArgumentKind::Opaque && untagged > u64{1} << 32;
        if ((request.tag_bits != 0 && (is_address || may_be_address)) || (i == 0 && always_takes_tag(request.id)))
            argument = untagged;
    }
}

}  // namespace transom::os
