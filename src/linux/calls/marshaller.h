// Turns a guest's system call into one in the host's terms, and its outcome back. So a handler sees only the host's
// constants and layouts. Where the two ABIs agree on all that a call involves, nothing is done.
#pragma once

#include <memory>

#include "linux/abi/buffers.h"
#include "linux/host/host.h"

namespace transom::os {

class Marshaller {
public:
    static bool is_needed(const Request& request) {
        const CallInfo& info = call_info(request.id);
        if (&request.kernel == &host::kernel || !differ_in(request.kernel, info.kinds, info.structures)) return false;
        return !(info.kinds & set_of(ArgumentKind::Varies)) || is_needed_for_command(request);
    }

    explicit Marshaller(const Request& request, const KernelAbi& target = host::kernel);

    // A negated error number if the call must not be made, or 0.
    i64 refusal() const { return refusal_; }
    const Arguments& arguments() const { return arguments_; }
    // Writes the call's outputs to the guest, and gives the guest's result. An error keeps the host's number.
    i64 finish(i64 result) const;

private:
    struct Copy {
        Buffer original;
        u64 size = 0;                 // An InOut buffer is followed by what it was before the call.
        std::unique_ptr<u8[]> bytes;  // NOLINT(modernize-avoid-c-arrays): a vector would be zeroed.
    };

    // Actions never reach the host's kernel as they are, and the host's layout may lack one of their fields. An exec
    // may leave its memory to the parent, so it keeps its own copies.
    static StructureSet structures_to_convert(const KernelAbi& guest, const KernelAbi& target) {
        return (guest.own_structures | target.own_structures) &
               ~(set_of(Structure::Sigaction) | set_of(Structure::StringPointer));
    }

    static bool differ_in(const KernelAbi& guest, KindSet kinds, StructureSet structures) {
        return (kinds & (guest.own_kinds | host::kernel.own_kinds)) ||
               (structures & structures_to_convert(guest, host::kernel));
    }
    static bool is_needed_for_command(const Request& request);

    void copy_in(size_t index, Buffer buffer);
    bool read_elements(const Copy& copy) const;
    // Gives the number of elements written, or an error if that is none.
    i64 copy_out(const Copy& copy, u64 count) const;

    const Request& request_;
    const KernelAbi& target_;
    Arguments arguments_;
    std::array<Copy, std::tuple_size_v<Arguments>> copies_{};
    i64 refusal_ = 0;
};

}  // namespace transom::os
