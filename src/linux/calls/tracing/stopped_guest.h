// A tracer's copy of a tracee that is in a stop of its guest's.
#pragma once

#include "linux/abi/guest_abi.h"
#include "linux/task/tracing/protocol.h"

namespace transom::os {

// Both give false unless all of it could be copied. Like a debugger's, a write ignores the page's protection.
bool read_tracee(int tracee, u64 address, void* to, size_t size);
bool write_tracee(int tracee, u64 address, const void* from, size_t size);

class StoppedGuest {
public:
    // False if its memory is closed to this tracer.
    static std::optional<StoppedGuest> read(int tracee, const StopMessage& message, const Abi& tracers);
    // Gives the tracee what has been changed.
    bool write_back() const;

    // The guest's State structure, which is copied when it is first needed.
    void* state();

    // The registers in the format of `viewer`, which is the tracee's ABI or its relative of another width.
    std::string registers(const Abi& viewer);
    bool set_registers(const Abi& viewer, std::string_view image);
    // Copies a register set of the image, by the type of its note, to or from the tracer's guest. Changes `size` to how
    // much of it there is.
    i64 transfer_set(const Abi& viewer, u32 type, u64 address, u64& size, bool writes);

    const int id;
    const int status;
    const Abi& abi;
    TraceRecord record;

private:
    StoppedGuest(int tracee, const StopMessage& message, const Abi& its_abi, const TraceRecord& copy)
        : id(tracee), status(message.status), abi(its_abi), record(copy), address_(message.record), original_(copy) {}

    u64 address_;
    TraceRecord original_;
    std::vector<u128> state_;
    std::vector<u128> original_state_;
};

}  // namespace transom::os
